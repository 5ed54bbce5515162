/* Reads a writer's blocks together with the digests that stand for them. */
#pragma once

#include "archive/archive.h"
#include "archive/store.h"

/* Consecutive blocks that share a digest, or have none. */
struct weft_stretch {
	struct weft_blocks blocks;
	const struct weft_digest *rows;
	uint32_t count; /* of rows; 0 where there is no digest */
	bool whole;     /* it has a digest, which stands for no other block */
};

typedef bool weft_stretch_visitor(void *context, const struct weft_stretch *stretch,
				  GError **error);

/* `blocks` are consecutive ones of one writer. Stops at the first failure. */
bool weft_stretches_visit(const struct weft_archive *archive, enum weft_table digests,
			  struct weft_blocks blocks, weft_stretch_visitor *visit, void *context,
			  GError **error);

/* The blocks of spans, events or unthinned messages, writer by writer. A writer with many digests
 * is divided between two of them, so that several cores can read it. */
typedef struct weft_strands {
	GArray *list;   /* of weft_blocks, none empty */
	GArray *blocks; /* of messages; those of the other tables are the directory's own */
} weft_strands_t;

struct weft_strands weft_strands_find(const struct weft_archive *archive, enum weft_table table);
void weft_strands_clear(struct weft_strands *strands);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(weft_strands_t, weft_strands_clear)
