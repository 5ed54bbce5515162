"""`weft check` finds each kind of fault, and none in real traces."""
import json
import re
from pathlib import Path

import pytest

from harness import BUILD, PROGRAMS, record, run, weft
from journals import PAUSE, SPAWNED, STAY, Process, write_folder


def made(fault):
    run(BUILD / "tests/faulty_archive", "made.weft", fault)
    return "made.weft"


def check(path, status):
    report = json.loads(weft("check", "--json", path, status=status).stdout)
    assert report["ok"] == (status == 0)
    return {row["name"]: row for row in report["checks"]}


def test_a_sound_archive_meets_every_check():
    checks = check(made("none"), 0)
    assert len(checks) == 8
    assert all(row["checked"] > 0 == row["faults"] == row["excused"] for row in checks.values())
    assert weft("check", "made.weft").stdout.count(" ok in ") == 8


@pytest.mark.parametrize("fault, name, words", [
    ("overlap", "nesting", "rank 0: span 2 starts before"),
    ("predates-location", "nesting", "rank 0: span 0 starts before"),
    ("outlives-parent", "nesting", "span 4 ends after the span around it"),
    ("outlives-location", "nesting", "span 0 ends after its location"),
    ("no-calls", "nesting", "span 4 has an impossible"),
    ("idle", "nesting", "span 4 has an impossible"),
    ("late-event", "nesting", "the event at 1001 ns"),
    ("late-sample", "nesting", "the counter sample at 1001 ns"),
    ("span-count", "totals", "6 spans are declared and 5 stored"),
    ("unsummed", "totals", "rank 0: the stored total of mark"),
    ("unsummed", "totals", "the run: the stored total of call"),
    ("unsummed", "totals", "rank 0: the stored total of call"),
    ("unsummed", "totals", "calls: 18 in the overview, 19 in the records"),
    ("span-digest", "totals", "the digest of some spans from 10 ns differs"),
    ("time-digest", "totals", "the digest of some spans from 10 ns differs"),
    ("event-digest", "totals", "the digest of some events from 1000 ns differs"),
    ("message-digest", "totals", "the digest of some messages from 100 ns differs"),
    ("run", "totals", "rank 0: the stored course of"),
    ("series", "totals", "a stored course but no samples"),
    ("lone-send", "pairing", "rank 0 to rank 1, tag 0, at 100 ns: no receive matches"),
    ("lone-send-paused", "pairing", "no receive matches"),
    ("lone-send-filtered", "pairing", "no receive matches"),
    ("lone-receive", "pairing", "no send matches"),
    ("no-such-span", "calls", "span 99 is said to post a send at 200 ns, but does not exist"),
    ("send-post", "calls", "rank 0: span 3 is said to post a send"),
    ("send-done", "calls", "rank 0: span 1 is said to complete a send"),
    ("receive-post", "calls", "rank 1: span 3 is said to post a receive"),
    ("receive-done", "calls", "rank 1: span 3 is said to complete a receive"),
    ("collective-post", "calls", "begin a collective"),
    ("collective-done", "calls", "complete a collective"),
    ("crossed", "order", "spans 1 and 2 are paired with receives posted in the opposite order"),
    ("other-call", "collectives", "rank 1 (MPI_Scatter) disagree on the call"),
    ("other-pattern", "collectives", "disagree on the pattern"),
    ("other-root", "collectives", "disagree on the root"),
    ("lone-member", "collectives", "only 1 of the members took part in MPI_Bcast"),
    ("backwards", "causality", "a message ends on rank 1 at 150 ns, but begins on rank 0 at 200"),
    ("early-collective", "causality", "a collective ends on rank 1 at 250 ns"),
])
def test_each_fault_is_found_and_named(fault, name, words):
    checks = check(made(fault), 1)
    assert any(words in example for example in checks[name]["examples"])
    # Time that does not nest has no right total.
    assert {other for other, row in checks.items() if row["faults"]} - {"totals"} <= {name}
    done = weft("check", "made.weft", status=1)
    assert re.search(rf"^{name} +\d+ FAULT", done.stdout, re.MULTILINE) and words in done.stdout
    assert done.stderr == "weft: made.weft did not pass the check\n"


@pytest.mark.parametrize("case, name", [
    ("lone-send-killed", "pairing"), ("lone-member-killed", "collectives"),
    ("lone-member-paused", "collectives"), ("lone-member-filtered", "collectives")])
def test_what_the_trace_accounts_for_is_stated_but_no_fault(case, name):
    assert check(made(case), 0)[name]["excused"] == 1
    assert "1 without a partner" in weft("check", "made.weft").stdout


def test_partitioned_requests_may_start_in_any_order():
    assert check(made("crossed-partitions"), 0)["order"]["checked"] == 0


def test_a_receive_that_never_completed_excuses_its_send():
    sender, receiver = Process(0, 2), Process(1, 2)
    sender.main.send(100, 110, 1)
    receiver.main.post_receive(300, 77, 0, 0)
    assert check(write_folder([sender, receiver]), 0)["pairing"]["excused"] == 1


def test_a_job_outside_the_trace_excuses_messages_to_it():
    parent = Process(0, 1)
    parent.main.communicator(100, 600, "MPI_Comm_spawn", 5, SPAWNED, 1)
    parent.main.send(700, 710, 0, on=5)
    assert check(write_folder([parent]), 0)["pairing"]["excused"] == 1


def test_a_long_pause_of_one_member_is_counted_exactly():
    active, paused = Process(0, 2), Process(1, 2)
    paused.main.event(50, PAUSE, STAY)
    for time in range(100, 1_400_100, 10):
        active.main.barrier(time, time + 5)
    assert check(write_folder([active, paused]), 0)["collectives"]["excused"] == 140_000


def test_no_changed_byte_passes():
    whole = Path(made("none")).read_bytes()
    reported = 0
    for position in range(0, len(whole), 3):
        broken = bytearray(whole)
        broken[position] ^= 1 << position % 8
        Path("broken.weft").write_bytes(broken)
        done = weft("check", "broken.weft", status=1)
        assert "broken.weft" in done.stderr
        reported += bool(re.match("checksums +1 FAULT", done.stdout))
    assert reported > 0


@pytest.mark.parametrize("source, ranks", [
    ("collectives.c", 3), ("communicators.c", 4), ("completions.c", 2), ("modes.c", 2),
    ("paused.c", 2), ("cases/cancel.c", 2), ("cases/thread_multiple.c", 2)])
def test_real_traces_pass(mpi, source, ranks):
    trace = record(*mpi.launcher(ranks), mpi.compile(f"mpi/{source}", f"-I{PROGRAMS}/mpi"))
    assert check(trace.path, 0)["calls"]["checked"] > 0
