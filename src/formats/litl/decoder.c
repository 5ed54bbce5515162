/* Threads lie one after another in the files that Weft writes, so only one is open at a time. */
#include "formats/litl/decoding.h"

#include "archive/track_writer.h"

struct track {
	struct weft_track_writer writer;
	struct weft_stream attributes;
	int64_t free_from; /* the end of a folded span, which is written with its start */
};

/* GLib's own looks only at the low half. */
static guint hash_member(const void *member)
{
	return (guint)(*(const uint64_t *)member * 0x9e3779b97f4a7c15U >> 32);
}

struct weft_litl_decoder *weft_litl_decoder_new(struct weft_import *import,
						struct weft_litl_scan *scan,
						struct weft_litl_plain_reader *plain)
{
	struct weft_litl_decoder *decoder = g_new(struct weft_litl_decoder, 1);

	*decoder = (struct weft_litl_decoder){
		.import = import,
		.builder = import->builder,
		.scan = scan,
		.plain = plain,
		.sources = g_hash_table_new_full(g_int64_hash, g_int64_equal, weft_litl_source_free,
						 NULL),
		.members = g_hash_table_new_full(hash_member, g_int64_equal, g_free, NULL),
		.locations = g_array_new(FALSE, TRUE, sizeof(struct weft_litl_location_facts)),
		.location = WEFT_NONE,
		.tracks = g_array_new(FALSE, FALSE, sizeof(struct track)),
		.transfers = weft_sorter_new(),
		.link_attributes = weft_stream_open(weft_builder_output(import->builder),
						    WEFT_LINK_ATTRIBUTES, 0)};
	return decoder;
}

bool weft_litl_decoder_close(struct weft_litl_decoder *decoder, GError **error)
{
	weft_litl_write_transfers(decoder);

	bool sound = weft_sorter_close(decoder->transfers, error);

	weft_stream_close(&decoder->link_attributes);
	g_hash_table_unref(decoder->sources);
	g_hash_table_unref(decoder->members);
	g_array_unref(decoder->locations);
	g_array_unref(decoder->tracks);
	g_free(decoder);
	return sound;
}

bool weft_litl_decoder_used(const struct weft_litl_decoder *decoder)
{
	return g_hash_table_size(decoder->sources) > 0;
}

static void end_thread(struct weft_litl_decoder *decoder)
{
	int64_t end = decoder->last;

	if (decoder->location == WEFT_NONE)
		return;
	for (guint i = 0; i < decoder->tracks->len; i++) {
		struct track *track = &g_array_index(decoder->tracks, struct track, i);

		end = MAX(end, track->free_from);
		weft_track_writer_close(&track->writer, MAX(decoder->last, track->free_from));
		weft_stream_close(&track->attributes);
		if (i == 0)
			weft_litl_facts(decoder, decoder->location)->first_track_spans =
				track->writer.track.spans;
	}
	if (decoder->first <= end) {
		weft_builder_stretch(decoder->builder, decoder->location, decoder->first);
		weft_builder_stretch(decoder->builder, decoder->location, end);
	}
	weft_litl_marks_close(&decoder->marks);
	weft_stream_close(&decoder->samples);
	weft_stream_close(&decoder->gaps);
	g_array_set_size(decoder->tracks, 0);
	decoder->location = WEFT_NONE;
	decoder->attributes = NULL;
}

static void begin_thread(struct weft_litl_decoder *decoder)
{
	struct weft_output *output = weft_builder_output(decoder->builder);
	uint32_t location;

	end_thread(decoder);
	if (!weft_litl_need(decoder, WEFT_LOCATIONS, decoder->words[0], &location))
		return;
	if (weft_litl_facts(decoder, location)->has_thread) {
		weft_litl_damaged(decoder, "the file holds the same thread twice");
		return;
	}
	weft_litl_facts(decoder, location)->has_thread = true;
	decoder->location = location;
	decoder->first = INT64_MAX;
	decoder->last = INT64_MIN;
	decoder->marks = weft_litl_marks_open(decoder->builder, location);
	decoder->samples = weft_stream_open(output, WEFT_SAMPLES, location);
	decoder->gaps = weft_stream_open(output, WEFT_GAPS, location);
}

static void add_track(struct weft_litl_decoder *decoder)
{
	uint32_t index = weft_builder_add(
		decoder->builder, WEFT_TRACKS,
		&(struct weft_track){.location = decoder->location, .name = decoder->texts[1]});
	struct track track = {weft_track_writer_open(decoder->builder, index),
			      weft_stream_open(weft_builder_output(decoder->builder),
					       WEFT_SPAN_ATTRIBUTES, index),
			      INT64_MIN};

	decoder->attributes = NULL;
	g_array_append_val(decoder->tracks, track);
}

static bool fold(struct weft_litl_decoder *decoder, struct track *track, uint32_t place)
{
	const uint64_t *words = decoder->words;
	int64_t end;

	if (!weft_litl_time(decoder, words[2], &end))
		return false;
	if (end < decoder->time || words[3] == 0 || words[3] > UINT32_MAX ||
	    words[4] > (uint64_t)(end - decoder->time))
		return weft_litl_damaged(decoder, "folded calls have an impossible count or time");
	weft_track_add_folded(&track->writer, decoder->time, end, place, (uint32_t)words[3],
			      (int64_t)words[4]);
	track->free_from = end;
	return true;
}

static bool take_span(struct weft_litl_decoder *decoder, uint32_t code)
{
	const uint32_t flags = WEFT_SPAN_UNFINISHED | WEFT_SPAN_SUSPENDED | WEFT_SPAN_RESUMED;
	const uint64_t *words = decoder->words;
	uint32_t place;

	if (words[0] >= decoder->tracks->len)
		return weft_litl_damaged(decoder, "a span lies on a track that is not defined");

	struct track *track = &g_array_index(decoder->tracks, struct track, words[0]);
	struct weft_track_writer *writer = &track->writer;

	if (decoder->time < track->free_from)
		return weft_litl_damaged(decoder, "a span overlaps folded calls");
	if (code == WEFT_LITL_LEAVE) {
		if (writer->depth == 0)
			return weft_litl_damaged(decoder, "a span ends that has not begun");
		weft_track_leave(writer, decoder->time, words[1] & flags);
		return true;
	}
	if (writer->depth >= WEFT_DEEPEST_NESTING)
		return weft_window_fail(&decoder->scan->window, decoder->offset,
					"spans are nested more than %d deep", WEFT_DEEPEST_NESTING);
	if (!weft_litl_need(decoder, WEFT_PLACES, words[1], &place))
		return false;
	decoder->attributes = &track->attributes;
	decoder->subject = writer->spans.number + writer->spans.used;
	if (code == WEFT_LITL_FOLDED)
		return fold(decoder, track, place);
	weft_track_enter(writer, decoder->time, place);
	return true;
}

static void take_value(struct weft_litl_decoder *decoder, uint32_t code)
{
	union weft_value value = {(int64_t)decoder->words[1]};
	struct weft_key key;
	uint32_t index;

	if (!weft_litl_need(decoder, WEFT_KEYS, decoder->words[0], &index))
		return;
	weft_builder_get(decoder->builder, WEFT_KEYS, index, &key);
	if (key.value_type == WEFT_VALUE_TEXT)
		value.integer = decoder->texts[1];
	if (key.value_type == WEFT_VALUE_MEMBER)
		value.integer =
			(int64_t)((uint64_t)weft_litl_find(decoder->source, WEFT_COMMUNICATORS,
							   decoder->words[1] >> 32)
					  << 32 |
				  (uint32_t)value.integer);
	if (code == WEFT_LITL_SAMPLE)
		*weft_stream_add(&decoder->samples, struct weft_sample) =
			(struct weft_sample){decoder->time, value, index};
	else if (decoder->attributes)
		*weft_stream_add(decoder->attributes, struct weft_attribute) =
			(struct weft_attribute){decoder->subject, value, index};
	else
		weft_litl_damaged(decoder, "an attribute belongs to nothing");
}

static void take_record(struct weft_litl_decoder *decoder, uint32_t code)
{
	uint32_t place;
	int64_t end;

	switch (code) {
	case WEFT_LITL_ENTER:
	case WEFT_LITL_LEAVE:
	case WEFT_LITL_FOLDED:
		take_span(decoder, code);
		break;
	case WEFT_LITL_MARK:
		decoder->attributes = &decoder->marks.attributes;
		if (weft_litl_need(decoder, WEFT_PLACES, decoder->words[0], &place))
			decoder->subject = weft_litl_mark(&decoder->marks, decoder->time, place);
		break;
	case WEFT_LITL_SAMPLE:
	case WEFT_LITL_ATTRIBUTE:
		take_value(decoder, code);
		break;
	case WEFT_LITL_GAP:
		if (weft_litl_time(decoder, decoder->words[0], &end))
			*weft_stream_add(&decoder->gaps, struct weft_gap) =
				(struct weft_gap){decoder->time, MAX(end, decoder->time),
						  decoder->words[1] % WEFT_GAP_CAUSES};
		break;
	case WEFT_LITL_SEND:
	case WEFT_LITL_RECEIVE:
		weft_litl_take_message(decoder, code == WEFT_LITL_RECEIVE);
		break;
	case WEFT_LITL_COLLECTIVE:
		weft_litl_take_collective(decoder);
		break;
	default:
		weft_litl_damaged(decoder, "an event has a code of Weft's that is not known");
	}
}

static void take_text(struct weft_litl_decoder *decoder, const struct weft_litl_event *event)
{
	g_autofree char *text = g_strndup((const char *)event->payload, event->count);

	decoder->texts[0] = decoder->texts[1];
	decoder->texts[1] = weft_builder_text(decoder->builder, text);
}

static bool advance(struct weft_litl_decoder *decoder, uint64_t time)
{
	if (!weft_litl_time(decoder, time, &decoder->time))
		return false;
	if (decoder->time < decoder->last)
		return weft_litl_damaged(decoder, "an event of Weft's goes back in time");
	decoder->first = MIN(decoder->first, decoder->time);
	decoder->last = decoder->time;
	return true;
}

static void take_event(struct weft_litl_decoder *decoder, const struct weft_litl_event *event)
{
	uint32_t code = event->code;
	size_t count = event->type == WEFT_LITL_REGULAR ? event->count : 0;

	decoder->offset = event->offset;
	memset(decoder->words, 0, sizeof decoder->words);
	for (size_t i = 0; i < MIN(count, G_N_ELEMENTS(decoder->words)); i++)
		decoder->words[i] = weft_litl_word(&decoder->scan->layout, event->payload, i);
	if (code == WEFT_LITL_TEXT)
		take_text(decoder, event);
	else if (!decoder->source && code != WEFT_LITL_TRACE)
		weft_litl_damaged(decoder, "Weft's events do not begin with their trace");
	else if ((code >= WEFT_LITL_TRACE && code <= WEFT_LITL_MEMBER) ||
		 code == WEFT_LITL_TIME_UNIT)
		weft_litl_take_definition(decoder, code);
	else if (code == WEFT_LITL_THREAD)
		begin_thread(decoder);
	else if (decoder->location == WEFT_NONE)
		weft_litl_damaged(decoder, "an event comes before its thread is named");
	else if (code == WEFT_LITL_TRACK)
		add_track(decoder);
	else if (!advance(decoder, event->time))
		return;
	else if (WEFT_LITL_IS_CODE(code))
		take_record(decoder, code);
	else
		weft_litl_plain_read(decoder->plain, &decoder->marks, decoder->time, event);
}

void weft_litl_decode_process(struct weft_litl_decoder *decoder, struct weft_litl_event *event)
{
	decoder->offset = event->offset;
	decoder->source = NULL;
	if (event->count != sizeof WEFT_LITL_SIGNATURE_TEXT ||
	    memcmp(event->payload, WEFT_LITL_SIGNATURE_TEXT, event->count) != 0)
		weft_litl_damaged(decoder, "these events were written by a later Weft");
	while (weft_litl_scan_next(decoder->scan, event))
		take_event(decoder, event);
	end_thread(decoder);
}
