"""The viewer says what has gone wrong, and takes no name for markup."""
import json
import os
import signal
from pathlib import Path
from xml.etree import ElementTree

from pytest import approx

from paje_files import paje_file, paje_text
from viewer import BLUE, GREEN, PRELUDE, SMALL, Server, until, visit


def from_a_pipe():
    reader, writer = os.pipe()
    server = Server("/dev/stdin", stdin=reader)
    os.close(reader)
    return server, open(writer, "w")


def test_an_import_shows_its_progress_and_then_the_trace():
    server, pipe = from_a_pipe()
    with server, pipe:
        text = paje_text(SMALL, PRELUDE)
        print(text[:-100], end="", file=pipe, flush=True)
        page = visit(server, wait=False)
        until(lambda: page.text("#loading").startswith("Importing the trace"))
        assert page.texts("#loading progress") and page.rows() == []
        pipe.write(text[-100:])
        pipe.close()
        page.settle()
        assert page.texts("#loading") == []
        assert page.extent(BLUE, "p1") == approx((0.1, 0.2), abs=0.003)


def test_an_import_that_fails_says_so():
    server, pipe = from_a_pipe()
    with server, pipe:
        page = visit(server, wait=False)
        until(lambda: page.text("#loading").startswith("Importing the trace"))
        pipe.write("This is no trace.\n")
        pipe.close()
        until(lambda: page.text("#loading").startswith("The trace cannot be shown."))


def test_an_incomplete_trace_and_an_empty_range_say_so():
    Path("cut.json").write_text("""{"traceEvents": [
        {"ph": "X", "pid": 1, "tid": 1, "ts": 0, "dur": 10, "name": "early", "args": {"n": 7}},
        {"ph": "B", "pid": 1, "tid": 1, "ts": 80, "name": "open"},
        {"ph": "i", "pid": 1, "tid": 1, "ts": 100, "name": "last"}, {"ph": """)
    with Server("cut.json") as server:
        page = visit(server)
        assert page.text("#flaws").startswith("The trace is incomplete.")
        row, = page.rows()
        assert len(set(page.pixels(page.at(0.96, row), 16))) > 1
        page.click(page.at(0.8, row))
        assert page.details()["Unfinished after"].startswith("20.0 µs")
        page.click(page.at(0.05, row))
        assert page.details().items() >= {"title": "early", "n": "7"}.items()
        page.select(0.3, 0.6)
        for tab, note in (("Profile", "No call or region ran"), ("Matrix", "No message was sent"),
                          ("Histograms", "No such call ran")):
            page.click("#tabs button", tab)
            assert f"{note} in the selected range." in page.text("#panel")


def test_a_trace_without_records_says_so():
    with Server(paje_file("", PRELUDE)) as server:
        assert visit(server).text("#plot-message") == "The trace holds nothing to draw."


def test_the_page_redraws_from_what_it_has_and_tells_of_a_lost_server():
    with Server(paje_file(SMALL, PRELUDE)) as server:
        page = visit(server, may_fail=True)
        server.process.send_signal(signal.SIGSTOP)
        try:
            page.driver.find_element("id", "zoom-in").click()
            until(lambda: page.extent(GREEN, "p1") == approx((0.3, 0.7), abs=0.005))
            assert page.box("#ruler span", "4 s")["x"] == approx(page.at(0.3, "p1")[0], abs=1.5)
            until(lambda: page.text("#waiting") == "Waiting for the server…")
        finally:
            server.process.send_signal(signal.SIGCONT)
        page.settle()
        assert page.text("#lost, #waiting") == ""
    page.click("#zoom-all")
    assert page.text("#lost").startswith("The server is gone")
    assert page.extent(GREEN, "p1") == approx((0.4, 0.6), abs=0.005)


def test_the_page_catches_up_once_the_tunnel_is_back():
    page = visit(may_fail=True)
    page.driver.set_network_conditions(offline=True, latency=0, throughput=0)
    try:
        page.select(0, 0.05)
        assert page.texts("#lost") and page.texts("#panel.stale")
    finally:
        page.driver.delete_network_conditions()
    until(lambda: [row[0] for row in page.cells()] == ["work", "write"])
    assert page.texts("#lost") == []


def test_a_failure_goes_with_its_cause():
    page = visit(may_fail=True)
    page.fill("#find", "/(wait/\n")
    assert "regular expression" in page.text("#failure")
    page.fill("#find", "wait")
    assert page.texts("#failure") == [] and page.text("#found-text") == "3 matches"


def test_a_view_that_the_trace_cannot_have_says_why_and_is_reset():
    page = visit(view="pin=999", may_fail=True)
    assert "pin" in page.text("#failure")
    page.click("#failure-reset")
    assert page.texts("#failure") == [] and page.rows()[0] == "p1"


def test_names_stay_text_everywhere():
    script, image = "<script>hit()</script>", "<img src=x onerror=hit()>"
    Path(f"{image}.json").write_text(json.dumps([
        *({"ph": "M", "pid": pid, "name": "process_name", "args": {"name": name}}
          for pid, name in ((1, script), (2, image))),
        *({"ph": "X", "pid": pid, "tid": pid, "ts": 0, "dur": 100, "name": name, "cat": name,
           "args": {script: image}} for pid, name in ((1, image), (2, script))),
        *({"ph": phase, "pid": pid, "tid": pid, "ts": 10 * pid, "name": script, "id": 1, "bp": "e"}
          for pid, phase in ((1, "s"), (2, "f")))]))

    def check(selector, *names):
        assert all(name in page.text(selector) for name in names)
        assert page.script("return document.querySelectorAll('body script, img').length") == 0

    with Server(f"{image}.json") as server:
        page = visit(server)
        check("#trace-name", image)
        for part in "#gutter", "#legend", "#panel":
            check(part, script, image)
        page.hover(page.at(0.8, script))
        check("#tooltip", script, image)
        page.click(page.at(0.8, script))
        check("#details", script, image)
        for tab, part in ("Matrix", "tbody tr"), ("Ranks", ".part"), ("Profile", "tbody tr"):
            page.click("#tabs button", tab)
            page.hover(page.spot(part))
            check("#panel, #tooltip", script, image)
            page.click(part)
            check("#found-text", "<")
        page.click("#tabs button", "Histograms")
        check("#durations h2", "<")
        figure = ElementTree.parse(page.save("#export-svg"))
        assert {script, image} <= {text.text for text in figure.iterfind(".//{*}text")}
        page.fill("#filter", image + script)
        check("#plot-message", image + script)
