#include "server/session.h"

#include "archive/cursor.h"
#include "archive/outline.h"

enum {
	MOST_BLOCKS = 256
};

struct weft_session *weft_session_new(const struct weft_archive *archive, const char *name,
				      const char *modules)
{
	struct weft_session *session = g_new(struct weft_session, 1);
	struct weft_names *names = weft_names_new(archive);

	weft_names_tell_apart(names);

	struct weft_tree *tree = weft_tree_new(archive, names);
	struct weft_outline outline = weft_outline_make(archive);

	*session = (struct weft_session){.archive = archive,
					 .origin = archive->overview->start,
					 .name = g_strdup(name),
					 .modules = modules,
					 .names = names,
					 .palette = weft_palette_new(archive),
					 .tree = tree,
					 .ranks = weft_groups_make(tree, UINT32_MAX),
					 .blocks = weft_groups_make(tree, MOST_BLOCKS),
					 .has_gaps = weft_archive_has_gaps(archive),
					 .first_tracks = g_steal_pointer(&outline.first_track)};
	weft_outline_clear(&outline);
	g_mutex_init(&session->lock);
	return session;
}
