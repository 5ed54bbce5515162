"""Sends seeded random traces through a format, and compares what comes back."""
import json
from collections import Counter

from harness import BUILD, run, weft

# The columns that each kind of record must keep in any format that holds it.
ESSENTIALS = {
    "spans": "rank thread name start_ns end_ns depth",
    "messages": "sender receiver tag bytes send_ns receive_ns",
    "events": "rank thread name time_ns",
    "counters": "rank thread name time_ns value",
    "collectives": "rank name start_ns end_ns root bytes_sent bytes_received instance",
}
# For a format that keeps the calls at both ends of a message.
MESSAGE_CALLS = "send_post_span send_done_span receive_post_span receive_done_span"


def random_trace(seed, steps=300, odd=False):
    """See unit/formats/random_trace.c for what `odd` adds."""
    path = f"random-{seed}.weft"
    run(BUILD / "tests" / "random_trace", seed, path, steps, *(["odd"] if odd else []))
    return path


def records(path, kind, columns):
    rows = json.loads(weft("dump", kind, "--json", path).stdout)
    return Counter(json.dumps([row[column] for column in columns.split()], sort_keys=True)
                   for row in rows)


def assert_same(original, copy, kinds=ESSENTIALS, **more_columns):
    """`kinds` maps the kinds of record to their columns, to which the keywords add."""
    for kind, columns in kinds.items():
        columns = f"{columns} {more_columns.get(kind, '')}"
        expected = records(original, kind, columns)
        assert expected, f"{original} has no {kind}"
        assert records(copy, kind, columns) == expected, f"{kind}: {columns}"


def round_trip(original, ending, kinds=ESSENTIALS, **more_columns):
    """Returns the path of the copy, and what the writer said that it lost."""
    copy = f"{original.removesuffix('.weft')}{ending}"
    losses = weft("convert", original, copy).stderr
    assert_same(original, copy, kinds, **more_columns)
    weft("check", copy)
    return copy, losses
