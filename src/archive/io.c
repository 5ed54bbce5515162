#include "archive/io.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

bool weft_read_at(int fd, void *bytes, size_t size, uint64_t offset)
{
	for (size_t done = 0; done < size;) {
		ssize_t count = TEMP_FAILURE_RETRY(
			pread(fd, (char *)bytes + done, size - done, (off_t)(offset + done)));

		if (count == 0)
			errno = ENODATA;
		if (count <= 0)
			return false;
		done += (size_t)count;
	}
	return true;
}

bool weft_write_at(int fd, const void *bytes, size_t size, uint64_t offset)
{
	for (size_t done = 0; done < size;) {
		ssize_t count = TEMP_FAILURE_RETRY(pwrite(fd, (const char *)bytes + done,
							  size - done, (off_t)(offset + done)));

		if (count < 0)
			return false;
		done += (size_t)count;
	}
	return true;
}

const char *weft_scratch_place(const char *path)
{
	return path ? path : g_get_tmp_dir();
}

int weft_scratch_open(const char *path, GError **error)
{
	g_autofree char *name =
		g_strconcat(weft_scratch_place(path), path ? "." : "/weft-", "XXXXXX", NULL);
	int fd = g_mkstemp_full(name, O_RDWR | O_CLOEXEC, 0600);

	if (fd < 0)
		weft_fail_errno(error, "cannot write %s %s", path ? "beside" : "a scratch file in",
				weft_scratch_place(path));
	else
		g_unlink(name);
	return fd;
}
