"""Writing Pajé files, for Weft and for the other readers."""
import re
from collections import Counter
from pathlib import Path

import pytest

from harness import run, weft
from paje_files import CORPUS, SHAPES, info, paje_file, peer_rows, rows
from round_trip import MESSAGE_CALLS, random_trace, round_trip

LISTS = ["spans", "messages", "messages --unmatched", "events", "counters", "collectives",
         "communicators"]


def listings(path):
    return {kind: sorted(weft("dump", *kind.split(), "--json", path).stdout.replace(",\n", "\n")
                         .splitlines()) for kind in LISTS}


def assert_peers_are_content(path):
    done = run("pj_dump", "-q", path)
    assert done.stdout + done.stderr == ""
    done = run("vite", path, "-e", "vite.svg", env={"QT_QPA_PLATFORM": "offscreen"})
    complaints = [line for line in done.stderr.splitlines() if "XDG_RUNTIME_DIR" not in line]
    assert complaints == ["0 errors and 0 warnings were found during parsing."]
    assert not Path("log.txt").exists()


@pytest.mark.parametrize("seed", range(4))
def test_random_traces_come_back_whole(seed):
    original = random_trace(seed)
    copy, losses = round_trip(original, ".paje", spans="site attributes", messages=MESSAGE_CALLS)
    assert losses == ""
    assert listings(copy) == listings(original)
    assert weft("profile", copy).stdout == weft("profile", original).stdout
    assert "from Weft" in info(copy)["time_unit"] and info(copy)["complete"]
    assert_peers_are_content(copy)

    peer = peer_rows(copy, 10**9)
    assert peer["State"] == Counter(rows(original, "spans", "start_ns end_ns depth name"))
    assert peer["Link"] == Counter(
        (*times, "(none)") for times in rows(original, "messages", "send_ns receive_ns"))
    assert peer["Container"]["rank 0 thread 1"] == 1


@pytest.mark.parametrize("seed", range(3))
def test_odd_traces_lose_only_quotes_and_control_characters(seed):
    original = random_trace(seed, odd=True)
    losses = weft("convert", original, "copy.paje").stderr.splitlines()[1:]
    assert [line.split(" hold ")[1] for line in losses] == [
        "texts that are too long or have quotes or control characters: 5"]
    stand_ins = {'\\"': "'", "\\u000a": " ", "\\u0009": " ", "\\u001b": "\ufffd"}
    assert listings("copy.paje") == {
        kind: sorted(re.sub(r"\\(u....|.)", lambda code: stand_ins.get(code[0], code[0]), line)
                     for line in lines)
        for kind, lines in listings(original).items()}
    assert not info("copy.paje")["complete"]
    weft("check", "copy.paje")
    assert_peers_are_content("copy.paje")

    # Gaps, colours and what else no listing shows.
    assert "cannot hold" not in weft("convert", "copy.paje", "again.paje").stderr
    assert Path("again.paje").read_text().count("\n") == Path("copy.paje").read_text().count("\n")
    for name in ("copy", "again"):
        weft("render", f"{name}.paje", "-o", "t.svg")
        assert "#33cc66" in Path("t.svg").read_text()


@pytest.mark.parametrize("path", CORPUS, ids=lambda path: path and path.name)
def test_real_files_come_back_whole(path):
    assert "cannot hold" not in weft("convert", path, "copy.paje").stderr
    assert listings("copy.paje") == listings(path)
    assert_peers_are_content("copy.paje")


def test_names_that_mean_something_to_other_readers():
    path = paje_file("""stype T P State
        etype R 0 0
        task 1 S a v7 1 2 3
        set 1 T a v8
        set 2 T a vv9
        var 2 V a nan
        var 3 V a -inf
        event 3 R 0 v10
        linked 3 L 0 "" a k big 5
        end 4 L 0 "" b k
        destroy 5 0 0""", task=SHAPES["set"] + " Name WeftRank_ EndEventDef_",
                     linked=SHAPES["start"] + " Size Mark")
    assert weft("convert", path, "copy.paje").stderr == ""
    assert listings("copy.paje") == listings(path)
    assert_peers_are_content("copy.paje")

    weft("convert", "copy.paje", "again.paje")
    assert re.search(r'(?m) c1 \d+ .*"big" 5$', Path("again.paje").read_text())


def test_attributes_beyond_what_vite_reads_are_reported():
    path = paje_file("wide 1 S a x" + " 1" * 14,
                     wide=SHAPES["set"] + "".join(f" A{i}" for i in range(14)))
    assert weft("convert", path, "copy.paje").stderr.endswith("cannot hold attributes: 3\n")
    assert len(rows("copy.paje", "spans", "attributes")[0][0]) == 11
    assert_peers_are_content("copy.paje")


def test_lines_stay_short_enough_for_vite():
    long = "é" * 3000
    path = paje_file(f"set 1 S a {long}\nwide 2 E a {long}" + f" {long}" * 11,
                     wide=SHAPES["event"] + "".join(f" A{i}{long}" for i in range(11)))
    assert "texts that are too long" in weft("convert", path, "copy.paje").stderr
    assert max(map(len, Path("copy.paje").read_bytes().splitlines())) < 4000
    [(name, attributes)] = rows("copy.paje", "events", "name attributes")
    assert name == "é" * 1000 + "..." and len(attributes) == 11
    assert_peers_are_content("copy.paje")


def test_our_own_file_is_incomplete_wherever_it_is_cut():
    weft("convert", random_trace(5), "whole.paje")
    lines = Path("whole.paje").read_text().splitlines(keepends=True)
    for count in [*range(len(lines) // 2, len(lines), 37), len(lines) - 1]:
        Path("cut.paje").write_text("".join(lines[:count]))
        assert not info("cut.paje")["complete"]
        weft("check", "cut.paje")
