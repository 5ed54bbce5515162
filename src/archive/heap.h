/* A priority queue for merging sorted sequences. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct weft_heap_entry {
	int64_t key;
	int64_t tie; /* orders equal keys */
	void *item;
};

#define weft_heap_new() g_array_new(FALSE, FALSE, sizeof(struct weft_heap_entry))

/* The least entry, or NULL. After raising its key, call weft_heap_settle(). */
static inline struct weft_heap_entry *weft_heap_top(GArray *heap)
{
	return heap->len ? &g_array_index(heap, struct weft_heap_entry, 0) : NULL;
}

void weft_heap_push(GArray *heap, struct weft_heap_entry entry);
void weft_heap_pop(GArray *heap);
void weft_heap_settle(GArray *heap);
