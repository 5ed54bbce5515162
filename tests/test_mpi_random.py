"""Random MPI programs, whose payloads tell the true pairing, against their traces."""
import os
from pathlib import Path

import pytest

from harness import PROGRAMS, record, weft
from mpi_traces import is_mpi4
from random_mpi import Recording, Truth, generate

RUNTIME = PROGRAMS / "mpi" / "random"
SEEDS = range(*map(int, os.environ.get("WEFT_SEEDS", "6").split(":")))


def assert_same(traced, true):
    """Shows only the differences: both sides are long."""
    extra, missing = traced - true, true - traced
    assert not extra and not missing, f"only traced: {extra}\nonly true: {missing}"


@pytest.mark.parametrize("seed", SEEDS)
def test_the_trace_agrees_with_the_payloads(mpi, seed):
    program = generate(seed, is_mpi4(mpi))
    source = Path("random.c").absolute()
    source.write_text(program.source())
    built = mpi.compile(source, "-O0", f"-I{RUNTIME}", RUNTIME / "runtime.c")
    trace = record(*mpi.launcher(len(program.ranks)), built, timeout=20)
    truth = Truth(program)
    recording = Recording(trace, truth.blur)

    assert truth.messages and truth.collectives
    assert recording.calls == truth.calls
    assert_same(recording.messages, truth.messages)
    assert_same(recording.collectives, truth.collectives)
    assert_same(recording.communicators(), truth.communicators())
    assert_same(recording.instances(), truth.instances())
    info = trace.info()
    assert info["complete"]
    assert (info["unmatched_sends"], info["unmatched_receives"]) == (truth.unmatched_sends, 0)
    weft("check", trace.path)
