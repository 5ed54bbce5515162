/* What the event ids of a file mean. Definitions may come anywhere, so they are read first. */
#pragma once

#include "formats/clog2/payload.h"

/* A state, or a solo event. */
struct weft_clog2_category {
	int32_t final;                   /* the event that ends a state */
	uint32_t region, place, pattern; /* the last is WEFT_NONE but for MPE's collectives */
	bool is_mpi;
	bool is_wrapper;   /* logged by MPE around an MPI call, and not by the program */
	bool is_blocking;  /* an MPI call that both begins and ends its transfers */
	bool has_namesake; /* another state is the same region */
	bool aside; /* it overlaps other states without nesting, so it has tracks of its own */
	char format[WEFT_CLOG2_FORMAT_SIZE + 1];
	struct weft_clog2_unpacker *unpackers[2];
	GHashTable *places; /* by site, plus 1; or NULL */
};

/* One event may end a state and start another. */
struct weft_clog2_meaning {
	struct weft_clog2_category *starts, *solo;
	bool ends, undefined;
};

enum {
	WEFT_CLOG2_NEAR_EVENTS = 8192
};

struct weft_clog2_catalogue {
	struct weft_builder *builder;
	GHashTable *meanings;
	struct weft_clog2_meaning *near[WEFT_CLOG2_NEAR_EVENTS]; /* by id, to spare the hashing */
	GPtrArray *categories;
	GHashTable *states_by_region;
	int64_t conflicts; /* later definitions that differ from the first */
};

struct weft_clog2_catalogue *weft_clog2_catalogue_new(struct weft_builder *builder);
void weft_clog2_catalogue_free(struct weft_clog2_catalogue *catalogue);

void weft_clog2_define(struct weft_clog2_catalogue *catalogue,
		       const struct weft_clog2_record *record);

/* Gives MPE's own meaning to an event, if it has one and the file gave none. */
void weft_clog2_define_known(struct weft_clog2_catalogue *catalogue, int32_t event);

/* An event that is not defined by now is a solo event named by its id. */
const struct weft_clog2_meaning *weft_clog2_find_meaning(struct weft_clog2_catalogue *catalogue,
							 int32_t event);

static inline const struct weft_clog2_meaning *
weft_clog2_meaning(struct weft_clog2_catalogue *catalogue, int32_t event)
{
	return (uint32_t)event < WEFT_CLOG2_NEAR_EVENTS && catalogue->near[event]
		       ? catalogue->near[event]
		       : weft_clog2_find_meaning(catalogue, event);
}
