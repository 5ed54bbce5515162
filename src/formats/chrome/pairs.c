/* Makes spans of begins and ends, one thread or one async id at a time. */
#include "formats/chrome/reader.h"
#include "formats/kit/progress.h"

enum {
	FURTHEST_NAMESAKE = 64,
	PROGRESS_EDGES = 65536,
};

struct open {
	struct weft_chrome_edge edge;
	int64_t start;
	int64_t last_step;
	size_t count;
	struct weft_chrome_attribute attributes[];
};

struct pairing {
	struct weft_chrome_reader *reader;
	GPtrArray *stack;    /* of opens */
	GArray *merged;      /* attributes */
	GArray *is_replaced; /* by key; all false between merges */
};

static struct weft_chrome_actor *actor_of(const struct pairing *pairing,
					  const struct weft_chrome_edge *edge)
{
	return g_ptr_array_index(pairing->reader->actors.all, edge->span.head.actor);
}

static void put_span(struct pairing *pairing, struct weft_chrome_edge *edge, int64_t start,
		     int64_t end, struct weft_chrome_attributes attributes)
{
	struct weft_chrome_actor *actor = actor_of(pairing, edge);
	bool by_length = actor->nests_by_length && !edge->span.is_async;

	edge->span.end = end;
	edge->span.depth = by_length ? 0 : edge->span.depth;
	weft_chrome_actor_stretch(actor, start);
	weft_chrome_actor_stretch(actor, end);
	weft_chrome_put(pairing->reader->timed,
			(struct weft_sort_key){start, by_length ? -end : 0, edge->sequence},
			&edge->span, sizeof edge->span, attributes);
}

static void put_unfinished(struct pairing *pairing, struct weft_chrome_edge *edge, int64_t start,
			   struct weft_chrome_attributes attributes)
{
	const struct weft_chrome_actor *actor = actor_of(pairing, edge);

	pairing->reader->notes[WEFT_CHROME_NEVER_ENDED]++;
	edge->span.flags = WEFT_SPAN_UNFINISHED;
	edge->span.is_open_ended = true;
	put_span(pairing, edge, start, (actor->process ? actor->process : actor)->last, attributes);
}

static void give_up(struct pairing *pairing)
{
	for (guint i = 0; i < pairing->stack->len; i++) {
		struct open *open = g_ptr_array_index(pairing->stack, i);

		put_unfinished(pairing, &open->edge, open->start,
			       (struct weft_chrome_attributes){open->attributes, open->count});
	}
	g_ptr_array_set_size(pairing->stack, 0);
}

static struct open *top(const struct pairing *pairing)
{
	GPtrArray *stack = pairing->stack;

	return stack->len ? g_ptr_array_index(stack, stack->len - 1) : NULL;
}

static bool *replaced_mark(const struct pairing *pairing, uint32_t key)
{
	if (key >= pairing->is_replaced->len)
		g_array_set_size(pairing->is_replaced, key + 1);
	return &g_array_index(pairing->is_replaced, bool, key);
}

/* The end's arguments replace the begin's of the same name. */
static struct weft_chrome_attributes merge(struct pairing *pairing, const struct open *open,
					   const struct weft_chrome_edge *end,
					   struct weft_chrome_attributes later)
{
	GArray *merged = pairing->merged;
	bool is_timed = end && end->has_thread_time && open->edge.has_thread_time;

	if (later.count == 0 && !is_timed)
		return (struct weft_chrome_attributes){open->attributes, open->count};
	g_array_set_size(merged, 0);
	for (size_t i = 0; i < later.count; i++)
		*replaced_mark(pairing, later.items[i].key) = true;
	for (size_t i = 0; i < open->count; i++)
		if (!*replaced_mark(pairing, open->attributes[i].key))
			g_array_append_vals(merged, &open->attributes[i], 1);
	for (size_t i = 0; i < later.count; i++)
		*replaced_mark(pairing, later.items[i].key) = false;
	g_array_append_vals(merged, later.items, later.count);
	if (is_timed)
		g_array_append_vals(merged,
				    &(struct weft_chrome_attribute){
					    {end->thread_time - open->edge.thread_time},
					    weft_chrome_thread_time_key(&pairing->reader->names)},
				    1);
	return (struct weft_chrome_attributes){(const void *)merged->data, merged->len};
}

static void close_at(struct pairing *pairing, guint index, int64_t time,
		     const struct weft_chrome_edge *end, struct weft_chrome_attributes attributes)
{
	struct open *open = g_ptr_array_index(pairing->stack, index);

	put_span(pairing, &open->edge, open->start, time, merge(pairing, open, end, attributes));
	g_ptr_array_remove_index(pairing->stack, index);
}

/* An end closes the innermost span of its name or, if there is none, the innermost. */
static guint find_begin(const GPtrArray *stack, uint64_t name)
{
	for (guint i = stack->len; name && i-- > 0 && stack->len - i <= FURTHEST_NAMESAKE;)
		if (((const struct open *)g_ptr_array_index(stack, i))->edge.name == name)
			return i;
	return stack->len - 1;
}

static void push(struct pairing *pairing, const struct weft_chrome_edge *edge, int64_t time,
		 struct weft_chrome_attributes attributes)
{
	size_t size = attributes.count * sizeof *attributes.items;
	struct open *open = g_malloc(sizeof *open + size);

	*open = (struct open){*edge, time, time, attributes.count};
	memcpy(open->attributes, attributes.items, size);
	g_ptr_array_add(pairing->stack, open);
}

static void take(struct pairing *pairing, const struct weft_sorted *record)
{
	struct weft_chrome_edge edge = *(const struct weft_chrome_edge *)record->bytes;
	struct weft_chrome_attributes attributes = weft_chrome_attributes_of(record, sizeof edge);
	int64_t time = record->key.third;
	struct open *around = top(pairing);

	if (around && around->edge.role == WEFT_CHROME_STEP_INTO) {
		close_at(pairing, pairing->stack->len - 1, time, NULL,
			 (struct weft_chrome_attributes){0});
		around = top(pairing);
		around->last_step = time;
	}
	edge.span.depth = pairing->stack->len;
	/* An async span stays with the process that began the outermost. */
	if (around && edge.span.is_async)
		edge.span.head = around->edge.span.head;
	if (edge.role == WEFT_CHROME_ENDLESS) {
		put_unfinished(pairing, &edge, time, attributes);
	} else if (!around && edge.role != WEFT_CHROME_BEGIN) {
		pairing->reader->notes[WEFT_CHROME_LONE_END]++;
	} else if (edge.role == WEFT_CHROME_END) {
		close_at(pairing, find_begin(pairing->stack, edge.name), time, &edge, attributes);
	} else if (edge.role == WEFT_CHROME_STEP_PAST) {
		put_span(pairing, &edge, around->last_step, time, attributes);
		around->last_step = time;
	} else {
		weft_chrome_actor_stretch(actor_of(pairing, &edge), time);
		push(pairing, &edge, time, attributes);
	}
}

bool weft_chrome_pair_edges(struct weft_chrome_reader *reader, GError **error)
{
	g_autoptr(GPtrArray) stack = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GArray) merged = g_array_new(FALSE, FALSE, sizeof(struct weft_chrome_attribute));
	g_autoptr(GArray) is_replaced = g_array_new(FALSE, TRUE, sizeof(bool));
	struct pairing pairing = {reader, stack, merged, is_replaced};
	struct weft_sort_key group = {0};
	int64_t count = 0;

	for (const struct weft_sorted *record; (record = weft_sorter_next(reader->edges));) {
		if (record->key.first != group.first || record->key.second != group.second)
			give_up(&pairing);
		group = record->key;
		take(&pairing, record);
		if (stack->len > WEFT_DEEPEST_NESTING)
			return weft_fail(error, WEFT_CHROME_TOO_DEEP, reader->import->input->path,
					 WEFT_DEEPEST_NESTING);
		if (++count % PROGRESS_EDGES == 0)
			weft_progress("pairing spans", weft_sorter_share(reader->edges));
	}
	give_up(&pairing);
	return true;
}
