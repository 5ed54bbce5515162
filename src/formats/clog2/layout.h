/* The bytes of a CLOG2 file, version 2.44. Needs libc alone.
 *
 * A file is a preamble of text, blocks of records, and a table of communicators. A merged file is
 * big-endian and sorted by time; the file of one rank has its host's order. Integers have 4 bytes,
 * and texts are padded with NULs. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define WEFT_CLOG2_FAMILY "CLOG-"
#define WEFT_CLOG2_VERSION WEFT_CLOG2_FAMILY "02.44"

/* The preamble is the version, then keys and values in this order, each ending in a NUL. */
#define WEFT_CLOG2_KEYS                                                                            \
	"is_big_endian=", "is_finalzed=", "block_size=", "num_buffered_blocks=",                   \
		"max_comm_world_size=", "max_thread_count=", "known_eventID_start=",               \
		"user_eventID_start=", "known_solo_eventID_start=", "user_solo_eventID_start=",    \
		"known_stateID_count=", "user_stateID_count=", "known_solo_eventID_count=",        \
		"user_solo_eventID_count=", "commtable_fptr="
#define WEFT_CLOG2_TRUE "TRUE "

/* The first keys, by place. */
enum {
	WEFT_CLOG2_IS_BIG_ENDIAN,
	WEFT_CLOG2_IS_FINALISED,
	WEFT_CLOG2_BLOCK_SIZE,
	WEFT_CLOG2_BUFFERED_BLOCKS,
	WEFT_CLOG2_WORLD_SIZE,
};

enum {
	WEFT_CLOG2_PREAMBLE_SIZE = 1024,
	/* The last key has three values: the table is at the first * this one + the third. */
	WEFT_CLOG2_TABLE_UNIT = 1 << 30,
	WEFT_CLOG2_USER_STATES = 300, /* where each kind of id begins; those below are MPE's own */
	WEFT_CLOG2_USER_EVENTS = 600,
	WEFT_CLOG2_FLUSH_STATE = 280,
	WEFT_CLOG2_KNOWN_SOLO_EVENTS = -10,
	WEFT_CLOG2_USER_SOLO_EVENTS = 5000,
	WEFT_CLOG2_NULL_COMMUNICATOR = -999999999,
	WEFT_CLOG2_END_TIME = 100000000,
};

enum weft_clog2_type {
	WEFT_CLOG2_END_LOG,
	WEFT_CLOG2_END_BLOCK, /* the next record is at the start of the next block */
	WEFT_CLOG2_STATE_DEFINITION,
	WEFT_CLOG2_EVENT_DEFINITION,
	WEFT_CLOG2_CONSTANT,
	WEFT_CLOG2_BARE_EVENT,
	WEFT_CLOG2_CARGO_EVENT,
	WEFT_CLOG2_MESSAGE,
	WEFT_CLOG2_COLLECTIVE,
	WEFT_CLOG2_COMMUNICATOR,
	WEFT_CLOG2_SOURCE,
	WEFT_CLOG2_TIME_SHIFT,
	WEFT_CLOG2_TYPES,
};

enum {
	WEFT_CLOG2_SEND = -101,
	WEFT_CLOG2_RECEIVE = -102,
	WEFT_CLOG2_CONSTANT_EVENT = -201,
};

enum weft_clog2_action {
	WEFT_CLOG2_WORLD = 0,
	WEFT_CLOG2_SELF = 1,
	WEFT_CLOG2_FREE = 10,
	WEFT_CLOG2_INTRA = 100,
	WEFT_CLOG2_LOCAL_GROUP = 101, /* these two follow an intercommunicator */
	WEFT_CLOG2_REMOTE_GROUP = 102,
	WEFT_CLOG2_INTER = 1000,
};

enum {
	WEFT_CLOG2_NAME_SIZE = 32,
	WEFT_CLOG2_COLOUR_SIZE = 24,
	WEFT_CLOG2_FORMAT_SIZE = 40,
	WEFT_CLOG2_FILE_SIZE = 40,
	WEFT_CLOG2_PAYLOAD_SIZE = 32,
};

struct weft_clog2_header {
	double time; /* in seconds */
	int32_t communicator, rank, thread, type;
};

struct weft_clog2_description {
	char colour[WEFT_CLOG2_COLOUR_SIZE], name[WEFT_CLOG2_NAME_SIZE];
	char format[WEFT_CLOG2_FORMAT_SIZE];
};

/* It is not byte-swapped. */
struct weft_clog2_uuid {
	char random[4], time[8], host[20];
};

/* In the file, a record has only the bytes of its type. All of its integers come first. */
struct weft_clog2_record {
	struct weft_clog2_header header;
	union {
		struct {
			int32_t id, start, final, pad;
			struct weft_clog2_description description;
		} state;
		struct {
			int32_t id, pad;
			struct weft_clog2_description description;
		} solo;
		struct {
			int32_t event, value;
			char name[WEFT_CLOG2_NAME_SIZE];
		} constant;
		struct {
			int32_t id, pad;
			uint8_t payload[WEFT_CLOG2_PAYLOAD_SIZE]; /* always big-endian */
		} event;
		/* On an intercommunicator, the header names the local group and this the remote. */
		struct {
			int32_t event, communicator, rank, tag, bytes, pad;
		} message;
		struct {
			int32_t event, root, bytes, pad;
		} collective;
		struct {
			int32_t action, id, rank, world_rank;
			struct weft_clog2_uuid uuid;
		} communicator;
		struct {
			int32_t id, line;
			char file[WEFT_CLOG2_FILE_SIZE];
		} source;
		double shift; /* to add to the times from here on; a merged file has done so */
		int32_t integers[6];
	};
};

static inline size_t weft_clog2_record_size(enum weft_clog2_type type)
{
	static const uint8_t sizes[WEFT_CLOG2_TYPES] = {0,  0,  112, 104, 40, 8,
							40, 24, 16,  48,  48, 8};

	return sizeof(struct weft_clog2_header) + sizes[type];
}

/* Turns a record of a known type from one byte order to the other. */
static inline void weft_clog2_swap(struct weft_clog2_record *record, enum weft_clog2_type type)
{
	static const uint8_t integers[WEFT_CLOG2_TYPES] = {0, 0, 4, 2, 2, 2, 2, 6, 4, 4, 2, 0};
	struct weft_clog2_header *header = &record->header;
	double *reals[] = {&header->time, &record->shift};
	int32_t *fixed[] = {&header->communicator, &header->rank, &header->thread, &header->type};

	for (int i = 0; i <= (type == WEFT_CLOG2_TIME_SHIFT); i++) {
		uint64_t bits;

		__builtin_memcpy(&bits, reals[i], sizeof bits);
		bits = __builtin_bswap64(bits);
		__builtin_memcpy(reals[i], &bits, sizeof bits);
	}
	for (int i = 0; i < 4; i++)
		*fixed[i] = (int32_t)__builtin_bswap32((uint32_t)*fixed[i]);
	for (int i = 0; i < integers[type]; i++)
		record->integers[i] = (int32_t)__builtin_bswap32((uint32_t)record->integers[i]);
}

/* The table is a count, and so many of these. */
struct weft_clog2_table_entry {
	struct weft_clog2_uuid uuid;
	int32_t id, kind;
};

enum weft_clog2_kind {
	WEFT_CLOG2_KIND_INTER,
	WEFT_CLOG2_KIND_INTRA,
};
