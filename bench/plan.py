"""How often, and in what order, the runs behind a figure are made."""
import sys
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from jobs import Job, Missing, MpiJob
from table import Figure

MPI_NAMES = {"openmpi": "Open MPI", "mpich": "MPICH"}

Runs = list[Job]


@dataclass
class Plan:
    repeats: int
    shrink: int  # divides the length of every run but LAMMPS's
    mpis: list[str]

    def interleave(self, *variants: Callable[[], Job],
                   peer: Callable[[], Job] | None = None) -> list[Runs]:
        """Runs the variants in turn, so that a slow spell of the machine hits them all.

        The peer's runs come last. There are none if it is not installed.
        """
        runs: list[Runs] = [[] for _ in variants]
        peer_runs: Runs = []
        for _ in range(self.repeats):
            for jobs, variant in zip(runs, variants):
                jobs.append(variant())
            try:
                peer_runs += [peer()] if peer else []
            except Missing as missing:
                print(f"bench: no peer figure, as {missing} is missing", file=sys.stderr)
                peer = None
        return [*runs, peer_runs]

    def compare(self, job: MpiJob, with_peer: bool = True) -> "Comparison":
        untraced, weft, peer = self.interleave(job.untraced, job.under_weft,
                                               peer=job.under_eztrace if with_peer else None)
        return Comparison(job.mpi, untraced, weft, "EZTrace" if with_peer else "", peer)


@dataclass
class Comparison:
    mpi: str
    untraced: Runs
    weft: Runs
    peer_name: str
    peer: Runs

    def added(self, measure: str, unit: str, read: Callable[[Job], float],
              max_ratio: float | None = None, max_value: float | None = None) -> Figure:
        """What each tracer adds to the figure that `read` takes from a run."""
        base = median(map(read, self.untraced))
        return Figure(f"{measure}, {MPI_NAMES[self.mpi]}", median(map(read, self.weft)) - base,
                      unit, self.peer_name,
                      median(map(read, self.peer)) - base if self.peer else None,
                      max_ratio, max_value)
