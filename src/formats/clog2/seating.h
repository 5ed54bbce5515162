/* Gives a trace's locations, tracks and communicators the ranks, threads and ids of a log. */
#pragma once

#include "formats/clog2/layout.h"
#include "formats/kit/format.h"

struct weft_clog2_club {
	int32_t id, group_ids[2]; /* all the same but for an intercommunicator */
	GHashTable *addresses;    /* WEFT_ADDRESS() by world rank, plus 1 */
};

struct weft_clog2_seating {
	const struct weft_archive *archive;
	uint32_t *ranks, *threads; /* by location; WEFT_NONE for one that needs none */
	uint32_t *track_threads;
	GArray *owners; /* the locations that are ranks of the log */
	uint32_t world_size, most_threads;
	struct weft_clog2_club *clubs; /* by communicator */
	GArray *table;                 /* weft_clog2_table_entry, by id */
};

/* Reports what is lost. Clear it even if this fails. */
bool weft_clog2_seating_make(struct weft_clog2_seating *seating, struct weft_export *export,
			     GError **error);
void weft_clog2_seating_clear(struct weft_clog2_seating *seating);

/* Writes the records that make the communicators. */
void weft_clog2_seating_write(struct weft_clog2_seating *seating, struct weft_export *export);

/* How a record names a rank of the world through a communicator. False, and through the world, if
 * it is no member. */
bool weft_clog2_address(const struct weft_clog2_seating *seating, uint32_t communicator,
			uint32_t world_rank, int32_t *id, int32_t *rank);
