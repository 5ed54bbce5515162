/* Remembers what some values of an event led to lately. Joining them for a hash table, which also
 * hashes a byte at a time, takes several times as long. */
#pragma once

#include "archive/model.h"
#include "formats/chrome/event.h"
#include "formats/kit/endian.h"

enum {
	WEFT_CHROME_MEMO_BITS = 10,
	WEFT_CHROME_MEMO_WORDS = 15,
};

/* Begins as zeros. */
struct weft_chrome_memo {
	struct weft_chrome_memo_slot {
		uint32_t count; /* of words */
		uint32_t answer;
		uint64_t words[WEFT_CHROME_MEMO_WORDS];
	} slots[1 << WEFT_CHROME_MEMO_BITS], overlong;
};

/* The answer for these values, valid until the next call. The caller fills it in if it is
 * WEFT_NONE. */
static inline uint32_t *weft_chrome_recall(struct weft_chrome_memo *memo,
					   const struct weft_chrome_event *event,
					   const struct weft_chrome_value *values, size_t count)
{
	uint64_t words[WEFT_CHROME_MEMO_WORDS], hash = 0, change = 0;
	uint32_t used = 0;

	/* Each value takes whole words, which hold its NUL and zeros after that. */
	for (size_t i = 0; i < count; i++) {
		const char *text = weft_chrome_text(event, values[i]);
		uint32_t whole = values[i].size / 8, rest = values[i].size % 8;

		if (used + whole >= WEFT_CHROME_MEMO_WORDS) {
			memo->overlong.answer = WEFT_NONE;
			return &memo->overlong.answer;
		}
		for (uint32_t j = 0; j <= whole; j++, text += 8) {
			uint64_t word = weft_load(text, 8, false);

			words[used++] = word &=
				j < whole ? UINT64_MAX : (UINT64_C(1) << 8 * rest) - 1;
			hash = (hash + word) * UINT64_C(0x9e3779b97f4a7c15);
		}
	}

	struct weft_chrome_memo_slot *slot = &memo->slots[hash >> (64 - WEFT_CHROME_MEMO_BITS)];

	for (uint32_t i = 0; i < used; i++) {
		change |= slot->words[i] ^ words[i];
		slot->words[i] = words[i];
	}
	if (change || slot->count != used)
		slot->answer = WEFT_NONE;
	slot->count = used;
	return &slot->answer;
}
