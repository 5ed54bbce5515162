#include "archive/spans.h"

#include "archive/cursor.h"

struct weft_span_reader weft_span_reader_open(const struct weft_archive *archive, uint32_t track)
{
	return (struct weft_span_reader){
		.archive = archive,
		.track = track,
		.blocks = weft_store_find(archive->store, WEFT_SPANS, track),
		.ancestors = g_array_new(FALSE, FALSE, sizeof(struct weft_long_span))};
}

void weft_span_reader_close(struct weft_span_reader *reader)
{
	g_clear_pointer(&reader->ancestors, g_array_unref);
	g_clear_pointer(&reader->spans, g_free);
}

uint32_t weft_span_reader_seek(const struct weft_span_reader *reader, int64_t time)
{
	uint32_t low = 0, high = reader->blocks.count;

	while (high - low > 1) {
		uint32_t middle = low + (high - low) / 2;

		if (reader->blocks.items[middle].first < time)
			low = middle;
		else
			high = middle;
	}
	return low;
}

int64_t weft_span_reader_block_end(const struct weft_span_reader *reader, uint32_t block)
{
	return block + 1 < reader->blocks.count ? reader->blocks.items[block + 1].first
						: reader->archive->tracks[reader->track].end;
}

/* A long span, and the nearest one around it. */
struct nested {
	struct weft_long_span row;
	uint32_t parent;
};

static GArray *read_long_spans(const struct weft_archive *archive, uint32_t track, GError **error)
{
	g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct nested));
	struct weft_cursor *cursor =
		weft_cursor_open(archive, WEFT_LONG_SPANS, track, WEFT_EARLIEST, WEFT_LATEST);

	for (const struct weft_long_span *row; (row = weft_cursor_next(cursor));) {
		struct nested item = {*row, all->len - 1};

		while (item.parent != WEFT_NONE &&
		       g_array_index(all, struct nested, item.parent).row.span.depth >=
			       row->span.depth)
			item.parent = g_array_index(all, struct nested, item.parent).parent;
		g_array_append_val(all, item);
	}
	return weft_cursor_close(cursor, error) ? g_steal_pointer(&all) : NULL;
}

static GArray *long_spans(const struct weft_archive *archive, uint32_t track, GError **error)
{
	GArray **slot = &archive->store->long_spans[track];

	if (!g_atomic_pointer_get(slot)) {
		GArray *fresh = read_long_spans(archive, track, error);

		if (!fresh)
			return NULL;
		if (!g_atomic_pointer_compare_and_exchange(slot, NULL, fresh))
			g_array_unref(fresh);
	}
	return g_atomic_pointer_get(slot);
}

static uint32_t count_before(const GArray *all, int64_t number)
{
	uint32_t low = 0, high = all->len;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (g_array_index(all, struct nested, middle).row.number < number)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Whatever is open at a block's first span is long, and encloses the last long span before it. */
static bool find_ancestors(struct weft_span_reader *reader, const GArray *all, uint32_t missing)
{
	uint32_t last = reader->next_long - 1;

	if (missing > all->len)
		return false;
	g_array_set_size(reader->ancestors, missing);
	while (missing > 0 && last != WEFT_NONE) {
		const struct nested *item = &g_array_index(all, struct nested, last);

		if (item->row.span.depth == missing - 1)
			g_array_index(reader->ancestors, struct weft_long_span, --missing) =
				item->row;
		last = item->parent;
	}
	return missing == 0;
}

const struct weft_span *weft_span_reader_complete(struct weft_span_reader *reader, uint32_t index)
{
	const GArray *all =
		g_atomic_pointer_get(&reader->archive->store->long_spans[reader->track]);

	if (reader->next_long == all->len)
		return NULL;

	const struct weft_long_span *row =
		&g_array_index(all, struct nested, reader->next_long++).row;

	return (uint64_t)row->number - (uint64_t)reader->number == index ? &row->span : NULL;
}

static bool is_zero(struct weft_residuals column)
{
	return !column.mask && column.values[0] == 0;
}

bool weft_span_reader_scan(struct weft_span_reader *reader, uint32_t block,
			   struct weft_span_scan *scan, GError **error)
{
	const struct weft_store *store = reader->archive->store;
	const struct weft_block *stored = &reader->blocks.items[block];
	const GArray *all = long_spans(reader->archive, reader->track, error);
	struct weft_unpacked unpacked;
	const struct weft_residuals *columns = unpacked.columns;

	reader->count = stored->rows;
	reader->number = stored->number;
	reader->from = stored->first;
	reader->to = weft_span_reader_block_end(reader, block);
	if (!all || !weft_store_unpack(store, stored, &unpacked, error))
		return false;
	reader->next_long = count_before(all, reader->number);
	*scan = (struct weft_span_scan){.place = columns[0],
					.depths = columns[1],
					.duration = columns[2],
					.gap = columns[3],
					.idle = columns[4],
					.calls = columns[5],
					.flags = columns[6],
					.positions = unpacked.positions,
					.tick_ns = (uint64_t)store->decoding.tick_ns,
					.levels = reader->archive->tracks[reader->track].levels};
	scan->start = scan->end = (uint64_t)scan->gap.seed * scan->tick_ns;
	scan->depth = (uint32_t)weft_residual(scan->depths, scan->positions[0]);
	scan->plain = is_zero(scan->depths) && is_zero(scan->idle) && is_zero(scan->flags);
	return find_ancestors(reader, all, scan->depth) ||
	       weft_store_damaged(store, "spans", error);
}

bool weft_span_reader_load(struct weft_span_reader *reader, uint32_t block, GError **error)
{
	uint32_t count = reader->blocks.items[block].rows;
	struct weft_span_scan begun;

	if (count > reader->capacity) {
		g_free(reader->spans);
		reader->capacity = count;
		reader->spans = g_new(struct weft_span, count);
	}
	if (!weft_span_reader_scan(reader, block, &begun, error))
		return false;

	/* A copy whose address stays here can live in registers. */
	struct weft_span_scan scan = begun;
	struct weft_span *spans = reader->spans;

	for (uint32_t i = 0; i < count; i++)
		if (!weft_span_scan_next(&scan, reader, i, false, &spans[i]))
			return weft_store_damaged(reader->archive->store, "spans", error);
	return true;
}

bool weft_span_find(const struct weft_archive *archive, uint32_t track, int64_t number,
		    struct weft_span *span, GError **error)
{
	g_auto(weft_span_reader_t) reader = weft_span_reader_open(archive, track);

	for (uint32_t i = 0; i < reader.blocks.count; i++) {
		uint64_t index = (uint64_t)number - (uint64_t)reader.blocks.items[i].number;

		if (index >= reader.blocks.items[i].rows)
			continue;
		if (!weft_span_reader_load(&reader, i, error))
			return false;
		*span = reader.spans[index];
		return true;
	}
	return weft_store_damaged(archive->store, "references to spans", error);
}
