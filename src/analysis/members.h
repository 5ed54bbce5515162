/* Who a location, or a rank of a communicator, is in the run. */
#pragma once

#include "archive/archive.h"

/* Both are WEFT_NONE where there is no rank, or it is not known. */
struct weft_world_rank {
	uint32_t job, rank;
};

/* `location` may be WEFT_NONE. */
struct weft_world_rank weft_location_world_rank(const struct weft_archive *archive,
						uint32_t location);

/* Takes any numbers. A member that was not traced is known only in MPI_COMM_WORLD. */
struct weft_world_rank weft_member_world_rank(const struct weft_archive *archive,
					      uint32_t communicator, uint32_t side, uint32_t rank);
