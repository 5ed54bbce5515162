#include "recorder/define.h"

#include "recorder/clock.h"
#include "recorder/filter.h"
#include "recorder/journal.h"
#include "recorder/process.h"
#include "recorder/recorder.h"
#include "recorder/sample.h"

#include <string.h>

enum {
	MAX_UTF8_TAIL = 3
};

static struct weft_chunk *chunk;
static bool mapped, exited;

void weft_define_start(struct weft_chunk *slot, bool slot_is_mapped)
{
	chunk = slot;
	mapped = slot_is_mapped;
	exited = false;
	if (chunk)
		weft_journal_start_stream(chunk, WEFT_DEFINITION_STREAM, weft_process.start.ticks);
}

size_t weft_text_length(const char *text)
{
	size_t length = strnlen(text, WEFT_MAX_TEXT - 1);

	for (int i = 0; i < MAX_UTF8_TAIL && ((unsigned char)text[length] & 0xc0) == 0x80; i++)
		length--;
	return length;
}

static bool append(enum weft_definition_type type, const void *fields, size_t size,
		   const char *text)
{
	size_t length = text ? weft_text_length(text) : 0;
	size_t total = (sizeof(struct weft_definition) + size + length + 1 + 7) / 8 * 8;
	struct weft_definition header = {.type = type, .size = (uint32_t)total};
	char *record = (char *)chunk->data + chunk->size;

	if (chunk->lost || total > WEFT_CHUNK_CAPACITY - chunk->size)
		return false;
	weft_journal_retract();
	memset(record, 0, total);
	memcpy(record, &header, sizeof header);
	if (fields)
		memcpy(record + sizeof header, fields, size);
	if (text)
		memcpy(record + sizeof header + size, text, length);
	__atomic_store_n(&chunk->size, chunk->size + header.size, __ATOMIC_RELEASE);
	return true;
}

bool weft_define_flush(void)
{
	return (!chunk->size && !chunk->lost) || weft_journal_flush(chunk, weft_clock());
}

bool weft_define_persist(void)
{
	return mapped || weft_define_flush();
}

bool weft_define_locked(enum weft_definition_type type, const void *fields, size_t size,
			const char *text)
{
	return append(type, fields, size, text) ||
	       (weft_define_flush() && append(type, fields, size, text));
}

void weft_define_or_lose(enum weft_definition_type type, const void *fields, size_t size,
			 const char *text)
{
	if (!weft_define_locked(type, fields, size, text))
		chunk->lost++;
}

void weft_define_if_room(enum weft_definition_type type, const char *text)
{
	if (chunk)
		append(type, NULL, 0, text);
}

void weft_define_exit(uint64_t lost)
{
	struct weft_exit_definition end = {weft_clock(), lost};

	if (!exited)
		exited = weft_define_locked(WEFT_DEFINE_EXIT, &end, sizeof end, NULL);
	weft_clock_stamp(chunk);
}

void weft_define_tentative_exit(uint64_t lost)
{
	struct weft_exit_definition end = {weft_clock(), lost};

	if (exited || !weft_define_flush() || !append(WEFT_DEFINE_EXIT, &end, sizeof end, NULL))
		return;
	weft_journal_append_tentatively(chunk);
	__atomic_store_n(&chunk->size, 0, __ATOMIC_RELEASE);
}

void weft_define(enum weft_definition_type type, const void *fields, size_t size, const char *text)
{
	if (!weft_recorder_enabled())
		return;

	struct weft_guard guard = weft_process_lock();

	if (weft_journal_open()) {
		weft_define_or_lose(type, fields, size, text);
		if (type == WEFT_DEFINE_RANK && fields)
			weft_filter_learn_rank(((const struct weft_rank_definition *)fields)->rank);
		weft_define_persist();
	}
	weft_process_unlock(guard);
}
