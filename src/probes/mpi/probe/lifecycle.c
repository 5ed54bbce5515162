#include "probes/mpi/probe/lifecycle.h"

#include "probes/mpi/probe/communicators.h"

#include <errno.h>
#include <string.h>

enum world_state {
	WORLD_AWAITED,
	WORLD_RUNNING,
	WORLD_FINALIZED,
};

atomic_bool weft_mpi_running;
static _Atomic enum world_state world;
static atomic_int session_count;

/* The first line of the library's own description, with single spaces. */
static void describe_library(char text[MPI_MAX_LIBRARY_VERSION_STRING])
{
	int length;
	char *end = text;

	*text = '\0';
	WEFT_REAL(Get_library_version)(text, &length);
	for (const char *next = text; *next && !strchr(",\n", *next); next++) {
		if (!strchr(" \t", *next))
			*end++ = *next;
		else if (end > text && end[-1] != ' ')
			*end++ = ' ';
	}
	*end = '\0';
}

static void define_rank(void)
{
	static atomic_flag defined = ATOMIC_FLAG_INIT;
	struct weft_rank_definition definition;
	char library[MPI_MAX_LIBRARY_VERSION_STRING];
	MPI_Group group;

	if (!weft_mpi_world_group(&group))
		return;
	WEFT_REAL(Group_rank)(group, &definition.rank);
	WEFT_REAL(Group_size)(group, &definition.size);
	WEFT_REAL(Group_free)(&group);
	describe_library(library);
	if (!atomic_flag_test_and_set(&defined))
		weft_define(WEFT_DEFINE_RANK, &definition, sizeof(definition), library);
}

void weft_mpi_notice_world(struct weft_thread *thread, uint64_t ticks)
{
	enum world_state awaited = WORLD_AWAITED;
	int initialized = 0;
	int finalized = 0;
	int saved_errno = errno;
	MPI_Comm spawner;

	if (world != WORLD_AWAITED)
		return;
	WEFT_REAL(Initialized)(&initialized);
	WEFT_REAL(Finalized)(&finalized);
	if (!initialized || finalized)
		return;
	weft_mpi_running = true;
	if (!atomic_compare_exchange_strong(&world, &awaited, WORLD_RUNNING))
		return;
	define_rank();
	weft_mpi_comm_predefined(thread, ticks, MPI_COMM_WORLD, WEFT_MPI_WORLD);
	weft_mpi_comm_predefined(thread, ticks, MPI_COMM_SELF, WEFT_MPI_SELF);
	if (WEFT_REAL(Comm_get_parent)(&spawner) == MPI_SUCCESS && spawner != MPI_COMM_NULL)
		weft_mpi_comm_predefined(thread, ticks, spawner, WEFT_MPI_SPAWNER);
	errno = saved_errno;
}

void weft_mpi_world_started(const struct weft_mpi_call *call)
{
	weft_mpi_require_entry(call);
	weft_mpi_notice_world(call->thread, call->ticks);
}

static void notice_end(void)
{
	if (world == WORLD_RUNNING || session_count > 0)
		return;
	weft_mpi_running = false;
	weft_define(WEFT_DEFINE_FINALIZED, NULL, 0, NULL);
}

void weft_mpi_world_finalized(void)
{
	world = WORLD_FINALIZED;
	notice_end();
}

#ifdef WEFT_HAS_SESSIONS
enum {
	KEPT_SESSIONS = 16
};

/* Some live sessions, any of which can name the job's processes; 0 marks a free place. A group of
 * our own, kept instead, would hold its session open. */
static _Atomic MPI_Session sessions[KEPT_SESSIONS];

static void replace_session(MPI_Session old, MPI_Session new)
{
	for (int i = 0; i < KEPT_SESSIONS; i++) {
		MPI_Session expected = old;

		if (atomic_compare_exchange_strong(&sessions[i], &expected, new))
			return;
	}
}

void weft_mpi_session_started(MPI_Session session)
{
	int saved_errno = errno;

	replace_session(0, session);
	session_count++;
	weft_mpi_running = true;
	define_rank();
	errno = saved_errno;
}

void weft_mpi_session_finalized(MPI_Session session)
{
	replace_session(session, 0);
	session_count--;
	notice_end();
}
#endif

bool weft_mpi_world_group(MPI_Group *group)
{
	if (world == WORLD_RUNNING)
		return WEFT_REAL(Comm_group)(MPI_COMM_WORLD, group) == MPI_SUCCESS;
#ifdef WEFT_HAS_SESSIONS
	for (int i = 0; i < KEPT_SESSIONS; i++) {
		MPI_Session session = sessions[i];

		if (session)
			return WEFT_REAL(Group_from_session_pset)(session, "mpi://WORLD", group) ==
			       MPI_SUCCESS;
	}
#endif
	return false;
}
