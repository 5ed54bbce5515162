"""Rounds that make and free communicators."""
from .program import Collective, Communicator, c_array

CREATION_TAG = 99


def add(program, *sides):
    comm = Communicator(program.comms_made, tuple(map(tuple, sides)))
    program.comms_made += 1
    program.comms.append(comm)
    return comm


def duplicate(program):
    parent = program.random.choice(program.comms)
    comm = add(program, *parent.sides)
    immediate = program.chance(0.4)
    for rank in (program.ranks[number] for number in comm.members):
        if immediate:
            slot = rank.prepare()
            rank.immediate(slot, "MPI_Comm_idup", parent, f"&{comm}")
            rank.complete([slot])
        else:
            rank.call("MPI_Comm_dup", parent, f"&{comm}")


def split_into(program, parent, parts):
    comms = [add(program, part) for part in parts]
    for colour, comm in enumerate(comms):
        for key, number in enumerate(comm.members):
            program.ranks[number].call("MPI_Comm_split", parent, colour, key, f"&{comm}")
    for number in sorted(set(parent.members).difference(*parts)):
        program.ranks[number].call("MPI_Comm_split", parent, "MPI_UNDEFINED", 0, "&(MPI_Comm){0}")
    return comms


def split(program):
    parent = program.some_communicator(inter=False)
    order = program.shuffled(parent.members)
    cut = program.random.randint(1, len(order))
    parts = [order[:cut], order[cut:] if program.chance(0.7) else []]
    split_into(program, parent, [part for part in parts if part])


def create_from_group(program):
    parent = program.some_communicator(inter=False)
    size = program.random.randint(1, len(parent.members))
    comm = add(program, program.random.sample(parent.members, size))
    members_only = program.chance(0.5)
    for number in comm.members if members_only else parent.members:
        rank = program.ranks[number]
        ranks = [parent.members.index(member) for member in comm.members]
        rank.write(f"choose_group({parent}, {c_array(ranks)})")
        if members_only:
            rank.call("MPI_Comm_create_group", parent, "group", CREATION_TAG, f"&{comm}")
        else:
            rank.call("MPI_Comm_create", parent, "group", f"&{comm}")
        rank.call("MPI_Group_free", "&group")


def join_halves(program):
    order = program.shuffled(program.world.members)
    cut = program.random.randint(1, len(order) - 1)
    halves = split_into(program, program.world, [order[:cut], order[cut:]])
    comm = add(program, *(half.members for half in halves))
    leaders = [program.random.choice(half.members) for half in halves]
    for half, leader, remote_leader in zip(halves, leaders, reversed(leaders)):
        for number in half.members:
            program.ranks[number].call("MPI_Intercomm_create", half, half.members.index(leader),
                                       program.world, remote_leader, CREATION_TAG, f"&{comm}")
    if program.chance(0.5):
        sides = program.shuffled(comm.sides)
        merged = add(program, sides[0] + sides[1])
        for high, side in enumerate(sides):
            for number in side:
                program.ranks[number].call("MPI_Intercomm_merge", comm, high, f"&{merged}")


def free(program, comm):
    program.comms.remove(comm)
    for number in comm.members:
        rank = program.ranks[number]
        # Open MPI 4.1 crashes in a collective that outlives its communicator.
        rank.complete([slot for slot in rank.open if isinstance(rank.meanings[slot], Collective)])
        rank.call("MPI_Comm_free", f"&{comm}")


def free_some(program):
    """Requests may still be open on them. MPI soon gives their handles to others."""
    for comm in program.comms[1:]:
        if program.chance(0.4):
            free(program, comm)
