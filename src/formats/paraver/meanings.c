#include "formats/paraver/meanings.h"

#include "formats/kit/mpi_names.h"
#include "formats/paraver/scan.h"

#include <inttypes.h>
#include <string.h>

/* Extrae's numbers. */
enum {
	FIRST_MPI_TYPE = 50000001,
	LAST_MPI_TYPE = 50000005,
	FIRST_COLLECTIVE_TYPE = 50100001,
	USER_FUNCTION_TYPE = 60000019,
	CALLER_TYPE = 70000001,
	CALLER_LINE_TYPE = 80000001,
};

static void free_value(void *pointer)
{
	struct weft_prv_value *value = pointer;

	g_clear_pointer(&value->places, g_hash_table_unref);
	g_free(value);
}

static void free_type(void *pointer)
{
	struct weft_prv_type *type = pointer;

	g_hash_table_unref(type->values);
	g_free(type->name);
	g_free(type);
}

void weft_prv_meanings_init(struct weft_prv_meanings *meanings, struct weft_builder *builder,
			    const struct weft_prv_labels *labels)
{
	*meanings = (struct weft_prv_meanings){
		builder, labels, g_hash_table_new_full(NULL, NULL, NULL, free_type),
		g_hash_table_new(NULL, NULL), g_hash_table_new(g_str_hash, g_str_equal)};
}

void weft_prv_meanings_clear(struct weft_prv_meanings *meanings)
{
	g_hash_table_unref(meanings->type_names);
	g_hash_table_unref(meanings->types);
	g_hash_table_unref(meanings->states);
}

static char *label_or_number(const char *label, const char *word, int64_t number)
{
	return label ? g_strdup(label) : g_strdup_printf("%s %" PRId64, word, number);
}

static uint32_t add_region(struct weft_builder *builder, const char *name, const char *type,
			   enum weft_paradigm paradigm, uint32_t colour)
{
	return weft_builder_intern(builder, WEFT_REGIONS,
				   &(struct weft_region){weft_builder_text(builder, name),
							 weft_builder_text(builder, type), paradigm,
							 colour});
}

uint32_t weft_prv_state_place(struct weft_prv_meanings *meanings, int64_t state)
{
	void *key = WEFT_PRV_KEY(state), *colour;
	uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(meanings->states, key));

	if (known)
		return known - 1;

	g_autofree char *name =
		label_or_number(g_hash_table_lookup(meanings->labels->states, key), "state", state);
	bool coloured = g_hash_table_lookup_extended(meanings->labels->colours, key, NULL, &colour);
	struct weft_place place = {add_region(meanings->builder, name, "state", WEFT_PARADIGM_USER,
					      coloured ? GPOINTER_TO_UINT(colour) : WEFT_NONE),
				   WEFT_NONE};
	uint32_t index = weft_builder_intern(meanings->builder, WEFT_PLACES, &place);

	g_hash_table_insert(meanings->states, key, GUINT_TO_POINTER(index + 1));
	return index;
}

/* Extrae's samples and notes on itself, the source lines of functions, and callers. */
static bool is_remark(int64_t type)
{
	return (type >= 30000000 && type < 50000000) || (type >= 60000100 && type < 60000200) ||
	       (type >= 70000000 && type < 90000000);
}

static enum weft_prv_role role_of(const struct weft_prv_labels *labels, int64_t type)
{
	GHashTable *values = g_hash_table_lookup(labels->values, WEFT_PRV_KEY(type));

	if (type >= FIRST_MPI_TYPE && type <= LAST_MPI_TYPE)
		return WEFT_PRV_MPI_CALL;
	if (type >= FIRST_COLLECTIVE_TYPE &&
	    type <= FIRST_COLLECTIVE_TYPE + WEFT_PRV_COMMUNICATOR - WEFT_PRV_BYTES_SENT)
		return WEFT_PRV_BYTES_SENT + (type - FIRST_COLLECTIVE_TYPE);
	if (type == USER_FUNCTION_TYPE)
		return WEFT_PRV_FUNCTION;
	if (type == CALLER_TYPE || type == CALLER_LINE_TYPE)
		return type == CALLER_TYPE ? WEFT_PRV_CALLER : WEFT_PRV_CALLER_LINE;
	if (!values || g_hash_table_size(values) == 0)
		return WEFT_PRV_COUNTER;
	return is_remark(type) ? WEFT_PRV_REMARK : WEFT_PRV_PHASE;
}

/* Two types of one name would share their regions or their counter. */
static char *name_type(struct weft_prv_meanings *meanings, int64_t number)
{
	char *name = label_or_number(
		g_hash_table_lookup(meanings->labels->types, WEFT_PRV_KEY(number)), "type", number);

	while (g_hash_table_contains(meanings->type_names, name)) {
		g_autofree char *taken = name;

		name = g_strdup_printf("%s (%" PRId64 ")", taken, number);
	}
	g_hash_table_add(meanings->type_names, name);
	return name;
}

struct weft_prv_type *weft_prv_type_of(struct weft_prv_meanings *meanings, int64_t number)
{
	struct weft_prv_type *type = g_hash_table_lookup(meanings->types, WEFT_PRV_KEY(number));

	if (G_UNLIKELY(!type)) {
		type = g_new(struct weft_prv_type, 1);
		*type = (struct weft_prv_type){number,
					       role_of(meanings->labels, number),
					       name_type(meanings, number),
					       {0},
					       g_hash_table_new_full(NULL, NULL, NULL, free_value)};
		g_hash_table_insert(meanings->types, WEFT_PRV_KEY(number), type);
	}
	return type;
}

static struct weft_prv_value describe_value(struct weft_prv_meanings *meanings,
					    const struct weft_prv_type *type, int64_t number)
{
	bool is_mpi = type->role == WEFT_PRV_MPI_CALL,
	     is_call = is_mpi || type->role == WEFT_PRV_FUNCTION;
	g_autofree char *label =
		label_or_number(weft_prv_value_label(meanings->labels, type->number, number),
				is_mpi    ? "MPI call"
				: is_call ? "function"
					  : "value",
				number);
	g_autofree char *name =
		is_call ? g_strdup(label) : g_strconcat(type->name, ": ", label, NULL);
	struct weft_place place = {add_region(meanings->builder, name, type->name,
					      is_mpi ? WEFT_PARADIGM_MPI : WEFT_PARADIGM_USER,
					      WEFT_NONE),
				   WEFT_NONE};

	return (struct weft_prv_value){place.region,
				       weft_builder_intern(meanings->builder, WEFT_PLACES, &place),
				       is_mpi ? weft_mpi_pattern(name) : WEFT_NONE,
				       is_mpi && weft_mpi_only_posts(name), NULL};
}

struct weft_prv_value *weft_prv_value_of(struct weft_prv_meanings *meanings,
					 struct weft_prv_type *type, int64_t number)
{
	struct weft_prv_value *value = g_hash_table_lookup(type->values, WEFT_PRV_KEY(number));

	if (G_UNLIKELY(!value)) {
		value = g_new(struct weft_prv_value, 1);
		*value = describe_value(meanings, type, number);
		g_hash_table_insert(type->values, WEFT_PRV_KEY(number), value);
	}
	return value;
}

uint32_t weft_prv_key_of(struct weft_prv_meanings *meanings, struct weft_prv_type *type,
			 enum weft_value_type value_type)
{
	if (G_UNLIKELY(!type->keys[value_type]))
		type->keys[value_type] =
			1 +
			weft_builder_intern(
				meanings->builder, WEFT_KEYS,
				&(struct weft_key){weft_builder_text(meanings->builder, type->name),
						   0, value_type, WEFT_NONE});
	return type->keys[value_type] - 1;
}

/* A line's label is like "12 (solver.c)" or "12 (solver.c, app)". */
static uint32_t add_site(struct weft_prv_meanings *meanings, int64_t caller, int64_t line)
{
	const char *label = weft_prv_value_label(meanings->labels, CALLER_LINE_TYPE, line);
	int64_t number;

	if (!label || !weft_prv_take_number(&label, &number) || number < 1 || number > UINT32_MAX ||
	    !weft_prv_take(&label, '('))
		return WEFT_NONE;

	g_autofree char *file = g_strndup(label, strcspn(label, ",)"));

	return weft_builder_intern(
		meanings->builder, WEFT_SITES,
		&(struct weft_site){
			.module = WEFT_NONE,
			.function = weft_builder_text(
				meanings->builder,
				weft_prv_value_label(meanings->labels, CALLER_TYPE, caller)),
			.file = weft_builder_text(meanings->builder, file),
			.line = number});
}

uint32_t weft_prv_place_of(struct weft_prv_meanings *meanings, struct weft_prv_value *call,
			   int64_t caller, int64_t line)
{
	if (line == 0)
		return call->place;
	if (!call->places)
		call->places = g_hash_table_new(NULL, NULL);

	uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(call->places, WEFT_PRV_KEY(line)));

	if (!known) {
		known = 1 +
			weft_builder_intern(meanings->builder, WEFT_PLACES,
					    &(struct weft_place){call->region,
								 add_site(meanings, caller, line)});
		g_hash_table_insert(call->places, WEFT_PRV_KEY(line), GUINT_TO_POINTER(known));
	}
	return known - 1;
}
