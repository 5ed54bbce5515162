#include "server/json.h"

#include "text/display.h"
#include "text/encode.h"

#include <math.h>

static void begin(GString *out, const char *name)
{
	if (out->len > 0 && !strchr("{[", out->str[out->len - 1]))
		weft_encode_literal(out, ",");
	if (!name)
		return;
	weft_encode_text(out, WEFT_FORMAT_JSON, name);
	weft_encode_literal(out, ":");
}

void weft_json_open(GString *out, const char *name, char bracket)
{
	begin(out, name);
	weft_encode_bytes(out, &bracket, 1);
}

void weft_json_close(GString *out, char bracket)
{
	weft_encode_bytes(out, &bracket, 1);
}

void weft_json_integer(GString *out, const char *name, int64_t value)
{
	begin(out, name);
	weft_encode_integer(out, value);
}

void weft_json_flag(GString *out, const char *name, bool value)
{
	begin(out, name);
	weft_encode_literal(out, value ? "true" : "false");
}

void weft_json_text(GString *out, const char *name, const char *text)
{
	g_autofree char *shown = text ? weft_display_text(text) : NULL;

	begin(out, name);
	if (shown)
		weft_encode_text(out, WEFT_FORMAT_JSON, shown);
	else
		weft_encode_literal(out, "null");
}

void weft_json_pixels(GString *out, const char *name, double value)
{
	begin(out, name);
	weft_encode_fixed(out, llround(value * 10), 1);
}
