/* Joins the two halves of intercommunicators between jobs, whose members have no parent in common.
 */
#pragma once

#include "journal/mpi_events.h"

#include <glib.h>
#include <stdbool.h>

/* One process's word on its half. */
struct weft_bridge_half {
	uint64_t identity;
	enum weft_mpi_origin origin;
	uint32_t size, remote_size;
	uint64_t mark;        /* 0 where this member does not know it */
	int64_t begun, ended; /* the call; for the spawned, `begun` is when the process started */
	uint32_t members;
};

/* Outlives a replay: what one finds, the next applies. */
struct weft_bridges *weft_bridges_new(void);
void weft_bridges_free(struct weft_bridges *bridges);

/* Returns the identity that the half is to use. From any thread. */
uint64_t weft_bridges_note(struct weft_bridges *bridges, struct weft_bridge_half half);

/* Joins the halves noted since the last call, where there is no doubt. Returns whether it joined
 * any, and so whether to replay again; `unjoined` counts the rest. */
bool weft_bridges_join(struct weft_bridges *bridges, uint32_t *unjoined);
