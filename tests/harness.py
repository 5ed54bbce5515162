"""Builds programs, runs them under weft and reads their traces."""
import csv
import io
import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("WEFT_BUILD", ROOT / "build")).resolve()
WEFT = BUILD / "bin" / "weft"
PROGRAMS = ROOT / "tests" / "programs"
SHARED = ROOT.parent / "shared"
ANNOTATION_FLAGS = [f"-I{ROOT}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lweft"]

os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
                  OMPI_MCA_rmaps_base_oversubscribe="1", OMPI_MCA_btl="self,vader",
                  OMPI_MCA_pml="ob1", OMPI_MCA_mpi_yield_when_idle="1", UCX_TLS="self,sm",
                  PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe")


def run(*command, status=0, timeout=60, env=None):
    """Runs a command and checks its status, unless that is None."""
    # Files, not pipes: a stray child that holds a pipe open would outlast the time limit.
    with tempfile.TemporaryFile("w+", errors="replace", newline="") as out, \
            tempfile.TemporaryFile("w+", errors="replace", newline="") as err:
        done = subprocess.run(["timeout", "-k", "2", str(timeout), *map(str, command)],
                              stdin=subprocess.DEVNULL, stdout=out, stderr=err,
                              env={**os.environ, **(env or {})})
        out.seek(0)
        err.seek(0)
        done.stdout, done.stderr = out.read(), err.read()
    assert status in (None, done.returncode), f"{command}: exit {done.returncode}\n{done.stderr}"
    return done


def weft(*arguments, **options):
    return run(WEFT, *arguments, **options)


def compile_program(source, *flags, compiler="cc"):
    """Builds a source file, named from tests/programs, into the current folder."""
    program = Path.cwd() / Path(source).stem
    run(compiler, "-O2", "-g", "-pthread", PROGRAMS / source, "-o", program, *flags)
    return program


@dataclass(frozen=True)
class Mpi:
    name: str
    prefix: str = ""  # of its installation, unless it is Debian's

    def command(self, name):
        return f"{self.prefix}/bin/{name}" if self.prefix else f"{name}.{self.name}"

    def compile(self, source, *flags):
        wrapper = {".c": "mpicc", ".cpp": "mpicxx"}.get(Path(source).suffix, "mpif90")
        return compile_program(source, *flags, compiler=self.command(wrapper))

    def launcher(self, ranks):
        return [self.command("mpirun"), "-n", str(ranks)]

    def major_version(self):
        return int(re.search(r"(\d+)\.\d", run(self.command("mpirun"), "--version").stdout)[1])

    def python(self):
        """The interpreter whose mpi4py uses this MPI, if there is one."""
        if self.prefix:
            return shutil.which(self.command("python3"))
        return "/usr/bin/python3" if self.name == "openmpi" else None


MPIS = {name: Mpi(name, os.environ.get(f"WEFT_TEST_{name.upper()}", ""))
        for name in ("openmpi", "mpich")}


@dataclass
class Trace:
    path: str
    output: str = ""
    errors: str = ""

    def shares(self):
        """As `weft profile` prints them, by name."""
        lines = weft("profile", self.path).stdout.splitlines()[1:]
        return {line.split("  ")[0]: line.split()[-3] for line in lines}

    def info(self):
        return json.loads(weft("info", "--json", self.path).stdout)

    def table(self, *command):
        text = weft(*command, "--csv", self.path).stdout
        return list(csv.DictReader(io.StringIO(text, newline="")))

    def dump(self, what):
        return self.table("dump", what)

    def calls(self):
        return {row["name"]: int(row["calls"]) for row in self.table("profile")}


def record(*command, path="run.weft", **options):
    done = weft("record", "-o", path, "--", *command, **options)
    return Trace(path, done.stdout, done.stderr)
