/* What a trace's traffic says must have happened before what. */
#pragma once

#include "archive/archive.h"

/* Something on `to` ended at `after`, which it could not before something on `from` began. */
struct weft_precedence {
	int64_t before, after;
	uint32_t from, to; /* locations */
	bool collective;
};

typedef void weft_precedence_sink(void *context, const struct weft_precedence *precedence);

/* Gives one for each message, and a few for each member of a collective that synchronises: among
 * them, if any are out of order, the one that is most so. */
bool weft_precedences_read(const struct weft_archive *archive, weft_precedence_sink *sink,
			   void *context, GError **error);

typedef int64_t weft_retimer(void *context, uint32_t location, int64_t time);

/* The same, with every time first passed through `retime`. */
bool weft_precedences_read_retimed(const struct weft_archive *archive, weft_retimer *retime,
				   weft_precedence_sink *sink, void *context, GError **error);
