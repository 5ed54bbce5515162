/* Gives an archive to a writer as formats of events want it: location by location, each in order of
 * time, with the ends of messages inside the calls that had them. Memory does not grow with the
 * trace. For one order over all locations, pass the encoded records through a sorter. */
#pragma once

#include "archive/archive.h"

enum weft_moment_kind {
	WEFT_MOMENT_BEGIN, /* of a location; these come in the order of their indices */
	WEFT_MOMENT_ENTER,
	WEFT_MOMENT_LEAVE,
	WEFT_MOMENT_EVENT,
	WEFT_MOMENT_SAMPLE,
	WEFT_MOMENT_GAP, /* its start */
	WEFT_MOMENT_SEND,
	WEFT_MOMENT_RECEIVE,
	/* Only where that was another call than the one of SEND or RECEIVE: at its end, and at its
	 * start. */
	WEFT_MOMENT_SEND_DONE,
	WEFT_MOMENT_RECEIVE_POSTED,
	WEFT_MOMENT_COLLECTIVE_BEGIN,
	WEFT_MOMENT_COLLECTIVE_END,
	WEFT_MOMENT_END, /* of a location */
};

struct weft_moment {
	enum weft_moment_kind kind;
	uint32_t location;
	int64_t time;
	uint32_t track; /* for ENTER and LEAVE */
	bool matched;   /* of a message: it has both ends */
	/* Of a span in its track; or one that the moments of a message or a collective call share.
	 */
	int64_t number;
	union {
		const struct weft_span *span;
		const struct weft_event *event;
		const struct weft_sample *sample;
		const struct weft_gap *gap;
		const struct weft_message *message;
		const struct weft_collective *collective;
	};
	/* For ENTER, EVENT, and a link's SEND. */
	const struct weft_attribute *attributes;
	uint32_t attribute_count;
};

/* The moment and what it points to are valid during the call. */
typedef void weft_moment_sink(void *context, const struct weft_moment *moment);

#define WEFT_MOMENT(kind) (1U << WEFT_MOMENT_##kind)

/* `wanted` is made of WEFT_MOMENT()s. Reports progress. */
bool weft_walk(const struct weft_archive *archive, unsigned wanted, weft_moment_sink *sink,
	       void *context, GError **error);
