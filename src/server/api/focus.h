/* One record that the user has picked, and those that belong with it. */
#pragma once

#include "server/api/query.h"

struct weft_call {
	struct weft_item item; /* WEFT_ITEM_NONE where it was not recorded */
	struct weft_span span;
};

enum {
	WEFT_MOST_RELATED_MESSAGES = 200
};

typedef struct weft_focus {
	struct weft_item item;
	uint32_t location;
	int64_t start, end;
	union {
		struct weft_span span;
		struct weft_event event;
		struct weft_message message;
	};
	/* Those of a message: its send's post and completion, and then its receive's. */
	struct weft_call calls[4];
	/* Those of a span; empty for the others, and where the focus is brief. */
	GArray *messages; /* the first WEFT_MOST_RELATED_MESSAGES */
	int64_t message_count, unmatched_count, collective_count;
	GArray *members; /* weft_collectives; the first is the span's own */
} weft_focus_t;

/* What the parameter `pick` names: NULL if it is missing, or on an error. */
struct weft_focus *weft_focus_read(struct weft_session *session, struct weft_request *request);

/* `brief` leaves out what belongs with a span. An item that the trace lacks is WEFT_ERROR_USAGE. */
struct weft_focus *weft_focus_find(const struct weft_session *session, struct weft_item item,
				   bool brief, GError **error);

void weft_focus_release(struct weft_focus *focus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(weft_focus_t, weft_focus_release)

/* details.c. Describes it as the members of a JSON object. */
bool weft_focus_put(GString *out, const struct weft_session *session,
		    const struct weft_focus *focus, GError **error);

/* Leaves `call` alone where the location or the number is none. */
bool weft_call_look_up(const struct weft_session *session, uint32_t location, int64_t number,
		       struct weft_call *call, GError **error);

/* Whether its span is one of the calls. */
bool weft_focus_takes_part(const struct weft_focus *focus, struct weft_calls calls);

/* The one that entered last. There must be some. */
const struct weft_collective *weft_last_member(const GArray *members);

/* How many processes of a communicator were traced. */
uint32_t weft_communicator_traced(const struct weft_archive *archive, uint32_t communicator);
