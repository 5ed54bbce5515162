/* What the numbers of states and events stand for, by the labels and by Extrae's conventions. */
#pragma once

#include "archive/builder.h"
#include "formats/paraver/labels.h"

enum weft_prv_role {
	WEFT_PRV_COUNTER,  /* a type whose values have no names */
	WEFT_PRV_PHASE,    /* one whose values have; each lasts until the next, and 0 is none */
	WEFT_PRV_REMARK,   /* likewise, but they tell of a moment or of a call */
	WEFT_PRV_MPI_CALL, /* 0 ends the call; any other value takes its place */
	WEFT_PRV_FUNCTION, /* 0 ends the innermost; any other value begins one inside it */
	/* These come with the start of an MPI call. */
	WEFT_PRV_CALLER,
	WEFT_PRV_CALLER_LINE,
	WEFT_PRV_BYTES_SENT,
	WEFT_PRV_BYTES_RECEIVED,
	WEFT_PRV_IS_ROOT,
	WEFT_PRV_COMMUNICATOR,
	WEFT_PRV_ROLES,
};

struct weft_prv_type {
	int64_t number;
	enum weft_prv_role role;
	char *name;
	uint32_t keys[WEFT_VALUE_TYPES]; /* plus 1; 0 until needed */
	GHashTable *values;              /* weft_prv_values by number */
};

struct weft_prv_value {
	uint32_t region, place; /* with no site */
	uint32_t pattern;       /* of a collective, or WEFT_NONE */
	bool returns_early;     /* an MPI call that only begins its transfer */
	GHashTable *places;     /* plus 1, by the caller's line; NULL until needed */
};

struct weft_prv_meanings {
	struct weft_builder *builder;
	const struct weft_prv_labels *labels;
	GHashTable *types, *states;
	GHashTable *type_names; /* those in use */
};

void weft_prv_meanings_init(struct weft_prv_meanings *meanings, struct weft_builder *builder,
			    const struct weft_prv_labels *labels);
void weft_prv_meanings_clear(struct weft_prv_meanings *meanings);

uint32_t weft_prv_state_place(struct weft_prv_meanings *meanings, int64_t state);
struct weft_prv_type *weft_prv_type_of(struct weft_prv_meanings *meanings, int64_t number);
struct weft_prv_value *weft_prv_value_of(struct weft_prv_meanings *meanings,
					 struct weft_prv_type *type, int64_t number);
uint32_t weft_prv_key_of(struct weft_prv_meanings *meanings, struct weft_prv_type *type,
			 enum weft_value_type value_type);

/* The place of a call, given the values of WEFT_PRV_CALLER and WEFT_PRV_CALLER_LINE. */
uint32_t weft_prv_place_of(struct weft_prv_meanings *meanings, struct weft_prv_value *call,
			   int64_t caller, int64_t line);
