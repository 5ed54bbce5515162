"""`weft view` as a command, who may ask it, and that its figures are those of the trace."""
import csv
import io
import json
import os
import random
import socket
import stat
import struct
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from harness import BUILD, Trace, record, run, weft
from paje_files import paje_text
from round_trip import random_trace
from viewer import Server, until

QUESTIONS = ("trace time timeline overview export point item search profile split matrix "
             "durations sizes").split()
BARE = {name: value for name, value in os.environ.items()
        if not name.startswith("SSH_") and "DISPLAY" not in name}


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    path = tmp_path_factory.mktemp("served") / "odd.weft"
    run(BUILD / "tests" / "random_trace", 3, path, 3000, "odd")
    return Trace(path)


@pytest.fixture(scope="module")
def server(trace):
    with Server(trace.path) as started:
        yield started


def table(server, path, **parameters):
    text = server.api(path, format="csv", **parameters).decode()
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_it_listens_on_loopback_alone_with_a_new_token_each_time(server, trace):
    listening = [line.split()[1] for line in Path("/proc/net/tcp").read_text().splitlines()
                 if line.split()[3] == "0A" and line.split()[1].endswith(f":{server.port:04X}")]
    assert listening == [f"0100007F:{server.port:04X}"]
    with Server(trace.path) as other:
        assert len(other.prefix) == 34 and other.prefix != server.prefix
        assert other.request(f"{server.prefix}api/trace").status == 403
        assert other.stop() == 0


@pytest.mark.parametrize("path", ["", "main.js", *(f"api/{name}" for name in QUESTIONS)])
def test_nothing_is_served_without_the_token(server, path):
    nearly = server.prefix[:-2] + ("0" if server.prefix[-2] != "0" else "1") + "/"
    for prefix in "/", nearly, server.prefix[:-2] + "/":
        reply = server.request(prefix + path)
        assert (reply.status, b"odd.weft" in reply.body) == (403, False)


@pytest.mark.parametrize("host, status", [
    ("localhost:9", 200), ("127.0.0.1", 200), ("[::1]:80", 200), ("example.org", 403),
    ("localhost.example.org", 403), ("127.0.0.1.example.org:80", 403), ("", 403)])
def test_the_host_header_must_name_loopback(server, host, status):
    assert server.request(f"{server.prefix}api/trace", Host=host).status == status


def test_only_the_page_is_served_and_only_read(server, trace):
    page = server.request(server.prefix)
    assert b"<title>Weft" in page.body
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")
    for path in "../README.md", "%2e%2e/CMakeLists.txt", str(trace.path), "odd.weft", "api/":
        assert server.request(server.prefix + path).status == 404
    assert server.request(f"{server.prefix}api/trace", "POST").status == 501


@pytest.mark.parametrize("path, name, value", [
    ("timeline", "width", 0), ("timeline", "width", "1e3"), ("timeline", "height", 10**9),
    ("timeline", "to", -1), ("timeline", "from", 2**63 - 1), ("timeline", "lane", "nan"),
    ("timeline", "fold", "1,,2"), ("timeline", "pin", 10**6), ("timeline", "hide", 999),
    ("timeline", "colour", "0"), ("timeline", "arrows", "all"), ("timeline", "pick", "s.0.999.0"),
    ("point", "x", "inf"), ("item", "pick", ""), ("export", "format", "pdf"),
    ("profile", "last", -5), ("profile", "by", "x"), ("matrix", "block", 999),
    ("search", "bucket", 64), ("search", "find", b"\xff"), ("search", "find", "x" * 1001)])
def test_a_bad_parameter_is_named(server, path, name, value):
    assert f"'{name}'".encode() in server.api(path, status=400, **{name: value})


def test_bad_patterns_times_and_records_say_what_is_wrong(server):
    assert b"regular expression" in server.api("search", status=400, find="/(/")
    assert b"regular expression" in server.api("timeline", status=400, filter="/(/")
    assert b"not a time" in server.api("time", status=400, text="soon")
    assert b"outside the trace" in server.api("time", status=400, text="5h")
    assert b"no such record" in server.api("item", status=400, pick="m.5.2.77")


def test_no_mix_of_parameters_brings_the_server_down(server):
    pick = random.Random(1)
    end = server.api("trace")["end"]
    values = {
        "from first at": [0, -1, end // 3, end, -2**60], "to last": [1, end // 2, end, 2**60],
        "width": [1, 2, 39, 700], "height": [37, 38, 90, 500], "x y": [0, 40, 699, 65535],
        "lane": [1e-6, 0.3, 1, 5.5, 200], "scroll": [0, 7, 2**31 - 1],
        "fold pin move hide colour": ["0", "1,0", "2,2", "3,1,1,3", "0,1,2,3,4,5"],
        "flame dark quick reveal nomarks messages": [0, 1], "arrows": ["few", "sample", "none"],
        "filter find": ["0", "rank", "*", "none such", "/^M/"],
        "region site block sender receiver bucket": [0, 1],
        "action": ["count", "next", "previous", "longest"],
        "pick": [server.api("search", action="longest", **terms)
                 for terms in ({"find": "MPI_Wait"}, {"find": "Bcast"}, {"messages": 1})]
        + [server.api("search", action="next", find="checkpoint")]}
    statuses = Counter()
    for _ in range(600):
        query = "&".join(f"{name}={str(pick.choice(choices)).replace(' ', '+')}"
                         for names, choices in values.items() for name in names.split()
                         if pick.random() < 0.25)
        statuses[server.request(f"{server.prefix}api/{pick.choice(QUESTIONS)}?{query}").status] += 1
    assert set(statuses) == {200, 400} and statuses[200] > 300


@pytest.mark.parametrize("seed", range(4))
def test_the_tables_of_a_range_agree_with_the_records(server, trace, seed):
    first, last = sorted(random.Random(seed).sample(range(trace.info()["duration_ns"]), 2))
    sent = [row for row in trace.dump("messages") if first <= int(row["send_ns"]) <= last]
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
    for span in trace.dump("spans"):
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


def test_stepping_visits_each_match_once_and_goes_round(server, trace):
    starts = sorted(int(span["start_ns"]) for span in trace.dump("spans")
                    if span["name"] == "MPI_Bcast" and span["rank"] == "1")
    terms = {"find": "mpi_b*t", "filter": "1"}
    assert server.api("search", **terms) == len(starts)
    visited = [server.api("search", action="next", **terms)]
    for _ in starts:
        visited.append(server.api("search", action="next", pick=visited[-1], **terms))
    assert [server.api("item", pick=pick)["start"] for pick in visited] == starts + starts[:1]
    assert server.api("search", action="previous", pick=visited[0], **terms) == visited[-2]


def test_a_damaged_block_fails_only_the_answers_that_need_it():
    content = bytearray(Path(random_trace(1, steps=3000)).read_bytes())
    statuses = set()
    for offset in range(40, len(content) // 2, len(content) // 16):
        damaged = content.copy()
        damaged[offset] ^= 0xff
        Path("damaged.weft").write_bytes(damaged)
        with Server("damaged.weft") as server:
            reply = server.url and server.request(f"{server.prefix}api/timeline")
            if reply and reply.status == 500:
                assert b"damaged" in reply.body
                assert server.api("time", text="1ns") == 1
            statuses.add(reply and reply.status)
    assert 500 in statuses


def test_a_bad_trace_or_port_gives_an_error_and_no_address(trace):
    Path("notes").write_text("no trace\n")
    done = weft("view", "notes", status=1)
    assert "notes is not a trace" in done.stderr
    assert "from 1 to 65535" in weft("view", "--port", 65536, trace.path, status=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = weft("view", "--port", port, trace.path, status=1)
    assert (done.stdout, f"port {port}: Address already in use" in done.stderr) == ("", True)
    with Server(trace.path, "--no-open", "--port", str(port)) as server:
        assert server.port == port


def test_a_failure_late_in_the_import_reaches_the_page_and_the_status():
    with Server("/dev/stdin", stdin=subprocess.PIPE) as server:
        assert server.request(f"{server.prefix}api/trace").status == 202
        server.process.stdin.write("no trace\n")
        server.process.stdin.close()
        assert b"not a trace" in server.api("trace", status=500)
        assert server.process.wait(timeout=10) == 1


@pytest.mark.parametrize("variables, options, opens", [
    ({"DISPLAY": ":9"}, ["--port", "0"], True), ({"DISPLAY": ":9"}, ["--no-open"], False),
    ({}, ["--port", "0"], False),
    ({"DISPLAY": ":9", "SSH_CONNECTION": "a 1 b 22"}, ["--port", "0"], False)])
def test_a_desktop_gets_a_browser_and_ssh_a_tunnel(trace, variables, options, opens):
    Path("xdg-open").write_text('#!/bin/sh\necho "$@" > asked.tmp; mv asked.tmp asked\n')
    Path("xdg-open").chmod(0o755)
    environment = {**BARE, **variables, "PATH": f"{Path.cwd()}:{BARE['PATH']}",
                   "TMPDIR": str(Path.cwd())}
    with Server(trace.path, *options, env=environment) as server:
        until(lambda: "Ctrl-C" in server.said())
        tunnel = f"ssh -N -L {server.port}:127.0.0.1:{server.port} "
        assert (tunnel in server.said()) == ("SSH_CONNECTION" in variables)
        assert len(list(Path().glob("weft-view-*"))) == opens
        if opens:
            until(Path("asked").exists)
            # Other users can read the command line, but not the file.
            page = Path(Path("asked").read_text().strip())
            assert server.prefix not in str(page) and server.url in page.read_text()
            assert stat.S_IMODE(page.stat().st_mode) == 0o600
    assert not list(Path().glob("weft-view-*"))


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


def test_a_root_is_named_by_its_world_rank(server, trace):
    row = next(row for row in trace.dump("collectives") if row["name"] == "MPI_Bcast"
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
