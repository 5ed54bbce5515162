#include "symbols/ranges.h"

#include "archive/order.h"

static int compare_starts(const void *left, const void *right)
{
	const struct weft_address_range *a = left, *b = right;

	return WEFT_ORDER(a->start, b->start);
}

void weft_address_ranges_sort(GArray *elements)
{
	g_array_sort(elements, compare_starts);
}

void *weft_address_ranges_find(GArray *elements, uint64_t address)
{
	size_t size = g_array_get_element_size(elements);
	struct weft_address_range *found = NULL;

	for (size_t low = 0, high = elements->len; low < high;) {
		size_t middle = low + (high - low) / 2;
		struct weft_address_range *range = (void *)(elements->data + middle * size);

		if (range->start <= address) {
			found = range;
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return found && address < found->end ? found : NULL;
}
