/* The events of the MPI probe.
 *
 * The probe keeps no table of requests or communicators. It writes down handles as the program
 * sees them, and the reader follows their lives. So it needs no lock, and pairing is written once.
 *
 * Each type below lists its shape's words after the head (and after the site, where it enters).
 * Any type may enter or leave; the usual step is given. An event acts on the thread's innermost
 * open call. A call holds at most one send, one receive and one collective; whatever it still holds
 * when it leaves is complete. Ranks are those of the communicator. A request or message handle is
 * split, since handles vary more than anything else: its high half is a shape word, written
 * `handle` below, and its low half is the event's one operand. */
#pragma once

#include "journal/events.h"

enum weft_mpi_event_type {
	/* No words. Enters (the head names the function) or leaves. */
	WEFT_MPI_CALL = WEFT_EVENT_FIRST_MPI,
	/* Enters: communicator, PAIR(destination, tag), bytes. */
	WEFT_MPI_SEND,
	/* Enters, or stays as the second half of a Sendrecv: communicator, PAIR(source, tag). */
	WEFT_MPI_RECEIVE,
	/* Enters: communicator, PAIR(root, enum weft_mpi_pattern), bytes sent, bytes received. */
	WEFT_MPI_COLLECTIVE,
	/* Leaves: PAIR(source, tag), bytes. What the call's receive got. */
	WEFT_MPI_STATUS,
	/* Leaves: handle. What the call holds goes on as this request. Written for every request,
	 * also one that holds nothing, since libraries share a handle among finished requests. */
	WEFT_MPI_REQUEST,
	/* Stays, before the real call: handle. Starts a persistent request. */
	WEFT_MPI_START,
	/* Stays or leaves: handle, PAIR(source, tag), bytes. The call completed this request. The
	 * status counts only for a receive, and its source and tag only where they were wildcards.
	 * An inactive request may be reported too. A second operand, WEFT_MPI_RUN(), makes the
	 * event stand for several requests with evenly spaced handles. */
	WEFT_MPI_COMPLETE,
	/* Stays or leaves: handle. MPI_Request_free succeeded. */
	WEFT_MPI_FREE,
	/* Stays, before the real call: handle. MPI_Cancel was called; the completion tells the
	 * outcome. */
	WEFT_MPI_CANCEL,
	/* Leaves: handle, PAIR(source, tag), bytes. A matching probe turned the call's receive into
	 * this message. */
	WEFT_MPI_MATCHED,
	/* Enters: handle. The call takes over a matched message as its receive. */
	WEFT_MPI_CLAIM,
	/* Stays, after the real call: new communicator, parent, PAIR(rank, size),
	 * PAIR(remote size or 0, enum weft_mpi_origin), and two words that the origin defines. */
	WEFT_MPI_COMMUNICATOR,
	/* Stays: communicator. The head's name is now the communicator's. */
	WEFT_MPI_COMMUNICATOR_NAME,
	/* Enters, and is over at once: a run of polls from one site that all found nothing, with no
	 * other event between them but the like from other sites, whose runs then overlap. No
	 * words. Its time is the first poll's start, and the next event's delta counts from there.
	 * Three operands, which the probe raises in place, in this order: ticks until the last
	 * poll's end, ticks inside the polls, and their number. */
	WEFT_MPI_POLLS,
	/* Stays, after the real call: new window, communicator. */
	WEFT_MPI_WINDOW,
	/* Enters: window, PAIR(target, 0), bytes given to the target, bytes fetched from it. */
	WEFT_MPI_ACCESS,
	/* Enters: window, PAIR(target or WEFT_MPI_ANY, enum weft_mpi_sync). */
	WEFT_MPI_SYNC,
	/* Stays, after the real call: new file. The head's name is its path. */
	WEFT_MPI_FILE,
	/* Enters: file, enum weft_mpi_io, bytes asked for. A STATUS, or the COMPLETE of its
	 * request, then gives the bytes that were moved; of a split collective, in the call that
	 * ends it. */
	WEFT_MPI_IO,
	/* Leaves: as COMPLETE, but the request lives on: MPI_Request_get_status found it done. */
	WEFT_MPI_PEEK,
};

/* The head's flags. */
enum weft_mpi_flags {
	/* Entering: recording is paused. The call is written only so that later ones pair right. */
	WEFT_MPI_HIDDEN = 1 << 0,
	/* SEND, RECEIVE, COLLECTIVE: nothing happens until the request is started. */
	WEFT_MPI_PERSISTENT = 1 << 1,
	/* With PERSISTENT: pairs only with its like, in the order in which they were made. */
	WEFT_MPI_PARTITIONED = 1 << 2,
	/* Leaving or COMPLETE: an error, so nothing was transferred. A truncated
	 * receive is not void: it consumed its message. */
	WEFT_MPI_VOID = 1 << 3,
	/* Leaving: the call never returned, for a longjmp or an exception left it. */
	WEFT_MPI_ABANDONED = 1 << 4,
	/* Entering: a filter leaves the call out, but not its messages. */
	WEFT_MPI_FILTERED = 1 << 5,
	/* COMPLETE, PEEK: so says the status. Libraries leave that field unset at times, so it
	 * counts only after a CANCEL. */
	WEFT_MPI_CANCELLED = 1 << 6,
	/* RECEIVE: the library will leave the status unset. */
	WEFT_MPI_NO_STATUS = 1 << 7,
	/* STATUS, COMPLETE: the message did not fit, so the bytes may be fewer than were sent. */
	WEFT_MPI_TRUNCATED = 1 << 8,
};

/* These stand for the library's own constants, in ranks, roots and tags. */
enum {
	WEFT_MPI_ANY = -1,
	WEFT_MPI_NOBODY = -2,    /* MPI_PROC_NULL, or the root of a collective that has none */
	WEFT_MPI_THIS_ROOT = -3, /* MPI_ROOT */
};

enum {
	WEFT_MPI_LONGEST_RUN = 4095,
	WEFT_MPI_STRIDE_LIMIT = 1 << 19,
};

#define WEFT_MPI_RUN(stride, length) ((uint32_t)(stride) << 12 | (uint32_t)(length))
#define WEFT_MPI_RUN_STRIDE(operand) ((int32_t)(operand) >> 12)
#define WEFT_MPI_RUN_LENGTH(operand) ((operand)&WEFT_MPI_LONGEST_RUN)

enum weft_mpi_pattern {
	WEFT_MPI_BARRIER,
	WEFT_MPI_ONE_TO_ALL,
	WEFT_MPI_ALL_TO_ONE,
	WEFT_MPI_ALL_TO_ALL,
	WEFT_MPI_PREFIX,
	WEFT_MPI_NEIGHBOURS,
};

enum weft_mpi_sync {
	WEFT_MPI_FENCE,        /* ends an epoch, and begins the next */
	WEFT_MPI_BEGIN_ACCESS, /* start, lock, lock_all */
	WEFT_MPI_END_ACCESS,   /* complete, unlock, unlock_all */
	WEFT_MPI_FLUSH,        /* within an access epoch */
	WEFT_MPI_ON_WINDOW,    /* any other call on a window, such as post and wait */
};

enum weft_mpi_io {
	WEFT_MPI_ON_FILE, /* moves no data, or only begins a split collective */
	WEFT_MPI_READ,
	WEFT_MPI_WRITE,
};

/* How a communicator came to be, which gives it a name that all its members agree on. */
enum weft_mpi_origin {
	WEFT_MPI_WORLD,
	WEFT_MPI_SELF,
	/* By a call that is collective over the parent, and so has a place in the parent's order:
	 * written also where it gave no communicator, with size 0. First word: a value that all
	 * members of the result share and that differs between the results of one call. Of an
	 * intercommunicator, each side keeps the side that it had in the parent. */
	WEFT_MPI_DERIVED,
	/* MPI_Comm_idup: as DERIVED, with the parent's rank and sizes. The other words are unused.
	 */
	WEFT_MPI_COPIED,
	/* With no collective parent. First word: a hash of the local group's world ranks and the
	 * tag; second: the same for the remote group, or 0. */
	WEFT_MPI_GROUPED,
	/* An intercommunicator to another job, collective over the parent: from spawn (first word
	 * here and in the next: the spawning root's world rank plus 1, or 0 if unknown), */
	WEFT_MPI_SPAWNED,
	/* from MPI_Comm_get_parent (with no parent word), */
	WEFT_MPI_SPAWNER,
	/* and from accept and connect. First word: a hash of the port, at the root only. */
	WEFT_MPI_ACCEPTED,
	WEFT_MPI_CONNECTED,
};
