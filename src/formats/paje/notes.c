/* Reads back what Weft's writer puts in fields of its own. */
#include "formats/paje/reader.h"

static int64_t any_integer(struct paje_reader *reader, enum paje_field field)
{
	return weft_paje_integer(reader, field, INT64_MIN, INT64_MAX, 0);
}

static uint32_t below(struct paje_reader *reader, enum paje_field field, uint32_t count)
{
	return (uint32_t)weft_paje_integer(reader, field, 0, (int64_t)count - 1, 0);
}

static uint32_t communicator_in(struct paje_reader *reader)
{
	return weft_paje_index(reader, PAJE_COMMUNICATOR, reader->communicators);
}

static const struct paje_word *label_in(struct paje_reader *reader)
{
	const struct paje_word *label = paje_word(reader, PAJE_LABEL);

	if (!label)
		weft_paje_fail(reader, "the note has no %s", weft_paje_fields[PAJE_LABEL].name);
	return label;
}

/* So small that the builder can add to it. */
static int64_t count_in(struct paje_reader *reader, enum paje_field field)
{
	return weft_paje_integer(reader, field, 0, INT64_MAX / 2, 0);
}

/* If the source's unit was a guess, the times still are. */
static weft_text with_earlier_unit(struct paje_reader *reader, weft_text unit)
{
	g_autofree char *own = weft_builder_copy_text(reader->builder, unit);
	const char *earlier = weft_paje_string(reader, PAJE_TIME_UNIT);
	g_autofree char *both = g_strconcat(own, "; its source was read as ", earlier, NULL);

	return *earlier ? weft_builder_text(reader->builder,
					    g_str_has_prefix(earlier, own) ? earlier : both)
			: unit;
}

static void note_trace(struct paje_reader *reader)
{
	struct weft_overview *facts = &reader->import->facts;

	facts->command = weft_paje_text(reader, PAJE_NAME);
	facts->filters = weft_paje_text(reader, PAJE_FILTERS);
	facts->wall_time_ns = any_integer(reader, PAJE_WALL_TIME);
	facts->clock_error_ns = weft_paje_integer(reader, PAJE_CLOCK_ERROR, -1, INT64_MAX, 0);
	facts->dropped = count_in(reader, PAJE_DROPPED);
	facts->open_receives = count_in(reader, PAJE_OPEN_RECEIVES);
	facts->raced_messages = count_in(reader, PAJE_RACED);
	facts->messages_left_out = count_in(reader, PAJE_LEFT_OUT);
	facts->time_unit = with_earlier_unit(reader, facts->time_unit);
	facts->complete = below(reader, PAJE_COMPLETE, 2);
}

static void note_warning(struct paje_reader *reader)
{
	weft_builder_warn(reader->builder, "%s", weft_paje_string(reader, PAJE_NAME));
}

static void note_key(struct paje_reader *reader)
{
	struct weft_key *key = weft_paje_allocate(reader, sizeof *key);

	key->name = weft_paje_text(reader, PAJE_NAME);
	key->unit = weft_paje_text(reader, PAJE_UNIT);
	key->value_type = below(reader, PAJE_VALUE_TYPE, WEFT_VALUE_TYPES);
	key->colour = weft_paje_colour(reader, WEFT_NONE);
	if (label_in(reader))
		weft_paje_put(reader, reader->stated_keys, label_in(reader), key);
}

static void note_site(struct paje_reader *reader)
{
	struct paje_site *site = weft_paje_allocate(reader, sizeof *site);
	struct weft_module module = {weft_paje_text(reader, PAJE_MODULE),
				     weft_paje_text(reader, PAJE_BUILD_ID)};
	struct weft_site row = {
		.address = any_integer(reader, PAJE_ADDRESS),
		.module = WEFT_NONE,
		.function = weft_paje_text(reader, PAJE_FUNCTION),
		.file = weft_paje_text(reader, PAJE_NAME),
		.line = weft_paje_integer(reader, PAJE_SOURCE_LINE, 0, UINT32_MAX, 0)};

	if (paje_word(reader, PAJE_MODULE))
		row.module = weft_builder_intern(reader->builder, WEFT_MODULES, &module);
	site->index = weft_builder_intern(reader->builder, WEFT_SITES, &row);
	if (label_in(reader))
		weft_paje_put(reader, reader->sites, label_in(reader), site);
}

static void note_communicator(struct paje_reader *reader)
{
	struct weft_communicator row = {.name = weft_paje_text(reader, PAJE_NAME),
					.parent = communicator_in(reader),
					.sizes = {below(reader, PAJE_MEMBERS, INT32_MAX),
						  below(reader, PAJE_REMOTE_MEMBERS, INT32_MAX)}};

	if (!reader->error)
		reader->communicators =
			weft_builder_add(reader->builder, WEFT_COMMUNICATORS, &row) + 1;
}

static void note_member(struct paje_reader *reader)
{
	uint32_t communicator = communicator_in(reader), side = below(reader, PAJE_SIDE, 2);
	uint32_t location = weft_paje_index(reader, PAJE_LOCATION, reader->locations->len);
	struct weft_communicator row;

	if (communicator == WEFT_NONE || location == WEFT_NONE || !paje_word(reader, PAJE_RANK)) {
		weft_paje_fail(reader, "a member needs a communicator, a rank and a location");
		return;
	}
	weft_builder_get(reader->builder, WEFT_COMMUNICATORS, communicator, &row);

	uint32_t rank = below(reader, PAJE_RANK, row.sizes[side]);

	if (!reader->error)
		weft_builder_join(reader->builder, communicator, side, rank, location);
}

static void note_value(struct paje_reader *reader)
{
	if (label_in(reader))
		weft_paje_define_value(reader, PAJE_LABEL);
}

void weft_paje_take_note(struct paje_reader *reader)
{
	static void (*const takers[PAJE_NOTES])(struct paje_reader *) = {
		[PAJE_NOTE_TRACE] = note_trace,
		[PAJE_NOTE_WARNING] = note_warning,
		[PAJE_NOTE_KEY] = note_key,
		[PAJE_NOTE_SITE] = note_site,
		[PAJE_NOTE_COMMUNICATOR] = note_communicator,
		[PAJE_NOTE_MEMBER] = note_member,
		[PAJE_NOTE_VALUE] = note_value,
	};
	uint32_t note = below(reader, PAJE_NOTE, PAJE_NOTES);

	if (!reader->error)
		takers[note](reader);
}

void weft_paje_restore_location(struct paje_reader *reader, struct paje_container *container)
{
	struct weft_location *row = &container->row;

	row->kind = below(reader, PAJE_LOCATION_KIND, WEFT_LOCATION_KINDS);
	row->job = weft_paje_index(reader, PAJE_JOB, INT32_MAX);
	row->rank = weft_paje_index(reader, PAJE_RANK, INT32_MAX);
	row->thread = weft_paje_index(reader, PAJE_THREAD, INT32_MAX);
}

void weft_paje_restore_tracks(struct paje_reader *reader, struct paje_container *container)
{
	g_auto(GStrv) aliases = g_strsplit(weft_paje_string(reader, PAJE_TRACKS), ",", 0);

	for (char **alias = aliases; *alias; alias++) {
		const struct paje_type *type =
			g_hash_table_lookup(reader->types[PAJE_STATE_TYPE], *alias);

		if (!type) {
			weft_paje_fail(reader, "no state type '%.80s' has been defined", *alias);
			return;
		}
		weft_paje_strand(reader, container, type, true);
	}
}

void weft_paje_restore_value(struct paje_reader *reader, struct paje_value *value)
{
	uint32_t paradigm = weft_paje_index(reader, PAJE_PARADIGM, WEFT_PARADIGMS);

	value->is_blank = paradigm == WEFT_NONE;
	value->row.paradigm = paradigm;
	value->row.type = weft_paje_text(reader, PAJE_REGION_TYPE);
}

void weft_paje_restore_pop(struct paje_reader *reader, struct paje_pop *pop)
{
	pop->flags = below(reader, PAJE_FLAGS, 2 * WEFT_SPAN_RESUMED);
	pop->calls = weft_paje_integer(reader, PAJE_CALLS, 1, UINT32_MAX, 1);
	pop->idle = weft_paje_time(reader, PAJE_IDLE);
}

/* One call is at the record's own time and place. The other is the same, unless stated. */
static struct weft_calls calls_in(struct paje_reader *reader, uint32_t here, bool posts_here)
{
	int64_t span = weft_paje_integer(reader, PAJE_SPAN, WEFT_NO_SPAN, INT64_MAX, WEFT_NO_SPAN);
	int64_t other = weft_paje_integer(reader, PAJE_OTHER_SPAN, WEFT_NO_SPAN, INT64_MAX, span);
	uint32_t there =
		paje_word(reader, PAJE_OTHER_LOCATION)
			? weft_paje_index(reader, PAJE_OTHER_LOCATION, reader->locations->len)
			: here;

	return posts_here ? (struct weft_calls){span, other, here, there}
			  : (struct weft_calls){other, span, there, here};
}

void weft_paje_restore_half(struct paje_reader *reader, struct paje_record *record)
{
	struct paje_half *half = &record->half;
	bool sends = record->kind == PAJE_START_LINK;
	enum paje_field peer = sends ? PAJE_RECEIVER : PAJE_SENDER;

	half->communicator = communicator_in(reader);
	half->calls = calls_in(reader, record->container->location, sends);
	half->is_alone = paje_word(reader, peer);
	half->peer = weft_paje_index(reader, peer, reader->locations->len);
}

void weft_paje_restore_gap(struct paje_reader *reader, struct paje_record *record)
{
	record->kind = PAJE_GAP;
	record->gap = (struct weft_gap){record->time, weft_paje_time(reader, PAJE_OTHER_TIME),
					below(reader, PAJE_CAUSE, WEFT_GAP_CAUSES)};
	if (record->gap.end < record->time)
		weft_paje_fail(reader, "the gap ends before it starts");
}

void weft_paje_restore_collective(struct paje_reader *reader, struct paje_record *record,
				  uint32_t region)
{
	struct weft_collective *row = &record->collective;

	record->kind = PAJE_COLLECTIVE;
	*row = (struct weft_collective){
		.start = weft_paje_time(reader, PAJE_OTHER_TIME),
		.end = record->time,
		.instance = any_integer(reader, PAJE_INSTANCE),
		.bytes_sent = any_integer(reader, PAJE_SENT),
		.bytes_received = any_integer(reader, PAJE_RECEIVED),
		.calls = calls_in(reader, record->container->location, false),
		.region = region,
		.communicator = communicator_in(reader),
		.root = weft_paje_index(reader, PAJE_ROOT, INT32_MAX),
		.root_side = below(reader, PAJE_SIDE, 2),
		.pattern = below(reader, PAJE_PATTERN, WEFT_PATTERNS)};
	if (region == WEFT_NONE || row->calls.post_location == WEFT_NONE || row->start > row->end)
		weft_paje_fail(reader,
			       "a collective needs a name, a location and an earlier start");
}
