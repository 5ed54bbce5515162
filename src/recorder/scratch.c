#include "recorder/system.h"
#include "recorder/thread.h"

#include <errno.h>

enum {
	SMALLEST_SCRATCH = 4096
};

void *weft_scratch_reserve(struct weft_scratch *scratch, size_t size)
{
	if (scratch->memory && size <= scratch->size)
		return scratch->memory;

	int error = errno;
	size_t grown = scratch->size ? 2 * scratch->size : SMALLEST_SCRATCH;

	if (grown < size)
		grown = size;

	void *memory = weft_system_allocate(grown);

	if (memory) {
		weft_scratch_release(scratch);
		*scratch = (struct weft_scratch){memory, grown};
	}
	errno = error;
	return memory;
}

void weft_scratch_release(struct weft_scratch *scratch)
{
	weft_system_unmap(scratch->memory, scratch->size);
	*scratch = (struct weft_scratch){0};
}
