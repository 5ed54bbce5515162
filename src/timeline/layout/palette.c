#include "timeline/layout/palette.h"

#include "timeline/layout/colour.h"

#include <stdlib.h>

enum {
	OUTSIDE_COLOUR = 0xe9e6df,
	ABSENT_COLOUR = 0xffffff,
	MOST_DISTINCT = 96, /* nobody tells more colours apart, and choosing them is quadratic */
};

/* Pale, so that they read as holes. */
static const struct weft_state gap_states[WEFT_GAP_CAUSES] = {
	[WEFT_GAP_PAUSED] = {.name = "recording paused", .colour = 0xe2ebfb},
	[WEFT_GAP_LOST] = {.name = "records lost", .colour = 0xffc9cd},
};

struct draft {
	struct weft_state state;
	enum weft_family family;
	uint32_t number; /* before sorting */
};

static int by_cost(const void *first, const void *second)
{
	const struct draft *a = first;
	const struct draft *b = second;

	if (a->state.run_ns != b->state.run_ns)
		return a->state.run_ns > b->state.run_ns ? -1 : 1;
	return strcmp(a->state.name, b->state.name);
}

static int by_family(const void *first, const void *second)
{
	const struct draft *a = first;
	const struct draft *b = second;

	return a->family != b->family ? (int)a->family - (int)b->family : by_cost(a, b);
}

/* Fills `of_region` with the drafts' numbers, and returns how many there are. */
static uint32_t draft_states(const struct weft_archive *archive, struct draft *drafts,
			     uint32_t *of_region)
{
	g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	uint32_t count = 0;

	for (uint32_t i = 0; i < archive->counts[WEFT_REGIONS]; i++) {
		const struct weft_region *region = &archive->regions[i];
		const char *name = weft_archive_text(archive, region->name);
		char *key = g_strdup_printf("%x %s", region->colour, name);
		struct draft *draft = g_hash_table_lookup(known, key);

		if (!draft) {
			draft = &drafts[count];
			*draft = (struct draft){{.name = name, .colour = region->colour},
						weft_family_of(name),
						count++};
		}
		g_hash_table_insert(known, key, draft);
		of_region[i] = draft->number;
	}
	for (uint32_t i = 0; i < archive->counts[WEFT_RUN_TOTALS]; i++) {
		const struct weft_total *total = &archive->run_totals[i];

		drafts[of_region[archive->places[total->place].region]].state.run_ns +=
			total->exclusive;
	}
	return count;
}

/* The trace's own colours have the first claim, then common MPI calls, then the costliest. */
static void choose_colours(struct draft *drafts, uint32_t count)
{
	uint32_t taken[MOST_DISTINCT] = {OUTSIDE_COLOUR, ABSENT_COLOUR};
	uint32_t used = 2;

	for (int cause = 0; cause < WEFT_GAP_CAUSES; cause++)
		taken[used++] = gap_states[cause].colour;
	for (uint32_t i = 0; i < count && used < MOST_DISTINCT / 2; i++)
		if (drafts[i].state.colour != WEFT_NONE)
			taken[used++] = drafts[i].state.colour;
	for (int pass = 0; pass < 2; pass++) {
		for (uint32_t i = 0; i < count; i++) {
			struct weft_state *state = &drafts[i].state;

			if (state->colour != WEFT_NONE ||
			    (pass == 0 && !weft_colour_is_reserved(state->name)))
				continue;
			if (used == MOST_DISTINCT) {
				state->colour = weft_colour_preferred(state->name);
				continue;
			}
			state->colour = weft_colour_choose(state->name, taken, used);
			taken[used++] = state->colour;
		}
	}
}

static const char *outside_name(const struct weft_archive *archive, const struct draft *drafts,
				uint32_t count)
{
	bool any_mpi = false;

	if (archive->overview->filters)
		return "outside recorded calls";

	for (uint32_t i = 0; i < count; i++) {
		if (drafts[i].family != WEFT_FAMILY_USER)
			any_mpi = true;
		else if (drafts[i].state.run_ns)
			return "outside any region";
	}
	return any_mpi ? "outside MPI" : "outside any region";
}

struct weft_palette *weft_palette_new(const struct weft_archive *archive)
{
	uint32_t regions = archive->counts[WEFT_REGIONS];
	struct weft_palette *palette = g_new0(struct weft_palette, 1);
	struct draft *drafts = g_new0(struct draft, regions + 1);
	uint32_t *renumbered = g_new0(uint32_t, regions + 1);

	palette->of_region = g_new0(uint32_t, regions + 1);

	uint32_t count = draft_states(archive, drafts, palette->of_region);

	qsort(drafts, count, sizeof *drafts, by_cost);
	choose_colours(drafts, count);
	qsort(drafts, count, sizeof *drafts, by_family);

	palette->first_gap = count;
	palette->outside = count + WEFT_GAP_CAUSES;
	palette->absent = palette->outside + 1;
	palette->count = palette->absent + 1;
	palette->states = g_new(struct weft_state, palette->count);
	for (uint32_t i = 0; i < count; i++) {
		palette->states[i] = drafts[i].state;
		palette->run_ns += (double)drafts[i].state.run_ns;
		renumbered[drafts[i].number] = i;
	}
	for (uint32_t i = 0; i < regions; i++)
		palette->of_region[i] = renumbered[palette->of_region[i]];
	palette->states[palette->outside] = (struct weft_state){
		.name = outside_name(archive, drafts, count), .colour = OUTSIDE_COLOUR};
	memcpy(&palette->states[palette->first_gap], gap_states, sizeof gap_states);
	palette->states[palette->absent] =
		(struct weft_state){.name = "no record", .colour = ABSENT_COLOUR};
	g_free(renumbered);
	g_free(drafts);
	return palette;
}

void weft_palette_free(struct weft_palette *palette)
{
	if (!palette)
		return;
	g_free(palette->states);
	g_free(palette->of_region);
	g_free(palette);
}
