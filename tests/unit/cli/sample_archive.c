/* Writes an archive with what a plain recording lacks, for tests/test_commands.py: attributes,
 * folded calls, typed counters, a second job and a container with two tracks. Usage: sample_archive
 * PATH RANKS */
#include "archive/track_writer.h"

#include <stdlib.h>

static uint32_t add_place(struct weft_builder *builder, const char *name)
{
	struct weft_region region = {.name = weft_builder_text(builder, name), .colour = WEFT_NONE};
	struct weft_place place = {weft_builder_intern(builder, WEFT_REGIONS, &region), WEFT_NONE};

	return weft_builder_intern(builder, WEFT_PLACES, &place);
}

static uint32_t add_key(struct weft_builder *builder, const char *name, uint32_t type)
{
	struct weft_key key = {
		.name = weft_builder_text(builder, name), .value_type = type, .colour = WEFT_NONE};

	return weft_builder_intern(builder, WEFT_KEYS, &key);
}

/* Span 0 holds span 1, which is five folded calls. Then comes span 2. */
static uint32_t add_track(struct weft_builder *builder, uint32_t location, const char *name)
{
	struct weft_track row = {.location = location, .name = weft_builder_text(builder, name)};
	uint32_t track = weft_builder_add(builder, WEFT_TRACKS, &row);
	struct weft_track_writer writer = weft_track_writer_open(builder, track);

	weft_track_enter(&writer, 0, add_place(builder, "outer"));
	weft_track_add_folded(&writer, 10, 50, add_place(builder, "poll"), 5, 15);
	weft_track_leave(&writer, 60, 0);
	weft_track_enter(&writer, 70, add_place(builder, "outer"));
	weft_track_leave(&writer, 100, 0);
	weft_track_writer_close(&writer, 100);
	return track;
}

static void add_container(struct weft_builder *builder)
{
	struct weft_location row = {.end = 100,
				    .parent = WEFT_NONE,
				    .kind = WEFT_LOCATION_GROUP,
				    .name = weft_builder_text(builder, "box"),
				    .rank = WEFT_NONE,
				    .thread = WEFT_NONE};
	uint32_t location = weft_builder_add(builder, WEFT_LOCATIONS, &row);
	struct weft_output *output = weft_builder_output(builder);
	struct weft_stream attributes = weft_stream_open(output, WEFT_SPAN_ATTRIBUTES,
							 add_track(builder, location, "first"));
	struct weft_stream samples = weft_stream_open(output, WEFT_SAMPLES, location);
	uint32_t mask = add_key(builder, "mask", WEFT_VALUE_UNSIGNED);

	add_track(builder, location, "second");
	*weft_stream_add(&attributes, struct weft_attribute) =
		(struct weft_attribute){0,
					{.integer = weft_builder_text(builder, "a \"b\"")},
					add_key(builder, "=path", WEFT_VALUE_TEXT)};
	*weft_stream_add(&attributes, struct weft_attribute) = (struct weft_attribute){
		0, {.real = 0.5}, add_key(builder, "load", WEFT_VALUE_REAL)};
	*weft_stream_add(&attributes, struct weft_attribute) =
		(struct weft_attribute){2, {.integer = -1}, mask};
	*weft_stream_add(&samples, struct weft_sample) =
		(struct weft_sample){1, {.integer = -1}, mask};
	*weft_stream_add(&samples, struct weft_sample) = (struct weft_sample){
		2, {.integer = INT64_MIN}, add_key(builder, "debt", WEFT_VALUE_INTEGER)};
	weft_stream_close(&attributes);
	weft_stream_close(&samples);
}

static void add_rank(struct weft_builder *builder, uint32_t job, uint32_t rank)
{
	struct weft_location row = {.end = 100,
				    .parent = WEFT_NONE,
				    .kind = WEFT_LOCATION_PROCESS,
				    .job = job,
				    .rank = rank,
				    .thread = WEFT_NONE};

	row.parent = weft_builder_add(builder, WEFT_LOCATIONS, &row);
	row.kind = WEFT_LOCATION_THREAD;
	for (row.thread = 0; row.thread < 2; row.thread++)
		add_track(builder, weft_builder_add(builder, WEFT_LOCATIONS, &row), NULL);
}

int main(int argc, char **argv)
{
	struct weft_builder *builder = argc == 3 ? weft_builder_new(argv[1], 1, NULL) : NULL;

	if (!builder)
		return 1;
	add_container(builder);
	for (uint32_t rank = 0; rank < strtoul(argv[2], NULL, 10); rank++)
		add_rank(builder, 0, rank);
	add_rank(builder, 1, 0);

	bool finished = weft_builder_finish(builder, (struct weft_overview){.complete = 1}, NULL);

	weft_builder_free(builder);
	return !finished;
}
