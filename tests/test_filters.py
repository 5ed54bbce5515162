"""`weft record --include`, `--exclude` and `--ranks`."""
import os
import re

import pytest

from harness import ANNOTATION_FLAGS, MPIS, WEFT, Trace, run, weft
from mpi_traces import messages, parse_messages

CALLS = {f"MPI_{name}" for name in
         "Init Comm_rank Comm_size Irecv Send Wait Iprobe Bcast Finalize".split()}
EVERYTHING = CALLS | {"halo swap", "swapped", "résidu"}
RING = parse_messages("0>1:0:4 1>2:0:4 2>0:0:4")


def job(mpi, *inside):
    return [*mpi.launcher(3), *inside, mpi.compile("cli/annotated_ring.c", *ANNOTATION_FLAGS)]


def filtered(options, command, **settings):
    done = weft("record", "-o", "t", *options, "--", *command, **settings)
    weft("check", "t")
    return Trace("t", done.stdout, done.stderr)


def names(trace):
    return {row["name"] for kind in ["spans", "events", "counters"] for row in trace.dump(kind)}


@pytest.mark.parametrize("options, kept, words", [
    (["--exclude", "MPI_I*, *swap*", "--exclude", "r?sidu,MPI_Sen"],
     CALLS - {"MPI_Init", "MPI_Irecv", "MPI_Iprobe"},
     "not the names MPI_I*,*swap*,r?sidu,MPI_Sen"),
    (["--include", "halo swap,résidu"], {"halo swap", "résidu"}, "only the names halo swap,résidu"),
    (["--include", "MPI_*", "--exclude", "MPI_Comm_????"],
     CALLS - {"MPI_Comm_rank", "MPI_Comm_size"},
     "only the names MPI_*; not the names MPI_Comm_????"),
], ids=["exclude", "include", "both"])
def test_names_are_left_out_and_messages_kept(mpi, options, kept, words):
    trace = filtered(options, job(mpi))
    info = trace.info()
    assert names(trace) == kept and messages(trace) == RING
    assert (info["complete"], info["filters"], info["messages_left_out"]) == (True, words, 0)
    assert words in trace.errors and words in weft("info", "t").stdout
    assert words in weft("profile", "t").stderr and "only what the filters kept" in trace.errors
    assert {row["receive_post_call"] for row in trace.dump("messages")} == \
        {"MPI_Irecv" if "MPI_Irecv" in kept else ""}


@pytest.mark.parametrize("inside", [False, True], ids=["around", "inside"])
def test_only_the_chosen_ranks_are_recorded(mpi, inside):
    options = ["--ranks", "0", "--ranks", "2 - 9"]
    if inside:
        run(*job(mpi, WEFT, "record", "-o", "t", *options))
        trace = Trace("t")
    else:
        trace = filtered(options, job(mpi))
        assert re.search(r"messages +1 \(4 B\); left out: 2\n", trace.errors)
    info = trace.info()
    assert {row["rank"] for row in trace.dump("spans")} == {"0", "2"}
    assert messages(trace) == parse_messages("2>0:0:4")
    assert [info[name] for name in ["complete", "ranks", "filters", "messages_left_out", "warnings"]
            ] == [True, 2, "only the ranks 0,2-9", 2, []]
    assert [row["root_world_rank"] for row in trace.dump("collectives")] == ["1", "1"]


@pytest.mark.parametrize("options", [["--ranks", "7"], ["--include", "mpi_*"]], ids=" ".join)
def test_a_filter_that_keeps_nothing_is_pointed_out(options):
    assert "the filters left out every call" in filtered(options, job(MPIS["mpich"])).errors


def test_filters_in_the_callers_environment_are_ignored_aloud():
    trace = filtered([], job(MPIS["mpich"]), env={"WEFT_EXCLUDE": "*", "WEFT_RANKS": "1"})
    assert names(trace) == EVERYTHING and messages(trace) == RING
    assert trace.errors.count("WEFT_EXCLUDE in the environment is ignored: use --exclude") == 1
    assert "WEFT_RANKS" in trace.errors and trace.info()["filters"] == ""


def test_an_inner_record_keeps_the_outer_ones_filters():
    trace = filtered(["--include", "MPI_*"],
                     job(MPIS["mpich"], WEFT, "record", "--exclude", "MPI_Wait"))
    assert names(trace) == CALLS - {"MPI_Wait"} and "ignored" not in trace.errors


@pytest.mark.parametrize("option, value, cause", [
    ("--include", "", "--include '' has an empty pattern"),
    ("--exclude", "a, ,b", "--exclude 'a, ,b' has an empty pattern"),
    ("--exclude", "a,", "empty pattern"),
    *(("--ranks", ranks, f"'{ranks}' is not a list of ranks") for ranks in ["", "3-1", "0,x"]),
])
def test_a_bad_filter_fails_before_launch(option, value, cause):
    assert cause in weft("record", option, value, "touch", "ran", status=2).stderr
    assert os.listdir() == []
