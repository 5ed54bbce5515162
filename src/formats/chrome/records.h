/* What events become while they wait in the sorters. Attributes follow each record. */
#pragma once

#include "archive/model.h"
#include "archive/stream.h"
#include "formats/kit/sorter.h"

#include <string.h>

enum weft_chrome_kind {
	WEFT_CHROME_SPAN,
	WEFT_CHROME_INSTANT,
	WEFT_CHROME_SAMPLE,
	WEFT_CHROME_POINT,
	WEFT_CHROME_GAP,
};

struct weft_chrome_head {
	uint32_t actor;
	uint8_t kind;
};

struct weft_chrome_attribute {
	union weft_value value;
	uint32_t key;
};

/* What a point does in its flow. A step does both. */
enum weft_chrome_direction {
	WEFT_CHROME_IN = 1,
	WEFT_CHROME_OUT = 2,
};

/* Sorted by start, then by one of these or by the negative of a span's end, then as in the file. */
#define WEFT_CHROME_BEFORE_SPANS INT64_MIN
#define WEFT_CHROME_AFTER_SPANS INT64_MAX

struct weft_chrome_span {
	struct weft_chrome_head head;
	int64_t end;
	union {
		int64_t idle;
		uint64_t group; /* of an async span, which nests only in its own */
	};
	uint64_t bind_id;
	uint32_t place, calls;
	/* Of a span of no length: how many of those that end at its time still lie around it. */
	uint32_t depth;
	uint8_t flags; /* weft_span_flags */
	uint8_t direction;
	bool is_async;
	bool is_open_ended; /* its end is a guess, to be cut to that of the span around it */
};

enum weft_chrome_edge_role {
	WEFT_CHROME_BEGIN,
	WEFT_CHROME_END,
	WEFT_CHROME_STEP_INTO,
	WEFT_CHROME_STEP_PAST,
	WEFT_CHROME_ENDLESS, /* a complete event that has no duration */
};

/* Sorted by the two halves of what pairs it, and by time. */
struct weft_chrome_edge {
	struct weft_chrome_span span;
	enum weft_chrome_edge_role role;
	bool has_thread_time;
	int64_t thread_time;
	int64_t sequence;
	uint64_t name; /* a hash, or 0 for none */
};

struct weft_chrome_instant {
	struct weft_chrome_head head;
	int64_t end; /* of a gap */
	uint32_t place, cause;
};

struct weft_chrome_sample {
	struct weft_chrome_head head;
	union weft_value value;
	uint32_t series;
	enum weft_value_type type;
};

/* The families of flows that are no hash of a name and a category. */
enum {
	WEFT_CHROME_OWN_FAMILY,
	WEFT_CHROME_BIND_ID_FAMILY,
	WEFT_CHROME_HASHED_FAMILY, /* a bit that all the others have */
};

/* A start, step or end of a flow. Once it is bound to a span, it is sorted by family, id and time.
 */
struct weft_chrome_point {
	struct weft_chrome_head head;
	uint64_t family, id;
	int64_t time;
	int64_t arrival; /* later than that where it binds to the next span */
	int64_t bytes;
	struct weft_calls calls;
	uint32_t region, communicator;
	uint32_t peer; /* where the other end is missing */
	int32_t tag;
	uint8_t direction;
	bool binds_to_next;
};

/* The attributes that follow the first `size` bytes of a record. */
struct weft_chrome_attributes {
	const struct weft_chrome_attribute *items;
	size_t count;
};

static inline struct weft_chrome_attributes
weft_chrome_attributes_of(const struct weft_sorted *record, size_t size)
{
	return (struct weft_chrome_attributes){(const void *)(record->bytes + size),
					       (record->size - size) /
						       sizeof(struct weft_chrome_attribute)};
}

static inline void weft_chrome_put(struct weft_sorter *sorter, struct weft_sort_key key,
				   const void *record, size_t size,
				   struct weft_chrome_attributes attributes)
{
	size_t more = attributes.count * sizeof *attributes.items;
	char *room = memcpy(weft_sorter_add(sorter, key, size + more), record, size);

	if (more)
		memcpy(room + size, attributes.items, more);
}

static inline void weft_chrome_attach(struct weft_stream *stream, int64_t subject,
				      struct weft_chrome_attributes attributes)
{
	for (size_t i = 0; i < attributes.count; i++)
		*weft_stream_add(stream, struct weft_attribute) = (struct weft_attribute){
			subject, attributes.items[i].value, attributes.items[i].key};
}
