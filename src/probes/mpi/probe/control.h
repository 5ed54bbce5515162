/* MPI_Pcontrol, whose wrapper is written by hand because it is variadic. */
#pragma once

int weft_mpi_wrap_pcontrol(int level, ...);
