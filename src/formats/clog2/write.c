/* Turns a trace's moments into records, and sorts those by time. */
#include "formats/clog2/clog2.h"

#include "formats/clog2/extras.h"
#include "formats/clog2/legend.h"
#include "formats/clog2/payload.h"
#include "formats/clog2/seating.h"
#include "formats/kit/losses.h"
#include "formats/kit/progress.h"
#include "formats/kit/sorter.h"
#include "formats/kit/walk.h"

#include <inttypes.h>

/* Below this, 48 days, a double of seconds tells nanoseconds apart. */
#define EXACT_TIMES ((INT64_C(1) << 22) * 1000000000)

enum loss {
	ATTRIBUTES,
	FOLDS,
	MARKS,
	GAPS,
	SITES,
	SIZES,
	PEERS,
	COMMUNICATORS,
	LINK_NAMES,
	OTHER_CALLS,
	COLLECTIVES,
	INSTANCES,
	TIMES,
	LOSSES,
};

struct ending {
	struct weft_clog2_sign *sign;
	struct weft_clog2_payload payload;
};

struct writer {
	const struct weft_archive *archive;
	struct weft_clog2_seating seating;
	struct weft_clog2_legend *legend;
	struct weft_clog2_packer *packer;
	struct weft_sorter *sorter;
	GArray **endings; /* by track: of its open spans */
	struct weft_life *lives;
	int64_t zero;
	int64_t losses[LOSSES];
};

/* Has only the bytes of its type, with its world rank in the header, until the next is added. */
static inline struct weft_clog2_record *add(struct writer *writer, const struct weft_moment *moment,
					    enum weft_clog2_type type)
{
	const struct weft_clog2_seating *seating = &writer->seating;
	bool on_track = moment->kind == WEFT_MOMENT_ENTER || moment->kind == WEFT_MOMENT_LEAVE;
	int64_t time = (int64_t)((uint64_t)moment->time - writer->zero);
	struct weft_clog2_header *header =
		weft_sorter_add(writer->sorter, (struct weft_sort_key){.first = time},
				weft_clog2_record_size(type));

	weft_life_stretch(&writer->lives[moment->location], moment->time);
	writer->losses[TIMES] += time >= EXACT_TIMES;
	*header = (struct weft_clog2_header){
		.time = (double)time / 1e9,
		.rank = (int32_t)seating->ranks[moment->location],
		.thread = (int32_t)(on_track ? seating->track_threads[moment->track]
					     : seating->threads[moment->location]),
		.type = type};
	return (struct weft_clog2_record *)header;
}

/* Until the records are sorted, the pad holds the site. */
static inline void add_event(struct writer *writer, const struct weft_moment *moment, int32_t event,
			     const struct weft_clog2_payload *payload, uint32_t site)
{
	struct weft_clog2_record *record = add(
		writer, moment, payload->count ? WEFT_CLOG2_CARGO_EVENT : WEFT_CLOG2_BARE_EVENT);

	record->event.id = event;
	record->event.pad = (int32_t)site;
	if (payload->count)
		memcpy(record->event.payload, payload->bytes, sizeof payload->bytes);
}

/* `ending` is NULL for a solo event. */
static inline void add_start(struct writer *writer, const struct weft_moment *moment,
			     uint32_t index, struct ending *ending)
{
	const struct weft_place *place = &writer->archive->places[index];
	struct weft_clog2_payload payload;

	payload.format[0] = '\0';
	payload.count = 0;
	if (moment->attribute_count > 0) {
		weft_clog2_pack(writer->packer, moment->attributes, moment->attribute_count,
				&payload, ending ? &ending->payload : NULL);
		writer->losses[ATTRIBUTES] += moment->attribute_count - payload.count -
					      (ending ? ending->payload.count : 0);
	}

	struct weft_clog2_sign *sign =
		weft_clog2_sign_take(writer->legend, ending, place->region, payload.format);

	add_event(writer, moment, sign->event, &payload, place->site);
	if (ending)
		ending->sign = sign;
	else
		weft_clog2_sign_release(sign);
}

static void enter(struct writer *writer, const struct weft_moment *moment)
{
	GArray **endings = &writer->endings[moment->track];
	struct ending ending = {0};

	if (!*endings)
		*endings = g_array_new(FALSE, FALSE, sizeof ending);
	add_start(writer, moment, moment->span->place, &ending);
	g_array_append_val(*endings, ending);
	writer->losses[FOLDS] += moment->span->calls > 1;
	writer->losses[MARKS] += moment->span->flags != 0;
}

static void leave(struct writer *writer, const struct weft_moment *moment)
{
	GArray *endings = writer->endings[moment->track];
	const struct ending *ending = &g_array_index(endings, struct ending, --endings->len);

	add_event(writer, moment, ending->sign->event + 1, &ending->payload, WEFT_NONE);
	weft_clog2_sign_release(ending->sign);
}

static int32_t size_of(struct writer *writer, int64_t bytes)
{
	writer->losses[SIZES] += bytes > INT32_MAX;
	return (int32_t)MIN(bytes, INT32_MAX);
}

static void add_message(struct writer *writer, const struct weft_moment *moment)
{
	const struct weft_clog2_seating *seating = &writer->seating;
	const struct weft_message *message = moment->message;
	bool sends = moment->kind == WEFT_MOMENT_SEND, first = sends || !moment->matched;
	const struct weft_calls *calls = sends ? &message->send : &message->receive;
	uint32_t other = sends ? message->receive.done_location : message->send.post_location;
	uint32_t own = seating->ranks[moment->location];
	uint32_t peer = other == WEFT_NONE ? WEFT_NONE : seating->ranks[other];

	if (peer == WEFT_NONE) {
		writer->losses[PEERS]++;
		return;
	}

	struct weft_clog2_record *record = add(writer, moment, WEFT_CLOG2_MESSAGE);
	struct weft_clog2_header *header = &record->header;

	if (!weft_clog2_address(seating, message->communicator, own, &header->communicator,
				&header->rank) ||
	    !weft_clog2_address(seating, message->communicator, peer, &record->message.communicator,
				&record->message.rank)) {
		header->communicator = record->message.communicator = 0;
		header->rank = (int32_t)own;
		record->message.rank = (int32_t)peer;
		writer->losses[COMMUNICATORS] += first && message->communicator != WEFT_NONE;
	}
	record->message.event = sends ? WEFT_CLOG2_SEND : WEFT_CLOG2_RECEIVE;
	record->message.tag = message->tag;
	record->message.bytes =
		first ? size_of(writer, message->bytes) : (int32_t)MIN(message->bytes, INT32_MAX);
	record->message.pad = (int32_t)moment->number;
	writer->losses[LINK_NAMES] += first && message->region != WEFT_NONE;
	writer->losses[OTHER_CALLS] += calls->post_span != calls->done_span &&
				       MIN(calls->post_span, calls->done_span) != WEFT_NO_SPAN;
}

static void add_collective(struct writer *writer, const struct weft_moment *moment)
{
	const struct weft_collective *row = moment->collective;
	bool begins = moment->kind == WEFT_MOMENT_COLLECTIVE_BEGIN;

	if (row->calls.post_span == WEFT_NO_SPAN) {
		writer->losses[COLLECTIVES] += begins;
		return;
	}
	if (!begins && row->calls.done_span == WEFT_NO_SPAN) {
		writer->losses[INSTANCES] += row->instance >= 0;
		return;
	}

	struct weft_clog2_record *record = add(writer, moment, WEFT_CLOG2_COLLECTIVE);
	struct weft_clog2_header *header = &record->header;
	bool is_member = weft_clog2_address(&writer->seating, row->communicator, header->rank,
					    &header->communicator, &header->rank);

	record->collective.pad = (int32_t)moment->number;
	record->collective.bytes = size_of(writer, begins ? row->bytes_sent : row->bytes_received);
	if (begins) {
		record->collective.event = WEFT_CLOG2_COLLECTIVE_BEGINS + (int32_t)row->pattern +
					   (row->root_side ? WEFT_CLOG2_ROOT_ON_SECOND_SIDE : 0) +
					   (is_member ? 0 : WEFT_CLOG2_NO_COMMUNICATOR);
		record->collective.root = (int32_t)row->root;
		writer->losses[COMMUNICATORS] += !is_member && row->communicator != WEFT_NONE;
	} else {
		record->collective.event = WEFT_CLOG2_COLLECTIVE_ENDS;
		record->collective.root = row->instance > INT32_MAX ? -1 : (int32_t)row->instance;
		writer->losses[INSTANCES] += row->instance > INT32_MAX;
	}
}

static void take_moment(void *context, const struct weft_moment *moment)
{
	struct writer *writer = context;

	if (moment->kind == WEFT_MOMENT_ENTER)
		enter(writer, moment);
	else if (moment->kind == WEFT_MOMENT_LEAVE)
		leave(writer, moment);
	else if (moment->kind == WEFT_MOMENT_EVENT)
		add_start(writer, moment, moment->event->place, NULL);
	else if (moment->kind == WEFT_MOMENT_GAP)
		writer->losses[GAPS]++;
	else if (moment->kind == WEFT_MOMENT_SEND || moment->kind == WEFT_MOMENT_RECEIVE)
		add_message(writer, moment);
	else
		add_collective(writer, moment);
}

static void put_constant(struct weft_sink *sink, struct weft_clog2_header header, const char *name,
			 int32_t value)
{
	struct weft_clog2_record record = {header,
					   .constant = {WEFT_CLOG2_CONSTANT_EVENT, value, ""}};

	record.header.type = WEFT_CLOG2_CONSTANT;
	g_strlcpy(record.constant.name, name, sizeof record.constant.name);
	weft_clog2_put(sink, &record);
}

static const char *shorten(const char *path)
{
	return strlen(path) >= WEFT_CLOG2_FILE_SIZE && strrchr(path, '/') ? strrchr(path, '/') + 1
									  : path;
}

static void put_site(struct writer *writer, struct weft_sink *sink,
		     const struct weft_clog2_record *event)
{
	const struct weft_site *site = &writer->archive->sites[event->event.pad];
	const char *file = shorten(weft_archive_text(writer->archive, site->file));
	struct weft_clog2_record record = {event->header,
					   .source = {event->event.pad, (int32_t)site->line, ""}};

	if (!*file || strlen(file) >= sizeof record.source.file) {
		writer->losses[SITES]++;
		return;
	}
	record.header.type = WEFT_CLOG2_SOURCE;
	memcpy(record.source.file, file, strlen(file) + 1);
	weft_clog2_put(sink, &record);
}

static void write_sorted(struct writer *writer, struct weft_export *export)
{
	const struct weft_clog2_seating *seating = &writer->seating;
	const struct weft_overview *overview = writer->archive->overview;
	struct weft_clog2_counts counts = {MAX(seating->world_size, 1), seating->most_threads, 0,
					   0};
	g_autofree char *zero = g_strdup_printf(WEFT_CLOG2_ZERO "%" PRId64, writer->zero);
	struct weft_clog2_header header = {0};
	uint16_t turn = 0;

	if (seating->owners->len > 0)
		header.rank = (int32_t)seating->ranks[g_array_index(seating->owners, uint32_t, 0)];
	put_constant(export->sink, header, "MPI_PROC_NULL", -1);
	put_constant(export->sink, header, "MPI_ANY_SOURCE", -2);
	put_constant(export->sink, header, "MPI_ANY_TAG", -1);
	put_constant(export->sink, header, WEFT_CLOG2_NUMBERED, 1);
	if (writer->zero != 0)
		put_constant(export->sink, header, zero, 1);
	if (!overview->complete || overview->filters || overview->open_receives ||
	    writer->losses[GAPS])
		put_constant(export->sink, header, WEFT_CLOG2_INCOMPLETE, 1);
	weft_clog2_legend_write(writer->legend, export, header, &counts);
	for (const struct weft_sorted *sorted; (sorted = weft_sorter_next(writer->sorter));) {
		const struct weft_clog2_record *record = (const void *)sorted->bytes;

		if ((record->header.type == WEFT_CLOG2_BARE_EVENT ||
		     record->header.type == WEFT_CLOG2_CARGO_EVENT) &&
		    (uint32_t)record->event.pad != WEFT_NONE)
			put_site(writer, export->sink, record);
		weft_clog2_put(export->sink, record);
		if (++turn == 0)
			weft_progress("writing", weft_sorter_share(writer->sorter));
	}
	weft_clog2_blocks_end(export->sink, counts, seating->table);
}

static void report_definitions(struct weft_export *export)
{
	const struct weft_archive *archive = export->archive;
	int64_t functions = 0, folders = 0, keys = 0, tracks = 0;

	for (uint32_t i = 0; i < archive->counts[WEFT_SITES]; i++) {
		const struct weft_site *site = &archive->sites[i];
		const char *file = weft_archive_text(archive, site->file);

		functions += site->function || site->module != WEFT_NONE || site->address;
		folders += shorten(file) != file;
	}
	for (uint32_t i = 0; i < archive->counts[WEFT_KEYS]; i++)
		keys += archive->keys[i].unit || archive->keys[i].colour != WEFT_NONE;
	for (uint32_t i = 0; i < archive->counts[WEFT_TRACKS]; i++)
		tracks += archive->tracks[i].name != 0;
	weft_export_lose(export, "functions, modules and addresses of call sites", functions);
	weft_export_lose(export, "folders of source files whose paths are longer than 39 bytes",
			 folders);
	weft_export_lose(export, "units and colours of counters and attributes", keys);
	weft_export_lose(export, "names of tracks", tracks);
}

static void report(const struct writer *writer, struct weft_export *export)
{
	static const char *const words[LOSSES] = {
		[ATTRIBUTES] = "attributes that fit no payload",
		[FOLDS] = "counts of folded calls",
		[MARKS] = "marks of unfinished, suspended and resumed spans",
		[GAPS] = "gaps",
		[SITES] = "call sites with no file name, or one longer than 39 bytes",
		[SIZES] = "sizes of 2 GiB or more, which become 1 byte less than that",
		[PEERS] = "sends and receives whose peer was not traced",
		[COMMUNICATORS] = "communicators of messages and collectives",
		[LINK_NAMES] = "names of links",
		[OTHER_CALLS] = "ties to the calls that posted a receive or completed a send",
		[COLLECTIVES] = "collectives outside any call",
		[INSTANCES] = "instances of persistent and unfinished collectives",
		[TIMES] = "last digits of times beyond 48 days"};
	const GArray *owners = writer->seating.owners;

	weft_export_lose(export, "counter samples", writer->archive->overview->counter_samples);
	for (int i = 0; i < LOSSES; i++)
		weft_export_lose(export, words[i], writer->losses[i]);
	weft_export_lose(export, "attributes of links", weft_link_attribute_count(writer->archive));
	report_definitions(export);
	/* Every rank is announced at the start of the log. */
	for (guint i = 0; i < owners->len; i++)
		weft_life_stretch(&writer->lives[g_array_index(owners, uint32_t, i)], writer->zero);
	weft_export_lose_lives(export, writer->lives);
	weft_export_lose_facts(export);
	weft_export_lose_parts(export);
}

bool weft_clog2_write(struct weft_export *export, GError **error)
{
	const unsigned wanted = WEFT_MOMENT(ENTER) | WEFT_MOMENT(LEAVE) | WEFT_MOMENT(EVENT) |
				WEFT_MOMENT(GAP) | WEFT_MOMENT(SEND) | WEFT_MOMENT(RECEIVE) |
				WEFT_MOMENT(COLLECTIVE_BEGIN) | WEFT_MOMENT(COLLECTIVE_END);
	const struct weft_archive *archive = export->archive;
	struct writer writer = {.archive = archive,
				.legend = weft_clog2_legend_new(archive),
				.packer = weft_clog2_packer_new(archive),
				.sorter = weft_sorter_new(),
				.endings = g_new0(GArray *, archive->counts[WEFT_TRACKS] + 1),
				.lives = weft_lives_new(archive),
				.zero = archive->overview->start};
	bool done = weft_clog2_seating_make(&writer.seating, export, error);

	if (done) {
		weft_clog2_blocks_begin(export->sink);
		weft_clog2_seating_write(&writer.seating, export);
		done = weft_walk(archive, wanted, take_moment, &writer, error);
	}
	if (done)
		write_sorted(&writer, export);
	report(&writer, export);
	for (uint32_t i = 0; i < archive->counts[WEFT_TRACKS]; i++)
		g_clear_pointer(&writer.endings[i], g_array_unref);
	g_free(writer.endings);
	g_free(writer.lives);
	weft_clog2_seating_clear(&writer.seating);
	weft_clog2_legend_free(writer.legend);
	weft_clog2_packer_free(writer.packer);
	return weft_sorter_close(writer.sorter, done ? error : NULL) && done;
}
