#include "formats/journal/shapes.h"

#include "formats/journal/places.h"

#include <string.h>

/* Sizes and tags make new shapes all the time, but of few places. */
struct known {
	uint64_t site;
	uint32_t name, kind;
	uint32_t place, region, key;
};

enum {
	USER_PLACE,
	MPI_PLACE,
	COUNTER
};

static guint hash_known(const void *key)
{
	const struct known *known = key;

	return (guint)known->site + known->name * 2654435761U + known->kind;
}

static gboolean same_known(const void *a, const void *b)
{
	const struct known *x = a, *y = b;

	return x->site == y->site && x->name == y->name && x->kind == y->kind;
}

GHashTable *weft_known_places_new(void)
{
	return g_hash_table_new_full(hash_known, same_known, g_free, NULL);
}

const char *weft_shape_name(const struct weft_process_replay *process,
			    const struct weft_shape *shape)
{
	const char *name = weft_journal_defined(process->journal->names, shape->name);

	return name ? name : "(name lost)";
}

static void learn(struct weft_process_replay *process, const char *name, struct known *known)
{
	struct weft_builder *builder = process->run->builder;
	struct weft_place place;

	if (known->kind == COUNTER) {
		struct weft_key key = {.name = weft_builder_text(builder, name),
				       .value_type = WEFT_VALUE_REAL,
				       .colour = WEFT_NONE};

		known->key = weft_builder_intern(builder, WEFT_KEYS, &key);
		return;
	}
	known->place = weft_places_find(
		process->run->places, process->journal, name,
		known->kind == MPI_PLACE ? WEFT_PARADIGM_MPI : WEFT_PARADIGM_USER, known->site);
	if (known->place == WEFT_NONE)
		return;
	weft_builder_get(builder, WEFT_PLACES, known->place, &place);
	known->region = place.region;
}

static void look_up(struct weft_process_replay *process, struct weft_shape *shape, uint32_t kind,
		    uint64_t site)
{
	struct known wanted = {.site = site, .name = shape->name, .kind = kind};
	struct known *known = g_hash_table_lookup(process->known_places, &wanted);

	if (!known) {
		known = g_memdup2(&wanted, sizeof wanted);
		learn(process, weft_shape_name(process, shape), known);
		g_hash_table_add(process->known_places, known);
	}
	if (known->place == WEFT_NONE)
		shape->flags |= WEFT_MPI_FILTERED;
	shape->place = known->place;
	shape->region = known->region;
	shape->key = known->key;
}

static enum weft_action action_of(const struct weft_shape *shape)
{
	if (shape->type == WEFT_MPI_POLLS)
		return WEFT_ACTION_POLLS;
	if (!shape->effect && shape->type != WEFT_EVENT_REGION && shape->type != WEFT_MPI_CALL)
		return WEFT_ACTION_NOTE;
	return shape->step == WEFT_ENTER   ? WEFT_ACTION_ENTER
	       : shape->step == WEFT_LEAVE ? WEFT_ACTION_LEAVE
					   : WEFT_ACTION_STAY;
}

static bool is_valid(const struct weft_shape *shape)
{
	if (shape->type == WEFT_MPI_POLLS)
		return shape->step == WEFT_ENTER && shape->operands == 3 &&
		       shape->place != WEFT_NONE;
	if (shape->type == WEFT_EVENT_COUNTER && shape->operands != 2)
		return false;
	return shape->type != 0 && shape->step <= WEFT_LEAVE &&
	       (shape->step == WEFT_STAY || shape->type == WEFT_EVENT_REGION ||
		shape->type >= WEFT_EVENT_FIRST_MPI);
}

bool weft_shape_define(struct weft_process_replay *process, struct weft_shape *shape,
		       const uint32_t *halves, unsigned word_count)
{
	uint64_t words[WEFT_MAX_SHAPE_WORDS + 1] = {0};

	if (word_count == 0 || word_count > WEFT_MAX_SHAPE_WORDS)
		return false;
	for (size_t i = 0; i < word_count; i++)
		memcpy(&words[i], halves + 2 * i, sizeof words[i]);
	shape->type = WEFT_HEAD_TYPE(words[0]);
	shape->step = WEFT_HEAD_STEP(words[0]);
	shape->operands = WEFT_HEAD_OPERANDS(words[0]);
	shape->flags = WEFT_HEAD_FLAGS(words[0]);
	shape->name = WEFT_HEAD_NAME(words[0]);
	shape->effect = weft_transfer_effect_of(shape->type);
	shape->action = action_of(shape);
	shape->frame = shape->type >= WEFT_EVENT_FIRST_MPI ? 0 : shape->name;
	memcpy(shape->words, words + 1 + (shape->step == WEFT_ENTER), sizeof shape->words);

	if (shape->step == WEFT_ENTER)
		look_up(process, shape,
			shape->type >= WEFT_EVENT_FIRST_MPI ? MPI_PLACE : USER_PLACE, words[1]);
	else if (shape->type == WEFT_EVENT_MARK || shape->type == WEFT_EVENT_COUNTER)
		look_up(process, shape, shape->type == WEFT_EVENT_MARK ? USER_PLACE : COUNTER, 0);
	if (shape->type == WEFT_MPI_SEND || shape->type == WEFT_MPI_RECEIVE ||
	    shape->type == WEFT_MPI_COLLECTIVE)
		shape->membership =
			weft_membership_of(&process->transfers.memberships, shape->words[0]);
	return is_valid(shape);
}
