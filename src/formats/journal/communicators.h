/* Follows a process's communicators, and gives each the index that all its members arrive at. */
#pragma once

#include "archive/builder.h"
#include "formats/journal/bridges.h"

/* The communicators of a whole run. For any thread. */
struct weft_registry *weft_registry_new(struct weft_builder *builder, struct weft_bridges *bridges);
void weft_registry_free(struct weft_registry *registry);

/* A communicator as one member sees it. */
struct weft_membership {
	uint64_t handle;
	uint64_t identity; /* a hash of how it was made, the same for all members */
	uint32_t index;
	uint32_t rank, side, peer_side;
	uint32_t sizes[2];
	uint64_t children, windows;
	int64_t collectives;
	bool predefined;
};

struct weft_memberships {
	struct weft_registry *registry;
	uint32_t job, location;
	int64_t started;
	GHashTable *by_handle;
	GHashTable *occurrences;
};

struct weft_memberships weft_memberships_open(struct weft_registry *registry, uint32_t job,
					      uint32_t location, int64_t started);
void weft_memberships_close(struct weft_memberships *memberships);

/* The record of a handle, which stays at one address while the handle's meaning changes. Its index
 * is WEFT_NONE as long as the communicator is unknown. */
struct weft_membership *weft_membership_of(struct weft_memberships *memberships, uint64_t handle);

/* Takes the words of a WEFT_MPI_COMMUNICATOR event, in a call that began at `called`. */
void weft_memberships_add(struct weft_memberships *memberships, const uint64_t *words,
			  int64_t called, int64_t now);

/* Numbers the next window on a communicator, the same for all its members. */
uint32_t weft_memberships_add_window(struct weft_memberships *memberships,
				     struct weft_membership *membership);

void weft_memberships_name(struct weft_memberships *memberships, uint64_t handle, const char *name);

/* After lost events, any handle but a predefined one may have changed its meaning. */
void weft_memberships_forget(struct weft_memberships *memberships);

/* Counts from 0 how often this process has asked with these values. */
uint32_t weft_memberships_occurrence(struct weft_memberships *memberships, uint64_t first,
				     uint64_t second);
