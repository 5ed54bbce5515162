#include "formats/paraver/paraver.h"

#include "formats/kit/sorter.h"
#include "formats/paraver/calls.h"
#include "formats/paraver/scan.h"
#include "formats/paraver/traffic.h"

#include <inttypes.h>
#include <string.h>

#define SIGNATURE "#Paraver"

enum kind {
	STATE = 1,
	EVENT,
	MESSAGE,
	OLD_COLLECTIVE,
	REALS, /* not in files: an event whose values have decimal points */
};

/* A record's fields. A thread is three of them: application, task and thread. */
enum {
	KIND,
	THREAD = 2,
	TIME = 5,
	STATE_END,
	STATE_VALUE,
	STATE_FIELDS,
	FIRST_PAIR = TIME + 1,
	OLD_COLLECTIVE_FIELDS = FIRST_PAIR + 5,

	LEFT = TIME + 1, /* the physical send */
	RECEIVER = 8,
	ASKED = 11,
	ARRIVED,
	BYTES,
	TAG,
	MESSAGE_FIELDS,
};

/* As the end of a state: it lasts until the next. */
enum {
	OPEN_END = -1
};

/* A field that has a decimal point. */
struct decimal {
	size_t index;
	double fraction, value;
};

/* What a pass has found that the next must allow for. */
struct needs {
	bool calls, sorting;
};

struct reader {
	struct weft_import *import;
	struct needs needs;
	bool again;
	struct weft_prv_layout layout;
	struct weft_prv_calls calls;
	struct weft_sorter *sorter; /* or NULL */
	GArray *fields, *decimals;
	int64_t now;     /* of the latest state or event taken */
	int64_t reached; /* the latest time in any record */
	int64_t skipped, overlaps;
};

static bool recognise(const struct weft_input *input)
{
	const char *text = input->head + weft_mark_size(input->head);

	return g_ascii_strncasecmp(text + strspn(text, " \t\r\n"), SIGNATURE, strlen(SIGNATURE)) ==
	       0;
}

/* Returns their number, or 0 if the text is not numbers with colons between them. */
static size_t parse_fields(const char *text, size_t length, GArray *fields, GArray *decimals)
{
	size_t count = 0;

	/* A field and its colon take two characters at least. */
	if (fields->len <= length / 2)
		g_array_set_size(fields, length / 2 + 1);
	decimals->len = 0;
	do {
		const char *start = text;

		if (!weft_prv_take_number(&text, &g_array_index(fields, int64_t, count++)))
			return 0;

		double fraction = weft_prv_take_fraction(&text);

		if (G_UNLIKELY(fraction >= 0))
			g_array_append_vals(
				decimals,
				&(struct decimal){count - 1, fraction, g_ascii_strtod(start, NULL)},
				1);
	} while (weft_prv_take(&text, ':') && *weft_prv_skip_blanks(text));
	return *weft_prv_skip_blanks(text) ? 0 : count;
}

static void take_state(struct reader *reader, struct weft_prv_thread *thread, const int64_t *fields)
{
	if (!thread->states)
		thread->states = weft_prv_track_new(reader->import->builder, thread, "states");

	struct weft_track_writer *states = thread->states;

	if (states->depth > 0)
		weft_track_leave(states, MAX(fields[TIME], states->open[0].span.start), 0);

	int64_t start = MAX(fields[TIME], states->track.end);
	bool is_open = fields[STATE_END] == OPEN_END;

	reader->overlaps += start > fields[TIME];
	if (!is_open && fields[STATE_END] < start)
		return;
	weft_track_enter(states, start,
			 weft_prv_state_place(&reader->calls.meanings, fields[STATE_VALUE]));
	if (!is_open)
		weft_track_leave(states, fields[STATE_END], 0);
}

static const char *take_record(struct reader *reader, const int64_t *fields, size_t count)
{
	struct weft_prv_thread *thread = weft_prv_thread_at(&reader->layout, &fields[THREAD]);

	if (fields[KIND] == MESSAGE) {
		weft_prv_message_add(
			reader->calls.traffic,
			&(struct weft_prv_message){
				thread, weft_prv_thread_at(&reader->layout, &fields[RECEIVER]),
				fields[TIME], fields[ASKED], MAX(fields[ASKED], fields[ARRIVED]),
				fields[BYTES], (int32_t)fields[TAG]});
		return NULL;
	}
	/* Messages look their calls up by the time of the file as a whole. */
	if (fields[TIME] < reader->now) {
		reader->again = reader->needs.sorting = true;
		return NULL;
	}
	reader->now = fields[TIME];
	weft_prv_traffic_advance(reader->calls.traffic, reader->now);
	if (fields[KIND] == STATE)
		take_state(reader, thread, fields);
	else if (fields[KIND] == OLD_COLLECTIVE)
		reader->skipped += !weft_prv_calls_announce(&reader->calls, thread, fields[TIME],
							    &fields[TIME + 1]);
	else if (fields[KIND] == REALS)
		weft_prv_reals_take(&reader->calls, thread, fields[TIME], &fields[FIRST_PAIR],
				    (count - FIRST_PAIR) / 2);
	else if (!weft_prv_calls_take(&reader->calls, &reader->layout, thread, fields[TIME],
				      &fields[FIRST_PAIR], (count - FIRST_PAIR) / 2))
		return "calls nest too deeply";
	if (reader->calls.met_call)
		reader->again = reader->needs.calls = true;
	return NULL;
}

/* Removes the field from the decimals. A negative fraction, as in -0.5, is made out of range. */
static double take_fraction(GArray *decimals, int64_t *fields, size_t index)
{
	for (guint i = 0; G_UNLIKELY(i < decimals->len); i++) {
		struct decimal found = g_array_index(decimals, struct decimal, i);

		if (found.index == index) {
			g_array_remove_index(decimals, i);
			fields[index] =
				found.value < 0 && found.fraction > 0 ? INT64_MIN : fields[index];
			return found.fraction;
		}
	}
	return 0;
}

/* For the decimals that are not times. */
static const char *take_reals(const GArray *decimals, int64_t *fields, size_t count)
{
	bool are_values = fields[KIND] == EVENT && decimals->len == (count - FIRST_PAIR) / 2;
	bool are_whole = true;

	for (guint i = 0; i < decimals->len; i++) {
		are_values &=
			g_array_index(decimals, struct decimal, i).index == FIRST_PAIR + 2 * i + 1;
		are_whole &= g_array_index(decimals, struct decimal, i).fraction == 0;
	}
	if (!are_values)
		return are_whole ? NULL
				 : "only times, or all the values of an event, may have fractions";
	fields[KIND] = REALS;
	for (guint i = 0; i < decimals->len; i++)
		memcpy(&fields[FIRST_PAIR + 2 * i + 1],
		       &g_array_index(decimals, struct decimal, i).value, sizeof *fields);
	return NULL;
}

/* Turns its times into nanoseconds, and gives the latest. */
static const char *check_record(struct reader *reader, int64_t *fields, size_t count,
				int64_t *latest)
{
	static const struct {
		size_t fields; /* 0 where pairs follow */
		int times[4];
	} shapes[] = {[STATE] = {STATE_FIELDS, {TIME, STATE_END}},
		      [EVENT] = {0, {TIME}},
		      [MESSAGE] = {MESSAGE_FIELDS, {TIME, ASKED, ARRIVED}},
		      [OLD_COLLECTIVE] = {OLD_COLLECTIVE_FIELDS, {TIME}}};
	enum kind kind = fields[KIND];

	if (shapes[kind].fields ? count != shapes[kind].fields
				: count < FIRST_PAIR + 2 || count % 2)
		return "the record has the wrong number of fields";
	for (const int *index = shapes[kind].times; *index; index++) {
		double fraction = take_fraction(reader->decimals, fields, *index);
		int64_t *time = &fields[*index];

		if (kind == STATE && *index == STATE_END && *time == OPEN_END)
			continue;
		if (!weft_prv_scale(time, fraction, reader->layout.unit_ns))
			return "a time is negative, or too large";
		*latest = MAX(*latest, *time);
	}
	if (kind == MESSAGE)
		take_fraction(reader->decimals, fields, LEFT);
	if (kind == STATE && fields[STATE_END] != OPEN_END && fields[STATE_END] < fields[TIME])
		return "the state ends before it starts";
	if (kind == MESSAGE && (fields[BYTES] < 0 || fields[BYTES] > INT64_C(1) << 48))
		return "the message's size is negative, or too large";
	if (!weft_prv_thread_at(&reader->layout, &fields[THREAD]) ||
	    (kind == MESSAGE && !weft_prv_thread_at(&reader->layout, &fields[RECEIVER])))
		return "the header declares no such thread";
	return reader->decimals->len ? take_reals(reader->decimals, fields, count) : NULL;
}

static const char *take_line(struct reader *reader, const char *line, size_t length)
{
	bool is_communicator = weft_prv_take(&line, 'c') || weft_prv_take(&line, 'C');
	size_t count = is_communicator && !weft_prv_take(&line, ':')
			       ? 0
			       : parse_fields(line, length, reader->fields, reader->decimals);
	int64_t *fields = (int64_t *)reader->fields->data, latest = reader->reached;

	if (count == 0)
		return "this is not a record of numbers with colons between them";
	if (is_communicator)
		return weft_prv_layout_take_communicator(&reader->layout, fields, count);
	if (fields[KIND] < STATE || fields[KIND] > OLD_COLLECTIVE)
		return "the kind of record is not 1, 2, 3 or 4";

	const char *fault = check_record(reader, fields, count, &latest);

	/* Its last number may lack digits. */
	if (fault || (!reader->import->input->line_ended && latest < reader->layout.end))
		return fault ? fault : "";
	reader->reached = latest;
	if (!reader->sorter)
		return take_record(reader, fields, count);
	memcpy(weft_sorter_add(reader->sorter, (struct weft_sort_key){.first = fields[TIME]},
			       count * sizeof *fields),
	       fields, count * sizeof *fields);
	return NULL;
}

static bool read_lines(struct reader *reader, GError **error)
{
	struct weft_input *input = reader->import->input;
	GError *failure = NULL;
	const char *fault = NULL;
	size_t length;

	for (const char *line;
	     !fault && !reader->again && (line = weft_input_line(input, &length, &failure));) {
		line = weft_prv_skip_blanks(line);
		if (!reader->layout.unit_ns && *line)
			fault = weft_prv_layout_take_header(&reader->layout, line,
							    reader->import->options.time_unit_ns);
		else if (*line == 'i' || *line == 'I')
			reader->skipped++;
		else if (*line && *line != '#')
			fault = take_line(reader, line, length);
	}
	if (failure) {
		g_propagate_error(error, failure);
		return false;
	}
	if (fault && !input->line_ended && reader->layout.threads->len > 0)
		weft_import_lacks(reader->import, "the file is cut short in line %" PRIu64,
				  input->line);
	else if (fault)
		return weft_input_fail(input, error, "%s", fault);
	else if (reader->reached < reader->layout.end - reader->layout.end / 100)
		weft_import_lacks(reader->import,
				  "the records stop before the end that the header gives");
	return true;
}

static bool read_sorted(struct reader *reader, GError **error)
{
	const char *fault = NULL;

	for (const struct weft_sorted *record;
	     !fault && !reader->again && (record = weft_sorter_next(reader->sorter));)
		fault = take_record(reader, (const int64_t *)record->bytes,
				    record->size / sizeof(int64_t));
	return !fault || weft_fail(error, "%s: %s", reader->import->input->path, fault);
}

static void finish(struct reader *reader)
{
	struct weft_import *import = reader->import;
	const GPtrArray *threads = reader->layout.threads;

	for (guint i = 0; i < threads->len; i++) {
		struct weft_prv_thread *thread = g_ptr_array_index(threads, i);

		weft_prv_calls_end(&reader->calls, thread, reader->reached);
		weft_builder_stretch(import->builder, thread->location, reader->reached);
	}
	if (!reader->layout.names_unit)
		import->facts.time_unit = weft_builder_text(
			import->builder, import->options.time_unit_ns
						 ? "as --time-unit says"
						 : "microseconds, as the header names no other");
	if (!reader->layout.labels->has_pcf)
		weft_builder_warn(import->builder, "there is no .pcf file beside it, so states and "
						   "calls have numbers for names");
	weft_warn_of(import->builder,
		     "records of intercommunicators, or of collectives outside a call, which are "
		     "skipped",
		     reader->skipped);
	weft_warn_of(import->builder,
		     "states that began before the last had ended, and lose that part",
		     reader->overlaps);
	weft_warn_of(import->builder, "ends of calls that had not begun", reader->calls.stray_ends);
}

static bool read_once(struct reader *reader, const struct weft_prv_labels *labels, GError **error)
{
	struct weft_builder *builder = reader->import->builder;

	weft_prv_layout_init(&reader->layout, builder, labels, reader->needs.calls);
	weft_prv_meanings_init(&reader->calls.meanings, builder, labels);
	reader->calls.traffic = weft_prv_traffic_new(builder);
	reader->calls.types = g_ptr_array_new();
	reader->fields = g_array_new(FALSE, FALSE, sizeof(int64_t));
	reader->decimals = g_array_new(FALSE, FALSE, sizeof(struct decimal));
	reader->sorter = reader->needs.sorting ? weft_sorter_new() : NULL;

	bool done = read_lines(reader, error) && (!reader->sorter || read_sorted(reader, error));

	finish(reader);
	weft_prv_traffic_free(reader->calls.traffic);
	weft_prv_meanings_clear(&reader->calls.meanings);
	weft_prv_layout_clear(&reader->layout, reader->reached);
	g_ptr_array_unref(reader->calls.types);
	g_array_unref(reader->fields);
	g_array_unref(reader->decimals);
	return (!reader->sorter || weft_sorter_close(reader->sorter, done ? error : NULL)) && done;
}

static bool read_trace(struct weft_import *import, GError **error)
{
	struct weft_prv_labels labels;
	struct reader reader = {.import = import};
	bool done = weft_prv_labels_read(&labels, import->input->path, error) &&
		    read_once(&reader, &labels, error);

	while (done && reader.again) {
		reader = (struct reader){.import = import, .needs = reader.needs};
		done = weft_import_restart(import, error) && read_once(&reader, &labels, error);
	}
	weft_prv_labels_clear(&labels);
	return done;
}

const struct weft_file_format weft_paraver_format = {
	.name = "paraver", .recognise = recognise, .read = read_trace};
