/* An archive is NAME.otf2, NAME.def and the folder NAME. They are written in a folder of their own,
 * and take the place of an earlier archive only when they are whole. */
#pragma once

#include "archive/error.h"

struct weft_otf2_staging {
	char *name;
	char *home;   /* where the archive is to be */
	char *folder; /* where it is written, within `scratch` */
	char *scratch;
	int lock; /* held while `scratch` is in use; or -1 */
};

/* Fails if anything but an OTF2 archive is in the way. Removes what a killed writer of the same
 * name has left. */
bool weft_otf2_staging_open(struct weft_otf2_staging *staging, const char *path, GError **error);
bool weft_otf2_staging_commit(struct weft_otf2_staging *staging, GError **error);

/* Removes what was not committed, or was replaced. Also after a failure to open. */
void weft_otf2_staging_close(struct weft_otf2_staging *staging);
