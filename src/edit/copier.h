/* Copies some locations of an archive, for a window of time, into a builder. */
#pragma once

#include "archive/builder.h"
#include "archive/outline.h"

struct weft_copy_plan {
	const GArray *locations; /* in order of index */
	int64_t from, to;        /* both included; multiples of the builder's tick */
	uint32_t root;           /* the new parent of those whose own is not copied, or WEFT_NONE */
	int64_t job_shift;
};

/* What goes on from one copy to the next into the same builder. Zeros at first. */
struct weft_copy_counts {
	int64_t links;
	int64_t messages_left_out; /* since only one of their ends is copied */
	int64_t folds_cut;
};

/* Copies the locations with their spans, events, samples and gaps. */
struct weft_copier *weft_copier_open(struct weft_builder *builder,
				     const struct weft_outline *source,
				     const struct weft_copy_plan *plan,
				     struct weft_copy_counts *counts, GError **error);

/* Offers a message, an unmatched end or a collective, which is copied if it belongs. */
void weft_copier_offer(struct weft_copier *copier, enum weft_table table, const void *row);

bool weft_copier_close(struct weft_copier *copier, GError **error);

typedef void weft_traffic_sink(void *context, enum weft_table table, const void *row);

/* Gives all of those that touch a window. */
bool weft_traffic_read(const struct weft_archive *archive, int64_t from, int64_t to,
		       weft_traffic_sink *sink, void *context, GError **error);

/* Opens a copier, offers it all the traffic and closes it. */
bool weft_copy(struct weft_builder *builder, const struct weft_outline *source,
	       const struct weft_copy_plan *plan, struct weft_copy_counts *counts, GError **error);
