/* Ties messages to the calls at their ends, and gives every member of a collective its root. */
#pragma once

#include "formats/paraver/layout.h"

struct weft_prv_traffic *weft_prv_traffic_new(struct weft_builder *builder);

/* Writes what is still waiting. The threads must still be there. */
void weft_prv_traffic_free(struct weft_prv_traffic *traffic);

struct weft_prv_message {
	struct weft_prv_thread *sender, *receiver;
	int64_t sent, asked, received; /* the send began, the receive began, and it was complete */
	int64_t bytes;
	int32_t tag;
};

void weft_prv_message_add(struct weft_prv_traffic *traffic, const struct weft_prv_message *message);

/* Says that all records before this time have been taken. */
void weft_prv_traffic_advance(struct weft_prv_traffic *traffic, int64_t time);

/* Only the root's own member knows the root. Sets `index` for the end. */
struct weft_prv_instance *weft_prv_collective_begin(struct weft_prv_traffic *traffic,
						    const struct weft_collective *member,
						    uint32_t size, uint32_t *index);
void weft_prv_collective_end(struct weft_prv_traffic *traffic, struct weft_prv_instance *instance,
			     uint32_t index, int64_t time);
