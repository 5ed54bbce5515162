/* Between an event's 32 bytes and attributes. A format such as "step=%d x=%E" gives their types,
 * and the words before each token give its name. */
#pragma once

#include "archive/archive.h"
#include "archive/builder.h"
#include "archive/stream.h"
#include "formats/clog2/layout.h"

struct weft_clog2_unpacker;

/* What the unpackers of one log share. */
struct weft_clog2_payloads {
	struct weft_builder *builder;
	int64_t overruns; /* payloads that end before their formats do */
};

/* With an empty format, a payload is one text if it looks like one, and else four numbers.
 * `again` is for a state's second payload, whose names end in " at end". Free it with g_free(). */
struct weft_clog2_unpacker *weft_clog2_unpacker_new(struct weft_clog2_payloads *payloads,
						    const char *format, bool again);

void weft_clog2_unpack(struct weft_clog2_unpacker *unpacker, const uint8_t *payload,
		       struct weft_stream *attributes, int64_t subject);

struct weft_clog2_payload {
	char format[WEFT_CLOG2_FORMAT_SIZE];
	uint8_t bytes[WEFT_CLOG2_PAYLOAD_SIZE];
	uint32_t count; /* of attributes */
};

struct weft_clog2_packer;

struct weft_clog2_packer *weft_clog2_packer_new(const struct weft_archive *archive);
void weft_clog2_packer_free(struct weft_clog2_packer *packer);

/* Packs as many as fit. `final` may be NULL; it gets those of a state's end. */
void weft_clog2_pack(const struct weft_clog2_packer *packer,
		     const struct weft_attribute *attributes, uint32_t count,
		     struct weft_clog2_payload *first, struct weft_clog2_payload *final);
