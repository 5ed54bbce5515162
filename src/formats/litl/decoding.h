/* What the parts of the decoder share. */
#pragma once

#include "formats/kit/sorter.h"
#include "formats/litl/codes.h"
#include "formats/litl/decoder.h"

/* One of the traces that the file was written from; litl_merge can join several. */
struct weft_litl_source {
	uint64_t identity, shift;
	int64_t number;
	GHashTable *indices[WEFT_DEFINITION_TABLES]; /* by id, plus 1 */
};

struct weft_litl_location_facts {
	int64_t first_track_spans;
	uint32_t depth;
	bool has_thread;
};

struct weft_litl_decoder {
	struct weft_import *import;
	struct weft_builder *builder;
	struct weft_litl_scan *scan;
	struct weft_litl_plain_reader *plain;
	GHashTable *sources, *members;
	GArray *locations; /* weft_litl_location_facts */
	struct weft_litl_source *source;

	/* The event in hand. Words that it lacks are 0. */
	uint64_t offset, words[WEFT_LITL_MOST_PARAMETERS];
	int64_t time;
	weft_text texts[2]; /* the last two */

	/* The thread in hand. */
	uint32_t location;
	int64_t first, last;
	GArray *tracks;
	struct weft_litl_marks marks;
	struct weft_stream samples, gaps;
	struct weft_stream *attributes; /* of the last record that can have any, or NULL */
	int64_t subject;

	struct weft_sorter *transfers;
	struct weft_stream link_attributes;
	uint32_t links;
};

/* These three keep a failure in the scan, which then gives no further event. */
bool weft_litl_damaged(struct weft_litl_decoder *decoder, const char *cause);
bool weft_litl_time(struct weft_litl_decoder *decoder, uint64_t word, int64_t *time);
bool weft_litl_need(struct weft_litl_decoder *decoder, enum weft_table table, uint64_t id,
		    uint32_t *index);

/* WEFT_NONE for an id that is not defined. */
static inline uint32_t weft_litl_find(const struct weft_litl_source *source, enum weft_table table,
				      uint64_t id)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(source->indices[table], GUINT_TO_POINTER(id))) -
	       1;
}

static inline struct weft_litl_location_facts *
weft_litl_facts(const struct weft_litl_decoder *decoder, uint32_t location)
{
	return &g_array_index(decoder->locations, struct weft_litl_location_facts, location);
}

void weft_litl_source_free(void *source);
void weft_litl_take_definition(struct weft_litl_decoder *decoder, uint32_t code);

/* Messages and collectives wait until all spans and locations are known. */
void weft_litl_take_message(struct weft_litl_decoder *decoder, bool receive);
void weft_litl_take_collective(struct weft_litl_decoder *decoder);
void weft_litl_write_transfers(struct weft_litl_decoder *decoder);
