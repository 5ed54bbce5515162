#include "formats/otf2/reader/turns.h"

#include <string.h>

enum {
	FIRST_HELD = 16,
	MOST_HELD = 1 << 15
};

struct held {
	bool is_settled;
	union weft_otf2_turn turn;
};

static inline struct held *held_at(const struct weft_otf2_turns *turns, uint64_t number)
{
	return &turns->ring[number & (turns->capacity - 1)];
}

static void spill(struct weft_otf2_turns *turns, uint64_t number, const union weft_otf2_turn *turn)
{
	memcpy(weft_sorter_add(turns->sorter, (struct weft_sort_key){.first = (int64_t)number},
			       sizeof *turn),
	       turn, sizeof *turn);
}

static void make_room(struct weft_otf2_turns *turns)
{
	struct weft_otf2_turns old = *turns;

	if (turns->capacity == MOST_HELD) {
		turns->sorter = weft_sorter_new();
		for (uint64_t number = turns->first; number < turns->next; number++)
			if (held_at(turns, number)->is_settled)
				spill(turns, number, &held_at(turns, number)->turn);
		return;
	}
	turns->capacity = MAX(FIRST_HELD, 2 * old.capacity);
	turns->ring = g_new(struct held, turns->capacity);
	for (uint64_t number = turns->first; number < turns->next; number++)
		*held_at(turns, number) = *held_at(&old, number);
	g_free(old.ring);
}

uint64_t weft_otf2_turn_take(struct weft_otf2_turns *turns)
{
	if (!turns->sorter && turns->next - turns->first == turns->capacity)
		make_room(turns);
	if (!turns->sorter)
		held_at(turns, turns->next)->is_settled = false;
	return turns->next++;
}

void weft_otf2_turn_settle(struct weft_otf2_turns *turns, uint64_t number,
			   const union weft_otf2_turn *turn)
{
	if (turns->sorter) {
		spill(turns, number, turn);
	} else if (number > turns->first) {
		*held_at(turns, number) = (struct held){true, *turn};
	} else {
		turns->sink(turns->context, turn);
		while (++turns->first < turns->next && held_at(turns, turns->first)->is_settled)
			turns->sink(turns->context, &held_at(turns, turns->first)->turn);
	}
}

bool weft_otf2_turns_close(struct weft_otf2_turns *turns, GError **error)
{
	g_free(turns->ring);
	if (!turns->sorter)
		return true;
	for (const struct weft_sorted *record; (record = weft_sorter_next(turns->sorter));)
		turns->sink(turns->context, (const void *)record->bytes);
	return weft_sorter_close(turns->sorter, error);
}
