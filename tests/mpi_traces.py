"""What the tests of the MPI probe share."""
import re
from collections import Counter

from harness import record, run


def trace_program(mpi, source, ranks, *flags):
    trace = record(*mpi.launcher(ranks), mpi.compile(f"mpi/{source}", *flags))
    assert trace.info()["complete"]
    return trace


def is_mpi4(mpi):
    return mpi.name == "mpich"


def library_of(mpi):
    """The path of the shared library that this MPI's programs load."""
    listing = run("ldd", mpi.compile("mpi/tool_user.c")).stdout
    return re.search(r"/\S+/libmpi(ch)?\.so\S*", listing)[0]


def messages(trace, by_location=False):
    """Counts (sender, receiver, tag, bytes), in a trace where everything must have paired."""
    info = trace.info()
    assert (info["unmatched_sends"], info["unmatched_receives"]) == (0, 0)
    end = (lambda row, side: row[f"{side}_location"]) if by_location else \
        (lambda row, side: int(row[side]))
    return Counter((end(row, "sender"), end(row, "receiver"), int(row["tag"]), int(row["bytes"]))
                   for row in trace.dump("messages"))


def parse_messages(text):
    counts = Counter()
    for word in text.split():
        message, _, times = word.partition("*")
        counts[tuple(map(int, re.split("[>:]", message)))] += int(times or 1)
    return counts
