! gfortran 12 gives these calls no line of their own when MPI's module has their interfaces.
program lineless
  use mpi_f08
  implicit none
  interface
    subroutine elsewhere()
    end subroutine
  end interface
  type(MPI_Comm) :: copy
  integer :: ierr, rank

  call MPI_Init(ierr)
  call MPI_Comm_dup(MPI_COMM_WORLD, copy, ierr)
  ! call MPI_Comm_rank(copy, rank, ierr)
  if (ierr == 0) then
    CALL mpi_comm_rank(copy, &
                       rank, ierr)
  end if
  call MPI_Barrier(copy, ierr)
  call MPI_Barrier(copy, ierr)
  call MPI_Finalize(ierr)
  if (ierr /= 0) stop 1
end program
