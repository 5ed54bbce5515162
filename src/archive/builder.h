/* Makes an archive. Every reader of a trace feeds this one builder.
 *
 * Definitions go in through the functions here, from any thread. Records go in through writers,
 * each used by one thread at a time: track_writer.h for spans, post.h for the ends of messages that
 * are still to be paired, message_writer.h for finished ones, and stream.h for all other rows.
 * Times are in ticks. */
#pragma once

#include "archive/error.h"
#include "archive/model.h"

struct weft_builder;

/* With no `path`, the archive is a scratch file that lasts until it is closed. */
struct weft_builder *weft_builder_new(const char *path, int64_t tick_ns, GError **error);

/* The same, for a look at the traffic alone: spans, events and samples are not kept. */
struct weft_builder *weft_builder_new_survey(const char *path, int64_t tick_ns, GError **error);

/* Leaves no file behind unless the builder was finished. */
void weft_builder_free(struct weft_builder *builder);

int64_t weft_builder_tick_ns(const struct weft_builder *builder);
struct weft_output *weft_builder_output(struct weft_builder *builder);
struct weft_spool *weft_builder_spool(struct weft_builder *builder);
struct weft_summariser *weft_builder_summariser(struct weft_builder *builder);

/* Takes any bytes; what is not UTF-8 is replaced. NULL gives the empty text. */
weft_text weft_builder_text(struct weft_builder *builder, const char *text);

/* The caller frees it. */
char *weft_builder_copy_text(struct weft_builder *builder, weft_text text);

/* Adds a row to a table of definitions, and returns its index. */
uint32_t weft_builder_add(struct weft_builder *builder, enum weft_table table, const void *row);

/* The same, but an equal row is used again. For regions, modules, sites, places and keys. */
uint32_t weft_builder_intern(struct weft_builder *builder, enum weft_table table, const void *row);

uint32_t weft_builder_count(struct weft_builder *builder, enum weft_table table);

/* Copy a definition out, and back in. */
void weft_builder_get(struct weft_builder *builder, enum weft_table table, uint32_t index,
		      void *row);
void weft_builder_set(struct weft_builder *builder, enum weft_table table, uint32_t index,
		      const void *row);

/* Makes a location, and those around it, last from `time` or until it, if they do not yet. */
void weft_builder_stretch(struct weft_builder *builder, uint32_t location, int64_t time);

/* Says that a process has a rank in a communicator. */
void weft_builder_join(struct weft_builder *builder, uint32_t communicator, uint32_t side,
		       uint32_t rank, uint32_t location);

/* Says what the trace lacks. A repeated warning is kept once. */
void weft_builder_warn(struct weft_builder *builder, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Says that the user chose to trace only some processes, so that a message to or from another is
 * left out, and not unmatched. */
void weft_builder_expect_strangers(struct weft_builder *builder);

/* Ends a survey: pairs the messages, and opens the result, which has no name on the disk. */
struct weft_archive *weft_builder_finish_survey(struct weft_builder *builder, GError **error);

/* Once all writers are closed: pairs the messages and commits the file. Of `facts`
 * it takes the texts, wall time, clock error, dropped and complete, adds to its counts of what
 * could not be paired, and works out the rest. */
bool weft_builder_finish(struct weft_builder *builder, struct weft_overview facts, GError **error);

/* Opens what a finished builder has made. */
struct weft_archive *weft_builder_open(struct weft_builder *builder, GError **error);
