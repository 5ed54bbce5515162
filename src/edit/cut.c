#include "edit/edit.h"

#include "analysis/units.h"
#include "archive/cursor.h"
#include "edit/piece.h"

/* What has no rank stays if it holds a chosen one, or lies in one. */
static GArray *choose_locations(const struct weft_archive *archive,
				const struct weft_selection *selection)
{
	uint32_t count = archive->counts[WEFT_LOCATIONS];
	g_autofree bool *chosen = g_new0(bool, count);
	GArray *locations = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	for (uint32_t i = 0; i < count; i++) {
		const struct weft_location *location = &archive->locations[i];
		bool inherits = location->rank == WEFT_NONE && location->parent != WEFT_NONE &&
				chosen[location->parent];

		chosen[i] = (inherits || weft_selection_has(selection, archive, i)) &&
			    location->start <= selection->to && location->end >= selection->from;
	}
	for (uint32_t i = count; i-- > 0;)
		if (chosen[i] && archive->locations[i].parent != WEFT_NONE)
			chosen[archive->locations[i].parent] = true;
	for (uint32_t i = 0; i < count; i++)
		if (chosen[i])
			g_array_append_val(locations, i);
	return locations;
}

/* As a filter, it tells later readers why a collective may lack members. */
static void describe_window(const struct weft_archive *archive, int64_t from, int64_t to,
			    struct weft_piece *piece)
{
	const struct weft_overview *overview = archive->overview;
	g_autofree char *filters = g_strdup_printf(
		"%s%sonly the time from %s to %s", weft_archive_text(archive, overview->filters),
		overview->filters ? "; " : "", weft_time_label(from).text,
		weft_time_label(to).text);

	piece->facts.filters = weft_builder_text(piece->builder, filters);
	weft_builder_warn(piece->builder,
			  "cut from a trace of %s; what was open at the edges is clipped",
			  weft_duration_label(overview->end - overview->start).text);
}

GArray *weft_cut(const struct weft_archive *archive, const struct weft_selection *selection,
		 const char *path, GError **error)
{
	const struct weft_overview *overview = archive->overview;
	g_autoptr(GArray) locations = choose_locations(archive, selection);
	struct weft_copy_plan plan = {
		locations, selection->from > overview->start ? selection->from : WEFT_EARLIEST,
		selection->to < overview->end ? selection->to : WEFT_LATEST, WEFT_NONE, 0};
	int64_t from = MAX(plan.from, overview->start), to = MIN(plan.to, overview->end);
	struct weft_part whole = weft_part_whole(archive);
	struct weft_piece piece;

	if (!weft_piece_open(&piece, path,
			     weft_common_tick(weft_common_tick(overview->tick_ns, from), to),
			     error))
		return NULL;
	piece.facts = weft_part_describe(&whole, NULL, piece.builder);
	if (from > overview->start || to < overview->end)
		describe_window(archive, from, to, &piece);
	if (selection->ranks)
		weft_builder_warn(piece.builder, "cut from a trace of more ranks");

	struct weft_outline outline = weft_outline_make(archive);
	bool copied = weft_copy(piece.builder, &outline, &plan, &piece.counts, error);

	weft_outline_clear(&outline);
	return weft_piece_close(&piece, copied, error);
}
