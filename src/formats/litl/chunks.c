#include "formats/litl/chunks.h"

#include "formats/kit/endian.h"

enum {
	WORD = 8,
	LINK_SIZE = WEFT_LITL_PAYLOAD(WORD, WEFT_LITL_REGULAR) + WORD,
};

static void store(char *bytes, size_t size, uint64_t value)
{
	weft_store(bytes, size, G_BYTE_ORDER == G_BIG_ENDIAN, value);
}

static void patch(struct weft_litl_chunks *chunks, uint64_t offset, size_t size, uint64_t value)
{
	char bytes[WORD];

	store(bytes, size, value);
	weft_sink_patch(chunks->sink, offset, bytes, size);
}

static char *add_zeros(struct weft_sink *sink, size_t size)
{
	return memset(weft_encode_room(sink->out, size), 0, size);
}

static uint64_t process_header(const struct weft_litl_chunks *chunks)
{
	return WEFT_LITL_GENERAL_SIZE + (chunks->processes - 1) * WEFT_LITL_PROCESS_SIZE(WORD);
}

struct weft_litl_chunks weft_litl_chunks_open(struct weft_sink *sink, const char *version,
					      const char *sysinfo, uint32_t processes)
{
	char *header =
		add_zeros(sink, WEFT_LITL_GENERAL_SIZE + processes * WEFT_LITL_PROCESS_SIZE(WORD));

	g_strlcpy(header, version, WEFT_LITL_VERSION_SIZE);
	g_strlcpy(header + WEFT_LITL_SYSINFO, sysinfo, WEFT_LITL_SYSINFO_SIZE);
	store(header + WEFT_LITL_PROCESSES, 2, processes);
	return (struct weft_litl_chunks){.sink = sink};
}

static inline char *add_event(struct weft_sink *sink, uint64_t time, uint32_t code,
			      enum weft_litl_type type, size_t size)
{
	char *event = weft_encode_room(sink->out, size);

	store(event, WORD, time);
	store(event + WEFT_LITL_CODE(WORD), 4, code);
	event[WEFT_LITL_TYPE(WORD)] = (char)type;
	return event;
}

static void end_chunk(struct weft_litl_chunks *chunks, bool goes_on)
{
	if (!chunks->chunk)
		return;

	char *link = add_event(chunks->sink, 0, WEFT_LITL_LINK_CODE, WEFT_LITL_REGULAR, LINK_SIZE);

	chunks->chunk = goes_on ? weft_sink_offset(chunks->sink) : 0;
	link[WEFT_LITL_COUNT(WORD)] = 1;
	store(link + LINK_SIZE - WORD, WORD, goes_on ? chunks->chunk - chunks->body : 0);
}

void weft_litl_chunks_close(struct weft_litl_chunks *chunks)
{
	if (!chunks->body)
		return;
	end_chunk(chunks, false);
	patch(chunks, process_header(chunks) + WEFT_LITL_BUFFER_SIZE, 4, chunks->buffer_size);
	patch(chunks, process_header(chunks) + WEFT_LITL_BODY_SIZE, WORD,
	      weft_sink_offset(chunks->sink) - chunks->body);
	chunks->body = 0;
}

void weft_litl_begin_process(struct weft_litl_chunks *chunks, const char *name, uint32_t threads,
			     uint32_t buffer_size)
{
	char header[WEFT_LITL_PROCESS_SIZE(WORD)] = {0};

	weft_litl_chunks_close(chunks);
	chunks->processes++;
	chunks->threads = 0;
	chunks->buffer_size = buffer_size;
	chunks->body = weft_sink_offset(chunks->sink);
	g_strlcpy(header, name, WEFT_LITL_NAME_SIZE);
	store(header + WEFT_LITL_THREADS, 2, threads);
	store(header + WEFT_LITL_FIRST_THREADS, 2, threads);
	store(header + WEFT_LITL_BODY(WORD), WORD, chunks->body);
	weft_sink_patch(chunks->sink, process_header(chunks), header, sizeof header);
	add_zeros(chunks->sink, (threads + 1) * WEFT_LITL_PAIR_SIZE(WORD));
}

void weft_litl_begin_thread(struct weft_litl_chunks *chunks, uint64_t tid)
{
	uint64_t pair = chunks->body + chunks->threads++ * WEFT_LITL_PAIR_SIZE(WORD);

	end_chunk(chunks, false);
	chunks->chunk = weft_sink_offset(chunks->sink);
	patch(chunks, pair, WORD, tid);
	patch(chunks, pair + WORD, WORD, chunks->chunk - chunks->body);
}

static inline char *add_to_chunk(struct weft_litl_chunks *chunks, uint64_t time, uint32_t code,
				 enum weft_litl_type type, size_t payload)
{
	size_t size = WEFT_LITL_PAYLOAD(WORD, type) + payload;
	uint64_t used = weft_sink_offset(chunks->sink) - chunks->chunk;

	if (G_UNLIKELY(used + size >= chunks->buffer_size)) {
		chunks->buffer_size = MAX(chunks->buffer_size, size);
		if (used > 0)
			end_chunk(chunks, true);
	}
	weft_sink_drain(chunks->sink);
	return add_event(chunks->sink, time, code, type, size);
}

void weft_litl_put_words(struct weft_litl_chunks *chunks, uint64_t time, uint32_t code,
			 const uint64_t *words, size_t count)
{
	char *event = add_to_chunk(chunks, time, code, WEFT_LITL_REGULAR, count * WORD);

	event[WEFT_LITL_COUNT(WORD)] = (char)count;
	memcpy(event + WEFT_LITL_PAYLOAD(WORD, WEFT_LITL_REGULAR), words, count * WORD);
}

void weft_litl_put_bytes(struct weft_litl_chunks *chunks, uint64_t time, uint32_t code,
			 enum weft_litl_type type, const void *bytes, size_t size)
{
	char *event = add_to_chunk(chunks, time, code, type, size);

	store(event + WEFT_LITL_COUNT(WORD), 4, size);
	memcpy(event + WEFT_LITL_PAYLOAD(WORD, type), bytes, size);
}
