"""Writing OTF2: what comes back, what otf2-print makes of it, and what is left on the disk."""
import fcntl
import json
import os
import re
import shutil
from pathlib import Path

import pytest

import otf2_archives as otf2
from harness import SHARED, WEFT, Trace, run, weft
from round_trip import random_trace

pytestmark = pytest.mark.skipif(not shutil.which("otf2-print"), reason="OTF2 is not installed")
LISTS = "spans", "messages", "messages --unmatched", "events", "counters", "collectives", \
    "communicators"


def printed(path):
    done = run("otf2-print", "--warnings-as-errors", "--show-all", path)
    assert not done.stderr and "INVALID" not in done.stdout
    return done.stdout


def convert(original):
    """Checks that everything comes back, and returns what otf2-print shows."""
    assert "lost" not in weft("convert", original, "copy.otf2").stderr
    for kind in LISTS:
        before, after = (sorted(weft("dump", *kind.split(), "--json", path).stdout
                                .replace(",\n", "\n").splitlines())
                         for path in (original, "copy.otf2"))
        assert before == after, kind
    before, after = Trace(original).info(), Trace("copy.otf2").info()
    for fact in "command complete duration_ns processes locations clock_error_ns dropped".split():
        assert before.get(fact) == after.get(fact), fact
    return printed("copy.otf2")


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("seed, odd", [(1, False), (2, False), (3, True), (4, True)])
def test_random_traces_come_back_whole(seed, odd):
    original = random_trace(seed, odd=odd)
    text, info = convert(original), Trace(original).info()
    weft("check", "copy.otf2")
    assert len(re.findall(r"^ENTER ", text, re.M)) == len(Trace(original).dump("spans"))
    sends = info["messages"] + info["unmatched_sends"]
    assert len(re.findall(r"^MPI_I?SEND ", text, re.M)) == sends


def test_nested_calls_that_end_together_keep_their_own_messages():
    archive = otf2.Archive()
    for tag in range(4):
        archive.ranks[0].call(2 * tag, 2 * tag + 1, "MPI_Send", ("MpiSend", 1, 0, tag, 8))
    receiver = archive.ranks[1]
    receiver.enter(0, "MPI_Recv").enter(1, "MPI_Recv").enter(2, "MPI_Recv")
    for tag in range(3):
        receiver.put(10, "MpiRecv", 0, 0, tag, 8).leave(10, "MPI_Recv")
    receiver.call(10, 10, "MPI_Recv", ("MpiRecv", 0, 0, 3, 8))
    convert(archive.close())
    messages = json.loads(weft("dump", "messages", "--json", "copy.otf2").stdout)
    assert [message["receive_done_span"] for message in messages] == [2, 1, 0, 3]


def test_plain_messages_need_no_help_to_pair():
    archive = otf2.Archive()
    archive.ranks[0].call(0, 2, "MPI_Send", ("MpiSend", 1, 0, 7, 64))
    archive.ranks[1].call(0, 1, "MPI_Irecv", ("MpiIrecvRequest", 1))
    archive.ranks[1].call(2, 4, "MPI_Wait", ("MpiIrecv", 0, 0, 7, 64, 1))
    events = convert(archive.close()).partition("=== Events")[2]
    assert re.search(r'MPI_SEND +0 +0 +Receiver: 1 .*"MPI_COMM_WORLD".*Tag: 7, Length: 64', events)
    assert "MPI_IRECV_REQUEST" in events and "weft::" not in events


@pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/traces is absent")
@pytest.mark.parametrize("name", ["paje/akypuera-simple.paje", "paje/simgrid-ms.trace",
                                  "paje/starpu-sample.trace", "paje/eztrace-old-ring.trace",
                                  "paje/starpu-definitions-only.trace",
                                  "otf2/scorep7-pingpong-papi", "otf2/scorep3-stencil4d-32"])
def test_traces_of_other_tools_come_back_whole(name):
    assert "LOCATION" in convert(SHARED / "traces" / name)


def test_ranks_that_were_cut_away_keep_their_places():
    weft("cut", random_trace(1), "--ranks", "1", "-o", "part.weft")
    assert re.search(r'COMM_LOCATIONS.*Members: "untraced" <0>, "thread 0" <1>',
                     convert("part.weft"))


def test_a_repeated_attribute_is_reported():
    archive = otf2.Archive(1)
    step = archive.define("Parameter", "step", 1)
    archive.ranks[0].call(0, 2, "x", ("ParameterInt", step, 1), ("ParameterInt", step, 2))
    errors = weft("convert", archive.close(), "copy.otf2").stderr
    assert re.search(r"\b1\b", errors) and "attributes that repeat a name" in errors


def test_an_earlier_archive_is_replaced_whole():
    archive = otf2.Archive(40, name="out")
    archive.close()
    weft("convert", random_trace(1), "out.otf2")
    assert not os.path.exists("out/39.evt") and "Weft" in printed("out.otf2")
    assert sorted(os.listdir()) == ["out", "out.def", "out.otf2", "random-1.weft"]


@pytest.mark.parametrize("earlier, stranger", [
    (False, "out"), (False, "out/0.evt"), (False, "out.def"), (False, "out.otf2"),
    (True, "out/notes.txt"), (True, "out/7.evt"), (True, "out.def")])
def test_other_files_are_never_replaced(earlier, stranger):
    original = random_trace(1)
    if earlier:
        weft("convert", original, "out.otf2")
    Path(stranger).parent.mkdir(exist_ok=True)
    Path(stranger).write_text("precious")
    before = files()
    assert "is in the way" in weft("convert", original, "out.otf2", status=1).stderr
    assert files() == before


# The library writes 4 MiB at a time, and the rest on closing.
@pytest.mark.parametrize("chunks", [1, 20])
def test_a_failure_to_write_leaves_the_earlier_archive(chunks):
    otf2.repeat(otf2.Archive(1), b"\x0c\x00\x0d\x00", chunks)
    original = "big.weft"
    weft("convert", "t.otf2", original)
    otf2.Archive(name="out").close()
    before, names = files(), os.listdir()
    errors = run("prlimit", "--fsize=1000", "env", "--ignore-signal=XFSZ", WEFT, "convert",
                 original, "out.otf2", status=1).stderr
    assert "cannot write out.otf2: File is too large" in errors and errors.count("\n") == 1
    assert files() == before and os.listdir() == names


def test_what_a_killed_writer_leaves_goes_with_the_next_write():
    weft("convert", otf2.Archive().close(), "t.weft")
    draft = Path("out.otf2.partial-Ab3dE6")
    (draft / "new" / "out").mkdir(parents=True)
    with open(draft / "weft.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # as a writer that is still at work does
        weft("convert", "t.weft", "out.otf2")
        assert draft.exists()
    weft("convert", "t.weft", "out.otf2")
    assert sorted(map(str, Path().glob("*out*"))) == ["out", "out.def", "out.otf2"]


def test_a_trace_without_records_or_ranks_can_be_written():
    assert "untraced" in convert(otf2.Archive(0).close())
