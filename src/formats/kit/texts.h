/* The texts of records, which may all differ. An archive keeps its texts in memory, so only so many
 * are taken, and a reader keeps the others as numbers. */
#pragma once

#include "archive/builder.h"

struct weft_texts;

struct weft_texts *weft_texts_new(struct weft_builder *builder);
void weft_texts_free(struct weft_texts *texts);

/* False for a new text once 8 MiB are used. */
bool weft_texts_take(struct weft_texts *texts, const char *bytes, weft_text *text);
