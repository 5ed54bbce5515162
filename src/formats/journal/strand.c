#include "formats/journal/strand.h"

#include "formats/journal/clocks.h"
#include "formats/journal/locations.h"
#include "formats/journal/polls.h"
#include "formats/journal/shapes.h"
#include "formats/journal/stack.h"

#include <string.h>

/* Room for the longest record, so that one cut short can be read before it is found wanting. */
enum {
	SLACK = 2 * sizeof(uint64_t) * WEFT_MAX_SHAPE_WORDS
};

struct weft_strand {
	struct weft_process_replay *process;
	const struct weft_journal_thread *thread;
	uint32_t next_chunk, next_sequence;
	struct weft_chunk *chunk;
	const uint32_t *next, *end;
	bool gap_follows;
	bool in_gap; /* since `now` */
	struct weft_stream gaps;
	uint64_t ticks;
	int64_t now;
	struct weft_stack stack;
	struct weft_shape *shapes; /* by code */
};

struct weft_strand *weft_strand_new(struct weft_process_replay *process,
				    const struct weft_journal_thread *thread)
{
	struct weft_strand *strand = g_new0(struct weft_strand, 1);
	struct weft_location location;

	weft_builder_get(process->run->builder, WEFT_LOCATIONS, thread->location, &location);
	strand->process = process;
	strand->thread = thread;
	strand->now = location.start;
	strand->gaps = weft_stream_open(weft_builder_output(process->run->builder), WEFT_GAPS,
					thread->location);
	strand->shapes = g_new(struct weft_shape, WEFT_SHAPE_CODES);
	weft_stack_init(&strand->stack, process, thread);
	return strand;
}

static void end_gap(struct weft_strand *strand, int64_t time)
{
	if (strand->in_gap)
		*weft_stream_add(&strand->gaps, struct weft_gap) =
			(struct weft_gap){strand->now, time, WEFT_GAP_LOST};
	strand->in_gap = false;
}

/* A private buffer may have gone down with its process, so what seems open may have ended. */
static bool may_lack_its_end(const struct weft_strand *strand)
{
	const struct weft_exit_definition *exit = strand->process->journal->exit;

	return !strand->thread->chunks[strand->thread->chunk_count - 1].live &&
	       (!exit || exit->lost > 0);
}

void weft_strand_free(struct weft_strand *strand, int64_t time)
{
	time = MAX(time, strand->now);
	strand->in_gap |= time > strand->now && may_lack_its_end(strand);
	weft_stack_clear(&strand->stack, strand->in_gap ? strand->now : time);
	end_gap(strand, time);
	weft_stream_close(&strand->gaps);
	weft_builder_stretch(strand->process->run->builder, strand->thread->location, time);
	g_free(strand->shapes);
	g_free(strand->chunk);
	g_free(strand);
}

static void note_damage(struct weft_strand *strand)
{
	strand->process->journal->chunks.damaged = strand->gap_follows = true;
	strand->next = strand->end = NULL;
}

static bool load_chunk(struct weft_strand *strand, GError **error)
{
	struct weft_process_replay *process = strand->process;
	const struct weft_chunk_entry *entry = &strand->thread->chunks[strand->next_chunk];
	GError *failure = NULL;

	if (entry->sequence != strand->next_sequence) {
		strand->next_sequence = entry->sequence;
		note_damage(strand);
		return true;
	}
	strand->next_chunk++;
	strand->next_sequence++;
	strand->chunk = g_realloc(strand->chunk, sizeof *strand->chunk + entry->size + SLACK);
	memset((char *)strand->chunk->data + entry->size, 0, SLACK);
	if (!weft_chunk_read(&process->files, &process->journal->chunks, entry, strand->chunk,
			     &failure)) {
		note_damage(strand);
		if (failure)
			g_propagate_error(error, failure);
		return !failure;
	}
	for (int code = 0; code < WEFT_SHAPE_CODES; code++)
		strand->shapes[code].action = WEFT_ACTION_UNDEFINED;
	strand->next = strand->chunk->data;
	strand->end = strand->next + entry->size / sizeof(uint32_t);
	strand->ticks = entry->start_ticks;
	strand->gap_follows = entry->lost > 0;
	process->run->dropped += (int64_t)(entry->lost + entry->refused);
	return true;
}

/* Takes a record that is no event. Returns what follows it, or NULL if it is invalid. */
static const uint32_t *take_record(struct weft_strand *strand, const uint32_t *next)
{
	uint32_t code = *next >> WEFT_DELTA_BITS, low = *next & ((1U << WEFT_DELTA_BITS) - 1);
	size_t words = code == WEFT_CODE_SHAPE ? low / WEFT_SHAPE_CODES : 1;

	if (2 * words >= (size_t)(strand->end - next))
		return NULL;
	if (code == WEFT_CODE_TIME)
		memcpy(&strand->ticks, next + 1, sizeof strand->ticks);
	else if (code != WEFT_CODE_SHAPE ||
		 !weft_shape_define(strand->process, &strand->shapes[low % WEFT_SHAPE_CODES],
				    next + 1, (unsigned)words))
		return NULL;
	return next + 1 + 2 * words;
}

static inline const struct weft_shape *shape_at(const struct weft_strand *strand,
						const uint32_t *next)
{
	uint32_t code = *next >> WEFT_DELTA_BITS;

	return G_LIKELY(code < WEFT_SHAPE_CODES &&
			strand->shapes[code].action != WEFT_ACTION_UNDEFINED)
		       ? &strand->shapes[code]
		       : NULL;
}

static inline uint64_t ticks_at(const struct weft_strand *strand, const uint32_t *next)
{
	return strand->ticks + (*next & ((1U << WEFT_DELTA_BITS) - 1));
}

/* Takes the polls at `next`, whose time is the strand's, and those that overlap them. Returns as
 * take_record() does. */
static G_GNUC_NO_INLINE const uint32_t *take_polls(struct weft_strand *strand, const uint32_t *next)
{
	struct weft_polls polls = {0};

	while (next && next < strand->end) {
		const struct weft_shape *shape = shape_at(strand, next);

		if (!shape) {
			next = take_record(strand, next);
			continue;
		}

		uint64_t ticks = polls.count ? ticks_at(strand, next) : strand->ticks;

		if (shape->action != WEFT_ACTION_POLLS ||
		    !weft_polls_add(&polls, ticks, shape->place, next + 1))
			break;
		strand->ticks = ticks;
		next += 1 + shape->operands;
	}
	strand->now = weft_polls_write(&polls, strand->process->journal->clock,
				       &strand->stack.track, strand->now);
	return next;
}

/* By branches, which are predicted: an addition would make each event wait for the last one's
 * shape to load. The empty statement keeps the compiler from undoing that. */
static inline const uint32_t *skip_event(const uint32_t *next, unsigned operands)
{
	next++;
	for (unsigned i = 0; i < operands; i++) {
		next++;
		__asm__("" : "+r"(next));
	}
	return next;
}

/* Returns false at the end of the chunk, and true before an event that is later than `limit`. */
static bool replay_chunk(struct weft_strand *strand, int64_t limit, int64_t *later)
{
	const struct weft_host_clock *clock = strand->process->journal->clock;
	const uint32_t *next = strand->next, *end = strand->end;

	while (next < end) {
		const struct weft_shape *shape = shape_at(strand, next);

		if (G_UNLIKELY(!shape)) {
			if (!(next = take_record(strand, next)))
				break;
			continue;
		}

		uint64_t ticks = ticks_at(strand, next);
		int64_t now = MAX(strand->now, weft_host_clock_time(clock, ticks));

		if (G_UNLIKELY(now > limit)) {
			strand->next = next;
			*later = now;
			return true;
		}
		strand->ticks = ticks;
		strand->now = now;
		if (shape->action == WEFT_ACTION_ENTER) {
			weft_stack_step(&strand->stack, WEFT_ENTER, shape, next + 1, now);
		} else if (G_LIKELY(shape->action == WEFT_ACTION_LEAVE)) {
			weft_stack_step(&strand->stack, WEFT_LEAVE, shape, next + 1, now);
		} else if (shape->action == WEFT_ACTION_STAY) {
			weft_stack_step(&strand->stack, WEFT_STAY, shape, next + 1, now);
		} else if (shape->action == WEFT_ACTION_NOTE) {
			weft_stack_note(&strand->stack, shape, next + 1, now);
		} else {
			if (!(next = take_polls(strand, next)))
				break;
			continue;
		}
		next = skip_event(next, shape->operands);
	}
	if (next != end)
		note_damage(strand);
	strand->next = strand->end = NULL;
	return false;
}

enum weft_strand_state weft_strand_advance(struct weft_strand *strand, int64_t limit, int64_t *next,
					   GError **error)
{
	for (;;) {
		if (strand->in_gap && replay_chunk(strand, INT64_MIN, next))
			end_gap(strand, *next);

		bool waiting = replay_chunk(strand, limit, next);

		strand->process->now = MAX(strand->process->now, strand->now);
		if (waiting)
			return WEFT_STRAND_WAITING;
		if (strand->gap_follows && !strand->in_gap)
			weft_stack_gap(&strand->stack, strand->now);
		strand->in_gap |= strand->gap_follows;
		strand->gap_follows = false;
		if (strand->next_chunk == strand->thread->chunk_count)
			break;
		if (!load_chunk(strand, error))
			return WEFT_STRAND_FAILED;
	}
	g_clear_pointer(&strand->shapes, g_free);
	g_clear_pointer(&strand->chunk, g_free);
	return strand->stack.ended ? WEFT_STRAND_ENDED : WEFT_STRAND_SILENT;
}
