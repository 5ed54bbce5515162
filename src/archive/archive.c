#include "archive/archive.h"

#include "archive/order.h"
#include "archive/parallel.h"
#include "archive/store.h"

#include <fcntl.h>
#include <stdlib.h>

/* Keeps an archive's tables, which the public fields only borrow. */
struct opened {
	struct weft_archive archive;
	void *tables[WEFT_DEFINITION_TABLES];
};

static bool load_table(const struct weft_store *store, enum weft_table table, void **rows,
		       GError **error)
{
	struct weft_blocks blocks = weft_store_find(store, table, 0);
	size_t row_size = weft_schemas[table].row_size;

	*rows = g_try_malloc_n(store->decoding.counts[table] + 1, row_size);
	if (!*rows)
		return weft_fail(error, "there is not enough memory for the %s of %s",
				 weft_schemas[table].name, store->path);
	for (uint32_t i = 0; i < blocks.count; i++)
		if (!weft_store_load(store, &blocks.items[i],
				     (char *)*rows + (size_t)blocks.items[i].number * row_size,
				     error))
			return false;
	return true;
}

/* What the codec's check of each index does not cover. */
static bool consistent(const struct weft_archive *archive)
{
	const uint32_t *counts = archive->counts;

	if (counts[WEFT_STRINGS] == 0 || archive->strings[counts[WEFT_STRINGS] - 1] != '\0')
		return false;
	if (counts[WEFT_OVERVIEW] > 1)
		return false;
	for (uint32_t i = 0; i < counts[WEFT_LOCATIONS]; i++)
		if (archive->locations[i].parent != WEFT_NONE && archive->locations[i].parent >= i)
			return false;
	for (uint32_t i = 0; i < counts[WEFT_MEMBER_RANGES]; i++) {
		const struct weft_member_range *range = &archive->member_ranges[i];
		int64_t last = range->location + (int64_t)(range->count - 1) * range->stride;

		if (range->count == 0 || last < 0 || last >= counts[WEFT_LOCATIONS])
			return false;
	}
	return true;
}

struct weft_archive *weft_archive_adopt(struct weft_store *store, GError **error)
{
	if (!store)
		return NULL;

	struct opened *opened = g_new0(struct opened, 1);
	struct weft_archive *archive = &opened->archive;
	void **tables = opened->tables;

	archive->store = store;
	archive->file_size = store->size;
	for (enum weft_table table = 0; table < WEFT_DEFINITION_TABLES; table++) {
		archive->counts[table] = store->decoding.counts[table];
		if (!load_table(store, table, &tables[table], error)) {
			weft_archive_close(archive);
			return NULL;
		}
	}
	archive->strings = tables[WEFT_STRINGS];
	archive->overview = tables[WEFT_OVERVIEW];
	archive->warnings = tables[WEFT_WARNINGS];
	archive->locations = tables[WEFT_LOCATIONS];
	archive->tracks = tables[WEFT_TRACKS];
	archive->regions = tables[WEFT_REGIONS];
	archive->modules = tables[WEFT_MODULES];
	archive->sites = tables[WEFT_SITES];
	archive->places = tables[WEFT_PLACES];
	archive->keys = tables[WEFT_KEYS];
	archive->communicators = tables[WEFT_COMMUNICATORS];
	archive->member_ranges = tables[WEFT_MEMBER_RANGES];
	archive->run_totals = tables[WEFT_RUN_TOTALS];
	archive->parts = tables[WEFT_PARTS];
	archive->series = tables[WEFT_SERIES];
	if (consistent(archive))
		return archive;
	weft_store_damaged(store, "definitions", error);
	weft_archive_close(archive);
	return NULL;
}

struct weft_archive *weft_archive_open(const char *path, GError **error)
{
	return weft_archive_open_descriptor(path, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK),
					    error);
}

struct weft_archive *weft_archive_open_descriptor(const char *path, int fd, GError **error)
{
	struct weft_archive *archive = weft_archive_adopt(weft_store_open(path, fd, error), error);

	if (archive &&
	    (archive->counts[WEFT_OVERVIEW] != 1 || archive->overview->spans_per_bin == 0 ||
	     archive->overview->end < archive->overview->start)) {
		weft_store_damaged(archive->store, "overview", error);
		g_clear_pointer(&archive, weft_archive_close);
	}
	return archive;
}

void weft_archive_close(struct weft_archive *archive)
{
	struct opened *opened = (struct opened *)archive;

	if (!opened)
		return;
	for (int table = 0; table < WEFT_DEFINITION_TABLES; table++)
		g_free(opened->tables[table]);
	weft_store_free(archive->store);
	g_free(opened);
}

static int locate_member(const void *key, const void *element)
{
	const struct weft_member_range *wanted = key, *range = element;

	return weft_then(weft_then(WEFT_ORDER(wanted->communicator, range->communicator),
				   WEFT_ORDER(wanted->side, range->side)),
			 wanted->rank < range->rank ? -1
						    : wanted->rank - range->rank >= range->count);
}

uint32_t weft_archive_member(const struct weft_archive *archive, uint32_t communicator,
			     uint32_t side, uint32_t rank)
{
	struct weft_member_range wanted = {
		.communicator = communicator, .side = side, .rank = rank};
	const struct weft_member_range *range =
		bsearch(&wanted, archive->member_ranges, archive->counts[WEFT_MEMBER_RANGES],
			sizeof wanted, locate_member);

	return range ? range->location + (rank - range->rank) * (uint32_t)range->stride : WEFT_NONE;
}

static bool verify_block(void *context, uint32_t index, GError **error)
{
	const struct weft_store *store = context;
	const struct weft_block *block = &g_array_index(store->blocks, struct weft_block, index);
	g_autofree void *rows = weft_store_fetch(store, block, error);

	return rows;
}

bool weft_archive_verify(const struct weft_archive *archive, GError **error)
{
	return weft_parallel_for(archive->store->blocks->len, verify_block, archive->store, error);
}
