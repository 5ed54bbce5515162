"""Call sites resolve to the true function and line, or to less, but never to a wrong one."""
import os
import random
import re
import socket
import time
from collections import namedtuple
from pathlib import Path

import pytest

from harness import BUILD, PROGRAMS, record, run

SOURCES = PROGRAMS / "symbols"
Call = namedtuple("Call", "line module build_id address callee")
Source = namedtuple("Source", "function file line")
NOTHING = Source("", "", 0)

FUNCTIONS = {
    "plain": "main", "fortran name": "main", "inlined": "inlined", "tail": "tail",
    "chain": "chain_end", "longer name": "by_callee", "shorter name": "by_callee",
    "ambiguous": "ambiguous", "pointer": "pointed_to", "other unit": "other_unit_tail",
    "library tail": "library_tail", "library plain": "library_plain", "library hidden": "hidden",
    "thread": "thread_main", "end of main": "main"}
FILES = {"other unit": "other_unit.c", "library tail": "library.c", "library plain": "library.c",
         "library hidden": "library.c"}
# Where tail calls leave the line open, and the function that is named then.
WITHOUT_LINE = {"ambiguous": "ambiguous", "pointer": "main", "library tail": "library_tail"}


@pytest.fixture(scope="module")
def reporter(tmp_path_factory):
    library = tmp_path_factory.mktemp("reporter") / "libreporter.so"
    run("cc", "-D_GNU_SOURCE", "-shared", "-fPIC", SOURCES / "reporter.c", "-o", library)
    return library


def build_id(path):
    found = re.search(r"Build ID: (\w+)", run("readelf", "-n", path).stdout)
    return found[1] if found else ""


class Run:
    """Runs ./program and keeps what a journal would hold of its calls."""

    def __init__(self):
        self.started_ns = time.time_ns()
        rows = [line.split("\t") for line in run("./program").stdout.splitlines()]
        self.ids = {path: build_id(path) for path in {row[2] or "program" for row in rows}}
        self.calls = {
            label: Call(int(line), path or "program", self.ids[path or "program"], address, callee)
            for label, line, path, address, callee in rows}

    def sources(self, **options):
        sites = [word for call in self.calls.values() for word in call[1:]]
        output = run(BUILD / "tests" / "find_sources", self.started_ns, "program",
                     self.ids["program"], *sites, **options).stdout
        rows = [line.split("\t") for line in output.split("\n")[:-1]]
        return {label: Source(function, Path(file).name, int(line))
                for label, (function, file, line) in zip(self.calls, rows)}

    def truth(self, without_line):
        return {label: Source(without_line[label], "", 0) if label in without_line else
                Source(function, FILES.get(label, "calls.c"), self.calls[label].line)
                for label, function in FUNCTIONS.items()}


def build(reporter, command="gcc -O2 -g", *more):
    compiler = command.split()
    run(*compiler, "-fPIC", "-shared", SOURCES / "library.c", "-o", "library.so")
    run(*compiler, *more, "-pthread", SOURCES / "calls.c", SOURCES / "other_unit.c",
        Path("library.so").resolve(), reporter, "-o", "program")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("flags", [
    "-O0", "-O2", "-O2 -fno-pie -no-pie", "-O2 -gdwarf-4", "-O2 -gz", "-O2 -gsplit-dwarf",
    "-O0 -fno-plt", "-O0 -fcf-protection -Wl,-z,ibtplt", "-O2 -Wl,--build-id=none"])
def test_lines_are_true(reporter, compiler, flags):
    level, *more = flags.split()
    build(reporter, f"{compiler} -g {level}", *more)
    done = Run()
    assert done.sources() == done.truth(WITHOUT_LINE if level == "-O2" else {})


def test_link_time_optimisation(reporter):
    build(reporter, "gcc -O2 -g -flto")
    done = Run()
    assert done.sources() == done.truth(WITHOUT_LINE)


def test_unoptimised_caller_of_an_optimised_tail_call(reporter):
    build(reporter)
    run("gcc", "-O2", "-g", "-c", SOURCES / "other_unit.c")
    run("gcc", "-O0", "-g", "-pthread", SOURCES / "calls.c", "other_unit.o",
        Path("library.so").resolve(), reporter, "-o", "program")
    done = Run()
    assert done.sources() == done.truth({"library tail": "library_tail"})


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_cpp_names_are_demangled(reporter, compiler, level):
    run(compiler, level, "-g", SOURCES / "classes.cpp", reporter, "-o", "program")
    done = Run()
    functions = {"method": "solver::Grid<int>::exchange(int)", "static": "solver::local()",
                 "inlined": "solver::Grid<int>::inlined()", "tail": "solver::Grid<int>::finish()"}
    assert done.sources() == {label: Source(function, "classes.cpp", done.calls[label].line)
                              for label, function in functions.items()}


def test_symbols_alone_name_the_function(reporter):
    build(reporter, "gcc -O2")
    done = Run()
    outer = {"inlined": "main", "chain": "chain_start"}
    assert done.sources() == done.truth(FUNCTIONS | WITHOUT_LINE | outer)


def test_stripped_library_names_no_neighbour(reporter):
    build(reporter, "gcc -O0 -s")
    sources = Run().sources()
    assert sources["library plain"] == Source("library_plain", "", 0)
    assert sources["library hidden"] == sources["plain"] == NOTHING


def test_discarded_code_lends_no_line(reporter):
    Path("dead.h").write_text("void unused(volatile int n) {\n" + "n++;\n" * 2000 + "}")
    build(reporter, "gcc -O0 -g", "-include", "dead.h", "-ffunction-sections", "-Wl,--gc-sections",
          "-Wl,--allow-multiple-definition")
    done = Run()
    for label, source in done.sources().items():
        assert source.function == FUNCTIONS[label]
        assert source.line in (0, done.calls[label].line)


def split_off_debug_file(path):
    run("objcopy", "--only-keep-debug", "program", path)
    run("objcopy", "--strip-all", f"--add-gnu-debuglink={path}", "program")


@pytest.mark.parametrize("identity", ["sha1", "none"])
@pytest.mark.parametrize("path", ["program.debug", ".debug/program.debug"])
def test_debug_file_is_used_only_if_it_matches(reporter, identity, path):
    Path(path).parent.mkdir(exist_ok=True)
    build(reporter, "gcc -O1 -g", f"-Wl,--build-id={identity}")
    run("objcopy", "--only-keep-debug", "program", "stale.debug")
    build(reporter, "gcc -O2 -g", f"-Wl,--build-id={identity}")
    split_off_debug_file(path)
    done = Run()
    assert done.sources() == done.truth(WITHOUT_LINE)
    os.replace("stale.debug", path)
    assert done.sources()["plain"] == NOTHING


def test_no_debuginfod_server_is_asked(reporter):
    build(reporter, "gcc -O2 -s")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        assert Run().sources(env={"DEBUGINFOD_URLS": url})["plain"] == NOTHING
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("identity", ["sha1", "none"])
def test_rebuilt_program_gives_nothing(reporter, identity):
    build(reporter, "gcc -O2 -g", f"-Wl,--build-id={identity}")
    done = Run()
    build(reporter, "gcc -O2 -g", f"-Wl,--build-id={identity}", "-falign-functions=64")
    sources = done.sources()
    assert {sources[label] for label in sources if label not in FILES} == {NOTHING}
    assert sources["library plain"].line == done.calls["library plain"].line


@pytest.mark.parametrize("replace", [lambda path: None, os.mkfifo, os.mkdir, Path.touch],
                         ids=["deleted", "pipe", "folder", "empty"])
def test_vanished_program_gives_nothing(reporter, replace):
    build(reporter)
    done = Run()
    os.remove("program")
    replace(Path("program"))
    sources = done.sources()
    assert sources["plain"] == sources["end of main"] == NOTHING


def test_damaged_program_does_no_harm(reporter):
    build(reporter)
    done = Run()
    intact, chance = Path("program").read_bytes(), random.Random(1)
    for attempt in range(100):
        damaged = bytearray(intact if attempt % 10 else intact[:chance.randrange(1, len(intact))])
        for _ in range(40):
            damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        Path("program").write_bytes(damaged)
        assert done.sources()["library plain"].line == done.calls["library plain"].line


def test_tail_calls_to_mpi_reach_the_trace(mpi):
    source = SOURCES / "mpi_tails.c"
    lines = {found[1]: f"mpi_tails.c:{number}"
             for number, text in enumerate(source.read_text().splitlines(), 1)
             if (found := re.search(r"(MPI_\w+)\(", text))}
    spans = record(*mpi.launcher(1), mpi.compile(source)).dump("spans")
    assert {span["name"]: Path(span["site"]).name for span in spans} == lines
