/* Messages as a viewer shows them: every arrow where they are few, and how dense they are. */
#pragma once

#include "timeline/layout/overlay.h"

struct weft_density {
	GArray *bins;     /* of weft_density_bin; the caller frees it, also on failure */
	uint32_t width;   /* of a bin, in columns */
	int64_t sampling; /* 1 in so many messages of the crowded bins was read */
};

struct weft_density_bin {
	double messages; /* that were sent in it */
	bool crowded;    /* so its arrows are left out */
};

bool weft_density_lay_out(const struct weft_view *view, struct weft_overlay *arrows,
			  struct weft_density *density, GError **error);
