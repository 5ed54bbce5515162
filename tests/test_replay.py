"""Journals of rare runs are read rightly."""
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from harness import WEFT, Trace, run, weft
from journals import (ACCEPTED, ANY, CALL, COMPLETE, CONNECTED, ENTER, HEADER, LEAVE, PAUSE, POLLS,
                      RESUME, SLOT, SPAWNED, SPAWNER, STAY, Process, pair, write_folder)


def times(trace):
    return [(int(row["send_ns"]), int(row["receive_ns"])) for row in trace.dump("messages")]


def ping_pong(count):
    first, second = Process(0, 2), Process(1, 2)
    for time in range(1000, 1000 * (count + 1), 1000):
        first.main.send(time, time + 100, 1)
        second.main.receive(time, time + 500, 0)
    return first, second


def test_a_handle_reused_before_its_release_is_recorded():
    sender, receiver = Process(0, 2), Process(1, 2)
    waiter = receiver.thread()
    sender.main.send(100, 110, 1, tag=1)
    sender.main.send(200, 210, 1, tag=2)
    receiver.main.post_receive(300, 77, ANY, ANY)
    waiter.event(400, CALL, ENTER, name="MPI_Wait")
    receiver.main.post_receive(500, 77, ANY, ANY)
    receiver.main.wait(600, 700, 77, 0, 2)
    waiter.event(800, COMPLETE, LEAVE, 0, pair(0, 1), 8, operands=[77])
    trace = Trace(write_folder([sender, receiver]))
    assert times(trace) == [(100, 800), (200, 700)]
    assert [row["receive_post_span"] for row in trace.dump("messages")] == ["1", "2"]


def test_nothing_is_paired_after_a_gap():
    sender, receiver = ping_pong(2)
    sender.main.lose(2)
    receiver.main.receive(3000, 3500, 0)
    sender.main.send(4000, 4100, 1)
    receiver.main.receive(4000, 4500, 0)
    trace = Trace(write_folder([sender, receiver]))
    info = trace.info()
    assert times(trace) == [(1000, 1500), (2000, 2500)]
    assert (info["dropped"], info["complete"]) == (2, False)
    assert (info["unmatched_sends"], info["unmatched_receives"]) == (1, 2)
    assert [row["name"] for row in trace.dump("events")] == ["weft: events lost"]


def test_folded_polls_keep_their_count_and_time():
    process = Process(0, 1)
    process.main.event(1000, POLLS, ENTER, name="MPI_Test", operands=[25000, 10000, 70])
    process.main.send(12000, 12100, 0)
    row = next(row for row in Trace(write_folder([process])).table("profile")
               if row["name"] == "MPI_Test")
    assert (row["calls"], row["inclusive_ns"]) == ("70", "4000")


def test_two_worlds_of_an_unknown_launcher_stay_apart():
    processes = []
    for start, size in ((0, 4), (10000, 16)):
        first, second = (Process(rank, 2, job=0, start=start) for rank in range(2))
        first.main.send(start + 100, start + 110, 1, size=size)
        second.main.receive(start + 100, start + 200, 0, size=size)
        processes += [first, second]
    # The first world's message is never received, and must not turn up in the second.
    processes[0].main.send(300, 310, 1, size=16)
    trace = Trace(write_folder(processes))
    assert times(trace) == [(100, 200), (10100, 10200)]
    assert trace.info()["unmatched_sends"] == 1


def spawn(parent, job, start, handle, mark=0):
    child = Process(0, 1, job=job, start=start + 100)
    parent.main.communicator(start, start + 500, "MPI_Comm_spawn", handle, SPAWNED, 1, mark)
    child.main.communicator(start + 200, start + 510, "MPI_Init", 9, SPAWNER, 1, mark)
    parent.main.send(start + 600, start + 610, 0, size=job, on=handle)
    child.main.receive(start + 600, start + 700 + job, 0, size=job, on=9)
    return child


def test_jobs_spawned_in_turn_are_told_apart():
    parent = Process(0, 1)
    children = [spawn(parent, job, job * 1000, 5) for job in (2, 3)]
    assert times(Trace(write_folder([parent, *children]))) == [(2600, 2702), (3600, 3703)]


@pytest.mark.parametrize("marked", [True, False])
def test_jobs_spawned_at_once_are_joined_only_if_marked(marked):
    parents = [Process(0, 1, job=job) for job in (10, 11)]
    children = [spawn(parent, job, 1000, 5, job * marked) for parent, job in zip(parents, (2, 3))]
    trace = Trace(write_folder(parents + children))
    assert sorted(times(trace)) == ([(1600, 1702), (1600, 1703)] if marked else [])
    assert any("cannot be told" in text for text in trace.info()["warnings"]) != marked


def test_a_server_is_joined_to_each_client():
    server, *clients = (Process(0, 1, job=job) for job in (1, 2, 3))
    for start, client in zip((1000, 2000), clients):
        server.main.communicator(start, start + 500, "MPI_Comm_accept", 5, ACCEPTED, 1, 99)
        client.main.communicator(100, start + 505, "MPI_Comm_connect", 5, CONNECTED, 1, 99)
        client.main.send(start + 600, start + 610, 0, on=5)
        server.main.receive(start + 600, start + 700, 0, on=5)
    assert times(Trace(write_folder([server, *clients]))) == [(1600, 1700), (2600, 2700)]


def test_no_bytes_in_a_journal_crash_the_reader():
    chance, sound = random.Random(8), write_folder(ping_pong(20))
    for _ in range(150):
        shutil.copytree(sound, "spoilt.weft")
        with open("spoilt.weft/journals/node/100.live", "r+b") as live:
            for _ in range(3):
                live.seek(chance.choice([0, SLOT]) + chance.randrange(HEADER + 900))
                live.write(chance.randbytes(chance.choice([1, 1, 4])))
        assert weft("info", "spoilt.weft", status=None).returncode in (0, 1)
        shutil.rmtree("spoilt.weft")


def test_many_readers_pack_at_once():
    path = write_folder(ping_pong(3000))
    readers = [subprocess.Popen([WEFT, "dump", "messages", "--csv", path], stdout=subprocess.PIPE)
               for _ in range(8)]
    outputs = {reader.communicate(timeout=60)[0] for reader in readers}
    assert [reader.returncode for reader in readers] == [0] * 8
    assert [output.count(b"\n") for output in outputs] == [3001]
    assert os.listdir(path) == ["trace.weft"]


def test_a_read_only_folder_is_packed_into_the_cache():
    path = write_folder(ping_pong(5))
    before = sorted(Path(path).rglob("*"))
    script = f"mount --bind -o ro {path} {path} && {WEFT} dump messages --csv {path}"
    assert run("unshare", "-rm", "sh", "-c", script).stdout.count("\n") == 6
    assert sorted(Path(path).rglob("*")) == before
    assert len(list(Path(".cache/weft").rglob("*.weft"))) == 1


def test_journals_outlive_a_failure_to_pack():
    path = write_folder(ping_pong(3000))
    failed = run("prlimit", "--fsize=500", WEFT, "info", path, status=1)
    assert "File too large" in failed.stderr
    assert Trace(path).info()["messages"] == 3000


@pytest.mark.parametrize("cause", ["paused", "lost"])
def test_time_without_a_record_is_drawn_apart(cause):
    process = Process(0, 1)
    if cause == "paused":
        process.main.event(300_000, PAUSE, STAY)
        process.main.event(700_000, RESUME, STAY)
    else:
        process.main.barrier(299_000, 300_000)
        process.main.lose(5)
        process.main.barrier(700_000, 701_000)
    process.main.barrier(999_000, 1_000_000)
    weft("render", write_folder([process]), "-o", "gap.png", "--to", "1ms")
    picture = Image.open("gap.png").convert("RGB")
    before, during, after = (picture.getpixel((x, 70)) for x in (200, 600, 1000))
    assert during != before == after


def test_a_send_that_another_thread_overtook_pairs_by_size():
    sender, receiver = Process(0, 2), Process(1, 2)
    sender.thread().send(100, 900, 1, size=16)
    for time in (200, 300):
        sender.main.send(time, time + 10, 1)
        receiver.main.receive(time, time + 50, 0)
    receiver.main.receive(400, 950, 0, size=16)
    trace = Trace(write_folder([sender, receiver]))
    assert times(trace) == [(100, 950), (200, 250), (300, 350)]
    assert trace.info()["warnings"] == [
        "messages that threads raced for, paired by size and time: 2"]


def test_a_receive_that_was_long_overtaken_takes_a_later_send():
    sender, receiver = Process(0, 2), Process(1, 2)
    receiver.thread().receive(100, 900_000, 0)
    for number in range(1000):
        sender.main.send(200 + number * 10, 205 + number * 10, 1)
        receiver.main.receive(20_000 + number * 10, 20_005 + number * 10, 0)
    sender.main.send(800_000, 800_010, 1)
    pairs = times(Trace(write_folder([sender, receiver])))
    assert len(pairs) == 1001 and pairs[-1] == (800_000, 900_000)
    assert all(sent < received for sent, received in pairs)
