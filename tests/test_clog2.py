"""MPE's CLOG2 logs: hand-made ones, real ones, and Weft's own."""
import gzip
import json
import struct
from pathlib import Path

import pytest

from harness import SHARED, Trace, weft
from paje_files import SHAPES, paje_file
from round_trip import ESSENTIALS, assert_same, random_trace, round_trip

SIZES = [0, 0, 112, 104, 40, 8, 40, 24, 16, 48, 48, 8]
NULL = -999999999
SEND, RECEIVE = -101, -102
KEPT = {kind: columns for kind, columns in ESSENTIALS.items() if kind != "counters"}


class Log:
    """Each record comes 1 µs after the last. `who` is a communicator, a rank and a thread."""

    def __init__(self, ranks=1, order=">", finalised=True, block=512, present=None):
        self.order, self.finalised, self.block, self.ranks = order, finalised, block, ranks
        self.blocks, self.now = [b""], 0
        for rank in range(ranks) if present is None else present:
            self.communicator((0, rank, 0), 0, 0, rank, rank)
            self.communicator((0, rank, 0), 1, 100 + rank, 0, rank, b"node%d" % (rank // 2))

    def add(self, who, kind, fields="", *values, time=None):
        """Returns its time in nanoseconds."""
        self.now += 1000
        if len(self.blocks[-1]) + 48 + SIZES[kind] > self.block:
            self.blocks[-1] += struct.pack(f"{self.order}d4i", 0, 0, 0, 0, 1)
            self.blocks.append(b"")
        time = self.now / 1e9 if time is None else time
        self.blocks[-1] += struct.pack(f"{self.order}d4i{fields}", time, *who, kind, *values)
        return self.now

    def communicator(self, who, action, number, rank, world_rank, host=b""):
        self.add(who, 9, "4i12x20s", action, number, rank, world_rank, host)

    def state(self, start, name, colour="red", form="", final=None):
        self.add((0, 0, 0), 2, "4i24s32s40s", start // 2, start, final or start + 1, 0,
                 colour.encode(), name.encode(), form.encode())

    def solo(self, event, name, form=""):
        self.add((0, 0, 0), 3, "2i24s32s40s", event, 0, b"blue", name.encode(), form.encode())

    def event(self, event, who=(0, 0, 0), payload=None, time=None):
        if payload is None:
            return self.add(who, 5, "2i", event, -77, time=time)
        return self.add(who, 6, "2i32s", event, -77, payload)

    def message(self, who, kind, communicator, peer, tag, size):
        return self.add(who, 7, "6i", kind, communicator, peer, tag, size, self.now)

    def content(self, version="02.44"):
        flags = ["TRUE " if flag else "FALSE" for flag in (self.order == ">", self.finalised)]
        preamble = (f"CLOG-{version} is_big_endian= {{}} is_finalzed= {{}} block_size= {self.block}"
                    f" num_buffered_blocks= 128 max_comm_world_size= {self.ranks} ")
        blocks = self.blocks[:-1] + [self.blocks[-1]
                                     + struct.pack(f"{self.order}d4i", 1e8, 0, 0, 0, 0)]
        return (preamble.replace(" ", "\0").format(*flags).encode().ljust(1024, b"\0")
                + b"".join(block.ljust(self.block, b"\xee") for block in blocks))

    def save(self, content=None):
        Path("log").write_bytes(content or self.content())
        return Trace("log")


def rows(kind, columns, path="log"):
    return [tuple(row[column] for column in columns.split())
            for row in json.loads(weft("dump", kind, "--json", path).stdout)]


def parse(path):
    """The preamble's tokens and the records of a merged file, by the layout alone."""
    content = Path(path).read_bytes()
    tokens = content[:1024].rstrip(b"\0").decode().split("\0")
    records, block, at = [], 1024, 1024
    while not records or records[-1][4] != 0:
        header = struct.unpack_from(">d4i", content, at)
        records.append((*header, content[at + 24:at + 24 + SIZES[header[4]]]))
        at += 24 + SIZES[header[4]]
        assert at <= block + int(tokens[6])
        if header[4] == 1:
            at = block = block + int(tokens[6])
    table = int(tokens[-3]) * int(tokens[-2]) + int(tokens[-1])
    assert table == block + int(tokens[6])
    assert len(content) == table + 4 + 40 * struct.unpack_from(">i", content, table)[0]
    return tokens, records


def colours(path):
    return {body[40:72].rstrip(b"\0").decode(): body[16:40].rstrip(b"\0").decode()
            for *_, kind, body in parse(path)[1] if kind == 2}


@pytest.mark.parametrize("order", "<>")
def test_states_events_and_payloads_with_late_definitions(order):
    log = Log(2, order)
    start = log.event(600, (0, 1, 3), struct.pack(">id", 1, 0.5))
    log.event(5000, (101, 0, 3), struct.pack(">hiqIQ", -7, -8, -2 ** 40, 2 ** 31, 2 ** 63))
    log.event(5001, payload=struct.pack(">fh2s", 1.5, 2, "é".encode()))
    log.event(5002, payload=b"plain words\0junk")
    log.event(5002, payload=struct.pack(">4Q", 1, 2, 3, 4))
    end = log.event(601, (0, 1, 3), struct.pack(">id", 2, 0.25))
    log.state(600, "solve", form="step=%d, x: %E.")
    log.solo(5000, "numbers", "%h %d %l a=%x a=%X")
    log.solo(5001, "mixed", "100%% e=%e s=%s")
    log.solo(5002, "bare")
    assert log.save().info()["warnings"] == []
    assert rows("spans", "rank thread name start_ns end_ns attributes") == [
        (1, 3, "solve", start, end, {"step": 1, "x": 0.5, "step at end": 2, "x at end": 0.25})]
    assert sorted(rows("events", "time_ns attributes"))[0][1] == {
        "value 1": -7, "value 2": -8, "value 3": -2 ** 40, "a": 2 ** 31, "value 5": 2 ** 63}
    assert [row[1] for row in sorted(rows("events", "time_ns attributes"))[1:]] == [
        {"100%% e": 1.5, "s": "é"}, {"text": "plain words"},
        {f"value {i}": i for i in range(1, 5)}]
    assert "attributes that fit no payload: 1" in weft("convert", "log", "copy.clog2").stderr
    assert rows("spans", "attributes", "copy.clog2") == rows("spans", "attributes")


def test_colours_and_hosts_come_back():
    names = {"SkyBlue": "SkyBlue", "light grey": "LightGray", "OliveDrab3": "OliveDrab3",
             "green:dimple3": "green", "gray50": "gray:7f7f7f", "#fe0102": "red:fe0102"}
    log = Log(3)
    for number, colour in enumerate([*names, "nonsense"]):
        log.state(600 + 2 * number, colour, colour)
        log.event(600 + 2 * number)
        log.event(601 + 2 * number)
    log.save()
    weft("convert", "log", "copy.clog2")
    weft("convert", "copy.clog2", "again.clog2")
    found = colours("again.clog2")
    assert found.pop("nonsense").endswith(":any")
    assert found.pop("gray50").endswith(":7f7f7f") and names.pop("gray50")
    assert found.pop("OliveDrab3") in (names.pop("OliveDrab3"), "YellowGreen")
    assert found == names
    assert [body[28:].rstrip(b"\0") for *_, kind, body in parse("again.clog2")[1]
            if kind == 9 and body[3] == 1] == [b"node0", b"node0", b"node1"]


def test_states_that_cross_keep_their_times():
    log = Log()
    log.state(600, "a")
    log.state(602, "b")
    log.state(604, "c", final=606)
    log.state(606, "d")
    times = [log.event(event) for event in (600, 602, 601, 603, 604, 606, 607)]
    log.save()
    assert sorted(rows("spans", "name start_ns end_ns")) == [
        (name, times[i], times[j]) for name, i, j in (("a", 0, 2), ("b", 1, 3), ("c", 4, 5),
                                                      ("d", 5, 6))]
    weft("check", "log")


@pytest.mark.parametrize("names, location, shares", [
    (("a", "b"), "rank 0", {"a": "66.7%", "b": "66.7%"}),
    (("a", "a"), "rank 0 / thread 0 / a", {"a": "80.0%"}),
    (("MPI_Send", "MPI_Recv"), "rank 0 / thread 0 / MPI_Send",
     {"MPI_Send": "40.0%", "MPI_Recv": "40.0%"})])
def test_states_that_cross_take_no_more_time_than_there_is(names, location, shares):
    log = Log()
    for start, name in zip((600, 602), names):
        log.state(start, name)
    for second, event in enumerate((600, 602, 601, 603), 1):
        log.event(event, time=second)
    found = log.save()
    assert (10 ** 9, location, 0, 0) in rows("spans", "start_ns location rank thread")
    assert found.shares() == shares


def test_a_start_without_an_end_is_an_event_and_crosses_nothing():
    log = Log()
    for start, name in (600, "outer"), (602, "lone"), (604, "inner"):
        log.state(start, name)
    for event in 600, 602, 604, 605, 601:
        log.event(event)
    log.save()
    assert rows("spans", "name depth") == [("outer", 0), ("inner", 1)]
    assert rows("events", "name") == [("lone",)]


def test_messages_take_the_times_of_their_calls():
    log = Log(2)
    for rank in 0, 1:
        log.communicator((0, rank, 0), 100, 7, 1 - rank, rank)
    for start, name in (144, "MPI_Isend"), (210, "MPI_Wait"), (502, "MPE_Irecv_waited"):
        log.state(start, name)
    began = log.event(144, (7, 1, 0))
    log.message((7, 1, 0), SEND, 7, 0, 5, 64)
    log.event(145, (7, 1, 0))
    log.event(210, (0, 1, 0))
    log.event(502, (7, 0, 0))
    log.message((7, 0, 0), RECEIVE, 7, 1, 5, 64)
    log.event(503, (7, 0, 0))
    returned = log.event(211, (0, 1, 0))
    sent = log.message((0, 1, 0), SEND, 0, 0, 6, 4)
    received = log.message((0, 0, 0), RECEIVE, 0, 1, 6, 4096)
    log.save()
    assert rows("messages", "sender receiver tag bytes send_ns receive_ns send_post_span "
                "send_done_span receive_post_span receive_done_span") == [
        (0, 1, 5, 64, began, returned, 0, None, None, 0),
        (1, 0, 6, 4, sent, received, None, None, None, None)]
    weft("check", "log")


def barrier(log, *members):
    for event in 10, 11:
        for who in members:
            log.event(event, who)


def test_intercommunicators():
    log = Log(3)
    log.state(10, "MPI_Barrier")
    seats = {0: (4, 1), 1: (5, 0), 2: (4, 0)}
    for rank, (group, own) in seats.items():
        log.communicator((0, rank, 0), 100, group, own, rank)
    barrier(log, (4, 0, 0), (4, 1, 0))
    for rank, (group, own) in seats.items():
        log.communicator((group, own, 0), 1000, group + 2, own, rank)
        log.communicator((group, own, 0), 101, group, own, rank)
        log.communicator((group, own, 0), 102, 9 - group, -1, rank)
    log.message((4, 1, 0), SEND, 5, 0, 1, 8)
    log.message((5, 0, 0), SEND, 4, 0, 1, 16)
    log.message((5, 0, 0), RECEIVE, 4, 1, 1, 8)
    log.message((4, 0, 0), RECEIVE, 5, 0, 1, 16)
    barrier(log, (4, 0, 0), (4, 1, 0), (5, 0, 0))
    assert log.save().info()["warnings"] == [
        "collective calls whose fellow members the log does not tell: 3"]
    assert rows("messages", "sender receiver bytes") == [(0, 1, 8), (1, 2, 16)]
    weft("check", "log")
    weft("convert", "log", "copy.clog2")
    assert_same("log", "copy.clog2", {kind: KEPT[kind] for kind in ("messages", "collectives")},
                messages="communicator", collectives="communicator")
    assert Trace("copy.clog2").dump("communicators") == Trace("log").dump("communicators")


def test_collectives_are_grouped_only_where_all_members_logged_them():
    log = Log(2)
    log.state(10, "MPI_Barrier")
    barrier(log, (0, 0, 0), (0, 1, 0))
    barrier(log, (0, 0, 0), (0, 1, 0))
    log.save()
    assert sorted(rows("collectives", "instance rank")) == [(0, 0), (0, 1), (1, 0), (1, 1)]
    barrier(log, (0, 0, 0))
    assert log.save().info()["warnings"][0].endswith("does not tell: 5")
    weft("check", "log")


def test_the_unmerged_log_of_one_rank():
    log = Log(4, "<", finalised=False, present=[2])
    who = (0, 2, 0)
    log.add(who, 11, "d", 2.0)
    log.event(-10, who)
    began = log.event(160, who)
    log.message(who, SEND, NULL, 3, 9, 12)
    log.event(161, who)
    log.communicator(who, 1000, 2, 0, 2)
    log.communicator(who, 101, 102, 0, 2)
    log.communicator(who, 102, 4, -1, 2)
    log.message((2, 0, 0), SEND, NULL, 1, 9, 12)
    log.event(154, who)
    info = log.save().info()
    assert (info["complete"], info["unmatched_sends"]) == (False, 2)
    assert rows("spans", "rank name start_ns unfinished")[0] == (
        2, "MPI_Send", began + 2 * 10 ** 9, False)
    assert rows("spans", "name unfinished")[1] == ("MPI_Recv", True)
    weft("check", "log")


def test_a_log_cut_short():
    log = Log(block=4096)
    log.state(600, "step")
    for event in [600, 601] * 5:
        log.event(event)
    whole = log.content()[:1024 + len(log.blocks[0])]
    for content in whole[:-40], whole[:-64] + bytes(500), gzip.compress(whole[:-64]):
        info = log.save(content).info()
        assert (info["spans"], info["warnings"]) == (4, ["the log is cut short"])


def test_what_is_skipped_or_moved_is_counted():
    log = Log()
    log.state(600, "step")
    log.state(600, "other")
    log.solo(5000, "long", "%s")
    log.event(601)
    log.event(600)
    log.event(9999, time=0)
    log.event(600, (55, 0, 0))
    log.event(5000, payload=b"\0\x40")
    log.message((0, 0, 0), SEND, 0, -1, 0, 0)
    log.message((0, 0, 0), SEND, 0, 0, 0, -5)
    log.add((0, 0, 0), 8, "4i", 0, 0, 0, 0)
    warnings = log.save().info()["warnings"]
    assert len(warnings) == 10 and all(warning.endswith(": 1") for warning in warnings)


def test_times_are_exact():
    log = Log()
    log.event(5000, time=4000000.000000001)
    log.save()
    assert rows("events", "time_ns") == [(4000000000000001,)]


def with_record(time, kind):
    log = Log()
    log.blocks[0] += struct.pack(">d4i", time, 0, 0, 0, kind).ljust(32, b"\0")
    return log.content()


ERRORS = {
    "byte 1168: a record has the unknown type 12": with_record(0, 12),
    "byte 1168: the time nan": with_record(float("nan"), 5),
    "within 73 years": with_record(1e10, 5),
    "past the end of its block": Log(2).content().replace(b"512", b"200"),
    "block size": Log().content().replace(b"512", b"  8"),
    "count of ranks": Log(2 ** 23, present=[]).content(),
    "lacks is_finalzed=": Log().content().replace(b"is_finalzed", b"is_finished"),
    "ends inside its preamble": Log().content()[:500],
    "CLOG2 of version 02.40": Log().content("02.40"),
    "first CLOG format": struct.pack(">d4i", 0.5, 2, 3, 0, 0) * 9,
}


@pytest.mark.parametrize("cause", ERRORS)
def test_errors(cause):
    Log().save(ERRORS[cause])
    message = weft("convert", "log", "out.weft", status=1).stderr
    assert "log" in message and cause in message
    assert not list(Path().glob("out*"))


@pytest.mark.parametrize("starts, ends, cause", [(2 ** 18 + 1, 0, "nested more than"),
                                                 (20000, 20000, "do not nest")])
def test_limits_on_open_states(starts, ends, cause):
    log = Log(block=32 * (starts + ends) + 512)
    log.state(600, "open")
    log.state(602, "never begun")
    for event, count in (600, starts), (603, ends):
        log.blocks[0] += struct.pack(">d6i", 1, 0, 0, 0, 5, event, 0) * count
    log.save()
    assert cause in weft("info", "log", status=1).stderr


def shared(name):
    path = SHARED / "traces" / name
    if not path.exists():
        pytest.skip(f"{path} is absent")
    return str(path)


@pytest.mark.parametrize("name, messages, flaws", [
    ("cpilog", 0, 6), ("ring", 24, 3), ("user", 3, 0), ("comms", 800, 196)])
def test_real_logs(name, messages, flaws):
    path = shared(f"clog2/{name}.clog2")
    info = Trace(path).info()
    assert (info["messages"], info["complete"]) == (messages, True)
    assert [text.split()[-1] for text in info["warnings"]] == ([str(flaws)] if flaws else [])
    # MPE's own clock correction has some of their messages arrive before they left.
    weft("check", path, status=int(name in ("ring", "comms")))
    weft("convert", path, "copy.clog2")
    assert_same(path, "copy.clog2", {kind: KEPT[kind] for kind in KEPT if Trace(path).dump(kind)},
                spans="attributes", events="attributes")
    assert parse("copy.clog2")[0][:11] == parse(path)[0][:11]
    assert parse("copy.clog2")[0][1:30:2] == parse(path)[0][1:30:2]


def test_a_real_file_of_the_first_clog():
    assert "first CLOG" in weft("info", shared("clog/fpilog.clog"), status=1).stderr


@pytest.mark.parametrize("seed", range(4))
def test_round_trip(seed):
    original = random_trace(seed, 6000 if seed == 0 else 300, odd=seed % 2)
    copy, losses = round_trip(original, ".clog2", KEPT, spans="site attributes",
                              messages="communicator send_post_span receive_done_span",
                              events="attributes", collectives="communicator")
    before, after = Trace(original).info(), Trace(copy).info()
    assert f"counter samples: {before['counter_samples']:,}" in losses
    assert ("folded calls" in losses and "gaps: 1" in losses) == bool(seed % 2)
    for key in "complete", "unmatched_sends", "unmatched_receives":
        assert after[key] == before[key], key
    times = [record[0] for record in parse(copy)[1]]
    assert times == sorted(times)


def test_any_number_of_different_texts_stay_texts():
    count = 100000
    log = Log(block=64 * count + 512)
    log.solo(5000, "note", "n=%h say=%s")
    log.blocks[0] += b"".join(struct.pack(">d6ihh28s", 1, 0, 0, 0, 6, 5000, 0, 7, 28, b"%028d" % i)
                              for i in range(count))
    assert log.save().info()["warnings"] == []
    assert rows("events", "attributes") == [({"n": 7, "say": f"{i:028}"},) for i in range(count)]


def test_mpe_pairs_the_ends_of_recursive_states_as_we_do():
    calls = "push 1 S a f; push 2 S a f; pop 3 S a; push 4 S a f; pop 5 S a; pop 6 S a"
    weft("convert", paje_file(calls.replace(";", "\n")), "log.clog2")
    starts, spans = [], []
    for time, *_, kind, body in parse("log.clog2")[1]:
        event = struct.unpack_from(">i", body)[0] if kind == 5 else None
        if event and event % 2 == 0:
            starts.append((event, time))
        elif event:
            oldest = next(start for start in starts if start[0] == event - 1)
            starts.remove(oldest)
            spans.append((oldest[1], time))
    assert spans == [(2, 3), (4, 5), (1, 6)]
    assert rows("spans", "name depth", "log.clog2") == [("f", 0), ("f", 1), ("f", 1)]


def test_all_that_is_lost_is_counted():
    path = paje_file(f"""value STV_MPI_SEND S Sending "1 0 0"
        called 1 S a STV_MPI_SEND /{"long/" * 8}ring.c 6
        marked 1 L 0 m b k 7
        var 1 V a 1
        pop 2 S a
        destroy 3 P a
        destroy 3 P b""", called=SHAPES["push"] + " File Line", marked=SHAPES["end"] + " Mark")

    def losses(*arguments):
        return dict(line.split(" hold ")[1].split(": ")
                    for line in weft(*arguments).stderr.splitlines() if " hold " in line)

    assert losses("convert", path, "log.clog2") == {
        "names of locations": "2", "types of locations": "2", "types of regions": "1",
        "paradigms of regions that their names do not tell": "1", "counter samples": "1",
        "sends and receives whose peer was not traced": "1", "attributes of links": "1",
        "folders of source files whose paths are longer than 39 bytes": "1",
        "units and colours of counters and attributes": "1", "names of tracks": "1",
        "lifetimes of locations, which follow their records instead": "2", "warnings": "1",
        "facts about the run, such as its command, date and unit of time": "1"}
    assert losses("convert", "log.clog2", "again.clog2") == {}
    assert losses("merge", path, path, "-o", "both.clog2")[
        "records of which traces were merged"] == "2"
    assert "functions, modules and addresses of call sites" in losses(
        "convert", random_trace(1), "random.clog2")


def test_long_names_stay_apart_among_many_states_at_negative_times():
    names = [f"{'é' * 20} {number}" for number in range(2300)]
    Path("in.json").write_text(json.dumps(
        [{"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": 2 * number - 99, "dur": 1}
         for number, name in enumerate(names)]
        + [{"ph": "i", "name": "e", "pid": 1, "tid": 1, "ts": 0}]))
    assert "longer than 31 bytes: 2,300" in weft("convert", "in.json", "log.clog2").stderr
    found = {name for name, in rows("spans", "name", "log.clog2")}
    assert len(found) == len(names) and all(name.startswith("é" * 12) for name in found)
    assert_same("in.json", "log.clog2", {"spans": "start_ns end_ns", "events": "name time_ns"})
