"""Other languages give the same names as C, the program's own lines, and no calls but its own."""
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from harness import MPIS, PROGRAMS, record, run
from mpi_traces import messages, parse_messages, trace_program

FREE_FORM = ["-cpp", "-ffree-line-length-none"]


def sites(trace, rank="0"):
    """(name, line) of each call, with None for an unknown line."""
    return [(span["name"], int(found[1]) if found else None) for span in trace.dump("spans")
            if span["rank"] == rank for found in [re.search(r"\.(?:f90|cpp):(\d+)$", span["site"])]]


@pytest.mark.parametrize("binding", ["HEADER", "MODULE", "F08"])
def test_fortran(mpi, binding):
    lines = (PROGRAMS / "mpi" / "bindings.f90").read_text().splitlines()
    written = {(found[1], number) for number, line in enumerate(lines, 1)
               for found in [re.search(r"call (MPI_\w+)", line)] if found}
    trace = trace_program(mpi, "bindings.f90", 2, *FREE_FORM, f"-DWITH_{binding}")
    assert trace.output == "ok\n"
    assert Counter(sites(trace)) == Counter(sites(trace, "1")) == Counter(written)
    assert {span["name"] for span in trace.dump("spans") if span["depth"] == "1"} == \
        {"MPI_Comm_test_inter", "MPI_Error_class"}
    assert messages(trace) == parse_messages("0>1:1:12 1>0:1:12 0>1:2:8 1>0:2:8")
    assert {row["communicator_name"] for row in trace.dump("messages")} == {"the copy"}


@pytest.mark.parametrize("source", ["kept", "changed"])
def test_a_fortran_line_is_right_or_absent(mpi, source):
    copy = Path(shutil.copy(PROGRAMS / "mpi" / "lineless.f90", ".")).resolve()
    program = mpi.compile(copy, "-O0")
    if source == "changed":
        copy.write_text("\n" + copy.read_text())
    found = sites(record(*mpi.launcher(1), program))
    right = [("Init", {12}), ("Comm_dup", {13}), ("Comm_rank", {16, 17}), ("Barrier", {19}),
             ("Barrier", {20}), ("Finalize", {21})]
    assert [name for name, _ in found] == [f"MPI_{name}" for name, _ in right]
    for (name, line), (_, lines) in zip(found, right):
        if source == "changed" and name == "MPI_Comm_rank":
            lines |= {15}  # the construct around it, which only the source can tell
        assert line in lines or (line is None and source == "changed")


def test_a_fortran_tool_keeps_working(mpi):
    Path("tool.f90").write_text("""
        subroutine MPI_Barrier(comm, ierr)
          integer :: comm, ierr, size
          call PMPI_Comm_size(comm, size, ierr)
          print '(a, i0)', 'tool: ', size
          call PMPI_Barrier(comm, ierr)
        end subroutine""")
    Path("user.f90").write_text("""include 'mpif.h'
        call MPI_Init(ierr)
        call MPI_Barrier(MPI_COMM_WORLD, ierr)
        call MPI_Finalize(ierr)
        end""")
    tool = mpi.compile(Path("tool.f90").resolve(), "-shared", "-fPIC")
    trace = record(*mpi.launcher(1), mpi.compile(Path("user.f90").resolve(), tool))
    assert trace.output == "tool: 1\n"
    assert sites(trace) == [("MPI_Init", 2), ("MPI_Barrier", 3), ("MPI_Finalize", 4)]


def test_the_cxx_classes(mpi):
    if mpi.name == "openmpi" and mpi.prefix:
        pytest.skip("Open MPI 5 has no C++ classes")
    trace = trace_program(mpi, "classes.cpp", 2)
    assert sites(trace) == [("MPI_Init", 8), ("MPI_Comm_dup", 10), ("MPI_Comm_rank", 12),
                            ("MPI_Send", 13), ("MPI_Finalize", 16)]
    assert messages(trace) == parse_messages("0>1:0:4")


@pytest.mark.parametrize("optimisation", ["-O0", "-O2"])
def test_the_cxx_library_does_not_show_as_it_loads(optimisation):
    Path("plain.cpp").write_text(
        "#include <mpi.h>\nint main() { MPI_Init(0, 0); return MPI_Finalize(); }\n")
    mpi = MPIS["openmpi"]
    trace = record(*mpi.launcher(1), mpi.compile(Path("plain.cpp").resolve(), optimisation))
    assert trace.calls() == {"MPI_Init": 1, "MPI_Finalize": 1}


def test_mpi4py_shows_only_the_scripts_questions():
    mpi = MPIS["openmpi"]
    if mpi.prefix:
        pytest.skip("the calls that it makes differ between versions of mpi4py")
    trace = record(*mpi.launcher(2), mpi.python(), PROGRAMS / "mpi" / "questions.py")
    both = "Init_thread Comm_rank Comm_size Type_get_extent_x Comm_test_inter Gather Bcast Finalize"
    assert trace.calls() == {**{f"MPI_{name}": 2 for name in both.split()},
                             "MPI_Send": 1, "MPI_Mprobe": 1, "MPI_Mrecv": 1}


def test_a_fortran_call_is_not_put_at_the_end_of_its_procedure(mpi):
    Path("ends.f90").write_text("""subroutine step(comm, n)
          use mpi_f08
          type(MPI_Comm) :: comm
          integer :: n, ierr
          real, allocatable :: field(:)
          allocate(field(n))
          call MPI_Barrier(comm, ierr)
          call MPI_Bcast(field, n, MPI_REAL, 0, comm, ierr)
          call MPI_Comm_size(comm, n, ierr)
        end subroutine
        use mpi_f08
        integer :: n = 3
        call MPI_Init()
        call step(MPI_COMM_WORLD, n)
        call MPI_Finalize()
        end""")
    trace = record(*mpi.launcher(1), mpi.compile(Path("ends.f90").resolve(), "-fno-inline"))
    assert sites(trace)[1:4] == [("MPI_Barrier", 7), ("MPI_Bcast", 8), ("MPI_Comm_size", 9)]


def test_fortran_at_the_very_top_of_a_stack(mpi):
    program = mpi.compile("mpi/coroutine.c", "-c")
    trace = record(*mpi.launcher(1), mpi.compile(program.rename(program.with_name("linked.o"))))
    assert messages(trace) == parse_messages("0>0:5:4*32")


def test_a_common_block_with_the_name_of_a_function():
    Path("block.f90").write_text(
        "subroutine fill\ncommon /mpi_comm_size/ n\nn = 4\nprint '(i0)', n\nend\n")
    Path("user.f90").write_text("call fill\nend\n")
    run("gfortran", "-shared", "-fPIC", "block.f90", "-o", "libblock.so")
    run("gfortran", "user.f90", Path("libblock.so").resolve(), "-o", "user")
    assert record("./user").output == "4\n"
