#include "analysis/census.h"

#include "archive/outline.h"

struct weft_census weft_census_take(const struct weft_archive *archive)
{
	struct weft_outline outline = weft_outline_make(archive);
	struct weft_census census = {0};

	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++) {
		const struct weft_location *location = &archive->locations[i];
		bool is_process = location->kind == WEFT_LOCATION_PROCESS;
		bool has_spans = outline.first_track[i] != WEFT_NONE;

		census.hosts += location->kind == WEFT_LOCATION_HOST;
		census.processes += is_process;
		if (is_process && location->rank != WEFT_NONE && location->job != WEFT_NONE)
			census.jobs = MAX(census.jobs, (int64_t)location->job + 1);
		census.ranks += is_process && location->rank != WEFT_NONE;
		census.locations +=
			has_spans || (!is_process && location->kind != WEFT_LOCATION_HOST);
		census.track_ns += has_spans ? (double)(location->end - location->start) : 0;
	}
	weft_outline_clear(&outline);

	for (uint32_t i = 0; i < archive->counts[WEFT_RUN_TOTALS]; i++) {
		const struct weft_total *total = &archive->run_totals[i];
		uint32_t region = archive->places[total->place].region;

		if (archive->regions[region].paradigm == WEFT_PARADIGM_MPI)
			census.mpi_ns += (double)total->exclusive;
	}
	return census;
}
