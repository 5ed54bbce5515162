#include "archive/stretches.h"

#include "archive/cursor.h"
#include "archive/digest.h"
#include "archive/order.h"

static int64_t last_number(const struct weft_block *block)
{
	return weft_plus(block->number, block->rows - 1);
}

/* Takes from `rest` the leading blocks that begin no later than the record `last`. */
static struct weft_blocks take_blocks(struct weft_blocks *rest, int64_t last)
{
	struct weft_blocks taken = {rest->items, 0};

	while (taken.count < rest->count && taken.items[taken.count].number <= last)
		taken.count++;
	rest->items += taken.count;
	rest->count -= taken.count;
	return taken;
}

static bool visit_digest(struct weft_blocks *rest, const GArray *rows, weft_stretch_visitor *visit,
			 void *context, GError **error)
{
	const struct weft_digest *digest = &g_array_index(rows, struct weft_digest, 0);
	struct weft_stretch bare = {.blocks = take_blocks(rest, weft_minus(digest->first, 1))};
	struct weft_stretch summed = {take_blocks(rest, digest->last), digest, rows->len, false};

	if (bare.blocks.count > 0 && !visit(context, &bare, error))
		return false;
	if (summed.blocks.count == 0)
		return true;
	summed.whole = summed.blocks.items[0].number == digest->first &&
		       last_number(&summed.blocks.items[summed.blocks.count - 1]) == digest->last;
	return visit(context, &summed, error);
}

bool weft_stretches_visit(const struct weft_archive *archive, struct weft_blocks blocks,
			  weft_stretch_visitor *visit, void *context, GError **error)
{
	if (blocks.count == 0)
		return true;

	const struct weft_block *first = blocks.items;
	struct weft_cursor *cursor =
		weft_cursor_open(archive, weft_digest_table(first->table),
				 first->table == WEFT_MESSAGES ? first->writer : first->owner,
				 first->number, last_number(&first[blocks.count - 1]));
	g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct weft_digest));
	bool sound = true;

	for (const struct weft_digest *row = weft_cursor_next(cursor); sound && row;) {
		g_array_set_size(rows, 0);
		for (int64_t number = row->first; row && row->first == number;
		     row = weft_cursor_next(cursor))
			g_array_append_vals(rows, row, 1);
		sound = visit_digest(&blocks, rows, visit, context, error);
	}
	return weft_cursor_close(cursor, sound ? error : NULL) && sound &&
	       (blocks.count == 0 ||
		visit(context, &(struct weft_stretch){.blocks = blocks}, error));
}

static int compare_writers(const struct weft_block *a, const struct weft_block *b)
{
	return weft_then(WEFT_ORDER(a->owner, b->owner), WEFT_ORDER(a->writer, b->writer));
}

static int compare_blocks(const void *a, const void *b)
{
	const struct weft_block *x = a, *y = b;

	return weft_then(compare_writers(x, y), WEFT_ORDER(x->number, y->number));
}

struct weft_strands weft_strands_find(const struct weft_archive *archive, enum weft_table table)
{
	struct weft_strands strands = {g_array_new(FALSE, FALSE, sizeof(struct weft_blocks)),
				       g_array_new(FALSE, FALSE, sizeof(struct weft_block))};
	uint32_t owners =
		table == WEFT_MESSAGES
			? 1
			: archive->counts[table == WEFT_SPANS ? WEFT_TRACKS : WEFT_LOCATIONS];

	for (uint32_t owner = 0; owner < owners; owner++) {
		struct weft_blocks blocks = weft_store_find(archive->store, table, owner);

		g_array_append_vals(strands.blocks, blocks.items, blocks.count);
	}
	g_array_sort(strands.blocks, compare_blocks);
	for (guint i = 0; i < strands.blocks->len; i++) {
		const struct weft_block *block =
			&g_array_index(strands.blocks, struct weft_block, i);

		if (i == 0 || compare_writers(block - 1, block) != 0)
			g_array_append_vals(strands.list, &(struct weft_blocks){block, 0}, 1);
		g_array_index(strands.list, struct weft_blocks, strands.list->len - 1).count++;
	}
	return strands;
}

void weft_strands_clear(struct weft_strands *strands)
{
	g_array_unref(strands->list);
	g_array_unref(strands->blocks);
}
