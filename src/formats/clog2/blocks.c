#include "formats/clog2/blocks.h"

#include "formats/kit/endian.h"

#include <inttypes.h>

enum {
	BLOCK_SIZE = 65536,
	BUFFERED_BLOCKS = 128,
};

static void add_zeros(struct weft_sink *sink, size_t size)
{
	memset(weft_encode_room(sink->out, size), 0, size);
}

static size_t room_left(const struct weft_sink *sink)
{
	return BLOCK_SIZE - (weft_sink_offset(sink) - WEFT_CLOG2_PREAMBLE_SIZE) % BLOCK_SIZE;
}

static inline void append(struct weft_sink *sink, struct weft_clog2_record *record)
{
	enum weft_clog2_type type = record->header.type;

	if (G_BYTE_ORDER != G_BIG_ENDIAN)
		weft_clog2_swap(record, type);
	weft_encode_bytes(sink->out, record, weft_clog2_record_size(type));
}

static void end_block(struct weft_sink *sink, enum weft_clog2_type type, double time)
{
	size_t rest = room_left(sink) - weft_clog2_record_size(type);

	append(sink, &(struct weft_clog2_record){.header = {.time = time, .type = type}});
	add_zeros(sink, rest);
	weft_sink_drain(sink);
}

void weft_clog2_blocks_begin(struct weft_sink *sink)
{
	add_zeros(sink, WEFT_CLOG2_PREAMBLE_SIZE);
}

void weft_clog2_put(struct weft_sink *sink, const void *record)
{
	const struct weft_clog2_header *header = record;
	size_t size = weft_clog2_record_size(header->type);
	struct weft_clog2_record copy;

	if (size + sizeof *header > room_left(sink))
		end_block(sink, WEFT_CLOG2_END_BLOCK, header->time);
	append(sink, memcpy(&copy, record, size));
}

static void add_token(GString *preamble, const char *text)
{
	g_string_append_len(preamble, text, (gssize)strlen(text) + 1);
}

static void add_number(GString *preamble, int64_t number)
{
	g_string_append_printf(preamble, "%" PRId64 "%c", number, '\0');
}

static void write_preamble(struct weft_sink *sink, struct weft_clog2_counts counts, uint64_t table)
{
	static const char *const keys[] = {WEFT_CLOG2_KEYS};
	const int64_t numbers[G_N_ELEMENTS(keys)] = {[WEFT_CLOG2_BLOCK_SIZE] = BLOCK_SIZE,
						     BUFFERED_BLOCKS,
						     counts.ranks,
						     counts.threads,
						     0,
						     WEFT_CLOG2_USER_EVENTS,
						     WEFT_CLOG2_KNOWN_SOLO_EVENTS,
						     WEFT_CLOG2_USER_SOLO_EVENTS,
						     WEFT_CLOG2_USER_STATES,
						     counts.states,
						     0,
						     counts.solo_events,
						     (int64_t)(table / WEFT_CLOG2_TABLE_UNIT)};
	g_autoptr(GString) preamble = g_string_new(NULL);

	add_token(preamble, WEFT_CLOG2_VERSION);
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		add_token(preamble, keys[i]);
		if (i < WEFT_CLOG2_BLOCK_SIZE)
			add_token(preamble, WEFT_CLOG2_TRUE);
		else
			add_number(preamble, numbers[i]);
	}
	add_number(preamble, WEFT_CLOG2_TABLE_UNIT);
	add_number(preamble, (int64_t)(table % WEFT_CLOG2_TABLE_UNIT));
	weft_sink_patch(sink, 0, preamble->str, preamble->len);
}

static void add_integer(struct weft_sink *sink, uint32_t value)
{
	weft_store(weft_encode_room(sink->out, sizeof value), sizeof value, true, value);
}

void weft_clog2_blocks_end(struct weft_sink *sink, struct weft_clog2_counts counts,
			   const GArray *table)
{
	end_block(sink, WEFT_CLOG2_END_LOG, WEFT_CLOG2_END_TIME);
	write_preamble(sink, counts, weft_sink_offset(sink));
	add_integer(sink, table->len);
	for (guint i = 0; i < table->len; i++) {
		const struct weft_clog2_table_entry *entry =
			&g_array_index(table, struct weft_clog2_table_entry, i);

		weft_encode_bytes(sink->out, &entry->uuid, sizeof entry->uuid);
		add_integer(sink, entry->id);
		add_integer(sink, entry->kind);
		weft_sink_drain(sink);
	}
}
