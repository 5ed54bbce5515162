#include "sketch.h"

#include <unistd.h>

struct sketch sketch_begin(const char *path)
{
	struct sketch sketch = {.path = g_strdup(path), .temporary = !path};
	GError *error = NULL;

	if (!path) {
		close(g_file_open_tmp("sketch-XXXXXX", &sketch.path, &error));
		g_assert_no_error(error);
		unlink(sketch.path);
	}
	sketch.builder = weft_builder_new(sketch.path, 1, &error);
	g_assert_no_error(error);
	sketch.messages = weft_message_writer_open(weft_builder_output(sketch.builder), 1);
	return sketch;
}

struct weft_archive *sketch_finish(struct sketch *sketch)
{
	GError *error = NULL;

	weft_message_writer_close(&sketch->messages);
	weft_builder_finish(sketch->builder, (struct weft_overview){.complete = !sketch->killed},
			    &error);
	g_assert_no_error(error);
	weft_builder_free(sketch->builder);

	struct weft_archive *archive = weft_archive_open(sketch->path, &error);

	g_assert_no_error(error);
	if (sketch->temporary)
		unlink(sketch->path);
	g_free(sketch->path);
	return archive;
}

uint32_t sketch_place(struct sketch *sketch, const char *name, uint32_t colour)
{
	struct weft_region region = {.name = weft_builder_text(sketch->builder, name),
				     .colour = colour};
	struct weft_place place = {weft_builder_intern(sketch->builder, WEFT_REGIONS, &region),
				   WEFT_NONE};

	return weft_builder_intern(sketch->builder, WEFT_PLACES, &place);
}

uint32_t sketch_rank(struct sketch *sketch, uint32_t rank, int64_t start, int64_t end)
{
	struct weft_location location = {.start = start,
					 .end = end,
					 .parent = WEFT_NONE,
					 .kind = WEFT_LOCATION_PROCESS,
					 .rank = rank,
					 .thread = WEFT_NONE};

	location.parent = weft_builder_add(sketch->builder, WEFT_LOCATIONS, &location);
	location.kind = WEFT_LOCATION_THREAD;
	location.thread = 0;
	return weft_builder_add(sketch->builder, WEFT_LOCATIONS, &location);
}

struct weft_track_writer sketch_track(struct sketch *sketch, uint32_t location, const char *name)
{
	struct weft_track track = {.location = location,
				   .name = weft_builder_text(sketch->builder, name)};

	return weft_track_writer_open(sketch->builder,
				      weft_builder_add(sketch->builder, WEFT_TRACKS, &track));
}

void sketch_span(struct weft_track_writer *track, uint32_t place, int64_t start, int64_t end)
{
	weft_track_enter(track, start, place);
	weft_track_leave(track, end, 0);
}

void sketch_message(struct sketch *sketch, uint32_t sender, uint32_t receiver, int64_t sent,
		    int64_t received)
{
	struct weft_message message = {.send_time = sent,
				       .receive_time = received,
				       .send = {WEFT_NO_SPAN, WEFT_NO_SPAN, sender, sender},
				       .receive = {WEFT_NO_SPAN, WEFT_NO_SPAN, receiver, receiver},
				       .communicator = WEFT_NONE,
				       .region = WEFT_NONE,
				       .link = WEFT_NONE};

	weft_message_write(&sketch->messages, &message);
}
