#include "formats/journal/handles.h"

/* How far to look for a thread's own request among those that share a handle. */
enum {
	SEARCH_LIMIT = 256
};

/* Kept when empty, since the library will hand out the handle again. */
struct weft_holders {
	uint64_t handle;
	struct weft_request *oldest, *newest;
	uint32_t unique;
};

void weft_handles_init(struct weft_handles *handles)
{
	*handles = (struct weft_handles){
		.holders = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
}

void weft_handles_clear(struct weft_handles *handles)
{
	for (struct weft_request *request; (request = handles->spare);) {
		handles->spare = request->newer;
		g_free(request);
	}
	g_hash_table_unref(handles->holders);
}

static G_GNUC_NO_INLINE struct weft_holders *look_up(struct weft_handles *handles, uint64_t handle)
{
	struct weft_holders *holders = g_hash_table_lookup(handles->holders, &handle);

	if (!holders) {
		holders = g_new0(struct weft_holders, 1);
		holders->handle = handle;
		g_hash_table_add(handles->holders, holders);
	}
	return holders;
}

static inline struct weft_holders *holders_of(struct weft_handles *handles, uint64_t handle)
{
	struct weft_holders **recent =
		&handles->recent[(handle * 0x9e3779b97f4a7c15U >> 48) % WEFT_RECENT_HANDLES];

	if (G_UNLIKELY(!*recent || (*recent)->handle != handle))
		*recent = look_up(handles, handle);
	return *recent;
}

void weft_handles_add(struct weft_handles *handles, uint64_t handle, const struct weft_work *work,
		      uint32_t location, int64_t now)
{
	struct weft_holders *holders = holders_of(handles, handle);
	struct weft_request *request = handles->spare;

	if (request)
		handles->spare = request->newer;
	else
		request = g_new(struct weft_request, 1);
	request->work = *work;
	request->created = now;
	request->location = location;
	request->unique = work->receive || work->plan;
	request->older = holders->newest;
	request->newer = NULL;
	request->holders = holders;
	*(holders->newest ? &holders->newest->newer : &holders->oldest) = request;
	holders->newest = request;
	holders->unique += request->unique;
}

struct weft_request *weft_handles_find(struct weft_handles *handles, uint64_t handle,
				       uint32_t location, int64_t called)
{
	const struct weft_holders *holders = holders_of(handles, handle);
	struct weft_request *request = holders->newest;

	if (request == holders->oldest)
		return request;
	if (holders->unique > 0) {
		while (request->older && request->created > called)
			request = request->older;
		return request;
	}
	/* Nothing tells these apart, and programs mostly wait in the order in which they sent. */
	request = holders->oldest;
	for (int i = 0; request && i < SEARCH_LIMIT; i++, request = request->newer)
		if (request->location == location && request->created <= called)
			return request;
	return holders->oldest;
}

void weft_handles_remove(struct weft_handles *handles, struct weft_request *request)
{
	struct weft_holders *holders = request->holders;

	*(request->older ? &request->older->newer : &holders->oldest) = request->newer;
	*(request->newer ? &request->newer->older : &holders->newest) = request->older;
	holders->unique -= request->unique;
	request->newer = handles->spare;
	handles->spare = request;
}

void weft_handles_drain(struct weft_handles *handles,
			void (*take)(void *context, struct weft_work *work), void *context)
{
	GHashTableIter each;

	g_hash_table_iter_init(&each, handles->holders);
	for (void *key; g_hash_table_iter_next(&each, &key, NULL);) {
		for (struct weft_holders *holders = key; holders->oldest;) {
			take(context, &holders->oldest->work);
			weft_handles_remove(handles, holders->oldest);
		}
	}
}
