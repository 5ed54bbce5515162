"""LiTL files: those that LiTL itself writes, hand-made ones, and Weft's own."""
import gzip
import json
import struct
from pathlib import Path

import pytest

from harness import SHARED, Trace, compile_program, run, weft
from paje_files import SHAPES, paje_file
from round_trip import ESSENTIALS, MESSAGE_CALLS, assert_same, random_trace, records, round_trip

WEFT_CODE = 0x57460000


class Layout:
    def __init__(self, order="<", word="Q", general=138, version=b"0.1.9"):
        self.order, self.word, self.general, self.version = order, word, general, version

    def pack(self, fields, *values):
        return struct.pack(self.order + fields.replace("W", self.word), *values)

    def regular(self, time, code, *words):
        return self.pack(f"WIBB{len(words)}W", time, code, 0, len(words), *words)

    def raw(self, time, code, data, kind=1):
        return self.pack("WIBI", time, code, kind, len(data)) + data

    def link(self, offset=0):
        return self.regular(0, 13, offset)

    def file(self, *chunks, name=b"trace"):
        """One process, with a thread for each chunk."""
        table, offset = b"", len(self.pack("WW", 0, 0)) * (len(chunks) + 1)
        for tid, chunk in enumerate(chunks, 7):
            table += self.pack("WW", tid, offset)
            offset += len(chunk)
        fields = "256sHHIWW"
        body = self.general + len(self.pack(fields, b"", 0, 0, 0, 0, 0))
        return (self.pack("8s128sH", self.version, b"Linux node", 1).ljust(self.general, b"\0")
                + self.pack(fields, name, len(chunks), len(chunks), 4096, 0, body)
                + table + self.pack("WW", 0, 0) + b"".join(chunks))


HOST = Layout()


def save(content, path="trace"):
    Path(path).write_bytes(content)
    return Trace(path)


def events(path):
    return [(row["rank"], row["thread"], row["name"], int(row["time_ns"]), row["attributes"])
            for row in Trace(path).dump("events")]


def printed(path):
    return run("litl_print", "-f", path).stdout


@pytest.fixture
def record_with_litl():
    program = compile_program("litl_events.c", "-llitl")

    def record(name, *arguments):
        run(program, f"./{name}", *arguments)
        return name
    return record


def test_real_files_keep_their_text(record_with_litl):
    many = record_with_litl("log_rank_5", 41, 30, 1024)
    few = record_with_litl("log_rank_2", 2, 3, 4096)
    run("litl_merge", "-o", "archive", f"./{many}", f"./{few}")
    for path, count in (many, 41 * 150), (few, 30), ("archive", 41 * 150 + 30):
        info = Trace(path).info()
        assert (info["format"], info["events"], info["complete"]) == ("litl", count, True)
        weft("check", path)
        weft("convert", path, "kept.weft")
        assert weft("convert", "kept.weft", "copy.litl").stderr == ""
        assert printed("copy.litl") == printed(path)
        assert events("copy.litl") == events(path)
    assert {row[0] for row in events("archive")} == {"5", "2"}
    Path("parts").mkdir()
    run("litl_split", "-f", "copy.litl", "-d", "parts")
    assert printed(f"parts/{few}") == printed(few)


def test_a_chunk_without_its_end_takes_no_other_threads_events(record_with_litl):
    path = record_with_litl("paused", 3, 4, 65536, "paused")
    assert sorted(row[1] for row in events(path)) == sorted("012" * 20)
    assert not Trace(path).info()["complete"]


@pytest.mark.parametrize("layout", [
    HOST, Layout(version=b"0.2.0"), Layout(general=144, version=b"0.2.0"), Layout(">"),
    Layout(word="I"), Layout(">", "I", 144)])
def test_every_layout(layout):
    save(layout.file(layout.regular(5, 0x101, 1, 2 ** 32 - 1) + layout.raw(6, 2, b"hi\0")
                     + layout.raw(7, 3, bytes(range(1, 10)), kind=2) + layout.link(),
                     layout.link()))
    found = events("trace")
    assert [row[2:4] for row in found] == [("0x101", 5), ("0x2", 6), ("0x3", 7)]
    assert "p2=4294967295" in found[0][4] and "text=hi" in found[1][4]
    assert f"p1={0x0807060504030201}" in found[2][4] and "p2=9" in found[2][4]
    weft("convert", "trace", "copy.litl")
    assert events("copy.litl") == found
    assert "7 \t7 \t  Packed   3 \t 9\t 1 2 3 4 5 6 7 8 9\n" in printed("copy.litl")


def test_raw_events_stay_whole_and_their_texts_stay_texts():
    texts = [b"%060000d\0" % i for i in range(150)] + [b"", b"no end", b"a\0b\0", b"\xff\0"]
    save(HOST.file(b"".join(HOST.raw(1, 1, text) for text in texts) + HOST.link()))
    assert events("trace")[149][4] == f"text={149:060000}"
    weft("convert", "trace", "copy.litl")
    copy = Path("copy.litl").read_bytes()
    assert all(HOST.raw(1, 1, text) in copy for text in texts)
    assert printed("copy.litl").count("Raw") == len(texts)


def test_times_that_go_back_are_sorted():
    trace = save(HOST.file(HOST.regular(9, 1, 90) + HOST.regular(4, 2, 40) + HOST.link()))
    assert [row[2:] for row in events("trace")] == [("0x2", 4, "p1=40"), ("0x1", 9, "p1=90")]
    assert trace.info()["warnings"] == ["events that went back in time, and were sorted: 1"]


def test_a_file_without_a_clock():
    assert save(HOST.file(HOST.regular(0, 0) * 3 + HOST.link())).info()["events"] == 3


@pytest.mark.parametrize("tail", [b"", bytes(100)])
def test_a_file_cut_short(tail):
    whole = HOST.file(HOST.regular(1, 1) + HOST.regular(2, 1) + HOST.link(),
                      HOST.regular(3, 1) + HOST.link())
    info = save(whole[:-22] + tail).info()
    assert (info["events"], info["complete"]) == (3, False)
    info = save(gzip.compress(whole[:-65])).info()
    assert (info["events"], info["warnings"]) == (1, ["threads whose events are cut short: 2"])


def coded(*events):
    return HOST.file(HOST.raw(0, WEFT_CODE, b"Weft trace 1\0") + HOST.regular(0, WEFT_CODE + 2, 1)
                     + HOST.regular(0, WEFT_CODE + 4, 0, 2 ** 32 - 1)
                     + HOST.regular(0, WEFT_CODE + 12, 0) + HOST.regular(0, WEFT_CODE + 13)
                     + b"".join(events) + HOST.link())


ERRORS = {
    "byte 478: an offset leads back to byte 450": HOST.file(HOST.regular(1, 1) + HOST.link(32)),
    "byte 426: an offset leads back": HOST.file(b"")[:418] + HOST.pack("WW", 0, 8) + bytes(16),
    "byte 450: an event has the unknown type 9": HOST.file(HOST.raw(1, 1, b"", kind=9)),
    "limit is 1048576": HOST.file(HOST.pack("WIBI", 1, 1, 2, 2 ** 31)),
    "more than 73 years": HOST.file(HOST.regular(2 ** 63, 1)),
    "ends inside its headers": HOST.file()[:300],
    "neither the layout": Layout(general=150).file(HOST.link()),
    "not defined": coded(HOST.regular(1, WEFT_CODE + 0x10, 0, 5)),
    "has not begun": coded(HOST.regular(1, WEFT_CODE + 0x11, 0)),
    "same thread twice": coded(HOST.regular(1, WEFT_CODE + 12, 0)),
    "goes back in time": coded(HOST.regular(2, 1), HOST.regular(1, 1)),
    "later Weft": HOST.file(HOST.raw(0, WEFT_CODE, b"Weft trace 2\0")),
    "early layout": b"".join(HOST.pack("WWWWW", i, 2 ** 46, i, 1, 3) for i in range(5)),
}


@pytest.mark.parametrize("cause", ERRORS)
def test_errors(cause):
    save(ERRORS[cause], "bad")
    message = weft("convert", "bad", "out.weft", status=1).stderr
    assert "bad" in message and cause in message
    assert not list(Path().glob("out*"))


def test_the_early_layout_of_a_real_file():
    path = SHARED / "traces" / "litl" / "early-evnt-write.trace"
    if not path.exists():
        pytest.skip(f"{path} is absent")
    assert "early layout" in weft("info", path, status=1).stderr


@pytest.mark.parametrize("seed", range(4))
def test_round_trip(seed):
    original = random_trace(seed, 6000 if seed == 0 else 300, odd=seed % 2)
    copy, losses = round_trip(original, ".litl", spans="site attributes calls unfinished",
                              messages=f"{MESSAGE_CALLS} communicator", events="attributes",
                              collectives="communicator")
    assert "hold" not in losses
    before, after = Trace(original).info(), Trace(copy).info()
    for key in "complete duration_ns locations unmatched_sends unmatched_receives warnings".split():
        assert after[key] == before[key], key
    assert Trace(copy).dump("communicators") == Trace(original).dump("communicators")
    assert printed(copy).count("Reg   57460010 ") >= before["spans"] // 2


def test_litl_tools_part_and_join_what_weft_wrote(record_with_litl):
    original = random_trace(1)
    weft("convert", original, "whole.litl")
    Path("parts").mkdir()
    run("litl_split", "-f", "whole.litl", "-d", "parts")
    parts = sorted(Path("parts").iterdir())
    assert sum(Trace(part).info()["spans"] for part in parts) == Trace(original).info()["spans"]
    run("litl_merge", "-o", "joined", *reversed(parts))
    assert_same(original, "joined", messages=MESSAGE_CALLS)

    run("litl_merge", "-o", "mixed", *parts, "./" + record_with_litl("own", 1, 2, 4096))
    weft("convert", "mixed", "mixed.litl")
    assert printed("mixed.litl").count("Packed   104") == 2
    assert_same("mixed", "mixed.litl", events="attributes")


def test_what_weft_wrote_cut_short():
    original = random_trace(2)
    weft("convert", original, "whole.litl")
    whole = Path("whole.litl").read_bytes()
    for share in 0.3, 0.6, 0.9:
        assert not save(whole[:int(len(whole) * share)]).info()["complete"]
        weft("check", "trace")
        columns = ESSENTIALS["messages"]
        assert not records("trace", "messages", columns) - records(original, "messages", columns)


def test_what_a_file_of_plain_events_cannot_say_is_counted(record_with_litl):
    run("litl_merge", "-o", "both", *(f"./{record_with_litl(name, 1, 2, 4096)}" for name in "ab"))
    weft("cut", "both", "--ranks", "1", "-o", "cut.weft")
    assert "ranks, which are numbered anew: 1" in weft("convert", "cut.weft", "b.litl").stderr
    save(HOST.file(HOST.regular(1, 1)))
    losses = weft("convert", "trace", "copy.litl").stderr
    assert "marks of an incomplete trace: 1" in losses and "hold warnings: 1" in losses


def test_the_unit_of_time_is_kept_and_the_rest_counted():
    path = paje_file("marked 1 L 0 m b k 7", marked=SHAPES["end"] + " Mark")
    assert "attributes of unmatched receives: 1" in weft("convert", path, "copy.litl").stderr
    assert Trace("copy.litl").info()["time_unit"].startswith("seconds, assumed")
    assert "which traces were merged: 2" in weft("merge", path, path, "-o", "both.litl").stderr


def test_negative_times_and_a_text_too_long_for_litl():
    Path("in.json").write_text(json.dumps(
        [{"ph": "X", "name": "é" * 40000, "pid": 1, "tid": 1, "ts": -5, "dur": 9}]))
    assert "longer than 64 KiB: 1" in weft("convert", "in.json", "out.litl").stderr
    assert_same("in.json", "out.litl", {"spans": "start_ns end_ns"})
    assert Trace("out.litl").dump("spans")[0]["name"] == "é" * 32758
    assert "9000 \t" in printed("out.litl")
