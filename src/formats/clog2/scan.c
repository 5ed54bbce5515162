#include "formats/clog2/scan.h"

#include "formats/kit/endian.h"
#include "formats/kit/format.h"

G_STATIC_ASSERT(sizeof(struct weft_clog2_header) == 24 && sizeof(struct weft_clog2_record) == 136);

/* Takes the value of the key at `*text`, and moves past both. NULL if it is another key. */
static const char *value_of(const char **text, const char *end, const char *key)
{
	if (*text >= end || strcmp(*text, key) != 0)
		return NULL;

	const char *value = *text + strlen(key) + 1;

	if (value >= end)
		return NULL;
	*text = value + strlen(value) + 1;
	return value;
}

static bool read_preamble(struct weft_clog2_scan *scan, const char *head)
{
	static const char *const keys[] = {WEFT_CLOG2_KEYS};
	const char *text = head + sizeof WEFT_CLOG2_VERSION, *values[WEFT_CLOG2_WORLD_SIZE + 1];
	guint64 block_size, world_size;

	for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
		if (!(values[i] = value_of(&text, head + WEFT_CLOG2_PREAMBLE_SIZE, keys[i])))
			return weft_window_fail(&scan->window, text - head, "the preamble lacks %s",
						keys[i]);
	if (!g_ascii_string_to_unsigned(values[WEFT_CLOG2_BLOCK_SIZE], 10,
					sizeof(struct weft_clog2_record), INT32_MAX, &block_size,
					NULL))
		return weft_window_fail(&scan->window, values[WEFT_CLOG2_BLOCK_SIZE] - head,
					"the block size is not a number that can hold a record");
	if (!g_ascii_string_to_unsigned(values[WEFT_CLOG2_WORLD_SIZE], 10, 0, WEFT_MOST_LOCATIONS,
					&world_size, NULL))
		return weft_window_fail(&scan->window, values[WEFT_CLOG2_WORLD_SIZE] - head,
					"the count of ranks is not a number up to %d",
					WEFT_MOST_LOCATIONS);
	scan->big_endian = g_str_has_prefix(values[WEFT_CLOG2_IS_BIG_ENDIAN], "TRUE");
	scan->finalised = g_str_has_prefix(values[WEFT_CLOG2_IS_FINALISED], "TRUE");
	scan->block_size = (uint32_t)block_size;
	scan->world_size = (uint32_t)world_size;
	return true;
}

bool weft_clog2_scan_open(struct weft_clog2_scan *scan, struct weft_input *input, GError **error)
{
	*scan = (struct weft_clog2_scan){0};
	if (!weft_window_open(&scan->window, input, error))
		return false;
	if (input->head_size < WEFT_CLOG2_PREAMBLE_SIZE)
		return weft_window_fail(&scan->window, input->head_size,
					"the file ends inside its preamble");
	return read_preamble(scan, input->head);
}

void weft_clog2_scan_rewind(struct weft_clog2_scan *scan)
{
	scan->next = WEFT_CLOG2_PREAMBLE_SIZE;
	scan->block_end = scan->next + scan->block_size;
	scan->ended = false;
}

static inline bool read_record(struct weft_clog2_scan *scan, struct weft_clog2_record *record)
{
	const uint8_t *bytes = weft_window_at(&scan->window, scan->next, sizeof record->header);

	if (!bytes)
		return false;

	uint32_t type = (uint32_t)weft_load(bytes + offsetof(struct weft_clog2_header, type), 4,
					    scan->big_endian);

	scan->offset = scan->next;
	if (G_UNLIKELY(type >= WEFT_CLOG2_TYPES))
		return weft_window_fail(&scan->window, scan->offset,
					"a record has the unknown type %d", (int32_t)type);

	size_t size = weft_clog2_record_size(type);

	scan->next += size;
	if (G_UNLIKELY(scan->next > scan->block_end))
		return weft_window_fail(&scan->window, scan->offset,
					"a record runs past the end of its block");
	if (!(bytes = weft_window_at(&scan->window, scan->offset, size)))
		return false;
	memcpy(record, bytes, size);
	if (scan->big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN))
		weft_clog2_swap(record, type);
	return true;
}

bool weft_clog2_scan_next(struct weft_clog2_scan *scan, struct weft_clog2_record *record)
{
	while (read_record(scan, record)) {
		if (G_LIKELY(record->header.type > WEFT_CLOG2_END_BLOCK))
			return true;
		if (record->header.type == WEFT_CLOG2_END_LOG) {
			/* Zeros, in a part that a dying job never wrote, look the same but for the
			 * time. */
			scan->ended = record->header.time != 0;
			return false;
		}
		scan->next = scan->block_end;
		scan->block_end += scan->block_size;
	}
	return false;
}
