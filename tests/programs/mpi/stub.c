/* A serial stand-in for MPI, as many codes bring along. With -DPROFILED, a library of unknown ABI
 * that also has the profiling names. */
int MPI_Init(const int *argc, char ***argv)
{
	(void)argc;
	(void)argv;
	return 0;
}

int MPI_Comm_size(int comm, int *size)
{
	*size = comm + 1;
	return 0;
}

#ifdef PROFILED
extern __typeof__(MPI_Init) PMPI_Init __attribute__((alias("MPI_Init")));
extern __typeof__(MPI_Comm_size) PMPI_Comm_size __attribute__((alias("MPI_Comm_size")));

double PMPI_Wtick(void)
{
	return 1;
}
#endif
