/* The requests, or matched messages, that a process has open, by handle.
 *
 * A handle may stand for several at once. Libraries give one handle to all sends that finished at
 * once; and a thread may get a handle anew before the thread that released it has said so. */
#pragma once

#include "archive/post.h"

/* What a call or a request has under way. */
struct weft_work {
	weft_ticket send, receive; /* or 0 */
	struct weft_collective *collective;
	struct weft_access *access;
	struct weft_plan *plan; /* what starting a persistent request does */
	uint32_t peer_side;
	bool cancelled; /* or so the program asked */
	bool no_status;
};

struct weft_request {
	struct weft_work work;
	int64_t created;
	uint32_t location;
	bool unique; /* of a kind whose handle is never shared */
	struct weft_request *older, *newer;
	struct weft_holders *holders;
};

enum {
	WEFT_RECENT_HANDLES = 2048
};

struct weft_handles {
	GHashTable *holders;
	struct weft_holders *recent[WEFT_RECENT_HANDLES];
	struct weft_request *spare;
};

void weft_handles_init(struct weft_handles *handles);
void weft_handles_clear(struct weft_handles *handles);

void weft_handles_add(struct weft_handles *handles, uint64_t handle, const struct weft_work *work,
		      uint32_t location, int64_t now);

/* The request that a call, begun at `called` on a thread, means by a handle; or NULL. */
struct weft_request *weft_handles_find(struct weft_handles *handles, uint64_t handle,
				       uint32_t location, int64_t called);

void weft_handles_remove(struct weft_handles *handles, struct weft_request *request);

/* Removes all requests, giving each one's work to `take`. */
void weft_handles_drain(struct weft_handles *handles,
			void (*take)(void *context, struct weft_work *work), void *context);
