/* The timeline's picture, with the names beside it, the ruler's ticks and what is picked. */
#include "server/api/haste.h"
#include "server/api/picture.h"
#include "timeline/layout/ruler.h"
#include "timeline/sheet/gutter.h"

static void put_numbers(GString *out, const double *numbers, int count)
{
	weft_json_open(out, NULL, '[');
	for (int i = 0; i < count; i++)
		weft_json_pixels(out, NULL, numbers[i]);
	weft_json_close(out, ']');
}

static void put_tags(GString *out, const struct weft_scene *scene)
{
	const struct weft_sheet *sheet = &scene->sheet;
	g_autoptr(GArray) tags = weft_gutter_lay_out(sheet);

	weft_json_open(out, "tags", '[');
	for (guint i = 0; i < tags->len; i++) {
		const struct weft_tag *tag = &g_array_index(tags, struct weft_tag, i);
		bool is_branch = !weft_node_is_leaf(sheet->tree, tag->node);

		weft_json_open(out, NULL, '{');
		weft_json_integer(out, "node", tag->node);
		weft_json_integer(out, "level", tag->level);
		weft_json_pixels(out, "top", scene->plot.top + tag->top);
		weft_json_pixels(out, "bottom", scene->plot.top + tag->bottom);
		weft_json_text(out, "text", tag->text);
		weft_json_integer(out, "lanes",
				  tag->own ? weft_sheet_find(sheet, tag->top)->lanes : 0);
		weft_json_flag(out, "own", tag->own);
		weft_json_flag(out, "branch", is_branch);
		weft_json_flag(out, "sparse", tag->sparse);
		weft_json_flag(out, "pinned", tag->pinned);
		weft_json_close(out, '}');
	}
	weft_json_close(out, ']');
}

static void put_ruler(GString *out, const struct weft_session *session,
		      const struct weft_view *view)
{
	struct weft_ruler ruler = weft_ruler_lay_out(view->from, view->to, view->columns);

	weft_json_text(out, "ruler_origin", ruler.origin);
	weft_json_open(out, "ticks", '[');
	for (guint i = 0; i < ruler.ticks->len; i++) {
		weft_json_open(out, NULL, '[');
		weft_json_integer(out, NULL,
				  g_array_index(ruler.ticks, struct weft_tick, i).time -
					  session->origin);
		weft_json_text(out, NULL, g_array_index(ruler.ticks, struct weft_tick, i).label);
		weft_json_close(out, ']');
	}
	weft_json_close(out, ']');
	g_array_unref(ruler.ticks);
}

static const struct weft_row *row_of_track(const struct weft_view *view, uint32_t track)
{
	for (uint32_t lane = 0; lane < view->lanes->count; lane++)
		if (view->lanes->items[lane].track == track)
			return &view->rows->items[view->rows->of_lane[lane]];
	return NULL;
}

/* `depth` is WEFT_NONE for all of a flame. */
static void put_box(GString *out, const struct weft_plot *plot, const struct weft_row *row,
		    int64_t start, int64_t end, uint32_t depth)
{
	if (!row || end < plot->view.from || start > plot->view.to)
		return;

	struct weft_band band = weft_row_band(row, depth < row->tiers ? depth : 0);

	if (row->tiers && depth >= row->tiers)
		band.bottom = weft_row_band(row, row->tiers - 1).bottom;
	band = weft_band_in_sight(plot, row, band);
	if (band.top < band.bottom)
		put_numbers(out,
			    (double[]){weft_view_clamped_x(&plot->view, start),
				       plot->top + band.top, weft_view_clamped_x(&plot->view, end),
				       plot->top + band.bottom},
			    4);
}

static void put_call_box(GString *out, const struct weft_plot *plot, struct weft_call call)
{
	if (call.item.kind == WEFT_ITEM_SPAN)
		put_box(out, plot, row_of_track(&plot->view, call.item.owner), call.span.start,
			call.span.end, call.span.depth);
}

static void put_arrow(GString *out, const struct weft_plot *plot,
		      const struct weft_message *message)
{
	struct weft_arrow arrow;

	if (weft_arrow_place(&plot->view, message, &arrow))
		put_numbers(out,
			    (double[]){arrow.x0, plot->top + arrow.y0, arrow.x1,
				       plot->top + arrow.y1, arrow.arrives},
			    5);
}

static void put_highlights(GString *out, const struct weft_plot *plot,
			   const struct weft_focus *focus)
{
	enum weft_item_kind kind = focus ? focus->item.kind : WEFT_ITEM_NONE;

	weft_json_open(out, "boxes", '[');
	if (kind == WEFT_ITEM_SPAN)
		put_call_box(out, plot, (struct weft_call){focus->item, focus->span});
	if (kind == WEFT_ITEM_EVENT)
		put_box(out, plot, weft_view_row(&plot->view, focus->location), focus->start,
			focus->end, 0);
	for (size_t i = 0; focus && i < G_N_ELEMENTS(focus->calls); i++)
		put_call_box(out, plot, focus->calls[i]);
	weft_json_close(out, ']');
	weft_json_open(out, "members", '[');
	for (guint i = 1; focus && i < focus->members->len; i++) {
		const struct weft_collective *member =
			&g_array_index(focus->members, struct weft_collective, i);

		put_box(out, plot, weft_view_row(&plot->view, member->calls.post_location),
			member->start, member->end, WEFT_NONE);
	}
	weft_json_close(out, ']');
	weft_json_open(out, "arrows", '[');
	if (kind == WEFT_ITEM_MESSAGE)
		put_arrow(out, plot, &focus->message);
	for (guint i = 0; focus && i < focus->messages->len; i++)
		put_arrow(out, plot, &g_array_index(focus->messages, struct weft_message, i));
	weft_json_close(out, ']');
}

static void put_sheet(GString *out, const struct weft_scene *scene)
{
	const struct weft_sheet *sheet = &scene->sheet;

	weft_json_integer(out, "top", scene->plot.top);
	weft_json_integer(out, "pinned_height", sheet->pinned_height);
	weft_json_integer(out, "whole_height", sheet->whole_height);
	weft_json_integer(out, "scroll", sheet->scroll);
	weft_json_integer(out, "lanes", sheet->lanes.count);
	weft_json_integer(out, "merged", sheet->rows.merged);
	weft_json_integer(out, "row_height", (int64_t)sheet->rows.usual_height);
	weft_json_integer(out, "arrows_shown",
			  scene->plot.arrows.shown ? scene->plot.arrows.shown->len : 0);
	weft_json_integer(out, "messages", scene->plot.arrows.total);
	weft_json_flag(out, "estimated", scene->plot.arrows.estimated);
}

void weft_answer_timeline(struct weft_session *session, struct weft_request *request,
			  struct weft_reply *reply)
{
	g_auto(weft_scene_t) scene = {0};
	bool quick = weft_request_flag(request, "quick");

	if (!weft_scene_read(session, request, &scene))
		return;
	weft_json_open(reply->body, NULL, '{');
	put_tags(reply->body, &scene);
	put_ruler(reply->body, session, &scene.plot.view);
	weft_json_flag(reply->body, "rough", quick && weft_scene_hasten(&scene));
	scene.plot.drawing = weft_drawing_new(0, 0);
	if (!weft_plot_draw(&scene.plot, &request->error))
		return;
	put_sheet(reply->body, &scene);
	put_highlights(reply->body, &scene.plot, scene.focus);
	weft_picture_send(scene.plot.drawing, reply);
}

/* All states in one row. */
void weft_answer_overview(struct weft_session *session, struct weft_request *request,
			  struct weft_reply *reply)
{
	g_auto(weft_scene_t) scene = {0};
	struct weft_lanes *lanes = &scene.sheet.lanes;
	struct weft_row row = {0};

	if (!weft_scene_read(session, request, &scene))
		return;
	for (uint32_t i = 0; i < lanes->count; i++)
		if (lanes->items[i].track != WEFT_NONE)
			lanes->items[row.lanes++] = lanes->items[i];
	row.height = scene.sheet.rows.height + scene.plot.top;

	struct weft_rows rows = {&row,      row.lanes > 0, NULL, (uint32_t)row.height,
				 row.lanes, row.height};

	scene.plot = (struct weft_plot){.drawing = weft_drawing_new(0, 0),
					.view = scene.plot.view,
					.palette = &scene.palette,
					.arrow_choice = WEFT_ARROWS_NONE,
					.without_marks = true};
	scene.plot.view.rows = &rows;
	if (!weft_plot_draw(&scene.plot, &request->error))
		return;
	weft_json_open(reply->body, NULL, '{');
	weft_picture_send(scene.plot.drawing, reply);
}
