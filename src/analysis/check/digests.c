/* Derives the digests, the series and their runs again, and compares them with those stored. */
#include "analysis/check/checker.h"

#include "analysis/window/totals.h"
#include "archive/digest.h"
#include "archive/runs.h"
#include "archive/series.h"
#include "archive/stretches.h"

#include <stdlib.h>

struct audit {
	struct weft_checker *checker;
	struct weft_tally *tally;
	enum weft_table digests; /* at hand */
	int64_t series;          /* derived so far */
	GError *damage;
};

static bool add_times(const struct audit *audit, struct weft_blocks blocks,
		      struct weft_digest_set *found, GError **error)
{
	g_auto(weft_span_reader_t) reader =
		weft_span_reader_open(audit->checker->archive, blocks.items->owner);
	bool sound = true;

	for (uint32_t i = 0; sound && i < blocks.count; i++)
		sound = weft_block_tally(&reader,
					 (uint32_t)(blocks.items + i - reader.blocks.items),
					 WEFT_EARLIEST, WEFT_LATEST, false, audit->tally, error);

	g_autoptr(GArray) totals = weft_tally_take(audit->tally);

	weft_digest_set_add_totals(found, totals);
	return sound;
}

static bool add_records(const struct audit *audit, struct weft_blocks blocks,
			struct weft_digest_set *found, GError **error)
{
	for (const struct weft_block *block = blocks.items; block < blocks.items + blocks.count;
	     block++) {
		g_autofree void *rows =
			weft_store_fetch(audit->checker->archive->store, block, error);

		if (!rows)
			return false;
		weft_digest_set_add_block(found, block->table, rows, block->rows);
	}
	return true;
}

static bool same_digest(const struct weft_digest *a, const struct weft_digest *b)
{
	return a->subject == b->subject && a->peer == b->peer && a->bucket == b->bucket &&
	       a->count == b->count && a->longest == b->longest && a->ns == b->ns &&
	       a->bytes == b->bytes && a->nested == b->nested && a->inner == b->inner;
}

static bool check_stretch(void *context, const struct weft_stretch *stretch, GError **error)
{
	const struct audit *audit = context;
	struct weft_checker *checker = audit->checker;
	const struct weft_block *first = stretch->blocks.items;
	g_auto(weft_digest_set_t) found = {0};

	if (stretch->count == 0)
		return true;
	if (!(audit->digests == WEFT_TIME_DIGESTS ? add_times : add_records)(audit, stretch->blocks,
									     &found, error))
		return false;
	weft_digest_set_sort(&found);

	bool same = stretch->whole && found.count == stretch->count;

	for (uint32_t i = 0; same && i < found.count; i++)
		same = same_digest(&found.rows[i], &stretch->rows[i]);
	if (!weft_checker_expect(checker, WEFT_CHECK_TOTALS, same))
		weft_checker_fault(checker, WEFT_CHECK_TOTALS,
				   "the digest of some %s from %" PRId64
				   " ns differs from their sum",
				   weft_schemas[first->table].name, first->first);
	return true;
}

static bool check_strand(struct audit *audit, enum weft_table digests, struct weft_blocks blocks,
			 GError **error)
{
	audit->digests = digests;
	return weft_stretches_visit(audit->checker->archive, digests, blocks, check_stretch, audit,
				    error);
}

static bool check_table(struct audit *audit, enum weft_table table, GError **error)
{
	const struct weft_checker *checker = audit->checker;
	g_auto(weft_strands_t) strands = weft_strands_find(checker->archive, table);

	for (guint i = checker->part; i < strands.list->len; i += checker->parts) {
		struct weft_blocks blocks = g_array_index(strands.list, struct weft_blocks, i);

		if (!check_strand(audit, weft_digest_table(table), blocks, error))
			return false;
		/* Times have digests of their own, which may end elsewhere than a strand. */
		if (table == WEFT_SPANS && blocks.items->number == 0 &&
		    !check_strand(
			    audit, WEFT_TIME_DIGESTS,
			    weft_store_find(checker->archive->store, table, blocks.items->owner),
			    error))
			return false;
	}
	return true;
}

/* The runs of a location's series come mixed up, so each series' are compared by a sum of hashes.
 */
static uint32_t hash_run(uint32_t level, const struct weft_run *run)
{
	g_autoptr(GBytes) bytes = g_bytes_new_static(run, sizeof *run);
	uint32_t hash = g_bytes_hash(bytes) + level;

	return (hash ^ hash >> 16) * 0x9e3779b1U;
}

static void take_run(G_GNUC_UNUSED void *context, void **sum, uint32_t level,
		     const struct weft_run *run)
{
	*sum = GUINT_TO_POINTER(GPOINTER_TO_UINT(*sum) + hash_run(level, run));
}

static uint32_t hash_stored_runs(struct audit *audit, const struct weft_series *series)
{
	uint32_t sum = 0;

	for (uint32_t level = 0; level < WEFT_RUN_LEVELS && !audit->damage; level++) {
		struct weft_cursor *cursor =
			weft_checker_open(audit->checker, WEFT_RUNS, weft_run_owner(series, level));

		for (const struct weft_run *run; (run = weft_cursor_next(cursor));)
			sum += hash_run(level, run);
		weft_cursor_close(cursor, &audit->damage);
	}
	return sum;
}

static void take_series(void *context, void *sum, struct weft_series found)
{
	struct audit *audit = context;
	struct weft_checker *checker = audit->checker;
	const struct weft_archive *archive = checker->archive;
	const struct weft_series *stored =
		bsearch(&found, archive->series, archive->counts[WEFT_SERIES], sizeof found,
			weft_series_compare);

	audit->series += stored != NULL;
	if (!weft_checker_expect(checker, WEFT_CHECK_TOTALS,
				 stored && stored->samples == found.samples &&
					 stored->least == found.least &&
					 stored->greatest == found.greatest &&
					 hash_stored_runs(audit, stored) == GPOINTER_TO_UINT(sum)))
		weft_checker_fault(checker, WEFT_CHECK_TOTALS,
				   "%s: the stored course of %s differs from its samples",
				   weft_checker_name(checker, found.location),
				   weft_archive_text(archive, archive->keys[found.key].name));
}

static bool check_series(struct audit *audit, GError **error)
{
	struct weft_checker *checker = audit->checker;
	const struct weft_archive *archive = checker->archive;
	struct weft_run_sink sink = {take_run, take_series, audit};
	int64_t stored = 0;

	for (uint32_t i = checker->part; i < archive->counts[WEFT_LOCATIONS]; i += checker->parts)
		if (!weft_runs_derive(archive, i, &sink, error))
			return false;
	if (audit->damage) {
		g_propagate_error(error, g_steal_pointer(&audit->damage));
		return false;
	}
	for (uint32_t i = 0; i < archive->counts[WEFT_SERIES]; i++)
		stored += archive->series[i].location % checker->parts == checker->part;
	if (stored != audit->series)
		weft_checker_fault(checker, WEFT_CHECK_TOTALS,
				   "a counter has a stored course but no samples");
	return true;
}

bool weft_check_digests(struct weft_checker *checker, GError **error)
{
	struct audit audit = {.checker = checker, .tally = weft_tally_for(checker->archive)};
	bool sound = check_table(&audit, WEFT_SPANS, error) &&
		     check_table(&audit, WEFT_EVENTS, error) &&
		     check_table(&audit, WEFT_MESSAGES, error) && check_series(&audit, error);

	weft_tally_free(audit.tally);
	g_clear_error(&audit.damage);
	return sound;
}
