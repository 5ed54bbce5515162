/* Turns a thread's events into calls, phases, instants and counter samples. */
#pragma once

#include "formats/paraver/layout.h"
#include "formats/paraver/meanings.h"

struct weft_prv_open_call {
	const struct weft_prv_type *type;
	const struct weft_prv_value *call;
	int64_t number, start;
	bool announced; /* by a record of kind 4 */
	/* Of a collective; else NULL. */
	struct weft_prv_instance *instance;
	uint32_t member;
};

/* An MPI call that a message may still name. */
struct weft_prv_recent_call {
	int64_t number, start, end;
	bool returns_early;
};

struct weft_prv_calls {
	struct weft_prv_meanings meanings;
	struct weft_prv_traffic *traffic;
	GPtrArray *types; /* scratch, for those of one record */
	int64_t stray_ends;
	bool met_call; /* in a layout that has no track for calls */
};

/* Takes the pairs of type and value of one record. False if they nest too deeply. */
bool weft_prv_calls_take(struct weft_prv_calls *calls, const struct weft_prv_layout *layout,
			 struct weft_prv_thread *thread, int64_t time, const int64_t *pairs,
			 size_t count);

/* Takes pairs whose values are the bits of doubles, as counter samples. */
void weft_prv_reals_take(struct weft_prv_calls *calls, struct weft_prv_thread *thread, int64_t time,
			 const int64_t *pairs, size_t count);

/* Takes a record of kind 4, by which old traces describe the collective that has just begun. Its
 * fields are the communicator and the bytes sent and received. False if none has begun. */
bool weft_prv_calls_announce(struct weft_prv_calls *calls, struct weft_prv_thread *thread,
			     int64_t time, const int64_t *fields);

/* What is still open becomes unfinished. */
void weft_prv_calls_end(struct weft_prv_calls *calls, struct weft_prv_thread *thread, int64_t time);

/* The MPI call that was open at a time, or NULL. Of two that meet there, `ending` chooses the
 * first. */
const struct weft_prv_recent_call *weft_prv_call_at(const struct weft_prv_thread *thread,
						    int64_t time, bool ending);
