! One program for all three Fortran bindings: -DWITH_HEADER, -DWITH_MODULE or -DWITH_F08.
! Each MPI call stands on one line, and runs once on each of 2 ranks.
#ifdef WITH_F08
#define HANDLE(kind) type(kind)
#else
#define HANDLE(kind) integer
#endif

module binding
#if defined(WITH_F08)
  use mpi_f08
#elif defined(WITH_MODULE)
  use mpi
#endif
  implicit none
#ifdef WITH_HEADER
  include 'mpif.h'
#endif
  integer :: callbacks = 0
contains
  subroutine on_delete(comm, key, value, extra, ierr)
    HANDLE(MPI_Comm) :: comm
    integer :: key, ierr
    integer(MPI_ADDRESS_KIND) :: value, extra
    logical :: inter
    call MPI_Comm_test_inter(MPI_COMM_WORLD, inter, ierr)
    callbacks = callbacks + int(value + extra) + 0 * key
  end subroutine

  subroutine on_error(comm, code)
    HANDLE(MPI_Comm) :: comm
    integer :: code, class, ierr
    call MPI_Error_class(code, class, ierr)
    if (class == MPI_ERR_OTHER .and. comm /= MPI_COMM_NULL) callbacks = callbacks + 10
  end subroutine
end module

program bindings
  use binding
  implicit none
  HANDLE(MPI_Comm) :: copy, ring
  HANDLE(MPI_Request) :: requests(2)
  HANDLE(MPI_Errhandler) :: handler
  integer :: rank, ierr, key, peer, mine(1), gathered(2), place(1), field(6)
  integer, volatile :: outgoing(3), incoming(3)
  integer(MPI_ADDRESS_KIND) :: value, zero = 0, one = 1
  logical :: found

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  peer = 1 - rank
  call MPI_Comm_dup(MPI_COMM_WORLD, copy, ierr)
  call MPI_Comm_set_name(copy, 'the copy', ierr)

  outgoing = rank
  call MPI_Irecv(incoming, 3, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, copy, requests(1), ierr)
  call MPI_Isend(outgoing, 3, MPI_INTEGER, peer, 1, copy, requests(2), ierr)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierr)
  if (any(incoming /= peer)) stop 1

  ! For a section with gaps, a binding may make and free a datatype.
  field = rank
  call MPI_Sendrecv_replace(field(1:6:3), 2, MPI_INTEGER, peer, 2, peer, 2, copy, MPI_STATUS_IGNORE, ierr)
  if (any(field /= [peer, rank, rank, peer, rank, rank])) stop 2

  ! Bindings ask for a size to translate these arrays.
  mine = rank
  call MPI_Gatherv(mine, 1, MPI_INTEGER, gathered, [1, 1], [0, 1], MPI_INTEGER, 0, copy, ierr)
  call MPI_Cart_create(copy, 1, [2], [.true.], .false., ring, ierr)
  call MPI_Cart_coords(ring, rank, 1, place, ierr)
  if (place(1) /= rank) stop 3

  ! Most of these never reach C.
  call MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, key, zero, ierr)
  call MPI_Comm_set_attr(copy, key, one, ierr)
  call MPI_Comm_get_attr(copy, key, value, found, ierr)
  if (.not. found .or. value /= 1) stop 4
  call MPI_Comm_delete_attr(copy, key, ierr)
  call MPI_Comm_create_errhandler(on_error, handler, ierr)
  call MPI_Comm_set_errhandler(copy, handler, ierr)
  call MPI_Comm_call_errhandler(copy, MPI_ERR_OTHER, ierr)
  if (callbacks /= 11) stop 5

  call MPI_Finalize(ierr)
  if (rank == 0) print '(a)', 'ok'
end program
