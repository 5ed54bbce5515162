/* Finds who a location is in a communicator. For one process. */
#pragma once

#include "formats/otf2/reader/trace.h"

struct weft_otf2_membership {
	uint32_t index; /* of the communicator; WEFT_NONE if it is unknown, or lacks the location */
	uint32_t side, rank;
	uint32_t size; /* of its side */
	uint32_t peer_side;
	const struct weft_otf2_group *peers; /* NULL if it is alone */
};

struct weft_otf2_memberships {
	struct weft_otf2_trace *trace;
	GHashTable *own; /* the process's MPI_COMM_SELF and the like, by id */
	/* The last answer. */
	const struct weft_otf2_container *source;
	uint32_t id;
	struct weft_otf2_membership last;
};

/* Valid until the next call. */
const struct weft_otf2_membership *weft_otf2_membership_of(struct weft_otf2_memberships *all,
							   const struct weft_otf2_container *source,
							   uint32_t id);

/* The rank that a record means by `peer`, or WEFT_NONE. */
uint32_t weft_otf2_peer_of(const struct weft_otf2_memberships *all,
			   const struct weft_otf2_membership *membership, uint32_t peer);

void weft_otf2_memberships_clear(struct weft_otf2_memberships *all);
