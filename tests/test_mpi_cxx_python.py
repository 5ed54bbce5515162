"""MPI programs in C++ and in Python."""
import pytest

from harness import PROGRAMS, record
from mpi_traces import messages, parse_messages, trace_program


def test_cxx(mpi):
    trace = trace_program(mpi, "objects.cpp", 2, "-O0")
    assert messages(trace) == parse_messages("0>1:1:3 0>1:2:24")
    assert trace.calls() == {"MPI_Init_thread": 2, "MPI_Comm_rank": 2, "MPI_Isend": 2,
                             "MPI_Irecv": 2, "MPI_Wait": 4, "MPI_Barrier": 2, "MPI_Finalize": 2}
    lines = (PROGRAMS / "mpi" / "objects.cpp").read_text().splitlines()
    for span in trace.dump("spans"):
        assert f"{span['name']}(" in lines[int(span["site"].split("objects.cpp:")[1]) - 1]
        assert span["unfinished"] == "0"
    assert {row["tag"]: row["receive_done_thread"] for row in trace.dump("messages")} == {
        "1": "1", "2": "0"}


def test_mpi4py_buffers_and_pickles(mpi):
    if not mpi.python():
        pytest.skip("Debian builds mpi4py for Open MPI only")
    trace = record(*mpi.launcher(2), mpi.python(), PROGRAMS / "mpi" / "buffers_and_pickles.py")
    assert trace.info()["complete"]
    assert messages(trace) == parse_messages(trace.output)
    assert {row["communicator_name"] for row in trace.dump("messages")} == {"python"}
    assert sorted((row["instance"], row["name"].removesuffix("_c"))
                  for row in trace.dump("collectives")) == [
        ("0", "MPI_Allgather")] * 2 + [("1", "MPI_Allgatherv")] * 2
