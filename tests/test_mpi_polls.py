"""Polls that find nothing fold, and keep their count and their own time."""
import pytest

from harness import record, weft
from mpi_traces import messages, parse_messages, trace_program

COUNT, WORKED, WORK_NS = 20000, 50, 200000  # as in polls.c
ROUNDS = {"MPI_Test": 4, "MPI_Testany": 2, "MPI_Testall": 1, "MPI_Testsome": 1, "MPI_Improbe": 1}


def spans_of(trace, name):
    return [{key: int(span[key]) for key in ("start_ns", "end_ns", "busy_ns", "calls")}
            for span in trace.dump("spans") if span["name"] == name]


@pytest.mark.parametrize("buffers", ["mapped", "private"])
def test_polls_fold(mpi, buffers, monkeypatch):
    monkeypatch.setenv("WEFT_BUFFERS", buffers)
    monkeypatch.setenv("OMPI_MCA_mpi_yield_when_idle", "0")
    trace = trace_program(mpi, "polls.c", 1)
    calls = trace.calls()
    times = {row["name"]: int(row["inclusive_ns"]) for row in trace.table("profile")}
    for name, rounds in ROUNDS.items():
        spans = spans_of(trace, name)
        assert calls[name] == sum(span["calls"] for span in spans) == rounds * COUNT
        assert len(spans) < COUNT / 4
        assert times[name] == sum(span["busy_ns"] for span in spans) > 0
        assert times[name] < sum(span["end_ns"] - span["start_ns"] for span in spans)
    assert calls["MPI_Request_get_status"] > COUNT

    weft("check", trace.path)

    worked = spans_of(trace, "MPI_Iprobe")
    assert [span["calls"] for span in worked] == [1] * WORKED
    assert all(after["start_ns"] - before["end_ns"] >= WORK_NS
               for before, after in zip(worked, worked[1:]))

    assert messages(trace) == parse_messages("0>0:5:4")
    assert trace.dump("messages")[0]["receive_done_call"] == "MPI_Request_get_status"


def test_a_crash_keeps_the_count(mpi):
    trace = record(*mpi.launcher(1), mpi.compile("mpi/polls.c"), "crash", status=None)
    assert trace.calls()["MPI_Iprobe"] == WORKED + COUNT // 2 + 1
