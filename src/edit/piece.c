#include "edit/piece.h"

#include "formats/kit/progress.h"
#include "formats/native.h"
#include "formats/open.h"
#include "formats/registry.h"

#include <inttypes.h>

static bool is_archive(const char *path)
{
	return g_str_has_suffix(path, weft_native_format.ending);
}

bool weft_piece_open(struct weft_piece *piece, const char *path, int64_t tick_ns, GError **error)
{
	*piece = (struct weft_piece){.path = path};
	return weft_format_for_name(path, error) &&
	       (piece->builder = weft_builder_new(is_archive(path) ? path : NULL, tick_ns, error));
}

static GArray *save(struct weft_piece *piece, GError **error)
{
	piece->facts.messages_left_out += piece->counts.messages_left_out;
	if (piece->counts.folds_cut > 0)
		weft_builder_warn(piece->builder,
				  "runs of folded calls that the cut divided, whose counts are in "
				  "proportion: %" PRId64,
				  piece->counts.folds_cut);
	if (!weft_builder_finish(piece->builder, piece->facts, error))
		return NULL;
	if (is_archive(piece->path))
		return g_array_new(FALSE, FALSE, sizeof(struct weft_loss));

	struct weft_archive *archive = weft_builder_open(piece->builder, error);
	GArray *losses = archive ? weft_trace_save(archive, piece->path, error) : NULL;

	weft_archive_close(archive);
	return losses;
}

GArray *weft_piece_close(struct weft_piece *piece, bool sound, GError **error)
{
	GArray *losses = sound ? save(piece, error) : NULL;

	if (losses && piece->counts.messages_left_out > 0)
		g_array_append_vals(losses,
				    &(struct weft_loss){"messages whose other end lies outside it",
							piece->counts.messages_left_out},
				    1);
	weft_builder_free(piece->builder);
	weft_progress(NULL, 1);
	return losses;
}

GArray *weft_parts_list(const struct weft_outline *outline)
{
	const struct weft_archive *archive = outline->archive;
	GArray *parts = g_array_new(FALSE, FALSE, sizeof(struct weft_part));

	for (uint32_t root = outline->first_root;
	     root != WEFT_NONE && parts->len < archive->counts[WEFT_PARTS];
	     root = outline->next_sibling[root])
		g_array_append_vals(
			parts,
			&(struct weft_part){
				archive, &archive->parts[parts->len], root,
				weft_archive_text(archive, archive->locations[root].name)},
			1);
	if (parts->len == 0)
		g_array_append_vals(parts, (struct weft_part[]){weft_part_whole(archive)}, 1);
	return parts;
}

struct weft_overview weft_part_describe(const struct weft_part *part, const char *name,
					struct weft_builder *builder)
{
	const struct weft_archive *archive = part->archive;
	struct weft_overview facts = *part->facts;
	weft_text *texts[] = {&facts.format, &facts.time_unit, &facts.command, &facts.filters};
	g_autofree char *prefix = part->name ? g_strconcat(part->name, ": ", NULL) : g_strdup("");

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
		*texts[i] = weft_builder_text(builder, weft_archive_text(archive, *texts[i]));
	for (uint32_t i = 0; i < archive->counts[WEFT_WARNINGS]; i++) {
		const char *warning = weft_archive_text(archive, archive->warnings[i]);

		if (g_str_has_prefix(warning, prefix))
			weft_builder_warn(builder, "%s%s%s", name ? name : "", name ? ": " : "",
					  warning + strlen(prefix));
	}
	return facts;
}

void weft_jobs_span(const struct weft_archive *archive, const GArray *locations, int64_t *first,
		    int64_t *count)
{
	int64_t least = INT64_MAX, greatest = -1;

	for (guint i = 0; i < locations->len; i++) {
		const struct weft_location *location =
			&archive->locations[g_array_index(locations, uint32_t, i)];

		if (location->rank != WEFT_NONE) {
			least = MIN(least, location->job);
			greatest = MAX(greatest, location->job);
		}
	}
	*first = greatest < 0 ? 0 : least;
	*count = greatest + 1 - *first;
}

int64_t weft_common_tick(int64_t a, int64_t b)
{
	return b == 0 ? ABS(a) : weft_common_tick(b, a % b);
}
