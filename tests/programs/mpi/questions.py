"""Asks a few questions of its own, among transfers for which mpi4py asks many. For 2 ranks."""
from array import array

from mpi4py import MPI

world = MPI.COMM_WORLD
rank = world.Get_rank()
assert world.size == 2 and MPI.INT.Get_extent()[1] == 4 and not world.Is_inter()
mine, total = array("i", [rank]), array("i", [0, 0])
world.Gather(mine, total)
world.Bcast(total)
if rank == 0:
    world.send("text", 1)
else:
    assert world.recv(source=0) == "text"
