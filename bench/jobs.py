"""Builds the benchmark's programs, runs them under each tracer and checks the traces."""
import csv
import json
import os
import re
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

BENCH = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("WEFT_BUILD", BENCH.parent / "build")).resolve()
WEFT = BUILD / "bin" / "weft"
TRACE = Path("trace")
TIME_LIMIT_S = 900

Command = Sequence[str | int | Path]


class Failure(Exception):
    """A command failed, or a trace does not hold what the program did."""


class Missing(Exception):
    """A program or library is not installed. The argument names it."""


@dataclass
class Job:
    seconds: float
    output: str
    trace_bytes: int = 0

    def number(self, unit: str) -> float:
        """The number that the program printed before `unit`."""
        found = re.search(rf"([\d.]+) {unit}", self.output)
        if not found:
            raise Failure(f"no '{unit}' in the program's output:\n{self.output}")
        return float(found[1])


@dataclass
class Expected:
    """What a trace must hold."""
    calls: Mapping[str, int]
    messages: int = 0


def run(*command: str | int | Path) -> Job:
    words = [str(word) for word in command]
    start = time.perf_counter()
    try:
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                              errors="replace", timeout=TIME_LIMIT_S)
    except subprocess.TimeoutExpired as error:
        raise Failure(str(error)) from error
    if done.returncode:
        raise Failure(f"{' '.join(words)} ended with status {done.returncode}:\n{done.stderr}")
    return Job(time.perf_counter() - start, done.stdout)


def need(command: str) -> str:
    if not shutil.which(command):
        raise Missing(command)
    return command


def library_flags(name: str) -> list[str]:
    try:
        return run("pkg-config", "--cflags", "--libs", name).output.split()
    except Failure as error:
        raise Missing(f"the {name} library") from error


@cache
def build(source: str, *flags: str, compiler: str = "cc") -> Path:
    """Compiles a file, named from bench/, into the current folder."""
    program = Path.cwd() / f"{Path(source).stem}-{compiler}"
    run(need(compiler), "-O2", "-g", "-pthread", BENCH / source, "-o", program, *flags)
    return program


def check(what: str, found: float, expected: int) -> None:
    if found != expected:
        raise Failure(f"{what}: found {found:.0f}, expected {expected}")


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def record(command: Command, expected: Expected) -> Job:
    """Runs a command under Weft, and leaves its trace at TRACE."""
    job = run(WEFT, "record", "-o", TRACE, "--", *command)
    job.trace_bytes = size_of(TRACE)
    info = json.loads(run(WEFT, "info", "--json", TRACE).output)
    if not info["complete"]:
        raise Failure(f"Weft's trace is incomplete: {info['warnings']}")
    check("Weft's messages", info["messages"], expected.messages)
    for name in ("unmatched_sends", "unmatched_receives", "dropped"):
        check(f"Weft's {name}", info[name], 0)
    profile = csv.DictReader(run(WEFT, "profile", "--csv", TRACE).output.splitlines())
    calls = {row["name"]: int(row["calls"]) for row in profile}
    for name, count in expected.calls.items():
        check(f"Weft's calls of {name}", calls.get(name, 0), count)
    return job


def under_weft(command: Command, expected: Expected) -> Job:
    job = record(command, expected)
    shutil.rmtree(TRACE)
    return job


@dataclass
class MpiJob:
    mpi: str
    ranks: int
    command: Command
    expected: Expected

    def launch(self, *tracer: str | Path) -> Command:
        return [need(f"mpirun.{self.mpi}"), "-n", self.ranks, *tracer, *self.command]

    def untraced(self) -> Job:
        return run(*self.launch())

    def under_weft(self) -> Job:
        return under_weft(self.launch(), self.expected)

    def under_eztrace(self) -> Job:
        counter = build("programs/count_otf2.c", *library_flags("otf2"),
                        *library_flags("glib-2.0"))
        job = run(*self.launch(need("eztrace"), "-t", self.mpi, "-o", TRACE))
        job.trace_bytes = size_of(TRACE)
        calls: Counter[str] = Counter()
        for line in run(counter, *TRACE.rglob("*.otf2")).output.splitlines():
            entries, region = line.split(" ", 1)
            # EZTrace names a Fortran call by its symbol.
            calls[region.lower().rstrip("_")] += int(entries)
        for name, count in self.expected.calls.items():
            check(f"EZTrace's calls of {name}", calls[name.lower()], count)
        shutil.rmtree(TRACE)
        return job


def workload(name: str, mpi: str) -> Path:
    return build(f"workloads/{name}.c", compiler=f"mpicc.{mpi}")


def irregular(mpi: str, ranks: int, calls: int) -> MpiJob:
    messages = calls // 2 // ranks * ranks
    return MpiJob(mpi, ranks, [workload("mpi_irregular", mpi), messages // ranks],
                  Expected({"MPI_Irecv": messages, "MPI_Isend": messages}, messages))
