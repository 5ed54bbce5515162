#include "analysis/profile.h"
#include "analysis/units.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "table/table.h"

static bool parse_grouping(const char *word, enum weft_grouping *grouping, GError **error)
{
	static const char *const words[] = {
		[WEFT_BY_REGION] = "region",
		[WEFT_BY_RANK] = "rank",
		[WEFT_BY_THREAD] = "thread",
		[WEFT_BY_SITE] = "site",
	};

	for (*grouping = 0; *grouping < G_N_ELEMENTS(words); ++*grouping)
		if (!word || strcmp(word, words[*grouping]) == 0)
			return true;
	return weft_fail_usage(error, "--by takes region, rank, thread or site, not '%s'", word);
}

static bool write_row(struct weft_table_writer *table, const struct weft_archive *archive,
		      struct weft_names *names, const struct weft_profile_row *row)
{
	static const struct weft_location nowhere = {.rank = WEFT_NONE, .thread = WEFT_NONE};
	const struct weft_location *location =
		row->location == WEFT_NONE ? &nowhere : &archive->locations[row->location];

	weft_table_index(table, location->rank);
	weft_table_index(table, location->thread);
	weft_table_name(table, weft_names_location(names, row->location));
	weft_table_name(table, weft_archive_text(archive, archive->regions[row->region].name));
	weft_table_integer(table, row->calls);
	weft_table_integer(table, row->inclusive);
	weft_table_integer(table, row->exclusive);
	weft_table_text(table, weft_share_label((double)row->exclusive, row->lifetime).text);
	weft_table_integer(table,
			   row->calls > 0 ? (row->inclusive + row->calls / 2) / row->calls : 0);
	weft_table_name(table, weft_names_site(names, row->site));
	weft_table_name(table, weft_site_function(archive, row->site));
	return weft_table_end_row(table);
}

static void write_profile(const struct weft_archive *archive, enum weft_format format,
			  enum weft_grouping grouping, const struct weft_selection *selection,
			  GError **error)
{
	bool by_location = grouping == WEFT_BY_RANK || grouping == WEFT_BY_THREAD;
	const struct weft_column columns[] = {
		{by_location ? "rank" : NULL, NULL, WEFT_STYLE_NUMBER},
		{grouping == WEFT_BY_THREAD ? "thread" : NULL, NULL, WEFT_STYLE_NUMBER},
		{by_location ? "location" : NULL, "location", WEFT_STYLE_NAME},
		{"name", "name", WEFT_STYLE_NAME},
		{"calls", "calls", WEFT_STYLE_COUNT},
		{"inclusive_ns", "inclusive", WEFT_STYLE_DURATION},
		{"exclusive_ns", "exclusive", WEFT_STYLE_DURATION},
		{NULL, "share", WEFT_STYLE_NUMBER},
		{NULL, "per call", WEFT_STYLE_DURATION},
		{grouping == WEFT_BY_SITE ? "site" : NULL, "site", WEFT_STYLE_NAME},
		{grouping == WEFT_BY_SITE ? "function" : NULL, "function", WEFT_STYLE_NAME},
	};
	struct weft_names *names = weft_names_new(archive);
	g_autoptr(GArray) rows = weft_profile_make(archive, names, grouping, selection, error);

	if (rows) {
		struct weft_table_writer *table =
			weft_table_open(stdout, format, columns, G_N_ELEMENTS(columns));

		for (guint i = 0; i < rows->len; i++)
			if (!write_row(table, archive, names,
				       &g_array_index(rows, struct weft_profile_row, i)))
				break;
		weft_table_close(table, true, error);
	}
	weft_names_free(names);
}

int weft_command_profile(int argc, char **argv)
{
	struct weft_format_flags flags = {0};
	g_autofree char *by = NULL;
	const GOptionEntry options[] = {
		{"by", 0, 0, G_OPTION_ARG_FILENAME, &by, "Split each row by rank, thread or site",
		 "WHAT"},
		WEFT_CSV_OPTION(flags),
		WEFT_JSON_OPTION(flags),
		{0},
	};
	const struct weft_usage usage = {
		.operands = "TRACE",
		.operand_count = 1,
		.summary = "Shows the time spent in each call and region, the costliest first.\n"
			   "Exclusive time leaves out what is nested inside; its share is of the "
			   "threads' whole time.",
		.examples = "Examples:\n"
			    "  weft profile app.weft\n"
			    "  weft profile --by site --ranks 0 app.weft\n"
			    "  weft profile --from 2s --to 2.5s app.weft",
		.options = options,
	};
	struct weft_selection selection;
	struct weft_archive *archive = NULL;
	enum weft_grouping grouping;
	enum weft_format format;
	GError *error = NULL;

	if (weft_options_parse_selection(&usage, &argc, &argv, &selection, &error) &&
	    weft_options_format(flags, &format, &error) && parse_grouping(by, &grouping, &error) &&
	    (archive = weft_cli_open(argv[1], &selection, &error))) {
		write_profile(archive, format, grouping, &selection, &error);
		weft_archive_close(archive);
	}
	weft_selection_clear(&selection);
	return weft_cli_finish(error);
}
