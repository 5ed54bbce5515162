/* The records of a thread's stream, in 32-bit words.
 *
 * Programs repeat themselves, so all of an event but its time is a *shape*: a few 64-bit words that
 * a chunk spells out once and files under a code. An event is then one word, the code and the ticks
 * since the last event, followed by the operands that its shape calls for. Every chunk starts with
 * no shapes, and a code may be given a new shape at any point. */
#pragma once

#include <stdint.h>

enum {
	WEFT_DELTA_BITS = 21, /* a word is code << WEFT_DELTA_BITS | low bits */
	WEFT_SHAPE_CODES = 1024,
	/* Low bits: word count * WEFT_SHAPE_CODES + code. The shape follows, unaligned. */
	WEFT_CODE_SHAPE = WEFT_SHAPE_CODES,
	/* 64 bits of absolute ticks follow, never below the last event's. */
	WEFT_CODE_TIME,
	WEFT_MAX_SHAPE_WORDS = 8,
	WEFT_MOST_FOLDS = 8, /* whose times may overlap */
};

/* An event that enters does so before its type takes effect; one that leaves, after. */
enum weft_step {
	WEFT_STAY,
	WEFT_ENTER, /* the shape's second word is the call site; the type's words come after it */
	WEFT_LEAVE,
};

enum weft_event_type {
	/* An annotated region. Leaving names the region too. */
	WEFT_EVENT_REGION = 1,
	WEFT_EVENT_MARK,
	WEFT_EVENT_COUNTER, /* two operands: the bits of a double, low half first */
	WEFT_EVENT_PAUSE,
	WEFT_EVENT_RESUME,
	WEFT_EVENT_THREAD_END,
	WEFT_EVENT_FIRST_MPI = 16, /* see mpi_events.h */
};

/* A shape's first word. `operands` counts 32-bit words, at most 3; `flags` has 20 bits. */
#define WEFT_HEAD(type, step, operands, flags, name)                                               \
	((uint64_t)(type) | (uint64_t)(step) << 8 | (uint64_t)(operands) << 10 |                   \
	 (uint64_t)(flags) << 12 | (uint64_t)(name) << 32)
#define WEFT_HEAD_TYPE(head) ((unsigned)(head)&0xff)
#define WEFT_HEAD_STEP(head) ((unsigned)(head) >> 8 & 3)
#define WEFT_HEAD_OPERANDS(head) ((unsigned)(head) >> 10 & 3)
#define WEFT_HEAD_FLAGS(head) ((uint32_t)(head) >> 12)
#define WEFT_HEAD_NAME(head) ((uint32_t)((head) >> 32))

/* A stored call site is module id << WEFT_SITE_BITS | return address less the module's load bias.
 * Module 0 stands for code outside any module, with the address as it was. */
enum {
	WEFT_SITE_BITS = 48
};

/* Two 32-bit values in one shape word. */
#define WEFT_PAIR(low, high) ((uint64_t)(uint32_t)(low) | (uint64_t)(uint32_t)(high) << 32)
#define WEFT_PAIR_LOW(word) ((int32_t)(uint32_t)(word))
#define WEFT_PAIR_HIGH(word) ((int32_t)(uint32_t)((word) >> 32))
