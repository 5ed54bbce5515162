/* Whole reads and writes at an offset, so that threads can share a descriptor. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* On failure errno says why: ENODATA where the file ends too early. */
bool weft_read_at(int fd, void *bytes, size_t size, uint64_t offset);
bool weft_write_at(int fd, const void *bytes, size_t size, uint64_t offset);
