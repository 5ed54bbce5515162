"""`weft merge`, `split` and `cut`."""
import json
import os
import random
from collections import Counter
from pathlib import Path

import pytest

from harness import WEFT, Trace, record, run, weft
from round_trip import ESSENTIALS, MESSAGE_CALLS, assert_same, random_trace, records

EVERYTHING = {"spans": "span site attributes calls busy_ns unfinished", "events": "attributes",
              "messages": f"{MESSAGE_CALLS} communicator_name sender_job",
              "collectives": "communicator_name post_span done_span"}


def rows(path, kind, *options):
    return json.loads(weft("dump", kind, "--json", *options, path).stdout)


def facts(path):
    return {name: value for name, value in Trace(path).info().items() if name != "archive_bytes"}


def test_split_gives_back_what_was_merged():
    originals = [random_trace(1), random_trace(2, odd=True), random_trace(3, steps=30000)]
    weft("merge", *originals[:2], "-o", "two.weft")
    weft("merge", "two.weft", originals[2], "-o", "all.weft")
    weft("check", "all.weft")
    merged = facts("all.weft")
    assert (merged["jobs"], merged["complete"]) == (3, False)
    for name in ["processes", "spans", "messages", "message_bytes", "events", "unmatched_sends"]:
        assert merged[name] == sum(facts(path)[name] for path in originals)

    assert weft("split", "all.weft", "-o", "parts").stdout.split() == \
        [f"parts/{path}" for path in originals]
    for path in originals:
        assert_same(path, f"parts/{path}", **EVERYTHING)
        assert rows(f"parts/{path}", "communicators") == rows(path, "communicators")
        assert facts(f"parts/{path}") == facts(path)


def test_a_recorded_run_survives_with_its_windows_and_warnings(mpi):
    record(*mpi.launcher(2), mpi.compile("mpi/windows.c"), path="windows.weft")
    record(*mpi.launcher(1), mpi.compile("mpi/polls.c"), path="polls.weft")
    weft("merge", "polls.weft", "windows.weft", "polls.weft", "-o", "all.weft")
    assert facts("all.weft")["warnings"][1].startswith("polls-2: the program paused")
    weft("split", "all.weft", "-o", "parts")
    assert sorted(os.listdir("parts")) == ["polls-2.weft", "polls.weft", "windows.weft"]
    for path in ["polls.weft", "windows.weft"]:
        assert rows(f"parts/{path}", "spans") == rows(path, "spans")
        assert facts(f"parts/{path}") == facts(path)


def test_split_by_rank():
    path = random_trace(4, odd=True)
    done = weft("split", path, "-o", "ranks")
    messages = rows(path, "messages")
    crossing = [row for row in messages if row["sender"] != row["receiver"]]
    assert f"messages between processes: {len(crossing)}\n" in done.stderr
    assert len(done.stdout.split()) == facts(path)["ranks"]
    for rank, part in enumerate(done.stdout.split()):
        assert part == f"ranks/rank-{rank}.weft"
        weft("check", part)
        for kind in ["spans", "events", "counters"]:
            assert rows(part, kind) == rows(path, kind, "--ranks", rank)
        info = facts(part)
        assert info["messages"] == sum(row["sender"] == row["receiver"] == rank for row in messages)
        assert info["messages_left_out"] == \
            sum(rank in (row["sender"], row["receiver"]) for row in crossing)
        assert info["collectives"] == facts(path)["collectives"] / facts(path)["ranks"]


@pytest.mark.parametrize("seed", range(6))
def test_cut_clips_to_its_window(seed):
    path = random_trace(seed, steps=[300, 40000][seed == 0], odd=seed % 2)
    spans = rows(path, "spans")
    times = sorted(span["start_ns"] for span in spans)
    pick = random.Random(seed)
    start = times[pick.randrange(len(times) // 4, len(times) // 2)] + seed // 2
    end = times[pick.randrange(len(times) * 3 // 4, len(times))] + seed // 2
    weft("cut", path, "--from", f"{start}ns", "--to", f"{end}ns", "--ranks", "0,1", "-o", "c.weft")
    weft("check", "c.weft")
    assert (facts("c.weft")["processes"], facts("c.weft")["duration_ns"]) == (2, end - start)

    def key(span):
        return (span["location"], span["name"], max(span["start_ns"], start),
                min(span["end_ns"], end), json.dumps(span["attributes"]))

    assert Counter(map(key, rows("c.weft", "spans"))) == Counter(
        key(span) for span in spans if span["rank"] < 2 and (
            start <= span["start_ns"] == span["end_ns"] <= end
            or (span["end_ns"] > start and span["start_ns"] < end)))

    def ends_inside(row):
        return ((row["sender"] < 2 and start <= row["send_ns"] <= end)
                + (row["receiver"] < 2 and start <= row["receive_ns"] <= end))

    messages = rows(path, "messages")
    columns = f"{ESSENTIALS['messages']} send_post_call receive_done_call"
    assert facts("c.weft")["messages"] == sum(ends_inside(row) == 2 for row in messages) > 0
    assert facts("c.weft")["messages_left_out"] == sum(ends_inside(row) == 1 for row in messages)
    if seed % 2 == 0:
        assert not records("c.weft", "messages", columns) - records(path, "messages", columns)

    before = {(row["location"], row["name"]): row["value"] for row in rows(path, "counters")
              if row["time_ns"] <= start and row["rank"] < 2}
    assert {(row["location"], row["name"]): row["value"] for row in rows("c.weft", "counters")
            if row["time_ns"] == start} == before


def test_a_cut_between_the_members_of_a_collective_is_sound():
    path = random_trace(2)
    first = min(row["start_ns"] for row in rows(path, "collectives"))
    weft("cut", path, "--from", "1ns", "--to", f"{first}ns", "-o", "c.weft")
    assert facts("c.weft")["collectives"] == 1
    assert facts("c.weft")["filters"] == \
        f"only the time from 0.000000001 s to {first / 1e9:.9f}".rstrip("0") + " s"
    weft("check", "c.weft")


def test_a_cut_through_folded_polls_says_so():
    path = random_trace(1, odd=True)
    fold = next(span for span in rows(path, "spans") if span["calls"] > 3)
    weft("cut", path, "--from", f"{fold['start_ns']}ns", "--to", f"{fold['start_ns'] + 50}ns",
         "-o", "half.weft")
    half, = [span for span in rows("half.weft", "spans") if span["name"] == "MPI_Test"]
    assert (half["busy_ns"], half["calls"]) == (30, (fold["calls"] + 1) // 2)
    assert "in proportion: 1" in facts("half.weft")["warnings"][-1]


def test_a_cut_holds_no_name_from_outside_it():
    path = random_trace(2)
    first = min(span["start_ns"] for span in rows(path, "spans") if span["name"] == "MPI_Bcast")
    weft("cut", path, "--to", f"{first - 1}ns", "-o", "early.json")
    weft("convert", path, "whole.json")
    assert ["MPI_Bcast" in Path(name).read_text() for name in ["early.json", "whole.json"]] == \
        [False, True]


@pytest.mark.parametrize("arguments, status, cause", [
    ("cut random-1.weft", 2, "-o FILE.weft"),
    ("cut random-1.weft -o out.txt", 2, "must end in one of .weft"),
    ("cut random-1.weft -o random-1.weft", 2, "the trace itself"),
    ("cut random-1.weft --from 900s -o out.weft", 2, "outside the trace"),
    ("merge -o out.weft", 2, "expected TRACE"),
    ("merge random-1.weft missing -o out.weft", 1, "missing: No such file"),
    ("merge random-1.weft -o nowhere/out.weft", 1, "cannot write nowhere/out.weft"),
    ("split random-1.weft --by host", 2, "trace or rank"),
    ("split random-1.weft --by trace -o parts", 1, "not made by `weft merge`"),
    ("split random-1.weft", 1, "rank-1.weft exists"),
])
def test_bad_input_leaves_nothing(arguments, status, cause):
    random_trace(1)
    Path("rank-1.weft").write_text("precious")
    before = {name: Path(name).read_bytes() for name in os.listdir()}
    assert cause in weft(*arguments.split(), status=status).stderr
    assert {name: Path(name).read_bytes() for name in os.listdir()} == before


@pytest.mark.parametrize("command", ["split", "cut -o out.weft", "merge -o out.weft"])
def test_a_failed_write_leaves_nothing(command):
    path = random_trace(1, steps=9000)
    done = run("bash", "-c", f"ulimit -f 8; exec {WEFT} {command} {path}", status=1)
    assert "too large" in done.stderr and os.listdir() == [path]
