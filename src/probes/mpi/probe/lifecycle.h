/* The start and end of MPI in this process, in the world model and with Sessions. */
#pragma once

#include "probes/mpi/probe/call.h"

/* If the world model has started since the last look, writes down the rank and the predefined
 * communicators. */
void weft_mpi_notice_world(struct weft_thread *thread, uint64_t ticks);

/* These follow the call, where it succeeded. */
void weft_mpi_world_started(const struct weft_mpi_call *call);
void weft_mpi_world_finalized(void);
#ifdef WEFT_HAS_SESSIONS
void weft_mpi_session_started(MPI_Session session);
void weft_mpi_session_finalized(MPI_Session session);
#endif

/* The processes of this job, as a group that the caller frees. False where MPI will not tell. */
bool weft_mpi_world_group(MPI_Group *group);
