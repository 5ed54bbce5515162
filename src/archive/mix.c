#include "archive/mix.h"

#include "archive/order.h"

/* A state has a list of pieces until it has had one for this many columns, and then a cell for each
 * column. The first few states of a mix, which are mostly all of them, have cells at once. */
enum {
	COLUMNS_PER_PIECE = 16,
	EAGER_LINES = 16,
	MOST_SPARE_LINES = 64,
};

struct piece {
	uint32_t column;
	struct weft_mix_cell change;
};

struct line {
	uint32_t state;
	struct weft_mix_cell *cells;
	GArray *pieces;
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

static struct weft_mix_cell *take_cells(uint32_t columns)
{
	GPtrArray *spare = spares_for(columns)->cells;
	size_t size = (columns + 1) * sizeof(struct weft_mix_cell);

	return memset(spare->len ? spare->pdata[--spare->len] : g_malloc(size), 0, size);
}

static void free_line(G_GNUC_UNUSED void *state, void *pointer, void *spare_cells)
{
	struct line *line = pointer;

	if (line->cells)
		g_ptr_array_add(spare_cells, line->cells);
	else
		g_array_unref(line->pieces);
	g_free(line);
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
				 .lines = g_hash_table_new(NULL, NULL)};
}

void weft_mix_clear(struct weft_mix *mix)
{
	GPtrArray *spare = spares_for(mix->columns)->cells;

	g_hash_table_foreach(mix->lines, free_line, spare);
	g_ptr_array_set_size(spare, MIN(spare->len, MOST_SPARE_LINES));
	g_clear_pointer(&mix->lines, g_hash_table_unref);
}

static void put(struct line *line, struct piece piece)
{
	if (!line->cells) {
		g_array_append_val(line->pieces, piece);
		return;
	}
	line->cells[piece.column].part += piece.change.part;
	line->cells[piece.column].step += piece.change.step;
}

static struct line *line_of(struct weft_mix *mix, uint32_t state)
{
	struct line *line = g_hash_table_lookup(mix->lines, GUINT_TO_POINTER(state));

	if (!line) {
		line = g_new(struct line, 1);
		*line = (struct line){state, NULL, g_array_new(FALSE, FALSE, sizeof(struct piece))};
		g_hash_table_insert(mix->lines, GUINT_TO_POINTER(state), line);
	}
	if (!line->cells && (line->pieces->len > mix->columns / COLUMNS_PER_PIECE ||
			     g_hash_table_size(mix->lines) <= EAGER_LINES)) {
		line->cells = take_cells(mix->columns);
		for (guint i = 0; i < line->pieces->len; i++)
			put(line, g_array_index(line->pieces, struct piece, i));
		g_clear_pointer(&line->pieces, g_array_unref);
	}
	return line;
}

static int64_t times(int64_t amount, double share)
{
	return (int64_t)((double)amount * share + 0.5);
}

static void add(struct line *line, int64_t left, int64_t right, double share)
{
	uint32_t first = left / WEFT_MIX_ONE, last = right / WEFT_MIX_ONE;
	int64_t step = times(WEFT_MIX_ONE, share);

	if (first == last) {
		put(line, (struct piece){first, {times(right - left, share), 0}});
		return;
	}
	put(line, (struct piece){first, {-times(left % WEFT_MIX_ONE, share), step}});
	put(line, (struct piece){last, {times(right % WEFT_MIX_ONE, share), -step}});
}

void weft_mix_add_state(struct weft_mix *mix, uint32_t state, int64_t left, int64_t right,
			double share)
{
	if (left < right)
		add(line_of(mix, state), left, right, share);
}

void weft_mix_add_region(struct weft_mix *mix, uint32_t region, int64_t start, int64_t end,
			 int64_t busy)
{
	if (busy <= 0 || MAX(start, mix->from) >= MIN(end, mix->to))
		return;

	struct line *line = line_of(mix, mix->state_of_region ? mix->state_of_region[region] : 0);
	double share = (double)busy / (double)((uint64_t)end - (uint64_t)start);

	if (line->cells)
		mix->recent[region % WEFT_MIX_RECENT] =
			(struct weft_mix_recent){line->cells, region};
	add(line, weft_mix_position(mix, start), weft_mix_position(mix, end), MIN(share, 1));
}

/* Writes an entry in any case and keeps it only if it counts, as a branch would be a coin toss. */
static inline struct weft_mix_entry *list(struct weft_mix_entry *next, struct weft_mix_entry entry,
					  int64_t *totals)
{
	*next = entry;
	totals[entry.column] += entry.amount;
	return next + (entry.amount > 0);
}

static struct weft_mix_entry *list_cells(struct line line, uint32_t columns,
					 struct weft_mix_entry *next, int64_t *totals)
{
	int64_t level = 0;

	for (uint32_t column = 0; column < columns; column++) {
		level += line.cells[column].step;
		next = list(next,
			    (struct weft_mix_entry){column, line.state,
						    level + line.cells[column].part},
			    totals);
	}
	return next;
}

static int by_column(const void *a, const void *b)
{
	return WEFT_ORDER(((const struct piece *)a)->column, ((const struct piece *)b)->column);
}

static struct weft_mix_entry *list_pieces(struct line line, uint32_t columns,
					  struct weft_mix_entry *next, int64_t *totals)
{
	const struct piece *piece = (const void *)line.pieces->data;
	const struct piece *end = piece + line.pieces->len;
	int64_t level = 0;

	g_array_sort(line.pieces, by_column);
	for (uint32_t column = 0; piece < end; column++) {
		int64_t part = 0;

		column = level ? column : piece->column;
		if (column == columns)
			break;
		for (; piece < end && piece->column == column; piece++) {
			part += piece->change.part;
			level += piece->change.step;
		}
		next = list(next, (struct weft_mix_entry){column, line.state, level + part},
			    totals);
	}
	return next;
}

static int by_state(const void *a, const void *b)
{
	return WEFT_ORDER(((const struct line *)a)->state, ((const struct line *)b)->state);
}

const GArray *weft_mix_list(struct weft_mix *mix, int64_t *totals)
{
	g_autoptr(GList) lines = g_list_sort(g_hash_table_get_values(mix->lines), by_state);
	GArray *entries = spares_for(mix->columns)->entries;

	g_array_set_size(entries, 0);
	for (const GList *item = lines; item; item = item->next) {
		const struct line *line = item->data;
		guint used = entries->len;

		g_array_set_size(entries, used + mix->columns);

		struct weft_mix_entry *first = &g_array_index(entries, struct weft_mix_entry, used);
		struct weft_mix_entry *end = (line->cells ? list_cells : list_pieces)(
			*line, mix->columns, first, totals);

		g_array_set_size(entries, used + (guint)(end - first));
	}
	return entries;
}

void weft_mix_merge(struct weft_mix *mix, struct weft_mix *other)
{
	g_autofree int64_t *totals = g_new0(int64_t, mix->columns);
	const GArray *entries = weft_mix_list(other, totals);

	for (guint i = 0; i < entries->len; i++) {
		struct weft_mix_entry entry = g_array_index(entries, struct weft_mix_entry, i);

		put(line_of(mix, entry.state), (struct piece){entry.column, {entry.amount, 0}});
	}
}
