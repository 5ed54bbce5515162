#include "fixture.h"

#include "archive/schema.h"

#include <glib/gstdio.h>

struct fixture fixture_begin(int64_t tick_ns, uint32_t seed)
{
	struct fixture fixture = {.folder = g_dir_make_tmp("weft-XXXXXX", NULL),
				  .random = g_rand_new_with_seed(seed)};

	fixture.path = g_build_filename(fixture.folder, "test.weft", NULL);
	fixture.builder = weft_builder_new(fixture.path, tick_ns, NULL);
	assert_non_null(fixture.builder);
	return fixture;
}

uint32_t fixture_thread(struct fixture *fixture, int64_t end)
{
	struct weft_location location = {
		.end = end, .parent = WEFT_NONE, .kind = WEFT_LOCATION_THREAD};
	struct weft_track track = {
		.location = weft_builder_add(fixture->builder, WEFT_LOCATIONS, &location)};

	return weft_builder_add(fixture->builder, WEFT_TRACKS, &track);
}

uint32_t fixture_place(struct fixture *fixture, uint32_t region, uint32_t site)
{
	g_autofree char *name = g_strdup_printf("region %u", region);
	struct weft_region named = {.name = weft_builder_text(fixture->builder, name)};
	struct weft_site at = {.address = site, .module = WEFT_NONE};
	struct weft_place place = {weft_builder_intern(fixture->builder, WEFT_REGIONS, &named),
				   weft_builder_intern(fixture->builder, WEFT_SITES, &at)};

	return weft_builder_intern(fixture->builder, WEFT_PLACES, &place);
}

uint32_t fixture_below(struct fixture *fixture, uint32_t limit)
{
	return g_rand_int(fixture->random) % limit;
}

const struct weft_archive *fixture_finish(struct fixture *fixture)
{
	g_autoptr(GError) error = NULL;

	if (weft_builder_finish(fixture->builder, (struct weft_overview){.complete = 1}, &error))
		fixture->archive = weft_archive_open(fixture->path, &error);
	if (error)
		fail_msg("%s", error->message);
	return fixture->archive;
}

void fixture_end(struct fixture *fixture)
{
	weft_archive_close(fixture->archive);
	weft_builder_free(fixture->builder);
	g_unlink(fixture->path);
	assert_int_equal(g_rmdir(fixture->folder), 0);
	g_rand_free(fixture->random);
	g_free(fixture->path);
	g_free(fixture->folder);
}

GArray *fixture_rows(const struct weft_archive *archive, enum weft_table table, uint32_t owner)
{
	GArray *rows = g_array_new(FALSE, FALSE, weft_schemas[table].row_size);
	struct weft_cursor *cursor =
		weft_cursor_open(archive, table, owner, WEFT_EARLIEST, WEFT_LATEST);

	for (const void *row; (row = weft_cursor_next(cursor));)
		g_array_append_vals(rows, row, 1);
	assert_true(weft_cursor_close(cursor, NULL));
	return rows;
}

bool fixture_warns(const struct weft_archive *archive, const char *part)
{
	for (uint32_t i = 0; i < archive->counts[WEFT_WARNINGS]; i++)
		if (strstr(weft_archive_text(archive, archive->warnings[i]), part))
			return true;
	return false;
}
