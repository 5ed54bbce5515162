"""Jobs that are more than one program in MPI_COMM_WORLD: spawned, connected, MPMD and Sessions."""
from collections import Counter
from itertools import product

import pytest

from harness import record, run
from mpi_traces import messages, trace_program

# Open MPI joins jobs only over a network.
LOOPBACK = {"OMPI_MCA_btl": "self,vader,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}
# MPICH does so only over libfabric, which Debian's lacks.
LIBFABRIC = {"MPIR_CVAR_CH4_NETMOD": "ofi", "FI_PROVIDER": "tcp", "FI_TCP_IFACE": "lo"}
UCX_REFUSALS = ["Error in spawn call", "not supported with ucx netmod"]


def job(number, size):
    return [f"rank {rank}" + f" of job {number}" * (number > 0) for rank in range(size)]


def greetings(tag, senders, receivers):
    """The messages of greet_all() in jobs/greet.h. `senders` are in their communicator's order."""
    return Counter((sender, receiver, tag, 4 * (1 + rank))
                   for (rank, sender), receiver in product(enumerate(senders), receivers))


def greetings_across(low, high, tag):
    return greetings(tag, low, high) + greetings(tag, high, low)


def greetings_and_parting(low, high):
    return greetings_across(low, high, 1) + greetings(2, low + high, low + high)


def traced_greetings(trace):
    info = trace.info()
    assert (info["complete"], info["warnings"]) == (True, [])
    return messages(trace, by_location=True)


def barriers(trace):
    """The members of each."""
    members = {}
    for row in trace.dump("collectives"):
        if row["name"] == "MPI_Barrier":
            members.setdefault((row["communicator"], row["instance"]), []).append(row["location"])
    return sorted(map(sorted, members.values()))


def trace_dynamic_processes(mpi, source, ranks):
    command = *mpi.launcher(ranks), mpi.compile(f"mpi/jobs/{source}")
    if mpi.name == "mpich" and not mpi.prefix:
        errors = run(*command, status=None).stderr
        if any(refusal in errors for refusal in UCX_REFUSALS):
            pytest.skip("even untraced, Debian's MPICH cannot spawn or connect: it has only UCX")
    return record(*command, env=LOOPBACK if mpi.name == "openmpi" else LIBFABRIC)


def test_spawn_and_spawn_multiple(mpi):
    trace = trace_dynamic_processes(mpi, "spawn.c", 2)
    parents, children = job(0, 2), [job(1, 2), job(2, 2)]
    assert traced_greetings(trace) == sum(
        (greetings_and_parting(parents, ranks) + greetings(3, ranks, ranks) for ranks in children),
        Counter())
    assert barriers(trace) == [sorted(parents + ranks) for ranks in children]


def test_connect_and_accept(mpi):
    trace = trace_dynamic_processes(mpi, "connect.c", 4)
    world = job(0, 4)
    servers, clients = world[:2], world[2:]
    assert traced_greetings(trace) == sum(
        (greetings_and_parting(servers, [client]) for client in clients), Counter())
    assert barriers(trace) == sorted([world, world, *(servers + [client] for client in clients)])


def test_several_programs_in_one_launch(mpi):
    first = mpi.compile("mpi/jobs/world.c", "-O0").rename("first").absolute()
    trace = record(*mpi.launcher(1), first, ":", "-n", 2, mpi.compile("mpi/jobs/world.c"))
    assert traced_greetings(trace) == greetings(0, job(0, 3), job(0, 3))


def test_communicators_from_the_groups_of_sessions(mpi):
    if mpi.name == "openmpi" and mpi.major_version() < 5:
        pytest.skip("Open MPI 4 has no Sessions")
    trace = trace_program(mpi, "jobs/from_groups.c", 3)
    world = job(0, 3)
    assert traced_greetings(trace) == sum(
        (greetings(tag, world, world) for tag in range(4)),
        greetings(4, world[::-1], world) + greetings_across(world[:1], world[1:], 5))
    used = {(row["tag"], row["communicator"]) for row in trace.dump("messages")}
    assert len(used) == len({communicator for _, communicator in used}) == 6
