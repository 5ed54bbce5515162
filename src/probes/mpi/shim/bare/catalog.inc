/* Stands in for the generated catalog in a build without probes: enough to say that one lacks. */
FUNCTION(MPI_Finalized)
FUNCTION(MPI_Init)
FUNCTION(MPI_Init_thread)
FUNCTION(MPI_Initialized)
FORTRAN(mpi_init_, MPI_Init, 0)
