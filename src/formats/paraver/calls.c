#include "formats/paraver/calls.h"

#include "formats/paraver/traffic.h"

enum {
	RECENT_CALLS = 64,
	/* How many open calls one end may pass over. A limit keeps a stray end cheap. */
	MOST_UNWOUND = 64,
};

/* One record's events. */
struct record {
	struct weft_prv_calls *calls;
	struct weft_prv_thread *thread;
	int64_t time;
	int64_t details[WEFT_PRV_ROLES]; /* the values of the roles that describe a call */
	int64_t span;                    /* that it began, or WEFT_NO_SPAN */
};

static void leave_to(struct weft_prv_calls *calls, struct weft_prv_thread *thread, guint depth,
		     int64_t time, uint32_t flags)
{
	GArray *recent = thread->recent_calls;

	for (; thread->open_calls->len > depth; thread->open_calls->len--) {
		const struct weft_prv_open_call *open = &g_array_index(
			thread->open_calls, struct weft_prv_open_call, thread->open_calls->len - 1);

		for (guint i = recent->len;
		     i-- > 0 &&
		     g_array_index(recent, struct weft_prv_recent_call, i).number >= open->number;)
			if (g_array_index(recent, struct weft_prv_recent_call, i).number ==
			    open->number)
				g_array_index(recent, struct weft_prv_recent_call, i).end = time;
		if (open->instance)
			weft_prv_collective_end(calls->traffic, open->instance, open->member, time);
		weft_track_leave(&thread->calls, time, flags);
	}
}

void weft_prv_calls_end(struct weft_prv_calls *calls, struct weft_prv_thread *thread, int64_t time)
{
	leave_to(calls, thread, 0, time, WEFT_SPAN_UNFINISHED);
}

/* Ends the innermost call of a type, with those inside it. Returns whether there was one. */
static bool end_type(struct record *record, const struct weft_prv_type *type)
{
	const GArray *open = record->thread->open_calls;

	for (guint depth = open->len; depth-- > 0 && open->len - depth <= MOST_UNWOUND;) {
		if (g_array_index(open, struct weft_prv_open_call, depth).type == type) {
			leave_to(record->calls, record->thread, depth, record->time, 0);
			return true;
		}
	}
	return false;
}

static struct weft_prv_open_call *innermost(const struct weft_prv_thread *thread)
{
	GArray *open = thread->open_calls;

	return open->len ? &g_array_index(open, struct weft_prv_open_call, open->len - 1) : NULL;
}

static void remember(struct weft_prv_thread *thread, const struct weft_prv_open_call *open)
{
	if (thread->recent_calls->len == 2 * RECENT_CALLS)
		g_array_remove_range(thread->recent_calls, 0, RECENT_CALLS);
	g_array_append_vals(thread->recent_calls,
			    &(struct weft_prv_recent_call){open->number, open->start, INT64_MAX,
							   open->call->returns_early},
			    1);
}

static void join_collective(const struct record *record, struct weft_prv_open_call *open)
{
	const struct weft_prv_thread *thread = record->thread;
	const struct weft_prv_value *call = open->call;
	GHashTable *memberships = thread->task->memberships;
	struct weft_prv_membership *membership =
		memberships && call->pattern != WEFT_NONE
			? g_hash_table_lookup(memberships,
					      WEFT_PRV_KEY(record->details[WEFT_PRV_COMMUNICATOR]))
			: NULL;

	if (!membership)
		return;

	struct weft_collective member = {
		.start = record->time,
		.end = record->time,
		.instance = membership->collectives++,
		.bytes_sent = MAX(record->details[WEFT_PRV_BYTES_SENT], 0),
		.bytes_received = MAX(record->details[WEFT_PRV_BYTES_RECEIVED], 0),
		.calls = {open->number, call->returns_early ? WEFT_NO_SPAN : open->number,
			  thread->location, thread->location},
		.region = call->region,
		.communicator = membership->communicator,
		.root = record->details[WEFT_PRV_IS_ROOT] ? membership->rank : WEFT_NONE,
		.pattern = call->pattern};

	open->instance = weft_prv_collective_begin(record->calls->traffic, &member,
						   membership->size, &open->member);
}

bool weft_prv_calls_announce(struct weft_prv_calls *calls, struct weft_prv_thread *thread,
			     int64_t time, const int64_t *fields)
{
	struct weft_prv_open_call *open = innermost(thread);
	struct record record = {calls, thread, time,
				.details = {[WEFT_PRV_COMMUNICATOR] = fields[0],
					    [WEFT_PRV_BYTES_SENT] = fields[1],
					    [WEFT_PRV_BYTES_RECEIVED] = fields[2]}};

	if (!open || open->start != time || open->instance || open->call->pattern == WEFT_NONE)
		return false;
	open->announced = true;
	join_collective(&record, open);
	return true;
}

static void take_call(struct record *record, struct weft_prv_type *type, int64_t value)
{
	struct weft_prv_meanings *meanings = &record->calls->meanings;
	struct weft_prv_value *call = value ? weft_prv_value_of(meanings, type, value) : NULL;
	const struct weft_prv_open_call *outer = innermost(record->thread);
	bool is_mpi = type->role == WEFT_PRV_MPI_CALL;
	/* In old traces collectives nest, and some end by giving their value again. */
	bool in_old_collective = outer && outer->announced;

	if (!call || (in_old_collective && outer->call == call)) {
		record->calls->stray_ends += !outer || !end_type(record, type);
		return;
	}
	if (is_mpi && outer && !in_old_collective)
		end_type(record, type);

	uint32_t place = weft_prv_place_of(meanings, call, record->details[WEFT_PRV_CALLER],
					   record->details[WEFT_PRV_CALLER_LINE]);
	struct weft_prv_open_call open = {
		.type = type,
		.call = call,
		.number = weft_track_enter(&record->thread->calls, record->time, place),
		.start = record->time};

	if (is_mpi)
		remember(record->thread, &open);
	if (record->details[WEFT_PRV_COMMUNICATOR])
		join_collective(record, &open);
	g_array_append_val(record->thread->open_calls, open);
	record->span = open.number;
}

static void take_phase(const struct record *record, struct weft_prv_type *type, int64_t value)
{
	struct weft_prv_meanings *meanings = &record->calls->meanings;
	struct weft_track_writer *track = g_hash_table_lookup(record->thread->phases, type);

	if (track && track->depth > 0)
		weft_track_leave(track, record->time, 0);
	if (value == 0)
		return;
	if (!track) {
		track = weft_prv_track_new(meanings->builder, record->thread, type->name);
		g_hash_table_insert(record->thread->phases, type, track);
	}
	weft_track_enter(track, record->time, weft_prv_value_of(meanings, type, value)->place);
}

static void take_other(struct record *record, struct weft_prv_type *type, int64_t value)
{
	struct weft_prv_meanings *meanings = &record->calls->meanings;
	struct weft_prv_thread *thread = record->thread;
	const char *label = type->role == WEFT_PRV_COUNTER
				    ? NULL
				    : weft_prv_value_label(meanings->labels, type->number, value);

	if (type->role == WEFT_PRV_COUNTER || (!label && record->span == WEFT_NO_SPAN))
		*weft_stream_add(&thread->samples, struct weft_sample) = (struct weft_sample){
			record->time, {value}, weft_prv_key_of(meanings, type, WEFT_VALUE_INTEGER)};
	else if (record->span == WEFT_NO_SPAN)
		*weft_stream_add(&thread->events, struct weft_event) = (struct weft_event){
			record->time, weft_prv_value_of(meanings, type, value)->place};
	else
		*weft_stream_add(&thread->attributes, struct weft_attribute) =
			(struct weft_attribute){
				record->span,
				{label ? weft_builder_text(meanings->builder, label) : value},
				weft_prv_key_of(meanings, type,
						label ? WEFT_VALUE_TEXT : WEFT_VALUE_INTEGER)};
}

static bool is_call(const struct weft_prv_type *type)
{
	return type->role == WEFT_PRV_MPI_CALL || type->role == WEFT_PRV_FUNCTION;
}

/* Whether the call's site or its collective holds it already. */
static bool is_spent(const struct record *record, const struct weft_prv_type *type)
{
	const struct weft_prv_open_call *open = innermost(record->thread);

	if (record->span == WEFT_NO_SPAN || type->role < WEFT_PRV_CALLER)
		return false;
	if (type->role <= WEFT_PRV_CALLER_LINE)
		return record->details[WEFT_PRV_CALLER_LINE] != 0;
	return open && open->instance;
}

bool weft_prv_calls_take(struct weft_prv_calls *calls, const struct weft_prv_layout *layout,
			 struct weft_prv_thread *thread, int64_t time, const int64_t *pairs,
			 size_t count)
{
	struct record record = {calls, thread, time, .span = WEFT_NO_SPAN};

	g_ptr_array_set_size(calls->types, 0);
	for (size_t i = 0; i < count; i++) {
		struct weft_prv_type *type = weft_prv_type_of(&calls->meanings, pairs[2 * i]);

		record.details[type->role] = pairs[2 * i + 1];
		g_ptr_array_add(calls->types, type);
		calls->met_call |= is_call(type) && !layout->has_calls;
	}

	struct weft_prv_type **types = (struct weft_prv_type **)calls->types->pdata;

	for (size_t i = 0; i < count && layout->has_calls; i++)
		if (is_call(types[i]))
			take_call(&record, types[i], pairs[2 * i + 1]);
	for (size_t i = 0; i < count; i++)
		if (types[i]->role == WEFT_PRV_PHASE)
			take_phase(&record, types[i], pairs[2 * i + 1]);
		else if (!is_call(types[i]) && !is_spent(&record, types[i]))
			take_other(&record, types[i], pairs[2 * i + 1]);
	return thread->open_calls->len <= WEFT_DEEPEST_NESTING;
}

void weft_prv_reals_take(struct weft_prv_calls *calls, struct weft_prv_thread *thread, int64_t time,
			 const int64_t *pairs, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct weft_prv_type *type = weft_prv_type_of(&calls->meanings, pairs[2 * i]);

		*weft_stream_add(&thread->samples, struct weft_sample) = (struct weft_sample){
			time,
			{pairs[2 * i + 1]},
			weft_prv_key_of(&calls->meanings, type, WEFT_VALUE_REAL)};
	}
}

const struct weft_prv_recent_call *weft_prv_call_at(const struct weft_prv_thread *thread,
						    int64_t time, bool ending)
{
	const struct weft_prv_recent_call *found = NULL;

	for (guint i = thread->recent_calls->len; i-- > 0;) {
		const struct weft_prv_recent_call *call =
			&g_array_index(thread->recent_calls, struct weft_prv_recent_call, i);

		if (call->start > time || call->end < time)
			continue;
		if (!ending || call->start < time || call->end == time)
			return call;
		found = found ? found : call;
	}
	return found;
}
