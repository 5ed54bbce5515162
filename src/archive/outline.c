#include "archive/outline.h"

#include "archive/indices.h"
#include "archive/order.h"

static void prepend(uint32_t *first, uint32_t *next, uint32_t index)
{
	next[index] = *first;
	*first = index;
}

struct weft_outline weft_outline_make(const struct weft_archive *archive)
{
	uint32_t locations = archive->counts[WEFT_LOCATIONS], tracks = archive->counts[WEFT_TRACKS];
	struct weft_outline outline = {archive,
				       WEFT_NONE,
				       weft_indices_new(locations),
				       weft_indices_new(locations),
				       weft_indices_new(locations),
				       weft_indices_new(tracks)};

	for (uint32_t i = locations; i-- > 0;) {
		uint32_t parent = archive->locations[i].parent;

		prepend(parent == WEFT_NONE ? &outline.first_root : &outline.first_child[parent],
			outline.next_sibling, i);
	}
	for (uint32_t i = tracks; i-- > 0;)
		prepend(&outline.first_track[archive->tracks[i].location], outline.next_track, i);
	return outline;
}

void weft_outline_clear(struct weft_outline *outline)
{
	g_free(outline->first_child);
	g_free(outline->next_sibling);
	g_free(outline->first_track);
	g_free(outline->next_track);
}

static int compare_indices(const void *a, const void *b)
{
	return WEFT_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void add_children(const struct weft_outline *outline, uint32_t location, GArray *list)
{
	for (uint32_t child = location == WEFT_NONE ? outline->first_root
						    : outline->first_child[location];
	     child != WEFT_NONE; child = outline->next_sibling[child])
		g_array_append_val(list, child);
}

GArray *weft_outline_list(const struct weft_outline *outline, uint32_t location, bool around)
{
	GArray *list = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	add_children(outline, location, list);
	for (guint i = 0; i < list->len; i++)
		add_children(outline, g_array_index(list, uint32_t, i), list);
	for (; around && location != WEFT_NONE;
	     location = outline->archive->locations[location].parent)
		g_array_append_val(list, location);
	g_array_sort(list, compare_indices);
	return list;
}
