/* What the shim and a probe know of each other. The shim is blind to mpi.h; a probe is built
 * against one, but never linked to its library. */
#pragma once

#include "recorder/export.h"
#include "recorder/recorder.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEFT_MPI_COMPLAIN_ONCE(...)                                                                \
	do {                                                                                       \
		static atomic_flag complained = ATOMIC_FLAG_INIT;                                  \
		if (!atomic_flag_test_and_set(&complained))                                        \
			weft_recorder_complain(__VA_ARGS__);                                       \
	} while (0)

/* Stands for a function of any type. */
typedef void (*weft_mpi_code)(void);

/* The two names of a function. */
enum weft_mpi_entry {
	WEFT_ENTRY_MPI,
	WEFT_ENTRY_PMPI,
	WEFT_ENTRIES,
};

/* The name by which the thread last came through the shim, so that one wrapper can serve several:
 * a weft_mpi_entry, or an index into weft_mpi_fortran_names. */
extern WEFT_EXPORT _Thread_local uint16_t weft_mpi_entry __attribute__((tls_model("initial-exec")));

struct weft_mpi_function {
	/* The definition that each name would have had without Weft; may be another tool's. */
	_Atomic weft_mpi_code next[WEFT_ENTRIES];
	_Atomic uint32_t name_id; /* from weft_name_select(); 0 until the first recorded call */
	uint16_t family;          /* shared with its large-count form */
	uint8_t callbacks;     /* a bit for each parameter that Fortran too takes as a callback */
	uint8_t fortran_words; /* its arguments, with the error code and the lengths of texts */
	bool starts_or_ends;   /* MPI itself, or a session */
	_Atomic weft_mpi_code real; /* the library's own, for the probe's questions */
	weft_mpi_code wrapper;
	const char *name;
};

/* What the shim has found out about one of Fortran's names. */
struct weft_mpi_fortran_name {
	_Atomic weft_mpi_code next;
	struct weft_mpi_function *_Atomic function;
};

extern WEFT_EXPORT struct weft_mpi_fortran_name weft_mpi_fortran_names[];

/* A probe exports one of these, as `weft_mpi_probe`. */
struct weft_mpi_probe {
	struct weft_mpi_function *functions; /* sorted by name */
	size_t function_count;
	weft_mpi_code fortran_wrapper; /* for all of Fortran's names */
	/* Takes what the probe needs from a dlopen handle, and tells whether all was there. Threads
	 * may call it at once. */
	bool (*attach)(void *library);
};
