#include "launch/claim.h"

#include "journal/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum verdict {
	OURS,
	TAKEN,
	FAILED,
};

enum {
	IDENTITY_POLL_US = 10000,
	IDENTITY_POLLS = 500
};

/* The process that made the file may not have written its line yet. */
static enum verdict compare_identity(const char *run_file, const char *line)
{
	for (int poll = 0; poll < IDENTITY_POLLS; poll++) {
		g_autofree char *text = NULL;

		if (!g_file_test(run_file, G_FILE_TEST_IS_REGULAR) ||
		    !g_file_get_contents(run_file, &text, NULL, NULL))
			return TAKEN;
		if (strcmp(text, line) == 0)
			return OURS;
		if (!g_str_has_prefix(line, text))
			return TAKEN;
		g_usleep(IDENTITY_POLL_US);
	}
	return TAKEN;
}

static enum verdict write_identity(const char *name, const char *run_file, const char *line,
				   GError **error)
{
	int file = open(run_file, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

	if (file < 0 && errno == EEXIST)
		return compare_identity(run_file, line);

	bool written = file >= 0 && dprintf(file, "%s", line) >= 0;

	/* A network file system reports a full disk on closing. */
	if (file >= 0 && close(file) == 0 && written)
		return OURS;
	weft_fail_errno(error, "cannot write in the trace folder %s", name);
	if (file >= 0)
		unlink(run_file);
	return FAILED;
}

/* The run file is the first thing in a folder, so one that has content and no run file is not in
 * the middle of being claimed. */
static enum verdict enter_folder(const char *name, const char *identity, GError **error)
{
	g_autofree char *run_file = g_build_filename(name, WEFT_RUN_FILE, NULL);
	g_autofree char *line = g_strconcat(identity, "\n", NULL);
	g_autoptr(GDir) folder = g_dir_open(name, 0, NULL);

	if (!folder)
		return TAKEN;
	if (g_dir_read_name(folder))
		return compare_identity(run_file, line);
	return write_identity(name, run_file, line, error);
}

static enum verdict try_claim(struct weft_claim *claim, const char *name, const char *identity,
			      GError **error)
{
	bool made = mkdir(name, 0777) == 0;

	if (!made && errno != EEXIST) {
		weft_fail_errno(error, "cannot make the trace folder %s", name);
		return FAILED;
	}

	g_autofree char *current = g_get_current_dir();
	enum verdict verdict = enter_folder(name, identity, error);

	if (verdict == OURS) {
		claim->name = g_strdup(name);
		claim->path = g_path_is_absolute(name) ? g_strdup(name)
						       : g_build_filename(current, name, NULL);
		claim->made = made;
	} else if (verdict == FAILED && made) {
		rmdir(name);
	}
	return verdict;
}

static bool holds(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static const char *why_taken(const char *name)
{
	if (!g_file_test(name, G_FILE_TEST_IS_DIR))
		return "exists and is not a folder";
	if (access(name, R_OK | X_OK) != 0)
		return "is a folder that cannot be read";
	if (holds(name, WEFT_RUN_FILE) || holds(name, WEFT_ARCHIVE_FILE))
		return "already holds the trace of another run";
	return "is a folder that is not empty";
}

bool weft_claim_named(struct weft_claim *claim, const char *name, const char *identity,
		      GError **error)
{
	enum verdict verdict = try_claim(claim, name, identity, error);

	if (verdict == TAKEN)
		weft_fail(error, "%s %s; give -o another name, or leave -o out for a fresh one",
			  name, why_taken(name));
	return verdict == OURS;
}

bool weft_claim_fresh(struct weft_claim *claim, const char *stem, const char *identity,
		      GError **error)
{
	enum verdict verdict = TAKEN;

	for (unsigned number = 1; verdict == TAKEN; number++) {
		g_autofree char *name = number == 1 ? g_strdup_printf("%s.weft", stem)
						    : g_strdup_printf("%s-%u.weft", stem, number);

		verdict = try_claim(claim, name, identity, error);
	}
	return verdict == OURS;
}

/* Some cluster file systems are mounted without flock. That is no reason to refuse a run. */
void weft_claim_lock(struct weft_claim *claim, bool inherited)
{
	g_autofree char *run_file = g_build_filename(claim->path, WEFT_RUN_FILE, NULL);

	claim->lock = open(run_file, O_RDONLY | O_CLOEXEC);
	if (claim->lock >= 0 && inherited) {
		/* Programs count on getting the lowest free number, and shells take small ones by
		 * name. */
		int high = fcntl(claim->lock, F_DUPFD, MIN(sysconf(_SC_OPEN_MAX), FD_SETSIZE) - 1);

		close(claim->lock);
		claim->lock = high;
	}
	if (claim->lock >= 0)
		flock(claim->lock, LOCK_SH);
}

void weft_claim_unlock(struct weft_claim *claim)
{
	if (claim->lock >= 0)
		close(claim->lock);
	claim->lock = -1;
}

void weft_claim_withdraw(struct weft_claim *claim)
{
	g_autofree char *journals = g_build_filename(claim->path, WEFT_JOURNALS_FOLDER, NULL);
	g_autofree char *run_file = g_build_filename(claim->path, WEFT_RUN_FILE, NULL);

	weft_claim_unlock(claim);
	if (rmdir(journals) != 0 && errno != ENOENT)
		return;
	unlink(run_file);
	if (claim->made)
		rmdir(claim->path);
}

void weft_claim_clear(struct weft_claim *claim)
{
	weft_claim_unlock(claim);
	g_clear_pointer(&claim->name, g_free);
	g_clear_pointer(&claim->path, g_free);
}
