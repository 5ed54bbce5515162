/* Writes the digests of one writer's spans, events or messages, as its blocks go by. */
#pragma once

#include "archive/output.h"

/* `table` is one of digests, and `number` that of the first record to come. */
struct weft_digester *weft_digester_new(struct weft_output *output, enum weft_table table,
					uint32_t owner, int64_t number);
void weft_digester_free(struct weft_digester *digester);

/* Takes each block in turn: its rows or, for WEFT_TIME_DIGESTS, the weft_totals of its time. */
void weft_digester_add(struct weft_digester *digester, enum weft_table records, const void *rows,
		       uint32_t count);
void weft_digester_add_totals(struct weft_digester *digester, uint32_t spans, const GArray *totals);
