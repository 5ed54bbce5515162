/* Writes the definitions and records of any trace as the events of codes.h. */
#pragma once

#include "formats/kit/format.h"
#include "formats/litl/plain.h"

struct weft_litl_encoder;

struct weft_litl_encoder *weft_litl_encoder_new(struct weft_export *export,
						struct weft_litl_chunks *chunks,
						struct weft_litl_plain_writer *plain);

/* Reports what was lost. */
void weft_litl_encoder_free(struct weft_litl_encoder *encoder);

/* For a thread that has just been begun. `location` is WEFT_NONE if it stands for none. */
void weft_litl_encode_thread(struct weft_litl_encoder *encoder, uint32_t location);

void weft_litl_encode(struct weft_litl_encoder *encoder, const struct weft_moment *moment);
