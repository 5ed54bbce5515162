/* Follows the requests of one process, and posts its messages and collectives. */
#pragma once

#include "archive/spool.h"
#include "formats/otf2/reader/trace.h"

enum weft_otf2_transfer_kind {
	/* These are ordered by the start of their call. */
	WEFT_OTF2_SEND,
	WEFT_OTF2_RECEIVE,
	WEFT_OTF2_COLLECTIVE,
	WEFT_OTF2_POST_SEND,
	WEFT_OTF2_POST_RECEIVE,
	WEFT_OTF2_POST_COLLECTIVE,
	/* These complete a request. */
	WEFT_OTF2_SEND_DONE,
	WEFT_OTF2_RECEIVE_DONE,
	WEFT_OTF2_COLLECTIVE_DONE,
	WEFT_OTF2_CANCELLED,
	WEFT_OTF2_PAUSE, /* measurement was switched off */
};

/* An MPI record, with the call that it lay in. */
struct weft_otf2_transfer {
	enum weft_otf2_transfer_kind kind;
	uint32_t communicator, peer, tag; /* as in the record; a root is a peer */
	uint64_t request;
	int64_t bytes, bytes_received;

	const struct weft_otf2_container *source;
	int64_t time, start, end, span;
	uint32_t call; /* its region, or WEFT_NONE */

	/* Of a collective. */
	uint32_t region;  /* WEFT_NONE for that of the call that posted it */
	uint32_t pattern; /* WEFT_PATTERNS if it only makes or frees something */
	const char *operation;
	int64_t instance;
	uint32_t flags; /* Weft's own */
	bool has_instance;

	uint32_t before; /* while it waits: the one before it in its call, plus 1 */
};

/* The transfers of several threads are sorted by time, so they may come a thread at a time. */
struct weft_otf2_process *weft_otf2_process_new(struct weft_otf2_trace *trace, bool has_threads);
void weft_otf2_process_take(struct weft_otf2_process *process,
			    const struct weft_otf2_transfer *transfer);

/* Frees it. */
bool weft_otf2_process_close(struct weft_otf2_process *process, GError **error);
