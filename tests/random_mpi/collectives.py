"""Rounds of collective operations."""
from .program import FORMS_BUT_TESTALL, Collective, buffer, request

ARGUMENTS = {
    "barrier": "{comm}",
    "bcast": "{data}, 2, MPI_INT, {root}, {comm}",
    "reduce": "{data}, {data} + 64, 2, MPI_INT, MPI_MAX, {root}, {comm}",
    "gather": "{data}, 2, MPI_INT, {data} + 64, 2, MPI_INT, {root}, {comm}",
    "allreduce": "{data}, {data} + 64, 2, MPI_INT, MPI_MAX, {comm}",
    "alltoall": "{data}, 2, MPI_INT, {data} + 64, 2, MPI_INT, {comm}",
}


def root_argument(comm, rank, root):
    if root in comm.peers(rank):
        return comm.peers(rank).index(root)
    return "MPI_ROOT" if rank == root else "MPI_PROC_NULL"


def run_collective(program, comm, name, form):
    root = program.random.choice(comm.members) if "{root}" in ARGUMENTS[name] else None
    instances = next(program.instances), next(program.instances)
    function = "MPI_" + form.format(name).capitalize()
    for number in comm.members:
        rank = program.ranks[number]
        # The rest of an intercommunicator root's group is not told who the root is.
        told = root == number or root in comm.peers(number)
        shares = [Collective(comm, instance, root if told else None) for instance in instances]
        slot = rank.prepare(shares[0])
        words = function, ARGUMENTS[name].format(data=buffer(slot), comm=comm,
                                                 root=root_argument(comm, number, root))
        if form == "{}":
            rank.blocking([slot], *words)
        elif form == "i{}":
            rank.immediate(slot, *words)
        else:
            rank.call(*words, "MPI_INFO_NULL", request(slot))
            for share in shares:
                rank.start(rank.prepare(share, slot))
                rank.complete([slot], FORMS_BUT_TESTALL)
            rank.free(slot)


def barrier(program):
    run_collective(program, program.world, "barrier", "{}")


def collectives(program):
    choice = program.random.choice
    for _ in range(program.random.randint(1, 3)):
        comm = choice(program.comms)
        forms = ["{}", "i{}", "i{}"] + ["{}_init"] * (program.mpi4 and not comm.is_inter)
        run_collective(program, comm, choice(list(ARGUMENTS)), choice(forms))
