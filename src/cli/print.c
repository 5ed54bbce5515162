#include "cli/print.h"

#include "analysis/units.h"
#include "text/display.h"
#include "text/encode.h"

#include <inttypes.h>
#include <stdio.h>

void weft_print_line(const char *label, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *value = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_autofree char *shown = weft_display_text(value);

	if (shown[0])
		printf("%-17s%s\n", label, shown);
}

void weft_print_json_text(const char *before, const char *text, const char *after)
{
	g_autoptr(GString) encoded = g_string_new(NULL);

	weft_encode_text(encoded, WEFT_FORMAT_JSON, text);
	printf("%s%.*s%s", before, (int)encoded->len, encoded->str, after);
}

void weft_print_gaps(const struct weft_archive *archive)
{
	const struct weft_overview *overview = archive->overview;

	weft_print_line("complete", "%s", overview->complete ? "yes" : "no");
	weft_print_line("dropped", "%s", weft_count_label(overview->dropped).text);
	weft_print_line("filters", "%s", weft_archive_text(archive, overview->filters));
	if (overview->messages_left_out > 0)
		weft_print_line("left out", "%s messages or ends of messages",
				weft_count_label(overview->messages_left_out).text);
	for (uint32_t i = 0; i < archive->counts[WEFT_WARNINGS]; i++)
		weft_print_line("warning", "%s", weft_archive_text(archive, archive->warnings[i]));
}

void weft_print_json_gaps(const struct weft_archive *archive)
{
	const struct weft_overview *overview = archive->overview;
	uint32_t warnings = archive->counts[WEFT_WARNINGS];

	printf("  \"complete\": %s,\n", overview->complete ? "true" : "false");
	printf("  \"dropped\": %" PRId64 ",\n", overview->dropped);
	weft_print_json_text("  \"filters\": ", weft_archive_text(archive, overview->filters),
			     ",\n");
	printf("  \"messages_left_out\": %" PRId64 ",\n", overview->messages_left_out);
	printf("  \"warnings\": [");
	for (uint32_t i = 0; i < warnings; i++)
		weft_print_json_text("\n    ", weft_archive_text(archive, archive->warnings[i]),
				     i + 1 < warnings ? "," : "\n  ");
	printf("]\n");
}

char *weft_describe_clocks(const struct weft_overview *overview)
{
	if (overview->clock_error_ns == 0)
		return NULL;
	if (overview->clock_error_ns < 0)
		return g_strdup("the traffic between hosts sets no bound on their error");
	return g_strdup_printf("hosts agree to within %s",
			       weft_duration_label(overview->clock_error_ns).text);
}
