/* Who is who in a file. A record names its process by a communicator and a rank in that. */
#pragma once

#include "archive/builder.h"
#include "formats/clog2/scan.h"

struct weft_clog2_process {
	uint32_t job, rank, location;
	char host[sizeof((struct weft_clog2_uuid *)0)->host + 1];
	double start; /* the time of its first record */
	GHashTable *threads;
	/* Of the intercommunicator that it is telling of. */
	struct weft_clog2_group *inter, *local_group;
	struct weft_clog2_member *local_member;
	struct weft_post *post; /* the replay's */
};

struct weft_clog2_thread {
	struct weft_clog2_process *process;
	uint32_t number, location;
	GArray *open;                     /* weft_clog2_opening */
	struct weft_clog2_strand *strand; /* the replay's */
};

struct weft_clog2_member {
	struct weft_clog2_process *process;
	uint32_t rank;
	uint64_t bridged_at; /* the offset from which its group is also a side; or UINT64_MAX */
	uint64_t digest;     /* of the collectives that it called, in their order */
	int64_t collectives;
};

/* What the file calls a communicator. An intercommunicator is a bridge between two of them. */
struct weft_clog2_group {
	int32_t id;
	enum weft_clog2_action action; /* that made it */
	uint32_t size, job, communicator;
	GHashTable *members, *bridges; /* by rank, and by the other group; the second may be NULL */
	struct weft_clog2_group *parent;
	struct weft_clog2_group *local, *remote; /* for an intercommunicator's own id */
	struct weft_clog2_bridge *last_bridge;
	bool used, disagrees; /* the second: its members logged different collectives */
};

struct weft_clog2_bridge {
	struct weft_clog2_group *sides[2], *parent;
	GHashTable *members[2];
	uint32_t communicator;
};

struct weft_clog2_seat {
	int32_t communicator, rank, thread_number;
	struct weft_clog2_group *group;
	struct weft_clog2_member *member;
	struct weft_clog2_thread *thread;
};

enum {
	WEFT_CLOG2_RECENT_SEATS = 4096
};

struct weft_clog2_roster {
	struct weft_clog2_scan *scan;
	GHashTable *groups; /* by id */
	GPtrArray *group_list, *bridges, *processes, *threads;
	uint32_t jobs;
	struct weft_clog2_seat recent[WEFT_CLOG2_RECENT_SEATS];
};

struct weft_clog2_roster *weft_clog2_roster_new(struct weft_clog2_scan *scan);
void weft_clog2_roster_free(struct weft_clog2_roster *roster);

/* Takes a record about a communicator. */
void weft_clog2_enrol(struct weft_clog2_roster *roster, const struct weft_clog2_record *record);

const struct weft_clog2_seat *weft_clog2_find_seat(struct weft_clog2_roster *roster,
						   const struct weft_clog2_header *header,
						   struct weft_clog2_seat *seat);

/* Valid until the next call. NULL if the file does not tell whose the record is. */
static inline const struct weft_clog2_seat *weft_clog2_seat(struct weft_clog2_roster *roster,
							    const struct weft_clog2_header *header)
{
	struct weft_clog2_seat *seat =
		&roster->recent[((uint32_t)header->communicator * 1237 + (uint32_t)header->rank +
				 (uint32_t)header->thread * 331) %
				WEFT_CLOG2_RECENT_SEATS];

	return seat->thread && seat->communicator == header->communicator &&
			       seat->rank == header->rank && seat->thread_number == header->thread
		       ? seat
		       : weft_clog2_find_seat(roster, header, seat);
}

/* Where a message runs. */
struct weft_clog2_route {
	struct weft_clog2_group *own, *peer;
	struct weft_clog2_bridge *bridge; /* NULL where the two are the same */
};

/* False if the file does not tell, or the peer is no rank, as with MPI_PROC_NULL. */
bool weft_clog2_route(const struct weft_clog2_roster *roster, const struct weft_clog2_seat *seat,
		      const struct weft_clog2_record *message, struct weft_clog2_route *route);

/* Once all seats are known: adds the locations, which live at no time yet, and the communicators.
 */
void weft_clog2_roster_define(struct weft_clog2_roster *roster, struct weft_builder *builder);
