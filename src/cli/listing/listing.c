#include "cli/listing/listing.h"

bool weft_listing_print(const struct weft_listing *listing, const struct weft_archive *archive,
			const struct weft_selection *selection, enum weft_format format,
			GError **error)
{
	struct weft_lister lister = {
		.archive = archive,
		.selection = selection,
		.names = weft_names_new(archive),
		.places = weft_call_finder_new(archive, WEFT_CALL_PLACE),
		.table = weft_table_open(stdout, format, listing->columns, listing->column_count),
	};
	GError *damage = NULL;
	bool whole = listing->write_rows(&lister, &damage);
	bool written = weft_table_close(lister.table, whole, damage ? NULL : error);

	if (damage)
		g_propagate_error(error, damage);
	weft_call_finder_free(lister.places);
	weft_names_free(lister.names);
	return whole && written;
}

struct weft_cursor *weft_lister_open(const struct weft_lister *lister, enum weft_table table,
				     uint32_t owner)
{
	return weft_cursor_open(lister->archive, table, owner, lister->selection->from,
				lister->selection->to);
}

void weft_lister_put_location(const struct weft_lister *lister, uint32_t location)
{
	const struct weft_location *locations = lister->archive->locations;

	weft_table_index(lister->table,
			 location == WEFT_NONE ? WEFT_NONE : locations[location].rank);
	weft_table_index(lister->table,
			 location == WEFT_NONE ? WEFT_NONE : locations[location].thread);
	weft_table_name(lister->table, weft_names_location(lister->names, location));
}

void weft_lister_put_region(const struct weft_lister *lister, uint32_t region)
{
	const struct weft_archive *archive = lister->archive;

	weft_table_name(lister->table,
			region == WEFT_NONE
				? NULL
				: weft_archive_text(archive, archive->regions[region].name));
}

void weft_lister_put_communicator(const struct weft_lister *lister, uint32_t index)
{
	const struct weft_archive *archive = lister->archive;
	weft_text name = index == WEFT_NONE ? 0 : archive->communicators[index].name;

	weft_table_index(lister->table, index);
	weft_table_name(lister->table, name ? weft_archive_text(archive, name) : NULL);
}
