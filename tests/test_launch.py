"""Which job and rank a process takes itself for."""
import subprocess
from collections import namedtuple

import pytest

from harness import BUILD, ROOT, compile_program, run

Launch = namedtuple("Launch", "launched job rank size")
ALONE = Launch(0, 0, -1, -1)
BATCH = {"SLURM_JOB_ID": "71", "SLURM_PROCID": "0", "SLURM_NTASKS": "8"}
STEP = {**BATCH, "SLURM_STEP_ID": "0", "SLURM_PROCID": "3", "SLURM_STEP_NUM_TASKS": "4"}


@pytest.fixture
def program():
    return compile_program("recorder/launch.c", f"-I{ROOT}/src",
                           BUILD / "src/journal/libweft_journal.a")


def parse(text):
    return sorted(Launch(*map(int, line.split())) for line in text.splitlines())


def detect(program, variables):
    done = subprocess.run([program], env=variables, capture_output=True, text=True, check=True,
                          start_new_session=True)
    return parse(done.stdout)[0]


def test_ranks_share_a_job_and_launches_differ(mpi, program):
    # Behind a wrapper, and with the variables of a surrounding Slurm step.
    wrapper = ["env", *(f"{name}={value}" for name, value in STEP.items()),
               "sh", "-c", f"{program}; true"]
    first, second = (parse(run(*mpi.launcher(3), *wrapper).stdout) for _ in range(2))
    assert first == [Launch(1, first[0].job, rank, 3) for rank in range(3)]
    assert len({0, first[0].job, second[0].job, detect(program, STEP).job}) == 4


def test_hydra_proxies_agree(program):
    ranks = parse(run("mpirun.mpich", "-launcher", "fork", "-hosts", "localhost,127.0.0.1",
                      "-n", 2, program).stdout)
    assert ranks[0].job == ranks[1].job != 0


@pytest.mark.parametrize("variables", [
    {}, BATCH, {**STEP, "SLURM_STEP_ID": "4294967290"}, {"PMI_RANK": "x"}, {"PMI_RANK": "-1"},
    {"PMI_RANK": "99999999999999999999999"}, {"PMIX_NAMESPACE": "only"},
], ids=["nothing", "batch", "salloc", "text", "negative", "huge", "no-rank"])
def test_not_a_rank(program, variables):
    assert detect(program, variables) == ALONE


@pytest.mark.parametrize("variables, rank, size, distinguishing", [
    (STEP, "SLURM_PROCID", 4, ["SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_RESTART_COUNT"]),
    ({**STEP, "PMIX_NAMESPACE": "slurm.pmix.71.0", "PMIX_RANK": "3", "PMI_RANK": "3",
      "SLURM_PTY_PORT": "4000"}, "SLURM_PROCID", 4, ["SLURM_STEP_ID", "SLURM_RESTART_COUNT"]),
    ({"OMPI_COMM_WORLD_SIZE": "4", "PMIX_NAMESPACE": "15"}, "OMPI_COMM_WORLD_RANK", 4,
     ["PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"]),
    ({"PALS_APID": "a-b"}, "PALS_RANKID", -1, ["PALS_APID"]),
    ({**STEP, "FLUX_JOB_ID": "f2", "FLUX_JOB_SIZE": "6"}, "FLUX_TASK_RANK", 6,
     ["FLUX_JOB_ID", "FLUX_JOB_ID_PATH"]),
    ({**STEP, "PMIX_NAMESPACE": "prte-a-1@2"}, "PMIX_RANK", -1, ["PMIX_NAMESPACE"]),
], ids=["slurm", "slurm-pmix", "openmpi", "pals", "flux", "pmix"])
def test_launcher_variables(program, variables, rank, size, distinguishing):
    job = detect(program, {**variables, rank: "0"}).job
    assert detect(program, {**variables, rank: "2"}) == Launch(1, job, 2, size)
    others = {detect(program, {**variables, rank: "0", name: "9"}).job for name in distinguishing}
    assert len(others - {0, job}) == len(distinguishing)


def test_unknown_launcher_gives_a_rank_but_no_job(program):
    assert detect(program, {"PMI_RANK": "1", "PMI_SIZE": "2"}) == Launch(1, 0, 1, 2)
