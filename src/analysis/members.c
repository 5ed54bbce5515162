#include "analysis/members.h"

#include <string.h>

static const struct weft_world_rank unknown = {WEFT_NONE, WEFT_NONE};

struct weft_world_rank weft_location_world_rank(const struct weft_archive *archive,
						uint32_t location)
{
	if (location == WEFT_NONE || archive->locations[location].rank == WEFT_NONE)
		return unknown;
	return (struct weft_world_rank){archive->locations[location].job,
					archive->locations[location].rank};
}

struct weft_world_rank weft_member_world_rank(const struct weft_archive *archive,
					      uint32_t communicator, uint32_t side, uint32_t rank)
{
	if (communicator >= archive->counts[WEFT_COMMUNICATORS])
		return unknown;

	const struct weft_communicator *row = &archive->communicators[communicator];
	uint32_t process = weft_archive_member(archive, communicator, side, rank);

	if (process != WEFT_NONE || row->parent != WEFT_NONE || side > 0 || rank >= row->sizes[0] ||
	    strcmp(weft_archive_text(archive, row->name), "MPI_COMM_WORLD") != 0)
		return weft_location_world_rank(archive, process);
	for (uint32_t i = 0; i < archive->counts[WEFT_MEMBER_RANGES]; i++)
		if (archive->member_ranges[i].communicator == communicator)
			return (struct weft_world_rank){
				archive->locations[archive->member_ranges[i].location].job, rank};
	return unknown;
}
