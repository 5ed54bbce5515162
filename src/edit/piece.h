/* A trace that is being made from others, and the parts of a merged one. */
#pragma once

#include "edit/copier.h"

struct weft_piece {
	const char *path;
	struct weft_builder *builder;
	struct weft_overview facts;
	struct weft_copy_counts counts;
};

/* `path` names a file of any format that Weft writes. */
bool weft_piece_open(struct weft_piece *piece, const char *path, int64_t tick_ns, GError **error);

/* Writes the file if `sound`. Returns the weft_losses, or NULL. */
GArray *weft_piece_close(struct weft_piece *piece, bool sound, GError **error);

/* One of the traces that were merged into an archive, or the whole of any other. */
struct weft_part {
	const struct weft_archive *archive;
	const struct weft_overview *facts;
	uint32_t root;    /* WEFT_NONE for the whole */
	const char *name; /* NULL likewise */
};

static inline struct weft_part weft_part_whole(const struct weft_archive *archive)
{
	return (struct weft_part){archive, archive->overview, WEFT_NONE, NULL};
}

/* Of weft_parts. */
GArray *weft_parts_list(const struct weft_outline *outline);

/* Gives a part's facts with their texts in the builder, and adds its warnings: under `name`, unless
 * that is NULL. */
struct weft_overview weft_part_describe(const struct weft_part *part, const char *name,
					struct weft_builder *builder);

/* The jobs that some locations' ranks belong to, as a range that may be empty. */
void weft_jobs_span(const struct weft_archive *archive, const GArray *locations, int64_t *first,
		    int64_t *count);

/* The greatest tick of which both are multiples. */
int64_t weft_common_tick(int64_t a, int64_t b);
