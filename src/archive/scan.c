#include "archive/scan.h"

#include "archive/store.h"

bool weft_scan(const struct weft_archive *archive, enum weft_table table, uint32_t owner,
	       int64_t from, int64_t to, weft_row_sink *sink, void *context, GError **error)
{
	const struct weft_schema *schema = &weft_schemas[table];
	struct weft_blocks blocks = weft_store_find(archive->store, table, owner);
	g_autofree char *rows = g_malloc(WEFT_BLOCK_BYTES);

	for (uint32_t i = 0; i < blocks.count && blocks.items[i].first <= to; i++) {
		const struct weft_block *block = &blocks.items[i];

		if (block->last < from)
			continue;
		if (!weft_store_load(archive->store, block, rows, error))
			return false;
		for (const char *row = rows; row < rows + (size_t)block->rows * schema->row_size;
		     row += schema->row_size) {
			int64_t first, last;

			weft_row_range(schema, row, &first, &last);
			if (first <= to && last >= from)
				sink(context, row);
		}
	}
	return true;
}
