"""Writes trace folders by docs/journal-format.md, for runs that are hard to make for real."""
import struct
from pathlib import Path

MAGIC, SLOT, HEADER = 0x314A4657, 256 * 1024, 96
PROCESS, THREAD, NAME, RANK, FINALIZED, EXIT = 1, 2, 3, 5, 6, 8
STAY, ENTER, LEAVE = 0, 1, 2
CALL, SEND, RECEIVE, COLLECTIVE, STATUS, REQUEST, START, COMPLETE = range(16, 24)
PAUSE, RESUME, COMMUNICATOR, POLLS = 4, 5, 28, 30
WINDOW, ACCESS, SYNC, FILE, IO = range(31, 36)
WORLD_HANDLE, ANY, NOBODY = 1, -1, -2
WORLD, SPAWNED, SPAWNER, ACCEPTED, CONNECTED = 0, 5, 6, 7, 8
EPOCH_NS = 1_800_000_000 * 10**9


def pair(low, high):
    return low & 0xFFFFFFFF | (high & 0xFFFFFFFF) << 32


class Thread:
    """Times are true nanoseconds, which the process's clock turns into its own."""

    def __init__(self, process, stream):
        self.process, self.stream = process, stream
        self.chunks = [[bytearray(), 0]]

    def event(self, time, kind, step, *words, name=None, operands=(), flags=0):
        head = kind | step << 8 | len(operands) << 10 | flags << 12
        head |= self.process.name(name) << 32 if name else 0
        shape = [head, *([0] if step == ENTER else []), *words]
        if len(self.chunks[-1][0]) > SLOT - 1024:
            self.chunks.append([bytearray(), 0])
        self.chunks[-1][0] += struct.pack(
            f"=IQI{len(shape)}QI{len(operands)}I", 1025 << 21, self.process.ticks(time),
            1024 << 21 | len(shape) * 1024, *shape, 0, *operands)
        self.process.end = max(self.process.end, time)

    def lose(self, count):
        self.chunks[-1][1] = count
        self.chunks.append([bytearray(), 0])

    def send(self, start, end, peer, tag=0, size=8, on=WORLD_HANDLE):
        self.event(start, SEND, ENTER, on, pair(peer, tag), size, name="MPI_Send")
        self.event(end, CALL, LEAVE)

    def receive(self, start, end, peer, tag=0, size=8, on=WORLD_HANDLE):
        self.event(start, RECEIVE, ENTER, on, pair(peer, tag), name="MPI_Recv")
        self.event(end, STATUS, LEAVE, pair(peer, tag), size)

    def post_receive(self, time, handle, peer, tag):
        self.event(time, RECEIVE, ENTER, WORLD_HANDLE, pair(peer, tag), name="MPI_Irecv")
        self.event(time + 1, REQUEST, LEAVE, 0, operands=[handle])

    def wait(self, start, end, handle, peer, tag, size=8):
        self.event(start, CALL, ENTER, name="MPI_Wait")
        self.event(end, COMPLETE, LEAVE, 0, pair(peer, tag), size, operands=[handle])

    def barrier(self, start, end):
        self.event(start, COLLECTIVE, ENTER, WORLD_HANDLE, pair(NOBODY, 0), 0, 0,
                   name="MPI_Barrier")
        self.event(end, CALL, LEAVE)

    def communicator(self, start, end, name, handle, origin, remote=0, mark=0):
        self.event(start, CALL, ENTER, name=name)
        self.event(end, COMMUNICATOR, STAY, handle, WORLD_HANDLE,
                   pair(self.process.rank, self.process.size), pair(remote, origin), mark, 0)
        self.event(end, CALL, LEAVE)


class Process:
    """`clock` gives the host's wall time at a true time. Its counter runs at 2.5 GHz by that."""

    def __init__(self, rank, size, host="node", clock=lambda time: time, job=1, start=0):
        self.rank, self.size, self.host, self.clock, self.job = rank, size, host, clock, job
        self.start = self.end = start
        self.names, self.threads = {}, []
        self.main = self.thread()
        self.main.communicator(start, start + 10, "MPI_Init", WORLD_HANDLE, WORLD)

    def thread(self):
        self.threads.append(Thread(self, len(self.threads) + 1))
        return self.threads[-1]

    def name(self, text):
        return self.names.setdefault(text, len(self.names) + 1)

    def ticks(self, time):
        return round(self.clock(time) * 2.5) + 10**13

    def sample(self, time):
        now = round(self.clock(time))
        return struct.pack("=Qqq", self.ticks(time), now + 10**12, now + EPOCH_NS)

    def definitions(self, pid):
        identity = struct.pack("=QiiIIII256x40s72s", self.job, self.rank, self.size, pid, 1, 1, 0,
                               self.host.encode(), self.host.encode())
        records = [(PROCESS, self.sample(self.start) + identity, "made"),
                   (THREAD, struct.pack("=II", 1, pid), "made"),
                   *((NAME, struct.pack("=I", id), text) for text, id in self.names.items()),
                   (RANK, struct.pack("=ii", self.rank, self.size), ""), (FINALIZED, b"", ""),
                   (EXIT, struct.pack("=QQ", self.ticks(self.end), 0), "")]
        data = b""
        for kind, fields, text in records:
            body = fields + text.encode() + b"\0"
            body += bytes(-len(body) % 8)
            data += struct.pack("=II", kind, 8 + len(body)) + body
        return data

    def write(self, folder, pid):
        self.end += 1000
        chunks = [(0, 0, self.definitions(pid), 0)]
        chunks += [(thread.stream, sequence, data, lost) for thread in self.threads
                   for sequence, (data, lost) in enumerate(thread.chunks)]
        stem = folder / "journals" / self.host / str(pid)
        stem.parent.mkdir(parents=True, exist_ok=True)
        stem.with_suffix(".log").touch()
        with stem.with_suffix(".live").open("wb") as live:
            for slot, (stream, sequence, data, lost) in enumerate(chunks):
                live.seek(slot * SLOT)
                live.write(struct.pack("=IIQIIQQII", MAGIC, len(data), 0, stream, sequence,
                                       self.ticks(self.start), lost, 0, 0))
                live.write(self.sample(self.end) * 2 + data)
            live.truncate(len(chunks) * SLOT)


def write_folder(processes, path="made.weft"):
    folder = Path(path)
    folder.mkdir()
    (folder / "run").write_text("made\n")
    for pid, process in enumerate(processes, 100):
        process.write(folder, pid)
    return path
