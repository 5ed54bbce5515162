#include "analysis/calls.h"

#include "archive/spans.h"

#include <stdlib.h>
#include <string.h>

/* Enough for an old posting, the present, and a completion that is yet to come. */
enum {
	BLOCKS_KEPT = 3
};

struct kept_block {
	int64_t first;
	uint32_t count;
	char *parts;
};

struct recent_blocks {
	uint32_t track;                        /* or WEFT_NONE */
	struct kept_block blocks[BLOCKS_KEPT]; /* the last used comes first */
};

struct weft_call_finder {
	const struct weft_archive *archive;
	size_t offset, size; /* of the part, in a weft_span */
	struct recent_blocks locations[];
};

struct weft_call_finder *weft_call_finder_new(const struct weft_archive *archive,
					      enum weft_call_part part)
{
	uint32_t count = archive->counts[WEFT_LOCATIONS];
	struct weft_call_finder *finder =
		g_malloc0(sizeof *finder + count * sizeof finder->locations[0]);

	finder->archive = archive;
	finder->offset = part == WEFT_CALL_PLACE ? offsetof(struct weft_span, place)
						 : offsetof(struct weft_span, start);
	finder->size = part == WEFT_CALL_PLACE ? sizeof(uint32_t) : 2 * sizeof(int64_t);
	for (uint32_t i = 0; i < count; i++)
		finder->locations[i].track = WEFT_NONE;
	for (uint32_t i = archive->counts[WEFT_TRACKS]; i-- > 0;)
		finder->locations[archive->tracks[i].location].track = i;
	return finder;
}

void weft_call_finder_free(struct weft_call_finder *finder)
{
	for (uint32_t i = 0; i < finder->archive->counts[WEFT_LOCATIONS]; i++)
		for (int j = 0; j < BLOCKS_KEPT; j++)
			g_free(finder->locations[i].blocks[j].parts);
	g_free(finder);
}

static bool holds(const struct kept_block *kept, int64_t number)
{
	return (uint64_t)number - (uint64_t)kept->first < kept->count;
}

static int locate_span(const void *key, const void *element)
{
	const struct weft_block *block = element;
	int64_t number = *(const int64_t *)key;

	return number < block->number ? -1 : number - block->number >= block->rows;
}

/* Leaves `kept` alone if the track has no such span. */
static bool load(const struct weft_call_finder *finder, uint32_t track, int64_t number,
		 struct kept_block *kept, GError **error)
{
	g_auto(weft_span_reader_t) reader = weft_span_reader_open(finder->archive, track);

	if (reader.blocks.count == 0)
		return true;

	const struct weft_block *block = bsearch(&number, reader.blocks.items, reader.blocks.count,
						 sizeof *block, locate_span);

	if (!block)
		return true;
	if (!weft_span_reader_load(&reader, (uint32_t)(block - reader.blocks.items), error))
		return false;
	*kept = (struct kept_block){reader.number, reader.count,
				    g_realloc_n(kept->parts, reader.count, finder->size)};
	for (size_t i = 0; i < reader.count; i++)
		memcpy(kept->parts + i * finder->size,
		       (const char *)&reader.spans[i] + finder->offset, finder->size);
	return true;
}

/* Brings forward the block that holds the span, or else the one to replace. */
static struct kept_block *choose_block(struct kept_block *blocks, int64_t number)
{
	int way = 0;

	while (way < BLOCKS_KEPT - 1 && !holds(&blocks[way], number))
		way++;
	for (; way > 0; way--) {
		struct kept_block chosen = blocks[way];

		blocks[way] = blocks[way - 1];
		blocks[way - 1] = chosen;
	}
	return blocks;
}

bool weft_call_find(struct weft_call_finder *finder, uint32_t location, int64_t number,
		    const void **found, GError **error)
{
	*found = NULL;
	if (location == WEFT_NONE || number < 0 || finder->locations[location].track == WEFT_NONE)
		return true;

	struct recent_blocks *recent = &finder->locations[location];
	struct kept_block *kept = choose_block(recent->blocks, number);

	if (!holds(kept, number) && !load(finder, recent->track, number, kept, error))
		return false;
	if (holds(kept, number))
		*found = kept->parts + (size_t)(number - kept->first) * finder->size;
	return true;
}
