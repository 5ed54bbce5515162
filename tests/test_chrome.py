"""Chrome trace JSON, read and written."""
import gzip
import json
import random
from pathlib import Path

import pytest

from harness import ROOT, SHARED, Trace, weft
from round_trip import ESSENTIALS, MESSAGE_CALLS, assert_same, random_trace, round_trip


def event(ph, name="", ts=0, **more):
    return {"ph": ph, "name": name, "ts": ts, "pid": 1, "tid": 1, **more}


def span(name, ts, dur, **more):
    return event("X", name, ts, dur=dur, **more)


def describe(what, pid=1, tid=1, **arguments):
    return event("M", what, pid=pid, tid=tid, args=arguments)


def save(content):
    text = content if isinstance(content, (str, bytes)) else json.dumps(content)
    Path("t.json").write_bytes(text.encode() if isinstance(text, str) else text)
    return "t.json"


def dump(kind, columns, path="t.json"):
    rows = json.loads(weft("dump", kind, "--json", path).stdout)
    return [tuple(row[column] for column in columns.split()) for row in rows]


def spans(content, more=""):
    """Names, times in nanoseconds and depths, of a file that passes all checks."""
    weft("check", save(content))
    return dump("spans", f"name start_ns end_ns depth {more}")


def info():
    return Trace("t.json").info()


def refusal(content):
    errors = weft("convert", save(content), "out.weft", status=1).stderr
    assert not Path("out.weft").exists()
    return errors


ONE, TWO = json.dumps(span("é", 1, 2)), json.dumps(span("b", 5, 1))
BOTH = [("é", 1000, 3000, 0), ("b", 5000, 6000, 0)]


@pytest.mark.parametrize("form", [
    "[A,B]", "[A,B", "[A,\nB,\n", "[A,B,]", "[A,B,\n]\n", "[A,B,{}]", "\ufeff[\r\n\tA,\r\n\r\nB]",
    "// made by hand\n[A, /* and */ B]", '{"traceEvents":[A,B]}',
    '{"traceEvents":[A,B,],"otherData":{"a":[1]}}', '{"traceEvents":[A,B],\n}',
    '{"x":{"traceEvents":[1]},"y":[[{}]],"traceEvents":[A,B],"displayTimeUnit":"ns"}'])
def test_forms(form):
    assert spans(form.replace("A", ONE).replace("B", TWO)) == BOTH
    assert (info()["format"], info()["complete"], info()["warnings"]) == ("chrome", True, [])


def test_a_final_comma_at_the_edge_of_a_piece():
    start = f'{{"traceEvents":[{ONE},{TWO},'
    for size in range(128 * 1024 - 2, 128 * 1024 + 2):
        assert spans(start.ljust(size) + '],"samples":[{},{}]}') == BOTH
        assert info()["warnings"] == ["skipped stack samples: 2"]


@pytest.mark.parametrize("decoy", [
    json.dumps(span("a", 0, 1, args={"list": [span("decoy", 0, 1)] * 6000})),
    json.dumps(span("a", 0, 1, args={"text": "{},{}," * 70000})),
    ONE + "/*" + f",{TWO}" * 6000 + "*/",
    ONE + '],"other":[' + f"{TWO}," * 6000 + '{}],"traceEvents":[{}'], ids=range(4))
def test_what_looks_like_events_where_a_long_file_is_divided(decoy):
    plain = [json.dumps(span("a", 10 + n, 1, args={"n": n})) for n in range(12000)]
    save('{"traceEvents":[' + ",".join([*plain[:6000], decoy, *plain[6000:]]) + "]}")
    assert dump("spans", "start_ns attributes")[1:] == [
        (1000 * (10 + n), {"n": n}) for n in range(12000)]


def test_pythons_words_for_what_is_no_number():
    nan, inf = float("nan"), float("inf")
    events = [span("NaN", n, 1,
                   args={"a": nan, "o": {"b": -inf}, "c": [inf, {"d": nan}, 2], "e": n})
              for n in range(4000)]
    save({"best": inf, "traceEvents": [*events, event("C", "loss", 1, args={"value": nan})]})
    assert dump("spans", "name attributes") == [
        ("NaN", {"a": "NaN", "o.b": "-Infinity", "c": '[Infinity,{"d":NaN},2]', "e": n})
        for n in range(4000)]
    assert dump("counters", "name value") == [("loss", "NaN")]


def test_pythons_words_at_the_edge_of_a_piece():
    start = '[{"ph":"i","ts":1,"args":{"x":'
    for size in range(128 * 1024 - 10, 128 * 1024 + 2):
        save(start.ljust(size) + "-Infinity}}]")
        assert dump("events", "attributes") == [({"x": "-Infinity"},)]


@pytest.mark.parametrize("content", [
    f'[{ONE},{TWO},{{"ph":"X","ts":12', f'[{ONE},{TWO},{{"args":{{"a":["b',
    f'{{"traceEvents":[{ONE},{TWO},', f'{{"traceEvents":[{ONE},{TWO}]',
    gzip.compress(f"[{ONE},{TWO}]".encode())[:-5]])
def test_a_file_cut_short_gives_what_it_holds(content):
    assert spans(content) == BOTH
    assert not info()["complete"]


def test_an_unclosed_list_with_open_spans_is_incomplete():
    events = [event("B", "open", 1), span("other", 3, 4, tid=2), span("elsewhere", 50, 1, pid=2)]
    assert spans(json.dumps(events)[:-1], "unfinished")[0] == ("open", 1000, 7000, 0, True)
    assert not info()["complete"]


@pytest.mark.parametrize("text, ns", [
    ("1695835542514261.001", 1695835542514261001), ("0.0004", 0), ("0.0005", 1), ("-1.5", -1500),
    ("1.2345e3", 1234500), ("12E-3", 12), ("1e+15", 10**18), ('"17.25"', 17250),
    ("0.29999999999999999", 300), ("-0.0016", -2), ("0e99999999999", 0)])
def test_times_are_exact(text, ns):
    assert spans(f'[{{"ph":"X","name":"a","ts":{text},"dur":0.001}}]') == [("a", ns, ns + 1, 0)]


def test_spans_that_end_together_are_not_rounded_apart():
    assert spans([span("a", 0.0004, 1.0004), span("b", 0.0006, 1.0002)]) == [
        ("a", 0, 1001, 0), ("b", 1, 1001, 1)]


@pytest.mark.parametrize("seed", range(4))
def test_events_in_any_order(seed):
    events = [event("B", "main", 0), span("first", 0, 10), event("B", "inner", 0),
              event("E", "inner", 4), span("leaf", 4, 6), event("B", "second", 10),
              event("E", "second", 20), event("E", "", 30), span("outer", 0, 40)]
    random.Random(seed).shuffle(events)
    assert spans(events) == [
        ("outer", 0, 40000, 0), ("main", 0, 30000, 1), ("first", 0, 10000, 2),
        ("inner", 0, 4000, 3), ("leaf", 4000, 10000, 3), ("second", 10000, 20000, 2)]


def test_begins_and_ends_keep_their_nesting_at_one_time():
    events = [event(ph, name, ts) for ph, name, ts in
              ["Ba0", "Bb0", "E 0", "Bc0", "E 5", "Bd5", "E 5", "E 5", "Be5", "E 5", "Bf5", "E 9"]]
    assert [(name, depth) for name, _, _, depth in spans(events)] == [
        ("a", 0), ("b", 1), ("c", 1), ("d", 1), ("e", 0), ("f", 0)]


def test_which_of_two_equal_spans_is_the_outer():
    inner, outer = span("inner", 10, 5), span("outer", 10, 5)
    for events in ([span("b", 0, 3), span("a", 1, 1), outer, inner],
                   [span("a", 1, 1), span("b", 0, 3), inner, outer]):
        assert spans(events)[2:] == [("outer", 10000, 15000, 0), ("inner", 10000, 15000, 1)]


def test_overlapping_spans_go_to_further_lanes():
    events = [span("a", 0, 10), span("b", 5, 10), span("in b", 6, 1), span("c", 8, 10),
              event("B", "d", 20), event("B", "e", 21), event("E", "d", 22), event("E", "e", 23)]
    assert sorted((row[0], row[3], row[4]) for row in spans(events, "track")) == [
        ("a", 0, None), ("b", 0, "overlap 1"), ("c", 0, "overlap 2"),
        ("d", 0, None), ("e", 0, "overlap 1"), ("in b", 1, "overlap 1")]
    assert info()["warnings"] == ["spans put on further lanes, since they do not nest: 3"]


def test_spans_that_run_side_by_side_have_lifetimes_of_their_own():
    events = [describe("process_name", name="rank 3"), span("idle", 0, 10),
              span("work", 0, 10, tid=2), span("work", 5, 10, tid=2),
              *(event(ph, "wait", ts, id=n) for n in (1, 2) for ph, ts in (("b", 5), ("e", 15)))]
    assert sorted(row[4:] for row in spans(events, "location rank thread")) == [
        ("rank 3", 3, 0), ("rank 3 / async 1", 3, None), ("rank 3 / async 2", 3, None),
        ("rank 3 / tid 2 / overlap 1", 3, 1), ("rank 3 thread 1", 3, 1)]
    # Of 10 and 15 us on the threads, and 10 us on each lane.
    assert Trace("t.json").shares() == {"work": "36.4%", "wait": "36.4%", "idle": "18.2%"}


def test_spans_without_an_end_stay_in_the_span_around_them():
    events = [span("a", 0, 10), event("X", "b", 2), span("c", 20, -1), span("d", 25, 5)]
    assert spans(events, "unfinished") == [
        ("a", 0, 10000, 0, False), ("b", 2000, 10000, 1, True), ("c", 20000, 30000, 0, True),
        ("d", 25000, 30000, 1, False)]


def test_async_spans_nest_only_under_their_own_id():
    def edge(ph, name, ts, **more):
        return event(ph, name, ts, cat="net", **more)

    events = [edge("b", "get", 0, id="0x10"), edge("b", "put", 1, id=2), edge("e", "put", 2, id=2),
              edge("b", "dns", 3, id=16, tid=2), edge("n", "hit", 4, id=16),
              edge("e", "dns", 5, id2={"global": 16}), edge("e", "get", 9, id=16, pid=2),
              edge("b", "own", 10, id2={"local": 1}), edge("b", "own", 11, id2={"local": 1}, pid=2),
              edge("e", "own", 12, id2={"local": 1}), edge("e", "own", 13, id2={"local": 1}, pid=2),
              edge("e", "get", 8, id=16, scope="other")]
    assert sorted(spans(events, "track")) == [
        ("dns", 3000, 5000, 1, "async 1"), ("get", 0, 9000, 0, "async 1"),
        ("own", 10000, 12000, 0, "async 1"), ("own", 11000, 13000, 0, "async 1"),
        ("put", 1000, 2000, 0, "async 2")]
    assert dump("events", "name time_ns") == [("hit", 4000)]
    assert info()["warnings"] == ["skipped ends and steps of spans that never began: 1"]


@pytest.mark.parametrize("phase, steps", [("T", [(2000, 5000), (5000, 9000)]),
                                          ("p", [(0, 2000), (2000, 5000)])])
def test_steps_of_old_async_events(phase, steps):
    events = [event("S", "load", 0, id=1), event(phase, "load", 2, id=1, args={"step": "one"}),
              event(phase, "load", 5, id=1, args={"step": "two"}), event("F", "load", 9, id=1)]
    assert spans(events) == [("load", 0, 9000, 0), ("one", *steps[0], 1), ("two", *steps[1], 1)]


def test_instants_lie_where_their_scope_says():
    save([event("i", "thread", 3, tid=2, args={"n": 1}), event("I", "process", 2, s="p"),
          event("i", "all", 1, s="g"), event("R", "mark", 1, tid=2), event("P", "sample", 4)])
    assert sorted(dump("events", "name thread attributes"), key=str) == [
        ("all", None, {}), ("mark", 1, {}), ("process", None, {}), ("sample", 0, {}),
        ("thread", 1, {"n": 1})]
    assert ("all", "global") in dump("events", "name location")


def test_counters():
    save([event("C", "pets", 2, args={"cats": 0.5, "dogs": 2**63 - 1}),
          event("C", "pets", 1, args={"cats": 3, "dogs": "7", "fish": "many"}, tid=2),
          event("C", "heap", 3, id="old", args={"value": 2**64 - 1})])
    assert dump("counters", "name time_ns value") == [
        ("pets cats", 1000, 3), ("pets dogs", 1000, 7), ("pets cats", 2000, 0.5),
        ("pets dogs", 2000, 2**63 - 1), ("heap[old]", 3000, 2**64 - 1)]
    assert info()["warnings"] == ["skipped counter values that are not numbers: 1"]


def test_arguments():
    arguments = {"n": -3, "x": 0.25, "big": 2**64 - 1, "s": "a\0\"b", "yes": True, "none": None,
                 "o": {"p": {"q": 1}, "r": 2}, "list": [1, ["a\n"], {"k": False}, []], "z": "9"}
    events = [span("a", 0, 5, args=arguments, tdur=1.5),
              event("B", "b", 6, args={"first": 1, "both": 1}, tts=10),
              event("E", "b", 9, args={"both": 2}, tts=12)]
    assert [row[4] for row in spans(events, "attributes")] == [
        {"n": -3, "x": 0.25, "big": 2**64 - 1, "s": "a\ufffd\"b", "yes": "true", "none": "null",
         "o.p.q": 1, "o.r": 2, "list": '[1,["a\\u000a"],{"k":false},[]]', "z": "9",
         "thread_time": 1500},
        {"first": 1, "both": 2, "thread_time": 2000}]


def messages(events):
    weft("check", save(events))
    return dump("messages", "send_ns receive_ns send_post_call receive_done_call")


STAGES = [span("make", 0, 10), span("pack", 2, 2), span("relay", 12, 4, tid=2),
          span("idle", 15, 5, pid=2), span("use", 30, 5, pid=2)]


def test_flows_bind_to_the_span_around_them_or_the_next():
    assert messages([event("f", "m", 18, id=1, pid=2), event("t", "m", 13, id=1, tid=2),
                     event("s", "m", 3, id=1), event("s", "m", 10, id="x"),
                     event("f", "m", 20, id="x", pid=2, bp="e"), *STAGES]) == [
        (3000, 13000, "pack", "relay"), (10000, 20000, "make", "idle"),
        (13000, 30000, "relay", "use")]


def test_flows_by_bind_id_may_fan_out():
    assert messages([span("a", 0, 9, bind_id="0x1", flow_out=True), span("child", 0, 1),
                     span("b", 5, 2, tid=2, bind_id="0x1", flow_in=True),
                     span("c", 6, 2, tid=3, bind_id="0x1", flow_in=True, flow_out=True),
                     event("B", "d", 20, bind_id="0x1", flow_in=True), event("E", "d", 21)]) == [
        (0, 5000, "a", "b"), (0, 6000, "a", "c"), (6000, 20000, "c", "d")]


def test_flows_pair_by_name_category_and_id():
    def point(ph, ts, name="m", **more):
        return event(ph, name, ts, id=7, bp="e", **more)

    save([point("s", 1, args={"tag": 4, "bytes": 64}), point("f", 2), point("s", 3), point("f", 5),
          point("s", 4, cat="other"), point("f", 6, name="other"),
          point("f", 8, name="skewed"), point("s", 9, name="skewed")])
    assert dump("messages", "name send_ns receive_ns tag bytes") == [
        ("m", 1000, 2000, 4, 64), ("m", 3000, 5000, 0, 0), ("skewed", 9000, 8000, 0, 0)]
    assert (info()["unmatched_sends"], info()["unmatched_receives"]) == (1, 1)
    assert info()["warnings"] == ["flows that end before they start: 1"]


def written(path="t.json"):
    weft("convert", path, "out.json")
    return json.loads(Path("out.json").read_text())


def test_names_order_and_ranks():
    save([span("a", 0, 1, pid=10, tid=10), span("b", 0, 1, pid=10.0, tid=9.0),
          span("c", 0, 1, pid="10", tid="gpu"), span("d", 0, 1, pid="side"),
          span("PMPI_Send", 0, 1, pid=20, cname="good"),
          describe("process_name", 20, name="MPI Rank 3"),
          describe("process_sort_index", 20, sort_index=-1),
          describe("process_name", 10, name="app"), describe("process_labels", 10, labels="tab"),
          describe("thread_name", 10, 10, name="main"),
          describe("thread_sort_index", 10, "gpu", sort_index=-5)])
    assert sorted(dump("spans", "name rank thread")) == [
        ("PMPI_Send", 3, 0), ("a", None, 2), ("b", None, 1), ("c", None, 0), ("d", None, 0)]
    rows = [(row["weft"], row["args"]) for row in written()["weft"]]
    assert [row["name"] for kind, row in rows if kind == "location"] == [
        "MPI Rank 3", "tid 1", "app (tab)", "gpu", "tid 9", "main", "side", "tid 1"]
    assert ("region", {"name": "PMPI_Send", "type": "", "paradigm": 1, "colour": 0x7d00}) in rows


def test_all_that_is_skipped_is_counted():
    save({"traceEvents": [
        span("kept", 0, 1, sf=3, args=[1]), {"name": "x"},
        event("?"), event("XX"), {"ph": "i"}, event("s"), event("b"), span("a", 0, -2),
        event("E", ts=2), event("N"), event("O"), event("D"), event("v"), event("("), event("c"),
        describe("num_cpus", number=8), describe("thread_name", tid=5, name="idle")],
        "systemTraceEvents": "# tracer: nop", "samples": [{"ts": 1}]})
    assert info()["spans"] == 1
    assert [warning.removeprefix("skipped ") for warning in info()["warnings"]] == [
        "events without a phase: 1", "events of an unknown phase: 2", "events without a time: 1",
        "async and flow events without an id: 2", "events of negative duration: 1",
        "ends and steps of spans that never began: 1",
        "malformed arguments: 1", "object events: 3",
        "memory dumps: 1", "context and id-linking events: 1", "clock synchronisation events: 1",
        "metadata events other than names and sort orders: 1", "stack traces of events: 1",
        "stack samples: 1", "embedded system or power traces: 1",
        "processes and threads that have a name but no events: 1"]


@pytest.mark.parametrize("bad, cause", [
    ('{"ph":"X" "ts":1}', "not valid JSON"), ('{"ph":"X","ts":NaN}', '"ts" is "NaN"'),
    ('{"ph":"X" NaN}', "not valid JSON"), ('{"args":{"a":1, NaN}}', "not valid JSON"),
    ('{"args":{"a":[NaNa]}}', "not valid JSON"), ('{"args":{"a":[1,]}}', "not valid JSON"),
    ('{"ph":"X",\n"ts":"soon"}', '"ts" is "soon"'), ('{"ph":"i","ts":3e15}', "73 years"),
    ('{"ph":"X","ts":1,"dur":true}', '"dur" is "true"'),
    ('{"ph":"X","ts":2e15,"dur":2e15}', "ends more than 73 years"), ("7", "which are objects"),
    pytest.param('{"args":' + "[" * 10000, "nested more than 10000 deep", id="deep")])
@pytest.mark.parametrize("later", [0, 3000])
def test_errors_name_the_line(bad, cause, later):
    errors = refusal("\ufeff[\r\n" + f"{ONE},\r\n" * 3000 + f"{bad},\r\n" +
                     f"{ONE},\r\n" * later + f"{TWO}]")
    assert "t.json:3002: " in errors and cause in errors


@pytest.mark.parametrize("content", [
    {"name": "package", "version": 1}, {}, [1, 2], [[1]], [{"a": 1}], [{"a": 1}] * 2000,
    {"traceEvents": 5}, f"{ONE}\n{TWO}\n"], ids=range(8))
def test_other_json_is_refused(content):
    errors = refusal(content)
    assert "JSON" in errors and ("not a trace" in errors or "not a list of trace events" in errors)


def test_limits():
    assert "longer than 64 MiB" in refusal('[{"name":"' + "a" * (80 << 20))
    assert "nested more than 262144" in refusal("[" + '{"ph":"B","ts":1},' * (2**18 + 1))
    assert "more than 131072 lanes" in refusal(
        "[" + "".join(f'{{"ph":"X","ts":{n},"dur":1e6}},' for n in range(2**17 + 2)))


def test_no_text_of_an_argument_is_dropped():
    texts = [letter * (9 << 20) for letter in "abcde"]
    save([event("i", "a", n, args={"text": text}) for n, text in enumerate(texts)])
    assert dump("events", "attributes") == [({"text": text},) for text in texts]


def test_an_event_may_have_any_number_of_arguments():
    first, last = ({f"k{n}": f"{word} {n}" for n in range(start, start + 3000)}
                   for word, start in (("first", 0), ("last", 2000)))
    events = [event("B", "a", 0, args=first), event("s", "m", 1, id=1, args=first),
              event("f", "m", 2, id=1, bp="e"), event("E", "a", 3, args=last)]
    assert spans(events, "attributes") == [("a", 0, 3000, 0, {**first, **last})]
    assert info()["warnings"] == []
    assert [item["args"]["link"] for item in written("t.json")["traceEvents"]
            if item["ph"] == "s"] == [first]


def test_flows_that_could_not_wait_for_their_span_are_counted():
    count = 200000
    save("[" + '{"ph":"f","ts":1,"id":1},' * count + '{"ph":"X","ts":2,"dur":1}]')
    warning, = info()["warnings"]
    assert warning.startswith("ends of flows not bound to the next span")
    assert 0 < int(warning.split()[-1]) < count


@pytest.mark.parametrize("seed", range(8))
def test_round_trip(seed):
    original = random_trace(seed, odd=seed % 2)
    copy, losses = round_trip(
        original, ".json", spans="track span busy_ns calls unfinished site function attributes",
        messages=f"communicator communicator_name name {MESSAGE_CALLS}", events="site attributes",
        collectives="communicator post_span done_span")
    assert_same(original, copy, {"communicators": "name parent size members"})
    assert "cannot hold" not in losses
    assert written(copy) == json.loads(Path(copy).read_text())


@pytest.mark.parametrize("seed", range(3))
def test_other_tools_find_the_trace_without_our_additions(seed):
    original = random_trace(seed)
    events = written(original)["traceEvents"]
    save([{key: value for key, value in each.items() if key != "weft"} for each in events])
    assert_same(original, "t.json", {
        "spans": ESSENTIALS["spans"],
        "messages": "sender receiver tag bytes send_post_span receive_done_span"})


def test_flows_outside_any_span_get_one_to_bind_to():
    save([event("s", "m", 1, id=1, args={"why": "x"}), event("f", "m", 2, id=1, tid=2, bp="e")])
    events = [each for each in written()["traceEvents"] if each["ph"] != "M"]
    assert [(each["ph"], each["ts"]) for each in events] == [("X", 1), ("s", 1), ("X", 2), ("f", 2)]
    assert events[1]["args"]["link"] == {"why": "x"}
    assert Trace("out.json").info()["spans"] == 0


def test_a_message_that_takes_no_time_still_starts_before_it_ends():
    save([event("s", "m", 1, id=1, tid=2), event("f", "m", 1, id=1, bp="e")])
    points = [each for each in written()["traceEvents"] if each["ph"] in "sf"]
    assert [each["ph"] for each in sorted(points, key=lambda each: each["ts"])] == ["s", "f"]
    assert dump("messages", "send_ns receive_ns", "out.json") == [(1000, 1000)]


def test_attributes_may_have_the_names_that_we_use():
    save([span("a", 0, 1, args={"site": 1, "remark": "r", "n": 1}),
          span("b", 2, 1, args={"site (2)": 2, "n": "text"})])
    written()
    assert_same("t.json", "out.json", {"spans": "name attributes"})


def test_an_edited_file_names_no_wrong_calls():
    trace = written(random_trace(1))
    trace["traceEvents"] = [each for each in trace["traceEvents"] if each["name"] != "compute"]
    weft("check", save(trace))
    assert any("since spans were removed" in warning for warning in info()["warnings"])


@pytest.mark.parametrize("kind, change", [
    ("location", {"parent": 99}), ("location", {"end": 2**62}), ("track", {"location": -1}),
    ("key", {"value_type": 9}), ("members", {"count": 1000}), ("members", {"stride": -50})])
def test_wrong_definitions_are_errors(kind, change):
    trace = written(random_trace(1))
    next(row for row in trace["weft"] if row["weft"] == kind)["args"].update(change)
    assert "t.json:1: " in refusal(trace)


def test_an_empty_trace():
    save([])
    assert written()["traceEvents"] == []


@pytest.mark.parametrize("name, counts", [
    ("kineto-cuda-alexnet.json.gz", {"spans": 868, "events": 2, "messages": 139}),
    ("chrome69-devtools.json", {"spans": 927 + 140 + 9 + 3, "events": 49 + 14 + 22})])
def test_real_files(name, counts):
    path = SHARED / "traces" / "chrome" / name
    if not path.exists():
        pytest.skip(f"{path} is absent")
    found = Trace(path).info()
    assert {key: found[key] for key in counts} == counts
    written(path)
    assert_same(path, "out.json", {"spans": f"{ESSENTIALS['spans']} track unfinished attributes",
                                   "events": f"{ESSENTIALS['events']} attributes"})


def test_fuzzing_seeds_are_read():
    for seed in (ROOT / "tests" / "fuzz" / "seeds" / "chrome").iterdir():
        assert Trace(seed).info()["spans"] > 0
