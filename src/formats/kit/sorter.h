/* Sorts any number of records in bounded memory. Those with equal keys keep their order, and input
 * that is nearly sorted, or made of a few sorted runs, is quick. */
#pragma once

#include "archive/error.h"

struct weft_sort_key {
	int64_t first, second, third;
};

struct weft_sorted {
	struct weft_sort_key key;
	size_t size;
	_Alignas(int64_t) char bytes[];
};

struct weft_sorter *weft_sorter_new(void);

/* Frees it, and fails if its scratch file did. */
bool weft_sorter_close(struct weft_sorter *sorter, GError **error);

/* Room for a record, aligned to 8 bytes, for the caller to fill before the next call. */
void *weft_sorter_add(struct weft_sorter *sorter, struct weft_sort_key key, size_t size);

/* The next record in order, valid until the next call. NULL at the end, and on failure. Nothing may
 * be added after the first call. */
const struct weft_sorted *weft_sorter_next(struct weft_sorter *sorter);

/* How much of the records has been given, from 0 to 1. */
double weft_sorter_share(const struct weft_sorter *sorter);
