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

/* For the events whose action is WEFT_ACTION_NOTE. */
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

static inline void weft_stack_pop(struct weft_stack *stack, const struct weft_frame *frame,
				  int64_t now, uint32_t flags)
{
	stack->depth--;
	if (frame->call.span != WEFT_NO_SPAN)
		weft_track_leave(&stack->track, now, flags);
}

/* The frame that an event leaves or stays in, which is then the innermost; or NULL. */
static inline struct weft_frame *weft_stack_find(struct weft_stack *stack,
						 const struct weft_shape *shape, int64_t now)
{
	if (G_LIKELY(stack->depth > 0 && stack->frames[stack->depth - 1].name == shape->frame))
		return &stack->frames[stack->depth - 1];
	return weft_stack_unwind(stack, shape->frame, now);
}

/* Takes an event's step, which had best be a constant, and its effect on transfers. */
static inline __attribute__((always_inline)) void
weft_stack_step(struct weft_stack *stack, enum weft_step step, const struct weft_shape *shape,
		const uint32_t *operands, int64_t now)
{
	struct weft_frame *frame = step == WEFT_ENTER ? weft_stack_enter(stack, shape, now)
						      : weft_stack_find(stack, shape, now);

	if (step != WEFT_ENTER && !frame)
		return;
	if (shape->effect)
		shape->effect(&stack->process->transfers, &frame->call, shape, operands, now);
	if (step != WEFT_LEAVE)
		return;
	if (weft_call_holds_anything(&frame->call))
		weft_transfers_finish(&stack->process->transfers, &frame->call, shape->flags, now);
	weft_stack_pop(stack, frame, now,
		       shape->flags & WEFT_MPI_ABANDONED ? WEFT_SPAN_UNFINISHED : 0);
}
