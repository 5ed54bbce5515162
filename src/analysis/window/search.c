#include "analysis/window/search.h"

#include "analysis/window/sweep.h"
#include "archive/order.h"
#include "archive/parallel.h"
#include "archive/store.h"

enum goal {
	NEXT,
	PREVIOUS,
	LONGEST,
};

struct find {
	struct weft_item item;
	int64_t length;
};

/* Decodes the most promising blocks first, and none that cannot improve on what it has. */
struct hunt {
	enum goal goal;
	struct weft_item origin; /* of a step */
	struct weft_sweep sweep;
	const GArray *leads;
	GMutex lock; /* over the rest */
	struct find best;
};

/* The look at one block. */
struct look {
	const struct hunt *hunt;
	uint32_t owner;
	struct find best;
};

int64_t weft_message_mark(const struct weft_message *message)
{
	const int64_t fields[] = {
		message->receive_time,
		message->bytes,
		message->send.post_span,
		message->send.done_span,
		message->receive.post_span,
		message->receive.done_span,
		message->communicator,
		message->receive.done_location,
		message->region,
		message->link,
		message->tag,
	};
	uint64_t hash = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
		hash = ((hash ^ hash >> 32) + (uint64_t)fields[i]) * 0x9e3779b97f4a7c15U;
	/* 53 bits, which a double holds too. */
	return (int64_t)(hash >> 11);
}

/* Fills in the one or two sweeps that a query takes, and returns how many. */
static uint32_t plan_sweeps(const struct weft_query *query, const struct weft_scope *scope,
			    struct weft_sweep sweeps[2])
{
	sweeps[0] =
		(struct weft_sweep){scope,           query->messages ? WEFT_MESSAGES : WEFT_SPANS,
				    query->places,   query->sender,
				    query->receiver, query->bucket};
	sweeps[1] = sweeps[0];
	sweeps[1].table = WEFT_EVENTS;
	return query->messages || query->bucket != WEFT_NONE ? 1 : 2;
}

bool weft_search_count(const struct weft_query *query, int64_t *count, GError **error)
{
	struct weft_sweep sweeps[2];
	uint32_t sweep_count = plan_sweeps(query, &query->scope, sweeps);
	int64_t counts[WEFT_BUCKETS] = {0};

	for (uint32_t i = 0; i < sweep_count; i++)
		if (!weft_sweep_count(&sweeps[i], counts, error))
			return false;
	*count = 0;
	for (uint32_t i = 0; i < WEFT_BUCKETS; i++)
		*count = weft_plus(*count, counts[i]);
	return true;
}

static int compare_items(const struct weft_item *a, const struct weft_item *b)
{
	return weft_then(
		weft_then(WEFT_ORDER(a->time, b->time), WEFT_ORDER(a->kind, b->kind)),
		weft_then(WEFT_ORDER(a->owner, b->owner), WEFT_ORDER(a->number, b->number)));
}

/* Negative where the first is the better, as far as lengths and times tell. */
static inline int compare_promise(enum goal goal, const struct find *a, const struct find *b)
{
	int by_time = WEFT_ORDER(a->item.time, b->item.time);

	return goal == LONGEST ? weft_then(WEFT_ORDER(b->length, a->length), by_time)
	       : goal == NEXT  ? by_time
			       : -by_time;
}

static inline bool is_hopeless(enum goal goal, const struct find *find, const struct find *best)
{
	return best->item.kind != WEFT_ITEM_NONE && compare_promise(goal, find, best) > 0;
}

static void keep_better(enum goal goal, const struct find *find, struct find *best)
{
	int order = compare_items(&find->item, &best->item);

	if (best->item.kind == WEFT_ITEM_NONE ||
	    weft_then(compare_promise(goal, find, best), goal == PREVIOUS ? -order : order) < 0)
		*best = *find;
}

static inline void consider(void *context, const struct weft_match *match)
{
	struct look *look = context;
	const struct hunt *hunt = look->hunt;
	struct find find = {
		{weft_row_key(match->row, 0), WEFT_ITEM_SPAN, look->owner, match->number},
		match->digest.longest};

	if (is_hopeless(hunt->goal, &find, &look->best))
		return;
	if (hunt->sweep.table == WEFT_EVENTS)
		find.item.kind = WEFT_ITEM_EVENT;
	if (hunt->sweep.table == WEFT_MESSAGES)
		find.item =
			(struct weft_item){find.item.time, WEFT_ITEM_MESSAGE, match->digest.subject,
					   weft_message_mark(match->row)};
	if (hunt->goal == LONGEST ||
	    compare_items(&find.item, &hunt->origin) == (hunt->goal == NEXT ? 1 : -1))
		keep_better(hunt->goal, &find, &look->best);
}

/* No match in the block is better than this. */
static struct find promise_of(enum goal goal, const struct weft_lead *lead)
{
	return (struct find){{.time = goal == PREVIOUS ? lead->block.last : lead->block.first},
			     lead->longest};
}

static int compare_leads(const void *a, const void *b, void *context)
{
	enum goal goal = ((const struct hunt *)context)->goal;
	struct find first = promise_of(goal, a), second = promise_of(goal, b);

	return compare_promise(goal, &first, &second);
}

static bool follow_lead(void *context, uint32_t index, GError **error)
{
	struct hunt *hunt = context;
	const struct weft_lead *lead = &g_array_index(hunt->leads, struct weft_lead, index);
	struct find promise = promise_of(hunt->goal, lead);

	g_mutex_lock(&hunt->lock);
	struct look look = {hunt, lead->block.owner, hunt->best};

	g_mutex_unlock(&hunt->lock);
	if (is_hopeless(hunt->goal, &promise, &look.best))
		return true;

	g_autofree void *rows =
		weft_store_fetch(hunt->sweep.scope->archive->store, &lead->block, error);

	if (!rows)
		return false;
	weft_sweep_scan(&hunt->sweep, &lead->block, rows, consider, &look);
	g_mutex_lock(&hunt->lock);
	if (look.best.item.kind != WEFT_ITEM_NONE)
		keep_better(hunt->goal, &look.best, &hunt->best);
	g_mutex_unlock(&hunt->lock);
	return true;
}

static bool run_hunt(const struct weft_query *query, enum goal goal, struct weft_item *item,
		     GError **error)
{
	struct hunt hunt = {.goal = goal};
	struct weft_scope scope = query->scope;
	struct weft_sweep sweeps[2];
	uint32_t sweep_count = plan_sweeps(query, &scope, sweeps);
	bool sound = true;

	if (goal != LONGEST)
		hunt.origin = *item;
	if (goal == NEXT)
		scope.from = CLAMP(item->time, scope.from, scope.to);
	if (goal == PREVIOUS)
		scope.to = CLAMP(item->time, scope.from, scope.to);
	g_mutex_init(&hunt.lock);
	for (uint32_t i = 0; sound && i < sweep_count; i++) {
		g_autoptr(GArray) leads = weft_sweep_find_leads(&sweeps[i], error);

		hunt.sweep = sweeps[i];
		hunt.leads = leads;
		if (leads)
			g_array_sort_with_data(leads, compare_leads, &hunt);
		sound = leads && weft_parallel_for(leads->len, follow_lead, &hunt, error);
	}
	g_mutex_clear(&hunt.lock);
	*item = hunt.best.item;
	return sound;
}

bool weft_search_step(const struct weft_query *query, bool forward, struct weft_item *item,
		      GError **error)
{
	return run_hunt(query, forward ? NEXT : PREVIOUS, item, error);
}

bool weft_search_longest(const struct weft_query *query, struct weft_item *item, GError **error)
{
	return run_hunt(query, LONGEST, item, error);
}
