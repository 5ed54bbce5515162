/* Spells values for a terminal, a spreadsheet or a JSON reader. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum weft_format {
	WEFT_FORMAT_TEXT,
	WEFT_FORMAT_CSV,
	WEFT_FORMAT_JSON,
};

/* Adds `size` bytes for the caller to fill. Like the rest of this file, it leaves `out` without a
 * final NUL. GLib's own appending is several times slower. */
static inline char *weft_encode_room(GString *out, size_t size)
{
	size_t length = out->len;

	if (G_UNLIKELY(length + size >= out->allocated_len))
		g_string_set_size(out, length + size);
	out->len = length + size;
	return out->str + length;
}

static inline void weft_encode_bytes(GString *out, const void *bytes, size_t size)
{
	memcpy(weft_encode_room(out, size), bytes, size);
}

static inline void weft_encode_literal(GString *out, const char *text)
{
	weft_encode_bytes(out, text, strlen(text));
}

void weft_encode_unsigned(GString *out, uint64_t value);

static inline void weft_encode_integer(GString *out, int64_t value)
{
	/* Most ranks, threads, depths and counts. */
	if ((uint64_t)value < 10) {
		*weft_encode_room(out, 1) = (char)('0' + value);
		return;
	}
	if (value < 0)
		weft_encode_literal(out, "-");
	weft_encode_unsigned(out, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* Exactly `value` / 10^`decimals`. */
void weft_encode_fixed(GString *out, int64_t value, int decimals);

/* Reads back as the same double. JSON has no numbers for "NaN", "Infinity" and "-Infinity", so
 * there they are strings. */
void weft_encode_real(GString *out, enum weft_format format, double value);

/* `text` is UTF-8. It cannot steer a terminal in any format, and in CSV it is never a formula. */
void weft_encode_text(GString *out, enum weft_format format, const char *text);
