#include "analysis/selection.h"

#include "analysis/misuse.h"
#include "analysis/units.h"
#include "archive/cursor.h"
#include "journal/ranks.h"

/* Ranges, since the text would be too slow to read again for each record. */
struct weft_ranks {
	guint count;
	struct {
		uint32_t first, last;
	} ranges[];
};

struct weft_ranks *weft_ranks_parse(const char *text, GError **error)
{
	if (!weft_rank_list_is_valid(text)) {
		weft_fail_usage(error,
				"'%s' is not a list of ranks: write numbers and rising ranges, as "
				"in 0,2,4-7",
				text);
		return NULL;
	}

	g_auto(GStrv) items = g_strsplit(text, ",", -1);
	guint count = g_strv_length(items);
	struct weft_ranks *ranks = g_malloc(sizeof *ranks + count * sizeof ranks->ranges[0]);

	ranks->count = count;
	for (guint i = 0; i < count; i++) {
		const char *next = items[i];

		ranks->ranges[i].first = ranks->ranges[i].last = (uint32_t)weft_rank_take(&next);
		if (*next++ == '-')
			ranks->ranges[i].last = (uint32_t)weft_rank_take(&next);
	}
	return ranks;
}

void weft_ranks_free(struct weft_ranks *ranks)
{
	g_free(ranks);
}

bool weft_ranks_contain(const struct weft_ranks *ranks, uint32_t rank)
{
	if (!ranks)
		return true;
	for (guint i = 0; i < ranks->count; i++)
		if (rank >= ranks->ranges[i].first && rank <= ranks->ranges[i].last)
			return true;
	return false;
}

bool weft_selection_parse(struct weft_selection *selection, const char *from, const char *to,
			  const char *ranks, GError **error)
{
	*selection = (struct weft_selection){.from = WEFT_EARLIEST, .to = WEFT_LATEST};
	if ((from && !weft_time_parse(from, &selection->from, error)) ||
	    (to && !weft_time_parse(to, &selection->to, error)))
		return false;
	if (from && to && selection->from >= selection->to)
		return weft_fail_usage(error, "--from %s is not before --to %s", from, to);
	if (ranks)
		selection->ranks = weft_ranks_parse(ranks, error);
	return !ranks || selection->ranks;
}

void weft_selection_clear(struct weft_selection *selection)
{
	g_clear_pointer(&selection->ranks, weft_ranks_free);
}

static bool check_ranks(const struct weft_ranks *ranks, const struct weft_archive *archive,
			GError **error)
{
	uint32_t lowest = WEFT_NONE;
	uint32_t highest = 0;

	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++) {
		uint32_t rank = archive->locations[i].rank;

		if (rank == WEFT_NONE)
			continue;
		if (weft_ranks_contain(ranks, rank))
			return true;
		lowest = MIN(lowest, rank);
		highest = MAX(highest, rank);
	}
	if (lowest == WEFT_NONE)
		return weft_fail_usage(error,
				       "--ranks selects nothing: the trace has no MPI ranks");
	return weft_fail_usage(error,
			       "--ranks selects nothing: the trace's ranks lie between %u and %u",
			       lowest, highest);
}

bool weft_selection_check(const struct weft_selection *selection,
			  const struct weft_archive *archive, GError **error)
{
	const struct weft_overview *overview = archive->overview;

	if (selection->from > overview->end || selection->to < overview->start)
		return weft_fail_usage(
			error,
			"the window lies outside the trace, which runs from %s to %s (a "
			"time without a unit is in seconds)",
			weft_time_label(overview->start).text, weft_time_label(overview->end).text);
	return !selection->ranks || check_ranks(selection->ranks, archive, error);
}

bool weft_selection_has(const struct weft_selection *selection, const struct weft_archive *archive,
			uint32_t location)
{
	return weft_ranks_contain(selection->ranks, location == WEFT_NONE
							    ? WEFT_NONE
							    : archive->locations[location].rank);
}
