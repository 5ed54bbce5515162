/* The processes and threads that events name, which become locations once all are known. */
#pragma once

#include "archive/builder.h"
#include "formats/chrome/memo.h"

struct weft_chrome_actor {
	uint32_t index;
	enum weft_location_kind kind;
	struct weft_chrome_actor *process; /* of a thread that the file does not define */
	char *id, *name, *labels;          /* the last two may be NULL */
	bool has_named_id;
	int64_t sort_index;
	int64_t first, last; /* of its records; crossed while it has none */
	uint32_t location;

	int64_t last_edge;
	/* The file's order does not tell which of two spans that start together is the outer. */
	bool nests_by_length;
	int64_t previous_start, previous_end; /* of its last complete event */
	bool writes_inner_first;

	/* Set where Weft's own definitions describe it: the actor of its location. That is another
	 * only for a track after the first. */
	struct weft_chrome_actor *home;
	uint32_t track; /* or WEFT_NONE */
	int64_t defined_spans, spans;
};

struct weft_chrome_actors {
	struct weft_builder *builder;
	GPtrArray *all;
	GPtrArray *homes; /* by location, of those that the file defines */
	GHashTable *by_id;
	GString *key;
	struct weft_chrome_memo *recent_threads;
	struct weft_chrome_actor *global; /* or NULL */
	int64_t rank;                     /* that PyTorch gives the whole file, or -1 */
};

void weft_chrome_actors_init(struct weft_chrome_actors *actors, struct weft_builder *builder);
void weft_chrome_actors_clear(struct weft_chrome_actors *actors);

/* These make what does not exist yet. */
struct weft_chrome_actor *weft_chrome_thread(struct weft_chrome_actors *actors,
					     const struct weft_chrome_event *event);
struct weft_chrome_actor *weft_chrome_global(struct weft_chrome_actors *actors);

/* A new actor for the event's pid and tid, on a location that exists. */
struct weft_chrome_actor *weft_chrome_actor_define(struct weft_chrome_actors *actors,
						   const struct weft_chrome_event *event,
						   uint32_t location);

/* Takes a metadata event, if it is about a name or an order. */
bool weft_chrome_actors_describe(struct weft_chrome_actors *actors,
				 const struct weft_chrome_event *event);

/* Gives a location to each that has records, and returns how many have none. */
int64_t weft_chrome_actors_locate(struct weft_chrome_actors *actors);

/* Who has the records of a thread that are not spans of its own. */
static inline struct weft_chrome_actor *weft_chrome_owner(struct weft_chrome_actor *thread,
							  bool of_process)
{
	return thread->home ? thread->home : of_process ? thread->process : thread;
}

static inline void weft_chrome_actor_stretch(struct weft_chrome_actor *actor, int64_t time)
{
	actor->first = MIN(actor->first, time);
	actor->last = MAX(actor->last, time);
}
