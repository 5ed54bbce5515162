/* What lies at a pixel of the timeline: a mark, an arrow, a span or a counter's value. */
#include "archive/cursor.h"
#include "archive/order.h"
#include "archive/runs.h"
#include "archive/series.h"
#include "server/api/scene.h"
#include "table/value.h"
#include "timeline/layout/emphasis.h"

#define ARROW_REACH 3.5 /* pixels */
#define SPAN_REACH 2.0

enum {
	MARK_REACH = 5,
	MARK_HEIGHT = 8,
	MOST_LANES = 512,   /* of a merged row, that are searched */
	MOST_SPANS = 20000, /* of a lane, likewise */
	MIX_COLUMNS = 16,   /* into which a pixel is cut, so that its edges are sharp */
	MOST_SHARES = 5,
};

static double distance_to(const struct weft_arrow *arrow, struct weft_point point)
{
	double dx = arrow->x1 - arrow->x0, dy = arrow->y1 - arrow->y0;
	double x = point.x - arrow->x0, y = point.y - arrow->y0;
	double along = dx || dy ? CLAMP((x * dx + y * dy) / (dx * dx + dy * dy), 0, 1) : 0;

	return hypot(x - along * dx, y - along * dy);
}

static struct weft_item find_symbol(const struct weft_scene *scene, struct weft_point point)
{
	const struct weft_plot *plot = &scene->plot;
	struct weft_item item = {0};
	double nearest = ARROW_REACH;

	for (guint i = 0; plot->marks.shown && i < plot->marks.shown->len; i++) {
		const struct weft_mark *mark =
			&g_array_index(plot->marks.shown, struct weft_mark, i);
		double below = point.y - weft_row_band(&plot->view.rows->items[mark->row], 0).top;

		if (fabs(point.x - mark->x) <= MARK_REACH && below >= -3 &&
		    below <= MARK_HEIGHT - 2)
			return mark->item;
	}

	g_autoptr(GArray) arrows = plot->arrows.shown
					   ? g_array_copy(plot->arrows.shown)
					   : g_array_new(FALSE, FALSE, sizeof(struct weft_arrow));
	struct weft_arrow own;

	for (guint i = 0; scene->focus && i < scene->focus->messages->len; i++)
		if (weft_arrow_place(&plot->view,
				     &g_array_index(scene->focus->messages, struct weft_message, i),
				     &own))
			g_array_append_val(arrows, own);
	for (guint i = 0; i < arrows->len; i++) {
		const struct weft_arrow *arrow = &g_array_index(arrows, struct weft_arrow, i);
		double distance = distance_to(arrow, point);

		item = distance < nearest ? arrow->item : item;
		nearest = MIN(nearest, distance);
	}
	return item;
}

static uint32_t state_of(const struct weft_scene *scene, const struct weft_span *span)
{
	return scene->palette.of_region[scene->plot.view.archive->places[span->place].region];
}

/* The span that shows at a time: that of the tier or, for WEFT_NONE, the innermost. In a stretch of
 * time, the first. */
static bool find_on_track(const struct weft_scene *scene, uint32_t track, uint32_t tier,
			  const int64_t times[2], struct weft_call *call, GError **error)
{
	const struct weft_archive *archive = scene->plot.view.archive;
	/* Past the end of a track lies the hatching of what was left open. */
	int64_t end = archive->tracks[track].end;
	bool hatched = times[0] > end && !archive->overview->complete;
	struct weft_cursor *cursor =
		weft_cursor_open(archive, WEFT_SPANS, track, hatched ? end : times[0], times[1]);
	const struct weft_span *span;

	for (int i = 0; i < MOST_SPANS && (span = weft_cursor_next(cursor)); i++) {
		if (hatched && !(span->flags & WEFT_SPAN_UNFINISHED))
			continue;
		if (call->item.kind != WEFT_ITEM_NONE && span->depth <= call->span.depth)
			break;
		if (tier == WEFT_NONE || span->depth == tier)
			*call = (struct weft_call){
				{span->start, WEFT_ITEM_SPAN, track, weft_cursor_number(cursor)},
				*span};
	}
	if (call->item.kind != WEFT_ITEM_NONE &&
	    scene->palette.states[state_of(scene, &call->span)].hidden)
		call->item.kind = WEFT_ITEM_NONE;
	return weft_cursor_close(cursor, error);
}

/* Of merged lanes, a span shows if its state stands out and it fills a column, and else by its
 * length. */
static double prominence(const struct weft_scene *scene, const struct weft_span *span)
{
	const struct weft_view *view = &scene->plot.view;
	double width =
		weft_view_clamped_x(view, span->end) - weft_view_clamped_x(view, span->start);
	bool stands_out = weft_state_stands_out(&scene->palette, state_of(scene, span)) &&
			  (width >= 1 || scene->palette.seeking);

	return width + (stands_out ? view->columns : 0);
}

static bool find_span(const struct weft_scene *scene, const struct weft_row *row, uint32_t tier,
		      const int64_t times[2], struct weft_call *best, GError **error)
{
	for (uint32_t i = 0; i < row->lanes; i += row->lanes / MOST_LANES + 1) {
		uint32_t track = scene->sheet.lanes.items[row->first + i].track;
		struct weft_call call = {0};

		if (track != WEFT_NONE && !find_on_track(scene, track, tier, times, &call, error))
			return false;
		if (call.item.kind != WEFT_ITEM_NONE &&
		    (best->item.kind == WEFT_ITEM_NONE ||
		     prominence(scene, &call.span) > prominence(scene, &best->span)))
			*best = call;
	}
	return true;
}

static int by_share(const void *first, const void *second)
{
	return WEFT_ORDER(((const struct weft_share *)second)->share,
			  ((const struct weft_share *)first)->share);
}

static GArray *sum_shares(const struct weft_columns *columns, uint32_t states)
{
	g_autofree float *sums = g_new0(float, states);
	GArray *shares = g_array_new(FALSE, FALSE, sizeof(struct weft_share));

	for (uint32_t i = 0; i < columns->first[columns->count]; i++)
		sums[columns->shares[i].state] += columns->shares[i].share / (float)columns->count;
	for (uint32_t state = 0; state < states; state++)
		if (sums[state] > 0)
			g_array_append_vals(shares, &(struct weft_share){state, sums[state]}, 1);
	g_array_sort(shares, by_share);
	return shares;
}

static bool put_mix(GString *out, const struct weft_scene *scene, const struct weft_row *row,
		    double x, GError **error)
{
	struct weft_view pixel = scene->plot.view;
	struct weft_columns columns;

	pixel.from = weft_view_time(&scene->plot.view, floor(x));
	pixel.to = MAX(weft_view_time(&scene->plot.view, floor(x) + 1), pixel.from + 1);
	pixel.columns = MIX_COLUMNS;

	bool read = weft_columns_read(&pixel, &scene->palette, row, &columns, error);
	g_autoptr(GArray) shares = read ? sum_shares(&columns, scene->palette.count) : NULL;

	weft_json_open(out, "mix", '[');
	for (guint i = 0; read && i < MIN(shares->len, MOST_SHARES); i++) {
		struct weft_share share = g_array_index(shares, struct weft_share, i);

		weft_json_open(out, NULL, '{');
		weft_json_text(out, "name", scene->palette.states[share.state].name);
		weft_json_integer(out, "colour", scene->palette.states[share.state].colour);
		weft_json_integer(out, "per_million", lroundf(share.share * 1e6F));
		weft_json_close(out, '}');
	}
	weft_json_close(out, ']');
	weft_columns_clear(&columns);
	return read;
}

static bool put_counter(GString *out, const struct weft_view *view, const struct weft_row *row,
			int64_t time, GError **error)
{
	const struct weft_archive *archive = view->archive;
	struct weft_attribute ends[2] = {{.key = WEFT_NONE}, {.key = WEFT_NONE}};
	struct weft_extent extent = {NAN, NAN};

	for (uint32_t lane = row->first; lane < row->first + row->lanes; lane++) {
		struct weft_sample sample;

		if (!weft_series_find(archive, &archive->series[view->lanes->items[lane].series],
				      time, &sample, error))
			return false;
		if (sample.key == WEFT_NONE)
			continue;

		double number =
			weft_value_number(archive->keys[sample.key].value_type, sample.value);

		/* Any number replaces a NaN. */
		if (isnan(extent.least) || number < extent.least) {
			ends[0] = (struct weft_attribute){.value = sample.value, .key = sample.key};
			extent.least = number;
		}
		if (isnan(extent.greatest) || number > extent.greatest) {
			ends[1] = (struct weft_attribute){.value = sample.value, .key = sample.key};
			extent.greatest = number;
		}
	}
	for (int i = 0; i < 2; i++) {
		g_autofree char *text =
			ends[i].key == WEFT_NONE ? NULL : weft_value_text(archive, ends[i]);

		weft_json_text(out, i ? "greatest" : "least", text);
	}
	return true;
}

static void put_row(GString *out, const struct weft_scene *scene, const struct weft_row *row)
{
	bool merged = row->lanes > 1 && scene->sheet.rows.merged > 1 &&
		      row->height == scene->sheet.rows.usual_height;
	g_autofree char *label =
		g_strconcat(row->label, merged ? " to " : NULL,
			    scene->sheet.lanes.items[row->first + row->lanes - 1].label, NULL);

	weft_json_text(out, "row", label);
	weft_json_integer(out, "lanes", row->lanes);
}

static bool describe(GString *out, const struct weft_session *session, struct weft_scene *scene,
		     struct weft_point point, GError **error)
{
	const struct weft_view *view = &scene->plot.view;
	const struct weft_row *row = weft_sheet_find(&scene->sheet, point.y);
	int64_t time = weft_view_time(view, point.x);
	struct weft_call call = {0};

	if (row)
		put_row(out, scene, row);
	if (row && weft_row_has_counters(view, row))
		return put_counter(out, view, row, time, error);
	scene->plot.drawing = weft_drawing_new(0, 0);
	if (!weft_plot_draw_symbols(&scene->plot, scene->plot.drawing, error))
		return false;
	call.item = find_symbol(scene, point);
	if (row && call.item.kind == WEFT_ITEM_NONE) {
		uint32_t tier = row->tiers
					? (uint32_t)(MAX(point.y - weft_row_band(row, 0).top, 0) /
						     WEFT_TIER_HEIGHT)
					: WEFT_NONE;
		int64_t near[] = {weft_view_time(view, point.x - SPAN_REACH),
				  weft_view_time(view, point.x + SPAN_REACH)};

		if ((!row->tiers && !put_mix(out, scene, row, point.x, error)) ||
		    !find_span(scene, row, tier, (int64_t[]){time, time}, &call, error) ||
		    (call.item.kind == WEFT_ITEM_NONE &&
		     !find_span(scene, row, tier, near, &call, error)))
			return false;
	}
	if (call.item.kind == WEFT_ITEM_NONE)
		return true;

	g_autoptr(weft_focus_t) focus = weft_focus_find(session, call.item, true, error);

	return focus && weft_focus_put(out, session, focus, error);
}

void weft_answer_point(struct weft_session *session, struct weft_request *request,
		       struct weft_reply *reply)
{
	g_auto(weft_scene_t) scene = {0};
	struct weft_point point = {weft_request_real(request, "x", 0, UINT16_MAX, 0),
				   weft_request_real(request, "y", 0, UINT16_MAX, 0)};

	if (!weft_scene_read(session, request, &scene))
		return;
	point.y -= scene.plot.top;
	weft_json_open(reply->body, NULL, '{');
	describe(reply->body, session, &scene, point, &request->error);
	weft_json_close(reply->body, '}');
}
