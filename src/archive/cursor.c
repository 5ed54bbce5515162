#include "archive/cursor.h"

#include "archive/heap.h"
#include "archive/order.h"
#include "archive/spans.h"

/* A decoded block whose rows are not all given yet. */
struct loaded {
	const struct weft_block *block;
	uint32_t next;
	_Alignas(int64_t) char rows[];
};

struct weft_cursor {
	const struct weft_archive *archive;
	const struct weft_schema *schema;
	struct weft_blocks blocks;
	uint32_t next_block;
	int64_t from, to;
	int64_t number;
	GError *error;

	/* Blocks from different writers overlap in time, so they are merged. */
	GArray *merging;
	bool given; /* the row at the top has been given */

	/* Spans have one writer, and are read in turn, after those already open at the first. */
	struct weft_span_reader spans;
	uint32_t next_span, next_ancestor, ancestor_count;
};

static bool block_touches(const struct weft_block *block, int64_t from, int64_t to)
{
	return weft_schemas[block->table].order == WEFT_UNORDERED ||
	       (block->first <= to && block->last >= from);
}

struct weft_cursor *weft_cursor_open(const struct weft_archive *archive, enum weft_table table,
				     uint32_t owner, int64_t from, int64_t to)
{
	struct weft_cursor *cursor = g_new(struct weft_cursor, 1);

	*cursor = (struct weft_cursor){.archive = archive,
				       .schema = &weft_schemas[table],
				       .blocks = weft_store_find(archive->store, table, owner),
				       .from = from,
				       .to = to};
	if (table == WEFT_SPANS) {
		cursor->spans = weft_span_reader_open(archive, owner);
		cursor->next_block = weft_span_reader_seek(&cursor->spans, from);
	} else {
		cursor->merging = weft_heap_new();
	}
	return cursor;
}

static bool load_spans(struct weft_cursor *cursor)
{
	bool first = !cursor->spans.spans;

	if (cursor->next_block == cursor->blocks.count ||
	    cursor->blocks.items[cursor->next_block].first > cursor->to ||
	    !weft_span_reader_load(&cursor->spans, cursor->next_block++, &cursor->error))
		return false;
	cursor->next_span = 0;
	if (first)
		cursor->ancestor_count = cursor->spans.ancestors->len;
	return true;
}

static const struct weft_span *next_span(struct weft_cursor *cursor)
{
	for (;;) {
		const struct weft_span *span;

		if (cursor->next_span == cursor->spans.count && !load_spans(cursor))
			return NULL;
		if (cursor->next_ancestor < cursor->ancestor_count) {
			const struct weft_long_span *ancestor =
				&g_array_index(cursor->spans.ancestors, struct weft_long_span,
					       cursor->next_ancestor++);

			cursor->number = ancestor->number;
			span = &ancestor->span;
		} else {
			cursor->number = cursor->spans.number + cursor->next_span;
			span = &cursor->spans.spans[cursor->next_span++];
		}
		if (span->start > cursor->to)
			return NULL;
		if (span->end >= cursor->from)
			return span;
	}
}

static int compare_rows(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
	return WEFT_ORDER(weft_row_key(a, 0), weft_row_key(b, 0));
}

static const char *current_row(const struct weft_cursor *cursor, const struct loaded *loaded)
{
	return loaded->rows + (size_t)loaded->next * cursor->schema->row_size;
}

static int64_t current_key(const struct weft_cursor *cursor, const struct loaded *loaded)
{
	return cursor->schema->order == WEFT_UNORDERED
		       ? 0
		       : weft_row_key(current_row(cursor, loaded), 0);
}

static void sort_rows(const struct weft_schema *schema, char *rows, uint32_t count)
{
	size_t size = schema->row_size;

	for (size_t i = 1; i < count; i++) {
		if (compare_rows(rows + (i - 1) * size, rows + i * size, NULL) > 0) {
			g_qsort_with_data(rows, (int)count, size, compare_rows, NULL);
			return;
		}
	}
}

/* A value that is text is an index too, but only its key says so. */
static bool texts_valid(const struct weft_archive *archive, const struct loaded *loaded)
{
	const struct weft_schema *schema = &weft_schemas[loaded->block->table];

	G_STATIC_ASSERT(offsetof(struct weft_sample, key) == offsetof(struct weft_attribute, key));
	if (schema->columns[0].table != WEFT_KEYS + 1)
		return true;
	for (size_t i = 0; i < loaded->block->rows; i++) {
		struct weft_attribute row;

		memcpy(&row, loaded->rows + i * schema->row_size, sizeof row);
		if (archive->keys[row.key].value_type == WEFT_VALUE_TEXT &&
		    (uint64_t)row.value.integer >= archive->counts[WEFT_STRINGS])
			return false;
	}
	return true;
}

static bool load_rows(struct weft_cursor *cursor, const struct weft_block *block)
{
	const struct weft_store *store = cursor->archive->store;
	g_autofree struct loaded *loaded =
		g_malloc(sizeof *loaded + (size_t)block->rows * cursor->schema->row_size);

	loaded->block = block;
	loaded->next = 0;
	if (!weft_store_load(store, block, loaded->rows, &cursor->error))
		return false;
	if (!texts_valid(cursor->archive, loaded))
		return weft_store_damaged(store, cursor->schema->name, &cursor->error);
	if (cursor->schema->order != WEFT_UNORDERED)
		sort_rows(cursor->schema, loaded->rows, block->rows);

	struct weft_heap_entry entry = {current_key(cursor, loaded), block->number, NULL};

	entry.item = g_steal_pointer(&loaded);
	weft_heap_push(cursor->merging, entry);
	return true;
}

static void drop_given_row(struct weft_cursor *cursor)
{
	struct weft_heap_entry *top = weft_heap_top(cursor->merging);
	struct loaded *loaded = top->item;

	if (++loaded->next == loaded->block->rows) {
		g_free(loaded);
		weft_heap_pop(cursor->merging);
	} else {
		top->key = current_key(cursor, loaded);
		if (cursor->merging->len > 1)
			weft_heap_settle(cursor->merging);
	}
}

static const void *next_merged(struct weft_cursor *cursor)
{
	if (cursor->given)
		drop_given_row(cursor);
	cursor->given = false;

	struct weft_heap_entry *top = weft_heap_top(cursor->merging);

	while (cursor->next_block < cursor->blocks.count) {
		const struct weft_block *block = &cursor->blocks.items[cursor->next_block];

		if (top && block->first > top->key)
			break;
		cursor->next_block++;
		if (block_touches(block, cursor->from, cursor->to) && !load_rows(cursor, block))
			return NULL;
		top = weft_heap_top(cursor->merging);
	}
	if (!top)
		return NULL;

	const struct loaded *loaded = top->item;

	cursor->given = true;
	cursor->number = loaded->block->number + loaded->next;
	return current_row(cursor, loaded);
}

const void *weft_cursor_next(struct weft_cursor *cursor)
{
	if (cursor->error)
		return NULL;
	if (!cursor->merging)
		return next_span(cursor);
	for (;;) {
		const void *row = next_merged(cursor);
		int64_t first, last;

		if (!row || cursor->schema->order == WEFT_UNORDERED)
			return row;
		weft_row_range(cursor->schema, row, &first, &last);
		if (first <= cursor->to && last >= cursor->from)
			return row;
	}
}

int64_t weft_cursor_number(const struct weft_cursor *cursor)
{
	return cursor->number;
}

bool weft_cursor_close(struct weft_cursor *cursor, GError **error)
{
	bool sound = !cursor->error;

	for (guint i = 0; cursor->merging && i < cursor->merging->len; i++)
		g_free(g_array_index(cursor->merging, struct weft_heap_entry, i).item);
	g_clear_pointer(&cursor->merging, g_array_unref);
	weft_span_reader_close(&cursor->spans);
	if (!sound)
		g_propagate_error(error, cursor->error);
	g_free(cursor);
	return sound;
}

int64_t weft_cursor_cost(const struct weft_archive *archive, enum weft_table table, uint32_t owner,
			 int64_t from, int64_t to)
{
	struct weft_blocks blocks = weft_store_find(archive->store, table, owner);
	int64_t rows = 0;

	for (uint32_t i = 0; i < blocks.count; i++) {
		struct weft_block block = blocks.items[i];

		/* A block of spans also answers for the long ones that run on to the next. */
		if (table == WEFT_SPANS)
			block.last = i + 1 < blocks.count ? blocks.items[i + 1].first : WEFT_LATEST;
		if (block_touches(&block, from, to))
			rows += block.rows;
	}
	if (table == WEFT_SPANS && rows > 0)
		rows += archive->tracks[owner].levels;
	return rows;
}

bool weft_archive_has_gaps(const struct weft_archive *archive)
{
	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++)
		if (weft_store_find(archive->store, WEFT_GAPS, i).count > 0)
			return true;
	return false;
}
