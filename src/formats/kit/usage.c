#include "formats/kit/usage.h"

#include "archive/cursor.h"

static bool has_rows(const struct weft_archive *archive, enum weft_table table, uint32_t owner)
{
	return weft_cursor_cost(archive, table, owner, WEFT_EARLIEST, WEFT_LATEST) > 0;
}

static void mark(bool *used, uint32_t location)
{
	if (location != WEFT_NONE)
		used[location] = true;
}

static bool mark_ends(const struct weft_archive *archive, enum weft_table table, bool *used,
		      GError **error)
{
	struct weft_cursor *cursor =
		weft_cursor_open(archive, table, 0, WEFT_EARLIEST, WEFT_LATEST);

	for (const void *row; (row = weft_cursor_next(cursor));) {
		const struct weft_message *message = row;

		if (table == WEFT_COLLECTIVES)
			mark(used, ((const struct weft_collective *)row)->calls.post_location);
		if (table == WEFT_MESSAGES || table == WEFT_UNMATCHED_SENDS)
			mark(used, message->send.post_location);
		if (table == WEFT_MESSAGES || table == WEFT_UNMATCHED_RECEIVES)
			mark(used, message->receive.done_location);
	}
	return weft_cursor_close(cursor, error);
}

bool *weft_locations_in_use(const struct weft_archive *archive, GError **error)
{
	static const enum weft_table tables[] = {WEFT_MESSAGES, WEFT_UNMATCHED_SENDS,
						 WEFT_UNMATCHED_RECEIVES, WEFT_COLLECTIVES};
	g_autofree bool *used = g_new(bool, archive->counts[WEFT_LOCATIONS] + 1);

	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++)
		used[i] = has_rows(archive, WEFT_EVENTS, i) || has_rows(archive, WEFT_SAMPLES, i) ||
			  has_rows(archive, WEFT_GAPS, i);
	for (uint32_t i = 0; i < archive->counts[WEFT_TRACKS]; i++)
		used[archive->tracks[i].location] = true;
	for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
		if (!mark_ends(archive, tables[i], used, error))
			return NULL;
	return g_steal_pointer(&used);
}

uint32_t *weft_locations_processes(const struct weft_archive *archive)
{
	uint32_t *processes = g_new(uint32_t, archive->counts[WEFT_LOCATIONS] + 1);

	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++) {
		const struct weft_location *location = &archive->locations[i];

		if (location->kind == WEFT_LOCATION_PROCESS)
			processes[i] = i;
		else
			processes[i] =
				location->parent < i ? processes[location->parent] : WEFT_NONE;
	}
	return processes;
}
