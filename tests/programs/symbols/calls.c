/* Every way in which a call and its return address can lie apart. */
#include <pthread.h>
#include <stddef.h>

#include "reporter.h"

int other_unit_tail(void);
int library_tail(void);
void library_plain(void);

static volatile int work;

static inline __attribute__((always_inline)) void inlined(void)
{
	CALL(MPI_Send, "inlined");
	work++;
}

APART static int tail(void)
{
	work++;
	return CALL(MPI_Send, "tail");
}

APART static int chain_end(void)
{
	work += 2;
	return CALL(MPI_Send, "chain");
}

APART static int chain_start(void)
{
	work += 3;
	return chain_end();
}

APART static int by_callee(int which)
{
	if (which)
		return CALL(MPI_Send_init, "longer name");
	return CALL(MPI_Send, "shorter name");
}

APART static int ambiguous(int which)
{
	if (which)
		return tail();
	return CALL(MPI_Send, "ambiguous");
}

APART static int pointed_to(void)
{
	return CALL(MPI_Recv, "pointer");
}

static void *thread_main(void *unused)
{
	(void)unused;
	CALL(MPI_Recv, "thread");
	return NULL;
}

int main(int argc, char **argv)
{
	static int (*volatile pointer)(void) = pointed_to;
	static pthread_t thread;

	(void)argv;
	CALL(MPI_Send, "plain");
	CALL(pmpi_send_f08ts_, "fortran name");
	inlined();
	tail();
	chain_start();
	by_callee(argc);
	by_callee(argc - 1);
	ambiguous(argc - 1);
	pointer();
	other_unit_tail();
	library_tail();
	library_plain();
	pthread_create(&thread, NULL, thread_main, NULL);
	pthread_join(thread, NULL);
	return CALL(MPI_Recv, "end of main");
}
