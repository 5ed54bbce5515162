/* Turns records into rows. Those of one container must come in order of time. */
#include "formats/paje/reader.h"

static guint hash_strand(const void *key)
{
	const struct paje_strand *strand = key;

	return (guint)(((uintptr_t)strand->container * 31 + (uintptr_t)strand->type) >> 4);
}

static gboolean same_strand(const void *first, const void *second)
{
	const struct paje_strand *a = first, *b = second;

	return a->container == b->container && a->type == b->type;
}

GHashTable *weft_paje_strands_new(void)
{
	return g_hash_table_new(hash_strand, same_strand);
}

struct paje_strand *weft_paje_strand(struct paje_reader *reader, struct paje_container *container,
				     const struct paje_type *type, bool is_track)
{
	struct paje_strand wanted, *strand;

	wanted.container = container;
	wanted.type = type;
	if ((strand = g_hash_table_lookup(reader->strands, &wanted)))
		return strand;
	strand = weft_paje_allocate(reader, sizeof *strand);
	strand->container = container;
	strand->type = type;
	g_hash_table_add(reader->strands, strand);
	if (!is_track)
		return strand;

	uint32_t track = weft_builder_add(
		reader->builder, WEFT_TRACKS,
		&(struct weft_track){.location = container->location, .name = type->text});

	strand->writer = weft_track_writer_open(reader->builder, track);
	strand->attributes =
		weft_stream_open(weft_builder_output(reader->builder), WEFT_SPAN_ATTRIBUTES, track);
	strand->left.number = WEFT_NO_SPAN;
	strand->earlier_track = container->last;
	container->last = strand;
	if (!container->first)
		container->first = strand;
	return strand;
}

static inline struct paje_strand *strand_of(struct paje_reader *reader,
					    const struct paje_record *record, bool is_track)
{
	struct paje_container *container = record->container;

	if (G_UNLIKELY(!container->recent || container->recent->type != record->type))
		container->recent = weft_paje_strand(reader, container, record->type, is_track);
	return container->recent;
}

void weft_paje_add_attributes(const struct paje_reader *reader, const struct paje_record *record,
			      struct weft_stream *stream, int64_t subject)
{
	for (uint32_t i = 0; i < record->attribute_count; i++)
		*weft_stream_add(stream, struct weft_attribute) = (struct weft_attribute){
			subject, reader->attributes[i].value, reader->attributes[i].key};
}

static inline void prepare_change(struct paje_reader *reader, const struct paje_strand *track,
				  bool leaving, uint32_t entering)
{
	struct paje_container *container = track->container;

	if (container->ties && track == container->first)
		weft_paje_tie(reader, container, leaving && track->writer.depth > 0, entering);
}

static inline void leave(struct paje_strand *track, int64_t time, uint32_t flags)
{
	const struct weft_long_span *open = &track->writer.open[track->writer.depth - 1];

	track->left = (struct paje_span){open->number, open->span.place};
	track->has_just_left = true;
	weft_track_leave(&track->writer, time, flags);
}

/* It is the innermost that counts as left. */
static void leave_all(struct paje_strand *track, int64_t time)
{
	if (track->writer.depth > 0)
		leave(track, time, 0);
	while (track->writer.depth > 0)
		weft_track_leave(&track->writer, time, 0);
}

static void enter_state(struct paje_reader *reader, const struct paje_record *record)
{
	struct paje_strand *track = strand_of(reader, record, true);
	bool sets = record->kind == PAJE_SET_STATE;

	prepare_change(reader, track, sets, record->place);
	if (sets)
		leave_all(track, record->time);
	if (track->writer.depth == 0)
		track->rests_on_set = sets;
	if (G_UNLIKELY(track->writer.depth == WEFT_DEEPEST_NESTING)) {
		reader->import->input->line = record->line;
		weft_paje_fail(reader, "states are nested more than %d deep", WEFT_DEEPEST_NESTING);
		return;
	}

	int64_t number = weft_track_enter(&track->writer, record->time, record->place);

	track->has_just_left = false;
	weft_paje_add_attributes(reader, record, &track->attributes, number);
	if (record->container->awaited)
		weft_paje_release(reader, record->container, false);
}

/* Only a span with nothing inside can be folded, and such a one is the last in its buffer. */
static void fold(struct paje_strand *track, const struct paje_pop *pop)
{
	const struct weft_stream *spans = &track->writer.spans;
	struct weft_span *span = (struct weft_span *)spans->rows + spans->used - 1;

	if (track->left.number != spans->number + spans->used - 1)
		return;
	span->calls = pop->calls;
	span->idle = CLAMP(pop->idle, 0, span->end - span->start);
}

static void pop_state(struct paje_reader *reader, const struct paje_record *record)
{
	struct paje_strand *track = strand_of(reader, record, true);

	if (G_UNLIKELY(track->writer.depth == 0)) {
		reader->oddities[PAJE_EMPTY_POPS]++;
		return;
	}
	prepare_change(reader, track, true, WEFT_NONE);
	leave(track, record->time, record->pop.flags);
	if (G_UNLIKELY(record->pop.calls > 1 || record->pop.idle))
		fold(track, &record->pop);
	weft_paje_add_attributes(reader, record, &track->attributes, track->left.number);
}

static void reset_state(struct paje_reader *reader, struct paje_strand *track, int64_t time)
{
	prepare_change(reader, track, true, WEFT_NONE);
	leave_all(track, time);
}

static void add_event(struct paje_reader *reader, const struct paje_record *record)
{
	struct weft_stream *events = &record->container->events;

	*weft_stream_add(events, struct weft_event) =
		(struct weft_event){record->time, record->place};
	weft_paje_add_attributes(reader, record, &record->container->event_attributes,
				 events->number + events->used - 1);
}

static void add_samples(struct paje_container *container)
{
	for (struct paje_strand *variable; (variable = container->changed);) {
		*weft_stream_add(&container->samples, struct weft_sample) =
			(struct weft_sample){container->now, variable->value, variable->type->key};
		container->changed = variable->next_changed;
		variable->changed = false;
	}
}

/* The changes of one instant make one sample, since the values between them never held. */
static void change_variable(struct paje_reader *reader, const struct paje_record *record)
{
	struct paje_strand *variable = strand_of(reader, record, false);
	struct paje_container *container = record->container;
	bool adds = record->kind == PAJE_ADD_VARIABLE;

	if (record->kind == PAJE_SET_VARIABLE)
		variable->value = record->number;
	else if (record->type->row.value_type == WEFT_VALUE_REAL)
		variable->value.real += adds ? record->number.real : -record->number.real;
	else
		variable->value.integer = (int64_t)(variable->value.integer +
						    (adds ? (uint64_t)record->number.integer
							  : -(uint64_t)record->number.integer));
	if (!variable->changed) {
		*(container->changed ? &container->last_changed->next_changed
				     : &container->changed) = variable;
		container->last_changed = variable;
		variable->next_changed = NULL;
		variable->changed = true;
	}
	if (reader->producer == PAJE_WEFT)
		add_samples(container);
}

static void destroy(struct paje_reader *reader, struct paje_container *container)
{
	for (struct paje_strand *track = container->last; track; track = track->earlier_track)
		reset_state(reader, track, container->now);
	container->is_destroyed = true;
}

static inline void end_instant(struct paje_reader *reader, struct paje_container *container)
{
	if (container->ties)
		weft_paje_tie(reader, container, false, WEFT_NONE);
	add_samples(container);
}

void weft_paje_replay(struct paje_reader *reader, const struct paje_record *record)
{
	struct paje_container *container = record->container;

	if (G_UNLIKELY(record->time < container->now)) {
		reader->is_disordered = true;
		return;
	}
	if (record->time > container->now) {
		end_instant(reader, container);
		container->now = record->time;
		container->row.start = MIN(container->row.start, record->time);
		reader->end = MAX(reader->end, record->time);
	}
	switch (record->kind) {
	case PAJE_SET_STATE:
	case PAJE_PUSH_STATE:
		enter_state(reader, record);
		break;
	case PAJE_POP_STATE:
		pop_state(reader, record);
		break;
	case PAJE_RESET_STATE:
		reset_state(reader, strand_of(reader, record, true), record->time);
		break;
	case PAJE_NEW_EVENT:
		add_event(reader, record);
		break;
	case PAJE_START_LINK:
	case PAJE_END_LINK:
		weft_paje_add_half(reader, record);
		break;
	case PAJE_COLLECTIVE:
		weft_paje_add_collective(reader, record);
		break;
	case PAJE_GAP:
		*weft_stream_add(&container->gaps, struct weft_gap) = record->gap;
		break;
	case PAJE_DESTROY:
		destroy(reader, container);
		break;
	default:
		change_variable(reader, record);
	}
}

static void close_track(struct paje_reader *reader, struct paje_strand *track)
{
	const struct paje_container *container = track->container;
	struct weft_track_writer *writer = &track->writer;

	/* A pushed state in a container that lives on was to be popped. */
	for (; !container->is_destroyed && writer->depth > track->rests_on_set;
	     reader->oddities[PAJE_OPEN_STATES]++)
		leave(track, container->row.end, WEFT_SPAN_UNFINISHED);
	leave_all(track, container->row.end);
	weft_track_writer_close(writer, container->row.end);
	weft_stream_close(&track->attributes);
}

/* A container ends when it is destroyed, or else with its parent. */
static void close_container(struct paje_reader *reader, struct paje_container *container)
{
	const struct paje_container *parent = container->parent;
	int64_t end = container->is_destroyed ? container->now
		      : parent                ? parent->row.end
					      : reader->end;

	end_instant(reader, container);
	weft_paje_release(reader, container, true);
	container->row.end = MAX(end, container->now);
	if (parent) {
		container->row.end = MAX(container->row.end, container->row.start);
		container->is_destroyed |= parent->is_destroyed;
		reader->oddities[PAJE_OPEN_CONTAINERS] +=
			reader->producer == PAJE_WEFT && !container->is_destroyed;
	}
	for (struct paje_strand *track = container->last; track; track = track->earlier_track)
		close_track(reader, track);
	weft_stream_close(&container->events);
	weft_stream_close(&container->event_attributes);
	weft_stream_close(&container->samples);
	weft_stream_close(&container->gaps);
}

void weft_paje_close_containers(struct paje_reader *reader)
{
	struct paje_container **all = (struct paje_container **)reader->locations->pdata;
	struct paje_container *root = reader->root;

	close_container(reader, root);
	for (guint i = 0; i < reader->locations->len; i++)
		if (all[i] != root)
			close_container(reader, all[i]);
	for (guint i = reader->locations->len; i-- > 0;) {
		struct weft_location *row = &all[i]->row;

		if (all[i] == root)
			continue;
		all[i]->parent->row.start = MIN(all[i]->parent->row.start, row->start);
		all[i]->parent->row.end = MAX(all[i]->parent->row.end, row->end);
		weft_builder_set(reader->builder, WEFT_LOCATIONS, i, row);
	}
	if (root->location != WEFT_NONE) {
		root->row.start = MIN(root->row.start, root->row.end);
		weft_builder_set(reader->builder, WEFT_LOCATIONS, root->location, &root->row);
	}
}
