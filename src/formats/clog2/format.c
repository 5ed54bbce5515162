#include "formats/clog2/clog2.h"

#include "formats/clog2/layout.h"
#include "formats/kit/endian.h"

/* The first CLOG has no signature. Its records begin with a time of 8 bytes, and then 4 each for a
 * type, their length in units of 8 bytes, and a rank. */
static bool is_first_clog(const struct weft_input *input, bool big_endian)
{
	enum {
		RECORDS_TO_TELL = 6,
		HEADER_SIZE = 24,
		LAST_TYPE = 8,
		LONGEST = 32,
	};
	size_t at = 0;

	for (int i = 0; i < RECORDS_TO_TELL; i++) {
		if (at + HEADER_SIZE > input->head_size)
			return false;

		uint64_t type = weft_load(input->head + at + 8, 4, big_endian);
		uint64_t length = weft_load(input->head + at + 12, 4, big_endian);

		if (type == 0 || type > LAST_TYPE || length < HEADER_SIZE / 8 || length > LONGEST)
			return false;
		at += 8 * length;
	}
	return true;
}

static bool recognise(const struct weft_input *input)
{
	return g_str_has_prefix(input->head, WEFT_CLOG2_FAMILY "0") || is_first_clog(input, true) ||
	       is_first_clog(input, false);
}

static bool read_or_refuse(struct weft_import *import, GError **error)
{
	const struct weft_input *input = import->input;

	if (strcmp(input->head, WEFT_CLOG2_VERSION) == 0)
		return weft_clog2_read(import, error);
	if (!g_str_has_prefix(input->head, WEFT_CLOG2_FAMILY))
		return weft_fail(
			error,
			"%s is in the first CLOG format, which Weft does not read; trace the "
			"program again with `weft record`, or use MPE's clogTOslog2 and "
			"Jumpshot",
			input->path);

	const char *version = input->head + strlen(WEFT_CLOG2_FAMILY);

	return weft_fail(error,
			 "%s is CLOG2 of version %.*s, and Weft reads only " WEFT_CLOG2_VERSION
			 "; trace the program again with `weft record`, or use the clog2TOslog2 of "
			 "the MPE that wrote it",
			 input->path, (int)MIN(strspn(version, G_CSET_DIGITS "."), 8), version);
}

const struct weft_file_format weft_clog2_format = {.name = "clog2",
						   .ending = ".clog2",
						   .recognise = recognise,
						   .read = read_or_refuse,
						   .write = weft_clog2_write};
