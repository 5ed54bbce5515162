#include "cli/commands.h"
#include "cli/listing/listing.h"
#include "cli/options.h"

static const struct weft_listing *find_listing(const char *word, bool unmatched, GError **error)
{
	static const struct {
		const char *word;
		const struct weft_listing *listing;
	} kinds[] = {
		{"spans", &weft_span_listing},
		{"messages", &weft_message_listing},
		{"events", &weft_event_listing},
		{"counters", &weft_counter_listing},
		{"collectives", &weft_collective_listing},
		{"communicators", &weft_communicator_listing},
	};

	if (unmatched && strcmp(word, "messages") == 0)
		return &weft_unmatched_listing;
	if (unmatched) {
		weft_fail_usage(error, "--unmatched goes with `dump messages` only");
		return NULL;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		if (strcmp(word, kinds[i].word) == 0)
			return kinds[i].listing;
	weft_fail_usage(error,
			"cannot dump '%s': choose spans, messages, events, counters, collectives "
			"or communicators",
			word);
	return NULL;
}

int weft_command_dump(int argc, char **argv)
{
	struct weft_format_flags flags = {0};
	gboolean unmatched = FALSE;
	const GOptionEntry options[] = {
		WEFT_CSV_OPTION(flags),
		WEFT_JSON_OPTION(flags),
		{"unmatched", 0, 0, G_OPTION_ARG_NONE, &unmatched,
		 "List the sends and receives that have no other end", NULL},
		{0},
	};
	const struct weft_usage usage = {
		.operands = "spans|messages|events|counters|collectives|communicators TRACE",
		.operand_count = 2,
		.summary = "Lists every record of one kind. With --from and --to, those that touch "
			   "that window.",
		.examples = "Examples:\n"
			    "  weft dump messages --csv app.weft > messages.csv\n"
			    "  weft dump spans --ranks 3 --from 1.5s --to 1.6s app.weft",
		.options = options,
	};
	const struct weft_listing *listing = NULL;
	struct weft_archive *archive = NULL;
	struct weft_selection selection;
	enum weft_format format;
	GError *error = NULL;

	if (weft_options_parse_selection(&usage, &argc, &argv, &selection, &error) &&
	    weft_options_format(flags, &format, &error) &&
	    (listing = find_listing(argv[1], unmatched, &error)) &&
	    (archive = weft_cli_open(argv[2], &selection, &error))) {
		weft_listing_print(listing, archive, &selection, format, &error);
		weft_archive_close(archive);
	}
	weft_selection_clear(&selection);
	return weft_cli_finish(error);
}
