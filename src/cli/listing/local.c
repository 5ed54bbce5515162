/* The records that belong to one location: spans, events and counter samples. */
#include "cli/listing/listing.h"

/* Walks an owner's attributes in step with its spans or events. */
struct attribute_reader {
	enum weft_table table;
	uint32_t owner;
	bool started;
	struct weft_cursor *cursor; /* NULL before the start and after the end */
	const struct weft_attribute *next;
	GArray *found;
};

/* Closes the cursor as soon as it ends, so that damage never passes for "no attributes". */
static bool advance(struct attribute_reader *reader, GError **error)
{
	reader->next = weft_cursor_next(reader->cursor);
	return reader->next || weft_cursor_close(g_steal_pointer(&reader->cursor), error);
}

static bool find_attributes(const struct weft_lister *lister, struct attribute_reader *reader,
			    int64_t subject, GError **error)
{
	if (!reader->started) {
		reader->started = true;
		reader->cursor = weft_cursor_open(lister->archive, reader->table, reader->owner,
						  subject, WEFT_LATEST);
		if (!advance(reader, error))
			return false;
	}
	if (reader->found->len > 0)
		g_array_set_size(reader->found, 0);
	while (reader->next && reader->next->subject <= subject) {
		if (reader->next->subject == subject)
			g_array_append_vals(reader->found, reader->next, 1);
		if (!advance(reader, error))
			return false;
	}
	return true;
}

typedef void row_writer(const struct weft_lister *lister, uint32_t owner, const void *row,
			int64_t number);

/* Ends each row with its attributes. */
static bool write_owner(const struct weft_lister *lister, enum weft_table table, uint32_t owner,
			row_writer *write, GError **error)
{
	g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct weft_attribute));
	struct attribute_reader reader = {
		.table = table == WEFT_SPANS ? WEFT_SPAN_ATTRIBUTES : WEFT_EVENT_ATTRIBUTES,
		.owner = owner,
		.found = found,
	};
	struct weft_cursor *cursor = weft_lister_open(lister, table, owner);
	bool going = true;

	for (const void *row; going && (row = weft_cursor_next(cursor));) {
		int64_t number = weft_cursor_number(cursor);

		going = find_attributes(lister, &reader, number, error);
		if (!going)
			break;
		write(lister, owner, row, number);
		weft_table_attributes(lister->table, lister->archive, (const void *)found->data,
				      found->len);
		going = weft_table_end_row(lister->table);
	}
	if (reader.cursor)
		weft_cursor_close(reader.cursor, NULL);
	return weft_cursor_close(cursor, going ? error : NULL) && going;
}

static void put_site(const struct weft_lister *lister, uint32_t place)
{
	uint32_t site = lister->archive->places[place].site;

	weft_table_name(lister->table, weft_names_site(lister->names, site));
	weft_table_name(lister->table, weft_site_function(lister->archive, site));
}

static const struct weft_column span_columns[] = {
	WEFT_LOCATION_COLUMNS,
	{"track", "track", WEFT_STYLE_NAME},
	{"span", "span", WEFT_STYLE_NUMBER},
	{"name", "name", WEFT_STYLE_NAME},
	{"start_ns", "start (s)", WEFT_STYLE_SECONDS},
	{"end_ns", NULL, WEFT_STYLE_SECONDS},
	{"busy_ns", "busy (us)", WEFT_STYLE_MICROSECONDS},
	{"calls", "calls", WEFT_STYLE_NUMBER},
	{"depth", "depth", WEFT_STYLE_NUMBER},
	{"unfinished", "unfinished", WEFT_STYLE_NAME},
	{"site", "site", WEFT_STYLE_NAME},
	{"function", NULL, WEFT_STYLE_NAME},
	{"attributes", "attributes", WEFT_STYLE_NAME},
};

static void write_span(const struct weft_lister *lister, uint32_t owner, const void *row,
		       int64_t number)
{
	const struct weft_archive *archive = lister->archive;
	const struct weft_track *track = &archive->tracks[owner];
	const struct weft_span *span = row;
	struct weft_table_writer *table = lister->table;

	weft_lister_put_location(lister, track->location);
	weft_table_name(table, track->name ? weft_archive_text(archive, track->name) : NULL);
	weft_table_integer(table, number);
	weft_lister_put_region(lister, archive->places[span->place].region);
	weft_table_integer(table, span->start);
	weft_table_integer(table, span->end);
	weft_table_integer(table, span->end - span->start - span->idle);
	weft_table_integer(table, span->calls);
	weft_table_integer(table, span->depth);
	weft_table_flag(table, span->flags & WEFT_SPAN_UNFINISHED);
	put_site(lister, span->place);
}

static bool write_spans(const struct weft_lister *lister, GError **error)
{
	const struct weft_archive *archive = lister->archive;

	for (uint32_t i = 0; i < archive->counts[WEFT_TRACKS]; i++)
		if (weft_selection_has(lister->selection, archive, archive->tracks[i].location) &&
		    !write_owner(lister, WEFT_SPANS, i, write_span, error))
			return false;
	return true;
}

const struct weft_listing weft_span_listing = {span_columns, G_N_ELEMENTS(span_columns),
					       write_spans};

static const struct weft_column event_columns[] = {
	WEFT_LOCATION_COLUMNS,
	{"event", NULL, WEFT_STYLE_NUMBER},
	{"name", "name", WEFT_STYLE_NAME},
	{"time_ns", "time (s)", WEFT_STYLE_SECONDS},
	{"site", "site", WEFT_STYLE_NAME},
	{"function", NULL, WEFT_STYLE_NAME},
	{"attributes", "attributes", WEFT_STYLE_NAME},
};

static void write_event(const struct weft_lister *lister, uint32_t owner, const void *row,
			int64_t number)
{
	const struct weft_event *event = row;

	weft_lister_put_location(lister, owner);
	weft_table_integer(lister->table, number);
	weft_lister_put_region(lister, lister->archive->places[event->place].region);
	weft_table_integer(lister->table, event->time);
	put_site(lister, event->place);
}

static bool write_events(const struct weft_lister *lister, GError **error)
{
	for (uint32_t i = 0; i < lister->archive->counts[WEFT_LOCATIONS]; i++)
		if (weft_selection_has(lister->selection, lister->archive, i) &&
		    !write_owner(lister, WEFT_EVENTS, i, write_event, error))
			return false;
	return true;
}

const struct weft_listing weft_event_listing = {event_columns, G_N_ELEMENTS(event_columns),
						write_events};

static const struct weft_column counter_columns[] = {
	WEFT_LOCATION_COLUMNS,
	{"name", "name", WEFT_STYLE_NAME},
	{"time_ns", "time (s)", WEFT_STYLE_SECONDS},
	{"value", "value", WEFT_STYLE_NUMBER},
	{"unit", "unit", WEFT_STYLE_NAME},
};

static bool write_samples(const struct weft_lister *lister, uint32_t location, GError **error)
{
	const struct weft_archive *archive = lister->archive;
	struct weft_cursor *cursor = weft_lister_open(lister, WEFT_SAMPLES, location);
	bool going = true;

	for (const struct weft_sample *sample; going && (sample = weft_cursor_next(cursor));) {
		const struct weft_key *key = &archive->keys[sample->key];

		weft_lister_put_location(lister, location);
		weft_table_name(lister->table, weft_archive_text(archive, key->name));
		weft_table_integer(lister->table, sample->time);
		weft_table_value(lister->table, archive, sample->key, sample->value);
		weft_table_name(lister->table,
				key->unit ? weft_archive_text(archive, key->unit) : NULL);
		going = weft_table_end_row(lister->table);
	}
	return weft_cursor_close(cursor, error) && going;
}

static bool write_counters(const struct weft_lister *lister, GError **error)
{
	for (uint32_t i = 0; i < lister->archive->counts[WEFT_LOCATIONS]; i++)
		if (weft_selection_has(lister->selection, lister->archive, i) &&
		    !write_samples(lister, i, error))
			return false;
	return true;
}

const struct weft_listing weft_counter_listing = {counter_columns, G_N_ELEMENTS(counter_columns),
						  write_counters};
