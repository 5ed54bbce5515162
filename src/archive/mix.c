#include "archive/mix.h"

#include "archive/columns.h"
#include "archive/order.h"

/* A state is kept as pieces until it has one for this many columns, and then a cell for each
 * column. The first few states of a mix, which are mostly all of them, have cells at once. */
enum {
	COLUMNS_PER_PIECE = 16,
	EAGER_LINES = 16,
	FIRST_MOST_PIECES = 8192,
	MOST_SPARE_LINES = 64,
};

struct piece {
	uint32_t state, column;
	struct weft_mix_cell change;
};

/* What a thread keeps from one mix for the next, since fresh pages cost more than filling them. */
struct spares {
	GArray *entries;
	GPtrArray *cells;
	uint32_t columns;
};

static void free_spares(void *pointer)
{
	struct spares *spares = pointer;

	g_array_unref(spares->entries);
	g_ptr_array_unref(spares->cells);
	g_free(spares);
}

static struct spares *spares_for(uint32_t columns)
{
	static GPrivate own = G_PRIVATE_INIT(free_spares);
	struct spares *spares = g_private_get(&own);

	if (!spares || spares->columns != columns) {
		spares = g_new(struct spares, 1);
		*spares = (struct spares){g_array_new(FALSE, FALSE, sizeof(struct weft_mix_entry)),
					  g_ptr_array_new_with_free_func(g_free), columns};
		g_private_replace(&own, spares);
	}
	return spares;
}

void weft_mix_init(struct weft_mix *mix, int64_t from, int64_t to, uint32_t columns,
		   const uint32_t *state_of_region)
{
	uint64_t magnifier = UINT64_C(1) << (__builtin_clzll(to - from) - 1);
	unsigned __int128 whole = (unsigned __int128)(WEFT_MIX_ONE * columns) << 64;

	*mix = (struct weft_mix){.from = from,
				 .to = to,
				 .columns = columns,
				 .magnifier = magnifier,
				 .factor = (whole - 1) / ((to - from) * magnifier) + 1,
				 .state_of_region = state_of_region,
				 .lines = g_hash_table_new(NULL, NULL),
				 .pieces = g_array_new(FALSE, FALSE, sizeof(struct piece)),
				 .most_pieces = FIRST_MOST_PIECES};
}

static void keep_cells(G_GNUC_UNUSED void *state, void *cells, void *spare)
{
	g_ptr_array_add(spare, cells);
}

void weft_mix_clear(struct weft_mix *mix)
{
	GPtrArray *spare = spares_for(mix->columns)->cells;

	g_hash_table_foreach(mix->lines, keep_cells, spare);
	g_ptr_array_set_size(spare, MIN(spare->len, MOST_SPARE_LINES));
	g_hash_table_unref(mix->lines);
	g_array_unref(mix->pieces);
}

static struct weft_mix_cell *new_line(struct weft_mix *mix, uint32_t state)
{
	GPtrArray *spare = spares_for(mix->columns)->cells;
	size_t size = (mix->columns + 1) * sizeof(struct weft_mix_cell);
	void *cells = memset(spare->len ? spare->pdata[--spare->len] : g_malloc(size), 0, size);

	g_hash_table_insert(mix->lines, GUINT_TO_POINTER(state), cells);
	return cells;
}

static void put(struct weft_mix *mix, struct weft_mix_cell *cells, struct piece piece)
{
	if (!cells) {
		g_array_append_val(mix->pieces, piece);
		return;
	}
	cells[piece.column].part += piece.change.part;
	cells[piece.column].step += piece.change.step;
}

/* By state and column, a byte at a time: there may be a piece for every span. */
static void sort_pieces(struct weft_mix *mix)
{
	guint count = mix->pieces->len;
	struct piece *pieces = (void *)mix->pieces->data;
	g_autofree struct piece *copy = g_new(struct piece, count);
	g_autofree uint64_t *keys = g_new(uint64_t, count);
	g_autofree uint32_t *positions = g_new(uint32_t, count);
	uint64_t left = count;

	for (unsigned shift = 0; left && shift < 64; shift += 8) {
		left = 0;
		for (guint i = 0; i < count; i++) {
			copy[i] = pieces[i];
			keys[i] = (copy[i].state * (mix->columns + UINT64_C(1)) + copy[i].column) >>
				  shift;
			left |= keys[i] >> 8;
		}
		weft_rows_group(keys, count, positions);
		for (guint i = 0; i < count; i++)
			pieces[positions[i]] = copy[i];
	}
}

/* Sorts the pieces, and moves those of states that have become common into cells. */
static void settle(struct weft_mix *mix)
{
	struct piece *pieces = (void *)mix->pieces->data;
	guint kept = 0;

	sort_pieces(mix);
	for (guint i = 0, end = 0; i < mix->pieces->len;) {
		while (end < mix->pieces->len && pieces[end].state == pieces[i].state)
			end++;

		struct weft_mix_cell *cells = end - i > mix->columns / COLUMNS_PER_PIECE
						      ? new_line(mix, pieces[i].state)
						      : NULL;

		for (; i < end; i++) {
			if (cells)
				put(mix, cells, pieces[i]);
			else
				pieces[kept++] = pieces[i];
		}
	}
	g_array_set_size(mix->pieces, kept);
	mix->most_pieces = MAX(FIRST_MOST_PIECES, 3 * kept);
}

/* NULL for a state that is kept as pieces. */
static struct weft_mix_cell *line_of(struct weft_mix *mix, uint32_t state)
{
	if (mix->pieces->len >= mix->most_pieces)
		settle(mix);

	struct weft_mix_cell *cells = g_hash_table_lookup(mix->lines, GUINT_TO_POINTER(state));

	return cells || g_hash_table_size(mix->lines) >= EAGER_LINES ? cells : new_line(mix, state);
}

static int64_t times(int64_t amount, double share)
{
	return (int64_t)((double)amount * share + 0.5);
}

/* Returns the state's cells, if it has any. */
static struct weft_mix_cell *add(struct weft_mix *mix, uint32_t state, int64_t left, int64_t right,
				 double share)
{
	struct weft_mix_cell *cells = line_of(mix, state);
	uint32_t first = left / WEFT_MIX_ONE, last = right / WEFT_MIX_ONE;
	int64_t step = times(WEFT_MIX_ONE, share);

	if (first == last) {
		put(mix, cells, (struct piece){state, first, {times(right - left, share), 0}});
		return cells;
	}
	put(mix, cells, (struct piece){state, first, {-times(left % WEFT_MIX_ONE, share), step}});
	put(mix, cells, (struct piece){state, last, {times(right % WEFT_MIX_ONE, share), -step}});
	return cells;
}

void weft_mix_add_state(struct weft_mix *mix, uint32_t state, int64_t left, int64_t right)
{
	if (left < right)
		add(mix, state, left, right, 1);
}

void weft_mix_add_region(struct weft_mix *mix, uint32_t region, int64_t start, int64_t end,
			 int64_t busy)
{
	if (busy <= 0 || MAX(start, mix->from) >= MIN(end, mix->to))
		return;

	double share = (double)busy / (double)((uint64_t)end - (uint64_t)start);
	struct weft_mix_cell *cells =
		add(mix, mix->state_of_region ? mix->state_of_region[region] : 0,
		    weft_mix_position(mix, start), weft_mix_position(mix, end), MIN(share, 1));

	if (cells)
		mix->recent[region % WEFT_MIX_RECENT] = (struct weft_mix_recent){cells, region};
}

static void list_line(const struct weft_mix *mix, uint32_t state, GArray *entries, int64_t *totals)
{
	const struct weft_mix_cell *cells =
		g_hash_table_lookup(mix->lines, GUINT_TO_POINTER(state));
	uint32_t columns = mix->columns;
	size_t used = entries->len;
	struct weft_mix_entry *all = (void *)g_array_set_size(entries, used + columns)->data;
	int64_t level = 0;

	for (uint32_t column = 0; column < columns; column++) {
		level += cells[column].step;

		int64_t amount = level + cells[column].part;

		/* Written in any case, as a branch would be a coin toss. */
		all[used] = (struct weft_mix_entry){column, state, amount};
		used += amount > 0;
		totals[column] += amount;
	}
	g_array_set_size(entries, used);
}

/* Lists the pieces from `next` on that are of states below `limit`. Returns the first of the rest.
 */
static guint list_pieces(const struct weft_mix *mix, guint next, uint32_t limit, GArray *entries,
			 int64_t *totals)
{
	const struct piece *pieces = (const void *)mix->pieces->data;
	int64_t level = 0, part = 0;

	for (; next < mix->pieces->len && pieces[next].state < limit; next++) {
		struct piece piece = pieces[next];
		bool goes_on = next + 1 < mix->pieces->len && pieces[next + 1].state == piece.state;
		uint32_t end = goes_on ? pieces[next + 1].column : mix->columns;

		level += piece.change.step;
		part += piece.change.part;
		for (uint32_t column = piece.column; column < end && (level || part); column++) {
			struct weft_mix_entry entry = {column, piece.state, level + part};

			g_array_append_vals(entries, &entry, entry.amount > 0);
			totals[column] += entry.amount;
			part = 0;
		}
	}
	return next;
}

static int by_value(const void *a, const void *b)
{
	return WEFT_ORDER(GPOINTER_TO_UINT(a), GPOINTER_TO_UINT(b));
}

const GArray *weft_mix_list(struct weft_mix *mix, int64_t *totals)
{
	settle(mix);

	g_autoptr(GList) states = g_list_sort(g_hash_table_get_keys(mix->lines), by_value);
	GArray *entries = g_array_set_size(spares_for(mix->columns)->entries, 0);
	guint next = 0;

	for (const GList *item = states; item; item = item->next) {
		next = list_pieces(mix, next, GPOINTER_TO_UINT(item->data), entries, totals);
		list_line(mix, GPOINTER_TO_UINT(item->data), entries, totals);
	}
	list_pieces(mix, next, UINT32_MAX, entries, totals);
	return entries;
}

void weft_mix_merge(struct weft_mix *mix, struct weft_mix *other)
{
	g_autofree int64_t *totals = g_new0(int64_t, mix->columns);
	const GArray *entries = weft_mix_list(other, totals);

	for (guint i = 0; i < entries->len; i++) {
		struct weft_mix_entry entry = g_array_index(entries, struct weft_mix_entry, i);

		put(mix, line_of(mix, entry.state),
		    (struct piece){entry.state, entry.column, {entry.amount, 0}});
	}
}
