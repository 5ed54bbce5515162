/* The fuzz target for every format of one file. Its seeds decide which reader it reaches. */
#include "exercise.h"

#include "archive/io.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int fd = memfd_create("trace", 0);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);

	if (!weft_write_at(fd, data, size, 0))
		g_error("cannot keep the input");
	exercise(path);
	close(fd);
	return 0;
}
