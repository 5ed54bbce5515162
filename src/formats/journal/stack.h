/* What a thread is inside, and what its events do to that. */
#pragma once

#include "archive/track_writer.h"
#include "formats/journal/strand.h"

struct weft_frame {
	struct weft_call_state call;
	uint32_t name; /* of an annotated region; 0 for an MPI call */
};

struct weft_stack {
	struct weft_process_replay *process;
	uint32_t location;
	struct weft_frame *frames; /* those beyond the depth hold no work */
	uint32_t depth, capacity;
	struct weft_track_writer track;
	struct weft_stream events, samples;
	bool ended;
	bool after_gap; /* so a leave may have lost its enter */
};

void weft_stack_init(struct weft_stack *stack, struct weft_process_replay *process,
		     const struct weft_journal_thread *thread);

/* What is still open becomes unfinished at `now`. */
void weft_stack_clear(struct weft_stack *stack, int64_t now);

/* Events were lost after `now`. */
void weft_stack_gap(struct weft_stack *stack, int64_t now);

void weft_stack_grow(struct weft_stack *stack);

/* Ends the frames inside the innermost one of this name, if there is one. Returns it. */
struct weft_frame *weft_stack_unwind(struct weft_stack *stack, uint32_t name, int64_t now);

/* For the events that neither enter, leave nor transfer. */
void weft_stack_note(struct weft_stack *stack, const struct weft_shape *shape,
		     const uint32_t *operands, int64_t now);

static inline struct weft_frame *weft_stack_enter(struct weft_stack *stack,
						  const struct weft_shape *shape, int64_t now)
{
	if (G_UNLIKELY(stack->depth == stack->capacity))
		weft_stack_grow(stack);

	struct weft_frame *frame = &stack->frames[stack->depth++];
	struct weft_call_state *call = &frame->call;

	frame->name = shape->frame;
	call->start = now;
	call->region = shape->region;
	call->turn_taken = NULL;
	call->end_flags = shape->flags & WEFT_MPI_HIDDEN ? WEFT_END_HIDDEN : 0;
	call->span = G_UNLIKELY(shape->flags & (WEFT_MPI_HIDDEN | WEFT_MPI_FILTERED))
			     ? WEFT_NO_SPAN
			     : weft_track_enter(&stack->track, now, shape->place);
	return frame;
}

static inline void weft_stack_pop(struct weft_stack *stack, int64_t now, uint32_t flags)
{
	if (stack->frames[--stack->depth].call.span != WEFT_NO_SPAN)
		weft_track_leave(&stack->track, now, flags);
}

/* For all events but polls. */
static inline void weft_stack_apply(struct weft_stack *stack, const struct weft_shape *shape,
				    const uint32_t *operands, int64_t now)
{
	struct weft_transfers *transfers = &stack->process->transfers;
	struct weft_frame *frame;

	if (G_UNLIKELY(shape->role == WEFT_ROLE_NOTE)) {
		weft_stack_note(stack, shape, operands, now);
		if (shape->step == WEFT_STAY)
			return;
	}
	if (shape->step == WEFT_ENTER)
		frame = weft_stack_enter(stack, shape, now);
	else if (G_LIKELY(stack->depth > 0 && stack->frames[stack->depth - 1].name == shape->frame))
		frame = &stack->frames[stack->depth - 1];
	else if (!(frame = weft_stack_unwind(stack, shape->frame, now)))
		return;
	if (shape->role == WEFT_ROLE_TRANSFER)
		weft_transfers_apply(transfers, &frame->call, shape, operands[0], now);
	if (shape->step != WEFT_LEAVE)
		return;
	if (weft_call_holds_anything(&frame->call))
		weft_transfers_finish(transfers, &frame->call, shape->flags, now);
	weft_stack_pop(stack, now, shape->flags & WEFT_MPI_ABANDONED ? WEFT_SPAN_UNFINISHED : 0);
}
