/* The bytes of a LiTL file. Needs libc alone.
 *
 * A file is a general header, a header for each process, and a body for each. A body holds thread
 * tables and chunks of events; offsets in it count from its start. Nothing is aligned, and numbers
 * are in the order of the host that wrote them. A word has 8 bytes, or 4 in a 32-bit build. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct weft_litl_layout {
	size_t general_size, word;
	bool big_endian;
};

/* The general header, by offset. Texts are padded with NULs. */
enum {
	WEFT_LITL_VERSION_SIZE = 8,
	WEFT_LITL_SYSINFO = 8,
	WEFT_LITL_SYSINFO_SIZE = 128,
	WEFT_LITL_PROCESSES = 136, /* 2 bytes */
	WEFT_LITL_GENERAL_SIZE = 138,
	WEFT_LITL_PADDED_GENERAL_SIZE = 144, /* in later builds of 0.2.0 */
};

/* A process's header, by offset. */
enum {
	WEFT_LITL_NAME_SIZE = 256,
	WEFT_LITL_THREADS = 256,       /* 2 bytes */
	WEFT_LITL_FIRST_THREADS = 258, /* 2 bytes: how many are in the first table */
	WEFT_LITL_BUFFER_SIZE = 260,   /* 4 bytes: no chunk holds more bytes of events */
	WEFT_LITL_BODY_SIZE = 264,     /* a word: 0 unless the file was merged or split */
};

#define WEFT_LITL_BODY(word) (WEFT_LITL_BODY_SIZE + (word))
#define WEFT_LITL_PROCESS_SIZE(word) (WEFT_LITL_BODY_SIZE + 2 * (word))

/* A thread table lists pairs of words: a thread's id, and its first chunk. A pair with id 0 ends
 * it, and leads to a further table unless its offset is 0 too. */
#define WEFT_LITL_PAIR_SIZE(word) (2 * (word))

/* An event is a word of time in nanoseconds, 4 bytes of code, 1 of type, and what the type says. */
enum weft_litl_type {
	WEFT_LITL_REGULAR, /* 1 byte of count, and so many words */
	WEFT_LITL_RAW,     /* 4 bytes of size, and a text with its NUL */
	WEFT_LITL_PACKED,  /* 4 bytes of size, and values of no stated type */
	WEFT_LITL_TYPES,
};

#define WEFT_LITL_CODE(word) (word)
#define WEFT_LITL_TYPE(word) ((word) + 4)
#define WEFT_LITL_COUNT(word) ((word) + 5)
#define WEFT_LITL_PAYLOAD(word, type) ((word) + ((type) == WEFT_LITL_REGULAR ? 6 : 9))

enum {
	/* Ends a chunk: a regular event whose one word is the thread's next chunk, or 0. */
	WEFT_LITL_LINK_CODE = 13,
	WEFT_LITL_MOST_PARAMETERS = 10,     /* that LiTL's own structures have room for */
	WEFT_LITL_MOST_LISTED = UINT16_MAX, /* processes in a file, and threads in a process */
	/* LiTL's reader keeps an event's size in 16 bits. */
	WEFT_LITL_LARGEST_PAYLOAD = UINT16_MAX - WEFT_LITL_PAYLOAD(8, WEFT_LITL_RAW),
};
