#include "recorder/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

_Static_assert(sizeof(long) == 8, "the system calls are made in their 64-bit form");

void *weft_system_map(void *hint, size_t size, int descriptor, uint64_t offset)
{
	long flags = descriptor < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
	long address = syscall(SYS_mmap, hint, size, (long)(PROT_READ | PROT_WRITE), flags,
			       (long)descriptor, offset);

	return address == -1 ? NULL : (void *)address;
}

void *weft_system_allocate(size_t size)
{
	return weft_system_map(NULL, size, -1, 0);
}

void weft_system_unmap(void *memory, size_t size)
{
	if (memory)
		syscall(SYS_munmap, memory, size);
}

bool weft_system_advise(void *memory, size_t size, int advice)
{
	return syscall(SYS_madvise, memory, size, advice) == 0;
}

int weft_system_open(const char *path, int flags)
{
	long descriptor;

	do
		descriptor = syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0666);
	while (descriptor < 0 && errno == EINTR);
	return (int)descriptor;
}

void weft_system_close(int descriptor)
{
	syscall(SYS_close, descriptor);
}

bool weft_system_status(int descriptor, struct stat *status)
{
	return syscall(SYS_fstat, descriptor, status) == 0;
}

uint64_t weft_system_limit(int resource)
{
	struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};

	syscall(SYS_prlimit64, 0, resource, NULL, &limit);
	return limit.rlim_cur;
}

size_t weft_system_read_text(const char *path, char *text, size_t capacity)
{
	int descriptor = weft_system_open(path, O_RDONLY);
	size_t length = 0;

	if (descriptor >= 0) {
		long count;

		while ((count = syscall(SYS_read, descriptor, text + length,
					capacity - 1 - length)) > 0)
			length += (size_t)count;
		weft_system_close(descriptor);
	}
	text[length] = '\0';
	return length;
}

uint64_t weft_system_mask_signals(uint64_t mask)
{
	uint64_t previous = 0;

	syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, &previous, sizeof mask);
	return previous;
}
