"""The MPI probe's point-to-point events, judged by the messages that they pair into."""
from collections import Counter

import pytest

from harness import MPIS, PROGRAMS, ROOT, record, run, weft
from mpi_traces import is_mpi4, messages, parse_messages, trace_program

# Program: ranks, messages as sender>receiver:tag:bytes[*times], calls.
CASES = {
    "cancel.c": (
        2, "0>1:1:16 0>1:2:4",
        dict(Ssend=1, Send=1, Recv=1, Irecv=4, Cancel=4, Wait=4)),
    "comm_reuse.c": (
        3, "0>1:0:4 2>0:1:8 1>2:2:12 0>1:3:16 2>0:4:20 1>2:5:24",
        dict(Comm_split=18, Comm_free=18, Send=6, Recv=6)),
    "datatypes.c": (
        2, "0>1:1:32 0>1:2:48 0>1:3:20 0>1:4:0",
        dict(Isend=1, Irecv=1, Wait=2, Send=3, Recv=3)),
    "ignored_args.c": (
        3, "",
        dict(Allgather=3, Gatherv=3, Scatter=3, Alltoallv=3)),
    "intercomm.c": (
        3, "1>2:1:4 1>0:2:8 2>1:3:12 0>1:4:16",
        dict(Intercomm_create=3, Send=4, Recv=4, Bcast=3)),
    "persistent.c": (
        2, "0>1:5:32*5 1>0:6:64*5",
        dict(Send_init=4, Recv_init=2, Startall=6, Start=8, Waitall=12, Request_free=6)),
    "proc_null.c": (
        3, "0>1:1:16 1>2:1:16 1>0:2:8 2>1:2:8",
        dict(Sendrecv=3, Isend=3, Irecv=3, Waitall=3, Send=3, Recv=3)),
    "request_reuse.c": (
        2, "0>1:1:4 0>1:2:8 0>1:3:12 0>1:4:16 0>1:5:20 0>1:6:24 0>1:7:28 0>1:8:32 0>1:9:36 "
        "0>1:10:40 0>1:11:44 0>1:12:48",
        dict(Isend=12, Irecv=12, Wait=24)),
    "thread_multiple.c": (
        2, "0>1:1:4*100 0>1:2:8*100 0>1:3:12*100",
        dict(Isend=300, Wait=300, Recv=300)),
    "wildcard_recv.c": (
        3, "1>0:10:4 1>0:11:12 1>0:12:20 1>0:13:28 2>0:20:8 2>0:21:16 2>0:22:24 2>0:23:32",
        dict(Send=8, Recv=4, Irecv=4, Waitall=1)),
    "fortran_sentinels.f90": (
        2, "0>1:1:12 0>1:2:8 1>0:2:8 0>1:3:4",
        dict(Allreduce=2, Send=2, Recv=2, Isend=2, Irecv=2, Waitall=2)),
    "python_late_load.py": (
        2, "0>1:1:64 1>0:2:6",
        dict(Send=2, Recv=1, Mprobe=1, Mrecv=1, Allreduce=2)),
}


def check_case(trace, name):
    _, expected, calls = CASES[name]
    assert trace.output == "ok\n"
    assert messages(trace) == parse_messages(expected)
    counted = trace.calls()
    assert {call: counted.get(f"MPI_{call}") for call in calls} == calls


@pytest.mark.parametrize("name", [name for name in CASES if not name.endswith(".py")])
def test_case(mpi, name):
    check_case(trace_program(mpi, f"cases/{name}", CASES[name][0]), name)


def test_python_loads_mpi_late():
    name = "python_late_load.py"
    script = PROGRAMS / "mpi" / "cases" / name
    mpi = MPIS["openmpi"]
    check_case(record(*mpi.launcher(2), mpi.python(), script), name)


def test_every_wait_and_test_form(mpi):
    trace = trace_program(mpi, "completions.c", 2)
    last = 8 * (3 + 3 + 40 + 40)
    assert messages(trace) == Counter((0, 1, tag, tag) for tag in range(1, last + 1))
    ends = {}
    for span in trace.dump("spans"):
        if span["rank"] == "1" and span["name"].startswith(("MPI_Wait", "MPI_Test")):
            ends[span["end_ns"]] = span["name"]
    forms = "Wait Test Waitany Testany Waitsome Testsome Waitall Testall".split()
    assert Counter(ends[row["receive_ns"]] for row in trace.dump("messages")) == {
        f"MPI_{form}": last // 8 for form in forms}


def test_every_send_mode(mpi):
    forth = [*range(1, 17), *([17, 18, 19, 20, 20] if is_mpi4(mpi) else [])]
    back = [15, 16, *([17, 18] if is_mpi4(mpi) else [])]
    assert messages(trace_program(mpi, "modes.c", 2)) == Counter(
        [(0, 1, tag, 4 * tag) for tag in forth] + [(1, 0, tag, 4 * tag) for tag in back])


def test_mpichs_unset_isendrecv_status_is_warned_of():
    trace = trace_program(MPIS["mpich"], "modes.c", 2, "-DEXCHANGE_TAG=MPI_ANY_TAG")
    assert any("MPI_Isendrecv with a wildcard" in text for text in trace.info()["warnings"])


def test_calls_fail_as_they_do_untraced(mpi):
    if (mpi.name, mpi.major_version()) == ("mpich", 5):
        pytest.skip("MPICH 5 crashes on these calls even untraced")
    trace = trace_program(mpi, "failures.c", 1)
    assert trace.output.count("class 0,") == 1
    assert messages(trace) == parse_messages("0>0:1:8*3 0>0:1:4 0>0:1:12")
    assert [row["name"] for row in trace.dump("collectives")] == ["MPI_Barrier"]
    if mpi.major_version() == 5:
        pytest.xfail("Open MPI 5 reports a truncation in MPI_Waitall only when given statuses")
    assert trace.output == run(*mpi.launcher(1), "./failures").stdout


def test_status_fields_agree_with_the_library(mpi):
    program = mpi.compile("mpi/status_fields.c", f"-I{ROOT}/src")
    assert run(*mpi.launcher(1), program).stdout == "ok\n"


def test_a_pause_does_not_spoil_pairing(mpi):
    trace = trace_program(mpi, "paused.c", 2)
    received = [row["end_ns"] for row in trace.dump("spans") if row["name"] == "MPI_Recv"]
    sizes = {row["receive_ns"]: int(row["bytes"]) for row in trace.dump("messages")}
    assert [sizes[end] for end in received] == [4, 12, 16]
    assert trace.calls() == {"MPI_Init": 2, "MPI_Comm_rank": 2, "MPI_Pcontrol": 6, "MPI_Send": 4,
                             "MPI_Recv": 3, "MPI_Barrier": 2, "MPI_Finalize": 2}


def test_sizes_over_2_gib(mpi):
    trace = trace_program(mpi, "huge.c", 2)
    assert messages(trace) == {(0, 1, 0, 2049 << 20): 1}
    assert [int(row["bytes_sent"]) for row in trace.dump("collectives")] == [2049 << 20] * 2


def test_thousands_of_requests_at_once(mpi):
    trace = trace_program(mpi, "many_requests.c", 1)
    expected = Counter({(0, 0, 0, 4): 5000})
    for first_tag, count in [(1000, 5000), (2000, 4999)]:
        expected.update((0, 0, first_tag + i // 7 % 500, i // 50 % 5) for i in range(count))
    assert messages(trace) == expected and not trace.info()["warnings"]
    assert {(row["send_done_call"], row["receive_done_call"]) for row in trace.dump("messages")} \
        == {("MPI_Waitall", "MPI_Waitall")}


def test_threads_that_share_a_channel(mpi):
    trace = trace_program(mpi, "shared_channel.c", 2)
    assert messages(trace) == Counter((0, 1, 0, (thread + i) % 7 + 1)
                                      for thread in range(4) for i in range(3000))
    weft("check", trace.path)
