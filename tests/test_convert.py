"""What `weft convert`, and reading another format, do alike for every format."""
import gzip
import os
import pty
import subprocess
import time
from pathlib import Path

import pytest

from harness import WEFT, Trace, run, weft
from round_trip import random_trace

ENDINGS = ["weft", "paje", "json", "litl", "clog2"]


def spans(path):
    return weft("dump", "spans", "--csv", path).stdout


@pytest.mark.parametrize("ending", ENDINGS)
def test_content_tells_the_format_in_a_file_a_gzip_or_a_pipe(ending):
    source = random_trace(1)
    weft("convert", source, f"t.{ending}")
    weft("convert", source, f"t.{ending}.gz")
    assert gzip.decompress(Path(f"t.{ending}.gz").read_bytes())[:4] == \
        Path(f"t.{ending}").read_bytes()[:4]
    plain = spans(f"t.{ending}")
    assert plain.count("\n") > 100
    Path(f"t.{ending}.gz").rename("misnamed.otf2")
    assert spans("misnamed.otf2") == plain
    piped = run("sh", "-c", f"cat misnamed.otf2 | {WEFT} dump spans --csv /dev/stdin")
    assert piped.stdout == plain


@pytest.mark.parametrize("ending", ENDINGS[1:])
def test_a_gzip_cut_short_gives_what_it_holds(ending):
    weft("convert", random_trace(1, steps=20000), f"t.{ending}.gz")
    whole = Path(f"t.{ending}.gz").read_bytes()
    Path("cut.gz").write_bytes(whole[:len(whole) * 2 // 3])
    cut = Trace("cut.gz").info()
    assert 0 < cut["spans"] < Trace(f"t.{ending}.gz").info()["spans"]
    assert not cut["complete"]


@pytest.mark.parametrize("ending", [*ENDINGS, "otf2"])
def test_a_failure_to_write_leaves_nothing(ending):
    source = random_trace(1, steps=20000)
    Path("out").mkdir()
    done = run("sh", "-c", "trap '' XFSZ; ulimit -f 8; exec \"$@\"", "sh",
               WEFT, "convert", source, f"out/t.{ending}", status=1)
    assert "too large" in done.stderr
    assert not os.listdir("out")


def test_a_bad_input_leaves_an_older_output_alone():
    Path("t.paje").write_text("older")
    Path("notes").write_text("no trace\n")
    assert "notes is not a trace" in weft("convert", "notes", "t.paje", status=1).stderr
    assert Path("t.paje").read_text() == "older"


def test_an_unknown_ending_is_answered_with_the_known_ones():
    message = weft("convert", random_trace(1), "t.prv", status=2).stderr
    assert all(f".{ending}" in message for ending in [*ENDINGS, "otf2"])


@pytest.mark.parametrize("content, words", [
    (b"\0\x0aSLOG 2.0.6", ["SLOG-2", ".clog2"]), (b"PK\3\4" + bytes(30), ["zip", "unpack"]),
    (b"\x7fELF" + bytes(60), ["a program", "weft record"]), (b"", ["empty"]),
    (gzip.compress(bytes(257) + b"ustar" + bytes(250)), ["tar archive", "unpack"])])
def test_other_files_are_refused_by_name(content, words):
    Path("trace").write_bytes(content)
    message = weft("info", "trace", status=1).stderr
    assert all(word in message for word in words)


@pytest.mark.parametrize("on_terminal", [True, False])
def test_slow_work_shows_progress_only_on_a_terminal(on_terminal):
    weft("convert", random_trace(1, steps=60000), "t.paje")
    content = Path("t.paje").read_bytes()
    ours, theirs = pty.openpty() if on_terminal else os.pipe()
    with subprocess.Popen([WEFT, "convert", "/dev/stdin", "t.weft"], stdin=subprocess.PIPE,
                          stderr=theirs, env={**os.environ, "TERM": "xterm"}) as child:
        child.stdin.write(content[:len(content) // 2])
        time.sleep(0.7)
        child.communicate(content[len(content) // 2:], timeout=60)
    os.write(theirs, b".")
    shown = os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    assert child.returncode == 0
    assert (b"\r" in shown and b"reading" in shown.lower()) == on_terminal
