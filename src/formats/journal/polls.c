#include "formats/journal/polls.h"

#include <math.h>

bool weft_polls_add(struct weft_polls *polls, uint64_t ticks, uint32_t place,
		    const uint32_t *operands)
{
	if (polls->count == 0)
		polls->start = polls->end = ticks;
	else if (ticks >= polls->end || polls->count == WEFT_MOST_FOLDS)
		return false;
	polls->end = MAX(polls->end, ticks + operands[0]);
	polls->sites[polls->count++] =
		(struct weft_polled){place, operands[1], MAX(operands[2], 1)};
	return true;
}

/* Takes `part` of `*whole` from `*amount`, so that the last part gets all that is left. */
static int64_t take_share(int64_t *amount, uint64_t part, uint64_t *whole)
{
	int64_t share =
		part == *whole ? *amount : llround((double)*amount * (double)part / (double)*whole);

	*amount -= share;
	*whole -= part;
	return share;
}

int64_t weft_polls_write(const struct weft_polls *polls, const struct weft_host_clock *clock,
			 struct weft_track_writer *track, int64_t now)
{
	uint64_t ticks = polls->end - polls->start, inside = 0, gaps = 0;

	for (unsigned i = 0; i < polls->count; i++) {
		inside += polls->sites[i].inside;
		gaps += polls->sites[i].calls - 1;
	}

	int64_t length = MAX(0, weft_host_clock_time(clock, polls->end) - now);
	/* A kill may have come between the updates of the operands. */
	int64_t idle =
		gaps ? MIN(llround((double)(ticks - MIN(ticks, inside)) * clock->scale), length)
		     : 0;
	int64_t busy = length - idle;

	for (const struct weft_polled *site = polls->sites; site < polls->sites + polls->count;
	     site++) {
		int64_t between = take_share(&idle, site->calls - 1, &gaps);
		int64_t end = now + between + take_share(&busy, site->inside, &inside);

		weft_track_add_folded(track, now, end, site->place, site->calls, between);
		now = end;
	}
	return now;
}
