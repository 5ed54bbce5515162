"""The recorder keeps every event, or counts it as lost, and never harms the program."""
import fcntl
import os
import random
import re
import signal
import subprocess
from pathlib import Path

import pytest

from harness import ANNOTATION_FLAGS, BUILD, WEFT, Trace, compile_program, record, run

LIBRARY = BUILD / "lib" / "libweft.so"
SLOT_SIZE = 256 * 1024
MANY = 4 * 32768  # as in surroundings.c
KILLED = 128 + signal.SIGKILL


@pytest.fixture(params=["mapped", "private"])
def buffers(request, monkeypatch):
    monkeypatch.setenv("WEFT_BUFFERS", request.param)


def build(name):
    return compile_program(f"recorder/{name}.c", *ANNOTATION_FLAGS)


def unpacked_folder():
    """Variables under which a program leaves journals that nobody packs."""
    Path("run.weft").mkdir()
    Path("run.weft/run").write_text("test\n")
    return {"WEFT_FOLDER": str(Path("run.weft").resolve()), "LD_PRELOAD": str(LIBRARY)}


def journal_files(suffix):
    return list(Path("run.weft/journals").glob(f"*/*{suffix}"))


def skip_unless_mapped():
    kind = run("stat", "--file-system", "--format=%T", ".").stdout.strip()
    if kind not in ("ext2/ext3", "xfs", "tmpfs", "overlayfs"):
        pytest.skip(f"buffers are not mapped on {kind}")


def assert_whole(trace, calls):
    info = trace.info()
    assert trace.calls() == calls
    assert (info["complete"], info["dropped"]) == (True, 0)


@pytest.mark.parametrize("waves, threads, pairs", [(1, 16, 100000), (500, 6, 3)])
def test_threads(buffers, waves, threads, pairs):
    trace = record(build("threads"), waves, threads, pairs)
    assert_whole(trace, {"work": waves * threads * pairs})
    by_thread = trace.table("profile", "--by", "thread")
    assert [int(row["calls"]) for row in by_thread] == [pairs] * (waves * threads)


def test_slots_are_reused():
    skip_unless_mapped()
    run(build("threads"), 200, 4, 3, env=unpacked_folder())
    assert [file.stat().st_size for file in journal_files(".live")] == [5 * SLOT_SIZE]


@pytest.mark.parametrize("waves, threads, pairs", [(1, 1, 5000000), (1, 64, 40000), (1000, 2, 1)])
def test_memory_is_bounded(buffers, waves, threads, pairs):
    command = (build("threads"), waves, threads, pairs)
    added = int(run(*command, env=unpacked_folder()).stdout) - int(run(*command).stdout)
    assert journal_files(".log")[0].stat().st_size > 8 * waves * threads * pairs
    assert added <= 8000 + 500 * threads


def test_events_before_constructors_and_after_destructors(buffers):
    assert_whole(record(build("edges")), {
        "preinit": 1, "work": 100, "last round": 200, "atexit": 1, "after destructors": 3})


def test_slots_of_threads_that_end_unseen_are_reused():
    skip_unless_mapped()
    run(build("edges"), env=unpacked_folder())
    assert journal_files(".live")[0].stat().st_size <= 20 * SLOT_SIZE


@pytest.mark.parametrize("scenario", ["fork", "raw_fork"])
def test_fork(buffers, scenario):
    trace = record(build("processes"), scenario)
    assert_whole(trace, {"parent": 200, "both": 4 * 32768, "child": 7})
    assert trace.info()["processes"] == 2


def test_fork_while_another_thread_records(buffers):
    trace = record(build("processes"), "threaded_fork")
    calls = trace.calls()
    assert (calls["child"], calls["child thread"], trace.info()["complete"]) == (40, 40, True)


def test_a_child_does_not_keep_its_parents_lock():
    skip_unless_mapped()
    with subprocess.Popen([build("processes"), "orphan"], stdin=subprocess.PIPE,
                          env=unpacked_folder()) as parent:
        assert parent.wait(timeout=60) == 0
        [live] = journal_files(".live")
        with live.open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)


def test_exec_ends_a_journal_in_good_order(buffers):
    assert_whole(record(build("processes"), "exec_chain"), {"image": 20})


@pytest.mark.parametrize("scenario, calls", [("failed_exec", {"image": 1}),
                                             ("vfork", {"parent": 2})])
def test_what_does_not_end_a_journal(scenario, calls):
    skip_unless_mapped()
    trace = record("sh", "-c", f"{build('processes')} {scenario}; exit $?", status=KILLED)
    assert (trace.calls(), trace.info()["complete"]) == (calls, False)


@pytest.mark.parametrize("function", ["exit", "_exit", "_Exit", "quick_exit"])
def test_exit_keeps_the_events_of_all_threads(buffers, function):
    assert_whole(record(build("processes"), function, status=3), {"main": 5, "lingering": 5})


def test_a_kill_keeps_every_finished_event():
    skip_unless_mapped()
    program, chance = build("killed"), random.Random(1)
    for trial in range(20):
        trace = record(program, chance.randrange(10000), path=f"{trial}.weft")
        calls = trace.calls()
        for thread, finished in enumerate(map(int, trace.output.split())):
            assert calls.get(str(thread), 0) - finished in (0, 1)
        assert not trace.info()["complete"]


def test_a_kill_of_private_buffers_loses_at_most_those():
    trace = record(build("killed"), 30000, env={"WEFT_BUFFERS": "private"})
    calls = trace.calls()
    for thread, finished in enumerate(map(int, trace.output.split())):
        assert -1 <= finished - calls.get(str(thread), 0) <= SLOT_SIZE // 8
    assert not trace.info()["complete"]


def test_private_buffers_are_written_from_time_to_time():
    trace = record("sh", "-c", f"{build('processes')} sleep; exit $?", status=KILLED,
                   env={"WEFT_BUFFERS": "private"})
    assert trace.calls() == {"early": 5}


@pytest.mark.parametrize("scenario, calls", [
    ("descriptors", {"first": MANY, "closed": MANY, "reused": 2 * MANY}),
    ("cancellation", {"cancelled": MANY}), ("tiny_stack", {"tiny": MANY})])
def test_surroundings(buffers, scenario, calls):
    assert_whole(record(build("surroundings"), scenario), calls)


def assert_resumed(trace):
    calls = trace.calls()
    assert (calls["before"], calls["after"]) == (MANY, 2 * MANY)
    # Each of the two gaps may cut a region in half.
    assert abs(2 * calls["during"] + trace.info()["dropped"] - 4 * MANY) <= 2
    assert trace.info()["dropped"] > MANY


def test_file_size_limit(buffers):
    done = run(build("surroundings"), "size_limit", env=unpacked_folder())
    assert re.fullmatch(r"weft: cannot write .*file size limit.*\n", done.stderr)
    assert_resumed(Trace("run.weft"))


def test_a_few_ended_threads_wait_for_room(buffers):
    assert record(build("surroundings"), "few_threads").calls() == {"before": 1, "during": 10}


def test_the_events_of_many_ended_threads_are_counted_as_lost(buffers):
    trace = record(build("surroundings"), "many_threads")
    assert 10 < trace.calls()["during"] < 1000
    info = trace.info()
    assert not info["complete"] and info["dropped"] >= 2 * (1000 - trace.calls()["during"])


def test_a_buffer_that_never_finds_room_is_counted_and_stretches_nothing():
    Path("loop.c").write_text("""#include <unistd.h>
        #include <weft/weft.h>
        int main(void) {
            weft_enter(weft_region("outer"));
            for (int i = 0; i < 200000; i++) weft_mark("step");
            usleep(500000);
            weft_leave(weft_region("outer"));
        }""")
    program = compile_program(Path("loop.c").resolve(), *ANNOTATION_FLAGS)
    trace = record("bash", "-c", f"ulimit -f 100; exec {program}", env={"WEFT_BUFFERS": "private"})
    info = trace.info()
    assert info["dropped"] + info["events"] + info["spans"] == 200002 and not info["complete"]
    assert not any("reach an exit" in warning for warning in info["warnings"])
    assert all(int(span["busy_ns"]) < 5e8 for span in trace.dump("spans"))


def test_a_forked_child_may_leave_its_parents_region():
    Path("forks.c").write_text("""#include <sys/wait.h>
        #include <unistd.h>
        #include <weft/weft.h>
        int main(void) {
            weft_enter(weft_region("outer"));
            if (fork()) wait(0);
            weft_leave(weft_region("outer"));
        }""")
    trace = record(compile_program(Path("forks.c").resolve(), *ANNOTATION_FLAGS))
    assert trace.calls() == {"outer": 1} and trace.info()["warnings"] == []


def test_full_disk(buffers):
    if run("unshare", "-rm", "mount", "-t", "tmpfs", "none", ".", status=None).returncode:
        pytest.skip("a private mount is not permitted")
    Path("disk").mkdir()
    done = run("unshare", "-rm", "sh", "-ec", f"""
        mount -t tmpfs -o size=16m none disk
        {WEFT} record -o disk/run.weft -- {build("surroundings")} full_disk
        cp -r disk/run.weft .""")
    assert "the disk is full" in done.stderr
    assert_resumed(Trace("run.weft"))


def test_a_complaint_raises_no_signal():
    program, variables = build("surroundings"), unpacked_folder()
    assert run(program, "no_size_at_all", env=variables).stderr == ""
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as unread:
        assert subprocess.run([program, "size_limit"], env=variables, stderr=unread,
                              timeout=60).returncode == 0


def test_a_complaint_stays_out_of_the_programs_files():
    trace = record(build("surroundings"), "broken_standard_error")
    assert any("file size limit" in warning for warning in trace.info()["warnings"])


@pytest.mark.parametrize("scenario", ["recording", "alternate_stack"])
def test_handlers_are_recorded_or_counted(buffers, scenario):
    trace = record(build("signals"), scenario)
    main, handled = map(int, trace.output.split())
    calls = trace.calls()
    assert calls["main"] == main
    assert 2 * calls.get("handler", 0) + trace.info()["dropped"] == 2 * handled


def test_recording_goes_on_after_a_longjmp_out_of_it():
    trace = record(build("signals"), "jumping")
    assert (trace.calls()["afterwards"], trace.info()["dropped"]) == (200, 0)


def test_fork_in_a_handler(buffers):
    assert record(build("signals"), "forking").calls()["child"] == 30 * 200


def test_a_process_without_events_leaves_nothing():
    run("sh", "-c", f"{build('api')} names_only; ls", env=unpacked_folder())
    assert list(Path("run.weft").iterdir()) == [Path("run.weft/run")]


def test_a_folder_that_is_not_a_run_is_left_alone():
    program = build("threads")
    Path("packed").mkdir()
    for folder in ("packed", "removed"):
        done = run(program, 2, 2, 5, env={"WEFT_FOLDER": str(Path(folder).resolve())})
        assert re.fullmatch(rf"weft: .*{folder}/run.*not recorded\n", done.stderr)
    assert sorted(map(str, Path().rglob("*"))) == ["packed", "threads"]


def test_files_honour_the_umask():
    run("sh", "-c", f"umask 007; {build('threads')} 1 1 1", env=unpacked_folder())
    assert {(path.is_dir(), path.stat().st_mode & 0o777)
            for path in Path("run.weft/journals").rglob("*")} == {(True, 0o770), (False, 0o660)}


def test_needs_only_an_old_libc():
    headers = run("objdump", "-p", LIBRARY).stdout
    assert re.findall(r"SONAME\s+(\S+)", headers) == ["libweft.so.0"]
    parts_of_old_libc = {"libpthread.so.0", "libdl.so.2"}
    assert set(re.findall(r"NEEDED\s+(\S+)", headers)) - parts_of_old_libc == {"libc.so.6"}
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers))) <= 28
