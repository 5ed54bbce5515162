#include "archive/stretches.h"

#include "archive/digest.h"
#include "archive/order.h"

enum {
	STRAND_DIGEST_BLOCKS = 64
};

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

static uint32_t digest_owner(const struct weft_block *block)
{
	return block->table == WEFT_MESSAGES ? block->writer : block->owner;
}

struct walk {
	struct weft_blocks rest;
	weft_stretch_visitor *visit;
	void *context;
};

static bool visit_digest(struct walk *walk, const struct weft_digest *rows, uint32_t count,
			 GError **error)
{
	struct weft_stretch bare = {.blocks = take_blocks(&walk->rest, weft_minus(rows->first, 1))};
	struct weft_stretch summed = {take_blocks(&walk->rest, rows->last), rows, count, false};

	if (bare.blocks.count > 0 && !walk->visit(walk->context, &bare, error))
		return false;
	if (summed.blocks.count == 0)
		return true;
	summed.whole = summed.blocks.items[0].number == rows->first &&
		       last_number(&summed.blocks.items[summed.blocks.count - 1]) == rows->last;
	return walk->visit(walk->context, &summed, error);
}

/* Visits the digests that another follows, and keeps the last, which may go on in the next block.
 * The rows before `fresh` are all of one digest. */
static bool visit_ended(struct walk *walk, GArray *held, guint fresh, GError **error)
{
	const struct weft_digest *rows = (const struct weft_digest *)held->data;
	guint start = 0;

	for (guint i = fresh; i < held->len; i++) {
		if (rows[i].first == rows[start].first)
			continue;
		if (!visit_digest(walk, rows + start, i - start, error))
			return false;
		start = i;
	}
	if (start > 0)
		g_array_remove_range(held, 0, start);
	return true;
}

bool weft_stretches_visit(const struct weft_archive *archive, enum weft_table digests,
			  struct weft_blocks blocks, weft_stretch_visitor *visit, void *context,
			  GError **error)
{
	if (blocks.count == 0)
		return true;

	struct weft_blocks stored =
		weft_store_find(archive->store, digests, digest_owner(blocks.items));
	int64_t first = blocks.items->number, last = last_number(&blocks.items[blocks.count - 1]);
	/* Cleared, since no table of digests has a column for every field. */
	g_autoptr(GArray) held = g_array_new(FALSE, TRUE, sizeof(struct weft_digest));
	struct walk walk = {blocks, visit, context};

	for (uint32_t i = 0; i < stored.count && stored.items[i].first <= last; i++) {
		guint fresh = held->len;

		if (stored.items[i].last < first)
			continue;
		g_array_set_size(held, fresh + stored.items[i].rows);
		if (!weft_store_load(archive->store, &stored.items[i],
				     &g_array_index(held, struct weft_digest, fresh), error) ||
		    !visit_ended(&walk, held, fresh, error))
			return false;
	}
	return (held->len == 0 ||
		visit_digest(&walk, (const struct weft_digest *)held->data, held->len, error)) &&
	       (walk.rest.count == 0 ||
		visit(context, &(struct weft_stretch){.blocks = walk.rest}, error));
}

static void add_writer(const struct weft_archive *archive, GArray *list, struct weft_blocks rest)
{
	struct weft_blocks digests = weft_store_find(
		archive->store, weft_digest_table(rest.items->table), digest_owner(rest.items));

	for (uint32_t i = STRAND_DIGEST_BLOCKS; i < digests.count; i += STRAND_DIGEST_BLOCKS) {
		struct weft_blocks strand =
			take_blocks(&rest, weft_minus(digests.items[i].first, 1));

		if (strand.count > 0)
			g_array_append_val(list, strand);
	}
	if (rest.count > 0)
		g_array_append_val(list, rest);
}

static int compare_blocks(const void *a, const void *b)
{
	const struct weft_block *x = a, *y = b;

	return weft_then(WEFT_ORDER(x->writer, y->writer), WEFT_ORDER(x->number, y->number));
}

/* The directory has the blocks of all writers of messages in one order of time. */
static void part_writers(const struct weft_archive *archive, struct weft_strands *strands,
			 struct weft_blocks all)
{
	g_array_sort(g_array_append_vals(strands->blocks, all.items, all.count), compare_blocks);

	const struct weft_block *blocks = (const struct weft_block *)strands->blocks->data;

	for (uint32_t start = 0, end = 1; end <= all.count; end++) {
		if (end < all.count && blocks[end].writer == blocks[start].writer)
			continue;
		add_writer(archive, strands->list,
			   (struct weft_blocks){blocks + start, end - start});
		start = end;
	}
}

struct weft_strands weft_strands_find(const struct weft_archive *archive, enum weft_table table)
{
	struct weft_strands strands = {g_array_new(FALSE, FALSE, sizeof(struct weft_blocks)),
				       g_array_new(FALSE, FALSE, sizeof(struct weft_block))};
	uint32_t owners = archive->counts[table == WEFT_SPANS ? WEFT_TRACKS : WEFT_LOCATIONS];

	if (table == WEFT_MESSAGES)
		part_writers(archive, &strands, weft_store_find(archive->store, table, 0));
	for (uint32_t owner = 0; table != WEFT_MESSAGES && owner < owners; owner++) {
		struct weft_blocks blocks = weft_store_find(archive->store, table, owner);

		if (blocks.count > 0)
			add_writer(archive, strands.list, blocks);
	}
	return strands;
}

void weft_strands_clear(struct weft_strands *strands)
{
	g_array_unref(strands->list);
	g_array_unref(strands->blocks);
}
