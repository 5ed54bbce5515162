#include "formats/journal/watch.h"

#include "journal/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

struct weft_watch {
	char *host_folder;
	GHashTable *sightings; /* the latest, by the name of the .live file */
};

struct sighting {
	int64_t monotonic_us, realtime_us;
};

struct weft_watch *weft_watch_new(const char *folder)
{
	struct weft_watch *watch = g_new(struct weft_watch, 1);

	watch->host_folder =
		g_build_filename(folder, WEFT_JOURNALS_FOLDER, g_get_host_name(), NULL);
	watch->sightings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	return watch;
}

void weft_watch_free(struct weft_watch *watch)
{
	g_hash_table_unref(watch->sightings);
	g_free(watch->host_folder);
	g_free(watch);
}

static bool is_held(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return false;

	bool held = flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;

	close(fd);
	return held;
}

bool weft_watch_look(struct weft_watch *watch)
{
	struct sighting now = {g_get_monotonic_time(), g_get_real_time()};
	g_autoptr(GDir) files = g_dir_open(watch->host_folder, 0, NULL);
	bool any = false;

	for (const char *name; files && (name = g_dir_read_name(files));) {
		if (g_str_has_suffix(name, WEFT_LIVE_SUFFIX) && is_held(watch->host_folder, name)) {
			g_hash_table_insert(watch->sightings, g_strdup(name),
					    g_memdup2(&now, sizeof now));
			any = true;
		}
	}
	return any;
}

int64_t weft_watch_age_ns(const struct weft_watch *watch, const struct weft_journal *journal)
{
	g_autofree char *path = g_strconcat(journal->stem, WEFT_LIVE_SUFFIX, NULL);
	g_autofree char *name = g_path_get_basename(path);
	const struct sighting *seen = g_hash_table_lookup(watch->sightings, name);
	const struct weft_clock_sample *start = &journal->process->start;

	if (!seen)
		return 0;
	/* A time namespace shifts the one clock, and the other may be set. */
	return MAX(0, MIN(seen->monotonic_us * 1000 - start->monotonic_ns,
			  seen->realtime_us * 1000 - start->realtime_ns));
}
