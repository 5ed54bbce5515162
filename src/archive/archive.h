/* An open archive. Any number of threads may read it at once. */
#pragma once

#include "archive/error.h"
#include "archive/model.h"

struct weft_store;

/* Every index in a row that the archive hands out has been checked against these counts. All of it
 * lives until the archive is closed. */
struct weft_archive {
	const struct weft_overview *overview;
	const char *strings;
	const weft_text *warnings;
	const struct weft_location *locations;
	const struct weft_track *tracks;
	const struct weft_region *regions;
	const struct weft_module *modules;
	const struct weft_site *sites;
	const struct weft_place *places;
	const struct weft_key *keys;
	const struct weft_communicator *communicators;
	const struct weft_member_range *member_ranges;
	const struct weft_total *run_totals;
	const struct weft_overview *parts;
	const struct weft_series *series;
	uint32_t counts[WEFT_DEFINITION_TABLES]; /* rows, by table */
	uint64_t file_size;
	struct weft_store *store;
};

struct weft_archive *weft_archive_open(const char *path, GError **error);
/* The same for a descriptor, which it takes. `path` is for messages. */
struct weft_archive *weft_archive_open_descriptor(const char *path, int fd, GError **error);
void weft_archive_close(struct weft_archive *archive);

static inline const char *weft_archive_text(const struct weft_archive *archive, weft_text text)
{
	return archive->strings + text;
}

/* The process that has a rank in a communicator, or WEFT_NONE if it was not traced. */
uint32_t weft_archive_member(const struct weft_archive *archive, uint32_t communicator,
			     uint32_t side, uint32_t rank);

/* Reads every block of the file, and checks its checksum and all its indices. */
bool weft_archive_verify(const struct weft_archive *archive, GError **error);
