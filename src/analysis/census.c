#include "analysis/census.h"

int64_t *weft_track_lifetimes(const struct weft_archive *archive)
{
	int64_t *lifetimes = g_new0(int64_t, archive->counts[WEFT_TRACKS]);
	g_autofree bool *counted = g_new0(bool, archive->counts[WEFT_LOCATIONS]);

	for (uint32_t i = 0; i < archive->counts[WEFT_TRACKS]; i++) {
		uint32_t index = archive->tracks[i].location;

		if (!counted[index])
			lifetimes[i] =
				archive->locations[index].end - archive->locations[index].start;
		counted[index] = true;
	}
	return lifetimes;
}

struct weft_census weft_census_take(const struct weft_archive *archive)
{
	g_autofree bool *has_spans = g_new0(bool, archive->counts[WEFT_LOCATIONS]);
	struct weft_census census = {0};
	g_autofree int64_t *lifetimes = weft_track_lifetimes(archive);

	for (uint32_t i = 0; i < archive->counts[WEFT_TRACKS]; i++) {
		census.track_ns += (double)lifetimes[i];
		has_spans[archive->tracks[i].location] = true;
	}
	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++) {
		const struct weft_location *location = &archive->locations[i];
		bool is_process = location->kind == WEFT_LOCATION_PROCESS;

		census.hosts += location->kind == WEFT_LOCATION_HOST;
		census.processes += is_process;
		if (is_process && location->rank != WEFT_NONE && location->job != WEFT_NONE)
			census.jobs = MAX(census.jobs, (int64_t)location->job + 1);
		census.ranks += is_process && location->rank != WEFT_NONE;
		census.locations +=
			has_spans[i] || (!is_process && location->kind != WEFT_LOCATION_HOST);
	}

	for (uint32_t i = 0; i < archive->counts[WEFT_RUN_TOTALS]; i++) {
		const struct weft_total *total = &archive->run_totals[i];
		uint32_t region = archive->places[total->place].region;

		if (archive->regions[region].paradigm == WEFT_PARADIGM_MPI)
			census.mpi_ns += (double)total->exclusive;
	}
	return census;
}
