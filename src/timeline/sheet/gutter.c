#include "timeline/sheet/gutter.h"

enum {
	LEAST_LABEL_HEIGHT = 9,
	SPARSE_LABEL_HEIGHT = 14,
	SPARSE_LABEL_DISTANCE = 22,
};

uint32_t weft_label_step(double height)
{
	uint32_t step = 1;

	if (height >= LEAST_LABEL_HEIGHT)
		return 1;
	for (int i = 0; step * height < SPARSE_LABEL_DISTANCE; i++)
		step = i % 3 == 1 ? step / 2 * 5 : step * 2;
	return step;
}

/* What stands for a row at one level; its node is WEFT_NONE if nothing does. */
static struct weft_tag tag_of(const struct weft_sheet *sheet, uint32_t index, uint32_t level)
{
	const struct weft_node *nodes = sheet->tree->nodes;
	const struct weft_row *row = &sheet->rows.items[index];
	uint32_t node = sheet->nodes[index];
	bool pinned = index < sheet->pinned_rows;
	uint32_t own_level = pinned ? 0 : MIN(nodes[node].depth, WEFT_GUTTER_LEVELS - 1);
	struct weft_tag tag = {.node = WEFT_NONE,
			       .level = MIN(level, own_level),
			       .top = row->top,
			       .bottom = row->top + row->height,
			       .own = level == WEFT_NONE,
			       .pinned = pinned};

	if (level >= own_level && !tag.own)
		return tag;
	while (!tag.own && nodes[node].depth > level)
		node = nodes[node].parent;
	tag.node = node;
	tag.text = nodes[node].depth == tag.level && !pinned ? nodes[node].name
							     : nodes[node].lane.label;
	return tag;
}

/* The rows' own tags, at whatever level, lie in one column: they are level WEFT_NONE here. */
static GArray *list_runs(const struct weft_sheet *sheet, uint32_t level)
{
	GArray *runs = g_array_new(FALSE, FALSE, sizeof(struct weft_tag));

	for (uint32_t i = 0; i < sheet->rows.count; i++) {
		if (!weft_row_is_visible(&sheet->rows, &sheet->rows.items[i]))
			continue;

		struct weft_tag tag = tag_of(sheet, i, level);
		struct weft_tag *last =
			runs->len ? &g_array_index(runs, struct weft_tag, runs->len - 1) : NULL;

		tag.top = MAX(tag.top, sheet->rows.items[i].clip);
		tag.sparse = sheet->rows.items[i].height < LEAST_LABEL_HEIGHT;
		if (last && !tag.own && last->node == tag.node && last->bottom == tag.top)
			last->bottom = tag.bottom;
		else if (tag.node != WEFT_NONE)
			g_array_append_val(runs, tag);
	}
	return runs;
}

/* Ranks that are a multiple of the step read best. */
static bool is_landmark(const struct weft_sheet *sheet, struct weft_tag *tag, uint32_t step)
{
	const struct weft_location *locations = sheet->tree->archive->locations;
	const struct weft_row *row = weft_sheet_find(sheet, tag->top);

	if (!tag->own || !weft_node_is_leaf(sheet->tree, tag->node))
		return true;
	for (uint32_t i = row->first; i < row->first + row->lanes; i++) {
		const struct weft_lane *lane = &sheet->lanes.items[i];
		uint32_t rank = locations[lane->location].rank;

		if (rank == WEFT_NONE || rank % step == 0) {
			tag->text = lane->label;
			return true;
		}
	}
	return false;
}

static void add_column(const struct weft_sheet *sheet, uint32_t level, GArray *tags)
{
	g_autoptr(GArray) runs = list_runs(sheet, level);
	uint32_t step = weft_label_step(sheet->rows.usual_height / sheet->rows.merged);
	struct weft_tag last = {.top = -SPARSE_LABEL_DISTANCE};

	for (guint i = 0; i < runs->len; i++) {
		struct weft_tag *tag = &g_array_index(runs, struct weft_tag, i);
		double distance = tag->top - last.top;

		tag->sparse &= tag->bottom - tag->top < LEAST_LABEL_HEIGHT;
		/* Where no round rank comes, as under a filter, any will do. */
		if (tag->sparse &&
		    (distance < SPARSE_LABEL_DISTANCE - 2 ||
		     (distance < 3 * SPARSE_LABEL_DISTANCE && !is_landmark(sheet, tag, step))))
			continue;
		/* A name that has room of its own goes before one that borrows it. */
		if (last.sparse && distance < SPARSE_LABEL_HEIGHT)
			g_array_set_size(tags, tags->len - 1);
		last = *tag;
		g_array_append_val(tags, last);
	}
}

GArray *weft_gutter_lay_out(const struct weft_sheet *sheet)
{
	GArray *tags = g_array_new(FALSE, FALSE, sizeof(struct weft_tag));

	for (uint32_t level = 0; level + 1 < WEFT_GUTTER_LEVELS; level++)
		add_column(sheet, level, tags);
	add_column(sheet, WEFT_NONE, tags);
	return tags;
}
