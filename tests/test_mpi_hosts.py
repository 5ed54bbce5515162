"""Real ranks that take themselves to be on different hosts, with clocks that are seconds apart."""
import pytest

from harness import compile_program, record, run, weft
from mpi_traces import messages

ROUNDS = 50
SECOND = 10**9


def on_host(name, seconds_ahead, preload=""):
    """The words that go before a rank's program."""
    return ["unshare", "--uts", "--time", f"--monotonic={seconds_ahead}",
            f"--boottime={seconds_ahead}", "--fork", "sh", "-c",
            f'hostname {name} && LD_PRELOAD="$LD_PRELOAD {preload}" exec "$0"']


@pytest.mark.parametrize("wall_clocks", ["agree", "differ"])
def test_no_message_arrives_before_it_is_sent(mpi, wall_clocks):
    refusal = run(*on_host("trial", 1), "true", status=None)
    if refusal.returncode:
        pytest.skip(f"no UTS and time namespaces here: {refusal.stderr.strip()}")
    program = mpi.compile("mpi/jobs/world.c", f"-DROUNDS={ROUNDS}")
    preload = compile_program("mpi/jobs/wall_clock.c", "-shared", "-fPIC") \
        if wall_clocks == "differ" else ""
    trace = record(*mpi.launcher(1), *on_host("first", 0), program,
                   ":", "-n", 1, *on_host("second", 40, preload), program,
                   ":", "-n", 1, *on_host("third", 900), program)

    assert sum(messages(trace).values()) == 9 * ROUNDS
    assert [row for row in trace.dump("messages")
            if int(row["receive_ns"]) < int(row["send_ns"])] == []
    info = trace.info()
    assert (info["complete"], info["hosts"]) == (True, 3)
    assert 0 < info["clock_error_ns"] < SECOND // 10
    # No rank can leave a round before all have entered it, so any offset that is left shows here.
    ends = [int(row["start_ns"]) for row in trace.dump("spans") if row["name"] == "MPI_Finalize"]
    assert len(ends) == 3 and max(ends) - min(ends) < SECOND
    weft("check", trace.path)
