"""Real applications, as Debian ships them."""
import re
from pathlib import Path

from harness import MPIS, ROOT, record

# hpcc reads one value from the start of each line; two lines come before the first.
HPCC_INPUT = [
    "", "", "HPL.out", 8, 1, 256, 1, 32, 0, 1, 1, 2, 16.0, 1, 2, 1, 4, 1, 2, 1, 1, 1, 1, 1, 1, 2,
    64, 0, 0, 1, 8, "", 0, 256, 0, 32,
]


def test_lammps():
    trace = record(*MPIS["openmpi"].launcher(2), "lmp", "-in", ROOT / "bench/workloads/lammps.in",
                   timeout=300)
    info = trace.info()
    assert [info[name] for name in ["complete", "processes", "messages", "unmatched_sends",
                                    "unmatched_receives"]] == [True, 2, 88016, 0, 0]
    messages = trace.dump("messages")
    assert len(messages) == 88016
    assert sum(int(row["bytes"]) for row in messages) == info["message_bytes"]
    assert sum(trace.calls().values()) == info["spans"]


def test_hpcc():
    Path("hpccinf.txt").write_text("".join(f"{value}\n" for value in HPCC_INPUT))
    trace = record(*MPIS["openmpi"].launcher(2), "hpcc", timeout=300)
    report = Path("hpccoutf.txt").read_text()
    assert re.search("^Success=1$", report, re.MULTILINE) and "FAILED" not in report
    assert "HPL_N=256" in report
    info = trace.info()
    assert info["complete"] and info["messages"] > 1000
    assert (info["unmatched_sends"], info["unmatched_receives"]) == (0, 0)
