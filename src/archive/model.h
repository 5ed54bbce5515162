/* What a trace holds, whatever it came from: tables of plain rows.
 *
 * Rows refer to each other by index. Text is an offset into the archive's strings, where 0 is the
 * empty string; it is always valid UTF-8, but may hold control characters. Readers get times in
 * nanoseconds; the builder takes them in ticks. */
#pragma once

#include <stdint.h>

#define WEFT_NONE UINT32_MAX
#define WEFT_NO_SPAN INT64_C(-1)

typedef uint32_t weft_text;

/* ---- Definitions: small, and loaded when the archive is opened ---- */

struct weft_overview {
	int64_t start, end;
	int64_t tick_ns;      /* the resolution of every time */
	int64_t wall_time_ns; /* Unix time at time 0, or 0 if unknown */
	int64_t spans;        /* rows; a folded run of polls is one */
	int64_t calls;        /* spans, with each folded poll counted */
	int64_t events;
	int64_t counter_samples;
	int64_t messages; /* matched ones */
	int64_t message_bytes;
	int64_t unmatched_sends;
	int64_t unmatched_receives;
	int64_t open_receives;  /* posted, but not seen to complete */
	int64_t raced_messages; /* paired by size and time, since threads left their order open */
	int64_t collectives;    /* one for each member's call */
	int64_t dropped;        /* records that the recorder could not keep */
	/* Messages and their ends that a pause or a filter of ranks left out. */
	int64_t messages_left_out;
	/* How far a time on one host may be off against the first host's clock: 0 where there is
	 * one clock, and -1 where the traffic sets no bound. */
	int64_t clock_error_ns;
	weft_text format;    /* what the archive was made from */
	weft_text time_unit; /* in words, where the source names none; or empty */
	weft_text command;
	weft_text filters; /* what the user chose to leave out, in words; or empty */
	uint32_t complete;
	uint32_t spans_per_bin; /* how dense the finest summaries are */
};

enum weft_location_kind {
	WEFT_LOCATION_GROUP, /* any other container */
	WEFT_LOCATION_HOST,
	WEFT_LOCATION_PROCESS,
	WEFT_LOCATION_THREAD,
	WEFT_LOCATION_KINDS,
};

/* A tree: a parent comes before its children. A recorded run has hosts, processes and threads, with
 * processes in order of job and rank, and all events on the threads. */
struct weft_location {
	int64_t start, end;
	uint32_t parent; /* or WEFT_NONE */
	uint32_t kind;
	weft_text name;
	weft_text type;  /* the source's own word for the kind */
	uint32_t job;    /* counts MPI worlds from 0 */
	uint32_t rank;   /* in its job's world, for a process and its threads; or WEFT_NONE */
	uint32_t thread; /* counts from 0 in its process; WEFT_NONE unless a thread or its lane */
};

/* One stack of nested spans. A thread has one; a Pajé container has one for each state type. */
struct weft_track {
	int64_t spans;
	int64_t end; /* of its last span */
	uint32_t location;
	weft_text name;
	uint32_t levels; /* the deepest span's depth, plus 1 */
};

enum weft_paradigm {
	WEFT_PARADIGM_USER, /* the program's own regions, and states of unknown meaning */
	WEFT_PARADIGM_MPI,
	WEFT_PARADIGMS,
};

/* The name of a span, an event or a link. */
struct weft_region {
	weft_text name;
	weft_text type; /* a Pajé entity type, or the like */
	uint32_t paradigm;
	uint32_t colour; /* 0xRRGGBB where the trace gives one, else WEFT_NONE */
};

struct weft_module {
	weft_text path;
	weft_text build_id; /* in hexadecimal */
};

struct weft_site {
	int64_t address; /* of the return, in the module's own addresses */
	uint32_t module; /* or WEFT_NONE */
	weft_text function;
	weft_text file;
	uint32_t line; /* 0 if unknown */
};

/* A region as entered from one site. */
struct weft_place {
	uint32_t region;
	uint32_t site; /* or WEFT_NONE */
};

enum weft_value_type {
	WEFT_VALUE_INTEGER,
	WEFT_VALUE_UNSIGNED,
	WEFT_VALUE_REAL,
	WEFT_VALUE_TEXT,
	WEFT_VALUE_MEMBER, /* communicator << 32 | rank: see weft_archive_member() */
	WEFT_VALUE_TYPES,
};

union weft_value {
	int64_t integer; /* also a weft_text */
	double real;
};

/* Names a counter or an attribute. */
struct weft_key {
	weft_text name;
	weft_text unit;
	uint32_t value_type;
	uint32_t colour; /* as in weft_region */
};

struct weft_communicator {
	weft_text name;
	uint32_t parent;   /* or WEFT_NONE */
	uint32_t sizes[2]; /* of its two sides; the second is 0 but for an intercommunicator */
};

/* Ranks `rank + i` of a side are the processes `location + i * stride`, for i below `count`. Sorted
 * by communicator, side and rank. A rank that was not traced is in no range. */
struct weft_member_range {
	uint32_t communicator;
	uint32_t side;
	uint32_t rank;
	uint32_t count;
	uint32_t location;
	int32_t stride;
};

/* ---- Records: as many as the run was long, and read in blocks ---- */

enum weft_span_flags {
	/* It never ended. `end` is the last moment at which it is known to have been open. */
	WEFT_SPAN_UNFINISHED = 1,
	/* A task that goes on later, and a later part of one, perhaps on another track. */
	WEFT_SPAN_SUSPENDED = 2,
	WEFT_SPAN_RESUMED = 4,
};

/* A track's spans are numbered in the order in which they were entered. */
struct weft_span {
	int64_t start, end;
	int64_t idle; /* the time between folded calls, which belongs to the parent */
	uint32_t place;
	uint32_t calls; /* more than 1 where calls were folded */
	uint32_t depth;
	uint32_t flags;
};

struct weft_event {
	int64_t time;
	uint32_t place;
};

struct weft_sample {
	int64_t time;
	union weft_value value;
	uint32_t key;
};

/* The calls that began and completed one end of a transfer: spans of the first track of a location,
 * or WEFT_NO_SPAN. */
struct weft_calls {
	int64_t post_span, done_span;
	uint32_t post_location, done_location;
};

/* The sender is send.post_location and the receiver is receive.done_location. Where an end is
 * missing, its locations are the peer's process or WEFT_NONE, and both times are the other end's.
 */
struct weft_message {
	int64_t send_time;    /* the send began */
	int64_t receive_time; /* the call that completed the receive returned */
	int64_t bytes;
	struct weft_calls send, receive;
	uint32_t communicator; /* or WEFT_NONE */
	int32_t tag;
	uint32_t region; /* a link's value, or WEFT_NONE */
	uint32_t link;   /* the subject of a link's attributes, or WEFT_NONE */
};

enum weft_pattern {
	WEFT_PATTERN_BARRIER,
	WEFT_PATTERN_ONE_TO_ALL,
	WEFT_PATTERN_ALL_TO_ONE,
	WEFT_PATTERN_ALL_TO_ALL,
	WEFT_PATTERN_PREFIX,
	WEFT_PATTERN_NEIGHBOURS,
	WEFT_PATTERNS,
};

/* One member's part in a collective. The members of one share `communicator` and `instance`. */
struct weft_collective {
	int64_t start, end;
	int64_t instance;
	int64_t bytes_sent, bytes_received;
	struct weft_calls calls;
	uint32_t region;       /* of the function that made it */
	uint32_t communicator; /* or WEFT_NONE */
	uint32_t root;         /* a rank of the communicator, or WEFT_NONE */
	uint32_t root_side;
	uint32_t pattern;
};

enum weft_gap_cause {
	WEFT_GAP_PAUSED,
	WEFT_GAP_LOST,
	WEFT_GAP_CAUSES,
};

/* A time of which a location, and those below it, have no record. */
struct weft_gap {
	int64_t start, end;
	uint32_t cause;
};

struct weft_attribute {
	int64_t subject; /* the number of a span, an event or a link */
	union weft_value value;
	uint32_t key;
};

/* The sum of the spans of one place. Time under recursion counts once. */
struct weft_total {
	int64_t calls;
	int64_t inclusive;
	int64_t region_inclusive; /* the part outside other spans of the region: add these by region
				   */
	int64_t exclusive;
	uint32_t place;
};

/* The samples of one counter on one location. Sorted by key and location. */
struct weft_series {
	double least, greatest; /* of its finite values; both 0 if it has none */
	int64_t samples;
	uint32_t key, location;
	uint32_t number; /* names its runs; 0 if it has too few samples for any */
};

/* Each table's row, and what its rows are kept by. */
enum weft_table {
	WEFT_STRINGS,   /* char */
	WEFT_OVERVIEW,  /* one weft_overview */
	WEFT_WARNINGS,  /* weft_text */
	WEFT_LOCATIONS, /* weft_location, and so on */
	WEFT_TRACKS,
	WEFT_REGIONS,
	WEFT_MODULES,
	WEFT_SITES,
	WEFT_PLACES,
	WEFT_KEYS,
	WEFT_COMMUNICATORS,
	WEFT_MEMBER_RANGES,
	WEFT_RUN_TOTALS, /* weft_total, over all tracks */
	/* weft_overview, of each trace that was merged into this one: in the order of the root
	 * locations, which are then one to a trace. */
	WEFT_PARTS,
	WEFT_SERIES,
	WEFT_DEFINITION_TABLES,

	WEFT_SPANS = WEFT_DEFINITION_TABLES, /* weft_span, by track */
	WEFT_EVENTS,                         /* weft_event, by location */
	WEFT_SAMPLES,                        /* weft_sample, by location */
	/* weft_message. Owner 0 has them all; owner n + 1 has a random 1 in WEFT_THINNING of n's.
	 */
	WEFT_MESSAGES,
	WEFT_UNMATCHED_SENDS,    /* weft_message, owner 0 */
	WEFT_UNMATCHED_RECEIVES, /* weft_message, owner 0 */
	WEFT_COLLECTIVES,        /* weft_collective, owner 0 */
	WEFT_SPAN_ATTRIBUTES,    /* weft_attribute, by track */
	WEFT_EVENT_ATTRIBUTES,   /* weft_attribute, by location */
	WEFT_LINK_ATTRIBUTES,    /* weft_attribute, owner 0 */
	WEFT_TRACK_TOTALS,       /* weft_total, by track */
	WEFT_GAPS,               /* weft_gap, by location */

	/* The archive's own. */
	WEFT_LONG_SPANS,
	WEFT_SUMMARIES,
	WEFT_TIERS,
	WEFT_TIME_DIGESTS,
	WEFT_SPAN_DIGESTS,
	WEFT_EVENT_DIGESTS,
	WEFT_MESSAGE_DIGESTS,
	WEFT_RUNS,
	WEFT_DIRECTORY,
	WEFT_TABLES,
};

enum {
	WEFT_THINNING = 64
};

/* Histograms count 0 in bucket 0, and from 2^(b - 1) to 2^b - 1 in bucket b. */
enum {
	WEFT_BUCKETS = 64
};
