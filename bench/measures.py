"""The measures of recording and querying. Each yields its figures, with Weft's goal."""
import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import ceil
from pathlib import Path
from statistics import median

from conversions import conversions, paje
from jobs import (BENCH, BUILD, TRACE, WEFT, Expected, Job, MpiJob, build, check, irregular,
                  library_flags, need, record, run, under_weft, workload)
from plan import Plan, Runs
from table import MB, Figure
from viewing import view

LAMMPS_ON_TWO_RANKS = Expected({"MPI_Send": 82010}, messages=88016)


def printed(unit: str, scale: float = 1) -> Callable[[Job], float]:
    return lambda job: job.number(unit) / scale


def rounds_of(rounds: int) -> Expected:
    return Expected(dict.fromkeys(("MPI_Irecv", "MPI_Send", "MPI_Wait"), rounds), rounds)


def mpi_calls(mpi: str, calls: int) -> MpiJob:
    rounds = ceil(calls / 3)
    return MpiJob(mpi, 1, [workload("mpi_calls", mpi), rounds], rounds_of(rounds))


def count_text(count: int) -> str:
    return f"{count / 1e6:g}M"


def call(plan: Plan) -> Iterator[Figure]:
    for mpi in plan.mpis:
        runs = plan.compare(mpi_calls(mpi, 3_000_000 // plan.shrink))
        yield runs.added("Time added per MPI call", "ns", printed("ns per call"), max_ratio=1 / 5)


def fortran(plan: Plan) -> Iterator[Figure]:
    rounds = 1_000_000 // plan.shrink
    for mpi in plan.mpis:
        program = build("workloads/mpi_calls.f90", compiler=f"mpif90.{mpi}")
        runs = plan.compare(MpiJob(mpi, 1, [program, rounds], rounds_of(rounds)))
        yield runs.added("Time added per Fortran call", "ns", printed("ns per call"),
                         max_ratio=1 / 3)


def collective(plan: Plan) -> Iterator[Figure]:
    rounds = 1_000_000 // plan.shrink
    expected = Expected(dict.fromkeys(("MPI_Barrier", "MPI_Bcast", "MPI_Allreduce"), rounds))
    for mpi in plan.mpis:
        runs = plan.compare(MpiJob(mpi, 1, [workload("mpi_collectives", mpi), rounds], expected))
        yield runs.added("Time added per collective", "ns", printed("ns per call"), max_ratio=1 / 3)


def waitall(plan: Plan) -> Iterator[Figure]:
    rounds = 3000 // plan.shrink
    messages = 500 * rounds
    expected = Expected({"MPI_Waitall": rounds, "MPI_Irecv": messages, "MPI_Isend": messages},
                        messages)
    for mpi in plan.mpis:
        runs = plan.compare(MpiJob(mpi, 1, [workload("mpi_waitall", mpi), rounds], expected))
        yield runs.added("Time added to MPI_Waitall on 1000 requests", "us",
                         printed("ns per wait", 1000), max_ratio=1 / 3)
        yield runs.added("Time added to posting and awaiting them", "us",
                         printed("ns per round", 1000), max_ratio=1 / 3)


def whole_job(plan: Plan) -> Iterator[Figure]:
    calls = 10_000_000 // plan.shrink
    for mpi in plan.mpis:
        runs = plan.compare(mpi_calls(mpi, calls))
        yield runs.added(f"Wall time added to {count_text(calls)} calls, packed", "s",
                         lambda job: job.seconds, max_ratio=1 / 2)


def event(plan: Plan) -> Iterator[Figure]:
    pairs = 10_000_000 // plan.shrink
    counter = build("programs/events_counter.c")
    annotated = build("programs/events_weft.c", f"-I{BUILD}/include", f"-L{BUILD}/lib",
                      f"-Wl,-rpath,{BUILD}/lib", "-lweft")

    def under_litl() -> Job:
        job = run(build("programs/events_litl.c", *library_flags("litl")), pairs)
        check("LiTL's events", job.number("events read"), 2 * pairs)
        Path("events.litl").unlink()
        return job

    def cost(runs: Runs) -> float:
        return median(job.number("ns per event") for job in runs)

    bare, idle, weft, litl = plan.interleave(
        partial(run, counter, pairs), partial(run, annotated, pairs),
        partial(under_weft, [annotated, pairs], Expected({"work": pairs})), peer=under_litl)
    measure = "One weft_enter or weft_leave"
    yield Figure(measure, cost(weft), "ns", "counter read", cost(bare), max_ratio=1.35)
    yield Figure(measure, cost(weft), "ns", "LiTL", cost(litl) if litl else None, max_ratio=1 / 2)
    yield Figure(f"{measure}, not recording", cost(idle), "ns")


def size(plan: Plan) -> Iterator[Figure]:
    # Debian builds LAMMPS for Open MPI alone.
    job = MpiJob("openmpi", 2, [need("lmp"), "-in", BENCH / "workloads/lammps.in", "-log", "none"],
                 LAMMPS_ON_TWO_RANKS)
    weft, peer = ([done.trace_bytes / MB for done in runs]
                  for runs in plan.interleave(job.under_weft, peer=job.under_eztrace))
    yield Figure("Trace of LAMMPS on 2 ranks", median(weft), "MB", "EZTrace",
                 median(peer) if peer else None, max_ratio=1 / 8)


def memory(plan: Plan) -> Iterator[Figure]:
    # Memory varies little from run to run.
    once = replace(plan, repeats=1)
    for mpi in plan.mpis:
        for threads, rounds in ((1, 100_000), (1, 10_000_000), (64, 100_000)):
            rounds //= plan.shrink
            job = MpiJob(mpi, 1, [workload("mpi_threads", mpi), threads, rounds],
                         rounds_of(threads * rounds))
            yield once.compare(job, with_peer=threads == 1).added(
                f"Memory added, {threads} thread{'s' * (threads > 1)}, "
                f"{count_text(3 * threads * rounds)} calls", "MB",
                printed("bytes at the peak", MB), max_value=8 + 0.512 * threads)


def query(plan: Plan) -> Iterator[Figure]:
    calls, ranks, mpi = 30_000_000 // plan.shrink, 8, plan.mpis[0]
    picture = Path("timeline.svg")
    commands = {"info": ["info"], "profile": ["profile"],
                "render to SVG": ["render", "-o", str(picture)],
                "render to PNG": ["render", "-o", str(picture.with_suffix(".png"))]}

    for kind, job in (("1 rank", mpi_calls(mpi, calls)),
                      (f"{ranks} irregular ranks", irregular(mpi, ranks, calls))):
        record(job.launch(), job.expected)
        archive = f"{count_text(calls)} calls, {kind}"
        timed = plan.interleave(*(partial(run, WEFT, *words, TRACE) for words in commands.values()))
        for name, runs in zip(commands, timed):
            yield Figure(f"{name}, {archive}", median(done.seconds for done in runs), "s",
                         max_value=0.2)
        yield Figure(f"Size of the SVG, {archive}", picture.stat().st_size / MB, "MB", max_value=2)
        shutil.rmtree(TRACE)


MEASURES: dict[str, Callable[[Plan], Iterator[Figure]]] = {
    "call": call, "fortran": fortran, "collective": collective, "waitall": waitall,
    "job": whole_job, "event": event, "size": size, "memory": memory, "query": query,
    "paje": paje, "convert": conversions, "view": view}
