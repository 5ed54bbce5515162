#include "formats/journal/jobs.h"

#include "archive/model.h"
#include "archive/order.h"

enum {
	MOST_RANGES_NAMED = 8
};

/* Those that MPI has told their rank choose first. */
static int compare_claims(const void *a, const void *b)
{
	const struct weft_journal *x = *(void *const *)a, *y = *(void *const *)b;

	return weft_then(WEFT_ORDER(!x->rank, !y->rank),
			 WEFT_ORDER(x->process->start.realtime_ns, y->process->start.realtime_ns));
}

static int compare_ranks(const void *a, const void *b)
{
	const struct weft_journal *x = *(void *const *)a, *y = *(void *const *)b;

	return weft_then(WEFT_ORDER(x->job, y->job), WEFT_ORDER(x->world_rank, y->world_rank));
}

/* Where the launcher cannot tell two worlds apart, the n-th process to start with a rank is of the
 * n-th world. Without MPI's word, the launcher's counts, unless the rank is taken: a child of a
 * rank inherits its variables. */
static void claim(struct weft_journal *journal, GHashTable *claims, GHashTable *jobs, GArray *sizes)
{
	const struct weft_process_definition *process = journal->process;
	int32_t rank = journal->rank ? journal->rank->rank : process->launch_rank;
	int32_t size = journal->rank ? journal->rank->size : process->launch_size;

	journal->job = journal->world_rank = WEFT_NONE;
	if (rank < 0 || rank >= size)
		return;

	char *seat = g_strdup_printf("%" G_GUINT64_FORMAT " %d", process->job, rank);
	guint taken = GPOINTER_TO_UINT(g_hash_table_lookup(claims, seat));

	if (taken > 0 && !journal->rank) {
		g_free(seat);
		return;
	}
	g_hash_table_insert(claims, seat, GUINT_TO_POINTER(taken + 1));

	char *world = g_strdup_printf("%" G_GUINT64_FORMAT " %d %u", process->job, size, taken);
	guint job = GPOINTER_TO_UINT(g_hash_table_lookup(jobs, world));

	if (job == 0)
		job = g_array_append_val(sizes, size)->len;
	g_hash_table_insert(jobs, world, GUINT_TO_POINTER(job));
	journal->job = job - 1;
	journal->world_rank = (uint32_t)rank;
}

GArray *weft_jobs_assign(GPtrArray *journals)
{
	g_autoptr(GHashTable) claims = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) jobs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GArray *sizes = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	g_ptr_array_sort(journals, compare_claims);
	for (guint i = 0; i < journals->len; i++)
		claim(g_ptr_array_index(journals, i), claims, jobs, sizes);
	g_ptr_array_sort(journals, compare_ranks);
	return sizes;
}

struct missing {
	GString *text;
	uint64_t ranks, ranges;
	bool many_jobs;
};

static void note_missing(struct missing *missing, uint32_t job, uint32_t first, uint32_t end)
{
	if (first == end)
		return;
	missing->ranks += end - first;
	if (++missing->ranges > MOST_RANGES_NAMED)
		return;
	g_string_append_printf(missing->text, missing->ranges > 1 ? ", %u" : "%u", first);
	if (end - first > 1)
		g_string_append_printf(missing->text, "-%u", end - 1);
	if (missing->many_jobs)
		g_string_append_printf(missing->text, " of job %u", job);
}

char *weft_jobs_describe_missing(const GPtrArray *journals, const GArray *sizes)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct missing missing = {.text = text, .many_jobs = sizes->len > 1};
	guint next = 0;

	for (uint32_t job = 0; job < sizes->len; job++) {
		uint32_t expected = 0;

		for (; next < journals->len; next++) {
			const struct weft_journal *journal = g_ptr_array_index(journals, next);

			if (journal->job != job)
				break;
			note_missing(&missing, job, expected, journal->world_rank);
			expected = journal->world_rank + 1;
		}
		note_missing(&missing, job, expected, g_array_index(sizes, uint32_t, job));
	}
	if (missing.ranks == 0)
		return NULL;
	return g_strdup_printf("%s %s%s left no journal: every node must see Weft and the trace "
			       "folder at the same "
			       "paths, and the launcher must pass on the environment",
			       missing.ranks > 1 ? "ranks" : "rank", text->str,
			       missing.ranges > MOST_RANGES_NAMED ? " and more" : "");
}
