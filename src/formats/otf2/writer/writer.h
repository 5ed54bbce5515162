/* An OTF2 archive being written. Regions, sites and communicators keep their indices as ids.
 * Failures are not passed up: library.h keeps the first. */
#pragma once

#include "formats/kit/format.h"
#include "formats/kit/walk.h"
#include "formats/otf2/dialect.h"
#include "formats/otf2/library.h"

/* Attributes are the marks, then this one, and then the keys that are used. */
#define WEFT_OTF2_SITE WEFT_OTF2_MARKS

/* An OTF2 location, whose id is its index. A Weft location has one if it has records, and one more
 * for each further track. The ranks come first, since some tools take a rank for an id. */
struct weft_otf2_lane {
	uint32_t location; /* WEFT_NONE stands in for a rank that was not traced */
	uint32_t track;    /* or WEFT_NONE */
	uint64_t events;
	bool has_files;
};

struct weft_otf2_file_writer {
	OTF2_EvtWriter *events;
	uint32_t lane;
	int64_t now;
};

enum weft_otf2_loss {
	WEFT_OTF2_REPEATED_ATTRIBUTES,
	WEFT_OTF2_TEXT_SAMPLES,
	WEFT_OTF2_LONG_TEXTS,
	WEFT_OTF2_MOVED_TIMES,
	WEFT_OTF2_JOINED_GAPS,
	WEFT_OTF2_LOSSES,
};

struct weft_otf2_key_use {
	uint32_t attribute, metric; /* ids, plus 1 */
	uint64_t record;            /* the last that had it */
};

struct weft_otf2_writer {
	const struct weft_archive *archive;
	OTF2_Archive *file;
	OTF2_GlobalDefWriter *definitions;
	size_t longest_text;
	int64_t losses[WEFT_OTF2_LOSSES];
	int64_t origin, end; /* the times of timestamp 0, and of the last record */

	GHashTable *strings;
	struct weft_otf2_key_use *keys;
	uint32_t attribute_count, metric_count;
	uint32_t *region_names;
	uint8_t *operations; /* by region, plus 1 */

	GArray *lanes;
	uint32_t *lane_of, *first_track; /* by location, or WEFT_NONE */
	uint32_t *speaker;               /* by location: whose lane is its place in the world */
	uint32_t world_size;
	GArray *stand_ins;     /* their lanes */
	GHashTable *addresses; /* of the members of all communicators */
	bool has_links;        /* which have a communicator after the others */
	bool keeps_order;      /* messages are paired in the order of posting */

	/* Of the current location. */
	struct weft_otf2_file_writer main;
	struct weft_otf2_file_writer **by_track;
	GArray *open_tracks;
	OTF2_AttributeList *list;
	uint64_t record;
	int64_t gap_end, open_collective;
	bool in_gap;
};

/* ---- definitions.c ---- */

/* These define what they are given on first use. */
OTF2_StringRef weft_otf2_put_string(struct weft_otf2_writer *writer, const char *text);
OTF2_AttributeRef weft_otf2_attribute_for(struct weft_otf2_writer *writer, uint32_t key);
OTF2_MetricRef weft_otf2_metric_for(struct weft_otf2_writer *writer, uint32_t key);

OTF2_Type weft_otf2_type_of(const struct weft_key *key);

/* Marks, regions and sites. Parameter 0 is for events. */
void weft_otf2_put_names(struct weft_otf2_writer *writer);

static inline OTF2_StringRef weft_otf2_put_text(struct weft_otf2_writer *writer, weft_text text)
{
	return weft_otf2_put_string(writer, weft_archive_text(writer->archive, text));
}

/* ---- tree.c ---- */

uint32_t weft_otf2_add_lane(struct weft_otf2_writer *writer, uint32_t location, uint32_t track);

/* The location's first, which it is given if need be. */
uint32_t weft_otf2_lane_for(struct weft_otf2_writer *writer, uint32_t location);

/* Gives lanes to the locations that can be nothing else in OTF2. */
void weft_otf2_complete_lanes(struct weft_otf2_writer *writer);
void weft_otf2_put_tree(struct weft_otf2_writer *writer);

/* ---- ranks.c ---- */

struct weft_otf2_route {
	uint32_t communicator, sender, receiver;
	bool is_link;
};

/* Must come before any lane is added. */
bool weft_otf2_plan_ranks(struct weft_otf2_writer *writer, GError **error);
void weft_otf2_put_communicators(struct weft_otf2_writer *writer);

/* The WEFT_ADDRESS() of a location or its process, or WEFT_NONE. */
uint32_t weft_otf2_address_of(const struct weft_otf2_writer *writer, uint32_t communicator,
			      uint32_t location);

/* False where a peer is unknown. */
bool weft_otf2_route_of(const struct weft_otf2_writer *writer, const struct weft_message *message,
			bool matched, struct weft_otf2_route *route);

/* ---- records.c and transfers.c ---- */

weft_moment_sink weft_otf2_put_moment;

/* Makes the files of a lane that has no records. */
void weft_otf2_put_empty_lane(struct weft_otf2_writer *writer, uint32_t lane);

/* These add to the attributes of the next record. */
void weft_otf2_put_attributes(struct weft_otf2_writer *writer, const struct weft_moment *moment);

static inline void weft_otf2_put_mark(struct weft_otf2_writer *writer, enum weft_otf2_mark mark,
				      int64_t value)
{
	OTF2_AttributeList_AddInt64(writer->list, mark, value);
}

void weft_otf2_put_message(struct weft_otf2_writer *writer, const struct weft_moment *moment,
			   OTF2_TimeStamp time);
void weft_otf2_put_collective(struct weft_otf2_writer *writer, const struct weft_moment *moment,
			      OTF2_TimeStamp time);
