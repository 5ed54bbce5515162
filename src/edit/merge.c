#include "edit/edit.h"

#include "archive/cursor.h"
#include "edit/naming.h"
#include "edit/piece.h"

struct merger {
	struct weft_piece piece;
	GHashTable *names;
	int64_t jobs;
};

static void add_facts(struct weft_overview *sum, const struct weft_overview *part)
{
	sum->complete &= part->complete;
	sum->dropped += part->dropped;
	sum->messages_left_out += part->messages_left_out;
	sum->open_receives += part->open_receives;
	sum->raced_messages += part->raced_messages;
	sum->filters = sum->filters ? sum->filters : part->filters;
	sum->clock_error_ns = sum->clock_error_ns < 0 || part->clock_error_ns < 0
				      ? -1
				      : MAX(sum->clock_error_ns, part->clock_error_ns);
}

static bool add_part(struct merger *merger, const struct weft_outline *outline,
		     const struct weft_part *part, const char *wish, GError **error)
{
	struct weft_builder *builder = merger->piece.builder;
	const char *name = weft_name_choose(merger->names, part->name ? part->name : wish);
	struct weft_overview facts = weft_part_describe(part, name, builder);
	g_autoptr(GArray) locations = weft_outline_list(outline, part->root, false);
	int64_t first_job, jobs;

	facts.start /= weft_builder_tick_ns(builder);
	facts.end /= weft_builder_tick_ns(builder);
	weft_builder_add(builder, WEFT_PARTS, &facts);
	add_facts(&merger->piece.facts, &facts);
	weft_jobs_span(part->archive, locations, &first_job, &jobs);

	struct weft_location root = {facts.start,
				     facts.end,
				     WEFT_NONE,
				     WEFT_LOCATION_GROUP,
				     weft_builder_text(builder, name),
				     weft_builder_text(builder, "trace"),
				     0,
				     WEFT_NONE,
				     WEFT_NONE};
	struct weft_copy_plan plan = {locations, WEFT_EARLIEST, WEFT_LATEST,
				      weft_builder_add(builder, WEFT_LOCATIONS, &root),
				      merger->jobs - first_job};

	merger->jobs += jobs;
	return weft_copy(builder, outline, &plan, &merger->piece.counts, error);
}

/* "runs/big.paje.gz" gives "big". */
static char *stem_of(const char *path)
{
	char *name = g_path_get_basename(path);

	if (g_str_has_suffix(name, ".gz"))
		*strrchr(name, '.') = '\0';
	if (strrchr(name, '.'))
		*strrchr(name, '.') = '\0';
	return name;
}

static bool add_trace(struct merger *merger, const struct weft_archive *archive, const char *path,
		      GError **error)
{
	struct weft_outline outline = weft_outline_make(archive);
	g_autoptr(GArray) parts = weft_parts_list(&outline);
	g_autofree char *stem = stem_of(path);
	bool sound = true;

	for (guint i = 0; sound && i < parts->len; i++)
		sound = add_part(merger, &outline, &g_array_index(parts, struct weft_part, i), stem,
				 error);
	weft_outline_clear(&outline);
	return sound;
}

GArray *weft_merge(struct weft_archive *const *archives, char *const *names, size_t count,
		   const char *path, GError **error)
{
	g_autoptr(GHashTable) taken = weft_names_taken_new();
	struct merger merger = {.names = taken};
	int64_t tick_ns = 0;
	bool sound = true;

	for (size_t i = 0; i < count; i++)
		tick_ns = weft_common_tick(tick_ns, archives[i]->overview->tick_ns);
	if (!weft_piece_open(&merger.piece, path, tick_ns, error))
		return NULL;
	merger.piece.facts = (struct weft_overview){
		.format = weft_builder_text(merger.piece.builder, "weft"), .complete = true};
	for (size_t i = 0; sound && i < count; i++)
		sound = add_trace(&merger, archives[i], names[i], error);
	return weft_piece_close(&merger.piece, sound, error);
}
