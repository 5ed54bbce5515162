/* An archive file being read: finds blocks, and checks and decodes them. */
#pragma once

#include "archive/codec.h"
#include "archive/error.h"
#include "archive/file.h"

struct weft_store {
	char *path;
	int fd;
	uint64_t size;
	struct weft_decoding decoding;
	GArray *blocks;      /* with times in nanoseconds */
	GArray **long_spans; /* by track, loaded on first use */
};

struct weft_blocks {
	const struct weft_block *items;
	uint32_t count;
};

/* Takes the descriptor, which may be the -1 of a failed call. */
struct weft_store *weft_store_open(const char *path, int fd, GError **error);

/* Takes the descriptor and the sorted directory, also on failure. */
struct weft_store *weft_store_adopt(const char *path, int fd, uint64_t size, int64_t tick_ns,
				    GArray *blocks, GError **error);

void weft_store_free(struct weft_store *store);

struct weft_blocks weft_store_find(const struct weft_store *store, enum weft_table table,
				   uint32_t owner);

/* `rows` has room for the block's. */
bool weft_store_load(const struct weft_store *store, const struct weft_block *block, void *rows,
		     GError **error);

bool weft_store_unpack(const struct weft_store *store, const struct weft_block *block,
		       struct weft_unpacked *unpacked, GError **error);

/* The same, into rows that the caller frees. */
void *weft_store_fetch(const struct weft_store *store, const struct weft_block *block,
		       GError **error);

/* Returns false. */
bool weft_store_damaged(const struct weft_store *store, const char *part, GError **error);

int weft_block_compare(const void *a, const void *b);
uint32_t weft_trailer_crc(const struct weft_file_trailer *trailer);

/* Loads a store's definitions, of which the overview may still be missing. Takes the store, which
 * may be the NULL of a failed call. */
struct weft_archive *weft_archive_adopt(struct weft_store *store, GError **error);
