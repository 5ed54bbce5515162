#include "formats/litl/litl.h"

#include "formats/litl/scan.h"

/* The layout of 2012 has no header. An event is words: code, thread, time, count, parameters. */
static bool is_early(const struct weft_input *input)
{
	enum {
		EVENTS_TO_TELL = 4,
		FIXED_WORDS = 4
	};
	const struct weft_litl_layout layout = {.word = 8};
	const uint8_t *words = (const uint8_t *)input->head;
	uint64_t at = 0;

	for (int i = 0; i < EVENTS_TO_TELL; i++) {
		if ((at + FIXED_WORDS) * layout.word > input->head_size)
			return false;

		uint64_t count = weft_litl_word(&layout, words, at + 3);

		if (weft_litl_word(&layout, words, at) > UINT32_MAX ||
		    weft_litl_word(&layout, words, at + 1) <= UINT32_MAX ||
		    count > WEFT_LITL_MOST_PARAMETERS)
			return false;
		at += FIXED_WORDS + count;
	}
	return true;
}

static bool recognise(const struct weft_input *input)
{
	return weft_litl_has_header(input->head, input->head_size) || is_early(input);
}

static bool read_or_refuse(struct weft_import *import, GError **error)
{
	if (weft_litl_has_header(import->input->head, import->input->head_size))
		return weft_litl_read(import, error);
	return weft_fail(error,
			 "%s is a LiTL trace in the early layout without a header, which Weft does "
			 "not read; record it again with LiTL 0.1.9 or later",
			 import->input->path);
}

const struct weft_file_format weft_litl_format = {.name = "litl",
						  .ending = ".litl",
						  .recognise = recognise,
						  .read = read_or_refuse,
						  .write = weft_litl_write};
