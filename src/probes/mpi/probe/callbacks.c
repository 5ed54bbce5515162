/* Error handlers and reduction operators carry no context, so each distinct callback gets one of a
 * fixed set of thunks, for good. */
#include "probes/mpi/probe/callbacks.h"

#include "probes/mpi/probe/call.h"

/* The Fortran and C++ bindings register callbacks with other arguments than the C types say. So a
 * thunk passes on as many words as any of them takes; spare ones do no harm in either ABI. */
#define PARAMETERS                                                                                 \
	uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t f, uintptr_t g, \
		uintptr_t h
#define ARGUMENTS a, b, c, d, e, f, g, h

typedef uintptr_t any_callback(PARAMETERS);

enum {
	THUNKS = 128,
	FIRST_ADDRESS = 4096 /* below it lie null and the constants for predefined callbacks */
};

static _Atomic weft_mpi_code callbacks[THUNKS];

/* The linker marks the bounds of run(), which has a section to itself. */
extern const char __start_weft_runner[] __attribute__((visibility("hidden")));
extern const char __stop_weft_runner[] __attribute__((visibility("hidden")));

const void *weft_mpi_callback_site(weft_mpi_code callback, const void *site)
{
	bool tail_call = (uintptr_t)site > (uintptr_t)__start_weft_runner &&
			 (uintptr_t)site < (uintptr_t)__stop_weft_runner;

	/* A site is a return address, so it stands for the byte before it. */
	return tail_call ? (const char *)callback + 1 : site;
}

__attribute__((noinline, section("weft_runner"))) static uintptr_t run(PARAMETERS, unsigned index)
{
	any_callback *callback = (any_callback *)callbacks[index];
	struct weft_thread *thread = weft_this_thread;
	unsigned depth = thread ? weft_mpi_thread(thread)->depth : 0;

	if (!depth)
		return callback(ARGUMENTS);

	struct weft_mpi_open_call *around = &weft_mpi_thread(thread)->open[depth - 1];
	weft_mpi_code outer_callback = around->callback;

	weft_mpi_enter_if_due(thread, depth - 1);
	around->callback = (weft_mpi_code)callback;

	uintptr_t result = callback(ARGUMENTS);

	weft_mpi_abandon(thread, depth);
	around->callback = outer_callback;
	return result;
}

/* clang-format off */
#define SIXTEEN(X, n) \
	X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) \
	X(n##8) X(n##9) X(n##a) X(n##b) X(n##c) X(n##d) X(n##e) X(n##f)
#define EVERY_THUNK(X) \
	SIXTEEN(X, 0x0) SIXTEEN(X, 0x1) SIXTEEN(X, 0x2) SIXTEEN(X, 0x3) \
	SIXTEEN(X, 0x4) SIXTEEN(X, 0x5) SIXTEEN(X, 0x6) SIXTEEN(X, 0x7)
#define DEFINE_THUNK(n) static uintptr_t thunk_##n(PARAMETERS) { return run(ARGUMENTS, n); }
#define NAME_THUNK(n) thunk_##n,
/* clang-format on */

EVERY_THUNK(DEFINE_THUNK)

static any_callback *const thunks[THUNKS] = {EVERY_THUNK(NAME_THUNK)};

weft_mpi_code weft_mpi_callback_wrap(weft_mpi_code callback)
{
	if ((uintptr_t)callback < FIRST_ADDRESS)
		return callback;
	for (unsigned i = 0; i < THUNKS; i++) {
		weft_mpi_code holder = NULL;

		/* A Fortran binding passes on the thunk that it was given. */
		if (callback == (weft_mpi_code)thunks[i] ||
		    atomic_compare_exchange_strong(&callbacks[i], &holder, callback) ||
		    holder == callback)
			return (weft_mpi_code)thunks[i];
	}
	WEFT_MPI_COMPLAIN_ONCE("the program has given MPI more than %d different callbacks: "
			       "MPI calls made in the later ones are not recorded",
			       THUNKS);
	return callback;
}
