/* Reads a LiTL file's headers, and its events in the order in which they lie. */
#pragma once

#include "formats/kit/endian.h"
#include "formats/kit/window.h"
#include "formats/litl/layout.h"

struct weft_litl_process {
	char name[WEFT_LITL_NAME_SIZE + 1];
	uint32_t threads, buffer_size;
	uint64_t start, end; /* of its body */
};

struct weft_litl_event {
	uint64_t offset, time;
	uint32_t thread; /* its place in the process's tables */
	uint32_t code;
	enum weft_litl_type type;
	uint32_t count;         /* of words in a regular event, else of bytes */
	const uint8_t *payload; /* valid until the next event */
};

struct weft_litl_scan {
	struct weft_window window; /* which keeps any failure */
	struct weft_litl_layout layout;
	char version[WEFT_LITL_VERSION_SIZE + 1], sysinfo[WEFT_LITL_SYSINFO_SIZE + 1];
	GArray *processes;
	int64_t broken_threads; /* whose events are missing, or stop without an end */

	/* Of the process that is being read. */
	const struct weft_litl_process *process;
	GArray *tids;  /* uint64_t */
	GArray *ahead; /* a heap of the chunks and tables that are known to lie further on */
	uint64_t offset, limit;
	uint32_t thread; /* WEFT_NONE between chunks */
	bool timed;      /* LiTL can run without a clock, and then all times are 0 */
};

/* Whether the bytes begin with a version and a line about the system. */
bool weft_litl_has_header(const char *head, size_t size);

/* Close it even if this fails. */
bool weft_litl_scan_open(struct weft_litl_scan *scan, struct weft_input *input, GError **error);
bool weft_litl_scan_close(struct weft_litl_scan *scan, GError **error);

/* Reads a process's thread tables, and goes to its first event. */
void weft_litl_scan_process(struct weft_litl_scan *scan, uint32_t index);

/* False at the end of the process, and on failure. */
bool weft_litl_scan_next(struct weft_litl_scan *scan, struct weft_litl_event *event);

static inline uint64_t weft_litl_word(const struct weft_litl_layout *layout, const uint8_t *words,
				      size_t index)
{
	return layout->word == 8 ? weft_load(words + 8 * index, 8, layout->big_endian)
				 : weft_load(words + 4 * index, 4, layout->big_endian);
}
