/* A request and its reply. Parameters are read by type: a bad one gives the fallback and sets the
 * request's error, so that a handler may read them all and look once. */
#pragma once

#include "archive/error.h"

struct weft_request {
	const char *method, *host, *path; /* `host` may be NULL */
	GHashTable *parameters;
	GError *error; /* the first; WEFT_ERROR_USAGE makes the status 400, and any other 500 */
};

struct weft_reply {
	unsigned status;
	const char *type;
	GString *body;
};

/* Where a call that can fail is to put its error. */
static inline GError **weft_request_error(struct weft_request *request)
{
	return request->error ? NULL : &request->error;
}

/* UTF-8; empty where it is missing. */
const char *weft_request_text(struct weft_request *request, const char *name);

/* Where it is missing, a `fallback` outside the bounds is given as it is. */
int64_t weft_request_integer(struct weft_request *request, const char *name, int64_t least,
			     int64_t most, int64_t fallback);
double weft_request_real(struct weft_request *request, const char *name, double least, double most,
			 double fallback);

/* 0 or 1. */
bool weft_request_flag(struct weft_request *request, const char *name);

/* Below `count`, or WEFT_NONE where it is missing. */
uint32_t weft_request_index(struct weft_request *request, const char *name, uint32_t count);

/* The index of one of `words`, which end with NULL. The first is the fallback. */
uint32_t weft_request_choice(struct weft_request *request, const char *name,
			     const char *const *words);

/* Numbers below `limit` with commas between them, as uint32_t. The caller frees the array. */
GArray *weft_request_list(struct weft_request *request, const char *name, uint32_t limit,
			  uint32_t most_items);

void weft_request_refuse(struct weft_request *request, const char *name, const char *wanted);
