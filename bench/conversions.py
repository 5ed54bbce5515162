"""The measures of reading and writing other formats."""
import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from jobs import TRACE, WEFT, Job, build, check, irregular, need, record, run
from plan import Plan, Runs
from table import MB, Figure

RANKS, STEPS = 32, 6250
MOST_NS_PER_RECORD = 1000 / 3
# How many records a span takes in each. A message takes two.
WRITTEN = {"Pajé": (".paje", 2), "JSON": (".json", 1), "LiTL": (".litl", 2), "CLOG2": (".clog2", 2)}
ARCHIVE = Path("read.weft")


def seconds(runs: Runs) -> float:
    return median(job.seconds for job in runs)


def convert(source: Path, target: Path) -> Job:
    # Removed first, as giving back its blocks is no part of the work.
    target.unlink(missing_ok=True)
    job = run(need("time"), "-o", "peak", "-f", "%M", WEFT, "convert", source, target)
    job.output = f"{1024 * int(Path('peak').read_text())} bytes at the peak"
    return job


def peak(runs: Runs) -> float:
    return max(job.number("bytes at the peak") for job in runs) / MB


def count(trace: Path, name: str) -> int:
    return int(json.loads(run(WEFT, "info", "--json", trace).output)[name])


def ring(ending: str, steps: int) -> Path:
    path = Path(f"ring.{ending}")
    run(build("programs/ring_trace.c"), ending, RANKS, steps, path)
    return path


def check_ring(steps: int) -> None:
    check("the spans read", count(ARCHIVE, "spans"), 4 * RANKS * steps)
    check("the messages read", count(ARCHIVE, "messages"), RANKS * steps)


def paje(plan: Plan) -> Iterator[Figure]:
    for steps in (10 * STEPS // plan.shrink, STEPS // plan.shrink):
        path = ring("paje", steps)
        size = f"{path.stat().st_size / MB:.0f} MB"
        weft, peer = plan.interleave(lambda: convert(path, ARCHIVE),
                                     peer=lambda: run(need("pj_dump"), "-q", path))
        check_ring(steps)
        yield Figure(f"Pajé to archive, {size}", seconds(weft), "s", "pj_dump",
                     seconds(peer) if peer else None, max_ratio=1 / 5)
        yield Figure(f"Pajé to archive, {size}, memory", peak(weft), "MB", max_value=200)
    weft, peer = plan.interleave(
        lambda: run(WEFT, "render", "-o", "weft.svg", path),
        peer=lambda: run("env", "QT_QPA_PLATFORM=offscreen", need("vite"), "-f", path,
                         "-e", "vite.svg"))
    yield Figure(f"Pajé to SVG, {size}", seconds(weft), "s", "ViTE",
                 seconds(peer) if peer else None, max_ratio=1 / 10)
    path.unlink()


def rate(measure: str, runs: Runs, records: int) -> Iterator[Figure]:
    yield Figure(f"{measure}, per record", seconds(runs) * 1e9 / records, "ns",
                 max_value=round(MOST_NS_PER_RECORD))
    yield Figure(f"{measure}, memory", peak(runs), "MB")


def otf2(plan: Plan, spans: int, messages: int) -> Iterator[Figure]:
    anchor = Path("otf2/traces.otf2")

    def write() -> Job:
        shutil.rmtree(anchor.parent, ignore_errors=True)
        anchor.parent.mkdir()
        return convert(TRACE, anchor)

    yield from rate("Writing OTF2", plan.interleave(write)[0], 2 * spans + 2 * messages)
    weft, peer = plan.interleave(lambda: convert(anchor, ARCHIVE),
                                 peer=lambda: run(need("otf2-print"), "--silent", anchor))
    check("the messages read from OTF2", count(ARCHIVE, "messages"), messages)
    yield Figure("OTF2 to archive", seconds(weft), "s", "otf2-print",
                 seconds(peer) if peer else None, max_ratio=2)
    yield Figure("OTF2 to archive, memory", peak(weft), "MB")
    shutil.rmtree(anchor.parent)


def conversions(plan: Plan) -> Iterator[Figure]:
    job = irregular(plan.mpis[0], 8, 2_000_000 // plan.shrink)
    record(job.launch(), job.expected)
    spans, messages = count(TRACE, "spans"), count(TRACE, "messages")
    for name, (ending, per_span) in WRITTEN.items():
        path = Path("written" + ending)
        written, read, _ = plan.interleave(lambda: convert(TRACE, path),
                                           lambda: convert(path, ARCHIVE))
        records = per_span * spans + 2 * count(ARCHIVE, "messages")
        check(f"the spans read from {name}", count(ARCHIVE, "spans"), spans)
        yield from rate(f"Writing {name}", written, records)
        yield from rate(f"Reading {name}", read, records)
        path.unlink()
    yield from otf2(plan, spans, messages)
    shutil.rmtree(TRACE)

    steps = 2 * STEPS // plan.shrink
    for name, ending, per_step in (("Paraver", "prv", 9), ("another tool's JSON", "json", 6)):
        path = ring(ending, steps)
        read, _ = plan.interleave(lambda: convert(path, ARCHIVE))
        check_ring(steps)
        yield from rate(f"Reading {name}", read, per_step * RANKS * steps)
        path.unlink()
