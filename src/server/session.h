/* The open trace, and what is worked out from it once. Requests share it, and change only the
 * cached focus. In requests and replies, times count from `origin`, so that a double holds them. */
#pragma once

#include "server/groups.h"
#include "timeline/layout/palette.h"
#include "timeline/sheet/tree.h"

struct weft_session {
	const struct weft_archive *archive;
	int64_t origin;
	char *name;
	const char *modules;
	struct weft_names *names;
	struct weft_palette *palette;
	struct weft_tree *tree;
	struct weft_groups ranks;  /* one to a group */
	struct weft_groups blocks; /* few enough for a chart */
	bool has_gaps;
	uint32_t *first_tracks; /* by location */

	GMutex lock;
	struct weft_focus *focus; /* the last that was asked for, or NULL */
};

/* It takes the archive, and lives until the process ends. */
struct weft_session *weft_session_new(const struct weft_archive *archive, const char *name,
				      const char *modules);

static inline const char *weft_session_region(const struct weft_session *session, uint32_t region)
{
	return weft_archive_text(session->archive, session->archive->regions[region].name);
}
