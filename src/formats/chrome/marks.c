/* Takes the events that have no length: instants, counters and the points of flows. */
#include "formats/chrome/own.h"
#include "formats/chrome/reader.h"

/* Far above any message, and low enough to be added up. */
#define MOST_BYTES (INT64_C(1) << 48)

static uint32_t index_below(int64_t index, uint32_t count)
{
	return index >= 0 && index < count ? (uint32_t)index : WEFT_NONE;
}

static int64_t integer_argument(const struct weft_chrome_event *event, const char *name)
{
	const char *text = weft_chrome_argument(event, name);
	int64_t value;

	return text && weft_chrome_parse_integer(text, &value) ? value : -1;
}

static int64_t end_after(int64_t start, int64_t length)
{
	return start + CLAMP(length, 0, WEFT_FURTHEST_TIME - start);
}

static void take_collective(struct weft_chrome_reader *reader,
			    const struct weft_chrome_taken *taken)
{
	const struct weft_chrome_event *event = taken->event;
	struct weft_chrome_actor *poster = taken->thread->home;
	GPtrArray *homes = reader->actors.homes;
	enum {
		LENGTH,
		INSTANCE,
		PATTERN,
		POST_SPAN,
		DONE_SPAN,
		DONE_LOCATION,
		ROOT_SIDE,
		COUNT
	};
	int64_t numbers[COUNT] = {[POST_SPAN] = WEFT_NO_SPAN, [DONE_SPAN] = WEFT_NO_SPAN, -1};

	weft_chrome_parse_list(taken->exact, numbers, COUNT);

	uint32_t done = index_below(numbers[DONE_LOCATION], homes->len);
	uint32_t place = weft_chrome_place(&reader->names, event, event->fields[WEFT_CHROME_NAME],
					   (struct weft_chrome_value){0});
	int64_t sent = integer_argument(event, "bytes_sent"),
		received = integer_argument(event, "bytes_received");
	struct weft_collective collective = {
		.start = taken->time,
		.end = end_after(taken->time, numbers[LENGTH]),
		.instance = CLAMP(numbers[INSTANCE], -1, INT64_MAX / 2),
		.bytes_sent = CLAMP(sent, 0, MOST_BYTES),
		.bytes_received = CLAMP(received, 0, MOST_BYTES),
		.calls = {numbers[POST_SPAN], numbers[DONE_SPAN], poster->location,
			  done == WEFT_NONE ? poster->location : done},
		.region = weft_chrome_region(&reader->names, place),
		.communicator =
			index_below(integer_argument(event, "communicator"), reader->communicators),
		.root = index_below(integer_argument(event, "root"), INT32_MAX),
		.root_side = numbers[ROOT_SIDE] == 1,
		.pattern = CLAMP(numbers[PATTERN], 0, WEFT_PATTERNS - 1)};

	weft_chrome_actor_stretch(poster, collective.start);
	weft_chrome_actor_stretch(g_ptr_array_index(homes, collective.calls.done_location),
				  collective.end);
	weft_chrome_put(reader->collectives, (struct weft_sort_key){.first = taken->time},
			&collective, sizeof collective, (struct weft_chrome_attributes){0});
}

void weft_chrome_take_instant(struct weft_chrome_reader *reader,
			      const struct weft_chrome_taken *taken)
{
	char scope = *weft_chrome_field(taken->event, WEFT_CHROME_S);
	struct weft_chrome_actor *actor =
		scope == 'g'
			? weft_chrome_global(&reader->actors)
			: weft_chrome_owner(taken->thread, scope == 'p' || taken->phase == 'n');
	struct weft_chrome_instant instant = {.head = {actor->index, WEFT_CHROME_INSTANT}};
	struct weft_chrome_attributes attributes = {0};

	if (*taken->exact == *WEFT_CHROME_OWN_COLLECTIVE) {
		take_collective(reader, taken);
		return;
	}
	if (*taken->exact == *WEFT_CHROME_OWN_GAP) {
		int64_t numbers[2] = {0};

		weft_chrome_parse_list(taken->exact, numbers, G_N_ELEMENTS(numbers));
		instant.head.kind = WEFT_CHROME_GAP;
		instant.end = end_after(taken->time, numbers[0]);
		instant.cause = CLAMP(numbers[1], 0, WEFT_GAP_CAUSES - 1);
	} else {
		attributes = weft_chrome_take_arguments(reader, taken, &instant.place);
	}
	weft_chrome_actor_stretch(actor, taken->time);
	weft_chrome_put(reader->timed, (struct weft_sort_key){taken->time, 0, reader->events},
			&instant, sizeof instant, attributes);
}

void weft_chrome_take_counter(struct weft_chrome_reader *reader,
			      const struct weft_chrome_taken *taken)
{
	const struct weft_chrome_event *event = taken->event;
	struct weft_chrome_actor *actor = weft_chrome_owner(taken->thread, true);
	struct weft_chrome_sample sample = {.head = {actor->index, WEFT_CHROME_SAMPLE}};

	reader->notes[WEFT_CHROME_NO_NUMBER] += event->argument_count == 0;
	for (uint32_t i = 0; i < event->argument_count; i++) {
		if (!weft_chrome_sample(&reader->names, event, &event->arguments[i], &sample)) {
			reader->notes[WEFT_CHROME_NO_NUMBER]++;
			continue;
		}
		weft_chrome_actor_stretch(actor, taken->time);
		weft_chrome_put(reader->timed,
				(struct weft_sort_key){taken->time, 0, reader->events}, &sample,
				sizeof sample, (struct weft_chrome_attributes){0});
	}
}

static bool describes_message(const struct weft_chrome_reader *reader,
			      struct weft_chrome_point *point,
			      const struct weft_chrome_event *event,
			      struct weft_chrome_argument argument)
{
	int64_t value;

	if (!weft_chrome_parse_integer(weft_chrome_text(event, argument.value), &value))
		return false;
	if (weft_chrome_is(event, argument.name, "tag") && value == (int32_t)value)
		point->tag = (int32_t)value;
	else if (weft_chrome_is(event, argument.name, "bytes") && value >= 0 && value <= MOST_BYTES)
		point->bytes = value;
	else if (weft_chrome_is(event, argument.name, "communicator") && value >= 0 &&
		 value < reader->communicators)
		point->communicator = (uint32_t)value;
	else
		return false;
	return true;
}

static struct weft_chrome_attributes take_flow_arguments(struct weft_chrome_reader *reader,
							 const struct weft_chrome_taken *taken,
							 struct weft_chrome_point *point)
{
	const struct weft_chrome_event *event = taken->event;
	size_t count = 0;

	for (uint32_t i = 0; i < event->argument_count; i++) {
		struct weft_chrome_value value = event->arguments[i].value;
		const char *name = weft_chrome_text(event, event->arguments[i].name);

		if (describes_message(reader, point, event, event->arguments[i]))
			continue;
		if (*taken->exact && g_str_has_prefix(name, WEFT_CHROME_OWN_LINK "."))
			name += strlen(WEFT_CHROME_OWN_LINK ".");
		count = weft_chrome_take_argument(reader, name, event, value, count);
	}
	return (struct weft_chrome_attributes){reader->attributes, count};
}

/* Weft's own files name the calls, and say how far the point was moved to lie within one. */
static void refine(const struct weft_chrome_reader *reader, const struct weft_chrome_taken *taken,
		   struct weft_chrome_point *point)
{
	uint32_t here = taken->thread->location, locations = reader->actors.homes->len;
	enum {
		SHIFT,
		POST_SPAN,
		DONE_SPAN,
		OTHER_LOCATION,
		PEER,
		COUNT
	};
	int64_t numbers[COUNT] = {0, WEFT_NO_SPAN, WEFT_NO_SPAN, here, -1};

	weft_chrome_parse_list(taken->exact, numbers, COUNT);

	uint32_t other = index_below(numbers[OTHER_LOCATION], locations);
	bool sends = taken->phase == 's';

	point->time -= CLAMP(numbers[SHIFT], -1, 1);
	point->arrival = point->time = CLAMP(point->time, -WEFT_FURTHEST_TIME, WEFT_FURTHEST_TIME);
	point->calls = (struct weft_calls){numbers[POST_SPAN], numbers[DONE_SPAN],
					   sends ? here : other, sends ? other : here};
	point->peer = index_below(numbers[PEER], locations);
}

void weft_chrome_take_flow(struct weft_chrome_reader *reader, const struct weft_chrome_taken *taken)
{
	const struct weft_chrome_event *event = taken->event;
	struct weft_chrome_point point = {.head = {taken->thread->index, WEFT_CHROME_POINT},
					  .time = taken->time,
					  .arrival = taken->time,
					  .region = WEFT_NONE,
					  .communicator = WEFT_NONE,
					  .peer = WEFT_NONE,
					  .direction = (taken->phase != 's' ? WEFT_CHROME_IN : 0) |
						       (taken->phase != 'f' ? WEFT_CHROME_OUT : 0),
					  .binds_to_next =
						  taken->phase == 'f' &&
						  *weft_chrome_field(event, WEFT_CHROME_BP) != 'e'};

	point.family = weft_chrome_hash(0, weft_chrome_field(event, WEFT_CHROME_NAME));
	if (!weft_chrome_identify(event, &point.family, &point.id)) {
		reader->notes[WEFT_CHROME_NO_ID]++;
		return;
	}
	if (!*taken->exact ||
	    !weft_chrome_is(event, event->fields[WEFT_CHROME_CAT], WEFT_CHROME_OWN_CATEGORY))
		point.region = weft_chrome_region(&reader->names,
						  weft_chrome_place(&reader->names, event,
								    event->fields[WEFT_CHROME_NAME],
								    (struct weft_chrome_value){0}));

	struct weft_chrome_attributes attributes = take_flow_arguments(reader, taken, &point);

	if (*taken->exact) {
		refine(reader, taken, &point);
		weft_chrome_put(reader->points,
				(struct weft_sort_key){WEFT_CHROME_OWN_FAMILY, (int64_t)point.id,
						       taken->phase != 's'},
				&point, sizeof point, attributes);
	} else {
		weft_chrome_put(reader->timed,
				(struct weft_sort_key){taken->time,
						       point.binds_to_next
							       ? WEFT_CHROME_BEFORE_SPANS
							       : WEFT_CHROME_AFTER_SPANS,
						       reader->events},
				&point, sizeof point, attributes);
	}
	weft_chrome_actor_stretch(taken->thread, point.time);
}
