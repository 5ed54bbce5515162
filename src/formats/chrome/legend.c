#include "formats/chrome/legend.h"

#include "archive/cursor.h"
#include "formats/chrome/own.h"

#include <inttypes.h>

static const char *keep(struct weft_chrome_legend *legend, GString *piece)
{
	const char *kept =
		g_string_chunk_insert_len(legend->pieces, piece->str, (gssize)piece->len);

	piece->len = 0;
	return kept;
}

/* `used` counts how often each name was asked for. */
static const char *label(struct weft_chrome_legend *legend, GHashTable *used, GString *piece,
			 const char *name)
{
	char *unique = g_strdup(name);
	guint turn = GPOINTER_TO_UINT(g_hash_table_lookup(used, name));

	while (g_hash_table_contains(used, unique)) {
		g_free(unique);
		unique = g_strdup_printf("%s (%u)", name, ++turn);
	}
	weft_chrome_put_text(piece, "", unique);
	g_hash_table_insert(used, unique, GUINT_TO_POINTER(1));
	g_hash_table_insert(used, g_strdup(name), GUINT_TO_POINTER(MAX(turn, 1)));
	return keep(legend, piece);
}

static GHashTable *new_labels(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* The format has two levels. A location that lies in no process is shown under its parent. */
static void assign_processes(struct weft_chrome_legend *legend)
{
	const struct weft_location *locations = legend->archive->locations;

	for (uint32_t i = 0; i < legend->archive->counts[WEFT_LOCATIONS]; i++) {
		uint32_t parent = locations[i].parent;

		if (parent == WEFT_NONE || locations[i].kind == WEFT_LOCATION_PROCESS)
			legend->processes[i] = i;
		else if (locations[legend->processes[parent]].kind == WEFT_LOCATION_PROCESS)
			legend->processes[i] = legend->processes[parent];
		else
			legend->processes[i] = parent;
		legend->first_tracks[i] = WEFT_NONE;
	}
}

/* Perfetto takes 0 for the idle task, and wants a tid to be in one process only. */
static const char *spell_ids(struct weft_chrome_legend *legend, GString *piece, uint32_t location,
			     int64_t thread)
{
	weft_chrome_put_integer(piece, ",\"pid\":", (int64_t)legend->processes[location] + 1);
	weft_chrome_put_integer(piece, ",\"tid\":", thread + 1);
	return keep(legend, piece);
}

static bool has_samples(const struct weft_archive *archive, uint32_t location)
{
	return weft_cursor_cost(archive, WEFT_SAMPLES, location, WEFT_EARLIEST, WEFT_LATEST) > 0;
}

/* Viewers give a counter to the process, so those of its other locations need an id. */
static const char *spell_counter_id(struct weft_chrome_legend *legend, GString *piece,
				    uint32_t index)
{
	const struct weft_archive *archive = legend->archive;
	uint32_t process = legend->processes[index];

	if (process == index || !has_samples(archive, index) ||
	    (archive->locations[index].thread == 0 &&
	     archive->locations[process].kind == WEFT_LOCATION_PROCESS &&
	     !has_samples(archive, process)))
		return "";

	g_autofree char *id =
		g_strdup_printf("%s, tid %u", weft_chrome_location_name(archive, index), index + 1);

	weft_chrome_put_text(piece, ",\"id\":", id);
	return keep(legend, piece);
}

static void spell_threads(struct weft_chrome_legend *legend, GString *piece)
{
	const struct weft_archive *archive = legend->archive;
	uint32_t count = archive->counts[WEFT_LOCATIONS];

	assign_processes(legend);
	for (uint32_t i = 0; i < count; i++) {
		legend->locations[i] = spell_ids(legend, piece, i, i);
		legend->counter_ids[i] = spell_counter_id(legend, piece, i);
	}
	for (uint32_t i = 0; i < archive->counts[WEFT_TRACKS]; i++) {
		uint32_t location = archive->tracks[i].location;

		if (legend->first_tracks[location] == WEFT_NONE)
			legend->first_tracks[location] = i;
		legend->tracks[i] =
			legend->first_tracks[location] == i
				? legend->locations[location]
				: spell_ids(legend, piece, location, (int64_t)count + i);
	}
}

static char *name_site(const struct weft_archive *archive, const struct weft_site *site)
{
	const char *file = weft_archive_text(archive, site->file), *slash = strrchr(file, '/');

	if (*file)
		return g_strdup_printf("%s:%u", slash ? slash + 1 : file, site->line);
	return site->function ? g_strconcat(weft_archive_text(archive, site->function), "()", NULL)
			      : g_strdup_printf("0x%" PRIx64, (uint64_t)site->address);
}

static void spell_names(struct weft_chrome_legend *legend, GString *piece)
{
	const struct weft_archive *archive = legend->archive;
	g_autoptr(GHashTable) sites = new_labels();
	g_autoptr(GHashTable) keys = new_labels();

	for (uint32_t i = 0; i < archive->counts[WEFT_REGIONS]; i++) {
		const struct weft_region *region = &archive->regions[i];

		weft_chrome_put_text(piece, ",\"name\":", weft_archive_text(archive, region->name));
		if (region->type)
			weft_chrome_put_text(piece,
					     ",\"cat\":", weft_archive_text(archive, region->type));
		legend->regions[i] = keep(legend, piece);
	}
	for (uint32_t i = 0; i < archive->counts[WEFT_SITES]; i++) {
		g_autofree char *name = name_site(archive, &archive->sites[i]);

		legend->sites[i] = label(legend, sites, piece, name);
	}
	label(legend, keys, piece, WEFT_CHROME_OWN_SITE);
	label(legend, keys, piece, WEFT_CHROME_OWN_REMARK);
	for (uint32_t i = 0; i < archive->counts[WEFT_KEYS]; i++)
		legend->keys[i] = label(legend, keys, piece,
					weft_archive_text(archive, archive->keys[i].name));
}

void weft_chrome_legend_init(struct weft_chrome_legend *legend, const struct weft_archive *archive)
{
	const uint32_t *counts = archive->counts;
	g_autoptr(GString) piece = g_string_new(NULL);

	*legend = (struct weft_chrome_legend){
		.archive = archive,
		.pieces = g_string_chunk_new(4096),
		.locations = g_new(const char *, counts[WEFT_LOCATIONS]),
		.tracks = g_new(const char *, counts[WEFT_TRACKS]),
		.counter_ids = g_new(const char *, counts[WEFT_LOCATIONS]),
		.regions = g_new(const char *, counts[WEFT_REGIONS]),
		.sites = g_new(const char *, counts[WEFT_SITES]),
		.keys = g_new(const char *, counts[WEFT_KEYS]),
		.processes = g_new(uint32_t, counts[WEFT_LOCATIONS]),
		.first_tracks = g_new(uint32_t, counts[WEFT_LOCATIONS])};
	spell_threads(legend, piece);
	spell_names(legend, piece);
}

void weft_chrome_legend_clear(struct weft_chrome_legend *legend)
{
	void *tables[] = {legend->locations, legend->tracks,      legend->counter_ids,
			  legend->regions,   legend->sites,       legend->keys,
			  legend->processes, legend->first_tracks};

	for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
		g_free(tables[i]);
	g_string_chunk_free(legend->pieces);
}
