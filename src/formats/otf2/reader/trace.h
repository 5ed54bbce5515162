/* An OTF2 archive being read: its definitions as they came, each with what it became. Any may refer
 * to a later one, or to none, and ids may be sparse. Once events are read, only the counts change.
 */
#pragma once

#include "formats/kit/format.h"
#include "formats/otf2/dialect.h"
#include "formats/otf2/framing.h"
#include "formats/otf2/library.h"

#include <stdatomic.h>

enum weft_otf2_table {
	WEFT_OTF2_STRINGS,
	WEFT_OTF2_NODES, /* these three are of weft_otf2_container */
	WEFT_OTF2_LOCATION_GROUPS,
	WEFT_OTF2_LOCATIONS,
	WEFT_OTF2_REGIONS,
	WEFT_OTF2_SOURCES,
	WEFT_OTF2_CONTEXTS,
	WEFT_OTF2_ATTRIBUTES, /* these three are of weft_otf2_key */
	WEFT_OTF2_PARAMETERS,
	WEFT_OTF2_METRIC_MEMBERS,
	WEFT_OTF2_METRICS,
	WEFT_OTF2_GROUPS,
	WEFT_OTF2_WORLDS, /* the groups of all locations of a paradigm, by that */
	WEFT_OTF2_COMMUNICATORS,
	WEFT_OTF2_WINDOWS, /* these three are of weft_otf2_handle */
	WEFT_OTF2_FILES,
	WEFT_OTF2_HANDLES,
	WEFT_OTF2_TABLES,
};

/* Every definition begins with its id, and then its name if it has one. */

struct weft_otf2_string {
	uint64_t id;
	_Atomic weft_text text; /* 0 until it is needed */
	char bytes[];
};

struct weft_otf2_container {
	uint64_t id;
	const char *name, *class;
	uint32_t type, parent, creator;
	uint64_t declared_events;
	const char *described, *track_name; /* Weft's properties, or NULL */

	uint32_t location, rank;
	uint32_t threads;      /* beneath it so far */
	uint32_t children;     /* of a node: its location groups */
	bool is_met;           /* by the walk that is under way */
	uint32_t window_users; /* of a group: how many of its locations use one-sided calls */

	/* Of a location. */
	uint32_t process; /* or `location` where there is none */
	uint32_t track;   /* or WEFT_NONE */
	bool has_first_track;
	struct weft_otf2_extent events, definitions;
};

struct weft_otf2_region {
	uint64_t id;
	const char *name, *description, *file;
	uint32_t line, paradigm;
	uint32_t region, place;
	bool is_mpi, only_completes;
};

struct weft_otf2_source {
	uint64_t id;
	const char *file;
	uint32_t line;
	const struct weft_otf2_context *context; /* the first that lies there */
	uint32_t site;
};

struct weft_otf2_context {
	uint64_t id;
	uint32_t region, source, parent;
	const char *code; /* Weft's property, or NULL */
};

struct weft_otf2_key {
	uint64_t id;
	const char *name, *description, *unit;
	uint32_t type, base;
	int64_t exponent;
	uint32_t key; /* WEFT_NONE for a mark */
	uint32_t value_type;
	enum weft_otf2_mark mark;
};

/* A class, or an instance of one. */
struct weft_otf2_metric {
	uint64_t id;
	uint32_t class, scope_kind;
	uint64_t scope;
	uint32_t count;
	uint32_t members[];
};

struct weft_otf2_group {
	uint64_t id;
	const char *name;
	uint32_t type, paradigm, flags, count;
	GHashTable *ranks;  /* by location, plus 1; NULL until a communicator has the group */
	GArray *ranges;     /* of weft_member_range */
	uint64_t members[]; /* in a world, these become Weft's locations */
};

struct weft_otf2_communicator {
	uint64_t id;
	const char *name;
	uint32_t group_ids[2], parent;
	struct weft_otf2_group *groups[2];
	uint32_t index; /* WEFT_NONE if it is unusable, or each process has its own */
};

struct weft_otf2_handle {
	uint64_t id;
	const char *name;
	uint32_t owner; /* a window's communicator, or a handle's file */
	weft_text path;
};

/* What is counted for a warning. */
enum weft_otf2_flaw {
	WEFT_OTF2_UNKNOWN_RECORD,
	WEFT_OTF2_UNDEFINED,
	WEFT_OTF2_BACKWARDS,
	WEFT_OTF2_STRAY_LEAVE,
	WEFT_OTF2_NEVER_LEFT,
	WEFT_OTF2_STRAY_ATTRIBUTE,
	WEFT_OTF2_STRAY_COMPLETION,
	WEFT_OTF2_OPEN_COLLECTIVE,
	WEFT_OTF2_FLAWS,
};

/* nanoseconds = ticks * (whole + fraction / 2^64) */
struct weft_otf2_clock {
	uint64_t resolution, offset;
	uint64_t whole, fraction;
	uint64_t furthest; /* in ticks from the offset */
	int64_t start;     /* the time of the offset */
};

struct weft_otf2_trace {
	struct weft_import *import;
	struct weft_builder *builder;
	const char *path;
	char *stem; /* the path without its ending */
	struct weft_otf2_anchor anchor;
	struct weft_otf2_clock clock;
	bool is_wefts, is_eztraces, is_taus;
	bool doubts_pauses; /* an earlier pass has found the balance upset */
	GHashTable *by_id[WEFT_OTF2_TABLES];
	GPtrArray *rows[WEFT_OTF2_TABLES];
	uint32_t location_count;
	uint32_t patterns[WEFT_OTF2_OPERATIONS];
	OTF2_EvtReaderCallbacks *callbacks;

	_Atomic int64_t flaws[WEFT_OTF2_FLAWS];
	_Atomic uint32_t links;
	_Atomic uint64_t records_read;
	uint64_t records;
	_Atomic uint64_t balance; /* see balance.h */
	atomic_bool has_paused;
	weft_text command; /* of the first location; set by its thread */
	GThread *main_thread;
};

/* Or NULL. */
static inline void *weft_otf2_find(const struct weft_otf2_trace *trace, enum weft_otf2_table table,
				   uint64_t id)
{
	return g_hash_table_lookup(trace->by_id[table], &id);
}

/* Declares `row` and loops over a table, in the order of the file. */
#define WEFT_OTF2_EACH(type, row, trace, table)                                                    \
	for (__typeof__(type) *(row),                                                              \
	     **row##_next = (void *)(trace)->rows[table]->pdata,                                   \
	     **row##_end = row##_next ? row##_next + (trace)->rows[table]->len : NULL;             \
	     row##_next != row##_end && ((row) = *row##_next++);)

/* Empty where there is no such string. */
const char *weft_otf2_string(const struct weft_otf2_trace *trace, uint32_t id);
weft_text weft_otf2_text(const struct weft_otf2_trace *trace, uint32_t id);

/* The steps, in their order. */
bool weft_otf2_definitions_read(struct weft_otf2_trace *trace, GError **error);
bool weft_otf2_survey(struct weft_otf2_trace *trace, GError **error);
void weft_otf2_tree_build(struct weft_otf2_trace *trace);
void weft_otf2_names_resolve(struct weft_otf2_trace *trace);
bool weft_otf2_communicators_add(struct weft_otf2_trace *trace, GError **error);
void weft_otf2_tree_finish(struct weft_otf2_trace *trace);
void weft_otf2_definitions_free(struct weft_otf2_trace *trace);

/* `ending` is "evt" or "def". The caller frees it. */
char *weft_otf2_file_of(const struct weft_otf2_trace *trace,
			const struct weft_otf2_container *location, const char *ending);

/* The rank that a Weft location has in a communicator's group, or WEFT_NONE. */
static inline uint32_t weft_otf2_rank_in(const struct weft_otf2_group *group, uint32_t location)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(group->ranks, GUINT_TO_POINTER(location))) - 1;
}

/* The rank in a communicator's group that a record means by `peer`, or WEFT_NONE. */
uint32_t weft_otf2_peer_in(const struct weft_otf2_trace *trace, const struct weft_otf2_group *group,
			   uint32_t peer);
