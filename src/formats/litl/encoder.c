#include "formats/litl/encoder.h"

#include "archive/outline.h"
#include "formats/kit/losses.h"
#include "formats/litl/codes.h"

struct weft_litl_encoder {
	struct weft_export *export;
	const struct weft_archive *archive;
	struct weft_litl_chunks *chunks;
	struct weft_litl_plain_writer *plain;
	uint64_t identity, shift, time;
	uint32_t *defined[WEFT_DEFINITION_TABLES]; /* by index: the process that did so last */
	struct weft_outline outline;
	uint32_t *track_numbers; /* by track: its place among its location's */
	int64_t cut_texts, link_attributes;
};

#define PUT(encoder, code, ...)                                                                    \
	weft_litl_put_words((encoder)->chunks, (encoder)->time, code,                              \
			    (const uint64_t[]){__VA_ARGS__},                                       \
			    sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static void put_text(struct weft_litl_encoder *encoder, weft_text index)
{
	const char *text = weft_archive_text(encoder->archive, index);
	g_autofree char *cut = NULL;

	if (strlen(text) >= WEFT_LITL_LARGEST_PAYLOAD) {
		cut = g_strndup(
			text, g_utf8_find_prev_char(text, text + WEFT_LITL_LARGEST_PAYLOAD) - text);
		text = cut;
		encoder->cut_texts++;
	}
	weft_litl_put_bytes(encoder->chunks, encoder->time, WEFT_LITL_TEXT, WEFT_LITL_RAW, text,
			    strlen(text) + 1);
}

static void put_texts(struct weft_litl_encoder *encoder, weft_text first, weft_text second)
{
	put_text(encoder, first);
	put_text(encoder, second);
}

static void put_name(struct weft_litl_encoder *encoder, uint32_t code, weft_text text)
{
	put_text(encoder, text);
	weft_litl_put_words(encoder->chunks, encoder->time, code, &encoder->time, 0);
}

static inline bool needs_defining(struct weft_litl_encoder *encoder, enum weft_table table,
				  uint32_t index)
{
	if (index == WEFT_NONE || encoder->defined[table][index] == encoder->chunks->processes)
		return false;
	encoder->defined[table][index] = encoder->chunks->processes;
	return true;
}

/* Ancestors first, without recursion: a tree may be of any depth. */
static void define_location(struct weft_litl_encoder *encoder, uint32_t index)
{
	g_autoptr(GArray) line = g_array_new(FALSE, FALSE, sizeof index);

	for (; needs_defining(encoder, WEFT_LOCATIONS, index);
	     index = encoder->archive->locations[index].parent)
		g_array_append_val(line, index);
	for (guint i = line->len; i-- > 0;) {
		uint32_t id = g_array_index(line, uint32_t, i);
		const struct weft_location *row = &encoder->archive->locations[id];

		put_texts(encoder, row->name, row->type);
		PUT(encoder, WEFT_LITL_LOCATION, id, row->parent, row->kind, row->job, row->rank,
		    row->thread, row->start + encoder->shift, row->end + encoder->shift);
	}
}

static uint32_t use_region(struct weft_litl_encoder *encoder, uint32_t id)
{
	if (needs_defining(encoder, WEFT_REGIONS, id)) {
		const struct weft_region *row = &encoder->archive->regions[id];

		put_texts(encoder, row->name, row->type);
		PUT(encoder, WEFT_LITL_REGION, id, row->paradigm, row->colour);
	}
	return id;
}

static void define_site(struct weft_litl_encoder *encoder, uint32_t id)
{
	const struct weft_site *row = &encoder->archive->sites[id];

	if (needs_defining(encoder, WEFT_MODULES, row->module)) {
		const struct weft_module *module = &encoder->archive->modules[row->module];

		put_texts(encoder, module->path, module->build_id);
		PUT(encoder, WEFT_LITL_MODULE, row->module);
	}
	put_texts(encoder, row->function, row->file);
	PUT(encoder, WEFT_LITL_SITE, id, row->module, row->address, row->line);
}

static inline uint32_t use_place(struct weft_litl_encoder *encoder, uint32_t id)
{
	if (G_UNLIKELY(needs_defining(encoder, WEFT_PLACES, id))) {
		const struct weft_place *row = &encoder->archive->places[id];

		if (needs_defining(encoder, WEFT_SITES, row->site))
			define_site(encoder, row->site);
		PUT(encoder, WEFT_LITL_PLACE, id, use_region(encoder, row->region), row->site);
	}
	return id;
}

static uint32_t use_communicator(struct weft_litl_encoder *encoder, uint32_t id)
{
	if (needs_defining(encoder, WEFT_COMMUNICATORS, id)) {
		const struct weft_communicator *row = &encoder->archive->communicators[id];

		put_text(encoder, row->name);
		PUT(encoder, WEFT_LITL_COMMUNICATOR, id, row->parent, row->sizes[0], row->sizes[1]);
	}
	return id;
}

static void put_value(struct weft_litl_encoder *encoder, uint32_t code, uint32_t id,
		      union weft_value value)
{
	const struct weft_key *key = &encoder->archive->keys[id];
	uint64_t high = (uint64_t)value.integer >> 32;

	if (needs_defining(encoder, WEFT_KEYS, id)) {
		put_texts(encoder, key->name, key->unit);
		PUT(encoder, WEFT_LITL_KEY, id, key->value_type, key->colour);
	}
	if (key->value_type == WEFT_VALUE_MEMBER &&
	    high < encoder->archive->counts[WEFT_COMMUNICATORS])
		use_communicator(encoder, (uint32_t)high);
	if (key->value_type == WEFT_VALUE_TEXT) {
		put_text(encoder, (weft_text)value.integer);
		value.integer = 0;
	}
	PUT(encoder, code, id, value.integer);
}

/* What concerns the whole trace goes into the first process. */
static void define_whole(struct weft_litl_encoder *encoder)
{
	const struct weft_archive *archive = encoder->archive;

	if (archive->overview->time_unit)
		put_name(encoder, WEFT_LITL_TIME_UNIT, archive->overview->time_unit);
	for (uint32_t i = 0; i < archive->counts[WEFT_WARNINGS]; i++)
		put_name(encoder, WEFT_LITL_WARNING, archive->warnings[i]);
	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++)
		define_location(encoder, i);
	for (uint32_t i = 0; i < archive->counts[WEFT_COMMUNICATORS]; i++)
		use_communicator(encoder, i);
	for (uint32_t i = 0; i < archive->counts[WEFT_MEMBER_RANGES]; i++) {
		const struct weft_member_range *range = &archive->member_ranges[i];

		for (uint32_t n = 0; n < range->count; n++)
			PUT(encoder, WEFT_LITL_MEMBER, range->communicator, range->side,
			    range->rank + n, range->location + n * (uint32_t)range->stride);
	}
}

void weft_litl_encode_thread(struct weft_litl_encoder *encoder, uint32_t location)
{
	const struct weft_overview *overview = encoder->archive->overview;
	uint32_t count = 0;

	encoder->time = overview->start + encoder->shift;
	if (encoder->chunks->threads == 1) {
		weft_litl_put_bytes(encoder->chunks, encoder->time, WEFT_LITL_SIGNATURE,
				    WEFT_LITL_RAW, WEFT_LITL_SIGNATURE_TEXT,
				    sizeof WEFT_LITL_SIGNATURE_TEXT);
		put_texts(encoder, overview->command, overview->filters);
		PUT(encoder, WEFT_LITL_TRACE, encoder->identity, encoder->shift,
		    overview->wall_time_ns, overview->complete, overview->dropped,
		    overview->open_receives, overview->raced_messages, overview->messages_left_out,
		    overview->clock_error_ns);
		if (encoder->chunks->processes == 1)
			define_whole(encoder);
	}
	if (location == WEFT_NONE)
		return;
	define_location(encoder, location);
	PUT(encoder, WEFT_LITL_THREAD, location);
	for (uint32_t track = encoder->outline.first_track[location]; track != WEFT_NONE;
	     track = encoder->outline.next_track[track]) {
		encoder->track_numbers[track] = count++;
		put_name(encoder, WEFT_LITL_TRACK, encoder->archive->tracks[track].name);
	}
}

static bool is_folded(const struct weft_span *span)
{
	return span->calls != 1 || span->idle != 0;
}

static void put_span(struct weft_litl_encoder *encoder, const struct weft_moment *moment)
{
	const struct weft_span *span = moment->span;
	uint32_t track = encoder->track_numbers[moment->track];

	if (moment->kind == WEFT_MOMENT_ENTER && is_folded(span))
		PUT(encoder, WEFT_LITL_FOLDED, track, use_place(encoder, span->place),
		    span->end + encoder->shift, span->calls, span->idle);
	else if (moment->kind == WEFT_MOMENT_ENTER)
		PUT(encoder, WEFT_LITL_ENTER, track, use_place(encoder, span->place));
	else if (!is_folded(span))
		weft_litl_put_words(encoder->chunks, encoder->time, WEFT_LITL_LEAVE,
				    (const uint64_t[]){track, span->flags}, span->flags ? 2 : 1);
}

static void put_message(struct weft_litl_encoder *encoder, const struct weft_moment *moment)
{
	const struct weft_message *message = moment->message;
	const struct weft_calls *send = &message->send, *receive = &message->receive;
	uint32_t communicator = use_communicator(encoder, message->communicator);
	uint32_t region = use_region(encoder, message->region);

	encoder->link_attributes += moment->attribute_count;
	if (moment->kind == WEFT_MOMENT_SEND)
		PUT(encoder, WEFT_LITL_SEND, moment->number, receive->done_location, message->bytes,
		    (uint32_t)message->tag, communicator, region, send->post_span, send->done_span,
		    send->done_location, moment->attribute_count > 0);
	else
		PUT(encoder, WEFT_LITL_RECEIVE, moment->number, send->post_location, message->bytes,
		    (uint32_t)message->tag, communicator, region, receive->done_span,
		    receive->post_span, receive->post_location, 0);
}

static void put_collective(struct weft_litl_encoder *encoder, const struct weft_collective *row)
{
	uint32_t communicator = use_communicator(encoder, row->communicator);

	PUT(encoder, WEFT_LITL_COLLECTIVE, row->end + encoder->shift, row->instance,
	    row->bytes_sent, row->bytes_received, communicator, use_region(encoder, row->region),
	    row->calls.post_span, row->calls.done_span, row->calls.done_location,
	    WEFT_LITL_ROLE(row->root, row->root_side, row->pattern));
}

static bool put_plain(struct weft_litl_encoder *encoder, const struct weft_moment *moment)
{
	int64_t code = weft_litl_plain_code(encoder->plain,
					    encoder->archive->places[moment->event->place].region);

	return !WEFT_LITL_IS_CODE(code) &&
	       weft_litl_plain_write(encoder->plain, encoder->chunks, encoder->time, moment);
}

void weft_litl_encode(struct weft_litl_encoder *encoder, const struct weft_moment *moment)
{
	encoder->time = moment->time + encoder->shift;
	switch (moment->kind) {
	case WEFT_MOMENT_ENTER:
	case WEFT_MOMENT_LEAVE:
		put_span(encoder, moment);
		break;
	case WEFT_MOMENT_EVENT:
		if (put_plain(encoder, moment))
			return;
		PUT(encoder, WEFT_LITL_MARK, use_place(encoder, moment->event->place));
		break;
	case WEFT_MOMENT_SAMPLE:
		put_value(encoder, WEFT_LITL_SAMPLE, moment->sample->key, moment->sample->value);
		break;
	case WEFT_MOMENT_GAP:
		PUT(encoder, WEFT_LITL_GAP, moment->gap->end + encoder->shift, moment->gap->cause);
		break;
	case WEFT_MOMENT_COLLECTIVE_BEGIN:
		put_collective(encoder, moment->collective);
		break;
	default:
		put_message(encoder, moment);
	}
	for (uint32_t i = 0; i < moment->attribute_count; i++)
		put_value(encoder, WEFT_LITL_ATTRIBUTE, moment->attributes[i].key,
			  moment->attributes[i].value);
}

/* Keeps the ids of two traces apart once litl_merge has joined their files. */
static uint64_t identity_of(const struct weft_archive *archive)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);

	g_checksum_update(sum, (const guchar *)archive->overview,
			  offsetof(struct weft_overview, format));
	g_checksum_update(sum, (const guchar *)archive->strings, archive->counts[WEFT_STRINGS]);

	g_autofree char *digits = g_strndup(g_checksum_get_string(sum), 16);

	return g_ascii_strtoull(digits, NULL, 16);
}

struct weft_litl_encoder *weft_litl_encoder_new(struct weft_export *export,
						struct weft_litl_chunks *chunks,
						struct weft_litl_plain_writer *plain)
{
	const struct weft_archive *archive = export->archive;
	const uint32_t *counts = archive->counts;
	struct weft_litl_encoder *encoder = g_new(struct weft_litl_encoder, 1);

	*encoder =
		(struct weft_litl_encoder){.export = export,
					   .archive = archive,
					   .chunks = chunks,
					   .plain = plain,
					   .identity = identity_of(archive),
					   .shift = -(uint64_t)MIN(archive->overview->start, 0),
					   .outline = weft_outline_make(archive),
					   .track_numbers = g_new(uint32_t, counts[WEFT_TRACKS])};
	for (int table = WEFT_LOCATIONS; table <= WEFT_COMMUNICATORS; table++)
		encoder->defined[table] = g_new0(uint32_t, counts[table]);
	return encoder;
}

void weft_litl_encoder_free(struct weft_litl_encoder *encoder)
{
	weft_export_lose(encoder->export, "ends of texts longer than 64 KiB", encoder->cut_texts);
	weft_export_lose(encoder->export, "attributes of unmatched receives",
			 weft_link_attribute_count(encoder->archive) - encoder->link_attributes);
	for (int table = 0; table < WEFT_DEFINITION_TABLES; table++)
		g_free(encoder->defined[table]);
	weft_outline_clear(&encoder->outline);
	g_free(encoder->track_numbers);
	g_free(encoder);
}
