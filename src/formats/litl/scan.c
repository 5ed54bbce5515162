/* LiTL only appends, so every link leads forwards. Taking the nearest known chunk next therefore
 * reads the file in one sweep, and shows where a chunk stops that LiTL left without its end. */
#include "formats/litl/scan.h"

#include "archive/heap.h"
#include "archive/model.h"

#include <inttypes.h>

enum {
	LARGEST_PAYLOAD = 1 << 20
};

bool weft_litl_has_header(const char *head, size_t size)
{
	size_t length = strspn(head, "0123456789.");

	if (size < WEFT_LITL_GENERAL_SIZE || !g_ascii_isdigit(head[0]) || head[1] != '.' ||
	    length < strlen("0.1") || length >= WEFT_LITL_VERSION_SIZE)
		return false;
	return head[length] == '\0';
}

static uint64_t number(const struct weft_litl_scan *scan, const uint8_t *bytes, size_t size)
{
	return weft_load(bytes, size, scan->layout.big_endian);
}

/* Nothing in the file names its layout. Only the right one has the first body just after the
 * headers. Returns how many processes there are, or 0. */
static uint32_t find_layout(struct weft_litl_scan *scan)
{
	for (unsigned choice = 0; choice < 8; choice++) {
		size_t general =
			choice & 1 ? WEFT_LITL_PADDED_GENERAL_SIZE : WEFT_LITL_GENERAL_SIZE;
		size_t word = choice & 4 ? 4 : 8;
		const uint8_t *bytes =
			weft_window_at(&scan->window, 0, general + WEFT_LITL_PROCESS_SIZE(word));

		scan->layout = (struct weft_litl_layout){general, word, choice & 2};

		uint64_t count = bytes ? number(scan, bytes + WEFT_LITL_PROCESSES, 2) : 0;

		if (count > 0 && number(scan, bytes + general + WEFT_LITL_BODY(word), word) ==
					 general + count * WEFT_LITL_PROCESS_SIZE(word))
			return (uint32_t)count;
	}
	return 0;
}

static bool read_process_header(struct weft_litl_scan *scan, uint32_t index)
{
	size_t word = scan->layout.word;
	uint64_t offset = scan->layout.general_size + index * WEFT_LITL_PROCESS_SIZE(word);
	const uint8_t *bytes = weft_window_at(&scan->window, offset, WEFT_LITL_PROCESS_SIZE(word));

	if (!bytes)
		return weft_window_fail(&scan->window, offset, "the file ends inside its headers");

	struct weft_litl_process process = {
		.threads = (uint32_t)number(scan, bytes + WEFT_LITL_THREADS, 2),
		.buffer_size = (uint32_t)number(scan, bytes + WEFT_LITL_BUFFER_SIZE, 4),
		.start = MIN(number(scan, bytes + WEFT_LITL_BODY(word), word), scan->window.size),
		.end = scan->window.size};

	memcpy(process.name, bytes, WEFT_LITL_NAME_SIZE);
	if (index > 0) {
		struct weft_litl_process *last =
			&g_array_index(scan->processes, struct weft_litl_process, index - 1);

		if (process.start < last->start)
			return weft_window_fail(&scan->window, offset,
						"a process begins before the one that it follows");
		last->end = process.start;
	}
	g_array_append_val(scan->processes, process);
	return true;
}

bool weft_litl_scan_open(struct weft_litl_scan *scan, struct weft_input *input, GError **error)
{
	*scan = (struct weft_litl_scan){
		.processes = g_array_new(FALSE, FALSE, sizeof(struct weft_litl_process)),
		.tids = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
		.ahead = weft_heap_new()};
	if (!weft_window_open(&scan->window, input, error))
		return false;
	memcpy(scan->version, input->head, WEFT_LITL_VERSION_SIZE);
	memcpy(scan->sysinfo, input->head + WEFT_LITL_SYSINFO, WEFT_LITL_SYSINFO_SIZE);

	uint32_t count = find_layout(scan);

	if (count == 0 &&
	    scan->window.size < WEFT_LITL_PADDED_GENERAL_SIZE + WEFT_LITL_PROCESS_SIZE(8))
		weft_window_fail(&scan->window, scan->window.size,
				 "the file ends inside its headers");
	else if (count == 0)
		weft_window_fail(
			&scan->window, WEFT_LITL_PROCESSES,
			"these headers of LiTL %s are damaged, or in neither the layout of "
			"0.1.9 nor that of 0.2.0; try the litl_print of that version",
			scan->version);
	for (uint32_t i = 0; i < count && read_process_header(scan, i);)
		i++;
	return !scan->window.error || weft_window_close(&scan->window, error);
}

bool weft_litl_scan_close(struct weft_litl_scan *scan, GError **error)
{
	g_array_unref(scan->processes);
	g_array_unref(scan->tids);
	g_array_unref(scan->ahead);
	return weft_window_close(&scan->window, error);
}

/* Notes where a thread goes on, or where a table lies if that is WEFT_NONE. The link stands just
 * before `from`. Returns its target, or 0 if that is not in the file. */
static uint64_t follow(struct weft_litl_scan *scan, uint64_t link, uint64_t from, uint32_t thread)
{
	const struct weft_litl_process *process = scan->process;

	if (link == 0 || link >= process->end - process->start) {
		scan->broken_threads += thread != WEFT_NONE;
		return 0;
	}
	if (process->start + link < from)
		return weft_window_fail(&scan->window, from - scan->layout.word,
					"an offset leads back to byte %" PRIu64
					", which would make a loop",
					process->start + link);
	weft_heap_push(scan->ahead,
		       (struct weft_heap_entry){(int64_t)(process->start + link), thread, NULL});
	return process->start + link;
}

void weft_litl_scan_process(struct weft_litl_scan *scan, uint32_t index)
{
	const struct weft_litl_process *process =
		&g_array_index(scan->processes, struct weft_litl_process, index);
	size_t size = WEFT_LITL_PAIR_SIZE(scan->layout.word);
	const uint8_t *pair;

	scan->process = process;
	scan->thread = WEFT_NONE;
	scan->timed = false;
	scan->offset = process->start;
	g_array_set_size(scan->tids, 0);
	g_array_set_size(scan->ahead, 0);
	for (uint64_t offset = process->start, table = offset;
	     offset && scan->tids->len < process->threads && offset + size <= process->end &&
	     (pair = weft_window_at(&scan->window, offset, size));) {
		uint64_t tid = weft_litl_word(&scan->layout, pair, 0);
		uint64_t link = weft_litl_word(&scan->layout, pair, 1);

		offset += size;
		if (tid == 0) {
			table = offset = follow(scan, link, offset, WEFT_NONE);
			continue;
		}
		/* A chunk may lie before the further table that lists it. */
		follow(scan, link, table == process->start ? offset : process->start,
		       scan->tids->len);
		g_array_append_val(scan->tids, tid);
	}
	scan->broken_threads += process->threads - scan->tids->len;
}

static bool next_chunk(struct weft_litl_scan *scan)
{
	while (scan->thread == WEFT_NONE) {
		const struct weft_heap_entry *next = weft_heap_top(scan->ahead);

		if (!next || scan->window.error)
			return false;
		scan->offset = (uint64_t)next->key;
		scan->thread = (uint32_t)next->tie;
		weft_heap_pop(scan->ahead);
		next = weft_heap_top(scan->ahead);
		scan->limit = next ? (uint64_t)next->key : scan->process->end;
	}
	return true;
}

static inline const uint8_t *in_chunk(struct weft_litl_scan *scan, size_t size)
{
	return size <= scan->limit - scan->offset
		       ? weft_window_at(&scan->window, scan->offset, size)
		       : NULL;
}

/* False unless a whole event lies at the offset. */
static inline bool read_event(struct weft_litl_scan *scan, struct weft_litl_event *event)
{
	size_t word = scan->layout.word;
	const uint8_t *bytes = in_chunk(scan, WEFT_LITL_PAYLOAD(word, WEFT_LITL_REGULAR));

	if (!bytes)
		return false;
	*event = (struct weft_litl_event){
		.offset = scan->offset,
		.time = weft_litl_word(&scan->layout, bytes, 0),
		.thread = scan->thread,
		.code = (uint32_t)number(scan, bytes + WEFT_LITL_CODE(word), 4),
		.type = bytes[WEFT_LITL_TYPE(word)],
		.count = bytes[WEFT_LITL_COUNT(word)]};
	/* A file system may fill what a dying job never wrote with zeros. */
	if (G_UNLIKELY(!(event->time | event->code | event->type | event->count)) && scan->timed)
		return false;
	scan->timed |= event->time != 0;
	if (event->code == WEFT_LITL_LINK_CODE) {
		event->type = WEFT_LITL_REGULAR;
		event->count = 1;
	}
	if (G_UNLIKELY(event->type >= WEFT_LITL_TYPES))
		return weft_window_fail(&scan->window, scan->offset,
					"an event has the unknown type %u", event->type);

	size_t head = WEFT_LITL_PAYLOAD(word, event->type), size = event->count * word;

	if (event->type != WEFT_LITL_REGULAR) {
		if (!(bytes = in_chunk(scan, head)))
			return false;
		size = event->count = (uint32_t)number(scan, bytes + WEFT_LITL_COUNT(word), 4);
		if (size > LARGEST_PAYLOAD)
			return weft_window_fail(&scan->window, scan->offset,
						"an event holds %zu bytes, and the limit is %d",
						size, LARGEST_PAYLOAD);
	}
	if (!(bytes = in_chunk(scan, head + size)))
		return false;
	event->payload = bytes + head;
	scan->offset += head + size;
	return true;
}

bool weft_litl_scan_next(struct weft_litl_scan *scan, struct weft_litl_event *event)
{
	for (; next_chunk(scan); scan->thread = WEFT_NONE) {
		if (!read_event(scan, event)) {
			scan->broken_threads++;
			continue;
		}
		if (G_LIKELY(event->code != WEFT_LITL_LINK_CODE))
			return true;

		uint64_t link = weft_litl_word(&scan->layout, event->payload, 0);

		if (link != 0)
			follow(scan, link, scan->offset, scan->thread);
	}
	return false;
}
