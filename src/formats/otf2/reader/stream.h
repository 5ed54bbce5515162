/* The events of one OTF2 location, being read. */
#pragma once

#include "archive/message_writer.h"
#include "archive/track_writer.h"
#include "formats/otf2/reader/process.h"

/* The attributes that records of their own give to a call. */
enum weft_otf2_detail {
	WEFT_OTF2_WINDOW,
	WEFT_OTF2_TARGET,
	WEFT_OTF2_EPOCH,
	WEFT_OTF2_BYTES_PUT,
	WEFT_OTF2_BYTES_GOT,
	WEFT_OTF2_FILE,
	WEFT_OTF2_BYTES_READ,
	WEFT_OTF2_BYTES_WRITTEN,
	WEFT_OTF2_OFFSET,
	WEFT_OTF2_LOCK,
	WEFT_OTF2_ACQUISITION,
	WEFT_OTF2_THREADS,
	WEFT_OTF2_SEQUENCE,
	WEFT_OTF2_CREATOR,
	WEFT_OTF2_TASK,
	WEFT_OTF2_EXIT_STATUS,
	WEFT_OTF2_DURATION,
	WEFT_OTF2_DETAILS,
};

/* A span takes the details of one record of each topic. Further ones become events. */
enum weft_otf2_topic {
	WEFT_OTF2_NO_TOPIC = 0, /* always an event */
	WEFT_OTF2_ON_WINDOW = 1,
	WEFT_OTF2_ON_FILE = 2,
	WEFT_OTF2_ON_LOCK = 4,
};

struct weft_otf2_frame {
	int64_t span, start;
	const struct weft_otf2_region *region;
	uint32_t place;
	uint32_t flags; /* that it has when it ends */
	uint32_t topics;
	uint32_t last_waiting; /* its last transfer in the stream's `waiting`, plus 1 */
};

/* A span or an event. */
struct weft_otf2_subject {
	int64_t number;
	bool is_event;
};

enum {
	WEFT_OTF2_CACHED = 509
};

struct weft_otf2_stream {
	struct weft_otf2_trace *trace;
	const struct weft_otf2_container *source;
	struct weft_otf2_process *process;
	GError *error;
	int64_t now, first;
	int64_t flaws[WEFT_OTF2_FLAWS];

	/* What the current record carries. */
	uint32_t marked; /* a bit for each mark */
	uint32_t site;
	int64_t marks[WEFT_OTF2_MARKS];
	GArray *attributes; /* not yet attached */

	struct weft_otf2_frame *frames;
	uint32_t depth, capacity;
	GArray *tasks;         /* those whose frames are on the stack */
	GHashTable *suspended; /* the frames of other tasks */

	/* Transfers wait for the ends of their calls. */
	GArray *waiting;
	uint32_t waiting_frames;
	bool in_collective;
	int64_t collective_start;

	GHashTable *operations; /* of I/O that has begun */
	GHashTable *epochs;     /* by window and target */
	struct weft_gap gap;
	bool in_gap;

	struct weft_track_writer track;
	struct weft_stream events, span_attributes, event_attributes, link_attributes, gaps;
	struct weft_stream unmatched[2];
	struct weft_message_writer messages;
	GHashTable *samples; /* streams, by location */

	/* Shared tables are slower, and some take a lock. */
	uint32_t detail_keys[WEFT_OTF2_DETAILS]; /* plus 1 */
	GHashTable *named_places;
	struct weft_otf2_region undefined_region;
	struct {
		const uint64_t *row;
		enum weft_otf2_table table;
	} found[WEFT_OTF2_CACHED];
	struct {
		struct weft_place place;
		uint32_t index; /* plus 1 */
	} places[WEFT_OTF2_CACHED];
};

bool weft_otf2_stream_read(struct weft_otf2_trace *trace, const struct weft_otf2_container *source,
			   struct weft_otf2_process *process, GError **error);

/* A callback begins with weft_otf2_arrive(data, time, list), and returns weft_otf2_done(). */
#define WEFT_OTF2_RECORD(name, ...)                                                                \
	static OTF2_CallbackCode name(G_GNUC_UNUSED OTF2_LocationRef location,                     \
				      OTF2_TimeStamp time, G_GNUC_UNUSED uint64_t position,        \
				      void *data, OTF2_AttributeList *list, ##__VA_ARGS__)
#define WEFT_OTF2_ON(record, callback) OTF2_EvtReaderCallbacks_Set##record##Callback(all, callback)

void weft_otf2_want_calls(OTF2_EvtReaderCallbacks *all);
void weft_otf2_want_mpi(OTF2_EvtReaderCallbacks *all);
void weft_otf2_want_windows(OTF2_EvtReaderCallbacks *all);
void weft_otf2_want_files(OTF2_EvtReaderCallbacks *all);
void weft_otf2_want_threads(OTF2_EvtReaderCallbacks *all);
void weft_otf2_want_notes(OTF2_EvtReaderCallbacks *all);

/* Sets the time, and takes the record's attributes. */
struct weft_otf2_stream *weft_otf2_arrive(void *data, OTF2_TimeStamp time,
					  OTF2_AttributeList *list);

/* Rounds towards the offset. False if the time is too far. */
bool weft_otf2_nanoseconds(const struct weft_otf2_clock *clock, OTF2_TimeStamp time, int64_t *ns);

/* Or NULL, which is counted. */
static inline const void *weft_otf2_look_up(struct weft_otf2_stream *stream,
					    enum weft_otf2_table table, uint32_t id)
{
	__typeof__(stream->found[0]) *entry = &stream->found[(id + table * 61) % WEFT_OTF2_CACHED];

	if (G_UNLIKELY(!entry->row || *entry->row != id || entry->table != table)) {
		entry->row = weft_otf2_find(stream->trace, table, id);
		entry->table = table;
		stream->flaws[WEFT_OTF2_UNDEFINED] += !entry->row;
	}
	return entry->row;
}

static inline struct weft_otf2_frame *weft_otf2_top(const struct weft_otf2_stream *stream)
{
	return stream->depth > 0 ? &stream->frames[stream->depth - 1] : NULL;
}

/* One call makes several records, as when it requests a lock and then has it. */
static inline bool weft_otf2_call_has(const struct weft_otf2_stream *stream,
				      enum weft_otf2_topic topic)
{
	const struct weft_otf2_frame *frame = weft_otf2_top(stream);

	return frame && frame->region->is_mpi && frame->topics & topic;
}

static inline int64_t weft_otf2_mark(const struct weft_otf2_stream *stream,
				     enum weft_otf2_mark mark, int64_t otherwise)
{
	return stream->marked & 1U << mark ? stream->marks[mark] : otherwise;
}

/* ---- attributes.c ---- */

void weft_otf2_take_attributes(struct weft_otf2_stream *stream, OTF2_AttributeList *list);

/* These add to the current record's attributes. `key` may be NULL. */
void weft_otf2_add_value(struct weft_otf2_stream *stream, const struct weft_otf2_key *key,
			 OTF2_Type type, OTF2_AttributeValue value);
void weft_otf2_add_detail(struct weft_otf2_stream *stream, enum weft_otf2_detail detail,
			  int64_t value);

/* False if a value of this type does not suit the key. */
bool weft_otf2_convert(struct weft_otf2_stream *stream, const struct weft_otf2_key *key,
		       OTF2_Type type, OTF2_AttributeValue value, union weft_value *converted);

/* Moves the record's attributes to a table. */
void weft_otf2_move_attributes(struct weft_otf2_stream *stream, struct weft_stream *table,
			       int64_t subject);
void weft_otf2_attach(struct weft_otf2_stream *stream, struct weft_otf2_subject subject);
void weft_otf2_attach_rest(struct weft_otf2_stream *stream);

/* These take the record's attributes. The second gives them to the innermost span or, failing that,
 * to an event of this name, which must be a constant or a definition's. */
struct weft_otf2_subject weft_otf2_add_event(struct weft_otf2_stream *stream, uint32_t place);
struct weft_otf2_subject weft_otf2_report(struct weft_otf2_stream *stream, const char *name,
					  enum weft_otf2_topic topic);

/* Attributes that nothing has taken go to the innermost span. */
static inline OTF2_CallbackCode weft_otf2_done(struct weft_otf2_stream *stream)
{
	if (G_UNLIKELY(stream->attributes->len > 0))
		weft_otf2_attach_rest(stream);
	return stream->error ? OTF2_CALLBACK_INTERRUPT : OTF2_CALLBACK_SUCCESS;
}

/* ---- calls.c ---- */

/* Never NULL. */
const struct weft_otf2_region *weft_otf2_region_of(struct weft_otf2_stream *stream, uint32_t id);

/* With the record's site, if it has one. */
uint32_t weft_otf2_place_of(struct weft_otf2_stream *stream, const struct weft_otf2_region *region);

void weft_otf2_push(struct weft_otf2_stream *stream, const struct weft_otf2_region *region,
		    uint32_t place, uint32_t flags);
void weft_otf2_pop(struct weft_otf2_stream *stream, uint32_t flags);

/* ---- mpi.c and notes.c ---- */

/* For a frame that has transfers waiting, when it ends. */
void weft_otf2_end_call(struct weft_otf2_stream *stream, struct weft_otf2_frame *frame);

void weft_otf2_submit_pause(struct weft_otf2_stream *stream);

/* Returns whether the record belongs to a message that is written out whole. */
bool weft_otf2_take_described(struct weft_otf2_stream *stream);

void weft_otf2_end_gap(struct weft_otf2_stream *stream);
