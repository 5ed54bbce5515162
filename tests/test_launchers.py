"""`weft record` inside launchers, and around launchers that reach other nodes."""
import os
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import (ANNOTATION_FLAGS, BUILD, MPIS, PROGRAMS, WEFT, Trace, compile_program, record,
                     run, weft)

FAKE_SSH = PROGRAMS / "cli" / "fake_ssh"
NODES = "127.0.0.2,127.0.0.3"
REMOTE_OPTIONS = {
    "openmpi": ["--mca", "plm_rsh_agent", FAKE_SSH, "--mca", "oob_tcp_if_include", "lo",
                "--host", NODES],
    "mpich": ["-launcher", "ssh", "-launcher-exec", FAKE_SSH, "-localhost", "127.0.0.1",
              "-hosts", NODES],
}


def traces():
    return sorted(path.name for path in Path().glob("*.weft"))


def slurm_task(rank, size, step=0):
    return {"SLURM_JOB_ID": "77", "SLURM_STEP_ID": str(step), "SLURM_STEPID": str(step),
            "SLURM_PROCID": str(rank), "SLURM_NTASKS": str(size), "SLURM_STEP_NUM_TASKS": str(size)}


def test_ranks_share_a_folder_that_the_first_reader_packs(mpi):
    command = [*mpi.launcher(3), WEFT, "record", "-o", "t", mpi.compile("cli/ring.c")]
    done = run(*command)
    assert done.stdout == "ok\n"
    assert done.stderr.count("recording to t;") == 1 and "profile t\n" in done.stderr
    assert "another run" in run(*command, status=None).stderr
    info = Trace("t").info()
    assert (info["complete"], info["processes"], info["messages"]) == (True, 3, 30)
    assert os.listdir("t") == ["trace.weft"]


def test_ranks_of_different_programs_agree_on_a_fresh_name(mpi):
    ring = mpi.compile("cli/ring.c")
    shutil.copy(ring, "other")
    for _ in range(2):
        run(*mpi.launcher(1), WEFT, "record", ring, ":", "-n", 2, WEFT, "record", "./other")
    assert traces() == ["run-2.weft", "run.weft"]
    assert [Trace(name).info()["messages"] for name in traces()] == [30, 30]


def test_racing_jobs_never_mix():
    program = compile_program("cli/annotated.c", *ANNOTATION_FLAGS)
    with ThreadPoolExecutor(24) as pool:
        list(pool.map(lambda task: weft("record", program, task % 3 + 1,
                                        env=slurm_task(task // 3, 8, step=task % 3)), range(24)))
    assert len(traces()) == 3
    assert sorted(Trace(name).calls()["step"] for name in traces()) == [8, 16, 24]


def test_a_run_id_joins_separate_commands():
    program = compile_program("cli/annotated.c", *ANNOTATION_FLAGS)
    for run_id, status in [("one", 0), ("one more", 1), ("on", 1), ("one", 0)]:
        weft("record", "--run-id", run_id, "-o", "t", program, status=status)
    assert Trace("t").info()["processes"] == 2


def test_record_inside_record(mpi):
    done = weft("record", *mpi.launcher(2), WEFT, "record", mpi.compile("cli/ring.c"))
    assert "recorded 2 ranks" in done.stderr and traces() == ["ring.weft"]
    assert Trace("ring.weft").calls()["MPI_Send"] == 20


@pytest.mark.parametrize("tasks", [1, 4], ids=["srun -n1", "shell of a larger step"])
def test_a_launcher_inside_a_task(mpi, tasks):
    local = ["-launcher", "fork", "-rmk", "user"] if mpi.name == "mpich" else \
        ["--mca", "ras", "^slurm", "--mca", "plm", "^slurm"]
    trace = record(*mpi.launcher(2), *local, mpi.compile("cli/ring.c"), env=slurm_task(0, tasks))
    assert "recorded 2 ranks\n" in trace.errors and trace.info()["messages"] == 20


def test_ranks_that_left_no_journal_are_reported(mpi):
    ring = mpi.compile("cli/ring.c")
    trace = record(*mpi.launcher(2), ring, ":", "-n", 1, "env", "-u", "LD_PRELOAD", ring)
    info = trace.info()
    assert (info["complete"], info["processes"], info["messages"]) == (False, 2, 10)
    assert any("journal" in warning and "2" in warning and warning in trace.errors
               for warning in info["warnings"])
    unmatched = trace.table("dump", "messages", "--unmatched")
    assert sorted(row["missing"] for row in unmatched) == ["receive"] * 10 + ["send"] * 10


def on_other_nodes(mpi, *options):
    """A script that hides a launcher, whose ranks print $MINE."""
    ranks = ["sh", "-c", f"echo $MINE; exec {mpi.compile('cli/hello.c')}"]
    command = [*mpi.launcher(2), *REMOTE_OPTIONS[mpi.name], *options, *ranks]
    return ["sh", "-c", shlex.join(map(str, command))]


def test_settings_reach_other_nodes(mpi):
    trace = record(*on_other_nodes(mpi))
    assert len(list(Path().glob("node-*"))) == 2
    assert trace.info()["complete"] and trace.calls()["MPI_Init"] == 2


@pytest.mark.parametrize("pattern, env", [("MPI_F*,a b", {}), ("MPI_F*,é?", {"LSB_JOBID": "1"})],
                         ids=["ssh", "scheduler"])
def test_filters_reach_other_nodes(mpi, pattern, env):
    weft("record", "-o", "t", "--include", "MPI_*", "--exclude", pattern, "--ranks", "1,5",
         *on_other_nodes(mpi), env=env)
    assert [(row["rank"], row["name"]) for row in Trace("t").dump("spans")] == [("1", "MPI_Init")]
    assert Trace("t").info()["complete"]


@pytest.mark.parametrize("options, env", [
    (["-x", "MINE"], {}),
    (["--mca", "mca_base_env_list", "MINE"], {}),
    ([], {"OMPI_MCA_mca_base_env_list": "MINE"}),
    ([], {"OMPI_MCA_orte_launch_agent": "env MINE=kept orted"}),
])
def test_open_mpi_still_forwards_the_users_variables(options, env):
    trace = record(*on_other_nodes(MPIS["openmpi"], *options), env={"MINE": "kept", **env})
    assert trace.output == "kept\nkept\n" and trace.calls()["MPI_Init"] == 2


def test_an_installation_and_a_trace_under_paths_with_spaces(mpi):
    run("cmake", "--install", BUILD, "--prefix", Path("first").absolute())
    os.rename("first", "moved here")
    run("moved here/bin/weft", "record", "-o", "my trace", *on_other_nodes(mpi))
    assert Trace("my trace").calls()["MPI_Init"] == 2


def test_a_name_that_no_remote_shell_may_see_does_not_harm_the_job():
    trace = record(*on_other_nodes(MPIS["openmpi"]), path="a'b\"$HOME")
    assert trace.output == "\n\n" and "nothing was recorded" in trace.errors
