"""The MPI probe's collectives and communicators."""
from collections import Counter

import pytest

from harness import MPIS
from mpi_traces import messages, parse_messages, trace_program

# The calls of collectives.c in order: name, the root's world rank, and sent/received on each rank.
INTRA = """
    barrier - 0/0 0/0 0/0
    bcast 1 0/8 8/0 0/8
    gather 1 8/0 8/24 8/0
    gatherv 1 4/0 8/24 12/0
    scatter 1 0/8 24/8 0/8
    scatterv 1 0/4 24/8 0/12
    reduce 1 8/0 8/8 8/0
    allgather - 8/24 8/24 8/24
    allgatherv - 4/24 8/24 12/24
    alltoall - 24/24 24/24 24/24
    alltoallv - 12/24 24/24 36/24
    alltoallw - 6/14 12/14 24/14
    allreduce - 8/8 8/8 8/8
    reduce_scatter - 24/4 24/8 24/12
    reduce_scatter_block - 24/8 24/8 24/8
    scan - 8/8 8/8 8/8
    exscan - 8/0 8/8 8/8"""
IN_PLACE = """
    gatherv 1 4/0 8/24 12/0
    scatter 1 0/8 24/8 0/8
    reduce 1 8/0 8/8 8/0
    allgatherv - 4/24 8/24 12/24
    alltoall - 24/24 24/24 24/24
    allreduce - 8/8 8/8 8/8"""
INTER = """
    bcast 1 0/0 8/0 0/8
    gather 1 0/0 0/8 8/0
    scatter 1 0/0 8/0 0/8
    reduce 1 0/0 0/8 8/0
    allgather - 8/8 8/8 8/16
    alltoall - 8/8 8/8 16/16
    reduce_scatter_block - 8/4 8/4 8/8"""
CHAIN = """
    neighbor_allgather - 8/8 8/16 8/8
    neighbor_allgatherv - 8/8 8/16 8/8
    neighbor_alltoall - 8/8 16/16 8/8
    neighbor_alltoallv - 8/8 16/16 8/8
    neighbor_alltoallw - 8/8 16/16 8/8"""
FAN = """
    neighbor_allgather - 8/0 0/8 0/8
    neighbor_allgatherv - 8/0 0/8 0/8
    neighbor_alltoall - 16/0 0/8 0/8
    neighbor_alltoallv - 16/0 0/8 0/8
    neighbor_alltoallw - 16/0 0/8 0/8"""
BY_COMMUNICATOR = [INTRA + IN_PLACE, INTER, CHAIN, CHAIN, FAN]
NAMES = {"BLOCKING": "{}", "IMMEDIATE": "i{}", "PERSISTENT": "{}_init", "LARGE": "{}_c"}


def describe(members):
    """One instance, in the form of the tables."""
    assert [member["rank"] for member in members] == ["0", "1", "2"]
    name, = {member["name"].split("_", 1)[1].lower() for member in members}
    roots = {member["root_world_rank"] for member in members} - {""}
    return [name, ",".join(roots) or "-",
            *(f"{member['bytes_sent']}/{member['bytes_received']}" for member in members)]


@pytest.mark.parametrize("name, form", [(name, form) for name in MPIS for form in NAMES
                                        if (name, form) != ("openmpi", "LARGE")])
def test_communicator_root_and_bytes(name, form):
    rows = trace_program(MPIS[name], "collectives.c", 3, f"-D{form}").dump("collectives")
    found = {}
    for row in sorted(rows, key=lambda row: (row["rank"], int(row["start_ns"]))):
        found.setdefault(row["communicator"], {}).setdefault(row["instance"], []).append(row)
    expected = [[[NAMES[form].format(call), *rest]
                 for call, *rest in map(str.split, table.strip().splitlines())
                 if (call, form) != ("barrier", "LARGE")] for table in BY_COMMUNICATOR]
    assert [[describe(members) for members in instances.values()]
            for instances in found.values()] == expected


def test_every_constructor(mpi):
    trace = trace_program(mpi, "communicators.c", 4)
    assert len(trace.output.split()) == 61
    assert messages(trace) == parse_messages(trace.output)
    communicators = Counter(tag for tag, _ in {(int(row["tag"]), row["communicator"])
                                               for row in trace.dump("messages")})
    assert [communicators[tag] for tag in range(1, 17)] == [
        4, 1, 2, 2, 2, 1, 2, 2, 1, 2, 1, 1, 1, 1, 2, 1]
    assert {row["rank"]: row["communicator_name"] for row in trace.dump("collectives")} == {
        "0": "even", "1": "odd", "2": "even", "3": "odd"}
