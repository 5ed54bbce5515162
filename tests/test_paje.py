"""Reading Pajé files."""
import gzip
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from harness import weft
from paje_files import CORPUS, SHAPES, info, paje_file, paje_text, peer_rows, rows

S = 10**9
SPANS = "rank name start_ns end_ns depth"
MESSAGES = "sender receiver name send_ns receive_ns"
EVERYTHING = """value w S "à l'œuvre #1" "0 1 0"
push 1 S a w
start 1 L 0 m a k
var 1.5 V b 2.5
push 2 S b MPI_Recv
pop 3 S a
end 4 L 0 m b k
pop 4 S b
event 5 E a done
destroy 6 P a
destroy 6 P b
"""


def everything_in(path):
    return [weft("dump", kind, "--csv", path).stdout
            for kind in ("spans", "messages", "events", "counters")] + [info(path)["warnings"]]


def test_every_kind_of_record():
    path = paje_file(EVERYTHING)
    assert rows(path, "spans", SPANS + " track") == [(0, "à l'œuvre #1", S, 3 * S, 0, "State"),
                                                     (1, "MPI_Recv", 2 * S, 4 * S, 0, "State")]
    assert rows(path, "messages", MESSAGES) == [(0, 1, "m", S, 4 * S)]
    assert rows(path, "events", "rank name time_ns") == [(0, "done", 5 * S)]
    assert rows(path, "counters", "rank name time_ns value") == [(1, "load", 1.5 * S, 2.5)]
    facts = info(path)
    assert [facts[key] for key in ("format", "duration_ns", "processes", "locations", "warnings")
            ] == ["paje", 6 * S, 2, 2, []]
    assert facts["complete"]
    weft("check", path)


def old_names(text):
    text = re.sub(r"(Define\w+Type \d+\n.*\n)% Type", r"\1% ContainerType", text)
    text = re.sub(r"((?:Value|State|Link) \d+\n.*\n)% Type", r"\1% EntityType", text)
    text = re.sub(r"(DestroyContainer \d+\n.*\n.*\n)% Name", r"\1% Container", text)
    return text.replace("% StartC", "% SourceC").replace("% EndC", "% DestC")


@pytest.mark.parametrize("change", [
    old_names,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: "\ufeff" + text,
    lambda text: text.rstrip(),
    lambda text: text.replace("\n", " \t\n\n  "),
    lambda text: text.replace(" S ", "\t\tS\t").replace("%E", "% E"),
    lambda text: "# it's \"a comment\n" + text.replace("\n", " # and so is this\n#\n"),
    lambda text: "#\n" * 40000 + text,
    lambda text: "#[smpirun]\n# a comment file\r# from SimGrid" + text,
    lambda text: "# %EventDef PajeDefineContainerType 0\n# % Alias string\n" + text,
    lambda text: text.replace(" a ", ' "a" ').replace(" done", " 'done'").replace('"à l', "'à l")
    .replace('#1"', "#1'"),
    lambda text: text.replace(" 1.5 ", " .15E+01 ").replace(" 2.5", " 25e-1"),
    lambda text: re.sub(r"(?s)(%EventDef PajeNewE.*?EndEventDef\n)(.*)(12 5 E)", r"\2\1\3", text),
    lambda text: text.replace("% Alias", "% NewType").replace("% Name", "% NewName"),
])
def test_other_spellings_give_the_same(change):
    expected = everything_in(paje_file(EVERYTHING))
    text = change(paje_text(EVERYTHING))
    assert text != paje_text(EVERYTHING)
    Path("other").write_bytes(text.encode())
    assert everything_in("other") == expected


def test_each_state_type_is_a_stack():
    path = paje_file("""stype T P Other
        set 1 S a one
        push 2 S a two
        set 2.5 T a apart
        push 3 S a three
        pop 4 S a
        set 5 S a four
        push 6 S a five
        reset 7 S a
        pop 7.5 S a
        push 8 S a six
        destroy 9 P a
        event 10 E b last""")
    assert rows(path, "spans", "name start_ns end_ns depth unfinished") == [
        (name, start * S, end * S, depth, False) for name, start, end, depth in [
            ("one", 1, 5, 0), ("two", 2, 5, 1), ("three", 3, 4, 2), ("four", 5, 7, 0),
            ("five", 6, 7, 1), ("six", 8, 9, 0), ("apart", 2.5, 9, 0)]]
    assert info(path)["warnings"] == ["pops with no state to end, skipped: 1"]


def test_containers_end_with_their_parents_or_with_the_trace():
    path = paje_file("""ctype T P Thread
        stype U T State
        etype R 0 Global
        create 1 t T a worker
        push -2 U t early
        set 1 S b lasting
        destroy 3 P a
        event 5 R 0 everywhere""")
    assert rows(path, "spans", "rank thread name start_ns end_ns") == [
        (0, 0, "early", -2 * S, 3 * S), (1, None, "lasting", S, 5 * S)]
    assert rows(path, "events", "location name") == [("0", "everywhere")]
    assert info(path)["complete"]
    weft("check", path)


def test_aliases_come_before_names():
    path = paje_file("""value task S "A task" "1 0 0"
        value other S task "0 1 0"
        set 1 S a task
        set 2 State rank-0 other
        set 3 S a "A task"
        set 4 S a C#
        set 5 S a it's""")
    assert rows(path, "spans", "name") == [("A task",), ("task",), ("A task",), ("C#",), ("it's",)]


def test_variables():
    path = paje_file("""add 1 V a 2
        var 2 V a 10
        add 2 V a 0.5
        sub 2 V a 3
        var 2 V b 1e300
        sub 3 V a 8""")
    assert rows(path, "counters", "rank time_ns value") == [
        (0, S, 2), (0, 2 * S, 7.5), (0, 3 * S, -0.5), (1, 2 * S, 1e300)]


@pytest.mark.parametrize("text, time", [
    ("1700000000.123456789", 1700000000123456789), ("0.000000001", 1), ("12.5", 12500000000),
    ("999999999.99999999", 999999999999999990), ("1.8863740000000e+01", 18863740000),
    ("-0.0001", -100000), (".8", 800000000), ("7.", 7 * S), ("0.000004529953003", 4530),
    ("1700000000.1234567895", 1700000000123456790), ("4e-10", 0), ("0e999999999999999999999", 0),
    ("0.00000000000000000000000000000000025e35", 25 * S), ("1,5", 1500000000)])
def test_times_are_exact(text, time):
    assert rows(paje_file(f"event {text} E a x"), "events", "time_ns") == [(time,)]


@pytest.mark.parametrize("mark, options, time, words", [
    ("", [], 2 * S, "seconds, assumed"),
    ('ctype Mn 0 "Memory Node"', [], 2000000, "milliseconds, since the file comes from StarPU"),
    ('value STV_FLUSH S "EZTrace Flush" "1 1 1"', [], 2000000, "milliseconds.*EZTrace"),
    ('ctype Mn 0 "Memory Node"', ["--time-unit", "us"], 2000, "microseconds, as --time-unit"),
    ("", ["--time-unit", "ns"], 2, "nanoseconds, as --time-unit")])
def test_the_unit_of_time(mark, options, time, words):
    path = paje_file(f"event 2.0 E a x\n{mark}")
    assert rows(path, "events", "time_ns", *options) == [(time,)]
    assert re.match(words, info(path, *options)["time_unit"])


@pytest.mark.parametrize("alias, name, rank", [
    ("x", "rank-12", 12), ("x", "rank3", 3), ("x", '"Rank 4"', 4), ("x", '"P#5"', 5),
    ("rank6", "Process", 6), ("7_p", "program7_", 7), ("x", "ranked", None),
    ("x", "rank-1b", None), ("x", "rank-99999999999", None)])
def test_ranks_are_told_by_names(alias, name, rank):
    path = paje_file(f"""ctype MPIP 0 "MPI Program"
        ctype T P Thread
        ctype W T Worker
        create 0 {alias} P 0 {name}
        create 0 t T {alias} 4711
        create 0 u T {alias} 4712
        create 0 w W u CPU0
        event 1 E u x
        event 1 E w x""")
    second = None if rank is None else 1
    assert rows(path, "events", "rank thread") == [(rank, second), (rank, None)]


def test_links_pair_in_any_order():
    path = paje_file("""ltype M 0 P P Other
        end 1 L 0 late b k
        start 2 L 0 early a k
        start 3 L 0 first a "k  2"
        start 4 L 0 second a "k  2"
        start 4 M 0 apart b "k  2"
        end 5 M 0 apart a "k  2"
        end 6 L 0 first b "k  2"
        end 7 L 0 second b "k  2"
        start 8 L 0 lost a x
        end 9 L 0 found b y
        destroy 9 0 0""")
    assert sorted(rows(path, "messages", MESSAGES)) == [
        (0, 1, "early", 2 * S, S), (0, 1, "first", 3 * S, 6 * S), (0, 1, "second", 4 * S, 7 * S),
        (1, 0, "apart", 4 * S, 5 * S)]
    assert rows(path, "messages", MESSAGES, "--unmatched") == [
        (0, None, "lost", 8 * S, None), (None, 1, "found", None, 9 * S)]
    assert info(path)["warnings"] == ["links that end before they start: 1",
                                      "links with one half only: 2"]


@pytest.mark.parametrize("sending", [
    "push 1 S a MPI_Send; start 1 L 0 m a k", "start 1 L 0 m a k; push 1 S a MPI_Send",
    "start 1 L 0 m a k; set 1 S a MPI_Send", "push .5 S a MPI_Send; start 1 L 0 m a k",
    "push 1 S a MPI_Send; start 1 L 0 m a k; pop 1 S a; push 1 S a next"])
@pytest.mark.parametrize("receiving", [
    "push 2 S b MPI_Recv; pop 3 S b; end 3 L 0 m b k; push 3 S b next",
    "push 2 S b MPI_Recv; set 3 S b next; end 3 L 0 m b k",
    "push 2 S b last; pop 3 S b; push 3 S b MPI_Recv; end 3 L 0 m b k; pop 3 S b",
    "push 2 S b MPI_Recv; end 3 L 0 m b k"])
def test_links_are_tied_to_states(sending, receiving):
    lines = f"push 0 S a main; push 0 S b main; {receiving}; {sending}; destroy 9 0 0"
    path = paje_file(lines.replace(";", "\n"))
    assert rows(path, "messages", "send_post_call send_done_call receive_post_call "
                "receive_done_call") == [("MPI_Send", "MPI_Send", "MPI_Recv", "MPI_Recv")]


def test_a_link_does_not_tell_the_other_call_of_a_request():
    path = paje_file("""set 1 S a PMPI_Isend
        start 1 L 0 m a k
        set 2 S b MPI_Waitall
        end 3 L 0 m b k""")
    assert rows(path, "messages", "send_post_span send_done_span receive_post_span "
                "receive_done_span") == [(0, None, None, 0)]
    weft("check", path)


@pytest.mark.parametrize("lines, size, tag", [
    ("sized 1 L 0 m a k 4026.000 7\nend 2 L 0 m b k", 4026, 7),
    ("start 1 L 0 m a k\ntagged 2 L 0 m b k -3", 0, -3),
    ("sized 1 L 0 m a k -1 99999999999\nend 2 L 0 m b k", 0, 0),
    ("ltype M 0 P P MPI_LINK\nstart 1 M 0 PTP a 1_2_33_4\nend 2 M 0 PTP b 1_2_33_4", 0, 33),
    ('ctype Mn 0 "Memory Node"\nstart 1 L 0 4096 a k\ntagged 2 L 0 4096 b k 5', 4096, 5),
    ('stype ST_Thread P "Thread state"\nstart 1 L 0 "src=0, dest=1, len=800, tag=1f" a k\n'
     "end 2 L 0 m b k", 800, 31)])
def test_sizes_and_tags(lines, size, tag):
    path = paje_file(lines, sized=SHAPES["start"] + " Size:double Tag:int",
                     tagged=SHAPES["end"] + " MPITAG")
    assert rows(path, "messages", "bytes tag") == [(size, tag)]


def test_a_copy_keeps_sizes_and_tags_beside_attributes_of_those_names():
    path = paje_file("task 1 S a x NA 1.5\nsized 1 L 0 m a k 400 7\nend 2 L 0 m b k",
                     task=SHAPES["set"] + " Size Tag", sized=SHAPES["start"] + " Size Tag")
    weft("convert", path, "copy.paje")
    assert rows("copy.paje", "messages", "bytes tag") == [(400, 7)]
    assert rows("copy.paje", "spans", "attributes") == [({"Size": "NA", "Tag": 1.5},)]


def test_extra_fields_become_attributes():
    path = paje_file("""task 1 S a gemm 3686400 1.50 12e5 007 ff 2e3 ""
        called 2 S a inner solver.c 12
        pop 3 S a
        finish 4 S a ok
        noted 5 E a x 18446744073709551615
        unit 6 V a 1 MB""",
                     task=SHAPES["push"] + " Size GFlop Footprint Id Mask:hex Rate:int Blank",
                     called=SHAPES["push"] + " File Line:int", finish=SHAPES["pop"] + " Result",
                     noted=SHAPES["event"] + " Name", unit=SHAPES["var"] + " Unit")
    assert rows(path, "spans", "site attributes") == [
        (None, {"Size": 3686400, "GFlop": 1.5, "Footprint": "12e5", "Id": "007", "Mask": 255,
                "Rate": 2000, "Result": "ok"}), ("solver.c:12", {})]
    assert rows(path, "events", "attributes") == [({"Name": 2**64 - 1},)]
    assert info(path)["warnings"] == ["extra values of types, containers and variables, skipped: 1"]


def test_simgrids_call_locations_become_sites():
    path = paje_file('called 1 S a PMPI_Send 100 "ring.c" 6\npop 2 S a',
                     called=SHAPES["push"] + " Size:int Fname Lnumber:int")
    assert rows(path, "spans", "site attributes") == [("ring.c:6", {"Size": 100})]


@pytest.mark.parametrize("name, complete", [('""', True), ('"0"', True), ("more.ept", False)])
def test_a_containers_file(name, complete):
    path = paje_file(f"filed 0 c P 0 c {name}", filed=SHAPES["create"] + " FileName")
    assert info(path)["complete"] == complete


def test_further_files_are_read_once_from_the_traces_folder():
    shapes = {"filed": SHAPES["create"] + " FileName", "file": "TraceFile Container Type Filename"}
    Path("run").mkdir()
    Path("run/root").write_text(paje_text("""filed 0 c P 0 rank-2 /moved/one.ept
        file 0 0 two.ept
        file 0 0 one.ept
        file 0 0 root
        destroy 9 0 0""", **shapes))
    for name, line in ("one", "start 3 L 0 m c k"), ("two", "end 4 L 0 m a k"):
        lines = paje_text(f"{line}\nevent 1 E c {name}").splitlines(keepends=True)
        Path(f"run/{name}.ept").write_text("".join(lines[-2:]))
    assert rows("run/root", "messages", MESSAGES) == [(2, 0, "m", 3 * S, 4 * S)]
    assert rows("run/root", "events", "name") == [("one",), ("two",)]
    assert (info("run/root")["complete"], info("run/root")["warnings"]) == (True, [])
    Path("run/two.ept").write_text("\n99\n")
    assert "run/two.ept:2: no %EventDef" in weft("info", "run/root", status=1).stderr


@pytest.mark.parametrize("colour", ["1 0.502 0", "1.0,.502,0", "255 128 0", "#ff8000",
                                    "1 0.502 0 0.3", "8 0.502 0"])
def test_colours(colour):
    weft("render", paje_file(f'value v S x "{colour}"\nset 1 S a v\ndestroy 2 P a'), "-o", "t.svg")
    assert "#ff8000" in Path("t.svg").read_text()


def test_lines_in_any_order_give_the_same():
    chance = random.Random(1)
    lines = []
    for step in range(0, 3000, 10):
        here, there = chance.sample("ab", 2)
        lines += [f"task {step}.1 S {here} s{step % 7} {step}", f"add {step}.2 V {here} {step}",
                  f"start {step}.3 L 0 m {here} {step}", f"pop {step}.4 S {here}",
                  f"set {step}.5 S {there} r", f"end {step}.6 L 0 m {there} {step}",
                  f"noted {step}.7 E {there} e {step}", f"reset {step}.8 S {there}"]
    shapes = {"task": SHAPES["push"] + " Step", "noted": SHAPES["event"] + " Step"}
    expected = everything_in(paje_file("\n".join(lines), **shapes))
    chance.shuffle(lines)
    assert everything_in(paje_file("\n".join(lines), **shapes)) == expected
    weft("check", "t.paje")


@pytest.mark.parametrize("line, warning, complete", [
    ("event 1 E a two words", "lines whose values beyond the declared ones were skipped", True),
    ('value v S x "red"', "colours that could not be read", True),
    ("var 1 V a 2,5", "numbers whose comma was taken for a decimal point", True),
    ("create 1 a P 0 again", "containers that took over the alias of a living one", True),
    ("begin 0 1", "records of unknown kinds, skipped", True),
    ("file 0 0 more.paje", "files that the trace names, missing from its folder or cut short",
     False),
    ("push 1 S a x", "states that the file ends before popping", False),
    ("start 1 L 0 m a k", "links that have one half only when the file ends", False)])
def test_oddities_are_counted(line, warning, complete):
    facts = info(paje_file(line, begin="StartTrace StartTime:date EndTime:date",
                           file="TraceFile Container Type Filename"))
    assert (facts["warnings"], facts["complete"]) == ([f"{warning}: 1"], complete)


@pytest.mark.parametrize("cut", [
    lambda text: text[:text.index("17 4 L") + 7].encode(),
    lambda text: text[:text.index("17 4 L")].encode(),
    lambda text: text[:text.index("17 4 L")].encode() + bytes(4096),
    lambda text: gzip.compress(text.encode(), 0).partition(b" k\n10 4")[0]])
def test_a_file_cut_short_gives_what_it_holds(cut):
    Path("cut").write_bytes(cut(paje_text(EVERYTHING)))
    assert rows("cut", "spans", "end_ns unfinished") == [(3 * S, False), (3 * S, True)]
    assert not info("cut")["complete"]
    weft("check", "cut")


def test_a_header_cut_short_is_incomplete():
    Path("cut").write_text("%EventDef PajeNewEvent 1\n% Time date\n")
    assert info("cut")["warnings"] == ["the file is cut short in an %EventDef"]


@pytest.mark.parametrize("lines, cause", [
    ("99 1 S a", "no %EventDef has the id '99'"),
    ("push 1 S a", "too few values"),
    ("push soon S a x", "'soon' is not a time"),
    ("push 1.5: S a x", "is not a time"),
    ("push nan S a x", "is not a time"),
    ("push 1e10 S a x", "more than 73 years"),
    ("push 1 S c x", "no container 'c'"),
    ("push 1 V a x", "no state type 'V'"),
    ("start 1 L 0 m c k", "no container 'c'"),
    ("create 1 c Q 0 c", "no container type 'Q'"),
    ('value v Q x "1 1 1"', "no state, event or link type 'Q'"),
    ("var 1 V a much", "'much' is not a number"),
    ('push 1 S a "x', "a quote is not closed"),
    ("push 1 S a x\0y", "NUL byte"),
    ("% Time date", "outside any %EventDef"),
    ("%EventDef PajePopState", "needs a kind of record and an id"),
    ("%EventDef PajePopState 30\n% Time", "has no type"),
    ("%EventDef PajePopState 30\n% Time date\n%EndEventDef", "PajePopState has no field Type"),
    ("%EventDef PajePopState 30\npop 1 S a", "has no %EndEventDef"),
    ("%EventDef PajePopState 30" + "\n% X int" * 251, "more than 250 fields"),
    ("event 1 E a " + "x" * (17 << 20), "longer than 16 MiB"),
    ], ids=lambda text: text[:30].replace("\0", ""))
def test_errors_name_file_line_and_cause(lines, cause):
    path = paje_file(lines)
    line = Path(path).read_bytes().count(b"\n")
    errors = weft("convert", path, "out.weft", status=1).stderr
    assert f"t.paje:{line}: " in errors and cause in errors
    assert not list(Path().glob("out*"))


@pytest.mark.parametrize("top", ["", "# a comment\n"])
def test_lines_that_end_in_cr_alone_are_refused(top):
    Path("old").write_bytes((top + paje_text(EVERYTHING)).replace("\n", "\r").encode())
    assert "old:1: lines end in CR alone" in weft("info", "old", status=1).stderr


@pytest.mark.parametrize("content, name", [
    (b"Container, 0, 0, 0, 6, 6, 0\n", "the output of pj_dump"),
    (b"ring.trace_files/1.5_rank-1.txt\n", "a time-independent trace by SimGrid"),
    (b"caf\xe9_files/\xf0rank-1.txt\n", "a time-independent trace by SimGrid"),
    (b"this line ends within a character \xf0", "not a trace that Weft knows"),
    (bytes(8) + b"#PARSEC BINARY PROFILE \0", "a profile by PaRSEC")])
def test_kindred_files_are_refused_by_name(content, name):
    Path("other").write_bytes(content)
    assert f"other is {name}" in weft("info", "other", status=1).stderr


def test_a_copy_keeps_what_was_said_of_the_run():
    weft("cut", paje_file(EVERYTHING), "--ranks", "0", "-o", "cut.weft")
    weft("convert", "cut.weft", "copy.paje")
    weft("convert", "copy.paje", "again.paje")
    before, after = info("cut.weft"), info("again.paje")
    assert after["messages_left_out"] == before["messages_left_out"] == 1
    assert after["time_unit"] == ("seconds, since the file comes from Weft; its source was read as "
                                  + before["time_unit"])
    assert "which traces were merged: 2" in weft("merge", "t.paje", "cut.weft",
                                                 "-o", "both.paje").stderr


def test_nesting_has_a_limit():
    *head, push = paje_text("push 1 S a x").splitlines(keepends=True)
    Path("deep").write_text("".join(head) + push * (2**18 + 1))
    assert (f"deep:{len(head) + 2**18 + 1}: states are nested more than 262144 deep"
            in weft("info", "deep", status=1).stderr)


def test_sizes_cannot_overflow():
    pair = f"sized 1 L 0 m a k {2**62}\nend 1 L 0 m b k\n"
    path = paje_file(pair * 2, sized=SHAPES["start"] + " Size")
    assert "add up to more than" in weft("info", path, status=1).stderr


def test_totals_cannot_overflow():
    path = paje_file("".join(f"create 0 c{i} P 0 c\nset 0 S c{i} x\n" for i in range(5))
                     + "destroy 2e9 0 0")
    assert "t.paje: the spans of all tracks add up to more than 292 years" in weft(
        "info", path, status=1).stderr


def for_peer(path):
    """Mends what pj_dump refuses: times that go back, and a value named like an alias."""
    lines = path.read_text().splitlines(keepends=True)
    if "unordered" in path.name:
        lines.sort(key=lambda line: float(line.split()[1])
                   if re.match(r"([7-9]|\d\d)\s", line) else -1)
    Path("mended").write_text(re.sub(r'(?m)^(6 "(?!GOMP_Task")\S+ \S+ )"GOMP_Task"', r'\1"Task"',
                                     "".join(lines)))
    return "mended"


@pytest.mark.parametrize("path", CORPUS, ids=lambda path: path and path.name)
def test_real_files_equal_what_pj_dump_finds(path):
    weft("convert", path, "t.weft")
    peer = peer_rows(for_peer(path), 10**6 if "milli" in info("t.weft")["time_unit"] else S, "-n")
    links = Counter(rows("t.weft", "messages", "send_ns receive_ns name"))
    assert Counter(rows("t.weft", "spans", "start_ns end_ns depth name")) == peer["State"]
    assert Counter(rows("t.weft", "events", "time_ns name")) == peer["Event"]
    # pj_dump loses some of the links at a trace's last instant.
    assert links == (peer["Link"] + peer["Link"] if "fg126" in path.name else peer["Link"])

    ours = sorted(rows("t.weft", "counters", "name time_ns value"))
    theirs = sorted(peer["Variable"].elements())
    largest = {name: abs(value) for name, _, value in sorted(ours, key=lambda row: abs(row[2]))}
    assert [row[:2] for row in ours] == [row[:2] for row in theirs]
    # It reads values in single precision, so sums are off by a share of their largest term.
    assert all(abs(mine[2] - other[2]) <= 2e-7 * largest[mine[0]] + 1e-12
               for mine, other in zip(ours, theirs))
    weft("check", "t.weft", status=any(start > end for start, end, _ in links))


def test_state_types_of_one_name_stay_apart():
    path = paje_file("stype T P State\nset 0 S a w\nset 0 T a w\ndestroy 4 P a\n")
    assert sorted(rows(path, "spans", "track name")) == [("State", "w"), ("State (T)", "w")]
    assert weft("profile", path).stdout.count("100.0%") == 2
