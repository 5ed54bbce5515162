"""A program in the making: each rank's C statements, and the operations that they stand for."""
from dataclasses import dataclass
from itertools import count
from random import Random

FORMS = "WAIT TEST WAITANY TESTANY WAITSOME TESTSOME WAITALL TESTALL".split()
# MPICH 4.0 fails in MPI_Testall on a partitioned request or a persistent collective.
FORMS_BUT_TESTALL = FORMS[:-1]


@dataclass(frozen=True)
class Communicator:
    number: int
    sides: tuple  # of world ranks: one tuple, or two in an intercommunicator

    def __str__(self):
        return f"comms[{self.number}]"

    @property
    def members(self):
        return sum(self.sides, ())

    @property
    def is_inter(self):
        return len(self.sides) == 2

    def peers(self, rank):
        """The world ranks that `rank` can address, in order."""
        return self.sides[-1] if rank in self.sides[0] else self.sides[0]


@dataclass(frozen=True)
class Message:
    comm: Communicator
    sender: int
    receiver: int
    tag: int
    ints: int
    seen_to_arrive: bool = True


@dataclass(frozen=True)
class Collective:
    comm: Communicator
    instance: int
    root: int  # a world rank, or None


def c_array(numbers):
    return f"{len(numbers)}, (int[]){{{', '.join(map(str, numbers))}}}"


def buffer(slot):
    return f"slots[{slot}].data"


def request(slot):
    return f"&slots[{slot}].request"


class Program:
    def __init__(self, seed, mpi4):
        self.random = Random(seed)
        self.mpi4 = mpi4
        self.ranks = [Rank(self) for _ in range(self.random.randint(2, 4))]
        self.world = Communicator(0, (tuple(range(len(self.ranks))),))
        self.comms = [self.world]
        self.comms_made = 1
        self.instances = count()
        # By number: a Message for a send, a Collective, or None for all else.
        self.operations = []

    def chance(self, probability):
        return self.random.random() < probability

    def shuffled(self, items):
        return self.random.sample(list(items), len(items))

    def some_communicator(self, inter=True):
        # MPICH 4.0 loses messages in a communicator of one.
        return self.random.choice([comm for comm in self.comms
                                   if len(comm.members) > 1 and (inter or not comm.is_inter)])

    def some_count_form(self, function):
        return f"{function}_c" if self.mpi4 and self.chance(0.3) else function

    def some_status(self):
        return self.random.choice(["&status", "MPI_STATUS_IGNORE"])

    def source(self):
        lines = ['#include "runtime.h"']
        for number, rank in enumerate(self.ranks):
            lines += [f"static void rank_{number}(void)", "{",
                      *(f"\t{statement};" for statement in rank.statements), "}"]
        bodies = ", ".join(f"rank_{number}" for number in self.world.members)
        lines += ["int main(void)", "{", f"\tvoid (*const ranks[])(void) = {{{bodies}}};",
                  "\tranks[begin_program()]();", "\treturn end_program();", "}\n"]
        return "\n".join(lines)


class Rank:
    """Writes one rank's statements, in the terms of programs/mpi/random/runtime.h."""

    def __init__(self, program):
        self.program = program
        self.statements = []
        self.slots = 1  # slot 0 keeps MPI_REQUEST_NULL
        self.open = []
        self.meanings = {}  # of each slot's latest operation
        self.persistent = {}  # slots, by the call that made their request
        self.paused = False

    def write(self, statement):
        self.statements.append(statement)

    def call(self, *words, macro="CALL"):
        if self.program.chance(0.15 if self.paused else 0.01):
            self.paused = not self.paused
            self.write("toggle_pause()")
        self.write(f"{macro}({', '.join(map(str, words))})")

    def prepare(self, meaning=None, slot=None, payload=None):
        """Begins an operation and returns its slot. A send's payload is its own number."""
        if slot is None:
            slot, self.slots = self.slots, self.slots + 1
        number = len(self.program.operations)
        self.program.operations.append(meaning)
        self.meanings[slot] = meaning
        if payload is None:
            payload = number if isinstance(meaning, Message) else -1
        self.write(f"prepare({slot}, {number}, {payload})")
        return slot

    def note(self, step, *slots):
        for slot in slots:
            self.write(f"{step}({slot})")
        if step == "opened":
            self.open += slots

    def blocking(self, slots, *words):
        self.call(*words)
        self.note("posted", *slots)
        self.note("completed", *slots)

    def immediate(self, slot, *words):
        self.call(*words, request(slot))
        self.note("posted", slot)
        self.note("opened", slot)

    def prepare_persistent(self, meaning, function, *arguments):
        """Takes an idle request with these arguments, or makes one."""
        alike = self.persistent.setdefault((function, *arguments), [])
        # Started again, a buffered request of Open MPI 4.1 sends its first payload.
        idle = [slot for slot in alike if slot not in self.open and "Bsend" not in function]
        slot = self.prepare(meaning, *idle[:1])
        if not idle:
            alike.append(slot)
            self.call(function, buffer(slot), *arguments, request(slot))
        self.open.append(slot)
        return slot

    def start(self, *slots):
        if len(slots) == 1 and self.program.chance(0.7):
            self.call("MPI_Start", request(slots[0]))
        else:
            requests = ", ".join(f"slots[{slot}].request" for slot in slots)
            self.call("MPI_Startall", len(slots), f"(MPI_Request[]){{{requests}}}")
        self.open = [slot for slot in self.open if slot not in slots]
        self.note("posted", *slots)
        self.note("opened", *slots)

    def free(self, slot):
        self.write(f"free_request({slot})")
        self.open = [other for other in self.open if other != slot]
        for alike in self.persistent.values():
            if slot in alike:
                alike.remove(slot)

    def idle(self):
        return [slot for alike in self.persistent.values() for slot in alike
                if slot not in self.open]

    def complete(self, slots, forms=FORMS):
        """Completes them in a random order and batches, among null and inactive requests."""
        random = self.program.random
        waiting = self.program.shuffled(slots)
        while waiting:
            form = random.choice(forms)
            size = 1 if form in ("WAIT", "TEST") else random.randint(1, 12)
            batch, waiting = waiting[:size], waiting[size:]
            if size > 1 and self.program.chance(0.4):
                batch.insert(random.randint(0, len(batch)), random.choice([0, *self.idle()[:2]]))
            self.write(f"complete({form}, {random.randint(0, 1)}, {c_array(batch)})")
            self.open = [slot for slot in self.open if slot not in batch]
