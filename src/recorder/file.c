#include "recorder/file.h"

#include "recorder/system.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/statfs.h>

enum {
	/* A higher number would only make the kernel's table of descriptors grow. */
	DESCRIPTOR_CEILING = 1024,
	DESCRIPTOR_MARGIN = 24,
	XFS_MAGIC = 0x58465342,
};

/* Programs count on getting the lowest free number, and shells take small ones by name. */
static int open_high(const char *path, int flags)
{
	int low = weft_system_open(path, O_RDWR | flags);
	uint64_t ceiling = weft_system_limit(RLIMIT_NOFILE);

	if (ceiling > DESCRIPTOR_CEILING)
		ceiling = DESCRIPTOR_CEILING;
	if (low < 0)
		return low;

	uint64_t floor =
		ceiling / 2 > DESCRIPTOR_MARGIN ? ceiling - DESCRIPTOR_MARGIN : ceiling / 2;
	long high = syscall(SYS_fcntl, low, F_DUPFD_CLOEXEC, floor);

	if (high < 0)
		return low;
	weft_system_close(low);
	return (int)high;
}

static bool is_ours(const struct weft_file *file, struct stat *status)
{
	return weft_system_status(file->descriptor, status) && status->st_dev == file->device &&
	       status->st_ino == file->inode;
}

bool weft_file_create(struct weft_file *file)
{
	struct stat status;

	file->descriptor = open_high(file->path, O_CREAT | O_EXCL);
	if (file->descriptor < 0 || !weft_system_status(file->descriptor, &status))
		return false;
	file->device = status.st_dev;
	file->inode = status.st_ino;
	return true;
}

bool weft_file_check(struct weft_file *file)
{
	struct stat status;

	if (!is_ours(file, &status)) {
		file->descriptor = open_high(file->path, 0);
		if (file->descriptor < 0)
			return false;
		if (!is_ours(file, &status)) {
			weft_system_close(file->descriptor);
			file->descriptor = -1;
			errno = ENOENT;
			return false;
		}
	}
	errno = ENOENT;
	return status.st_nlink > 0;
}

void weft_file_close(struct weft_file *file)
{
	struct stat status;

	if (is_ours(file, &status))
		weft_system_close(file->descriptor);
	file->descriptor = -1;
}

/* Going past the limit would raise SIGXFSZ. */
static bool may_grow(struct weft_file *file, uint64_t size)
{
	errno = EFBIG;
	return size <= weft_system_limit(RLIMIT_FSIZE) && weft_file_check(file);
}

bool weft_file_truncate(struct weft_file *file, uint64_t size)
{
	return weft_file_check(file) && syscall(SYS_ftruncate, file->descriptor, size) == 0;
}

static bool undo_growth(struct weft_file *file, uint64_t size)
{
	int error = errno;

	weft_file_truncate(file, size);
	errno = error;
	return false;
}

bool weft_file_append(struct weft_file *file, uint64_t offset, const void *data, size_t size)
{
	if (!may_grow(file, offset + size))
		return false;
	for (size_t done = 0; done < size;) {
		long count = syscall(SYS_pwrite64, file->descriptor, (const char *)data + done,
				     size - done, offset + done);

		if (count > 0)
			done += (size_t)count;
		else if (count == 0 || errno != EINTR)
			return undo_growth(file, offset);
	}
	return true;
}

bool weft_file_reserve(struct weft_file *file, uint64_t offset, size_t size)
{
	if (!may_grow(file, offset + size))
		return false;
	while (syscall(SYS_fallocate, file->descriptor, 0, offset, size) != 0)
		if (errno != EINTR)
			return undo_growth(file, offset);
	return true;
}

/* Only local file systems that overwrite in place. Those that copy on write (Btrfs, ZFS) need new
 * blocks for a page that is dirtied again, and raise SIGBUS if there are none. */
bool weft_file_is_safe_to_map(const struct weft_file *file)
{
	struct statfs system;

	if (syscall(SYS_fstatfs, file->descriptor, &system) != 0)
		return false;
	return system.f_type == EXT4_SUPER_MAGIC || system.f_type == XFS_MAGIC ||
	       system.f_type == TMPFS_MAGIC || system.f_type == OVERLAYFS_SUPER_MAGIC;
}
