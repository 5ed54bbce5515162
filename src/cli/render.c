#include "cli/commands.h"
#include "cli/options.h"
#include "launch/probes.h"
#include "timeline/figure/figure.h"
#include "timeline/output/encode.h"

#include <signal.h>

enum {
	DEFAULT_WIDTH = 1200
};

static bool parse_size(const char *text, struct weft_figure_request *request, GError **error)
{
	g_auto(GStrv) parts = g_strsplit_set(text, "xX", 2);
	guint64 width = 0;
	guint64 height = 0;

	if (!parts[0] ||
	    !g_ascii_string_to_unsigned(parts[0], 10, WEFT_FIGURE_LEAST_WIDTH,
					WEFT_FIGURE_MOST_PIXELS, &width, NULL) ||
	    (parts[1] && !g_ascii_string_to_unsigned(parts[1], 10, WEFT_FIGURE_LEAST_HEIGHT,
						     WEFT_FIGURE_MOST_PIXELS, &height, NULL)))
		return weft_fail_usage(
			error, "--size '%s': give WIDTH or WIDTHxHEIGHT, from %dx%d to %dx%d", text,
			WEFT_FIGURE_LEAST_WIDTH, WEFT_FIGURE_LEAST_HEIGHT, WEFT_FIGURE_MOST_PIXELS,
			WEFT_FIGURE_MOST_PIXELS);
	request->width = (uint32_t)width;
	request->height = (uint32_t)height;
	return true;
}

/* The file appears whole or not at all. */
static bool save(const char *path, GBytes *bytes, GError **error)
{
	gsize size;
	const char *data = g_bytes_get_data(bytes, &size);

	/* A limit on file sizes must fail the write, not end the process with half of it done. */
	signal(SIGXFSZ, SIG_IGN);
	if (g_file_set_contents(path, data, (gssize)size, error))
		return true;
	g_prefix_error(error, "cannot write %s: ", path);
	return false;
}

static bool render(const char *trace, const char *output, struct weft_figure_request request,
		   GError **error)
{
	enum weft_picture_format format;

	if (!output)
		return weft_fail_usage(error, "name the picture with -o FILE.svg, .png or .pdf");
	if (!weft_picture_format_of(output, &format, error))
		return false;
	if (!weft_cli_check_output(trace, output, error))
		return false;

	g_autofree char *modules = weft_probes_folder(error);
	struct weft_archive *archive =
		modules ? weft_cli_open(trace, &request.selection, error) : NULL;

	if (!archive)
		return false;

	const char *command = weft_archive_text(archive, archive->overview->command);
	g_autofree char *file_name = g_path_get_basename(trace);

	if (!request.title)
		request.title = *command ? command : file_name;
	request.scalable = format != WEFT_PICTURE_PNG;

	struct weft_drawing *drawing = weft_figure_draw(archive, &request, error);
	g_autoptr(GBytes) bytes =
		drawing ? weft_drawing_encode(drawing, format, modules, error) : NULL;

	weft_drawing_free(drawing);
	weft_archive_close(archive);
	return bytes && save(output, bytes, error);
}

int weft_command_render(int argc, char **argv)
{
	g_autofree char *output = NULL;
	g_autofree char *size = NULL;
	g_autofree char *title = NULL;
	const GOptionEntry options[] = {
		{"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
		 "The picture to write: .svg, .png or .pdf", "FILE"},
		{"size", 0, 0, G_OPTION_ARG_FILENAME, &size,
		 "In pixels (default: 1200 wide, as high as the rows need)", "W[xH]"},
		{"title", 0, 0, G_OPTION_ARG_FILENAME, &title,
		 "The heading (default: the traced command)", "TEXT"},
		{0},
	};
	const struct weft_usage usage = {
		.operands = "TRACE -o FILE",
		.operand_count = 1,
		.summary = "Draws the timeline of a trace.",
		.examples =
			"Examples:\n"
			"  weft render run.weft -o run.svg\n"
			"  weft render run.weft -o step.pdf --from 1.2s --to 1.25s --ranks 0-7\n",
		.options = options,
	};
	struct weft_figure_request request = {.width = DEFAULT_WIDTH};
	GError *error = NULL;

	if (weft_options_parse_selection(&usage, &argc, &argv, &request.selection, &error) &&
	    (!size || parse_size(size, &request, &error))) {
		request.title = title;
		render(argv[1], output, request, &error);
	}
	weft_selection_clear(&request.selection);
	return weft_cli_finish(error);
}
