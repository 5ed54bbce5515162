"""The viewer's figures, details and pictures are those of the trace."""
import csv
import io
import json
import os
import random
import struct
from collections import Counter
from pathlib import Path

import pytest

from harness import BUILD, Trace, record, run
from paje_files import paje_text
from viewer import Server


def table(server, path, **parameters):
    text = server.api(path, format="csv", **parameters).decode()
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.mark.parametrize("seed", range(4))
def test_the_tables_of_a_range_agree_with_the_records(server, served, seed):
    first, last = sorted(random.Random(seed).sample(range(served.info()["duration_ns"]), 2))
    sent = [row for row in served.dump("messages") if first <= int(row["send_ns"]) <= last]
    pairs = Counter()
    for row in sent:
        pair = f"rank {row['sender']}", f"rank {row['receiver']}"
        pairs.update({(*pair, "messages"): 1, (*pair, "bytes"): int(row["bytes"]),
                      (*pair, "transfer_ns"): int(row["receive_ns"]) - int(row["send_ns"])})
    assert sent and pairs == Counter({
        (row["sender"], row["receiver"], column): int(row[column])
        for row in table(server, "matrix", first=first, last=last)
        for column in ("messages", "bytes", "transfer_ns")})
    assert Counter(int(row["bytes"]).bit_length() for row in sent) == {
        row["bucket"]: row["count"] for row in server.api("sizes", first=first, last=last)}

    waits = Counter()
    for span in served.dump("spans"):
        if span["name"] == "MPI_Wait":
            waits[f"rank {span['rank']}"] += max(
                min(int(span["end_ns"]), last) - max(int(span["start_ns"]), first), 0)
    row, = [row for row in table(server, "profile", first=first, last=last)
            if row["name"] == "MPI_Wait"]
    assert [int(row[column]) for column in ("exclusive_ns", "least_ns", "most_ns")] == \
        [sum(waits.values()), min(waits.values()), max(waits.values())]
    assert waits[row["most_on"]] == max(waits.values())
    assert +waits == {row["rank"]: int(row["exclusive_ns"])
                      for row in table(server, "split", first=first, last=last)
                      if row["name"] == "MPI_Wait"}


def test_a_name_is_no_formula_in_a_csv(server):
    names = [row["name"] for row in table(server, "profile")]
    assert "'=1+1 <b>&\\" in names


def test_stepping_visits_each_match_once_and_goes_round(server, served):
    starts = sorted(int(span["start_ns"]) for span in served.dump("spans")
                    if span["name"] == "MPI_Bcast" and span["rank"] == "1")
    terms = {"find": "mpi_b*t", "filter": "1"}
    assert server.api("search", **terms) == len(starts)
    visited = [server.api("search", action="next", **terms)]
    for _ in starts:
        visited.append(server.api("search", action="next", pick=visited[-1], **terms))
    assert [server.api("item", pick=pick)["start"] for pick in visited] == starts + starts[:1]
    assert server.api("search", action="previous", pick=visited[0], **terms) == visited[-2]


def test_panels_list_unranked_containers_as_the_timeline_does():
    body = "".join(f"create 0 p{n} P 0 p{n}\npush 0 S p{n} run\npop 1 S p{n}\n" for n in (10, 9, 2))
    Path("t.paje").write_text(paje_text(body, "ctype P 0 Worker\nstype S P State\n"))
    with Server("t.paje") as server:
        assert [block["label"] for block in server.api("trace")["blocks"]] == ["p2", "p9", "p10"]


def picture(server, **parameters):
    head, _, rest = server.api("timeline", **parameters).partition(b"\n")
    return json.loads(head), rest


def test_a_rough_picture_comes_only_on_request_and_where_it_saves_work():
    run(BUILD / "tests" / "make_run", "run.weft", 3000, 4_000_000)
    # What counts as costly depends on the cores that the server has.
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        server = Server("run.weft")
    finally:
        os.sched_setaffinity(0, cores)
    with server:
        (quick, rough), (plain, exact) = (picture(server, height=300, quick=q) for q in (1, 0))
        assert (quick["rough"], plain["rough"]) == (True, False) and rough != exact
        assert quick["tags"] == plain["tags"]
        assert picture(server, filter="0-9", quick=1) == picture(server, filter="0-9")

        # The rare state that the picture brings out is also what a click there picks.
        rare = server.api("item", pick=server.api("search", action="next", find="File_write"))
        (left, top, right, bottom), = picture(server, pick=rare["id"])[0]["boxes"]
        assert server.api("point", x=(left + right) / 2, y=(top + bottom) / 2)["id"] == rare["id"]


def test_a_short_window_among_thousands_of_ranks_has_all_its_messages():
    run(BUILD / "tests" / "make_run", "run.weft", 2000, 3_000_000)
    with Server("run.weft") as server:
        start = server.api("trace")["duration"] // 2
        window = "--from", f"{start}ns", "--to", f"{start + 100_000}ns"
        sheet, _ = picture(server, start=start, to=start + 100_000)
    assert not sheet["estimated"]
    assert sheet["messages"] == len(Trace("run.weft").table("dump", "messages", *window)) > 0


def serve_paje(body):
    Path("t.paje").write_text(paje_text(body))
    return Server("t.paje")


def fields(server, **terms):
    item = server.api("item", pick=server.api("search", action="next", **terms))
    return {field["name"]: field["value"] for field in item["fields"]}


def test_a_root_is_named_by_its_world_rank(server, served):
    row = next(row for row in served.dump("collectives") if row["name"] == "MPI_Bcast"
               and row["root"] != row["root_world_rank"] and row["rank"] == "0")
    assert fields(server, find="MPI_Bcast", filter=0, at=row["start_ns"])["Root"] == \
        f"rank {row['root_world_rank']} ({row['root']} in the communicator)"


def test_a_wait_shows_the_collective_that_kept_it(mpi):
    trace = record(*mpi.launcher(2), mpi.compile("mpi/late_collective.c"))
    with Server(trace.path) as server:
        shown = fields(server, find="MPI_Waitall", filter=0)
    assert shown["Collective"] == "MPI_Iallreduce, the latest of several"
    assert shown["Last to enter"].startswith("rank 1, ") and shown["Message from"]


def test_paused_time_does_not_pass_for_computing(server):
    assert "outside any call, or not recorded" in {row["name"] for row in table(server, "split")}


def test_the_panels_follow_a_filter_on_one_of_several_tracks():
    with serve_paje("stype T P Heat\npush 0 S a run\npush 0 T a hot\n"
                    "pop 2 T a\npop 4 S a") as server:
        assert [row["name"] for row in table(server, "profile", filter="Heat")] == ["hot"]
        assert table(server, "split", filter="Heat")[0]["exclusive_ns"] == "2000000000"
        assert server.api("search", find="run", filter="Heat") == 0


def test_a_rare_event_shows_once_it_is_sought_or_the_others_are_hidden():
    with serve_paje("".join(f"event {i / 1000} E a {'crash' if i == 5003 else 'tick'}\n"
                            for i in range(10001))) as server:
        tick, = [state["id"] for state in server.api("trace")["states"] if state["name"] == "tick"]
        for terms, name in ({}, "tick"), ({"find": "crash"}, "crash"), ({"hide": tick}, "crash"):
            assert server.api("point", width=1000, x=500, y=6, **terms)["title"] == name


def test_a_fold_of_counters_passes_over_nan():
    body = "".join(f"create 0 c{i} P 0 c{i}\nvar 0 V c{i} {value}\n"
                   for i, value in enumerate(["nan", 5, 7, "nan", 6]))
    with serve_paje(body + "event 9 E a end") as server:
        point = server.api("point", x=100, y=20)
        assert (point["least"], point["greatest"]) == ("5", "7")


def test_a_container_with_nothing_but_messages_has_a_row():
    with serve_paje("ctype Q 0 Queue\nltype K 0 P Q Put\ncreate 0 q Q 0 queue\npush 0 S a run\n"
                    "start 1 K 0 put a k\nend 2 K 0 put q k\npop 3 S a") as server:
        sheet, _ = picture(server)
        assert "queue" in [tag["text"] for tag in sheet["tags"]] and sheet["arrows_shown"] == 1


HOSTS = "ctype H 0 Site\nctype W H Worker\nstype T W State\ncreate 0 a H 0 east\n"


def test_containers_of_one_name_are_told_apart():
    Path("t.paje").write_text(paje_text(
        "create 0 b H 0 west\ncreate 0 x W a cpu\ncreate 0 y W b cpu\n"
        "push 0 T x run\npush 0 T y run\npop 1 T x\npop 1 T y\n", HOSTS))
    with Server("t.paje") as server:
        assert [row["rank"] for row in table(server, "split")] == ["east / cpu", "west / cpu"]


def test_a_fold_is_hatched_only_once_all_its_rows_have_stopped():
    Path("t.paje").write_text(paje_text(
        "create 0 x W a x\ncreate 0 y W a y\npush 0 T x wait\npush 0 T y work\n"
        "push 1 T x stuck\npop 8 T y\n", HOSTS) + "8 9")
    with Server("t.paje") as server:
        assert server.api("point", width=900, x=890, y=10)["title"] == "stuck"
        sheet, rest = picture(server, width=900, fold=0)
    shapes = struct.iter_unpack("8f", rest[:32 * sheet["shapes"]])
    assert [round(left) for kind, _, left, *_ in shapes if kind == 1] == [800]
