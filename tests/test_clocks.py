"""Hosts with known offsets and drifts come onto one clock."""
import math
import random

import pytest

from harness import Trace, weft
from journals import Process, write_folder

SECOND = 10**9
LATENCY = 2000


def drifting(offset_seconds, ppm, wander_ns=0):
    return lambda time: (time * (1 + ppm * 1e-6) + offset_seconds * SECOND
                         + wander_ns * math.sin(time / SECOND * 2))


CLOCKS = [drifting(0, 0), drifting(3.7, 100), drifting(-12.25, -100), drifting(0.0004, 31)]


def hosts(clocks):
    return [Process(rank, len(clocks), f"node{rank}", clock) for rank, clock in enumerate(clocks)]


def exchange(processes, routes, count=3000, seconds=10):
    """Returns the true times of each message, by tag."""
    chance, truth = random.Random(5), {}
    for tag in range(count):
        sender, receiver = routes[tag % len(routes)]
        sent = 10000 + tag * seconds * SECOND // count
        arrived = sent + LATENCY + round(chance.expovariate(1 / 3000))
        processes[sender].main.send(sent, sent + 300, receiver, tag)
        processes[receiver].main.receive(sent - 500, arrived, sender, tag)
        truth[tag] = sent, arrived
    return truth


def worst_error(trace, truth):
    messages = trace.dump("messages")
    assert len(messages) == len(truth)
    assert all(int(row["send_ns"]) < int(row["receive_ns"]) for row in messages)
    # The first message leaves the first host, whose clock is the reference.
    shift = next(int(row["send_ns"]) for row in messages if row["tag"] == "0") - truth[0][0]
    return max(abs(int(row[column]) - shift - true) for row in messages
               for column, true in zip(("send_ns", "receive_ns"), truth[int(row["tag"])]))


ALL_PAIRS = [(a, b) for a in range(4) for b in range(4) if a != b]
CHAIN = [(0, 1), (1, 0), (1, 2), (2, 1), (2, 3), (3, 2)]
RING = [(0, 1), (1, 2), (2, 3), (3, 0)]


@pytest.mark.parametrize("routes", [ALL_PAIRS, CHAIN, RING], ids=["all", "chain", "ring"])
def test_offset_and_drift_are_removed(routes):
    processes = hosts(CLOCKS)
    truth = exchange(processes, routes)
    trace = Trace(write_folder(processes))
    error, info = worst_error(trace, truth), trace.info()
    # Traffic one way round cannot tell how the latency is shared out.
    assert error < 200 + LATENCY * (routes is RING)
    assert error <= info["clock_error_ns"] < 5 * LATENCY
    assert info["warnings"] == []
    assert abs(info["duration_ns"] - 10 * SECOND) < 0.01 * SECOND


def test_a_wandering_rate_is_repaired():
    processes = hosts([CLOCKS[0], drifting(2, 100, 40000), drifting(-1, -50, -25000), CLOCKS[3]])
    truth = exchange(processes, ALL_PAIRS, count=12000)
    trace = Trace(write_folder(processes))
    # Clocks are only put forward, so the whole run gains as much as they wander.
    assert worst_error(trace, truth) < 500_000
    assert 40000 < trace.info()["clock_error_ns"] < 500_000
    assert trace.info()["warnings"] == []
    assert all(int(row["start_ns"]) < int(row["end_ns"]) for row in trace.dump("spans"))


def test_collectives_alone_align_the_hosts():
    processes, chance = hosts(CLOCKS), random.Random(6)
    for step in range(1, 1000):
        starts = [step * 10**7 + chance.randrange(20000) for _ in processes]
        for process, start in zip(processes, starts):
            process.main.barrier(start, max(starts) + LATENCY + chance.randrange(1000))
    trace = Trace(write_folder(processes))
    instances = {}
    for row in trace.dump("collectives"):
        instances.setdefault(row["instance"], []).append((int(row["start_ns"]), int(row["end_ns"])))
    assert len(instances) == 999
    for members in instances.values():
        starts, ends = zip(*members)
        assert len(members) == 4 and max(starts) < min(ends) and max(ends) - min(ends) < 2000
    assert 0 < trace.info()["clock_error_ns"] < 3 * LATENCY
    weft("check", trace.path)


def test_traffic_one_way_is_put_in_order_but_gives_no_bound():
    processes = hosts([CLOCKS[0], CLOCKS[2]])
    truth = exchange(processes, [(0, 1)])
    trace = Trace(write_folder(processes))
    assert worst_error(trace, truth) < 2 * LATENCY
    assert trace.info()["clock_error_ns"] is None


def test_wall_clocks_that_agree_with_the_traffic_are_kept():
    processes = hosts([CLOCKS[0]] * 2)
    truth = exchange(processes, [(0, 1), (1, 0)], count=4)
    assert worst_error(Trace(write_folder(processes)), truth) <= 2


def test_one_host_has_no_error():
    processes = [Process(rank, 2, clock=CLOCKS[0]) for rank in range(2)]
    truth = exchange(processes, [(0, 1), (1, 0)], count=100)
    trace = Trace(write_folder(processes))
    assert worst_error(trace, truth) <= 1
    assert trace.info()["clock_error_ns"] == 0
