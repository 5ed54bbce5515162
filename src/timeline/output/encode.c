#include "timeline/output/encode.h"

#include "analysis/misuse.h"
#include "timeline/output/painter.h"
#include "timeline/output/svg.h"

#include <dlfcn.h>

bool weft_picture_format_of(const char *path, enum weft_picture_format *format, GError **error)
{
	static const char *const endings[] = {".svg", ".png", ".pdf"};
	const char *ending = strrchr(path, '.');

	for (size_t i = 0; ending && i < G_N_ELEMENTS(endings); i++) {
		*format = (enum weft_picture_format)i;
		if (!g_ascii_strcasecmp(ending, endings[i]))
			return true;
	}
	return weft_fail_usage(
		error, "cannot tell the format of '%s': it must end in .svg, .png or .pdf", path);
}

/* Stays loaded, as Pango's types cannot be unregistered. */
static const struct weft_painter *load_painter(const char *modules, GError **error)
{
	g_autofree char *path = g_build_filename(modules, "libweft-painter.so", NULL);
	void *module = dlopen(path, RTLD_LAZY);
	const struct weft_painter *painter = module ? dlsym(module, "weft_painter") : NULL;

	if (!painter)
		weft_fail(error,
			  "PNG and PDF need a Weft that was built with cairo and Pango, and those "
			  "libraries; SVG works without them (%s)",
			  dlerror());
	return painter;
}

GBytes *weft_drawing_encode(const struct weft_drawing *drawing, enum weft_picture_format format,
			    const char *modules, GError **error)
{
	if (format == WEFT_PICTURE_SVG)
		return weft_svg_encode(drawing);

	const struct weft_painter *painter = load_painter(modules, error);
	g_autoptr(GByteArray) file = NULL;
	const char *fault;

	if (!painter)
		return NULL;
	if (format == WEFT_PICTURE_PDF) {
		file = g_byte_array_new();
		fault = painter->paint_pdf(drawing, file);
	} else {
		g_autofree struct weft_image *image =
			weft_image_new(drawing->width, drawing->height);

		fault = painter->paint_image(drawing, image);
		file = weft_image_encode(image, SIZE_MAX);
	}
	if (fault) {
		weft_fail(error, "cannot paint the picture: %s", fault);
		return NULL;
	}
	return g_byte_array_free_to_bytes(g_steal_pointer(&file));
}
