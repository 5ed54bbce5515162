/* Reads which part of the trace a request is about, and what it looks for there. */
#pragma once

#include "analysis/window/search.h"
#include "server/api/api.h"

/* Reads a time, and gives it as the archive counts. */
int64_t weft_request_time(const struct weft_session *session, struct weft_request *request,
			  const char *name, int64_t fallback);

/* `first` to `last`, on the rows that pass `filter`. */
struct weft_scope weft_scope_read(const struct weft_session *session, struct weft_request *request,
				  const struct weft_groups *groups);
void weft_scope_free(struct weft_scope scope);

/* By place: those that `find`, `region` and `site` leave; NULL without the first two. */
bool *weft_places_read(const struct weft_session *session, struct weft_request *request);

/* The same by region, without regard to `site`. */
bool *weft_regions_read(const struct weft_session *session, struct weft_request *request);

/* As text, for a reply or a parameter. Reading gives WEFT_ITEM_NONE where it is missing. */
void weft_item_put(GString *out, const char *name, struct weft_item item);
struct weft_item weft_item_read(const struct weft_session *session, struct weft_request *request,
				const char *name);
