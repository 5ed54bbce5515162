#include "formats/kit/lane.h"

#include "archive/builder.h"

static void prepend_name(GString *path, struct weft_builder *builder,
			 const struct weft_location *location)
{
	g_autofree char *name = weft_builder_copy_text(builder, location->name);

	g_string_prepend(g_string_prepend(path, " / "), name);
}

struct weft_track_writer weft_lane_open(struct weft_builder *builder, uint32_t owner,
					const char *name, int64_t start)
{
	g_autoptr(GString) path = g_string_new(name);
	struct weft_location row, process;

	/* Listings show a group by its name alone, so that says whose it is. */
	weft_builder_get(builder, WEFT_LOCATIONS, owner, &row);
	prepend_name(path, builder, &row);
	if (row.kind == WEFT_LOCATION_THREAD && row.parent != WEFT_NONE) {
		weft_builder_get(builder, WEFT_LOCATIONS, row.parent, &process);
		prepend_name(path, builder, &process);
	}
	row.start = row.end = start;
	row.parent = owner;
	row.kind = WEFT_LOCATION_GROUP;
	row.name = weft_builder_text(builder, path->str);
	row.type = weft_builder_text(builder, "lane");

	struct weft_track track = {.location = weft_builder_add(builder, WEFT_LOCATIONS, &row),
				   .name = weft_builder_text(builder, name)};

	return weft_track_writer_open(builder, weft_builder_add(builder, WEFT_TRACKS, &track));
}

void weft_lane_close(struct weft_track_writer *track, int64_t time)
{
	weft_track_writer_close(track, time);
	weft_builder_stretch(track->builder, track->track.location, track->track.end);
}
