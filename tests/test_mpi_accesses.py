"""One-sided calls carry window, target, bytes and epoch; calls on files carry path and bytes."""
import json

from harness import weft
from mpi_traces import trace_program


def attributes(trace, rank=0):
    spans = json.loads(weft("dump", "spans", "--json", "--ranks", rank, trace.path).stdout)
    return [(span["name"][4:], span["attributes"]) for span in spans if span["attributes"]]


def test_one_sided(mpi):
    trace = trace_program(mpi, "windows.c", 2)
    for rank in (0, 1):
        def row(name, epoch=None, target=False, moved=None):
            return name, {"window": 0, **({"epoch": epoch} if epoch else {}),
                          **({"target": 1 - rank} if target or moved else {}),
                          **({"bytes_put": moved[0], "bytes_got": moved[1]} if moved else {})}

        assert attributes(trace, rank) == [
            row("Win_fence", 1), row("Put", 1, moved=(12, 0)), row("Accumulate", 1),
            row("Win_fence", 2), row("Win_post"), row("Win_start", 3), row("Get", 3, moved=(0, 16)),
            row("Win_complete", 3), row("Win_wait"), row("Win_lock", 4, True),
            row("Get_accumulate", 4, moved=(8, 8)), row("Win_flush", 4, True),
            row("Fetch_and_op", 4, moved=(0, 4)), row("Compare_and_swap", 4, moved=(8, 4)),
            row("Rget", 4, moved=(0, 4)), row("Win_unlock", 4, True), row("Win_free")]


def test_files(mpi):
    def row(name, **moved):
        return f"File_{name}", {"file": "the data", **moved}

    assert attributes(trace_program(mpi, "files.c", 1)) == [
        row("open"), row("write", bytes_written=8), row("iwrite_at", bytes_written=12),
        row("write_at_all_begin"), row("write_at_all_end", bytes_written=4), row("sync"),
        row("read_at", bytes_read=20), row("read_at_all", bytes_read=16), row("close")]
