#include "formats/kit/format.h"

#include <inttypes.h>
#include <string.h>

void weft_warn_of(struct weft_builder *builder, const char *what, int64_t count)
{
	if (count > 0)
		weft_builder_warn(builder, "%s: %" PRId64, what, count);
}

bool weft_import_restart(struct weft_import *import, GError **error)
{
	weft_builder_free(import->builder);
	weft_input_rewind(import->input);
	if (!(import->builder = weft_builder_new(import->archive_path, 1, error)))
		return false;
	import->facts = (struct weft_overview){
		.format = weft_builder_text(import->builder, import->format->name),
		.complete = true};
	return true;
}

void weft_import_lacks(struct weft_import *import, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *reason = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	weft_builder_warn(import->builder, "%s", reason);
	import->facts.complete = false;
}

void weft_export_lose(struct weft_export *export, const char *what, int64_t count)
{
	for (guint i = 0; i < export->losses->len; i++) {
		struct weft_loss *loss = &g_array_index(export->losses, struct weft_loss, i);

		if (strcmp(loss->what, what) == 0) {
			loss->count += count;
			return;
		}
	}
	if (count > 0)
		g_array_append_vals(export->losses, &(struct weft_loss){what, count}, 1);
}
