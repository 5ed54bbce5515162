"""Real programs as Debian ships them, untraced and traced. scripts/check-real-programs runs this.

Each function runs its program through `launch`, and returns the results that tracing must not
change.
"""
import re
import sysconfig
from contextlib import chdir
from pathlib import Path

import pytest

from harness import MPIS, ROOT, record, run, weft
from test_applications import HPCC_INPUT

SCALAPACK = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"), "scalapack")
SCALAPACK_INPUTS = {"xdlu": "LU.dat", "xdllt": "LLT.dat", "xzqr": "QR.dat", "xsinv": "INV.dat"}
TIME_LIMIT = 300

WATER_TOPOLOGY = """#include "oplsaa.ff/forcefield.itp"
#include "oplsaa.ff/spc.itp"
[ system ]
water
[ molecules ]
"""
WATER_SETTINGS = """nsteps = 200
dt = 0.002
coulombtype = PME
rcoulomb = 0.8
rvdw = 0.8
nstlog = 50
gen-vel = yes
gen-seed = 1
"""


def compare(label, program):
    traces = []

    def traced(*command):
        traces.append(record(*command, path=Path("run.weft").absolute(), timeout=TIME_LIMIT))
        return traces[-1].output

    def untraced(*command):
        return run(*command, timeout=TIME_LIMIT).stdout

    results = []
    for launch in untraced, traced:
        Path(launch.__name__).mkdir()
        with chdir(launch.__name__):
            results.append(program(launch))
    assert results[0] and results[0] == results[1]
    trace, = traces
    info = trace.info()
    print(f"\n{label}: {info['messages']} messages, {info['collectives']} collective calls")
    assert info["complete"] and info["messages"] > 0
    assert (info["unmatched_sends"], info["unmatched_receives"], info["dropped"]) == (0, 0, 0)
    weft("check", trace.path, timeout=TIME_LIMIT)


def test_lammps():
    def thermodynamics(launch):
        output = launch(*MPIS["openmpi"].launcher(4), "lmp", "-in",
                        ROOT / "bench/workloads/lammps.in")
        return re.search(r"^Step .*^ +10000 .*?$", output, re.MULTILINE | re.DOTALL)[0]

    compare("LAMMPS", thermodynamics)


def test_hpcc():
    def verdicts(launch):
        Path("hpccinf.txt").write_text("".join(f"{value}\n" for value in HPCC_INPUT))
        launch(*MPIS["openmpi"].launcher(2), "hpcc")
        report = Path("hpccoutf.txt").read_text()
        assert "\nSuccess=1\n" in report and "FAILED" not in report
        return re.findall(r"^(?:HPL_.norm\w|\w+_Errors|\w+_maxErr|PTRANS_residual)=.*", report,
                          re.MULTILINE)

    compare("hpcc", verdicts)


@pytest.mark.parametrize("pme_ranks", [0, 1])
def test_gromacs(pme_ranks):
    Path("topol.top").write_text(WATER_TOPOLOGY)
    Path("grompp.mdp").write_text(WATER_SETTINGS)
    run("gmx", "solvate", "-cs", "spc216", "-box", 3.724, 3.724, 3.724, "-o", "conf.gro", "-p")
    run("gmx", "grompp")

    def energies(launch):
        launch(*MPIS["openmpi"].launcher(4), "gmx_mpi", "mdrun", "-s", "../topol.tpr", "-reprod",
               "-ntomp", 1, "-npme", pme_ranks)
        log = Path("md.log").read_text()
        assert "Finished mdrun" in log
        return re.findall(r"Energies \(kJ/mol\)\n(.*?)\n\n", log, re.DOTALL)

    compare(f"GROMACS with {pme_ranks} PME ranks", energies)


@pytest.mark.parametrize("name", SCALAPACK_INPUTS)
def test_scalapack(mpi, name):
    folder = SCALAPACK / f"{mpi.name}-tests"
    # Grids of 1 x 2 and 2 x 1: MPICH spins, so with more ranks than cores this would take hours.
    settings, changes = re.subn(r".*number of process grids.*\n.*\n.*", "2\n1 2\n2 1",
                                (folder / SCALAPACK_INPUTS[name]).read_text())
    assert changes == 1
    # In ScaLAPACK 2.2.1 the condition estimator reads an unset variable, and may hang untraced.
    settings = re.sub(r"^T(?=\s.*Cond)", "F", settings, flags=re.MULTILINE)

    def tally(launch):
        Path(SCALAPACK_INPUTS[name]).write_text(settings)
        output = launch(*mpi.launcher(2), folder / name)
        assert re.search(r"^ +0 tests completed and failed", output, re.MULTILINE)
        return re.findall(r"[1-9]\d* tests completed and passed", output)

    compare(f"ScaLAPACK's {name} on {mpi.name}", tally)
