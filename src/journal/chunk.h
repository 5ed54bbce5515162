/* A journal is a set of chunks. The .log file holds finished ones back to back; the .live file is
 * an array of slots, each holding the chunk that a stream is filling. Host byte order. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define WEFT_CHUNK_MAGIC 0x314a4657U /* "WFJ1": the last byte is the journal's version */

enum {
	WEFT_SLOT_SIZE = 256 * 1024,
	WEFT_DEFINITION_STREAM = 0, /* threads are streams 1, 2, ... and never share a number */
};

/* The recorder's clock and the system's two, read at one moment. */
struct weft_clock_sample {
	uint64_t ticks;
	int64_t monotonic_ns;
	int64_t realtime_ns;
};

/* To reuse a slot: append it to the log, zero `size`, and only then change the other fields. So a
 * kill leaves each chunk in the log, in its slot or in both. */
struct weft_chunk {
	uint32_t magic;
	uint32_t size;     /* bytes of data[] that a reader may trust; stored last, with release */
	uint64_t checksum; /* weft_chunk_checksum(), in the log only */
	uint32_t stream;
	uint32_t sequence;    /* counts from 0 in each stream, with no holes */
	uint64_t start_ticks; /* what the first record's time is relative to */
	uint64_t lost;        /* records that came after data[] and found no room: a gap */
	uint32_t refused;     /* records of signal handlers that interrupted the recorder */
	uint32_t clock_index; /* which of clock[] is whole; the other may be half written */
	struct weft_clock_sample clock[2];
	uint32_t data[];
};

enum {
	WEFT_CHUNK_CAPACITY = WEFT_SLOT_SIZE - sizeof(struct weft_chunk)
};

/* Covers everything from `stream` to the end of the data, and the size. */
uint64_t weft_chunk_checksum(const struct weft_chunk *chunk);
