#include "formats/journal/pack.h"

#include "formats/journal/import.h"
#include "formats/journal/run.h"
#include "journal/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define SNAPSHOT_PREFIX "snapshot-"

struct folder {
	const char *path;
	int fd;
	char *archive, *run, *journals;
	const struct weft_run_outcome *outcome;
};

static bool exists(const char *path)
{
	return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool run_goes_on(const struct folder *folder)
{
	/* NFS grants an exclusive lock only to a writer; a reader can still be refused one. */
	int fd = open(folder->run, O_RDWR | O_CLOEXEC);

	if (fd < 0)
		fd = open(folder->run, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;

	bool held = flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;

	close(fd);
	return held;
}

static bool all_over(const struct folder *folder, const GPtrArray *journals)
{
	g_autoptr(GHashTable) started = g_hash_table_new(NULL, NULL);
	int64_t tasks = 0;
	bool any_mpi = false;

	for (guint i = 0; i < journals->len; i++) {
		const struct weft_journal *journal = g_ptr_array_index(journals, i);

		if (journal->life == WEFT_LIFE_RUNNING ||
		    (journal->life == WEFT_LIFE_UNKNOWN && !folder->outcome))
			return false;
		any_mpi |= journal->rank != NULL;
		if (journal->process) {
			g_hash_table_add(started, GINT_TO_POINTER(journal->process->launch_rank));
			tasks = MAX(tasks, journal->process->launch_size);
		}
	}
	/* Without MPI to hold them together, one task may end before another begins. */
	return folder->outcome || any_mpi || g_hash_table_size(started) >= tasks;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
			G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *where)
{
	(void)g_remove(path);
	return 0;
}

/* Also finishes the work of a packer that was killed at this step. */
static struct weft_archive *open_packed(const struct folder *folder, GError **error)
{
	struct weft_archive *archive = weft_archive_open(folder->archive, error);

	/* The journals go only once the archive's name is on the disk too. */
	if (archive && (exists(folder->run) || exists(folder->journals)) &&
	    (fsync(folder->fd) == 0 || errno == EINVAL)) {
		g_unlink(folder->run);
		nftw(folder->journals, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
	}
	return archive;
}

static char *cache_for(const char *folder, GError **error)
{
	g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
	g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_MD5, absolute, -1);
	g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "weft", name, NULL);

	if (g_mkdir_with_parents(cache, 0700) == 0)
		return g_steal_pointer(&cache);
	weft_fail_errno(error, "%s is read-only, and the cache %s cannot be made", folder, cache);
	return NULL;
}

/* Snapshots of earlier moments, and the drafts of packers that were killed. */
static void remove_snapshots(const char *place)
{
	g_autoptr(GDir) files = g_dir_open(place, 0, NULL);

	for (const char *name; files && (name = g_dir_read_name(files));) {
		g_autofree char *path = g_build_filename(place, name, NULL);

		if (g_str_has_prefix(name, SNAPSHOT_PREFIX))
			g_unlink(path);
	}
}

/* Returns the path of an archive of the journals as they are, which may have been there already. */
static char *take_snapshot(const struct folder *folder, const GPtrArray *journals, bool goes_on,
			   bool writable, bool alone, GError **error)
{
	g_autofree char *place =
		writable ? g_strdup(folder->journals) : cache_for(folder->path, error);

	if (!place)
		return NULL;

	struct weft_run_outcome outcome =
		folder->outcome ? *folder->outcome : (struct weft_run_outcome){.goes_on = goes_on};
	g_autofree char *fingerprint = weft_run_fingerprint(journals);
	g_autofree char *path = g_strdup_printf("%s/" SNAPSHOT_PREFIX "%s-%d%s.weft", place,
						fingerprint, outcome.signal,
						outcome.watch ? "-watched"
						: goes_on     ? "-early"
							      : "");

	if (exists(path))
		return g_steal_pointer(&path);
	if (alone)
		remove_snapshots(place);
	return weft_journals_import(journals, &outcome, path, error) ? g_steal_pointer(&path)
								     : NULL;
}

static struct weft_archive *pack(const struct folder *folder, bool alone, GError **error)
{
	bool waiting = !folder->outcome && run_goes_on(folder);
	g_autoptr(GPtrArray) journals = weft_run_open(folder->path, error);

	if (!journals)
		return NULL;
	if (journals->len == 0) {
		if (exists(folder->run))
			g_set_error(error, WEFT_ERROR, WEFT_ERROR_EMPTY, "%s holds no events%s",
				    folder->path,
				    waiting ? " yet"
					    : ": no process recorded any. Weft records dynamically "
					      "linked programs that call MPI or <weft/weft.h>");
		else
			weft_fail(error, "%s is not a trace folder", folder->path);
		return NULL;
	}

	bool writable = access(folder->path, W_OK) == 0 && access(folder->journals, W_OK) == 0;
	g_autofree char *snapshot =
		take_snapshot(folder, journals, waiting, writable, alone, error);

	if (!snapshot || exists(folder->archive))
		return NULL;
	if (!writable || waiting || !all_over(folder, journals))
		return weft_archive_open(snapshot, error);
	if (g_rename(snapshot, folder->archive) != 0)
		weft_fail_errno(error, "cannot write %s", folder->archive);
	return NULL;
}

static struct weft_archive *open_folder(const struct folder *folder, GError **error)
{
	if (exists(folder->archive))
		return open_packed(folder, error);

	/* The lock only saves work. Journals vanish only after the archive has appeared, so a
	 * packer that saw them half gone finds that archive and drops its own result. */
	bool alone = TEMP_FAILURE_RETRY(flock(folder->fd, LOCK_EX)) == 0;
	g_autoptr(GError) failure = NULL;
	struct weft_archive *snapshot =
		exists(folder->archive) ? NULL : pack(folder, alone, &failure);

	if (snapshot)
		return snapshot;
	if (!failure || exists(folder->archive))
		return open_packed(folder, error);
	g_propagate_error(error, g_steal_pointer(&failure));
	return NULL;
}

struct weft_archive *weft_folder_open(const char *path, const struct weft_run_outcome *outcome,
				      GError **error)
{
	g_autofree char *archive = g_build_filename(path, WEFT_ARCHIVE_FILE, NULL);
	g_autofree char *run = g_build_filename(path, WEFT_RUN_FILE, NULL);
	g_autofree char *journals = g_build_filename(path, WEFT_JOURNALS_FOLDER, NULL);
	struct folder folder = {path,     open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
				archive,  run,
				journals, outcome};

	if (folder.fd < 0) {
		weft_fail_errno(error, "cannot open %s", path);
		return NULL;
	}

	struct weft_archive *opened = open_folder(&folder, error);

	close(folder.fd);
	return opened;
}

bool weft_folder_is_trace(const char *path)
{
	g_autofree char *archive = g_build_filename(path, WEFT_ARCHIVE_FILE, NULL);
	g_autofree char *run = g_build_filename(path, WEFT_RUN_FILE, NULL);

	return exists(archive) || exists(run);
}
