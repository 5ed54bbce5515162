#include "analysis/window/sweep.h"

#include "archive/parallel.h"
#include "archive/stretches.h"

struct pass {
	const struct weft_sweep *sweep;
	const GArray *strands;
	weft_digest_sink *sink; /* NULL where no digest may stand in for its blocks */
	void *context;
	GMutex lock; /* over the sink and the leads */
	GArray *leads;
};

/* Matches on their way to the sink, so that the lock is taken seldom. */
struct tray {
	struct pass *pass;
	uint32_t count;
	struct weft_digest rows[1024];
};

static bool touches(const struct weft_scope *scope, const struct weft_block *block)
{
	return block->first <= scope->to && block->last >= scope->from;
}

static bool lie_within(const struct weft_scope *scope, struct weft_blocks blocks)
{
	for (uint32_t i = 0; i < blocks.count; i++)
		if (blocks.items[i].first < scope->from || blocks.items[i].last > scope->to)
			return false;
	return true;
}

static void give_digests(struct pass *pass, const struct weft_digest *rows, uint32_t count)
{
	g_mutex_lock(&pass->lock);
	for (uint32_t i = 0; i < count; i++)
		if (weft_sweep_passes(pass->sweep, &rows[i]))
			pass->sink(pass->context, &rows[i]);
	g_mutex_unlock(&pass->lock);
}

static void add_lead(struct pass *pass, struct weft_lead lead)
{
	g_mutex_lock(&pass->lock);
	g_array_append_val(pass->leads, lead);
	g_mutex_unlock(&pass->lock);
}

static bool sift_stretch(void *context, const struct weft_stretch *stretch,
			 G_GNUC_UNUSED GError **error)
{
	struct pass *pass = context;
	bool promising = stretch->count == 0;
	int64_t longest = promising ? INT64_MAX : INT64_MIN;

	if (pass->sink && stretch->whole && lie_within(pass->sweep->scope, stretch->blocks)) {
		give_digests(pass, stretch->rows, stretch->count);
		return true;
	}
	for (uint32_t i = 0; i < stretch->count; i++) {
		if (weft_sweep_passes(pass->sweep, &stretch->rows[i])) {
			promising = true;
			longest = MAX(longest, stretch->rows[i].longest);
		}
	}
	for (uint32_t i = 0; promising && i < stretch->blocks.count; i++) {
		const struct weft_block *block = &stretch->blocks.items[i];
		uint64_t width = (uint64_t)block->last - (uint64_t)block->first;

		if (touches(pass->sweep->scope, block))
			add_lead(pass,
				 (struct weft_lead){*block,
						    MIN(longest, (int64_t)MIN(width, INT64_MAX))});
	}
	return true;
}

/* No digest has them. Their blocks are keyed by number, so these take the times of the track. */
static void add_long_spans(struct pass *pass, const struct weft_block *first)
{
	const struct weft_archive *archive = pass->sweep->scope->archive;
	struct weft_blocks blocks = weft_store_find(archive->store, WEFT_LONG_SPANS, first->owner);

	for (uint32_t i = 0; i < blocks.count; i++) {
		struct weft_lead lead = {blocks.items[i], INT64_MAX};

		lead.block.first = first->first;
		lead.block.last = archive->tracks[first->owner].end;
		if (touches(pass->sweep->scope, &lead.block))
			add_lead(pass, lead);
	}
}

static bool sift_strand(void *context, uint32_t index, GError **error)
{
	struct pass *pass = context;
	const struct weft_scope *scope = pass->sweep->scope;
	struct weft_blocks blocks = g_array_index(pass->strands, struct weft_blocks, index);
	uint32_t table = blocks.items->table, owner = blocks.items->owner;

	if (table != WEFT_MESSAGES && (table == WEFT_SPANS ? weft_scope_track_group(scope, owner)
							   : scope->groups[owner]) == WEFT_NONE)
		return true;
	if (table == WEFT_SPANS && blocks.items->number == 0)
		add_long_spans(pass, blocks.items);
	for (; blocks.count > 0 && !touches(scope, blocks.items); blocks.count--)
		blocks.items++;
	while (blocks.count > 0 && !touches(scope, &blocks.items[blocks.count - 1]))
		blocks.count--;
	return weft_stretches_visit(scope->archive, weft_digest_table(table), blocks, sift_stretch,
				    pass, error);
}

static bool sift(struct pass *pass, GError **error)
{
	g_auto(weft_strands_t) strands =
		weft_strands_find(pass->sweep->scope->archive, pass->sweep->table);

	pass->strands = strands.list;
	return weft_parallel_for(strands.list->len, sift_strand, pass, error);
}

static inline void add_match(void *context, const struct weft_match *match)
{
	struct tray *tray = context;

	tray->rows[tray->count++] = match->digest;
	if (tray->count == G_N_ELEMENTS(tray->rows)) {
		give_digests(tray->pass, tray->rows, tray->count);
		tray->count = 0;
	}
}

static bool sum_lead(void *context, uint32_t index, GError **error)
{
	struct pass *pass = context;
	const struct weft_lead *lead = &g_array_index(pass->leads, struct weft_lead, index);
	g_autofree void *rows =
		weft_store_fetch(pass->sweep->scope->archive->store, &lead->block, error);
	struct tray tray; /* too large to clear for each small block */

	if (!rows)
		return false;
	tray.pass = pass;
	tray.count = 0;
	weft_sweep_scan(pass->sweep, &lead->block, rows, add_match, &tray);
	give_digests(pass, tray.rows, tray.count);
	return true;
}

static GArray *run_pass(const struct weft_sweep *sweep, weft_digest_sink *sink, void *context,
			GError **error)
{
	g_autoptr(GArray) leads = g_array_new(FALSE, FALSE, sizeof(struct weft_lead));
	struct pass pass = {.sweep = sweep, .sink = sink, .context = context, .leads = leads};

	g_mutex_init(&pass.lock);

	bool sound = sift(&pass, error) &&
		     (!sink || weft_parallel_for(leads->len, sum_lead, &pass, error));

	g_mutex_clear(&pass.lock);
	return sound ? g_steal_pointer(&leads) : NULL;
}

GArray *weft_sweep_find_leads(const struct weft_sweep *sweep, GError **error)
{
	return run_pass(sweep, NULL, NULL, error);
}

bool weft_sweep_sum(const struct weft_sweep *sweep, weft_digest_sink *sink, void *context,
		    GError **error)
{
	g_autoptr(GArray) leads = run_pass(sweep, sink, context, error);

	return leads;
}

static void count_digest(void *context, const struct weft_digest *digest)
{
	int64_t *counts = context;

	counts[digest->bucket] = weft_plus(counts[digest->bucket], digest->count);
}

bool weft_sweep_count(const struct weft_sweep *sweep, int64_t counts[WEFT_BUCKETS], GError **error)
{
	return weft_sweep_sum(sweep, count_digest, counts, error);
}
