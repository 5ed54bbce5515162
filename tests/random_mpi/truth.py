"""What a program's logs say happened, and what its trace says, in the same terms.

A call is known by its number among the recorded calls of its rank. It is None if it never came,
as for a freed request, or came during a pause.
"""
from collections import Counter, defaultdict, namedtuple
from pathlib import Path

from .program import Collective

Call = namedtuple("Call", "rank number name")
Transfer = namedtuple("Transfer", "send_post send_done receive_post receive_done tag bytes")
Share = namedtuple("Share", "post done root")

# MPI gives one handle to all operations that were over at once. No tool can tell which of them a
# call completes, so any call that completed that handle is as right as the true one.
ANY_WITH_ITS_HANDLE = "any call that completed its handle"


class Account:
    def __init__(self):
        self.calls = Counter()  # by rank
        self.messages, self.collectives = Counter(), Counter()
        self.by_communicator, self.by_instance = defaultdict(set), defaultdict(set)

    def add_message(self, transfer, communicator):
        self.messages[transfer] += 1
        self.by_communicator[communicator].add(transfer)

    def add_collective(self, share, communicator, instance):
        self.collectives[share] += 1
        self.by_communicator[communicator].add(share)
        self.by_instance[communicator, instance].add(share)

    def communicators(self):
        """What happened in each. Their numbers are arbitrary, and so are left out."""
        return set(map(frozenset, self.by_communicator.values()))

    def instances(self):
        return set(map(frozenset, self.by_instance.values()))


class Truth(Account):
    def __init__(self, program):
        super().__init__()
        self.post, self.done, self.payload = {}, {}, {}  # by operation
        self.handle = {}  # only of those that shared it
        self.unmatched_sends = 0
        for rank in program.world.members:
            for line in Path(f"truth.{rank}").read_text().splitlines():
                self.read(rank, *line.split())
        self.candidates = {self.post[operation]: self.completers(handle)
                           for operation, handle in self.handle.items() if self.post[operation]}
        self.add_operations(program.operations)

    def read(self, rank, kind, number, value=None, name=None):
        if kind == "calls":
            self.calls[rank] = int(number)
        elif kind == "payload":
            self.payload[int(number)] = int(value)
        elif kind == "shared":
            self.handle[int(number)] = rank, value
        else:
            calls = self.post if kind == "post" else self.done
            calls[int(number)] = Call(rank, int(value), name) if int(value) else None

    def completers(self, handle):
        return {self.done.get(other) for other, its in self.handle.items() if its == handle}

    def blur(self, post, done):
        if done in self.candidates.get(post, ()) and (done is None or done.number > post.number):
            return ANY_WITH_ITS_HANDLE
        return done

    def add_operations(self, operations):
        receive_of = {payload: number for number, payload in self.payload.items()
                      if operations[number] is None}
        for number, meaning in enumerate(operations):
            post = self.post.get(number)
            if not post or not meaning:
                continue
            done = self.blur(post, self.done.get(number))
            if isinstance(meaning, Collective):
                self.add_collective(Share(post, done, meaning.root), meaning.comm, meaning.instance)
            elif not meaning.seen_to_arrive:
                self.unmatched_sends += 1
            elif self.done[receive_of[number]]:
                receive = receive_of[number]
                self.add_message(Transfer(post, done, self.post[receive], self.done[receive],
                                          meaning.tag, 4 * meaning.ints), meaning.comm)


class Recording(Account):
    def __init__(self, trace, blur):
        super().__init__()
        self.spans = {}
        for span in trace.dump("spans"):
            rank = int(span["rank"])
            self.calls[rank] += int(span["calls"])
            self.spans[span["rank"], span["span"]] = Call(rank, self.calls[rank], span["name"])
        for row in trace.dump("messages"):
            post, done = self.calls_of(row, "sender", "send_")
            self.add_message(Transfer(post, blur(post, done),
                                      *self.calls_of(row, "receiver", "receive_"),
                                      int(row["tag"]), int(row["bytes"])), row["communicator"])
        for row in trace.dump("collectives"):
            post, done = self.calls_of(row, "rank", "")
            root = int(row["root_world_rank"]) if row["root_world_rank"] else None
            self.add_collective(Share(post, blur(post, done), root), row["communicator"],
                                row["instance"])

    def calls_of(self, row, rank, prefix):
        spans = row[f"{prefix}post_span"], row[f"{prefix}done_span"]
        return [self.spans[row[rank], span] if span else None for span in spans]
