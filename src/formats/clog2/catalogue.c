#include "formats/clog2/catalogue.h"

#include "formats/clog2/colours.h"
#include "formats/clog2/known.h"
#include "formats/kit/mpi_names.h"

#include <string.h>

static void free_category(void *pointer)
{
	struct weft_clog2_category *category = pointer;

	g_free(category->unpackers[0]);
	g_free(category->unpackers[1]);
	g_clear_pointer(&category->places, g_hash_table_unref);
	g_free(category);
}

struct weft_clog2_catalogue *weft_clog2_catalogue_new(struct weft_builder *builder)
{
	struct weft_clog2_catalogue *catalogue = g_new0(struct weft_clog2_catalogue, 1);

	catalogue->builder = builder;
	catalogue->meanings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	catalogue->states_by_region = g_hash_table_new(NULL, NULL);
	catalogue->categories = g_ptr_array_new_with_free_func(free_category);
	return catalogue;
}

void weft_clog2_catalogue_free(struct weft_clog2_catalogue *catalogue)
{
	g_hash_table_unref(catalogue->meanings);
	g_hash_table_unref(catalogue->states_by_region);
	g_ptr_array_unref(catalogue->categories);
	g_free(catalogue);
}

static struct weft_clog2_meaning *entry_for(struct weft_clog2_catalogue *catalogue, int32_t event)
{
	struct weft_clog2_meaning *meaning =
		g_hash_table_lookup(catalogue->meanings, GINT_TO_POINTER(event));

	if (!meaning) {
		meaning = g_new0(struct weft_clog2_meaning, 1);
		g_hash_table_insert(catalogue->meanings, GINT_TO_POINTER(event), meaning);
	}
	return meaning;
}

static struct weft_clog2_category *add_category(struct weft_clog2_catalogue *catalogue,
						const char *name, const char *colour)
{
	struct weft_builder *builder = catalogue->builder;
	struct weft_clog2_category *category = g_new(struct weft_clog2_category, 1);
	bool is_mpi = weft_mpi_is_call(name);
	uint32_t region = weft_builder_intern(
		builder, WEFT_REGIONS,
		&(struct weft_region){weft_builder_text(builder, name), 0,
				      is_mpi ? WEFT_PARADIGM_MPI : WEFT_PARADIGM_USER,
				      weft_clog2_parse_colour(colour)});

	*category = (struct weft_clog2_category){
		.region = region,
		.place = weft_builder_intern(builder, WEFT_PLACES,
					     &(struct weft_place){region, WEFT_NONE}),
		.pattern = WEFT_NONE,
		.is_mpi = is_mpi,
		.is_blocking = !weft_mpi_only_posts(name) && !weft_mpi_only_completes(name)};
	g_ptr_array_add(catalogue->categories, category);
	return category;
}

static struct weft_clog2_category *add_state(struct weft_clog2_catalogue *catalogue, int32_t id,
					     int32_t start, int32_t final, const char *name,
					     const char *colour)
{
	struct weft_clog2_category *state = add_category(catalogue, name, colour);
	void *region = GUINT_TO_POINTER(state->region);
	struct weft_clog2_category *namesake =
		g_hash_table_lookup(catalogue->states_by_region, region);

	if (namesake)
		namesake->has_namesake = state->has_namesake = true;
	g_hash_table_insert(catalogue->states_by_region, region, state);
	state->final = final;
	state->is_wrapper = state->is_mpi && id < WEFT_CLOG2_USER_STATES;
	if (state->is_wrapper)
		state->pattern = weft_mpi_pattern(name);
	entry_for(catalogue, start)->starts = state;
	entry_for(catalogue, final)->ends = true;
	return state;
}

void weft_clog2_define(struct weft_clog2_catalogue *catalogue,
		       const struct weft_clog2_record *record)
{
	bool is_state = record->header.type == WEFT_CLOG2_STATE_DEFINITION;
	const struct weft_clog2_description *description =
		is_state ? &record->state.description : &record->solo.description;
	struct weft_clog2_meaning *meaning =
		entry_for(catalogue, is_state ? record->state.start : record->solo.id);
	struct weft_clog2_category *category = is_state ? meaning->starts : meaning->solo;
	g_autofree char *name = g_strndup(description->name, sizeof description->name);
	g_autofree char *colour = g_strndup(description->colour, sizeof description->colour);

	/* Each rank may define the same. */
	if (category) {
		struct weft_region region;

		weft_builder_get(catalogue->builder, WEFT_REGIONS, category->region, &region);
		catalogue->conflicts +=
			region.name != weft_builder_text(catalogue->builder, name) ||
			(is_state && category->final != record->state.final);
		return;
	}
	if (is_state)
		category = add_state(catalogue, record->state.id, record->state.start,
				     record->state.final, name, colour);
	else
		category = meaning->solo = add_category(catalogue, name, colour);
	memcpy(category->format, description->format, sizeof description->format);
}

static bool is_defined(struct weft_clog2_catalogue *catalogue, int32_t event)
{
	return g_hash_table_contains(catalogue->meanings, GINT_TO_POINTER(event));
}

void weft_clog2_define_known(struct weft_clog2_catalogue *catalogue, int32_t event)
{
	const char *solo = weft_clog2_known_event(event);
	int32_t id = event / 2;

	if (solo && !is_defined(catalogue, event))
		entry_for(catalogue, event)->solo = add_category(catalogue, solo, "");
	if (event < 0 || is_defined(catalogue, 2 * id) || is_defined(catalogue, 2 * id + 1))
		return;

	g_autofree char *known = weft_clog2_known_state(id);
	g_autofree char *unknown = g_strdup_printf("MPE state %d", id);

	add_state(catalogue, id, 2 * id, 2 * id + 1, known ? known : unknown, "");
}

const struct weft_clog2_meaning *weft_clog2_find_meaning(struct weft_clog2_catalogue *catalogue,
							 int32_t event)
{
	struct weft_clog2_meaning *meaning = entry_for(catalogue, event);

	if (!meaning->starts && !meaning->ends && !meaning->solo) {
		g_autofree char *name = g_strdup_printf("event %d", event);

		meaning->solo = add_category(catalogue, name, "");
		meaning->undefined = true;
	}
	if ((uint32_t)event < WEFT_CLOG2_NEAR_EVENTS)
		catalogue->near[event] = meaning;
	return meaning;
}
