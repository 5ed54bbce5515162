"""`weft view` as a command, who may ask it, and how it takes bad requests."""
import os
import random
import re
import socket
import stat
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from harness import weft
from round_trip import random_trace
from viewer import Server, until

QUESTIONS = ("trace time timeline overview export point item search profile split matrix "
             "durations sizes").split()
BARE = {name: value for name, value in os.environ.items()
        if not name.startswith(("SSH_", "SLURM_")) and "DISPLAY" not in name}


def test_it_listens_on_loopback_alone_with_a_new_token_each_time(server, served):
    listening = [line.split()[1] for line in Path("/proc/net/tcp").read_text().splitlines()
                 if line.split()[3] == "0A" and line.split()[1].endswith(f":{server.port:04X}")]
    assert listening == [f"0100007F:{server.port:04X}"]
    with Server(served.path) as other:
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


def test_only_the_page_is_served_and_only_read(server, served):
    page = server.request(server.prefix)
    assert b"<title>Weft" in page.body
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")
    for path in "../README.md", "%2e%2e/CMakeLists.txt", str(served.path), "odd.weft", "api/":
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


def test_a_bad_trace_or_port_gives_an_error_and_no_address(served):
    Path("notes").write_text("no trace\n")
    done = weft("view", "notes", status=1)
    assert "notes is not a trace" in done.stderr
    assert "from 1 to 65535" in weft("view", "--port", 65536, served.path, status=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = weft("view", "--port", port, served.path, status=1)
    assert (done.stdout, f"port {port}: Address already in use" in done.stderr) == ("", True)
    with Server(served.path, "--no-open", "--port", str(port)) as server:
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
def test_a_desktop_gets_a_browser_and_ssh_a_tunnel(served, variables, options, opens):
    Path("xdg-open").write_text('#!/bin/sh\necho "$@" > asked.tmp; mv asked.tmp asked\n')
    Path("xdg-open").chmod(0o755)
    environment = {**BARE, **variables, "PATH": f"{Path.cwd()}:{BARE['PATH']}",
                   "TMPDIR": str(Path.cwd())}
    with Server(served.path, *options, env=environment) as server:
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


def test_the_tunnel_to_a_compute_node_jumps_through_its_login_node(served):
    with Server(served.path, env={**BARE, "SSH_CONNECTION": "a 1 b 22",
                                  "SLURM_SUBMIT_HOST": "login7"}) as server:
        until(lambda: "Ctrl-C" in server.said())
        assert re.search(rf"-J \S+@login7 \S+@{socket.gethostname()}\n", server.said())
