"""`weft record` around a command: names, statuses, signals and bad input."""
import os
import pty
import re
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from harness import ANNOTATION_FLAGS, BUILD, MPIS, WEFT, Trace, compile_program, record, run, weft


@pytest.fixture
def annotated():
    return compile_program("cli/annotated.c", *ANNOTATION_FLAGS)


@pytest.fixture
def counter():
    return compile_program("cli/signals.c", *ANNOTATION_FLAGS)


@contextmanager
def started(*command, **options):
    """Gives a process that leads its own group, and ends that group afterwards if need be."""
    process = subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                               text=True, start_new_session=True,
                               **{"stdin": subprocess.DEVNULL, **options})
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def hung_ranks(count):
    deadline = time.monotonic() + 30
    files = [Path(f"ready.{rank}") for rank in range(count)]
    while not all(file.exists() and file.read_text() for file in files):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    time.sleep(0.3)  # for them to get from the file into MPI_Recv
    return [int(file.read_text()) for file in files]


def test_summary_and_default_names(mpi):
    command = ["record", *mpi.launcher(2), "--map-by", "node" if mpi.name == "openmpi" else "core",
               "env", "A=1", mpi.compile("cli/ring.c")]
    first = weft(*command)
    assert first.stdout == "ok\n"
    for pattern in ["recorded 2 ranks\n", r"run time +[\d.]+ m?s", r"in MPI +>?[\d.]+%",
                    r"costliest +MPI_", r"messages +20 \(320 B\)\n",
                    r"trace +ring.weft \([\d.]+ k?B, 70 calls\)"]:
        assert re.search(pattern, first.stderr), first.stderr
    assert os.listdir("ring.weft") == ["trace.weft"]
    packed = Path("ring.weft/trace.weft").read_bytes()
    assert "ring-2.weft" in weft(*command).stderr
    assert Path("ring.weft/trace.weft").read_bytes() == packed
    assert Trace("ring-2.weft").info()["processes"] == 2


@pytest.mark.parametrize("name", ["it's a $(trace)", "-x", "new\nline\033[0m"])
def test_the_next_commands_work_in_a_shell(annotated, name):
    summary = record(annotated, path=name).errors
    assert "\033" not in summary
    *commands, view = summary.split("  next  ")[1].splitlines()
    assert view.strip() == commands[0].strip().replace("profile --by site", "view")
    assert "recursive" in run("bash", "-c", commands[0]).stdout
    run("bash", "-c", commands[1])
    assert Path("timeline.svg").exists()


def test_status_of_an_mpi_job(mpi):
    trace = record(*mpi.launcher(2), mpi.compile("cli/ring.c"), "exit", 7, status=7)
    assert trace.info()["messages"] == 20


def test_death_by_signal(annotated):
    with started(WEFT, "record", "-o", "t", "sh", "-c", f"{annotated}; kill -USR1 $$") as process:
        assert process.wait(30) == -signal.SIGUSR1
    assert Trace("t").calls()["recursive"] == 5


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_signal_arrives_once(counter, send, number):
    with started(WEFT, "record", "-o", "t", counter, int(number)) as process:
        assert process.stdout.readline() == "ready\n"
        send(process.pid, number)
        assert (process.communicate(timeout=40)[0], process.returncode) == ("1\n", 0)
    assert os.listdir("t") == ["trace.weft"]


@pytest.mark.parametrize("wrapper", [[], ["setsid"]], ids=["same group", "own group"])
def test_ctrl_c_arrives_once(counter, wrapper):
    keyboard, terminal = pty.openpty()
    with started("setsid", "--wait", "--ctty", WEFT, "record", "-o", "t", *wrapper, counter,
                 int(signal.SIGINT), stdin=terminal) as process:
        assert process.stdout.readline() == "ready\n"
        os.write(keyboard, b"\x03")
        assert process.communicate(timeout=40)[0] == "1\n"
    os.close(keyboard)
    os.close(terminal)
    assert os.listdir("t") == ["trace.weft"]


@pytest.mark.parametrize("victim", ["weft", "rank"])
def test_a_killed_job_keeps_its_events(mpi, victim):
    ring = mpi.compile("cli/ring.c")
    with started(WEFT, "record", "-o", "t", *mpi.launcher(2), ring, "hang") as process:
        ranks = hung_ranks(2)
        time.sleep(0.5)
        if victim == "weft":
            process.terminate()
        else:
            os.kill(ranks[1], signal.SIGKILL)
        assert "incomplete" in process.communicate(timeout=40)[1]
    trace = Trace("t")
    info = trace.info()
    assert (info["complete"], info["messages"], info["unmatched_sends"]) == (False, 20, 2)
    assert info["warnings"] and "incomplete" in weft("profile", "t").stderr
    assert re.search("2 without a partner.*complete +no", weft("check", "t").stdout, re.DOTALL)
    assert [(span["rank"], span["name"]) for span in trace.dump("spans")
            if span["unfinished"] == "1"] == [("0", "MPI_Recv"), ("1", "MPI_Recv")]
    assert os.listdir("t") == ["trace.weft"]
    assert any("MPI_Recv had not returned" in warning for warning in info["warnings"])
    assert all(int(span["busy_ns"]) > 3e8 for span in trace.dump("spans")
               if span["unfinished"] == "1")
    sends = [row for row in trace.table("dump", "messages", "--unmatched") if row["send_ns"]]
    assert sorted((row["missing"], row["sender"], row["receiver"], row["tag"], row["receive_ns"])
                  for row in sends) == [("receive", "0", "1", "98", ""),
                                        ("receive", "1", "0", "98", "")]


@pytest.mark.parametrize("late", ["program", "rank"])
def test_a_reader_does_not_seal_a_run_that_goes_on(annotated, late):
    wait = "until [ -e go ]; do sleep 0.02; done"
    inside = f"exec {WEFT} record -o t sh -c"
    first, second = {
        "program": [f"{inside} '{annotated}; touch ready; {wait}; {annotated}'",
                    f"{inside} {annotated}"],
        "rank": [f"{inside} '{annotated}; {annotated}; touch ready'",
                 f"{wait}; {inside} {annotated}"]}[late]
    with started(*MPIS["mpich"].launcher(1), "sh", "-c", first, ":", "-n", 1, "sh", "-c",
                 second) as job:
        deadline = time.monotonic() + 30
        while not Path("ready").exists():
            assert time.monotonic() < deadline
            time.sleep(0.02)
        time.sleep(0.3)
        assert not Trace("t").info()["complete"]
        Path("go").touch()
        assert job.wait(timeout=40) == 0
    info = Trace("t").info()
    assert (info["complete"], info["processes"]) == (True, 3)
    assert os.listdir("t") == ["trace.weft"]


def test_the_program_outlives_a_killed_weft(counter):
    with started(WEFT, "record", "-o", "t", counter, int(signal.SIGUSR1)) as process:
        assert process.stdout.readline() == "ready\n"
        process.kill()
        os.killpg(process.pid, signal.SIGUSR1)
        assert process.communicate(timeout=40)[0] == "1\n"
    assert Trace("t").calls() == {"waiting": 1} and os.listdir("t") == ["trace.weft"]


def test_a_failure_to_pack_keeps_the_status_and_the_journals(annotated):
    script = f"{annotated}; prlimit --pid $PPID --fsize=600; exit 3"
    errors = record("sh", "-c", script, status=3).errors
    assert "File too large" in errors and "journals are kept" in errors
    assert Trace("run.weft").calls()["recursive"] == 5


def test_a_reader_does_not_seal_a_run_between_two_programs(annotated):
    trace = record("sh", "-c", f"{annotated} && {WEFT} info run.weft && {annotated}")
    assert trace.info()["processes"] == 2
    assert len({span["location"] for span in trace.dump("spans") if span["thread"] == "0"}) == 2


def test_the_command_starts_as_it_would_untraced():
    setup = "exec 7</dev/null 2>&-; echo input | env --ignore-signal=CHLD,HUP --block-signal=TERM"
    for command in ["grep -E '^Sig(Blk|Ign)' /proc/self/status", "ls /proc/self/fd", "cat"]:
        untraced = run("sh", "-c", f"{setup} {command}").stdout
        assert untraced and run("sh", "-c", f"{setup} {WEFT} record {command}").stdout == untraced


def test_arguments_reach_the_command_unchanged():
    words = ["--help", "--", "-o", "", "a b"]
    for separator in [[], ["--"]]:
        done = weft("record", *separator, "printf", "[%s]", *words)
        assert done.stdout == "".join(f"[{word}]" for word in words)


def test_the_users_preload_is_kept():
    done = weft("record", "printenv", "LD_PRELOAD", env={"LD_PRELOAD": "libm.so.6"})
    assert done.stdout == f"{BUILD}/lib/weft/libweft-mpi.so:libm.so.6\n"


def test_a_preload_given_to_the_launcher_is_kept(mpi):
    setting = {"openmpi": ["-x", "LD_PRELOAD=libm.so.6"],
               "mpich": ["-genv", "LD_PRELOAD", "libm.so.6"]}[mpi.name]
    script = f"printenv LD_PRELOAD; exec {mpi.compile('cli/hello.c')}"
    trace = record(*mpi.launcher(1), *setting, "sh", "-c", script)
    assert trace.output.endswith(":libm.so.6\n") and trace.calls()["MPI_Init"] == 1


def test_address_sanitizer(mpi):
    ring = mpi.compile("cli/ring.c", "-fsanitize=address")
    trace = record(*mpi.launcher(2), ring, env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert trace.info()["messages"] == 20


@pytest.mark.parametrize("arguments, status, cause", [
    ([], 2, "COMMAND"),
    (["--"], 2, "COMMAND"),
    (["--frobnicate", "touch", "ran"], 2, "--frobnicate"),
    (["-t", "mpi,gpu", "touch", "ran"], 2, "unknown probe 'gpu'"),
    (["-t", "", "touch", "ran"], 2, "unknown probe ''"),
    (["-t", "python", "touch", "ran"], 1, "'python' is not in this build"),
    (["-o", "", "touch", "ran"], 2, "-o is empty"),
    (["-o", "absent/t", "touch", "ran"], 1, "absent/t: No such file"),
    (["-o", "text/t", "touch", "ran"], 1, "text/t: Not a directory"),
    (["-o", "text", "touch", "ran"], 1, "text exists and is not a folder"),
    (["-o", "full", "touch", "ran"], 1, "full is a folder that is not empty"),
    (["-o", "dangling", "touch", "ran"], 1, "dangling exists"),
    (["no-such-program"], 1, "no-such-program: not found"),
    (["./absent"], 1, "./absent: No such file"),
    (["./text"], 1, "./text: it is not executable"),
    (["./full"], 1, "./full: it is a folder"),
    (["orphan.sh"], 1, "write ./orphan.sh"),
    (["./orphan.sh"], 1, "interpreter"),
    (["--run-id", "a", "./orphan.sh"], 1, "interpreter"),
])
def test_bad_input_fails_before_launch(arguments, status, cause):
    Path("text").write_text("data")
    Path("full").mkdir()
    Path("full/.hidden").touch()
    Path("dangling").symlink_to("nowhere")
    Path("orphan.sh").write_text("#!/no/such/shell\n")
    Path("orphan.sh").chmod(0o755)
    before = sorted(Path().rglob("*"))
    assert cause in weft("record", *arguments, status=status).stderr
    assert sorted(Path().rglob("*")) == before and Path("text").read_text() == "data"


def test_an_unwritable_folder():
    Path("locked").mkdir(0o555)
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []
    for name in ["locked", "locked/t"]:
        done = run(*unprivileged, WEFT, "record", "-o", name, "touch", "ran", status=1)
        assert f"{name}: Permission denied" in done.stderr
    assert list(Path().rglob("*")) == [Path("locked")]


def test_a_trace_is_never_reused_but_an_empty_folder_is(annotated):
    Path("t").mkdir()
    record(annotated, path="t")
    packed = Path("t/trace.weft").read_bytes()
    assert "another run" in record(annotated, path="t", status=1).errors
    assert os.listdir("t") == ["trace.weft"] and Path("t/trace.weft").read_bytes() == packed


def test_a_run_that_recorded_nothing():
    trace = record(compile_program("cli/plain.c"), status=5)
    assert trace.output == "ok\n" and not os.path.exists(trace.path)
    assert "nothing was recorded" in trace.errors and "weft record ./app" in trace.errors


@pytest.mark.parametrize("flag", ["-static", "-static-pie"])
@pytest.mark.parametrize("launcher", [[], ["mpirun.mpich", "-n", "1"]], ids=["alone", "launched"])
def test_a_static_program(launcher, flag):
    trace = record(*launcher, compile_program("cli/plain.c", flag), status=5)
    assert trace.output.startswith("ok\n")
    assert "plain is statically linked" in trace.errors and "dynamically" in trace.errors


def test_a_setuid_program():
    if os.getuid() == 0:
        program = compile_program("cli/plain.c")
        os.chown(program, 1, 1)
        program.chmod(0o4755)
        trace = record(program, status=5)
    else:
        trace = record("mount", "--version")
    assert trace.output and "is setuid" in trace.errors and "copy" in trace.errors


def test_a_broken_installation():
    Path("bin").mkdir()
    shutil.copy(WEFT, "bin")
    done = run("bin/weft", "record", "touch", "ran", status=1)
    assert "lib/weft/libweft-mpi.so" in done.stderr and os.listdir() == ["bin"]


def test_trouble_with_the_summary_keeps_the_status(annotated):
    run("sh", "-c", shlex.join([str(WEFT), "record", str(annotated)]) + " 2>/dev/full")
    assert Trace("annotated.weft").info()["complete"]


def test_a_launchers_option_may_be_any_bytes():
    Path("mpirun").write_text("#!/bin/sh\nexit 7\n")
    Path("mpirun").chmod(0o755)
    weft("record", "-o", "run.weft", "--", "./mpirun", os.fsdecode(b"-abcdefg\xf0"), "true",
         status=7)
