/* Shares a trace's locations out among the processes and threads of a LiTL file. */
#include "formats/litl/litl.h"

#include "formats/kit/losses.h"
#include "formats/kit/usage.h"
#include "formats/litl/codes.h"
#include "formats/litl/encoder.h"

#define VERSION "0.1.9"

enum {
	CODED_BUFFER_SIZE = 128 * 1024
};

/* A process of the file. */
struct part {
	uint32_t process; /* a location, or WEFT_NONE */
	uint32_t threads;
};

struct writer {
	const struct weft_archive *archive;
	struct weft_litl_chunks chunks;
	struct weft_litl_plain_writer *plain;
	struct weft_litl_encoder *encoder; /* NULL for a trace that is LiTL's own */
	bool *used;
	GArray *parts;
	struct weft_life *lives; /* of a trace that is LiTL's own */
	int64_t unfit_events;
};

static bool number_after(const struct weft_archive *archive, weft_text index, const char *prefix,
			 uint64_t most, guint64 *number)
{
	const char *text = weft_archive_text(archive, index);

	return g_str_has_prefix(text, prefix) &&
	       g_ascii_string_to_unsigned(text + strlen(prefix), 10, 0, most, number, NULL);
}

/* A root, and then processes, each followed by its threads. Lists those, and marks these. */
static bool plan_plain(struct writer *writer)
{
	const struct weft_archive *archive = writer->archive;
	struct part *part = NULL;
	guint64 number;

	for (uint32_t i = 1; i < archive->counts[WEFT_LOCATIONS]; i++) {
		const struct weft_location *row = &archive->locations[i];

		if (row->parent == 0 && !writer->used[i] &&
		    number_after(archive, row->type, WEFT_LITL_PROCESS_TYPE, UINT32_MAX, &number)) {
			g_array_append_vals(writer->parts, &(struct part){i, 0}, 1);
			part = &g_array_index(writer->parts, struct part, writer->parts->len - 1);
		} else if (!part || row->parent != part->process ||
			   ++part->threads > WEFT_LITL_MOST_LISTED ||
			   !number_after(archive, row->name, WEFT_LITL_THREAD_NAME, UINT64_MAX,
					 &number) ||
			   number == 0) {
			return false;
		}
	}
	return part && writer->parts->len <= WEFT_LITL_MOST_LISTED;
}

/* Whether the trace holds nothing but what came from a program's own LiTL file. */
static bool is_plain(struct writer *writer)
{
	const struct weft_archive *archive = writer->archive;
	const struct weft_overview *overview = archive->overview;

	if (archive->counts[WEFT_LOCATIONS] == 0 || archive->counts[WEFT_TRACKS] > 0 ||
	    writer->used[0] || overview->start < 0 || overview->counter_samples ||
	    overview->messages || overview->unmatched_sends || overview->unmatched_receives ||
	    overview->collectives ||
	    !g_str_has_prefix(weft_archive_text(archive, archive->locations->type),
			      WEFT_LITL_ROOT_TYPE))
		return false;
	for (uint32_t i = 0; i < archive->counts[WEFT_REGIONS]; i++)
		if (weft_litl_plain_code(writer->plain, i) < 0)
			return false;
	return plan_plain(writer);
}

/* With `by_process` false, fills each part, for traces of more processes than a file can list. */
static void plan_coded(struct writer *writer, bool by_process)
{
	g_autofree uint32_t *processes = weft_locations_processes(writer->archive);
	struct part *part = NULL;

	g_array_set_size(writer->parts, 0);
	for (uint32_t i = 0; i < writer->archive->counts[WEFT_LOCATIONS]; i++) {
		uint32_t process = by_process ? processes[i] : WEFT_NONE;

		if (!writer->used[i])
			continue;
		if (!part || part->process != process || part->threads == WEFT_LITL_MOST_LISTED) {
			g_array_append_vals(writer->parts, &(struct part){process, 0}, 1);
			part = &g_array_index(writer->parts, struct part, writer->parts->len - 1);
		}
		part->threads++;
	}
	if (writer->parts->len > WEFT_LITL_MOST_LISTED)
		plan_coded(writer, false);
}

static const struct part *part_at(const struct writer *writer, uint32_t index)
{
	return &g_array_index(writer->parts, struct part, index);
}

static void begin_plain(struct writer *writer, uint32_t location)
{
	const struct weft_archive *archive = writer->archive;
	const struct weft_location *row = &archive->locations[location];
	guint64 number = 0;

	if (row->parent == 0) {
		number_after(archive, row->type, WEFT_LITL_PROCESS_TYPE, UINT32_MAX, &number);
		weft_litl_begin_process(&writer->chunks, weft_archive_text(archive, row->name),
					part_at(writer, writer->chunks.processes)->threads,
					(uint32_t)number);
	} else if (location > 0) {
		number_after(archive, row->name, WEFT_LITL_THREAD_NAME, UINT64_MAX, &number);
		weft_litl_begin_thread(&writer->chunks, number);
	}
}

static void begin_coded(struct writer *writer, uint32_t location)
{
	const struct weft_archive *archive = writer->archive;
	struct weft_litl_chunks *chunks = &writer->chunks;

	if (!chunks->processes ||
	    chunks->threads == part_at(writer, chunks->processes - 1)->threads) {
		const struct part *part = part_at(writer, chunks->processes);
		weft_text text =
			part->process == WEFT_NONE ? 0 : archive->locations[part->process].name;
		/* litl_split makes a file of this name. */
		g_autofree char *name = g_strdup_printf("%05u-%.200s", chunks->processes,
							weft_archive_text(archive, text));

		g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-.", '_');
		weft_litl_begin_process(chunks, name, part->threads, CODED_BUFFER_SIZE);
	}
	weft_litl_begin_thread(chunks, (uint64_t)location + 1);
	weft_litl_encode_thread(writer->encoder, location);
}

static void take_moment(void *context, const struct weft_moment *moment)
{
	struct writer *writer = context;

	if (moment->kind == WEFT_MOMENT_BEGIN) {
		if (!writer->encoder)
			begin_plain(writer, moment->location);
		else if (writer->used[moment->location])
			begin_coded(writer, moment->location);
	} else if (writer->encoder) {
		weft_litl_encode(writer->encoder, moment);
	} else {
		weft_life_stretch(&writer->lives[moment->location], moment->time);
		writer->unfit_events += !weft_litl_plain_write(writer->plain, &writer->chunks,
							       (uint64_t)moment->time, moment);
	}
}

static int64_t count_changed_ranks(const struct writer *writer)
{
	const struct weft_location *locations = writer->archive->locations;
	uint32_t count = writer->parts->len;
	g_autofree const char **names = g_new(const char *, count);
	int64_t changed = 0;

	for (uint32_t i = 0; i < count; i++)
		names[i] = weft_archive_text(writer->archive,
					     locations[part_at(writer, i)->process].name);

	g_autofree uint32_t *ranks = weft_litl_ranks(names, count);

	for (uint32_t i = 0; i < count; i++)
		changed += ranks[i] != locations[part_at(writer, i)->process].rank;
	return changed;
}

static bool write_plain(struct writer *writer, struct weft_export *export, GError **error)
{
	const struct weft_archive *archive = writer->archive;
	const char *type = weft_archive_text(archive, archive->locations->type);
	g_autofree struct weft_life *lives = writer->lives = weft_lives_new(archive);

	writer->chunks = weft_litl_chunks_open(export->sink, type + strlen(WEFT_LITL_ROOT_TYPE),
					       weft_archive_text(archive, archive->locations->name),
					       writer->parts->len);

	bool done = weft_walk(archive, WEFT_MOMENT(BEGIN) | WEFT_MOMENT(EVENT), take_moment, writer,
			      error);

	weft_export_lose(export, "events too large for LiTL's reader", writer->unfit_events);
	weft_export_lose(export, "ranks, which are numbered anew", count_changed_ranks(writer));
	weft_export_lose(export, "marks of an incomplete trace", !archive->overview->complete);
	weft_export_lose_facts(export);
	weft_export_lose_lives(export, lives);
	return done;
}

static bool write_coded(struct writer *writer, struct weft_export *export, GError **error)
{
	const unsigned wanted = WEFT_MOMENT(BEGIN) | WEFT_MOMENT(ENTER) | WEFT_MOMENT(LEAVE) |
				WEFT_MOMENT(EVENT) | WEFT_MOMENT(SAMPLE) | WEFT_MOMENT(GAP) |
				WEFT_MOMENT(SEND) | WEFT_MOMENT(RECEIVE) |
				WEFT_MOMENT(COLLECTIVE_BEGIN);

	plan_coded(writer, true);
	writer->chunks = weft_litl_chunks_open(export->sink, VERSION, WEFT_LITL_SIGNATURE_TEXT,
					       MAX(writer->parts->len, 1));
	writer->encoder = weft_litl_encoder_new(export, &writer->chunks, writer->plain);
	if (writer->parts->len == 0) {
		g_array_append_vals(writer->parts, &(struct part){WEFT_NONE, 1}, 1);
		begin_coded(writer, WEFT_NONE);
	}

	bool done = weft_walk(writer->archive, wanted, take_moment, writer, error);

	weft_litl_encoder_free(writer->encoder);
	return done;
}

bool weft_litl_write(struct weft_export *export, GError **error)
{
	g_autofree bool *used = weft_locations_in_use(export->archive, error);
	g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(struct part));

	if (!used)
		return false;

	struct writer writer = {.archive = export->archive,
				.plain = weft_litl_plain_writer_new(export->archive),
				.used = used,
				.parts = parts};
	bool done = is_plain(&writer) ? write_plain(&writer, export, error)
				      : write_coded(&writer, export, error);

	weft_export_lose_parts(export);
	weft_litl_chunks_close(&writer.chunks);
	weft_litl_plain_writer_free(writer.plain);
	return done;
}
