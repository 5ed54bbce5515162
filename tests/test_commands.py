"""`weft info`, `profile` and `dump`, and what all commands share."""
import json
import os
import random
import re
import signal
import struct
import sys
from collections import Counter
from pathlib import Path

import pytest

from harness import (ANNOTATION_FLAGS, BUILD, MPIS, PROGRAMS, WEFT, Trace, compile_program, record,
                     run, weft)

NAMES = ["=1+2", "@SUM(A1)", " -3", 'a,"b"\nc', "\033[2Jgone", "d\u200fe", "日本語", "back\\slash"]
VALUES = [0, -0.0, 0.1, -2.5, 1 / 3, 1e-300, 5e-324, sys.float_info.max, 2.0 ** 53, "NaN",
          "Infinity", "-Infinity"]
TABLES = [["profile"], *(["profile", "--by", by] for by in ["rank", "thread", "site"]),
          *(["dump", kind] for kind in ["spans", "messages", "events", "counters", "collectives",
                                        "communicators"]),
          ["dump", "messages", "--unmatched"]]


def recorded(tmp_path_factory, make_command):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("recorded"))
        return record(*make_command(), path=str(Path("run.weft").absolute()))


@pytest.fixture(scope="module")
def ring(tmp_path_factory):
    mpi = MPIS["mpich"]
    return recorded(tmp_path_factory, lambda: [*mpi.launcher(3), mpi.compile("cli/ring.c")])


@pytest.fixture(scope="module")
def annotated(tmp_path_factory):
    return recorded(tmp_path_factory,
                    lambda: [compile_program("cli/annotated.c", *ANNOTATION_FLAGS), 20000])


@pytest.fixture
def sample():
    run(BUILD / "tests/sample_archive", "sample.weft", 1)
    return Trace("sample.weft")


def rows(trace, *command):
    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")
    return json.loads(weft(*command, "--json", trace.path).stdout, parse_constant=refuse)


def test_help_and_version():
    assert re.fullmatch(r"weft \d+\.\d+\.\d+\n", weft("--version").stdout)
    overview = weft("--help").stdout
    assert weft(status=2).stderr == overview
    for command in ["record", "info", "profile", "dump", "check", "render"]:
        assert f"  weft {command} " in overview
        text = weft(command, "--help").stdout
        assert "Example" in text and weft("help", command).stdout == text


@pytest.mark.parametrize("arguments, status, cause", [
    ("frobnicate", 2, "unknown command 'frobnicate'"),
    ("info", 2, "TRACE"),
    ("info T extra", 2, "'extra'"),
    ("info --csv T", 2, "--csv"),
    ("info absent", 1, "absent"),
    ("info .", 1, "."),
    ("profile --csv --json T", 2, "not both"),
    ("profile --by colour T", 2, "'colour'"),
    ("profile --ranks 2-1 T", 2, "'2-1'"),
    ("profile --ranks 9 T", 2, "between 0 and 2"),
    ("check", 2, "TRACE"),
    ("check absent", 1, "absent"),
    ("dump T", 2, "spans|"),
    ("dump states T", 2, "'states'"),
    ("dump spans --unmatched T", 2, "messages"),
    ("dump spans --from soon T", 2, "'soon'"),
    ("dump spans --from 2ms --to 1ms T", 2, "not before"),
    ("dump spans --from 1h T", 2, "outside the trace"),
])
def test_bad_input(ring, arguments, status, cause):
    done = weft(*(ring.path if word == "T" else word for word in arguments.split()), status=status)
    assert cause in done.stderr and done.stdout == ""


def test_info(ring, annotated):
    wanted = {"complete": True, "processes": 3, "locations": 3, "spans": 105, "events": 0,
              "counter_samples": 0, "messages": 30, "message_bytes": 480, "unmatched_sends": 0,
              "unmatched_receives": 0, "collectives": 3, "dropped": 0, "warnings": [],
              "jobs": 1, "clock_error_ns": 0, "filters": "", "messages_left_out": 0}
    info = ring.info()
    assert {name: info[name] for name in wanted} == wanted and info["format"]
    spans = rows(ring, "dump", "spans")
    assert info["duration_ns"] >= spans[-1]["end_ns"] - spans[0]["start_ns"]
    assert re.search(r"^messages +30 \(480 B\)$", weft("info", ring.path).stdout, re.MULTILINE)
    info = annotated.info()
    assert [info[name] for name in ["processes", "ranks", "locations", "events", "counter_samples"]
            ] == [1, 0, 2, len(NAMES), len(VALUES)]


def sums_of_spans(spans, keys):
    """Works out a profile the slow way."""
    calls, inclusive, exclusive = Counter(), Counter(), Counter()
    stack = []
    for span in spans:
        key = tuple(span[name] for name in keys)
        del stack[span["depth"]:]
        calls[key] += span["calls"]
        inclusive[key] += 0 if key in stack else span["busy_ns"]
        exclusive[key] += span["busy_ns"]
        if stack:
            exclusive[stack[-1]] -= span["busy_ns"]
        stack.append(key)
    return {key: (calls[key], inclusive[key], exclusive[key]) for key in calls}


def sums_of_profile(profile, keys):
    sums = {tuple(row[name] for name in keys):
            (row["calls"], row["inclusive_ns"], row["exclusive_ns"]) for row in profile}
    assert len(sums) == len(profile)
    return sums


@pytest.mark.parametrize("by, keys", [("region", ["name"]), ("rank", ["rank", "name"]),
                                      ("thread", ["rank", "thread", "name"])])
def test_profile_agrees_with_the_spans(ring, annotated, by, keys):
    for trace, ranks in [(ring, []), (ring, ["--ranks", "0,2"]), (annotated, [])]:
        assert sums_of_profile(rows(trace, "profile", "--by", by, *ranks), keys) == \
            sums_of_spans(rows(trace, "dump", "spans", *ranks), keys)


def test_profile_of_a_window_clips_the_spans_that_touch_it(ring):
    spans = rows(ring, "dump", "spans")
    starts = sorted(span["start_ns"] for span in spans)
    first, last = starts[len(starts) // 3] + 1, starts[2 * len(starts) // 3] + 1
    clipped = [{**span, "busy_ns": min(span["end_ns"], last) - max(span["start_ns"], first)}
               for span in spans if span["start_ns"] <= last and span["end_ns"] >= first]
    profile = rows(ring, "profile", "--by", "rank", "--from", f"{first}ns", "--to", f"{last}ns")
    assert sums_of_profile(profile, ["rank", "name"]) == sums_of_spans(clipped, ["rank", "name"])


def test_profile_by_site_has_one_row_for_an_unrolled_line():
    mpi = MPIS["mpich"]
    trace = record(*mpi.launcher(2), mpi.compile("cli/ring.c", "-O3", "-funroll-all-loops"))
    profile = rows(trace, "profile", "--by", "site")
    assert sums_of_profile(profile, ["name", "site"]) == \
        sums_of_spans(rows(trace, "dump", "spans"), ["name", "site"])
    times = [row["exclusive_ns"] for row in profile]
    assert times == sorted(times, reverse=True)
    source = (PROGRAMS / "cli/ring.c").read_text().splitlines()
    wait = next(row for row in profile if row["name"] == "MPI_Wait")
    file, line = wait["site"].rsplit(":", 1)
    assert file.endswith("ring.c") and "MPI_Wait(" in source[int(line) - 1]
    assert (wait["function"], wait["calls"]) == ("main", 20)


def test_a_site_without_lines_is_an_address():
    mpi = MPIS["mpich"]
    trace = record(*mpi.launcher(1), mpi.compile("cli/hello.c", "-g0"))
    assert re.fullmatch(r"hello\+0x[0-9a-f]+", trace.dump("spans")[0]["site"])


def test_messages_name_their_spans(ring):
    spans = {(span["rank"], span["span"]): span for span in rows(ring, "dump", "spans")}
    messages = rows(ring, "dump", "messages")
    assert sorted((row["sender"], row["receiver"], row["tag"], row["bytes"]) for row in messages) \
        == [(rank, (rank + 1) % 3, tag, 16) for rank in range(3) for tag in range(10)]
    for row in messages:
        send = spans[row["sender"], row["send_post_span"]]
        wait = spans[row["receiver"], row["receive_done_span"]]
        assert (send["name"], send["start_ns"]) == ("MPI_Send", row["send_ns"])
        assert (wait["name"], wait["end_ns"]) == ("MPI_Wait", row["receive_ns"])
        assert spans[row["receiver"], row["receive_post_span"]]["name"] == "MPI_Irecv"
        assert [row[f"{end}_{step}_call"] for end in ["send", "receive"]
                for step in ["post", "done"]] == ["MPI_Send", "MPI_Send", "MPI_Irecv", "MPI_Wait"]
        assert row["communicator_name"] == "MPI_COMM_WORLD"


def test_collectives(ring):
    assert sorted((row["rank"], row["name"], row["root"], row["root_world_rank"],
                   row["bytes_received"]) for row in rows(ring, "dump", "collectives")) == \
        [(0, "MPI_Bcast", 2, 2, 16), (1, "MPI_Bcast", 2, 2, 16), (2, "MPI_Bcast", 2, 2, 0)]


def test_folded_calls_tracks_and_jobs(sample):
    assert (sample.info()["spans"], sample.info()["jobs"]) == (6 * 7, 2)
    assert sums_of_profile(rows(sample, "profile", "--by", "rank"), ["location", "name"]) == {
        (location, name): sums for location in ["box", "rank 0", "rank 0 of job 1"]
        for name, sums in [("outer", (4, 180, 130)), ("poll", (10, 50, 50))]}
    polls = [span for span in rows(sample, "dump", "spans") if span["name"] == "poll"]
    assert {(span["calls"], span["busy_ns"]) for span in polls} == {(5, 25)}
    assert [(span["location"], span["track"]) for span in polls[:4]] == [
        ("box", "first"), ("box", "second"), ("rank 0", None), ("rank 0 thread 1", None)]


def test_attributes_and_typed_counters(sample):
    assert [span["attributes"] for span in rows(sample, "dump", "spans")[:4]] == [
        {"=path": 'a "b"', "load": 0.5}, {}, {"mask": 2 ** 64 - 1}, {}]
    assert sample.dump("spans")[0]["attributes"] == """'=path=a "b", load=0.5"""
    assert rows(sample, "dump", "spans", "--from", "65ns")[0]["attributes"] == {"mask": 2 ** 64 - 1}
    assert [row["value"] for row in rows(sample, "dump", "counters")] == [2 ** 64 - 1, -2 ** 63]


def test_windows_and_ranks(ring):
    spans, messages = rows(ring, "dump", "spans"), rows(ring, "dump", "messages")
    times = sorted({span[edge] for span in spans for edge in ["start_ns", "end_ns"]})
    chance = random.Random(1)
    for _ in range(10):
        start, end = sorted(chance.sample(times, 2))
        window = ["--from", f"{start}ns", "--to", f"{end / 1e6:.6f}ms", "--ranks", "1"]
        assert rows(ring, "dump", "spans", *window) == [
            span for span in spans
            if span["rank"] == 1 and span["start_ns"] <= end and span["end_ns"] >= start]
        assert rows(ring, "dump", "messages", *window) == [
            row for row in messages if 1 in (row["sender"], row["receiver"])
            and row["send_ns"] <= end and row["receive_ns"] >= start]


def test_names_stay_text(annotated):
    assert [row["name"] for row in rows(annotated, "dump", "events")] == NAMES
    assert [row["name"] for row in annotated.dump("events")] == [
        "'=1+2", "'@SUM(A1)", "' -3", 'a,"b"\nc', "\\x1b[2Jgone", "d\\u200fe", "日本語", "back\\slash"]
    for command in TABLES:
        for style in [[], ["--csv"], ["--json"]]:
            assert not re.search("[\0\033\u200f]", weft(*command, *style, annotated.path).stdout)
    assert not re.search("[\033\u200f]", annotated.errors)
    assert len(weft("dump", "events", annotated.path).stdout.splitlines()) == 1 + len(NAMES)


def test_counter_values_read_back_exactly(annotated):
    for table in [rows(annotated, "dump", "counters"), annotated.dump("counters")]:
        assert [struct.pack("d", float(row["value"])) for row in table] == \
            [struct.pack("d", float(value)) for value in VALUES]


@pytest.mark.parametrize("command", TABLES, ids=" ".join)
def test_csv_and_json_agree(ring, command):
    def as_csv(value):
        return "" if value in (None, {}) else str(int(value) if isinstance(value, bool) else value)
    assert ring.table(*command) == [{name: as_csv(value) for name, value in row.items()}
                                    for row in rows(ring, *command)]


def test_text_lines_up_and_is_exact(ring, annotated):
    lines = weft("profile", ring.path).stdout.splitlines()
    assert lines[0].split() == "name calls inclusive exclusive share per call".split()
    assert len({len(line) for line in lines}) == 1
    text = weft("dump", "spans", annotated.path).stdout
    assert re.findall(r" step +(\d+\.\d+) ", text) == [
        f"{span['start_ns'] / 1e9:.9f}" for span in rows(annotated, "dump", "spans")
        if span["name"] == "step"]


@pytest.mark.parametrize("command", ["info", "profile", "dump spans --json", "--version"])
def test_a_full_disk_is_an_error(annotated, command):
    done = run("sh", "-c", f"{WEFT} {command} {annotated.path} >/dev/full", status=1)
    assert done.stderr == "weft: cannot write the output: No space left on device\n"


def test_a_closed_pipe_ends_quietly(annotated):
    done = run("bash", "-c", f"{WEFT} dump spans {annotated.path} | head -1; exit $PIPESTATUS",
               status=128 + signal.SIGPIPE)
    assert done.stderr == ""


def test_damage_gives_an_error_or_the_right_figures(ring, annotated):
    commands = [["info"], *TABLES]
    chance = random.Random(2)
    outcomes = Counter()
    for trace in [ring, annotated]:
        whole = Path(trace.path, "trace.weft").read_bytes()
        right = [weft(*command, "--json", trace.path).stdout for command in commands]
        for trial in range(16):
            broken = bytearray(whole)
            position = (trial * len(whole) + chance.randrange(len(whole))) // 16
            if trial % 5 == 0:
                del broken[position:]
            else:
                broken[position] ^= 1 << chance.randrange(8)
            Path("broken.weft").write_bytes(broken)
            for command, wanted in zip(commands, right):
                done = weft(*command, "--json", "broken.weft", status=None)
                outcomes[done.returncode, bool(done.stdout)] += 1
                if done.returncode == 0:
                    assert done.stdout == wanted
                else:
                    assert done.returncode == 1 and "broken.weft" in done.stderr
                    assert wanted.startswith(done.stdout.rstrip(",")) and done.stdout != wanted
    assert outcomes[0, True] and outcomes[1, True] and outcomes[1, False]


def test_a_trace_whose_name_looks_like_an_option(ring):
    os.symlink(ring.path, "-t")
    assert json.loads(weft("info", "--json", "--", "-t").stdout) == Trace(ring.path).info()
