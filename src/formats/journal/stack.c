#include "formats/journal/stack.h"

#include "formats/journal/places.h"
#include "formats/journal/shapes.h"

/* How many open regions one leave may pass over. A limit keeps a stray leave cheap. */
enum {
	MOST_UNWOUND = 1024
};

void weft_stack_init(struct weft_stack *stack, struct weft_process_replay *process,
		     const struct weft_journal_thread *thread)
{
	struct weft_builder *builder = process->run->builder;
	struct weft_output *output = weft_builder_output(builder);

	*stack = (struct weft_stack){
		.process = process,
		.location = thread->location,
		.track = weft_track_writer_open(builder, thread->track),
		.events = weft_stream_open(output, WEFT_EVENTS, thread->location),
		.samples = weft_stream_open(output, WEFT_SAMPLES, thread->location)};
}

static void cut_short(struct weft_stack *stack, uint32_t depth, int64_t now)
{
	while (stack->depth > depth) {
		struct weft_frame *frame = &stack->frames[stack->depth - 1];

		weft_transfers_release(&stack->process->transfers, &frame->call.work);
		weft_stack_pop(stack, frame, now, WEFT_SPAN_UNFINISHED);
	}
}

static void warn_of_open_call(const struct weft_stack *stack)
{
	const struct weft_frame *frame = &stack->frames[stack->depth - 1];
	struct weft_builder *builder = stack->process->run->builder;

	if (frame->name == 0 && frame->call.span != WEFT_NO_SPAN) {
		struct weft_region region;

		weft_builder_get(builder, WEFT_REGIONS, frame->call.region, &region);

		g_autofree char *name = weft_builder_copy_text(builder, region.name);

		weft_builder_warn(builder,
				  "%s had not returned; it is timed only until its process was "
				  "last known to live",
				  name);
	}
}

void weft_stack_clear(struct weft_stack *stack, int64_t now)
{
	if (stack->depth > 0)
		warn_of_open_call(stack);
	cut_short(stack, 0, now);
	weft_track_writer_close(&stack->track, now);
	weft_stream_close(&stack->events);
	weft_stream_close(&stack->samples);
	g_free(stack->frames);
}

static void add_event(struct weft_stack *stack, uint32_t place, int64_t now)
{
	*weft_stream_add(&stack->events, struct weft_event) = (struct weft_event){now, place};
}

void weft_stack_gap(struct weft_stack *stack, int64_t now)
{
	struct weft_process_replay *process = stack->process;

	cut_short(stack, 0, now);
	weft_transfers_interrupt(&process->transfers);
	add_event(stack,
		  weft_places_find(process->run->places, process->journal, "weft: events lost",
				   WEFT_PARADIGM_USER, 0),
		  now);
	stack->after_gap = true;
	process->run->gaps++;
}

void weft_stack_grow(struct weft_stack *stack)
{
	stack->capacity = MAX(8, 2 * stack->capacity);
	stack->frames = g_renew(struct weft_frame, stack->frames, stack->capacity);
	for (uint32_t i = stack->depth; i < stack->capacity; i++)
		stack->frames[i].call = (struct weft_call_state){.location = stack->location,
								 .track = stack->track.index};
}

struct weft_frame *weft_stack_unwind(struct weft_stack *stack, uint32_t name, int64_t now)
{
	for (uint32_t depth = stack->depth; depth > 0 && stack->depth - depth < MOST_UNWOUND;
	     depth--) {
		if (stack->frames[depth - 1].name == name) {
			stack->process->run->misnested += stack->depth - depth;
			cut_short(stack, depth, now);
			return &stack->frames[depth - 1];
		}
		/* A callback cannot end a region that lies around the call that runs it. */
		if (stack->frames[depth - 1].name == 0)
			break;
	}
	bool inherited =
		stack->process->journal->process->flags & WEFT_PROCESS_FORKED && stack->depth == 0;

	stack->process->run->misnested += !stack->after_gap && !inherited;
	return NULL;
}

void weft_stack_note(struct weft_stack *stack, const struct weft_shape *shape,
		     const uint32_t *operands, int64_t now)
{
	struct weft_process_replay *process = stack->process;
	struct weft_sample sample = {.time = now, .key = shape->key};

	switch (shape->type) {
	case WEFT_EVENT_MARK:
		add_event(stack, shape->place, now);
		break;
	case WEFT_EVENT_COUNTER:
		sample.value.integer = (int64_t)WEFT_PAIR(operands[0], operands[1]);
		*weft_stream_add(&stack->samples, struct weft_sample) = sample;
		break;
	case WEFT_EVENT_PAUSE:
		process->run->pauses++;
		if (process->paused_since < 0)
			process->paused_since = now;
		break;
	case WEFT_EVENT_RESUME:
		weft_process_resume(process, now);
		break;
	case WEFT_EVENT_THREAD_END:
		stack->ended = true;
		break;
	case WEFT_MPI_COMMUNICATOR:
		weft_memberships_add(
			&process->transfers.memberships, shape->words,
			stack->depth ? stack->frames[stack->depth - 1].call.start : now, now);
		if (process->transfers.doubt)
			weft_memberships_forget(&process->transfers.memberships);
		break;
	case WEFT_MPI_COMMUNICATOR_NAME:
		weft_memberships_name(&process->transfers.memberships, shape->words[0],
				      weft_shape_name(process, shape));
		break;
	case WEFT_MPI_WINDOW:
		weft_accesses_add_window(&process->transfers.accesses,
					 &process->transfers.memberships, shape->words);
		break;
	case WEFT_MPI_FILE:
		weft_accesses_add_file(&process->transfers.accesses, shape->words[0],
				       weft_shape_name(process, shape));
		break;
	default:
		break;
	}
	if (shape->step != WEFT_STAY)
		weft_stack_step(stack, shape->step, shape, operands, now);
}
