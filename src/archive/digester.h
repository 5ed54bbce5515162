/* Writes the digests of one writer's spans, events or messages, as its blocks go by. */
#pragma once

#include "archive/output.h"

struct weft_digester *weft_digester_new(struct weft_output *output, enum weft_table records,
					uint32_t owner);
void weft_digester_free(struct weft_digester *digester);

/* Takes each block in turn. `totals`, the weft_totals of its time, is for spans and else NULL. */
void weft_digester_add(struct weft_digester *digester, const void *rows, uint32_t count,
		       const GArray *totals);
