/* Carries the ends of messages from the processes that had them to the matcher, through a scratch
 * file. Ends are divided by receiver into parts that can be matched at once. */
#pragma once

#include "archive/end.h"
#include "archive/error.h"

enum {
	WEFT_SPOOL_PARTS = 16
};

struct weft_spool;
struct weft_spool_writer;

/* `path` is as for weft_scratch_open(). */
struct weft_spool *weft_spool_create(const char *path, GError **error);
void weft_spool_free(struct weft_spool *spool);

/* One for each process. A failure to write is kept for weft_spool_seal(). */
struct weft_spool_writer *weft_spool_writer_new(struct weft_spool *spool);
void weft_spool_writer_free(struct weft_spool_writer *writer);
void weft_spool_put(struct weft_spool_writer *writer, const struct weft_end *ends, size_t count);

/* Room for the end that a WEFT_END_LATE stands in for. */
uint64_t weft_spool_reserve_late(struct weft_spool_writer *writer);
void weft_spool_put_late(struct weft_spool_writer *writer, uint64_t offset,
			 const struct weft_end *end);

/* Call once all writers are freed. */
bool weft_spool_seal(struct weft_spool *spool, GError **error);

/* About how many receives a part gives until each of its processes has had a turn. */
uint64_t weft_spool_spread(const struct weft_spool *spool);

typedef void weft_ends_sink(void *context, const struct weft_end *ends, uint32_t count);

/* Gives a part's ends, each process's in its own order. Processes take turns roughly in order of
 * time, so that an end waits for its other end about as long as it did in the run. */
bool weft_spool_read(const struct weft_spool *spool, uint32_t part, weft_ends_sink *sink,
		     void *context, GError **error);
