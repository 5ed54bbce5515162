"""Which MPI calls are recorded, where they were made, and how the shim finds their library."""
import os
import re
from collections import Counter

import pytest

from harness import BUILD, MPIS, PROGRAMS, compile_program, record, run
from mpi_traces import library_of, messages, parse_messages, trace_program

SHIM = BUILD / "lib" / "weft" / "libweft-mpi.so"
UNRECORDED = re.compile(r"MPI_(Wtime|Wtick|T_\w+|\w+_(c2f|f2c|c2f08|f082c|f2f08|f082f))"
                        r"|MPI_\w+_(toint|fromint)"
                        r"|MPIX_(Query_\w+_support|GPU_query_support)")


def exported_functions(library):
    """Names in capitals are Fortran's."""
    names = re.findall(r" [TW] (P?MPIX?_\w+)", run("nm", "-D", "--defined-only", library).stdout)
    return {name for name in names if not name.isupper()}


def shared_object(source, *flags, compiler="cc"):
    built = compile_program(f"mpi/{source}", "-shared", "-fPIC", *flags, compiler=compiler)
    return built.rename(built.with_name(f"lib{built.name}.so"))


def test_every_exported_function_has_a_wrapper(mpi):
    wanted = {name for name in exported_functions(library_of(mpi))
              if not UNRECORDED.fullmatch(name.lstrip("P"))}
    assert len(wanted) > 700
    assert wanted - exported_functions(SHIM) == set()
    probe, = SHIM.parent.glob(f"libweft-mpi-{1 + list(MPIS).index(mpi.name)}-*.so")
    wrapped = set(re.findall(r"MPIX?_\w+", run("strings", "--data", probe).stdout))
    assert {name.lstrip("P") for name in wanted} - wrapped == set()


def test_nothing_preloaded_needs_more_than_libc():
    for library in SHIM.parent.glob("libweft-mpi*.so"):
        needed = re.findall(r"NEEDED.*\[(.*?)\.so", run("readelf", "-d", library).stdout)
        assert "libweft" in needed
        assert [name for name in needed if not re.match("libweft|libc$|ld-linux", name)] == []


def test_call_sites(mpi):
    lines = (PROGRAMS / "mpi" / "modes.c").read_text().splitlines()
    spans = [span for span in trace_program(mpi, "modes.c", 2, "-O0").dump("spans")
             if span["name"] != "MPI_Comm_rank"]
    assert len(spans) > 50
    for span in spans:
        file, line = span["site"].rsplit(":", 1)
        assert file.endswith("modes.c") and f"{span['name']}(" in lines[int(line) - 1]


def test_the_librarys_own_calls_do_not_show(mpi):
    trace = trace_program(mpi, "file_io.c", 2)
    assert trace.calls() == {f"MPI_{name}": 2 for name in (
        "Init", "Comm_rank", "File_open", "File_write_at_all", "File_iwrite_at", "Wait",
        "File_close", "Finalize")}
    assert messages(trace) == {}


def test_calls_in_callbacks_show_and_escapes_are_noticed(mpi):
    trace = trace_program(mpi, "callbacks.c", 1)
    around, nested = {}, Counter()
    for span in sorted(trace.dump("spans"), key=lambda s: (int(s["start_ns"]), int(s["depth"]))):
        depth = int(span["depth"])
        around[depth] = span["name"][4:]
        if depth:
            nested[around[depth - 1], around[depth]] += 1
            assert re.search(r"callbacks(\.c:|\+)", span["site"])
    assert nested == {
        ("Send", "Error_class"): 1, ("Comm_dup", "Comm_size"): 1,
        ("Comm_free", "Comm_test_inter"): 1, ("Finalize", "Comm_test_inter"): 1,
        ("Reduce_local", "Type_size"): 1, ("Waitall", "Status_set_cancelled"): 1,
        ("Waitall", "Waitall"): 1}
    calls = trace.calls()
    assert (calls["MPI_Ssend"], calls["MPI_Is_thread_main"], calls["MPI_Query_thread"]) == (2, 1, 1)
    if (mpi.name, mpi.major_version()) == ("mpich", 5):
        pytest.xfail("MPICH 5 reports success for a send that failed, so that one is unmatched")
    assert messages(trace) == parse_messages("0>0:1:0*25 0>0:2:0*25")


@pytest.mark.parametrize("how", ["compiled in", "linked", "preloaded"])
def test_a_second_pmpi_tool_keeps_working(mpi, how):
    tool = shared_object("tool.c", compiler=mpi.command("mpicc"))
    flags = {"compiled in": [PROGRAMS / "mpi" / "tool.c"], "linked": [tool], "preloaded": []}[how]
    trace = record(*mpi.launcher(1), mpi.compile("mpi/tool_user.c", *flags),
                   env={"LD_PRELOAD": str(tool)} if how == "preloaded" else None)
    assert trace.output == "tool: level 2, phase, 1.5\ntool: 2 sends\n"
    assert trace.calls()["MPI_Send"] == 3
    assert messages(trace) == parse_messages("0>0:1:0*3")


@pytest.mark.parametrize("flags", [[], ["-DPROFILED"]], ids=["stub", "unknown ABI"])
def test_a_library_without_a_probe_works_and_is_named(flags):
    library = shared_object("stub.c", *flags)
    trace = record(compile_program("mpi/stub_user.c", library))
    assert trace.output == "size 42, errno kept\n"
    for text in (trace.errors, "\n".join(trace.info()["warnings"])):
        assert str(library) in text and "WEFT_MPI_COMPILERS" in text


def test_a_stub_behind_a_local_plug_in_works():
    plug_in = shared_object("stub_user.c", shared_object("stub.c"))
    trace = record("/usr/bin/python3", "-c", f"import ctypes; ctypes.CDLL('{plug_in}').main()")
    assert trace.output == "size 42, errno kept\n"


def test_the_shim_is_silent_when_nothing_records(mpi):
    done = run(*mpi.launcher(2), "env", f"LD_PRELOAD={SHIM}", mpi.compile("mpi/cases/cancel.c"))
    assert (done.stdout, done.stderr) == ("ok\n", "")


def test_weak_mpi_initialized_hears_no_until_there_is_mpi(mpi):
    program = compile_program("mpi/weak.c")
    assert record(*mpi.launcher(1), program, library_of(mpi)).output == "0\n0\n1\n"


@pytest.mark.parametrize("loading", ["at the start", "later"])
def test_a_weak_reference_finds_only_what_the_library_has(loading):
    mpi = MPIS["openmpi"]
    if loading == "later":
        plug_in = shared_object("newer.c", "-Wl,-z,now", compiler=mpi.command("mpicc"))
        command = ["/usr/bin/python3", "-c", f"import ctypes; ctypes.CDLL('{plug_in}').main()"]
    else:
        command = [mpi.compile("mpi/newer.c", "-Wl,-z,now")]
    trace = record(*mpi.launcher(1), *command)
    assert trace.output == run(*mpi.launcher(1), *command).stdout == "has 1, lacks 1\n"
    assert trace.calls()["MPI_Barrier"] == 1


def test_a_function_that_no_library_has_fails_with_a_reason():
    script = "import ctypes; print(ctypes.CDLL(None).MPI_Finalize())"
    trace = record("/usr/bin/python3", "-c", script)
    assert trace.output == "16\n"
    assert "called MPI_Finalize, which none of its libraries has" in trace.errors


def test_mpi_initialised_past_the_shim(mpi):
    trace = record(*mpi.launcher(2), mpi.compile("mpi/past_shim.c"), library_of(mpi))
    assert "MPI_Init" not in trace.calls()
    assert messages(trace) == parse_messages("0>0:1:4 1>1:1:4 0>1:2:4 1>0:2:4")


def test_a_copy_of_the_library_gets_the_probe_of_its_abi(mpi, tmp_path):
    run("cp", library_of(mpi), tmp_path)
    # The copy may need libraries that lie beside the original.
    search = f"{tmp_path}:{os.path.dirname(library_of(mpi))}"
    trace = record(*mpi.launcher(1), "env", f"LD_LIBRARY_PATH={search}", "./tool_user")
    assert messages(trace) == parse_messages("0>0:1:0*3")


def test_sessions():
    trace = trace_program(MPIS["mpich"], "sessions.c", 2)
    assert messages(trace) == parse_messages("1>0:0:4 0>1:1:4")
