/* Heat spreads through a plate that is cut into strips, one for each rank. The later ranks have
 * wider strips, so the earlier ones wait for them: a load imbalance for Weft to show.
 *
 * MPI calls are recorded as they are. The weft_ calls only add names for the program's phases. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum {
	COLUMNS = 256,
	NARROWEST_STRIP = 128,
	SWEEPS_PER_STEP = 500,
	STEPS = 12,
	STEPS_PER_REPORT = 3
};

/* Rows 0 and `rows + 1` are copies of the neighbours' edges. */
struct strip {
	int rows;
	int above, below;
	double (*now)[COLUMNS];
	double (*next)[COLUMNS];
};

static void exchange_edges(struct strip *strip)
{
	MPI_Request receives[2];
	MPI_Status statuses[2];

	MPI_Irecv(strip->now[0], COLUMNS, MPI_DOUBLE, strip->above, 0, MPI_COMM_WORLD,
		  &receives[0]);
	MPI_Irecv(strip->now[strip->rows + 1], COLUMNS, MPI_DOUBLE, strip->below, 0, MPI_COMM_WORLD,
		  &receives[1]);
	MPI_Send(strip->now[1], COLUMNS, MPI_DOUBLE, strip->above, 0, MPI_COMM_WORLD);
	MPI_Send(strip->now[strip->rows], COLUMNS, MPI_DOUBLE, strip->below, 0, MPI_COMM_WORLD);
	MPI_Waitall(2, receives, statuses);
}

/* Returns the sum of the squared changes. */
static double sweep(struct strip *strip)
{
	double(*now)[COLUMNS] = strip->now;
	double residual = 0;

	for (int row = 1; row <= strip->rows; row++) {
		for (int column = 1; column < COLUMNS - 1; column++) {
			double mean = (now[row - 1][column] + now[row + 1][column] +
				       now[row][column - 1] + now[row][column + 1]) /
				      4;

			residual += (mean - now[row][column]) * (mean - now[row][column]);
			strip->next[row][column] = mean;
		}
	}
	strip->now = strip->next;
	strip->next = now;
	return residual;
}

static double simulate(struct strip *strip)
{
	weft_region_t diffusion = weft_region("diffuse");
	double own_residual = 0, residual = 0;

	for (int step = 1; step <= STEPS; step++) {
		exchange_edges(strip);

		weft_enter(diffusion);
		for (int i = 0; i < SWEEPS_PER_STEP; i++)
			own_residual = sweep(strip);
		weft_leave(diffusion);

		if (step % STEPS_PER_REPORT == 0) {
			MPI_Allreduce(&own_residual, &residual, 1, MPI_DOUBLE, MPI_SUM,
				      MPI_COMM_WORLD);
			weft_counter("residual", residual);
		}
	}
	return residual;
}

int main(int argc, char **argv)
{
	int rank, ranks;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);

	struct strip strip = {
		.rows = NARROWEST_STRIP + 3 * NARROWEST_STRIP * rank / ranks,
		.above = rank > 0 ? rank - 1 : MPI_PROC_NULL,
		.below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL,
	};
	double(*grids)[COLUMNS] = calloc(2 * ((size_t)strip.rows + 2), sizeof(*grids));

	if (!grids) {
		perror("heat");
		return MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
	}
	strip.now = grids;
	strip.next = grids + strip.rows + 2;
	/* The left edge is held hot. */
	for (int row = 0; row < strip.rows + 2; row++)
		strip.now[row][0] = strip.next[row][0] = 100;
	weft_mark("plate ready");

	double residual = simulate(&strip);

	if (rank == 0)
		printf("heat: residual %.3f after %d steps on %d ranks\n", residual, STEPS, ranks);
	free(grids);
	return MPI_Finalize();
}
