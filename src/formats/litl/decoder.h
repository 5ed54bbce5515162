/* Turns the events of codes.h back into the trace that they were written from. */
#pragma once

#include "formats/kit/format.h"
#include "formats/litl/plain.h"

struct weft_litl_decoder;

struct weft_litl_decoder *weft_litl_decoder_new(struct weft_import *import,
						struct weft_litl_scan *scan,
						struct weft_litl_plain_reader *plain);

/* Joins the ends of messages, and frees the decoder. */
bool weft_litl_decoder_close(struct weft_litl_decoder *decoder, GError **error);

/* Reads the rest of the process whose signature `event` is. The scan keeps any failure. */
void weft_litl_decode_process(struct weft_litl_decoder *decoder, struct weft_litl_event *event);

bool weft_litl_decoder_used(const struct weft_litl_decoder *decoder);
