#include "archive/io.h"

#include <errno.h>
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
