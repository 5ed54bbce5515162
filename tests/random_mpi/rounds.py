"""Strings random rounds together into a program."""
from . import collectives, communicators, messages
from .program import Program

ROUNDS = 40
WEIGHTS = {
    messages.traffic: 10, messages.blocking_pairs: 2, messages.shift: 3, messages.null_peers: 1,
    messages.cancel_in_time: 1, messages.cancel_too_late: 1, messages.freed_receive: 1,
    collectives.collectives: 4,
    communicators.duplicate: 1, communicators.split: 1, communicators.create_from_group: 1,
    communicators.join_halves: 1, communicators.free_some: 2,
}
MPI4_WEIGHTS = {**WEIGHTS, messages.partitioned: 1}


def generate(seed, mpi4):
    """With `mpi4`, the program also has partitioned, large-count and other MPI 4 calls."""
    program = Program(seed, mpi4)
    weights = MPI4_WEIGHTS if mpi4 else WEIGHTS
    for write_round in program.random.choices(list(weights), list(weights.values()), k=ROUNDS):
        write_round(program)
        # The other requests stay open through later rounds.
        for rank in program.ranks:
            rank.complete([slot for slot in rank.open if program.chance(0.4)])
    messages.complete_all(program)
    for rank in program.ranks:
        for slot in rank.idle():
            rank.free(slot)
    collectives.barrier(program)
    for comm in program.comms[1:]:
        communicators.free(program, comm)
    return program
