/* System calls made without libc's wrappers, which are cancellation points and which a probe or
 * another tool may have replaced. They set errno, so the caller holds the lock, which restores it.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Zeroed private memory, or NULL. */
void *weft_system_allocate(size_t size);
/* With `descriptor` at -1 the memory is private. NULL on failure. */
void *weft_system_map(void *hint, size_t size, int descriptor, uint64_t offset);
void weft_system_unmap(void *memory, size_t size);
bool weft_system_advise(void *memory, size_t size, int advice);

int weft_system_open(const char *path, int flags);
void weft_system_close(int descriptor);
bool weft_system_status(int descriptor, struct stat *status);
uint64_t weft_system_limit(int resource);

/* Reads the start of a file and ends it with a NUL. Returns its length: 0 on failure. */
size_t weft_system_read_text(const char *path, char *text, size_t capacity);

/* The first 64 signals as the kernel numbers them: bit 0 is signal 1. Returns the previous mask. */
uint64_t weft_system_mask_signals(uint64_t mask);

/* glibc 2.34 moved some functions into libc under a new version. Asking for their first one lets a
 * build from a new system load in an older container, into a program with libpthread and libdl. */
#if __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234 && defined(__x86_64__)
#define WEFT_FIRST_VERSION(name) __asm__(".symver " #name "," #name "@GLIBC_2.2.5")
#elif __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234 && defined(__aarch64__)
#define WEFT_FIRST_VERSION(name) __asm__(".symver " #name "," #name "@GLIBC_2.17")
#else
#define WEFT_FIRST_VERSION(name) _Static_assert(1, #name)
#endif
