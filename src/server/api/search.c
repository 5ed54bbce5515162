#include "server/api/query.h"

enum action {
	COUNT,
	NEXT,
	PREVIOUS,
	LONGEST
};

/* Goes round at either end. Without an item to go on from, it starts at the time `at`. */
static struct weft_item step(const struct weft_session *session, struct weft_request *request,
			     const struct weft_query *query, bool forward)
{
	struct weft_item item = weft_item_read(session, request, "pick");

	if (item.kind == WEFT_ITEM_NONE)
		item.time = weft_request_time(session, request, "at", session->origin);
	if (request->error || !weft_search_step(query, forward, &item, &request->error) ||
	    item.kind != WEFT_ITEM_NONE)
		return item;
	item = (struct weft_item){.time = forward ? session->origin
						  : session->archive->overview->end + 1};
	weft_search_step(query, forward, &item, &request->error);
	return item;
}

void weft_answer_search(struct weft_session *session, struct weft_request *request,
			struct weft_reply *reply)
{
	uint32_t blocks = session->blocks.items->len;
	enum action action = weft_request_choice(
		request, "action",
		(const char *const[]){"count", "next", "previous", "longest", NULL});
	g_autofree bool *places = weft_places_read(session, request);
	struct weft_query query = {.scope = weft_scope_read(session, request, &session->blocks),
				   .messages = weft_request_flag(request, "messages"),
				   .places = places,
				   .sender = weft_request_index(request, "sender", blocks),
				   .receiver = weft_request_index(request, "receiver", blocks),
				   .bucket = weft_request_index(request, "bucket", WEFT_BUCKETS)};
	struct weft_item item = {0};
	int64_t count = 0;

	if (!request->error && action == COUNT)
		weft_search_count(&query, &count, &request->error);
	else if (!request->error && action == LONGEST)
		weft_search_longest(&query, &item, &request->error);
	else if (!request->error)
		item = step(session, request, &query, action == NEXT);
	if (action == COUNT)
		weft_json_integer(reply->body, NULL, count);
	else
		weft_item_put(reply->body, NULL, item);
	weft_scope_free(query.scope);
}
