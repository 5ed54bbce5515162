/* The state of one import, and its stages.
 *
 * Events may come in any order, and the names of their threads after them. So all are taken into
 * sorters first. Begins and ends are then paired, everything is replayed in order of time, and the
 * points of flows are paired last. */
#pragma once

#include "formats/chrome/actors.h"
#include "formats/chrome/names.h"
#include "formats/chrome/numbers.h"
#include "formats/kit/format.h"

#define WEFT_CHROME_NO_TRACE "not a trace: none of the objects in its list has a phase, \"ph\""

#define WEFT_CHROME_TOO_DEEP "%s: spans are nested more than %d deep"

/* What is counted for warnings. */
enum weft_chrome_note {
	WEFT_CHROME_NO_PHASE,
	WEFT_CHROME_UNKNOWN_PHASE,
	WEFT_CHROME_NO_TIME,
	WEFT_CHROME_NO_ID,
	WEFT_CHROME_NEGATIVE,
	WEFT_CHROME_LONE_END,
	WEFT_CHROME_NEVER_ENDED,
	WEFT_CHROME_OVERLAPPING,
	WEFT_CHROME_NO_NUMBER,
	WEFT_CHROME_LOST_ARGUMENT,
	WEFT_CHROME_OBJECT,
	WEFT_CHROME_MEMORY_DUMP,
	WEFT_CHROME_CONTEXT,
	WEFT_CHROME_CLOCK_SYNC,
	WEFT_CHROME_METADATA,
	WEFT_CHROME_STACK_TRACE,
	WEFT_CHROME_OUTER_SAMPLE,
	WEFT_CHROME_EMBEDDED,
	WEFT_CHROME_SILENT,
	WEFT_CHROME_BACKWARDS,
	WEFT_CHROME_NO_ROOM_TO_WAIT,
	WEFT_CHROME_UNBOUND,
	WEFT_CHROME_NOTES,
};

struct weft_chrome_reader {
	struct weft_import *import;
	struct weft_builder *builder;
	struct weft_chrome_actors actors;
	struct weft_chrome_names names;
	struct weft_sorter *timed, *edges, *points, *collectives;
	int64_t events;
	int64_t notes[WEFT_CHROME_NOTES];
	uint32_t communicators;
	/* An event's arguments, and one more for its thread's time. */
	struct weft_chrome_attribute *attributes;
	size_t attribute_room;
};

/* An event with its time and its thread. */
struct weft_chrome_taken {
	const struct weft_chrome_event *event;
	struct weft_chrome_actor *thread;
	struct weft_chrome_time start;
	int64_t time;
	char phase;
	const char *exact; /* the "weft" field, where the file defines the thread; else empty */
};

/* These two are a weft_chrome_listener's. */
bool weft_chrome_take_event(void *context, const struct weft_chrome_event *event, GError **error);
bool weft_chrome_take_definition(void *context, const struct weft_chrome_event *event,
				 GError **error);

/* Adds to the `count` attributes in the reader, and returns how many there are then. */
size_t weft_chrome_take_argument(struct weft_chrome_reader *reader, const char *name,
				 const struct weft_chrome_event *event,
				 struct weft_chrome_value value, size_t count);

/* Valid until the next call. Also finds the event's place, unless that is NULL. */
struct weft_chrome_attributes weft_chrome_take_arguments(struct weft_chrome_reader *reader,
							 const struct weft_chrome_taken *taken,
							 uint32_t *place);

/* False if the event has no id. `family` is mixed with its scope. */
bool weft_chrome_identify(const struct weft_chrome_event *event, uint64_t *family, uint64_t *id);

void weft_chrome_take_instant(struct weft_chrome_reader *reader,
			      const struct weft_chrome_taken *taken);
void weft_chrome_take_counter(struct weft_chrome_reader *reader,
			      const struct weft_chrome_taken *taken);
void weft_chrome_take_flow(struct weft_chrome_reader *reader,
			   const struct weft_chrome_taken *taken);

bool weft_chrome_pair_edges(struct weft_chrome_reader *reader, GError **error);
bool weft_chrome_replay(struct weft_chrome_reader *reader, GError **error);
bool weft_chrome_write_traffic(struct weft_chrome_reader *reader, GError **error);
