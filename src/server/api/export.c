/* The view as a figure, framed as `weft render` frames its own. */
#include "analysis/misuse.h"
#include "server/api/scene.h"
#include "timeline/figure/figure.h"
#include "timeline/output/encode.h"

void weft_answer_export(struct weft_session *session, struct weft_request *request,
			struct weft_reply *reply)
{
	static const char *const types[] = {
		[WEFT_PICTURE_SVG] = "image/svg+xml", [WEFT_PICTURE_PNG] = "image/png"};
	enum weft_picture_format format =
		weft_request_choice(request, "format", (const char *const[]){"svg", "png", NULL});
	const char *command =
		weft_archive_text(session->archive, session->archive->overview->command);
	g_auto(weft_scene_t) scene = {0};

	/* A figure is on white paper. */
	g_hash_table_remove(request->parameters, "dark");
	if (!weft_scene_read(session, request, &scene))
		return;
	if (scene.sheet.lanes.count == 0) {
		weft_fail_usage(&request->error, "there is no row to draw");
		return;
	}
	scene.sheet.rows.height = MIN(scene.sheet.rows.height, scene.sheet.whole_height);
	scene.plot.scalable = format == WEFT_PICTURE_SVG;

	struct weft_drawing *drawing =
		weft_figure_frame(scene.plot, *command ? command : session->name, &request->error);
	g_autoptr(GBytes) bytes =
		drawing ? weft_drawing_encode(drawing, format, session->modules, &request->error)
			: NULL;

	weft_drawing_free(drawing);
	reply->type = types[format];
	if (bytes)
		g_string_append_len(reply->body, g_bytes_get_data(bytes, NULL),
				    (gssize)g_bytes_get_size(bytes));
}
