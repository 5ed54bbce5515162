! A message, and a barrier that the two ranks complete on either side of a broadcast.
program overlap
  use mpi
  implicit none
  integer :: rank, request, error, values(3), status(MPI_STATUS_SIZE)

  values = 0
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  if (rank == 0) then
    call MPI_Isend(values, 3, MPI_INTEGER, 1, 1, MPI_COMM_WORLD, request, error)
    call MPI_Wait(request, status, error)
  else
    call MPI_Recv(values, 3, MPI_INTEGER, 0, 1, MPI_COMM_WORLD, status, error)
  end if
  call MPI_Ibarrier(MPI_COMM_WORLD, request, error)
  if (rank == 0) call MPI_Wait(request, status, error)
  call MPI_Bcast(values, 3, MPI_INTEGER, 0, MPI_COMM_WORLD, error)
  if (rank == 1) call MPI_Wait(request, status, error)
  call MPI_Finalize(error)
end program
