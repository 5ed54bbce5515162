"""The API of <weft/weft.h>, as it shows in a trace."""
import shutil
from collections import Counter
from pathlib import Path

import pytest

from harness import ANNOTATION_FLAGS, PROGRAMS, compile_program, record, run


@pytest.fixture
def api():
    return compile_program("recorder/api.c", *ANNOTATION_FLAGS)


def site_of(name):
    lines = (PROGRAMS / "recorder/api.c").read_text().splitlines()
    return next(f"api.c:{i}" for i, line in enumerate(lines, 1) if f"site of {name}" in line)


def test_regions_marks_and_counters(api):
    trace = record(api, "basics")
    spans = {span["name"]: span for span in trace.dump("spans")}
    assert {name: (span["depth"], Path(span["site"]).name) for name, span in spans.items()} == {
        "outer": ("0", site_of("outer")), "inner": ("1", site_of("inner"))}
    assert float(spans["inner"]["end_ns"]) - float(spans["inner"]["start_ns"]) >= 50e6  # a sleep
    assert [event["name"] for event in trace.dump("events")] == ["start"]
    assert [(row["name"], float(row["value"])) for row in trace.dump("counters")] == [
        ("residual", 0.1), ("residual", -1e300)]


def test_nothing_happens_without_weft_record(api):
    for scenario in ("basics", "pausing", "misuse"):
        done = run(api, scenario)
        assert (done.stdout, done.stderr) == ("", "")
    assert list(Path().iterdir()) == [Path("api")]


def test_pause_hides_what_starts_during_it(api):
    trace = record(api, "pausing")
    assert [(span["name"], span["depth"]) for span in trace.dump("spans")] == [
        ("before", "0"), *[("after", "0")] * 3]
    assert "hidden" not in [row["name"] for row in trace.dump("events") + trace.dump("counters")]


def test_pause_under_recursion(api):
    spans = Counter((span["name"], int(span["depth"]))
                    for span in record(api, "recursion").dump("spans"))
    assert spans == Counter([("level", depth) for depth in range(200)] +
                            [("inside", depth + 1) for depth in range(200)])


def test_misuse_is_harmless(api):
    trace = record(api, "misuse")
    assert trace.calls() == {"é" * 2047: 1, "sound": 2}
    assert trace.info()["complete"]


def test_more_names_than_codes_from_two_threads(api):
    assert record(api, "many_names").calls() == {
        f"name {i}": 2 * (i % 3 + 1) for i in range(30000)}


def test_cplusplus():
    program = compile_program("recorder/scoped.cpp", "-Wall", "-Wextra", "-pedantic", "-Werror",
                              *ANNOTATION_FLAGS, compiler="c++")
    assert [(span["name"], span["depth"]) for span in record(program).dump("spans")] == [
        ("program", "0"), ("thrown", "1"), ("caught", "1")]


def test_sites_in_libraries_that_share_an_address():
    for name in ("one", "two"):
        source = shutil.copy(PROGRAMS / "recorder/plugin.c", Path.cwd() / f"{name}.c")
        compile_program(source, "-shared", "-fPIC", *ANNOTATION_FLAGS)
    program = compile_program("recorder/unload.c", *ANNOTATION_FLAGS, "-ldl")
    trace = record(program, "./one", "./two", "./one")
    assert len(set(trace.output.split())) == 1
    assert [Path(span["site"]).name for span in trace.dump("spans")[1:]] == [
        "one.c:8", "two.c:8", "one.c:8"]
