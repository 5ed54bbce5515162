#include "formats/chrome/chrome.h"

#include "formats/chrome/reader.h"
#include "formats/chrome/scanner.h"
#include "formats/chrome/write.h"

static const char *const note_texts[WEFT_CHROME_NOTES] = {
	[WEFT_CHROME_NO_PHASE] = "skipped events without a phase",
	[WEFT_CHROME_UNKNOWN_PHASE] = "skipped events of an unknown phase",
	[WEFT_CHROME_NO_TIME] = "skipped events without a time",
	[WEFT_CHROME_NO_ID] = "skipped async and flow events without an id",
	[WEFT_CHROME_NEGATIVE] = "skipped events of negative duration",
	[WEFT_CHROME_LONE_END] = "skipped ends and steps of spans that never began",
	[WEFT_CHROME_NEVER_ENDED] = "spans that never ended",
	[WEFT_CHROME_OVERLAPPING] = "spans put on further lanes, since they do not nest",
	[WEFT_CHROME_NO_NUMBER] = "skipped counter values that are not numbers",
	[WEFT_CHROME_LOST_ARGUMENT] = "skipped malformed arguments",
	[WEFT_CHROME_OBJECT] = "skipped object events",
	[WEFT_CHROME_MEMORY_DUMP] = "skipped memory dumps",
	[WEFT_CHROME_CONTEXT] = "skipped context and id-linking events",
	[WEFT_CHROME_CLOCK_SYNC] = "skipped clock synchronisation events",
	[WEFT_CHROME_METADATA] = "skipped metadata events other than names and sort orders",
	[WEFT_CHROME_STACK_TRACE] = "skipped stack traces of events",
	[WEFT_CHROME_OUTER_SAMPLE] = "skipped stack samples",
	[WEFT_CHROME_EMBEDDED] = "skipped embedded system or power traces",
	[WEFT_CHROME_SILENT] = "skipped processes and threads that have a name but no events",
	[WEFT_CHROME_BACKWARDS] = "flows that end before they start",
	[WEFT_CHROME_NO_ROOM_TO_WAIT] =
		"ends of flows not bound to the next span, since too many waited for one",
	[WEFT_CHROME_UNBOUND] =
		"calls of messages and collectives lost, since spans were removed or added",
};

static void take_outer(void *context, const char *member, const char *key, const char *text)
{
	struct weft_chrome_reader *reader = context;
	int64_t value;
	bool is_count = weft_chrome_parse_integer(text, &value) && value >= 0;

	if (key && strcmp(member, "samples") == 0)
		reader->notes[WEFT_CHROME_OUTER_SAMPLE]++;
	else if (!key && *text &&
		 (strcmp(member, "systemTraceEvents") == 0 ||
		  strcmp(member, "powerTraceAsString") == 0))
		reader->notes[WEFT_CHROME_EMBEDDED]++;
	/* These two are PyTorch's. */
	else if (is_count && !key && strcmp(member, "baseTimeNanoseconds") == 0)
		reader->import->facts.wall_time_ns = value;
	else if (is_count && g_strcmp0(key, "rank") == 0 && strcmp(member, "distributedInfo") == 0)
		reader->actors.rank = value;
}

static void warn(const struct weft_chrome_reader *reader, enum weft_chrome_ending ending)
{
	/* The format lets a sound file lack its last bracket, but then nothing is left open. */
	if (ending == WEFT_CHROME_CUT_SHORT ||
	    (ending == WEFT_CHROME_UNCLOSED && reader->notes[WEFT_CHROME_NEVER_ENDED] > 0))
		weft_import_lacks(reader->import, "the file is cut short");
	for (int note = 0; note < WEFT_CHROME_NOTES; note++)
		weft_warn_of(reader->builder, note_texts[note], reader->notes[note]);
}

/* Closes a sorter as soon as it is spent, to free its scratch file. */
static bool close_after(bool done, struct weft_sorter *sorter, GError **error)
{
	return weft_sorter_close(sorter, done ? error : NULL) && done;
}

static bool read_trace(struct weft_import *import, GError **error)
{
	struct weft_chrome_reader reader = {.import = import,
					    .builder = import->builder,
					    .timed = weft_sorter_new(),
					    .edges = weft_sorter_new(),
					    .points = weft_sorter_new(),
					    .collectives = weft_sorter_new()};
	struct weft_chrome_listener listener = {weft_chrome_take_event, weft_chrome_take_definition,
						take_outer, &reader};
	enum weft_chrome_ending ending;

	weft_chrome_actors_init(&reader.actors, import->builder);
	weft_chrome_names_init(&reader.names, import->builder);

	bool done = weft_chrome_scan(import->input, listener, &ending, error);

	if (done && reader.events == 0 && reader.notes[WEFT_CHROME_NO_PHASE] > 0)
		done = weft_fail(error, "%s is JSON, but " WEFT_CHROME_NO_TRACE,
				 import->input->path);
	if (done)
		reader.notes[WEFT_CHROME_SILENT] = weft_chrome_actors_locate(&reader.actors);
	done = close_after(done && weft_chrome_pair_edges(&reader, error), reader.edges, error);
	done = close_after(done && weft_chrome_replay(&reader, error), reader.timed, error);
	done = close_after(done && weft_chrome_write_traffic(&reader, error), reader.points, error);
	done = close_after(done, reader.collectives, error);
	if (done)
		warn(&reader, ending);
	g_free(reader.attributes);
	weft_chrome_names_clear(&reader.names);
	weft_chrome_actors_clear(&reader.actors);
	return done;
}

const struct weft_file_format weft_chrome_format = {.name = "chrome",
						    .ending = ".json",
						    .recognise = weft_chrome_recognise,
						    .read = read_trace,
						    .write = weft_chrome_write};
