/* A program's own LiTL events and headers as a trace holds them, whole, and the way back.
 *
 * An event's name is its code, and its type says which of LiTL's it had. Its attributes are the
 * words p1, p2 and so on, after `size` where they stand for bytes; or a raw event's `text`. */
#pragma once

#include "archive/builder.h"
#include "archive/stream.h"
#include "formats/kit/walk.h"
#include "formats/litl/chunks.h"
#include "formats/litl/scan.h"

/* Before the version, in the type of the root, whose name is the line about the system. */
#define WEFT_LITL_ROOT_TYPE "LiTL "
/* Before the buffer size, in the type of a process. */
#define WEFT_LITL_PROCESS_TYPE "process with buffers of "
/* Before the id, in the name of a thread. */
#define WEFT_LITL_THREAD_NAME "tid "

/* Of the processes of a file, by their names. The caller frees them. */
uint32_t *weft_litl_ranks(const char *const *names, uint32_t count);

/* The events of one location. */
struct weft_litl_marks {
	struct weft_stream events, attributes;
};

struct weft_litl_marks weft_litl_marks_open(struct weft_builder *builder, uint32_t location);
void weft_litl_marks_close(struct weft_litl_marks *marks);

/* Returns the event's number. */
static inline int64_t weft_litl_mark(struct weft_litl_marks *marks, int64_t time, uint32_t place)
{
	*weft_stream_add(&marks->events, struct weft_event) = (struct weft_event){time, place};
	return marks->events.number + marks->events.used - 1;
}

struct weft_litl_plain_reader;

struct weft_litl_plain_reader *weft_litl_plain_reader_new(struct weft_builder *builder,
							  struct weft_litl_layout layout);
void weft_litl_plain_reader_free(struct weft_litl_plain_reader *reader);
void weft_litl_plain_read(struct weft_litl_plain_reader *reader, struct weft_litl_marks *marks,
			  int64_t time, const struct weft_litl_event *event);

struct weft_litl_plain_writer;

struct weft_litl_plain_writer *weft_litl_plain_writer_new(const struct weft_archive *archive);
void weft_litl_plain_writer_free(struct weft_litl_plain_writer *writer);

/* The code of an event of this region, or -1 if it is not LiTL's. */
int64_t weft_litl_plain_code(const struct weft_litl_plain_writer *writer, uint32_t region);

/* Writes nothing, and returns false, unless the event and all its attributes are LiTL's. */
bool weft_litl_plain_write(struct weft_litl_plain_writer *writer, struct weft_litl_chunks *chunks,
			   uint64_t time, const struct weft_moment *event);
