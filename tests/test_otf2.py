"""Reading OTF2: archives with right values, damaged ones, and those of Score-P and EZTrace."""
import ctypes
import gzip
import json
import os
import re
import shutil
import struct
from pathlib import Path

import pytest

import otf2_archives as otf2
from harness import MPIS, SHARED, WEFT, Trace, run, weft
from otf2_archives import NONE, Archive, array

pytestmark = pytest.mark.skipif(not otf2.LIBRARY, reason="the OTF2 library is not installed")
TRACES = SHARED / "traces" / "otf2"
needs_shared = pytest.mark.skipif(not TRACES.is_dir(), reason="../shared/traces is absent")
BEGIN = ("MpiCollectiveBegin",)


def rows(path, kind, columns, *options):
    listed = json.loads(weft("dump", kind, "--json", *options, path).stdout)
    return [tuple(row[column] for column in columns.split()) for row in listed]


def checked(archive):
    path = archive.close()
    weft("check", path)
    return path


def warnings(path):
    return "\n".join(Trace(path).info()["warnings"])


def bits(value, code="d"):
    return int.from_bytes(struct.pack(f"<{code}", value), "little")


def test_messages_pair_in_the_order_of_posting_and_last_as_long_as_their_calls():
    archive = Archive()
    a, b = archive.ranks
    a.call(10, 20, "MPI_Isend", ("MpiIsend", 1, 0, 7, 100, 1))
    a.call(22, 24, "MPI_Isend", ("MpiIsend", 1, 0, 7, 999, 2))
    a.call(26, 28, "MPI_Wait", ("MpiRequestCancelled", 2))
    a.call(30, 40, "MPI_Send", ("MpiSend", 1, 0, 7, 200))
    a.call(50, 60, "MPI_Wait", ("MpiIsendComplete", 1))
    a.call(62, 64, "MPI_Send", ("MpiSend", NONE - 1, 0, 7, 1))
    b.call(0, 2, "MPI_Irecv", ("MpiIrecvRequest", 5))
    b.call(4, 6, "MPI_Irecv", ("MpiIrecvRequest", 6))
    b.call(8, 70, "MPI_Recv", ("MpiRecv", 0, 0, 7, 200))
    b.call(80, 90, "MPI_Waitall", ("MpiRequestCancelled", 5), ("MpiIrecv", 0, 0, 7, 100, 6))
    path = checked(archive)
    assert rows(path, "messages", "sender receiver tag bytes send_ns receive_ns send_post_span "
                "send_done_span receive_post_span receive_done_span") == [
        (0, 1, 7, 100, 10, 90, 0, 4, 1, 3), (0, 1, 7, 200, 30, 70, 3, 3, 2, 2)]
    assert not rows(path, "messages", "tag", "--unmatched") and not warnings(path)


def test_a_receive_that_stays_open_for_long_keeps_its_turn():
    archive, count = Archive(), 34000
    a, b = archive.ranks
    b.put(0, "MpiIrecvRequest", 1)
    for i in range(count):
        a.put(i, "MpiSend", 1, 0, 0, i)
        if i > 0:
            b.put(i, "MpiRecv", 0, 0, 0, i)
    b.put(count, "MpiIrecv", 0, 0, 0, 0, 1)
    path = checked(archive)
    assert Trace(path).info()["messages"] == count
    assert rows(path, "messages", "bytes receive_ns", "--to", "1ns") == [(0, count), (1, 1)]


def test_receives_behind_one_whose_completion_was_not_recorded_are_not_guessed():
    archive = Archive()
    a, b = archive.ranks
    for time in 1, 2, 3, 4:
        a.put(time, "MpiSend", 1, 0, 0, 8)
    b.put(5, "MpiRecv", 0, 0, 0, 8).put(6, "MpiIrecvRequest", 1).put(7, "MpiIrecvRequest", 1)
    b.put(8, "MpiIrecv", 0, 0, 0, 8, 1).put(9, "MpiRecv", 0, 0, 0, 8)
    path = checked(archive)
    assert rows(path, "messages", "send_ns receive_ns") == [(1, 5)]
    assert "not seen to complete: 1" in warnings(path)


def test_threads_share_requests_and_channels():
    archive = Archive()
    (a, b), helper = archive.ranks, archive.thread(1)
    a.call(1, 2, "MPI_Send", ("MpiSend", 1, 0, 0, 1))
    a.call(3, 4, "MPI_Send", ("MpiSend", 1, 0, 0, 2))
    helper.call(10, 12, "MPI_Irecv", ("MpiIrecvRequest", 1))
    b.call(14, 16, "MPI_Recv", ("MpiRecv", 0, 0, 0, 2))
    b.call(20, 22, "MPI_Wait", ("MpiIrecv", 0, 0, 0, 1, 1))
    assert rows(checked(archive), "messages", "bytes receive_post_thread receive_done_thread") == [
        (1, 1, 0), (2, 0, 0)]


def test_ranks_are_translated_in_every_kind_of_communicator():
    archive = Archive(3)
    a, b, c = archive.ranks
    backwards = archive.communicator("backwards", archive.group([2, 1, 0]))
    worldly = archive.communicator("worldly", archive.group([2, 0], flags=1))
    alone = archive.communicator("MPI_COMM_SELF", archive.group([], otf2.SELF), NONE)
    bridge = archive.define("InterComm", "bridge", archive.group([0, 1]), archive.group([2]), 0, 0)
    a.put(1, "MpiSend", 0, backwards, 1, 8).put(2, "MpiSend", 2, worldly, 2, 8)
    c.put(5, "MpiRecv", 2, backwards, 1, 8).put(6, "MpiRecv", 0, worldly, 2, 8)
    b.put(3, "MpiSend", 0, bridge, 3, 8).put(4, "MpiSend", 0, alone, 4, 8)
    b.put(8, "MpiRecv", 0, alone, 4, 8)
    c.put(7, "MpiRecv", 1, bridge, 3, 8)
    for member, root in (a, NONE - 2), (b, NONE - 1), (c, 1):
        member.call(10, 20, "MPI_Bcast", BEGIN,
                    ("MpiCollectiveEnd", otf2.BCAST, bridge, root, 4, 4))
    path = checked(archive)
    assert rows(path, "messages", "sender receiver communicator_name") == [
        (0, 2, "backwards"), (0, 2, "worldly"), (1, 2, "bridge"), (1, 1, "MPI_COMM_SELF")]
    assert sorted(rows(path, "collectives", "rank root_world_rank")) == [(0, None), (1, 1), (2, 1)]


def test_collectives_are_numbered_in_the_order_of_posting():
    archive = Archive()
    barrier = BEGIN, ("MpiCollectiveEnd", otf2.BARRIER, 0, 0, 0, 0)
    done = ("NonBlockingCollectiveComplete", otf2.ALLREDUCE, 0, NONE, 8, 8, 3)
    a, b = archive.ranks
    a.call(0, 2, "MPI_Comm_create_group", BEGIN,
           ("MpiCollectiveEnd", otf2.CREATE_HANDLE, 0, NONE, 0, 0))
    for member in a, b:
        member.call(10, 12, "MPI_Iallreduce", ("NonBlockingCollectiveRequest", 3))
    a.call(20, 50, "MPI_Barrier", *barrier).call(60, 62, "MPI_Wait", done)
    b.call(20, 22, "MPI_Wait", done).call(30, 50, "MPI_Barrier", *barrier)
    found = rows(checked(archive), "collectives", "instance rank name start_ns end_ns root")
    assert sorted(found) == [
        (0, 0, "MPI_Iallreduce", 10, 62, None), (0, 1, "MPI_Iallreduce", 10, 22, None),
        (1, 0, "MPI_Barrier", 20, 50, None), (1, 1, "MPI_Barrier", 30, 50, None)]


def test_one_sided_calls_and_io_have_wefts_attributes():
    archive = Archive()
    window = archive.define("RmaWin", "w", archive.communicator("c", archive.group([1, 0])), 0)
    handle = archive.define("IoHandle", "fd", archive.define("IoRegularFile", "/a/b", 0), 0, 0,
                            NONE, NONE)
    a = archive.ranks[0]
    a.call(0, 2, "MPI_Win_fence", ("RmaCollectiveBegin",),
           ("RmaCollectiveEnd", otf2.BARRIER, 3, window, NONE, 0, 0))
    a.call(4, 6, "MPI_Put", ("RmaPut", window, 0, 64, 1))
    a.call(8, 10, "MPI_Win_lock", ("RmaRequestLock", window, 0, 0, 0),
           ("RmaAcquireLock", window, 0, 0, 0))
    a.call(12, 14, "MPI_Fetch_and_op", ("RmaAtomic", window, 0, 0, 4, 8, 2))
    a.call(16, 18, "MPI_Win_unlock", ("RmaReleaseLock", window, 0, 0))
    a.call(20, 22, "aio_write", ("IoOperationBegin", handle, 1, 1, 100, 9))
    a.call(24, 26, "aio_return", ("IoOperationComplete", handle, 90, 9))
    a.put(30, "IoOperationBegin", handle, 0, 0, 10, 9).put(31, "IoOperationComplete", handle, 5, 9)
    path = checked(archive)
    locked = {"window": 0, "target": 1, "epoch": 2}
    assert [row[0] for row in rows(path, "spans", "attributes")] == [
        {"window": 0, "epoch": 1}, {**locked, "epoch": 1, "bytes_put": 64, "bytes_got": 0}, locked,
        {**locked, "bytes_put": 4, "bytes_got": 8}, locked,
        {"file": "/a/b", "bytes_written": 90}, {}]
    assert rows(path, "events", "name attributes") == [
        ("file read", {"file": "/a/b", "bytes_read": 5})]


def test_attributes_parameters_and_sites():
    archive = Archive(1)
    values = {"small": (otf2.INT16, 2**16 - 3, -3), "big": (otf2.UINT64, 2**63 + 1, 2**63 + 1),
              "real": (otf2.FLOAT, bits(1.5, "f"), 1.5),
              "text": (otf2.STRING, archive.string('a "b"\n'), 'a "b"\n'),
              "caller": (otf2.REGION, archive.region("loop", "main.c", 12), "loop")}
    attributes = [(archive.define("Attribute", name, "", kind), kind, raw)
                  for name, (kind, raw, _) in values.items()]
    site = (archive.define("Attribute", "at", "", otf2.SOURCE), otf2.SOURCE,
            archive.define("SourceCodeLocation", "solve.c", 40))
    outer = archive.define("CallingContext", archive.region("main"), site[2], NONE)
    inner = archive.define("CallingContext", archive.region("kernel"), NONE, outer)
    step = archive.define("Parameter", "step", 1)
    a = archive.ranks[0]
    a.put(0, "ProgramBegin", archive.string("app"), 1,
          array(ctypes.c_uint32, [archive.string("-v")]))
    a.enter(1, "loop", attributes=attributes[:3]).put(2, "ParameterInt", step, 4)
    a.enter(3, "MPI_Send", attributes=[site]).leave(4, "MPI_Send")
    a.put(5, "CallingContextEnter", inner, 1).put(6, "CallingContextLeave", inner)
    a.put(7, "CallingContextSample", outer, 1, 0).leave(8, "loop", attributes=attributes[3:])
    path = checked(archive)
    assert rows(path, "spans", "name site function attributes") == [
        ("loop", "main.c:12", None, {"step": 4, **{name: v[2] for name, v in values.items()}}),
        ("MPI_Send", "solve.c:40", "main", {}), ("kernel", "solve.c:40", "main", {})]
    assert rows(path, "events", "name site") == [("program begin", None), ("main", "solve.c:40")]
    assert Trace(path).info()["command"] == "app -v"


def test_metrics_go_to_their_scope():
    archive = Archive(1)
    members = [archive.define("MetricMember", "cycles", "", 1, 0, otf2.UINT64, 1, 0, "#"),
               archive.define("MetricMember", "power", "", 0, 17, otf2.DOUBLE, 1, -3, "W")]
    both = archive.define("MetricClass", 2, array(ctypes.c_uint32, members), 0, 2)
    sensor = archive.thread(0, kind=3)
    of_host = archive.define("MetricInstance", both, sensor.number, 2, 0)
    types = array(ctypes.c_uint8, [otf2.UINT64, otf2.DOUBLE])
    archive.ranks[0].put(1, "Metric", both, 2, types, array(ctypes.c_uint64, [2**60 + 1, bits(.5)]))
    sensor.put(9, "Metric", of_host, 2, types, array(ctypes.c_uint64, [3, bits(2.5)]))
    assert sorted(rows(checked(archive), "counters", "time_ns name rank value unit")) == [
        (1, "cycles", 0, 2**60 + 1, None), (1, "power", 0, .5, "10^-3 W"),
        (9, "cycles", None, 3, None), (9, "power", None, 2.5, "10^-3 W")]


def test_a_suspended_task_goes_on_in_a_span_of_its_own():
    archive = Archive(1)
    a = archive.ranks[0]
    a.put(0, "ThreadFork", otf2.OPENMP, 2).put(0, "ThreadTeamBegin", 9).enter(1, "barrier")
    a.put(2, "ThreadTaskSwitch", 9, 0, 1).enter(2, "task").put(3, "ThreadTaskSwitch", 9, 0, 0)
    a.call(4, 6, "set_lock", ("ThreadAcquireLock", otf2.OPENMP, 5, 1))
    a.put(7, "ThreadTaskSwitch", 9, 0, 1).leave(8, "task").put(8, "ThreadTaskComplete", 9, 0, 1)
    a.put(8, "ThreadTaskSwitch", 9, 0, 0).leave(9, "barrier").put(9, "ThreadTeamEnd", 9)
    path = checked(archive)
    assert rows(path, "spans", "name start_ns end_ns depth attributes") == [
        ("barrier", 1, 9, 0, {}), ("task", 2, 3, 1, {}),
        ("set_lock", 4, 6, 1, {"lock": 5, "acquisition": 1}), ("task", 7, 8, 1, {})]
    assert rows(path, "events", "name attributes")[0] == ("thread fork", {"threads": 2})
    assert not warnings(path)


def test_measurement_off_is_a_gap_over_which_regions_need_not_nest():
    archive = Archive(1)
    a = archive.ranks[0]
    a.enter(0, "main").enter(1, "lost end").put(2, "MeasurementOnOff", 2)
    a.put(7, "MeasurementOnOff", 1).leave(8, "lost start").leave(9, "main")
    path = checked(archive)
    assert rows(path, "spans", "name end_ns unfinished") == [
        ("main", 9, False), ("lost end", 9, True)]
    weft("convert", path, "copy.otf2")
    printed = run("otf2-print", "copy.otf2").stdout
    assert re.findall(r"ON_OFF +\d+ +(\d+) +Mode: (\w+)", printed) == [("2", "OFF"), ("7", "ON")]
    assert "not seen to be entered, skipped: 1" in warnings(path)


@pytest.mark.parametrize("unseen, paired", [
    (({2}, {2}), [0, 1, 3, 4]), (({2}, set()), [0, 1]), ((set(), {2}), [0, 1]),
    (({1}, {3}), [0]), (({0, 1}, {0}), [])])
@pytest.mark.parametrize("transfer", ["message", "collective"])
def test_what_follows_a_pause_is_joined_only_if_all_ranks_paused_alike(unseen, paired, transfer):
    archive = Archive()
    for rank, location in enumerate(archive.ranks):
        records = [(("MpiSend", "MpiRecv")[rank], 1 - rank, 0, 0, 8)] if transfer == "message" \
            else [BEGIN, ("MpiCollectiveEnd", otf2.BARRIER, 0, NONE, 0, 0)]
        for step in range(5):
            if step in unseen[rank]:
                location.put(10 * step, "MeasurementOnOff", 2)
                location.put(10 * step + 9, "MeasurementOnOff", 1)
            else:
                location.call(10 * step, 10 * step + 8, "MPI_Call", *records)
    path = archive.close()
    if transfer == "message":
        found = rows(path, "messages", "send_ns receive_ns")
    else:
        calls = rows(path, "collectives", "rank instance start_ns end_ns")
        found = [(a[2], b[3]) for a in calls for b in calls
                 if a[0] < b[0] and a[1] == b[1] >= 0]
    assert sorted(found) == [(10 * step, 10 * step + 8) for step in paired]
    assert ("not off alike" in warnings(path)) == (unseen[0] != unseen[1])


def test_a_pause_told_by_the_main_thread_holds_for_the_thread_that_sends():
    archive = Archive()
    (a, b), sender = archive.ranks, archive.thread(0)
    a.put(3, "MeasurementOnOff", 2).put(6, "MeasurementOnOff", 1)
    for time in 1, 7:
        sender.put(time, "MpiSend", 1, 0, 0, 8)
    for time in 2, 8, 9:
        b.put(time, "MpiRecv", 0, 0, 0, 8)
    assert rows(archive.close(), "messages", "send_ns receive_ns") == [(1, 2)]


def test_taus_calls_are_named_as_in_c_and_only_they_are_mpi():
    archive, main = Archive(), "main [{ring_mpi.c} {3,0}]"
    archive.ids["region", main] = archive.define("Region", main, main, "", 1, otf2.MPI, 0, "", 0, 0)
    a, b = archive.ranks
    a.enter(0, ".TAU application").call(1, 9, main, ("MpiSend", 1, 0, 0, 8))
    a.leave(10, ".TAU application")
    b.call(2, 12, "MPI_Recv()  ", ("MpiRecv", 0, 0, 0, 8))
    assert rows(checked(archive), "messages", "send_post_call receive_done_call") == [
        (None, "MPI_Recv")]


@pytest.mark.parametrize("resolution", [1, 10**6, 2095197216, 10**12 + 39])
def test_ticks_become_nanoseconds_exactly(resolution):
    offset, ticks = 7397466976977800, [0, 1, resolution, 86400 * 30 * resolution + 12345]
    archive = Archive(1, resolution, offset)
    for tick in ticks:
        archive.ranks[0].call(offset + tick, offset + tick, "x")
    assert rows(checked(archive), "spans", "start_ns") == [
        (tick * 10**9 // resolution,) for tick in ticks]


def mapped():
    archive = Archive()
    archive.ranks[0].call(0, 10, "first").call(20, 30, "second")
    b = archive.ranks[1]
    b.map(3, [1, 0])
    b.offset(0, 100)
    b.offset(1000, 200)
    b.call(0, 500, "first")
    return archive.close()


def test_mapping_tables_and_clock_offsets_apply():
    assert rows(mapped(), "spans", "name start_ns end_ns", "--ranks", "1") == [("second", 100, 650)]


def test_events_without_their_mapping_table_are_not_misnamed():
    path = mapped()
    os.truncate("t/1.def", 22)
    assert rows(path, "spans", "rank") == [(0,), (0,)]
    assert "local definitions are missing or damaged (first: t/1.def" in warnings(path)


def test_an_event_file_that_is_cut_anywhere_gives_its_whole_records():
    archive, count = Archive(1), 25000
    for i in range(count):
        archive.ranks[0].call(2 * i, 2 * i + 1, "x")
    path, counts = archive.close(), []
    size = os.path.getsize("t/0.evt")
    for cut in size - 2, 2 * otf2.CHUNK + 10, otf2.CHUNK + 500, otf2.CHUNK, 45, 30, 25, 0:
        os.truncate("t/0.evt", cut)
        info = Trace(path).info()
        assert not info["complete"] and "cut short (first: t/0.evt" in info["warnings"][0]
        assert info["duration_ns"] in (max(2 * info["spans"] - 2, 0), 2 * info["spans"] - 1)
        counts.append(info["spans"])
    assert counts == sorted(counts, reverse=True) and counts[0] == count
    assert counts[-4:] == [1, 1, 0, 0]


def test_a_value_of_an_unknown_type_does_not_end_the_process():
    archive = Archive(1)
    attribute = (archive.define("Attribute", "a", "", otf2.UINT8), otf2.UINT8, 0xAB)
    archive.ranks[0].call(0, 1, "sound").enter(2, "damaged", attributes=[attribute])
    path, events = archive.close(), Path("t/0.evt")
    events.write_bytes(events.read_bytes().replace(b"\x01\xab", b"\x63\xab"))
    assert rows(path, "spans", "name") == [("sound",)]
    assert "damaged event file" in warnings(path)


def test_undefined_references_are_counted():
    archive = Archive(1)
    archive.ranks[0].put(0, "Enter", 77).put(1, "MpiSend", 5, 66, 0, 8).put(2, "Leave", 77)
    path = archive.close()
    assert rows(path, "spans", "name") == [("undefined region",)]
    assert Trace(path).info()["unmatched_sends"] == 1 and "trace lacks: 2" in warnings(path)


def patch(path, offset, data):
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(data)


@pytest.mark.parametrize("spoil, opened, message", [
    (lambda: os.remove("t.def"), "t.otf2", "t.def is missing"),
    (lambda: os.truncate("t.def", 60), "t.otf2", "the definitions are cut short"),
    (lambda: os.truncate("t.otf2", 30), "t.otf2", "anchor file is cut short"),
    (lambda: patch("t.otf2", 28, b"\2"), "t.otf2", "SIONlib"),
    (lambda: patch("t.otf2", 12, bytes(8)), "t.otf2", "impossible size"),
    (lambda: patch("t.otf2", 8, b"\x63"), "t.otf2", "cannot read t.otf2: "),
    (lambda: patch("t/0.evt", 19, struct.pack("<Q", 2**62 + 9)), "t.otf2", "0.evt: record 1: the"),
    (lambda: os.rename("t.otf2", "t.bin"), "t.bin", "must be a plain file NAME.otf2"),
    (lambda: Path("t.gz").write_bytes(gzip.compress(Path("t.otf2").read_bytes())), "t.gz", "plain"),
    (lambda: None, "t/0.evt", "one part of an OTF2 archive"),
])
def test_errors_are_one_line_and_leave_no_output(spoil, opened, message):
    mapped()
    spoil()
    errors = weft("convert", opened, "out.weft", status=1).stderr
    assert message in errors and errors.count("\n") == 1 and not os.path.exists("out.weft")


def test_limits():
    archive = Archive(1, resolution=0)
    assert "resolution" in weft("info", archive.close(), status=1).stderr
    path = otf2.repeat(Archive(1, name="deep"), b"\x0c\x00", 9)
    assert "nested more than 262144 deep" in weft("info", path, status=1).stderr


def test_many_threads_need_few_files():
    archive = Archive(1)
    for i in range(60):
        archive.thread(0).put(i, "MpiSend", 0, 0, i, 8).put(100, "MpiRecv", 0, 0, 59 - i, 8)
    done = run("prlimit", "--nofile=24", WEFT, "info", "--json", archive.close())
    assert json.loads(done.stdout)["messages"] == 60


@needs_shared
@pytest.mark.parametrize("name, spans, messages, samples", [
    ("scorep7-pingpong", 42, 16, 0), ("scorep7-pingpong-papi", 42, 16, 252),
    ("scorep3-stencil4d-32", 1251, 512, 0)])
def test_score_p(name, spans, messages, samples):
    info = Trace(TRACES / name).info()
    assert (info["format"], info["complete"]) == ("otf2", True)
    assert (info["spans"], info["messages"], info["counter_samples"]) == (spans, messages, samples)
    weft("check", TRACES / name)


@needs_shared
def test_score_p_with_most_event_files_missing():
    shutil.unpack_archive(TRACES / "scorep1-btmz-rank0.tar.gz")
    info = Trace("scorep1-btmz-rank0").info()
    assert (info["spans"], info["unmatched_sends"]) == (103484 + 3 * 73465, 1407)
    assert not info["complete"] and "28 of 32 locations have no event file" in info["warnings"][0]


@pytest.mark.skipif(not shutil.which("eztrace"), reason="EZTrace is not installed")
def test_eztrace():
    mpi = MPIS["openmpi"]
    run(*mpi.launcher(2), "eztrace", "-t", "openmpi", mpi.compile("otf2/exchange.c"))
    path = "exchange_trace"
    assert sorted(rows(path, "messages", "sender receiver tag bytes receive_done_call")) == [
        (0, 1, 1, 12, "MPI_Recv"), (1, 0, 2, 4, "MPI_Recv")]
    assert sorted(rows(path, "collectives", "rank name instance root_world_rank")) == [
        (0, "MPI_Bcast", 0, 1), (1, "MPI_Bcast", 0, 1)]


@pytest.mark.skipif(not shutil.which("eztrace"), reason="EZTrace is not installed")
def test_eztrace_on_fortran():
    mpi = MPIS["openmpi"]
    run(*mpi.launcher(2), "eztrace", "-t", "openmpi", mpi.compile("otf2/overlap.f90"))
    path = "overlap_trace"
    assert rows(path, "messages", "sender bytes send_post_call send_done_call receive_done_call") \
        == [(0, 12, "MPI_Isend", "MPI_Wait", "MPI_Recv")]
    assert sorted(rows(path, "collectives", "name rank instance")) == [
        ("MPI_Barrier", 0, -1), ("MPI_Barrier", 1, -1),
        ("MPI_Bcast", 0, 0), ("MPI_Bcast", 1, 0)]
    assert "count time from different moments" in warnings(path)
