"""Rounds of point-to-point messages.

No round can deadlock, even with no buffering: one end of each message is posted without blocking
before any rank blocks on the other, or else both ends block in one order that all ranks share.
"""
from dataclasses import dataclass, replace

from .collectives import barrier
from .program import FORMS_BUT_TESTALL, Communicator, Message, buffer, request

INTS_IN_TYPE = [1, 2, 3, 6]
# Few of each, so that messages which differ in nothing but their turn are common.
TAGS = [0, 0, 0, 1, 7]
SIZES = [6, 6, 6, 6, 1, 12, 300, 18000]

LOCAL_SENDS = "Isend Isend Issend Ibsend Bsend Send_init Ssend_init Bsend_init".split()
BLOCKING_SENDS = ["Send", "Send", "Ssend"]
READY_SENDS = ["Rsend", "Irsend", "Rsend_init"]
LOCAL_RECEIVES = ["Irecv", "Irecv", "Recv_init"]
BLOCKING_RECEIVES = ["Recv", "Recv", "Probe", "Iprobe", "Mprobe", "Improbe"]


@dataclass(frozen=True)
class Receive:
    comm: Communicator
    receiver: int
    sender: int  # None for any
    tag: int  # likewise
    ints: int

    def envelope(self):
        source = "MPI_ANY_SOURCE" if self.sender is None else \
            self.comm.peers(self.receiver).index(self.sender)
        return source, "MPI_ANY_TAG" if self.tag is None else self.tag, self.comm


def exact_receive(message):
    return Receive(message.comm, message.receiver, message.sender, message.tag, message.ints)


def destination(message):
    return message.comm.peers(message.sender).index(message.receiver), message.tag, message.comm


def some_layout(program, ints):
    """A count and a datatype that hold just so many ints."""
    index = program.random.choice([i for i, size in enumerate(INTS_IN_TYPE) if ints % size == 0])
    return ints // INTS_IN_TYPE[index], f"types[{index}]"


def some_message(program, comm):
    choice = program.random.choice
    sender = choice(comm.members)
    return Message(comm, sender, choice(comm.peers(sender)), choice(TAGS), choice(SIZES))


def some_traffic(program):
    comms = [program.some_communicator() for _ in range(2)]
    kinds = [some_message(program, program.random.choice(comms)) for _ in range(8)]
    return program.random.choices(kinds, k=program.random.randint(4, 20))


def receives_for(program, messages, any_source):
    """Receives that take all the messages, whichever sender comes first."""
    room = max(message.ints for message in messages)
    left = list(messages)
    receives = []
    for _ in range(program.random.randint(0, len(left)) if any_source else len(left)):
        wanted = program.random.choice(left)
        receive = Receive(wanted.comm, wanted.receiver, wanted.sender,
                          None if program.chance(0.3) else wanted.tag, room)
        left.remove(next(m for m in left if receive.tag in (None, m.tag) and
                         (m.comm, m.sender, m.receiver) ==
                         (wanted.comm, wanted.sender, wanted.receiver)))
        receives.append(receive)
    any_tag = program.chance(0.5)
    return receives + [Receive(m.comm, m.receiver, None, None if any_tag else m.tag, room)
                       for m in program.shuffled(left)]


@dataclass
class Call:
    """One end of a message, fixed so that a repeated round finds its persistent request again."""
    rank: int
    function: str
    layout: tuple
    envelope: tuple
    message: Message = None

    @property
    def mode(self):
        return self.function.removeprefix("MPI_").removesuffix("_c")


def some_function(program, modes):
    mode = program.random.choice(modes)
    return f"MPI_{mode}" if "robe" in mode else program.some_count_form(f"MPI_{mode}")


def send_call(program, message, modes):
    return Call(message.sender, some_function(program, modes), some_layout(program, message.ints),
                destination(message), message)


def receive_call(program, receive, modes):
    return Call(receive.receiver, some_function(program, modes),
                some_layout(program, receive.ints), receive.envelope())


def probe(program, rank, call):
    """Returns the slot of a matched message, which has yet to be received."""
    slot = rank.prepare()
    polls = call.mode.startswith("I")
    matches = call.mode in ("Mprobe", "Improbe")
    rank.call(call.function, *call.envelope, *["&flag"] * polls,
              *[f"&slots[{slot}].message"] * matches,
              program.some_status() if matches else "&status", macro="POLL" if polls else "CALL")
    if matches:
        rank.note("posted", slot)
        return slot
    rank.blocking([slot], "MPI_Recv", buffer(slot), *call.layout, "status.MPI_SOURCE",
                  "status.MPI_TAG", call.envelope[-1], program.some_status())
    return None


def receive_matched(program, rank, slot, call):
    arguments = buffer(slot), *call.layout, f"&slots[{slot}].message"
    if program.chance(0.5):
        rank.call(program.some_count_form("MPI_Mrecv"), *arguments, program.some_status())
        rank.note("completed", slot)
    else:
        rank.call(program.some_count_form("MPI_Imrecv"), *arguments, request(slot))
        rank.note("opened", slot)


def post_one(program, rank, call):
    slot = rank.prepare(call.message)
    words = call.function, buffer(slot), *call.layout, *call.envelope
    if not call.mode.startswith("I"):
        rank.blocking([slot], *words, *([] if call.message else [program.some_status()]))
        return
    rank.immediate(slot, *words)
    if call.message and program.chance(0.1):
        rank.free(slot)


def post(program, calls):
    """Makes the calls in order. Matched messages are received last, and in another order."""
    for number, rank in enumerate(program.ranks):
        starting, matched = [], []
        for call in (call for call in calls if call.rank == number):
            if call.mode.endswith("_init"):
                starting.append(rank.prepare_persistent(call.message, call.function, *call.layout,
                                                        *call.envelope))
                continue
            if starting:
                rank.start(*starting)
                starting = []
            if "robe" not in call.mode:
                post_one(program, rank, call)
            elif slot := probe(program, rank, call):
                matched.append((slot, call))
        if starting:
            rank.start(*starting)
        for slot, call in program.shuffled(matched):
            receive_matched(program, rank, slot, call)


def complete_all(program):
    for rank in program.ranks:
        rank.complete(rank.open)


def traffic(program):
    messages = some_traffic(program)
    any_source = program.chance(0.3)
    receives = receives_for(program, messages, any_source)
    receives_first = program.chance(0.5)
    ready = receives_first and program.chance(0.4)
    send_modes = LOCAL_SENDS + BLOCKING_SENDS * 2 * receives_first + READY_SENDS * 2 * ready
    receive_modes = LOCAL_RECEIVES + BLOCKING_RECEIVES * (not receives_first)
    sides = [[send_call(program, message, send_modes) for message in messages],
             [receive_call(program, receive, receive_modes) for receive in receives]]
    first, second = reversed(sides) if receives_first else sides
    for repeats_left in reversed(range(program.random.choice([1, 1, 2, 3]))):
        post(program, first)
        if ready:
            barrier(program)
        post(program, second)
        if any_source or repeats_left:
            complete_all(program)
        if any_source:
            # Or a wildcard could take a message of the next round.
            barrier(program)


def blocking_pairs(program):
    for message in some_traffic(program)[:4]:
        if message.sender != message.receiver:
            post(program, [send_call(program, message, BLOCKING_SENDS),
                           receive_call(program, exact_receive(message), BLOCKING_RECEIVES)])


def exchange(program, rank, message, outgoing, incoming, ints):
    """One call of the Sendrecv family. `message` is None where it goes to MPI_PROC_NULL."""
    in_place = program.chance(0.4) and incoming[0] != "MPI_PROC_NULL"
    # MPICH's MPI_Isendrecv sets no status, and crashes on null peers and derived datatypes.
    immediate = program.mpi4 and program.chance(0.3) and \
        not {"MPI_PROC_NULL", "MPI_ANY_TAG"} & {*outgoing, *incoming}
    layout = (ints, "MPI_INT") if immediate else some_layout(program, ints)
    send = rank.prepare(message)
    receive = rank.prepare(payload=len(program.operations) - 1 if in_place else None)
    name = ("MPI_Isendrecv" if immediate else "MPI_Sendrecv") + "_replace" * in_place
    words = [program.some_count_form(name), buffer(receive if in_place else send), *layout,
             *outgoing[:2], *([] if in_place else [buffer(receive), *layout]), *incoming]
    if not immediate:
        rank.blocking([send, receive], *words, program.some_status())
        return
    rank.immediate(receive, *words)
    rank.note("posted", send)
    rank.complete([receive])
    rank.note("completed", send)


def shift(program):
    """Passes data round a ring, or along a chain that ends in MPI_PROC_NULL."""
    comm = program.some_communicator(inter=False)
    tag, ints = program.random.choice(TAGS), program.random.choice(SIZES)
    order = program.shuffled(comm.members)
    links = [Message(comm, sender, receiver, tag, ints)
             for sender, receiver in zip(order, order[1:] + order[:1])]
    if program.chance(0.4):
        links[-1] = None
    nobody = "MPI_PROC_NULL", tag, comm
    for number, sent, received in zip(order, links, links[-1:] + links):
        incoming = nobody if received is None else Receive(
            comm, number, received.sender, program.random.choice([tag, None]), ints).envelope()
        exchange(program, program.ranks[number], sent, destination(sent) if sent else nobody,
                 incoming, ints)


def null_peers(program):
    comm = program.some_communicator()
    nobody = "MPI_PROC_NULL", 0, comm
    for _ in range(4):
        number = program.random.choice(comm.members)
        rank = program.ranks[number]
        mode = program.random.choice(["Send", "Ssend", "Isend", "Send_init", "Recv", "Irecv",
                                      "Recv_init", "Mprobe"])
        call = Call(number, f"MPI_{mode}", (1, "MPI_INT"), nobody)
        if mode in ("Send", "Ssend"):
            rank.call(call.function, "&flag", *call.layout, *nobody)
        else:
            post(program, [call])
        if mode.endswith("_init"):
            # MPICH takes these for inactive, so that the other forms would never report them.
            rank.complete(rank.open[-1:], ["WAIT", "TEST", "WAITALL"])


def cancel_in_time(program):
    """Cancels receives that would otherwise have taken the messages of a later round."""
    for receive in receives_for(program, some_traffic(program)[:4], any_source=True):
        rank = program.ranks[receive.receiver]
        post(program, [receive_call(program, receive, LOCAL_RECEIVES)])
        rank.call("MPI_Cancel", request(rank.open[-1]))
        rank.complete(rank.open[-1:])
    barrier(program)


def cancel_too_late(program):
    message = some_message(program, program.some_communicator())
    rank = program.ranks[message.receiver]
    post(program, [receive_call(program, exact_receive(message), ["Irecv"])])
    slot = rank.open[-1]
    post(program, [send_call(program, message, BLOCKING_SENDS)])
    rank.call("MPI_Request_get_status", f"slots[{slot}].request", "&flag", program.some_status(),
              macro="POLL")
    rank.call("MPI_Cancel", request(slot))


def freed_receive(program):
    """Nothing shows its message arrive, yet that must not pass to the next receive."""
    message = replace(some_message(program, program.world), seen_to_arrive=False)
    rank = program.ranks[message.receiver]
    post(program, [receive_call(program, exact_receive(message), ["Irecv"])])
    rank.free(rank.open[-1])
    post(program, [send_call(program, message, ["Ssend"])])


def partitioned(program):
    """Such requests pair in the order in which they were made, however they are started."""
    comm = program.some_communicator(inter=False)
    message = Message(comm, *program.random.sample(comm.members, 2), 0, 6)
    ends = [(program.ranks[message.sender], "MPI_Psend_init", destination(message), message),
            (program.ranks[message.receiver], "MPI_Precv_init", exact_receive(message).envelope(),
             None)]
    for rank, function, envelope, meaning in ends:
        slots = [rank.prepare() for _ in range(3)]
        for slot in slots:
            rank.call(function, buffer(slot), 2, 3, "MPI_INT", *envelope, "MPI_INFO_NULL",
                      request(slot))
        for _ in range(2):
            for slot in program.shuffled(slots):
                rank.start(rank.prepare(meaning, slot))
                if meaning:
                    rank.call("MPI_Pready_range", 0, 1, f"slots[{slot}].request")
            rank.complete(slots, FORMS_BUT_TESTALL)
        for slot in slots:
            rank.free(slot)
