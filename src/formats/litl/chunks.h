/* Writes a LiTL file in the layout of 0.1.9 for a 64-bit host, one thread after another. */
#pragma once

#include "formats/kit/sink.h"
#include "formats/litl/layout.h"

struct weft_litl_chunks {
	struct weft_sink *sink;
	uint32_t processes, threads; /* that have been begun */
	uint32_t buffer_size;
	uint64_t body, chunk; /* where the open ones begin, or 0 */
};

struct weft_litl_chunks weft_litl_chunks_open(struct weft_sink *sink, const char *version,
					      const char *sysinfo, uint32_t processes);
void weft_litl_chunks_close(struct weft_litl_chunks *chunks);

/* As many must follow as were announced. `buffer_size` grows if an event is larger. */
void weft_litl_begin_process(struct weft_litl_chunks *chunks, const char *name, uint32_t threads,
			     uint32_t buffer_size);
void weft_litl_begin_thread(struct weft_litl_chunks *chunks, uint64_t tid);

void weft_litl_put_words(struct weft_litl_chunks *chunks, uint64_t time, uint32_t code,
			 const uint64_t *words, size_t count);
void weft_litl_put_bytes(struct weft_litl_chunks *chunks, uint64_t time, uint32_t code,
			 enum weft_litl_type type, const void *bytes, size_t size);
