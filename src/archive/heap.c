#include "archive/heap.h"

#include <stdbool.h>

static bool precedes(const struct weft_heap_entry *a, const struct weft_heap_entry *b)
{
	return a->key != b->key ? a->key < b->key : a->tie < b->tie;
}

void weft_heap_push(GArray *heap, struct weft_heap_entry entry)
{
	size_t at = heap->len;
	struct weft_heap_entry *entries = weft_heap_top(g_array_append_val(heap, entry));

	for (; at > 0 && precedes(&entry, &entries[(at - 1) / 2]); at = (at - 1) / 2)
		entries[at] = entries[(at - 1) / 2];
	entries[at] = entry;
}

void weft_heap_settle(GArray *heap)
{
	struct weft_heap_entry *entries = weft_heap_top(heap);

	if (!entries)
		return;

	struct weft_heap_entry moved = entries[0];
	size_t at = 0;

	for (size_t child = 1; child < heap->len; at = child, child = 2 * at + 1) {
		if (child + 1 < heap->len && precedes(&entries[child + 1], &entries[child]))
			child++;
		if (!precedes(&entries[child], &moved))
			break;
		entries[at] = entries[child];
	}
	entries[at] = moved;
}

void weft_heap_pop(GArray *heap)
{
	g_array_remove_index_fast(heap, 0);
	weft_heap_settle(heap);
}
