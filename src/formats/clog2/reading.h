/* What the passes of the reader share. The first takes the definitions. The second, a rehearsal,
 * finds the threads and the states that do not nest. The third replays the log into the builder. */
#pragma once

#include "archive/post.h"
#include "archive/track_writer.h"
#include "formats/clog2/catalogue.h"
#include "formats/clog2/roster.h"
#include "formats/kit/format.h"

/* What is counted for a warning. */
enum weft_clog2_oddity {
	WEFT_CLOG2_OWNERLESS,
	WEFT_CLOG2_UNDEFINED,
	WEFT_CLOG2_UNOPENED,
	WEFT_CLOG2_UNCLOSED,
	WEFT_CLOG2_LONE_STARTS,
	WEFT_CLOG2_BACKWARDS,
	WEFT_CLOG2_PEERLESS,
	WEFT_CLOG2_OVERFLOWED,
	WEFT_CLOG2_UNGROUPED,
	WEFT_CLOG2_STRAY,
	WEFT_CLOG2_ODDITIES,
};

enum {
	WEFT_CLOG2_RECENT_SITES = 4096
};

struct weft_clog2_known_site {
	struct weft_clog2_record record;
	uint32_t site;
};

struct weft_clog2_reader {
	struct weft_import *import;
	struct weft_clog2_scan scan;
	struct weft_clog2_catalogue *catalogue;
	struct weft_clog2_roster *roster;
	struct weft_clog2_payloads payloads;
	bool numbered; /* see extras.h */
	int64_t zero, shift;
	int64_t oddities[WEFT_CLOG2_ODDITIES];
	/* The offsets of starts with no end, in a log that is whole: the program's mistake, and not
	 * states that were open when it died. NULL if there are none. */
	GHashTable *lone_starts;
	struct weft_clog2_known_site *sites;
	struct weft_stream collectives;
	GHashTable *open_collectives; /* by number */
};

struct weft_clog2_track {
	struct weft_track_writer writer;
	struct weft_stream attributes;
	bool is_lane;
};

/* A state that has begun. */
struct weft_clog2_opening {
	struct weft_clog2_category *state;
	struct weft_clog2_track *track;
	bool has_payload;
	uint64_t offset; /* of its record */
};

/* An open span of a thread's first track. */
struct weft_clog2_frame {
	const struct weft_clog2_category *state;
	int64_t span, start;
	uint32_t call; /* the depth of the innermost MPI call, or WEFT_NONE */
	struct weft_collective *collective;
};

/* A receive whose call has not returned. */
struct weft_clog2_awaited {
	weft_ticket ticket;
	int64_t span;
};

/* Where a thread's records go. */
struct weft_clog2_strand {
	int64_t first, now;
	struct weft_clog2_track track;
	GHashTable *aside; /* tracks by state; or NULL */
	GArray *frames, *awaited;
	struct weft_stream events, attributes;
	uint32_t site; /* of its next event */
};

/* Whether a record tells what a thread did. */
static inline bool weft_clog2_is_activity(enum weft_clog2_type type)
{
	return (type >= WEFT_CLOG2_BARE_EVENT && type <= WEFT_CLOG2_COLLECTIVE) ||
	       type == WEFT_CLOG2_SOURCE;
}

/* The place of the innermost open state that an event ends, or -1. */
static inline int weft_clog2_find_opening(const GArray *open, int32_t event)
{
	int place = (int)open->len - 1;

	while (place >= 0 &&
	       g_array_index(open, struct weft_clog2_opening, place).state->final != event)
		place--;
	return place;
}

/* An event that both starts and ends one state does so by turns. `ended` may be NULL. */
static inline bool weft_clog2_starts(const struct weft_clog2_meaning *meaning,
				     const struct weft_clog2_category *ended)
{
	return meaning->starts && meaning->starts != ended;
}

static inline bool weft_clog2_is_lone(const struct weft_clog2_reader *reader)
{
	return G_UNLIKELY(reader->lone_starts) &&
	       g_hash_table_contains(reader->lone_starts, &reader->scan.offset);
}

void weft_clog2_rehearse(struct weft_clog2_reader *reader);
void weft_clog2_replay(struct weft_clog2_reader *reader);

void weft_clog2_take_message(struct weft_clog2_reader *reader, const struct weft_clog2_seat *seat,
			     const struct weft_clog2_record *record);
void weft_clog2_take_collective(struct weft_clog2_reader *reader,
				const struct weft_clog2_seat *seat,
				const struct weft_clog2_record *record);

/* For a frame of one of MPE's collective states. */
void weft_clog2_begin_collective(struct weft_clog2_reader *reader,
				 const struct weft_clog2_seat *seat,
				 struct weft_clog2_frame *frame);

/* Completes what waited for a frame to end. */
void weft_clog2_end_frame(struct weft_clog2_reader *reader, const struct weft_clog2_thread *thread,
			  struct weft_clog2_frame *frame, bool returned);

void weft_clog2_end_traffic(struct weft_clog2_reader *reader);
