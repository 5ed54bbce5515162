#include "analysis/names.h"

#include <inttypes.h>

struct weft_names {
	const struct weft_archive *archive;
	GStringChunk *texts;
	const char **locations;
	GMutex lock;        /* over `texts` and `sites` */
	const char **sites; /* made when first asked for */
};

static const char *keep(struct weft_names *names, char *text)
{
	const char *kept = g_string_chunk_insert_const(names->texts, text);

	g_free(text);
	return kept;
}

uint32_t weft_location_process(const struct weft_archive *archive, uint32_t location)
{
	if (location == WEFT_NONE || archive->locations[location].kind != WEFT_LOCATION_THREAD)
		return location;

	uint32_t parent = archive->locations[location].parent;

	return parent != WEFT_NONE && archive->locations[parent].kind == WEFT_LOCATION_PROCESS
		       ? parent
		       : location;
}

static char *name_location(const struct weft_names *names, uint32_t index, uint32_t *unranked)
{
	const struct weft_location *location = &names->archive->locations[index];
	const char *name = weft_archive_text(names->archive, location->name);
	uint32_t process = weft_location_process(names->archive, index);

	if (process != index && location->thread == 0)
		return g_strdup(names->locations[process]);
	if (process != index)
		return g_strdup_printf("%s thread %u", names->locations[process], location->thread);
	if (location->kind != WEFT_LOCATION_PROCESS)
		return g_strdup(name);
	if (location->rank == WEFT_NONE)
		return g_strdup_printf("process %u (%s)", (*unranked)++, name);
	if (location->job != 0 && location->job != WEFT_NONE)
		return g_strdup_printf("rank %u of job %u", location->rank, location->job);
	return g_strdup_printf("rank %u", location->rank);
}

struct weft_names *weft_names_new(const struct weft_archive *archive)
{
	struct weft_names *names = g_new(struct weft_names, 1);
	uint32_t unranked = 0;

	*names = (struct weft_names){
		.archive = archive,
		.texts = g_string_chunk_new(4096),
		.locations = g_new0(const char *, archive->counts[WEFT_LOCATIONS]),
		.sites = g_new0(const char *, archive->counts[WEFT_SITES]),
	};
	g_mutex_init(&names->lock);
	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++)
		names->locations[i] = keep(names, name_location(names, i, &unranked));
	return names;
}

void weft_names_tell_apart(struct weft_names *names)
{
	const struct weft_location *locations = names->archive->locations;
	uint32_t count = names->archive->counts[WEFT_LOCATIONS];
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
	g_autofree const char **own = g_memdup2(names->locations, count * sizeof *own);

	for (uint32_t i = 0; i < count; i++)
		if (locations[i].kind == WEFT_LOCATION_GROUP &&
		    !g_hash_table_add(seen, (char *)own[i]))
			g_hash_table_add(shared, (char *)own[i]);
	for (uint32_t i = 0; i < count; i++)
		if (locations[i].kind == WEFT_LOCATION_GROUP && locations[i].parent != WEFT_NONE &&
		    g_hash_table_contains(shared, own[i]))
			names->locations[i] = keep(
				names, g_strconcat(own[locations[i].parent], " / ", own[i], NULL));
}

void weft_names_free(struct weft_names *names)
{
	g_string_chunk_free(names->texts);
	g_free(names->locations);
	g_free(names->sites);
	g_mutex_clear(&names->lock);
	g_free(names);
}

const char *weft_names_location(const struct weft_names *names, uint32_t location)
{
	return location == WEFT_NONE ? NULL : names->locations[location];
}

static char *name_site(const struct weft_archive *archive, const struct weft_site *site)
{
	const char *file = weft_archive_text(archive, site->file);

	if (file[0] && site->line != 0)
		return g_strdup_printf("%s:%u", file, site->line);
	if (site->module == WEFT_NONE)
		return file[0] ? g_strdup(file)
			       : g_strdup_printf("0x%" PRIx64, (uint64_t)site->address);

	g_autofree char *module = g_path_get_basename(
		weft_archive_text(archive, archive->modules[site->module].path));

	return g_strdup_printf("%s+0x%" PRIx64, module, (uint64_t)site->address);
}

const char *weft_names_site(struct weft_names *names, uint32_t site)
{
	if (site == WEFT_NONE)
		return NULL;

	g_autoptr(GMutexLocker) held G_GNUC_UNUSED = g_mutex_locker_new(&names->lock);

	if (!names->sites[site])
		names->sites[site] =
			keep(names, name_site(names->archive, &names->archive->sites[site]));
	return names->sites[site];
}

const char *weft_site_function(const struct weft_archive *archive, uint32_t site)
{
	if (site == WEFT_NONE || archive->sites[site].function == 0)
		return NULL;
	return weft_archive_text(archive, archive->sites[site].function);
}
