"""Two ranks use mpi4py's calls for buffers and for objects. Rank 0 prints the messages."""
from array import array

from mpi4py import MPI

comm = MPI.COMM_WORLD.Dup()
comm.Set_name("python")
peer = 1 - comm.rank
numbers = array("d", range(5))
objects = {4: {"one": 1}, 5: "text" * 50, 6: list(range(30000)), 7: None}

if comm.rank == 0:
    comm.Send(numbers, peer, 1)
    MPI.Request.Waitall([comm.Isend([numbers, count, MPI.DOUBLE], peer, 2) for count in (2, 3)])
    comm.send(objects[4], peer, 4)
    comm.isend(objects[5], peer, 5).wait()
    comm.ssend(objects[6], peer, 6)
else:
    comm.Recv(numbers, MPI.ANY_SOURCE, MPI.ANY_TAG)
    for request in reversed([comm.Irecv(array("d", numbers), peer, 2) for _ in range(2)]):
        request.Wait()
    assert comm.recv() == objects[4]
    assert comm.irecv(source=peer, tag=5).wait() == objects[5]
    assert comm.mprobe(peer, 6).recv() == objects[6]
comm.Sendrecv_replace(numbers, peer, 3, peer, 3)
assert comm.sendrecv(objects[7], peer, 7) is None
assert comm.allgather(comm.rank) == [0, 1]

if comm.rank == 0:
    sizes = {tag: len(MPI.pickle.dumps(value)) for tag, value in objects.items()}
    print("0>1:1:40 0>1:2:16 0>1:2:24 0>1:3:40 1>0:3:40", f"1>0:7:{sizes[7]}",
          *(f"0>1:{tag}:{size}" for tag, size in sizes.items()))
comm.Free()
