/* Reads a track block by block, each whole in itself. */
#pragma once

#include "archive/archive.h"
#include "archive/store.h"

/* A block accounts for the time from its first span's start to that of the next block. */
typedef struct weft_span_reader {
	const struct weft_archive *archive;
	uint32_t track;
	struct weft_blocks blocks;

	/* Of the block loaded last: */
	struct weft_span *spans;
	uint32_t count;
	int64_t number; /* of spans[0] */
	int64_t from, to;
	GArray *ancestors; /* the weft_long_spans around spans[0], outermost first */

	uint32_t capacity;
	uint32_t next_long; /* among the track's long spans */
} weft_span_reader_t;

struct weft_span_reader weft_span_reader_open(const struct weft_archive *archive, uint32_t track);
void weft_span_reader_close(struct weft_span_reader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(weft_span_reader_t, weft_span_reader_close)

/* The first block that a window from `time` needs. */
uint32_t weft_span_reader_seek(const struct weft_span_reader *reader, int64_t time);

/* Where a block's share of time ends. */
int64_t weft_span_reader_block_end(const struct weft_span_reader *reader, uint32_t block);

/* Afterwards no span is deeper than its predecessor's child. */
bool weft_span_reader_load(struct weft_span_reader *reader, uint32_t block, GError **error);

/* Makes a block's spans one by one, for loops to which storing them would be the main cost. */
struct weft_span_scan {
	struct weft_residuals place, depths, duration, gap, idle, calls, flags;
	const uint32_t *positions;
	uint64_t tick_ns;
	uint64_t start, end; /* of the last span, as stored */
	uint32_t depth;      /* likewise */
	uint32_t levels;
	bool plain; /* no span is nested, folded or flagged */
};

/* Loads all but `spans`. The scan is valid until the thread reads another block of any table. */
bool weft_span_reader_scan(struct weft_span_reader *reader, uint32_t block,
			   struct weft_span_scan *scan, GError **error);

/* The whole of a span that has WEFT_SPAN_LONG, or NULL on damage. */
const struct weft_span *weft_span_reader_complete(struct weft_span_reader *reader, uint32_t index);

/* Takes indices from 0 up, and fails on damage. `plain` is a constant, and true only if the
 * scan's is. */
static inline __attribute__((always_inline)) bool
weft_span_scan_next(struct weft_span_scan *scan, struct weft_span_reader *reader, uint32_t index,
		    bool plain, struct weft_span *span)
{
	uint32_t position = scan->positions[index];
	uint32_t depth = plain ? 0 : (uint32_t)weft_residual(scan->depths, position);

	if (G_UNLIKELY(!plain && (depth > scan->depth + 1 || depth >= scan->levels)))
		return false;
	scan->start = (!plain && depth > scan->depth ? scan->start : scan->end) +
		      weft_residual(scan->gap, position) * scan->tick_ns;
	scan->end = scan->start + weft_residual(scan->duration, position) * scan->tick_ns;
	scan->depth = depth;
	*span = (struct weft_span){
		.start = (int64_t)scan->start,
		.end = (int64_t)scan->end,
		.idle = plain ? 0 : (int64_t)(weft_residual(scan->idle, position) * scan->tick_ns),
		.place = (uint32_t)weft_residual(scan->place, index),
		.calls = (uint32_t)weft_residual(scan->calls, position),
		.depth = depth,
		.flags = plain ? 0 : (uint32_t)weft_residual(scan->flags, position)};
	if (G_UNLIKELY(span->flags & WEFT_SPAN_LONG)) {
		const struct weft_span *whole = weft_span_reader_complete(reader, index);

		if (!whole || whole->depth != depth)
			return false;
		*span = *whole;
	}
	return span->end >= span->start;
}
