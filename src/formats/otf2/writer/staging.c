#include "formats/otf2/writer/staging.h"

#include "formats/otf2/format.h"
#include "formats/otf2/framing.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT WEFT_OTF2_ENDING ".partial-"
#define LOCK "weft.lock"

/* In the order in which they appear. */
enum part {
	LOCATIONS,
	DEFINITIONS,
	ANCHOR,
	PARTS
};

static char *path_of(const struct weft_otf2_staging *staging, const char *folder, enum part part)
{
	static const char *const endings[PARTS] = {"", ".def", WEFT_OTF2_ENDING};
	g_autofree char *name = g_strconcat(staging->name, endings[part], NULL);

	return g_build_filename(folder, name, NULL);
}

/* A job that died may have left a file empty. */
static bool is_ours(const char *path, bool (*recognise)(const char *head, size_t size))
{
	struct stat file;
	char head[16];

	if (lstat(path, &file) != 0 || !S_ISREG(file.st_mode))
		return false;

	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t size = fd < 0 ? -1 : read(fd, head, sizeof head);

	if (fd >= 0)
		close(fd);
	return size == 0 || (size > 0 && recognise(head, size));
}

static bool holds_only_locations(const char *path)
{
	g_autoptr(GDir) folder =
		g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);

	for (const char *name; folder && (name = g_dir_read_name(folder));) {
		static const char *const endings[] = {".evt", ".def", ".snap", NULL};
		g_autofree char *file = g_build_filename(path, name, NULL);
		size_t digits = strspn(name, "0123456789");

		if (digits == 0 || !g_strv_contains(endings, name + digits) ||
		    !is_ours(file, weft_otf2_is_part))
			return false;
	}
	return folder;
}

static bool check_way(const struct weft_otf2_staging *staging, GError **error)
{
	bool has_anchor = false;

	for (int part = ANCHOR; part >= 0; part--) {
		g_autofree char *path = path_of(staging, staging->home, part);

		if (lstat(path, &(struct stat){0}) != 0)
			continue;
		if (part == ANCHOR        ? (has_anchor = is_ours(path, weft_otf2_is_anchor))
		    : part == DEFINITIONS ? has_anchor && is_ours(path, weft_otf2_is_part)
					  : has_anchor && holds_only_locations(path))
			continue;
		return weft_fail(
			error,
			"%s is in the way, and is not just part of an earlier OTF2 archive; "
			"move it, or choose another name than %s%s",
			path, staging->name, WEFT_OTF2_ENDING);
	}
	return true;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *file,
			G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk)
{
	remove(path);
	return 0;
}

static void remove_tree(const char *path)
{
	nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

/* A file, since NFS does not share the locks of folders. Returns its descriptor, or -1. */
static int take_lock(const char *scratch, int flags)
{
	g_autofree char *path = g_build_filename(scratch, LOCK, NULL);
	int fd = open(path, flags | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0600);

	if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) == 0)
		return fd;
	close(fd);
	return -1;
}

static void remove_abandoned(const char *home, const char *prefix)
{
	g_autoptr(GDir) folder = g_dir_open(home, 0, NULL);

	for (const char *name; folder && (name = g_dir_read_name(folder));) {
		g_autofree char *path = g_build_filename(home, name, NULL);
		int lock = g_str_has_prefix(name, prefix) ? take_lock(path, 0) : -1;

		if (lock >= 0) {
			close(lock);
			remove_tree(path);
		}
	}
}

bool weft_otf2_staging_open(struct weft_otf2_staging *staging, const char *path, GError **error)
{
	char *name = g_path_get_basename(path);
	bool has_ending = g_str_has_suffix(name, WEFT_OTF2_ENDING);

	*staging = (struct weft_otf2_staging){
		.name = name, .home = g_path_get_dirname(path), .lock = -1};
	if (has_ending)
		name[strlen(name) - strlen(WEFT_OTF2_ENDING)] = '\0';
	if (!has_ending || !name[0] || !strcmp(name, ".") || !strcmp(name, ".."))
		return weft_fail(error, "%s: an OTF2 archive is named NAME%s, in lower case", path,
				 WEFT_OTF2_ENDING);
	if (!check_way(staging, error))
		return false;

	g_autofree char *prefix = g_strconcat(name, DRAFT, NULL);
	g_autofree char *scratch = g_strconcat(staging->home, "/", prefix, "XXXXXX", NULL);

	remove_abandoned(staging->home, prefix);
	if (!g_mkdtemp(scratch))
		return weft_fail_errno(error, "cannot write %s", path);
	staging->lock = take_lock(scratch, O_CREAT);
	staging->folder = g_build_filename(scratch, "new", NULL);
	staging->scratch = g_steal_pointer(&scratch);
	return true;
}

static bool move(const struct weft_otf2_staging *staging, enum part part, const char *from,
		 const char *to)
{
	g_autofree char *source = path_of(staging, from, part);
	g_autofree char *target = path_of(staging, to, part);

	return rename(source, target) == 0 || errno == ENOENT;
}

/* The anchor goes first and comes last, so that it never leads to a mixture. */
bool weft_otf2_staging_commit(struct weft_otf2_staging *staging, GError **error)
{
	g_autofree char *old = g_build_filename(staging->scratch, "old", NULL);
	int kept = PARTS, placed = 0;

	if (!check_way(staging, error))
		return false;
	if (mkdir(old, 0700) == 0)
		while (kept > 0 && move(staging, kept - 1, staging->home, old))
			kept--;
	while (kept == 0 && placed < PARTS && move(staging, placed, staging->folder, staging->home))
		placed++;
	if (placed == PARTS)
		return true;
	weft_fail_errno(error, "cannot write %s/%s%s", staging->home, staging->name,
			WEFT_OTF2_ENDING);
	while (placed > 0)
		move(staging, --placed, staging->home, staging->folder);
	while (kept < PARTS)
		move(staging, kept++, old, staging->home);
	return false;
}

void weft_otf2_staging_close(struct weft_otf2_staging *staging)
{
	/* On NFS, an open file would keep its folder from being removed. */
	if (staging->lock >= 0)
		close(staging->lock);
	if (staging->scratch)
		remove_tree(staging->scratch);
	g_free(staging->name);
	g_free(staging->home);
	g_free(staging->folder);
	g_free(staging->scratch);
}
