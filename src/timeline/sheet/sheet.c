#include "timeline/sheet/sheet.h"

#include <math.h>

#define COUNTERS_SHARE 0.4 /* of the plot, at most, unless the states have room to spare */

enum {
	TALLEST_FIT = 96,
	ROOMY_HEIGHT = 32,
	LABELLED_HEIGHT = 20,
	COUNTER_HEIGHT = 54,
	FLAME_MARGIN = 5,
};

/* One row for each leaf or fold, with a height only where it has its own. */
static void list_rows(struct weft_sheet *sheet, const struct weft_lineup *lineup, bool flame)
{
	const struct weft_tree *tree = sheet->tree;
	struct weft_rows *rows = &sheet->rows;

	for (uint32_t i = 0; i < lineup->leaves.count; i++) {
		uint32_t leaf = lineup->leaves.items[i], node = lineup->shown_as[leaf];
		const struct weft_lane *lane = &tree->nodes[leaf].lane;
		struct weft_row row = {
			.first = i, .lanes = 1, .label = tree->nodes[node].lane.label};

		sheet->lanes.items[i] = *lane;
		if (i > 0 && i != lineup->pinned && sheet->nodes[rows->count - 1] == node) {
			rows->items[rows->count - 1].lanes++;
			continue;
		}
		if (lane->series != WEFT_NONE) {
			row.height = COUNTER_HEIGHT;
		} else if (flame && node == leaf && lane->track != WEFT_NONE &&
			   tree->archive->tracks[lane->track].levels > 1) {
			row.tiers = MIN(tree->archive->tracks[lane->track].levels, WEFT_MOST_TIERS);
			row.height = row.tiers * WEFT_TIER_HEIGHT + FLAME_MARGIN;
		}
		sheet->pinned_rows += i < lineup->pinned;
		sheet->nodes[rows->count] = node;
		rows->items[rows->count++] = row;
	}
}

/* The height at which the rows without one of their own fit into `room` beside the others. */
static double fit(const struct weft_row *rows, uint32_t count, double room)
{
	double counters = 0, flames = 0;
	uint32_t plain = 0;

	for (uint32_t i = 0; i < count; i++) {
		plain += rows[i].height == 0;
		*(rows[i].tiers ? &flames : &counters) += rows[i].height;
	}
	room -= MIN(counters,
		    MAX(COUNTERS_SHARE * room, room - flames - (double)plain * ROOMY_HEIGHT)) +
		flames;
	/* Beside flames, the plot scrolls anyway. */
	return CLAMP(MAX(floor(room), 1) / MAX(plain, 1), flames ? LABELLED_HEIGHT : 0,
		     flames ? ROOMY_HEIGHT : TALLEST_FIT);
}

/* Stacks the rows from `first` to `end` under those that are done, merging where they get less than
 * a pixel. Returns the height of them all. */
static uint32_t stack(struct weft_sheet *sheet, uint32_t first, uint32_t end, double lane_height)
{
	struct weft_rows *rows = &sheet->rows;
	double top = sheet->pinned_height;
	uint32_t room = 0; /* in the last row */

	rows->merged = (uint32_t)ceil(1 / lane_height - 1e-9);
	rows->usual_height = MAX(floor(lane_height), 1);
	for (uint32_t i = first; i < end; i++) {
		struct weft_row row = rows->items[i];

		if (row.height == 0 && room > 0) {
			rows->items[rows->count - 1].lanes += row.lanes;
			room--;
			continue;
		}
		room = row.height == 0 ? rows->merged - 1 : 0;
		row.height = row.height == 0 ? rows->usual_height : row.height;
		row.top = top;
		row.clip = sheet->pinned_height;
		top += row.height;
		sheet->nodes[rows->count] = sheet->nodes[i];
		rows->items[rows->count++] = row;
	}
	return (uint32_t)top;
}

static void size_rows(struct weft_sheet *sheet, const struct weft_sheet_request *request)
{
	const struct weft_row *items = sheet->rows.items;
	uint32_t pinned = sheet->pinned_rows, count = sheet->rows.count;
	double asked =
		request->lane_height ? request->lane_height : fit(items, count, request->height);

	sheet->rows.count = 0;
	sheet->pinned_height = stack(
		sheet, 0, pinned,
		MIN(MAX(asked, LABELLED_HEIGHT),
		    fit(items, pinned, pinned < count ? request->height / 2.0 : request->height)));
	sheet->pinned_rows = sheet->rows.count;
	/* Pinned rows that would leave no room for the others scroll with them. */
	bool overflows = sheet->pinned_height > request->height * 0.75;
	double room = request->height - (overflows ? 0 : sheet->pinned_height);

	sheet->whole_height =
		stack(sheet, pinned, count,
		      request->lane_height ? asked : fit(items + pinned, count - pinned, room));
	if (overflows)
		sheet->pinned_height = 0;
}

static void scroll(struct weft_sheet *sheet, const struct weft_sheet_request *request)
{
	struct weft_view view = {.lanes = &sheet->lanes, .rows = &sheet->rows};
	const struct weft_row *wanted = weft_view_row(&view, request->reveal);
	uint32_t first = sheet->pinned_height ? sheet->pinned_rows : 0;
	double by = request->scroll, room = request->height - sheet->pinned_height;

	if (wanted && wanted >= sheet->rows.items + first &&
	    (wanted->top - by < sheet->pinned_height ||
	     wanted->top + wanted->height - by > request->height))
		by = wanted->top - sheet->pinned_height - MAX(room - wanted->height, 0) / 2;
	by = MIN(by, (double)sheet->whole_height - request->height);
	sheet->scroll = (uint32_t)MAX(by, 0);
	for (uint32_t i = first; i < sheet->rows.count; i++) {
		sheet->rows.items[i].top -= sheet->scroll;
		sheet->rows.items[i].clip = sheet->pinned_height;
	}
}

bool weft_sheet_make(const struct weft_tree *tree, const struct weft_sheet_request *request,
		     struct weft_sheet *sheet, GError **error)
{
	struct weft_lineup lineup;
	bool made = weft_lineup_make(tree, &request->wishes, &lineup, error);
	uint32_t count = lineup.leaves.count;

	*sheet = (struct weft_sheet){
		.tree = tree,
		.lanes = {.items = g_new0(struct weft_lane, count + 1), .count = count},
		.rows = {.items = g_new0(struct weft_row, count + 1), .height = request->height},
		.nodes = g_new0(uint32_t, count + 1)};
	if (made) {
		list_rows(sheet, &lineup, request->flame);
		size_rows(sheet, request);
		weft_lanes_index(&sheet->lanes, tree->archive);
		weft_rows_index(&sheet->rows, &sheet->lanes);
		scroll(sheet, request);
	}
	weft_lineup_clear(&lineup);
	return made;
}

void weft_sheet_clear(struct weft_sheet *sheet)
{
	g_clear_pointer(&sheet->lanes.items, g_free);
	g_clear_pointer(&sheet->lanes.of_location, g_free);
	g_clear_pointer(&sheet->nodes, g_free);
	weft_rows_clear(&sheet->rows);
}

const struct weft_row *weft_sheet_find(const struct weft_sheet *sheet, double y)
{
	for (uint32_t i = 0; i < sheet->rows.count; i++) {
		const struct weft_row *row = &sheet->rows.items[i];

		if (y >= MAX(row->top, row->clip) && y < row->top + row->height)
			return row;
	}
	return NULL;
}
