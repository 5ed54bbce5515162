/* Tells events apart by phase, and takes those that make spans. */
#include "formats/chrome/own.h"
#include "formats/chrome/reader.h"

/* So many objects without a phase, and none with one, are some other JSON. */
enum {
	MOST_STRANGERS = 1000
};

static bool parse_time(const struct weft_chrome_event *event, enum weft_chrome_field field,
		       const char *name, struct weft_chrome_time *time, GError **error)
{
	if (G_LIKELY(weft_chrome_parse_time(weft_chrome_field(event, field), time)))
		return true;
	return weft_fail(error,
			 "\"%s\" is \"%.40s\", not a number of microseconds within 73 years of 0",
			 name, weft_chrome_field(event, field));
}

static inline int64_t nearest(struct weft_chrome_time time)
{
	return weft_chrome_add_times(time, (struct weft_chrome_time){0});
}

bool weft_chrome_identify(const struct weft_chrome_event *event, uint64_t *family, uint64_t *id)
{
	bool is_local = weft_chrome_has(event, WEFT_CHROME_LOCAL_ID);

	*family = weft_chrome_hash(*family, weft_chrome_field(event, WEFT_CHROME_CAT));
	*family = weft_chrome_hash(*family, weft_chrome_field(event, WEFT_CHROME_SCOPE));
	if (is_local)
		*family = weft_chrome_hash(*family, weft_chrome_field(event, WEFT_CHROME_PID));
	*family |= WEFT_CHROME_HASHED_FAMILY;
	*id = weft_chrome_parse_id(
		weft_chrome_field(event, is_local ? WEFT_CHROME_LOCAL_ID : WEFT_CHROME_ID));
	return is_local || weft_chrome_has(event, WEFT_CHROME_ID);
}

size_t weft_chrome_take_argument(struct weft_chrome_reader *reader, const char *name,
				 const struct weft_chrome_event *event,
				 struct weft_chrome_value value, size_t count)
{
	bool kept = weft_chrome_attribute(&reader->names, name, weft_chrome_text(event, value),
					  value.type, &reader->attributes[count]);

	reader->notes[WEFT_CHROME_LOST_ARGUMENT] += !kept;
	return count + kept;
}

struct weft_chrome_attributes weft_chrome_take_arguments(struct weft_chrome_reader *reader,
							 const struct weft_chrome_taken *taken,
							 uint32_t *place)
{
	const struct weft_chrome_event *event = taken->event;
	struct weft_chrome_value title = event->fields[WEFT_CHROME_NAME], site = {0};
	bool is_own = taken->thread->home, is_step = taken->phase == 'T' || taken->phase == 'p';
	size_t count = 0;

	for (uint32_t i = 0; i < event->argument_count; i++) {
		const struct weft_chrome_argument *argument = &event->arguments[i];
		const char *name = weft_chrome_text(event, argument->name);

		if (is_own && weft_chrome_is(event, argument->name, WEFT_CHROME_OWN_SITE))
			site = argument->value;
		else if (is_step && weft_chrome_is(event, argument->name, "step"))
			title = argument->value;
		else if (!is_own || !weft_chrome_is(event, argument->name, WEFT_CHROME_OWN_REMARK))
			count = weft_chrome_take_argument(reader, name, event, argument->value,
							  count);
	}
	if (place)
		*place = weft_chrome_place(&reader->names, event, title, site);
	return (struct weft_chrome_attributes){reader->attributes, count};
}

static inline bool is_set(const struct weft_chrome_event *event, enum weft_chrome_field field)
{
	const char *text = weft_chrome_field(event, field);

	return *text == 't' || *text == '1';
}

static void take_binding(const struct weft_chrome_event *event, struct weft_chrome_span *span)
{
	span->bind_id = weft_chrome_parse_id(weft_chrome_field(event, WEFT_CHROME_BIND_ID));
	span->direction = (is_set(event, WEFT_CHROME_FLOW_IN) ? WEFT_CHROME_IN : 0) |
			  (is_set(event, WEFT_CHROME_FLOW_OUT) ? WEFT_CHROME_OUT : 0);
}

static void take_edge(struct weft_chrome_reader *reader, const struct weft_chrome_taken *taken,
		      enum weft_chrome_edge_role role, bool is_async)
{
	const struct weft_chrome_event *event = taken->event;
	const char *name = weft_chrome_field(event, WEFT_CHROME_NAME);
	struct weft_chrome_actor *actor =
		is_async ? weft_chrome_owner(taken->thread, true) : taken->thread;
	struct weft_chrome_edge edge = {
		.span = {.head = {actor->index, WEFT_CHROME_SPAN}, .calls = 1},
		.role = role,
		.sequence = reader->events,
		.name = *name ? weft_chrome_hash(0, name) : 0};
	/* The old async events pair by name too, and so do not nest. */
	uint64_t family = is_async && !strchr("be", taken->phase) ? edge.name : 0,
		 id = actor->index;
	struct weft_chrome_time thread_time;

	if (is_async && !weft_chrome_identify(event, &family, &id)) {
		reader->notes[WEFT_CHROME_NO_ID]++;
		return;
	}
	if (is_async) {
		edge.span.is_async = true;
		edge.span.group = family ^ id;
	} else {
		actor->nests_by_length |= taken->time < actor->last_edge;
		actor->last_edge = taken->time;
		edge.has_thread_time =
			weft_chrome_has(event, WEFT_CHROME_TTS) &&
			weft_chrome_parse_time(weft_chrome_field(event, WEFT_CHROME_TTS),
					       &thread_time);
		edge.thread_time = edge.has_thread_time ? nearest(thread_time) : 0;
	}
	if (weft_chrome_has(event, WEFT_CHROME_BIND_ID))
		take_binding(event, &edge.span);
	weft_chrome_actor_stretch(actor, taken->time);

	struct weft_chrome_attributes attributes = weft_chrome_take_arguments(
		reader, taken, role == WEFT_CHROME_END ? NULL : &edge.span.place);

	weft_chrome_put(reader->edges,
			(struct weft_sort_key){(int64_t)family, (int64_t)id, taken->time}, &edge,
			sizeof edge, attributes);
}

/* What Weft's own files add: the depth, flags, calls and idle time. */
static void refine(struct weft_chrome_span *span, const struct weft_chrome_taken *taken)
{
	int64_t numbers[] = {0, 0, 1, 0};

	weft_chrome_parse_list(taken->exact, numbers, G_N_ELEMENTS(numbers));
	span->depth = (uint32_t)numbers[0];
	span->flags = numbers[1] & (WEFT_SPAN_UNFINISHED | WEFT_SPAN_SUSPENDED | WEFT_SPAN_RESUMED);
	span->calls = (uint32_t)CLAMP(numbers[2], 1, UINT32_MAX);
	span->idle = CLAMP(numbers[3], 0, span->end - taken->time);
}

/* Of two spans with the same times, the outer comes first in the file, unless the thread has shown
 * that it writes spans as they end. */
static inline struct weft_sort_key order_of(struct weft_chrome_actor *thread, int64_t start,
					    int64_t end, int64_t sequence)
{
	if (thread->home)
		return (struct weft_sort_key){start, 0, sequence};
	thread->writes_inner_first |= start < thread->previous_start && end >= thread->previous_end;
	thread->previous_start = start;
	thread->previous_end = end;
	return (struct weft_sort_key){
		start, -end, thread->writes_inner_first && end > start ? -sequence : sequence};
}

static bool take_complete(struct weft_chrome_reader *reader, const struct weft_chrome_taken *taken,
			  GError **error)
{
	const struct weft_chrome_event *event = taken->event;
	struct weft_chrome_actor *thread = taken->thread;
	struct weft_chrome_span span = {.head = {thread->index, WEFT_CHROME_SPAN}, .calls = 1};
	/* Chrome gives an unfinished span no duration, and Perfetto gives it -1. */
	struct weft_chrome_time length = {.ns = -1000};

	if (*taken->exact == *WEFT_CHROME_OWN_ANCHOR)
		return true;
	if (weft_chrome_has(event, WEFT_CHROME_DUR) &&
	    !parse_time(event, WEFT_CHROME_DUR, "dur", &length, error))
		return false;
	thread->nests_by_length |= !thread->home;
	span.end = weft_chrome_add_times(taken->start, length);
	if (G_UNLIKELY(span.end < taken->time)) {
		if (length.ns == -1000)
			take_edge(reader, taken, WEFT_CHROME_ENDLESS, false);
		else
			reader->notes[WEFT_CHROME_NEGATIVE]++;
		return true;
	}
	if (span.end > WEFT_FURTHEST_TIME)
		return weft_fail(error, "the event ends more than 73 years after 0");
	if (*taken->exact)
		refine(&span, taken);
	if (weft_chrome_has(event, WEFT_CHROME_BIND_ID))
		take_binding(event, &span);
	weft_chrome_actor_stretch(thread, taken->time);
	weft_chrome_actor_stretch(thread, span.end);

	struct weft_chrome_attributes attributes =
		weft_chrome_take_arguments(reader, taken, &span.place);

	if (weft_chrome_has(event, WEFT_CHROME_TDUR) &&
	    weft_chrome_parse_time(weft_chrome_field(event, WEFT_CHROME_TDUR), &length))
		reader->attributes[attributes.count++] = (struct weft_chrome_attribute){
			{nearest(length)}, weft_chrome_thread_time_key(&reader->names)};
	weft_chrome_put(reader->timed, order_of(thread, taken->time, span.end, reader->events),
			&span, sizeof span, attributes);
	return true;
}

static bool take_timed(struct weft_chrome_reader *reader, const struct weft_chrome_taken *taken,
		       GError **error)
{
	switch (taken->phase) {
	case 'X':
		return take_complete(reader, taken, error);
	case 'B':
	case 'b':
	case 'S':
		take_edge(reader, taken, WEFT_CHROME_BEGIN, taken->phase != 'B');
		break;
	case 'E':
	case 'e':
	case 'F':
		take_edge(reader, taken, WEFT_CHROME_END, taken->phase != 'E');
		break;
	case 'T':
	case 'p':
		take_edge(reader, taken,
			  taken->phase == 'T' ? WEFT_CHROME_STEP_INTO : WEFT_CHROME_STEP_PAST,
			  true);
		break;
	case 'C':
		weft_chrome_take_counter(reader, taken);
		break;
	case 's':
	case 't':
	case 'f':
		weft_chrome_take_flow(reader, taken);
		break;
	default:
		weft_chrome_take_instant(reader, taken);
	}
	return true;
}

/* WEFT_CHROME_NOTES for an event that has a place in the model. */
static inline enum weft_chrome_note reason_to_skip(const struct weft_chrome_event *event,
						   char phase)
{
	if (phase && strchr("XBEsftCiIRPbenSTpF", phase))
		return weft_chrome_has(event, WEFT_CHROME_TS) ? WEFT_CHROME_NOTES
							      : WEFT_CHROME_NO_TIME;
	return !phase                 ? WEFT_CHROME_UNKNOWN_PHASE
	       : phase == 'M'         ? WEFT_CHROME_METADATA
	       : phase == 'c'         ? WEFT_CHROME_CLOCK_SYNC
	       : strchr("NOD", phase) ? WEFT_CHROME_OBJECT
	       : strchr("Vv", phase)  ? WEFT_CHROME_MEMORY_DUMP
	       : strchr("()=", phase) ? WEFT_CHROME_CONTEXT
				      : WEFT_CHROME_UNKNOWN_PHASE;
}

bool weft_chrome_take_event(void *context, const struct weft_chrome_event *event, GError **error)
{
	struct weft_chrome_reader *reader = context;
	const char *phase = weft_chrome_field(event, WEFT_CHROME_PH);

	if (G_UNLIKELY(!*phase)) {
		/* Many writers end the list with {}, to have a use for their last comma. */
		reader->notes[WEFT_CHROME_NO_PHASE] += event->named_fields != 0;
		return reader->events > 0 || reader->notes[WEFT_CHROME_NO_PHASE] < MOST_STRANGERS ||
		       weft_fail(error, "this JSON is " WEFT_CHROME_NO_TRACE);
	}
	reader->events++;
	if (G_UNLIKELY(reader->actors.all->len > WEFT_MOST_LOCATIONS))
		return weft_fail(error, "there are more than %d processes and threads",
				 WEFT_MOST_LOCATIONS);

	struct weft_chrome_taken taken = {.event = event, .phase = phase[1] ? '\0' : phase[0]};
	enum weft_chrome_note note = reason_to_skip(event, taken.phase);

	if (note != WEFT_CHROME_NOTES) {
		reader->notes[note] +=
			taken.phase != 'M' || !weft_chrome_actors_describe(&reader->actors, event);
		return true;
	}
	if (!parse_time(event, WEFT_CHROME_TS, "ts", &taken.start, error))
		return false;
	taken.time = CLAMP(nearest(taken.start), -WEFT_FURTHEST_TIME, WEFT_FURTHEST_TIME);
	taken.thread = weft_chrome_thread(&reader->actors, event);
	taken.exact = taken.thread->home ? weft_chrome_field(event, WEFT_CHROME_WEFT) : "";
	reader->notes[WEFT_CHROME_STACK_TRACE] += weft_chrome_has(event, WEFT_CHROME_STACK);
	reader->notes[WEFT_CHROME_LOST_ARGUMENT] += weft_chrome_has(event, WEFT_CHROME_ARGS);
	if (G_UNLIKELY(event->argument_count >= reader->attribute_room)) {
		reader->attribute_room = 2 * (size_t)event->argument_count + 1;
		reader->attributes = g_renew(struct weft_chrome_attribute, reader->attributes,
					     reader->attribute_room);
	}
	return take_timed(reader, &taken, error);
}
