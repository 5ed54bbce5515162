#include "formats/chrome/write.h"

#include "formats/chrome/legend.h"
#include "formats/chrome/own.h"
#include "formats/kit/losses.h"
#include "formats/kit/walk.h"

struct extent {
	int64_t start, end;
};

struct writer {
	struct weft_chrome_legend legend;
	const struct weft_archive *archive;
	struct weft_sink *sink;
	GString *out;
	/* Of the location's first track, to which flows bind. */
	GArray *open;
	int64_t last_end;
};

/* Whole microseconds go without decimals. */
static inline void put_time(GString *out, const char *lead, int64_t ns)
{
	weft_encode_literal(out, lead);
	if (ns % 1000)
		weft_encode_fixed(out, ns, 3);
	else
		weft_encode_integer(out, ns / 1000);
}

#define OPENING(phase) ",\n{\"ph\":\"" phase "\""

/* `opening` is an OPENING(), perhaps with more fields. */
static inline void begin(GString *out, const char *opening, const char *name, const char *ids,
			 int64_t time)
{
	weft_encode_literal(out, opening);
	weft_encode_literal(out, name);
	weft_encode_literal(out, ids);
	put_time(out, ",\"ts\":", time);
}

static inline void put_own(GString *out, const char *word, const int64_t *numbers, size_t count)
{
	weft_encode_literal(out, ",\"weft\":\"");
	weft_encode_literal(out, word);
	for (size_t i = 0; i < count; i++)
		weft_chrome_put_integer(out, " ", numbers[i]);
	weft_encode_literal(out, "\"");
}

static inline int64_t or_minus_one(uint32_t index)
{
	return index == WEFT_NONE ? -1 : (int64_t)index;
}

static void put_value(const struct writer *writer, uint32_t key, union weft_value value)
{
	switch (writer->archive->keys[key].value_type) {
	case WEFT_VALUE_REAL:
		weft_encode_real(writer->out, WEFT_FORMAT_JSON, value.real);
		break;
	case WEFT_VALUE_TEXT:
		weft_encode_text(writer->out, WEFT_FORMAT_JSON,
				 weft_archive_text(writer->archive, (weft_text)value.integer));
		break;
	case WEFT_VALUE_UNSIGNED:
		weft_encode_unsigned(writer->out, (uint64_t)value.integer);
		break;
	default:
		weft_encode_integer(writer->out, value.integer);
	}
}

static void put_attributes(const struct writer *writer, const struct weft_moment *moment)
{
	for (uint32_t i = 0; i < moment->attribute_count; i++) {
		weft_encode_literal(writer->out, writer->legend.keys[moment->attributes[i].key]);
		weft_encode_literal(writer->out, ":");
		put_value(writer, moment->attributes[i].key, moment->attributes[i].value);
		weft_encode_literal(writer->out, ",");
	}
}

/* Turns the comma after the last member into a brace. */
static inline void close_members(GString *out)
{
	out->str[out->len - 1] = '}';
}

/* For a span or an event. `remark` may be NULL. */
static inline void end_with_arguments(const struct writer *writer, const struct weft_moment *moment,
				      uint32_t site, const char *remark)
{
	GString *out = writer->out;

	if (site != WEFT_NONE || remark || moment->attribute_count > 0) {
		weft_encode_literal(out, ",\"args\":{");
		if (site != WEFT_NONE) {
			weft_encode_literal(out, "\"" WEFT_CHROME_OWN_SITE "\":");
			weft_encode_literal(out, writer->legend.sites[site]);
			weft_encode_literal(out, ",");
		}
		if (remark)
			g_string_append_printf(out, "\"" WEFT_CHROME_OWN_REMARK "\":\"%s\",",
					       remark);
		put_attributes(writer, moment);
		close_members(out);
	}
	weft_encode_literal(out, "}");
}

static void put_span(struct writer *writer, const struct weft_moment *moment)
{
	const struct weft_span *span = moment->span;
	const struct weft_place *place = &writer->archive->places[span->place];
	bool is_folded = span->calls > 1 || span->idle > 0;
	g_autofree char *folding = is_folded ? g_strdup_printf("%u calls", span->calls) : NULL;

	begin(writer->out, OPENING("X"), writer->legend.regions[place->region],
	      writer->legend.tracks[moment->track], span->start);
	put_time(writer->out, ",\"dur\":", (int64_t)((uint64_t)span->end - (uint64_t)span->start));
	if (is_folded || span->flags || (span->end == span->start && span->depth > 0))
		put_own(writer->out, WEFT_CHROME_OWN_SPAN,
			(int64_t[]){span->depth, span->flags, span->calls, span->idle},
			is_folded ? 4 : 2);
	end_with_arguments(writer, moment, place->site,
			   span->flags & WEFT_SPAN_UNFINISHED ? "unfinished" : folding);
	if (moment->track == writer->legend.first_tracks[moment->location])
		g_array_append_vals(writer->open, &(struct extent){span->start, span->end}, 1);
}

static void put_event(const struct writer *writer, const struct weft_moment *moment)
{
	const struct weft_place *place = &writer->archive->places[moment->event->place];

	begin(writer->out, OPENING("i") ",\"s\":\"t\"", writer->legend.regions[place->region],
	      writer->legend.locations[moment->location], moment->time);
	end_with_arguments(writer, moment, place->site, NULL);
}

static void put_sample(const struct writer *writer, const struct weft_moment *moment)
{
	begin(writer->out, OPENING("C") ",\"name\":", writer->legend.keys[moment->sample->key],
	      writer->legend.locations[moment->location], moment->time);
	weft_encode_literal(writer->out, writer->legend.counter_ids[moment->location]);
	weft_encode_literal(writer->out, ",\"args\":{\"value\":");
	put_value(writer, moment->sample->key, moment->sample->value);
	weft_encode_literal(writer->out, "}}");
}

/* Viewers bind a flow's point to the span around it, so it must not touch the span next to that.
 * And they drop a flow whose end they meet before its start, going by time and then by the file. */
static int64_t shift_of(const struct writer *writer, const struct weft_moment *moment)
{
	const struct weft_message *message = moment->message;
	const GArray *open = writer->open;
	const struct extent *around =
		open->len ? &g_array_index(open, struct extent, open->len - 1) : NULL;
	bool sends = moment->kind == WEFT_MOMENT_SEND;
	uint64_t flight = moment->matched
				  ? (uint64_t)message->receive_time - (uint64_t)message->send_time
				  : UINT64_MAX;

	if (around && moment->time == around->end)
		return -(around->start < around->end && (sends || flight > 2));
	if (!sends && flight == 0 && moment->location <= message->send.post_location)
		return moment->time < WEFT_FURTHEST_TIME;
	return around && moment->time == writer->last_end && (!sends || flight > 2);
}

/* They also drop a flow that has no span to bind to. */
static void put_anchor(const struct writer *writer, const struct weft_moment *moment, int64_t time)
{
	begin(writer->out, OPENING("X"),
	      moment->kind == WEFT_MOMENT_SEND ? ",\"name\":\"send\"" : ",\"name\":\"receive\"",
	      writer->legend.locations[moment->location], time);
	weft_encode_literal(writer->out, ",\"dur\":0,\"weft\":\"" WEFT_CHROME_OWN_ANCHOR "\"}");
}

static void put_message_arguments(const struct writer *writer, const struct weft_moment *moment)
{
	const struct weft_message *message = moment->message;
	GString *out = writer->out;

	weft_chrome_put_integer(out, ",\"args\":{\"tag\":", message->tag);
	weft_chrome_put_integer(out, ",\"bytes\":", message->bytes);
	if (message->communicator != WEFT_NONE)
		weft_chrome_put_integer(out, ",\"communicator\":", message->communicator);
	if (moment->attribute_count > 0) {
		weft_encode_literal(out, ",\"" WEFT_CHROME_OWN_LINK "\":{");
		put_attributes(writer, moment);
		close_members(out);
	}
	weft_encode_literal(out, "}");
}

static void put_point(const struct writer *writer, const struct weft_moment *moment)
{
	const struct weft_message *message = moment->message;
	bool sends = moment->kind == WEFT_MOMENT_SEND;
	const struct weft_calls *calls = sends ? &message->send : &message->receive;
	uint32_t other = sends ? calls->done_location : calls->post_location;
	uint32_t peer = sends ? message->receive.done_location : message->send.post_location;
	int64_t shift = shift_of(writer, moment);

	if (writer->open->len == 0)
		put_anchor(writer, moment, moment->time + shift);
	begin(writer->out, sends ? OPENING("s") : OPENING("f") ",\"bp\":\"e\"",
	      message->region == WEFT_NONE
		      ? ",\"name\":\"message\",\"cat\":\"" WEFT_CHROME_OWN_CATEGORY "\""
		      : writer->legend.regions[message->region],
	      writer->legend.locations[moment->location], moment->time + shift);
	weft_chrome_put_integer(writer->out, ",\"id\":", moment->number + 1);
	put_own(writer->out, WEFT_CHROME_OWN_END,
		(int64_t[]){shift, calls->post_span, calls->done_span, or_minus_one(other),
			    or_minus_one(peer)},
		!moment->matched ? 5 : 3 + (other != moment->location));
	if (sends || !moment->matched)
		put_message_arguments(writer, moment);
	weft_encode_literal(writer->out, "}");
}

static void put_collective(const struct writer *writer, const struct weft_moment *moment)
{
	const struct weft_collective *member = moment->collective;
	GString *out = writer->out;
	int64_t numbers[] = {(int64_t)((uint64_t)member->end - (uint64_t)member->start),
			     member->instance,
			     member->pattern,
			     member->calls.post_span,
			     member->calls.done_span,
			     member->calls.done_location,
			     member->root_side};

	begin(out, OPENING("i") ",\"s\":\"p\"", writer->legend.regions[member->region],
	      writer->legend.locations[moment->location], member->start);
	put_own(out, WEFT_CHROME_OWN_COLLECTIVE, numbers, G_N_ELEMENTS(numbers));
	weft_chrome_put_integer(out, ",\"args\":{\"bytes_sent\":", member->bytes_sent);
	weft_chrome_put_integer(out, ",\"bytes_received\":", member->bytes_received);
	if (member->communicator != WEFT_NONE)
		weft_chrome_put_integer(out, ",\"communicator\":", member->communicator);
	if (member->root != WEFT_NONE)
		weft_chrome_put_integer(out, ",\"root\":", member->root);
	weft_encode_literal(out, "}}");
}

static void put_gap(const struct writer *writer, const struct weft_moment *moment)
{
	const struct weft_gap *gap = moment->gap;

	begin(writer->out, OPENING("i") ",\"s\":\"p\"",
	      gap->cause == WEFT_GAP_PAUSED ? ",\"name\":\"tracing paused\""
					    : ",\"name\":\"events lost\"",
	      writer->legend.locations[moment->location], gap->start);
	put_own(writer->out, WEFT_CHROME_OWN_GAP,
		(int64_t[]){(int64_t)((uint64_t)gap->end - (uint64_t)gap->start), gap->cause}, 2);
	weft_encode_literal(writer->out, "}");
}

static void put_moment(void *context, const struct weft_moment *moment)
{
	struct writer *writer = context;

	switch (moment->kind) {
	case WEFT_MOMENT_BEGIN:
		writer->last_end = INT64_MIN;
		break;
	case WEFT_MOMENT_ENTER:
		put_span(writer, moment);
		break;
	case WEFT_MOMENT_LEAVE:
		if (moment->track == writer->legend.first_tracks[moment->location]) {
			writer->open->len--;
			writer->last_end = moment->time;
		}
		break;
	case WEFT_MOMENT_EVENT:
		put_event(writer, moment);
		break;
	case WEFT_MOMENT_SAMPLE:
		put_sample(writer, moment);
		break;
	case WEFT_MOMENT_GAP:
		put_gap(writer, moment);
		break;
	case WEFT_MOMENT_COLLECTIVE_BEGIN:
		put_collective(writer, moment);
		break;
	default:
		put_point(writer, moment);
	}
	weft_sink_drain(writer->sink);
}

bool weft_chrome_write(struct weft_export *export, GError **error)
{
	const unsigned wanted = WEFT_MOMENT(BEGIN) | WEFT_MOMENT(ENTER) | WEFT_MOMENT(LEAVE) |
				WEFT_MOMENT(EVENT) | WEFT_MOMENT(SAMPLE) | WEFT_MOMENT(GAP) |
				WEFT_MOMENT(SEND) | WEFT_MOMENT(RECEIVE) |
				WEFT_MOMENT(COLLECTIVE_BEGIN);
	g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(struct extent));
	struct writer writer = {.archive = export->archive,
				.sink = export->sink,
				.out = export->sink->out,
				.open = open};

	weft_chrome_legend_init(&writer.legend, export->archive);

	bool done = weft_chrome_legend_write(&writer.legend, export->sink, error) &&
		    weft_walk(export->archive, wanted, put_moment, &writer, error);

	weft_encode_literal(writer.out, "\n]}\n");
	weft_chrome_legend_clear(&writer.legend);
	weft_export_lose_parts(export);
	return done;
}
