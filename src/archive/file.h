/* The archive's frame and its own tables. docs/archive-format.md is the specification. */
#pragma once

#include "archive/model.h"

#define WEFT_ARCHIVE_MAGIC "\x89WEFT\r\n\x1a"

enum {
	WEFT_ARCHIVE_VERSION = 1
};

/* Header and trailer are little-endian. */
struct weft_file_header {
	char magic[8];
	uint64_t version;
};

struct weft_file_trailer {
	uint64_t directory_offset;
	uint64_t file_size;
	uint64_t tick_ns;
	uint32_t directory_crc;
	uint32_t crc; /* of the fields above */
};

/* A row of the directory, which is sorted by table, owner, first and number. */
struct weft_block {
	int64_t first, last; /* the least and greatest time, or other key, of its rows */
	int64_t number;      /* of its first row, among those of the same writer */
	int64_t offset;
	uint32_t size;
	uint32_t rows;
	uint32_t table;
	uint32_t owner;
	uint32_t crc;
	uint32_t writer; /* of unthinned messages: the owner of their digests */
};

/* Marks a span whose block was written before it ended. WEFT_LONG_SPANS has the whole of it. */
enum {
	WEFT_SPAN_LONG = 0x80
};

struct weft_long_span {
	int64_t number;
	struct weft_span span;
};

/* How long a region was a track's innermost within one bin of time. */
struct weft_summary {
	int64_t bin;
	int64_t ns;
	uint32_t region;
	uint32_t depth; /* only in WEFT_TIERS, where `ns` is how long it was open at that depth */
};

/* The sum of some of the records that one writer numbered `first` to `last`: the spans of a place
 * and a length, the events of a place, or the messages of a sender, a receiver and a size.
 * In WEFT_TIME_DIGESTS it is a place's total over the time of those spans' blocks. */
struct weft_digest {
	int64_t first, last;
	int64_t count;
	int64_t longest;
	int64_t ns;            /* a place's inclusive time, or the time that messages took */
	int64_t nested, inner; /* that, less its region_inclusive and its exclusive time */
	int64_t bytes;
	uint32_t subject, peer; /* a place and 0, or the sender and the receiver */
	uint32_t bucket;
};

/* Consecutive samples of one series. */
struct weft_run {
	int64_t first, last;    /* times */
	double least, greatest; /* of the finite values; the wrong way round if there is none */
	union weft_value value; /* the last */
};
