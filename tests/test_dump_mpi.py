"""What `weft dump` shows of windows, files, communicators, jobs and folded polls."""
import json
import re

from harness import Trace, record, weft
from journals import (ACCESS, ANY, CALL, COMMUNICATOR, ENTER, FILE, IO, LEAVE, POLLS, SPAWNED,
                      SPAWNER, STATUS, STAY, SYNC, WINDOW, WORLD_HANDLE, Process, pair,
                      write_folder)

DERIVED, FENCE, WRITE = 2, 0, 2
SUBSET, BRIDGE, WINDOW_HANDLE, FILE_HANDLE = 4, 5, 6, 7


def rows(path, kind, *options):
    return json.loads(weft("dump", kind, "--json", *options, path).stdout)


def attributes(path, name):
    """As JSON and as CSV, which has the text's spelling."""
    return next((row["attributes"], plain["attributes"]) for row, plain
                in zip(rows(path, "spans"), Trace(path).dump("spans")) if row["name"] == name)


def call(process, time, name, kind, *words):
    process.main.event(time, kind, ENTER, *words, name=name)
    process.main.event(time + 5, CALL, LEAVE)


def derive(process, time, parent, rank, size):
    process.main.event(time, COMMUNICATOR, STAY, SUBSET, parent, pair(rank, size),
                       pair(0, DERIVED), 0, 0)


def put(process, communicator, target):
    process.main.event(2000, WINDOW, STAY, WINDOW_HANDLE, communicator)
    call(process, 2100, "MPI_Win_fence", SYNC, WINDOW_HANDLE, pair(ANY, FENCE))
    call(process, 2200, "MPI_Put", ACCESS, WINDOW_HANDLE, pair(target, 0), 64, 0)


def reversed_world(ranks, size):
    processes = [Process(rank, size) for rank in ranks]
    for process in processes:
        derive(process, 100, WORLD_HANDLE, size - 1 - process.rank, size)
    return processes


def test_a_target_is_shown_by_its_world_rank():
    processes = reversed_world(range(3), 3)
    put(processes[1], SUBSET, 0)
    assert attributes(write_folder(processes), "MPI_Put") == (
        {"window": 0, "target": 2, "epoch": 1, "bytes_put": 64, "bytes_got": 0},
        "window=0, target=2, epoch=1, bytes_put=64, bytes_got=0")


def test_untraced_members_are_known_only_in_the_world():
    for communicator, target, text in [(WORLD_HANDLE, 2, "2"), (SUBSET, None, "untraced")]:
        processes = reversed_world([0, 4], 5)
        put(processes[0], communicator, 2)
        path = write_folder(processes, f"{communicator}.weft")
        as_json, as_text = attributes(path, "MPI_Put")
        assert as_json["target"] == target and f"target={text}," in as_text
    assert [(row["name"], row["parent"], row["size"], row["members"])
            for row in rows(path, "communicators")] == [
        ("MPI_COMM_WORLD", None, 5, "0-4"), (None, 0, 5, "4,(3 untraced),0")]


def test_a_second_job_is_told_apart():
    parent, child = Process(0, 1), Process(0, 1, job=2, start=200)
    parent.main.communicator(100, 600, "MPI_Comm_spawn", BRIDGE, SPAWNED, 1)
    child.main.communicator(300, 610, "MPI_Init", BRIDGE, SPAWNER, 1)
    parent.main.send(700, 710, 0, on=BRIDGE)
    child.main.receive(700, 800, 0, on=BRIDGE)
    for rank, process in enumerate([parent, child]):
        derive(process, 900, BRIDGE, rank, 2)
    put(parent, SUBSET, 1)
    path = write_folder([parent, child])
    message, = rows(path, "messages")
    assert [message[name] for name in ["sender", "sender_job", "receiver", "receiver_job"]] == \
        [0, 0, 0, 1]
    assert "rank 0 of job 1" in weft("dump", "messages", path).stdout
    assert {(row["members"], row["other_members"]) for row in rows(path, "communicators")} == {
        ("0", None), ("job1:0", None), ("0", "job1:0"), ("0,job1:0", None)}
    as_json, as_text = attributes(path, "MPI_Put")
    assert (as_json["target"], as_json["target_job"]) == (0, 1)
    assert "target=0, target_job=1, epoch=1" in as_text


def test_io_has_its_file_and_the_bytes_moved():
    process = Process(0, 1)
    process.main.event(100, FILE, STAY, FILE_HANDLE, name="out\033.dat")
    process.main.event(200, IO, ENTER, FILE_HANDLE, WRITE, 100, name="MPI_File_write")
    process.main.event(300, STATUS, LEAVE, 0, 96)
    assert attributes(write_folder([process]), "MPI_File_write") == (
        {"file": "out\033.dat", "bytes_written": 96}, "file=out\\x1b.dat, bytes_written=96")


def test_folded_polls_show_their_count_and_busy_time():
    process = Process(0, 1)
    process.main.event(1000, POLLS, ENTER, name="MPI_Test", operands=[25000, 10000, 70])
    process.main.barrier(12000, 12100)
    text = weft("dump", "spans", write_folder([process])).stdout
    assert re.search(r"MPI_Test +0\.000001000 +4\.000 +70 ", text)


def test_calls_are_named_far_from_where_they_were_posted():
    sender, receiver = Process(0, 2), Process(1, 2)
    for tag in range(4):
        start = 100 + tag * 100_000
        receiver.main.post_receive(start, 70 + tag, 0, tag)
        for time in range(start + 10, start + 90_000, 10):
            call(receiver, time, "MPI_Comm_rank", CALL)
    for turn, tag in enumerate([3, 0, 2, 1]):
        time = 500_000 + turn * 100
        sender.main.send(time, time + 10, 1, tag)
        receiver.main.wait(time, time + 50, 70 + tag, 0, tag)
    path = write_folder([sender, receiver])
    assert [(row["receive_post_span"], row["receive_post_call"], row["receive_done_call"])
            for row in rows(path, "messages")] == [
        (1 + tag * 9000, "MPI_Irecv", "MPI_Wait") for tag in [3, 0, 2, 1]]


def test_communicators_of_a_real_run(mpi):
    path = record(*mpi.launcher(3), mpi.compile("cli/ring.c")).path
    listed = [(row["name"], row["members"]) for row in rows(path, "communicators", "--ranks", "1")]
    assert sorted(listed) == [("MPI_COMM_SELF", "1"), ("MPI_COMM_WORLD", "0-2")]
    world = next(row for row in rows(path, "communicators") if row["size"] == 3)
    assert [(row["communicator"], row["instance"], row["done_call"])
            for row in rows(path, "collectives")] == [(world["communicator"], 0, "MPI_Bcast")] * 3
