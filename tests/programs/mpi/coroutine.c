/* Calls Fortran's bindings from stacks that end at, or a little below, a page that cannot be read.
 */
#include "check.h"

#include <sys/mman.h>
#include <ucontext.h>

enum {
	STACK_SIZE = 1 << 20,
	GUARD_SIZE = 1 << 16
};

void mpi_init_(MPI_Fint *error);
void mpi_sendrecv_replace_(void *buffer, MPI_Fint *count, MPI_Fint *type, MPI_Fint *to,
			   MPI_Fint *tag, MPI_Fint *from, MPI_Fint *from_tag, MPI_Fint *comm,
			   MPI_Fint *status, MPI_Fint *error);

static MPI_Fint value, one = 1, zero, tag = 5, type, world, status[16], error;

static void exchange(void)
{
	error = -1;
	mpi_sendrecv_replace_(&value, &one, &type, &zero, &tag, &zero, &tag, &world, status,
			      &error);
	CHECK(error == MPI_SUCCESS);
}

int main(void)
{
	char *stack = mmap(NULL, STACK_SIZE + GUARD_SIZE, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ucontext_t home, coroutine;

	mprotect(stack + STACK_SIZE, GUARD_SIZE, PROT_NONE);
	mpi_init_(&error);
	type = MPI_Type_c2f(MPI_INT);
	world = MPI_Comm_c2f(MPI_COMM_WORLD);
	for (int step = 0; step < 32; step++) {
		getcontext(&coroutine);
		/* The later ones have a page boundary among their arguments. */
		coroutine.uc_stack = (stack_t){
			.ss_sp = stack,
			.ss_size = STACK_SIZE - (step < 16 ? 16 * step : 4096 - 16 * (step - 16))};
		coroutine.uc_link = &home;
		makecontext(&coroutine, exchange, 0);
		swapcontext(&home, &coroutine);
	}
	return MPI_Finalize();
}
