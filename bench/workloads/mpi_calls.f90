! mpi_calls.c in Fortran. Usage: mpi_calls ROUNDS. A round is 3 calls and 1 message.
program mpi_calls
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use mpi
  implicit none
  character(len=20) :: argument
  integer :: rounds, round, sent, received, request, error, status(MPI_STATUS_SIZE)
  integer(int64) :: start, finish, rate

  call MPI_Init(error)
  call get_command_argument(1, argument)
  read (argument, *) rounds
  sent = 1

  call system_clock(start, rate)
  do round = 1, rounds
    call MPI_Irecv(received, 1, MPI_INTEGER, 0, 7, MPI_COMM_WORLD, request, error)
    call MPI_Send(sent, 1, MPI_INTEGER, 0, 7, MPI_COMM_WORLD, error)
    call MPI_Wait(request, status, error)
  end do
  call system_clock(finish)

  print '(f0.3, a)', 1e9_real64 * (finish - start) / rate / rounds / 3, ' ns per call'
  call MPI_Finalize(error)
end program
