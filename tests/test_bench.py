"""The benchmark runs and checks its traces. Its timings are not judged here."""
import os
import shutil
import sys
from pathlib import Path

from harness import BUILD, ROOT, WEFT, run


def bench(*arguments, **options):
    return run(sys.executable, ROOT / "bench" / "run", "--smoke", "--no-build", *arguments,
               timeout=300, **options)


def rows(done):
    table = [[cell.strip() for cell in line.strip("|").split("|")]
             for line in done.stdout.splitlines() if line.startswith("|")]
    return [dict(zip(table[0], row)) for row in table[2:]]


def test_every_measure_gives_figures():
    done = bench()
    assert "missing" not in done.stdout + done.stderr
    measures = [row["Measure"] for row in rows(done)]
    for start, count in {"Time added": 10, "Wall time": 2, "One weft_enter": 3, "Trace of": 1,
                         "Memory": 6, "info": 2, "profile": 2, "render": 4, "Size of": 2,
                         "Pajé to": 5, "Reading": 12, "Writing": 10, "OTF2 to": 2,
                         "Pan or zoom": 2, "Slowest": 4, "Viewer": 3, "Command to": 1}.items():
        assert sum(measure.startswith(start) for measure in measures) == count


def test_missing_peer_is_said():
    Path("bin").mkdir()
    for tool in ("timeout", "cc", "as", "ld", "mpicc.mpich", "pkg-config"):
        Path("bin", tool).symlink_to(shutil.which(tool))
    Path("no-libraries").mkdir()
    done = bench("event", env={"PATH": os.path.abspath("bin"),
                               "PKG_CONFIG_LIBDIR": os.path.abspath("no-libraries")})
    assert {"Peer": "LiTL is missing", "Ratio": "", "Result": ""}.items() <= rows(done)[1].items()


def test_trace_that_lacks_calls_fails_the_benchmark():
    for folder in ("lib", "include"):
        Path(folder).symlink_to(BUILD / folder)
    Path("bin").mkdir()
    lossy = Path("bin/weft")
    lossy.write_text(f'#!/bin/sh\n"{WEFT}" "$@" | sed /^MPI_Wait,/d\n')
    lossy.chmod(0o755)
    done = bench("call", "--mpi", "mpich", status=1, env={"WEFT_BUILD": os.getcwd()})
    assert "calls of MPI_Wait: found 0, expected 1000" in done.stderr


def test_unknown_measure_is_refused():
    assert "unknown measure 'speed'" in bench("speed", status=2).stderr
