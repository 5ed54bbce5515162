/* Builds archives for timeline tests. Any failure ends the process. */
#pragma once

#include "archive/archive.h"
#include "archive/message_writer.h"
#include "archive/track_writer.h"

struct sketch {
	struct weft_builder *builder;
	struct weft_message_writer messages;
	char *path;
	bool temporary, killed;
};

/* A NULL path gives a temporary file. */
struct sketch sketch_begin(const char *path);
struct weft_archive *sketch_finish(struct sketch *sketch);

uint32_t sketch_place(struct sketch *sketch, const char *name, uint32_t colour);

/* Adds a process and its thread, and returns the thread. */
uint32_t sketch_rank(struct sketch *sketch, uint32_t rank, int64_t start, int64_t end);

struct weft_track_writer sketch_track(struct sketch *sketch, uint32_t location, const char *name);
void sketch_span(struct weft_track_writer *track, uint32_t place, int64_t start, int64_t end);
void sketch_message(struct sketch *sketch, uint32_t sender, uint32_t receiver, int64_t sent,
		    int64_t received);
