/* A file that stays usable when the program closes or reuses its descriptor. The caller holds the
 * lock. Failure is false, with errno. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct weft_file {
	int descriptor;
	uint64_t device;
	uint64_t inode;
	char path[PATH_MAX]; /* absolute; set by the caller */
};

bool weft_file_create(struct weft_file *file);
/* Makes `descriptor` refer to the file, opening it again if need be. */
bool weft_file_check(struct weft_file *file);
/* A later use opens the file again. */
void weft_file_close(struct weft_file *file);

/* Writes at the file's end, which is `offset`. A failure leaves the file as it was. */
bool weft_file_append(struct weft_file *file, uint64_t offset, const void *data, size_t size);
bool weft_file_truncate(struct weft_file *file, uint64_t size);
/* Allocates disk blocks, so that a store through a mapping cannot fail. */
bool weft_file_reserve(struct weft_file *file, uint64_t offset, size_t size);
bool weft_file_is_safe_to_map(const struct weft_file *file);
