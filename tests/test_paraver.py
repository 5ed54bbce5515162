"""Reading Paraver traces."""
import gzip
import re
from pathlib import Path

import pytest

from harness import ROOT, SHARED, Trace, weft

SEEDS = ROOT / "tests" / "fuzz" / "seeds" / "paraver"
PRV, PCF, ROW = (SEEDS / "extrae").read_text().split("\f")
HEADER = "#Paraver (01/02/26 at 10:00):100_ns:1(1):1:1(1:1)\n"
TABLES = ["spans", "messages", "collectives", "events", "counters"]


def trace(prv=PRV, pcf=PCF, row=ROW, encode=str.encode, ending=""):
    for name, text in [("t.prv", prv), ("t.pcf", pcf), ("t.row", row)]:
        Path(name).unlink(missing_ok=True)
        if text:
            Path(name + ending).write_bytes(encode(text))
    return Trace("t.prv" + ending)


def columns(opened, table, names):
    return sorted(" ".join(row[name] for name in names.split()).strip()
                  for row in opened.dump(table))


def everything(opened):
    return [sorted(tuple(row.values()) for row in opened.dump(table)) for table in TABLES]


def test_calls_states_and_sites():
    opened = trace()
    weft("check", opened.path)
    assert columns(opened, "spans", "rank thread track name start_ns end_ns depth site") == sorted([
        "0 0 calls résoudre 50 900 0", "0 0 calls MPI_Isend 100 150 1 solver.c:12",
        "0 0 calls MPI_Bcast 500 700 1", "1 0 calls MPI_Irecv 20 30 0",
        "1 0 calls MPI_Wait 200 400 0", "1 0 calls MPI_Bcast 400 750 0",
        "0 0 states Running 0 100 0", "0 0 states Sending 100 150 0",
        "1 1 states Running 0 1000 0"])
    facts = opened.info()
    assert (facts["format"], facts["hosts"], facts["complete"]) == ("paraver", 2, True)
    assert not facts["warnings"]


def test_messages_collectives_marks_and_counters():
    opened = trace()
    assert columns(opened, "messages", "sender receiver tag bytes send_ns receive_ns "
                   "send_post_call receive_post_call receive_done_call") == \
        ["0 1 7 4096 100 400 MPI_Isend MPI_Irecv MPI_Wait"]
    assert columns(opened, "collectives", "rank name start_ns end_ns instance root bytes_sent "
                   "bytes_received") == [
        "0 MPI_Bcast 500 700 0 1 0 8", "1 MPI_Bcast 400 750 0 1 8 0"]
    assert columns(opened, "events", "rank name time_ns") == ["0 Application: Begin 0"]
    assert columns(opened, "counters", "name time_ns value") == \
        ["PAPI_TOT_INS 100 9007199254740993"]


def test_a_share_is_of_the_threads_however_many_tracks_they_have():
    def share(name, *options):
        lines = weft("profile", *options, trace().path).stdout.splitlines()
        return next(line.split()[6] for line in lines if line.startswith(name))

    assert (share("MPI_Bcast", "--ranks", "0"), share("MPI_Wait")) == ("20.0%", "6.7%")
    weft("render", "t.prv", "-o", "t.svg")
    legend = re.sub("<[^>]*>", "", Path("t.svg").read_text())
    assert "MPI_Wait 6.7%" in legend and re.search("outside any region(?! *\\d)", legend)


def test_old_collectives_nest_and_end_by_repeating_their_value():
    old = trace(*(SEEDS / "old").read_text().split("\f"), row=None)
    assert columns(old, "spans", "name start_ns end_ns depth") == [
        "MPI_Allreduce 1000 9000 0", "MPI_Bcast 5000 8000 1", "MPI_Reduce 2000 4000 1"]
    assert columns(old, "collectives", "name bytes_sent bytes_received") == [
        "MPI_Allreduce 4 4", "MPI_Bcast 0 4", "MPI_Reduce 4 0"]
    assert "microseconds" in old.info()["time_unit"]
    assert "9000000," in weft("dump", "spans", "--csv", "--time-unit", "ms", old.path).stdout


@pytest.mark.parametrize("change", [
    lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text, str.rstrip,
    lambda text: text.replace("\n", " \t\n\n# a note\n" if "#Paraver" in text else "\n\n")])
def test_files_as_people_save_them(change):
    clean = everything(trace())
    assert everything(trace(encode=lambda text: change(text).encode())) == clean


def test_gzipped_files_and_records_in_any_order():
    clean = everything(trace())
    lines = PRV.splitlines(keepends=True)
    records = lines[2:]
    records.sort(key=lambda line: -int(line.split(":")[5]))
    assert everything(trace("".join(lines[:2] + records), ending=".gz",
                            encode=lambda text: gzip.compress(text.encode()))) == clean


def test_decimal_times_and_values_as_power_meters_write_them():
    opened = trace("#Paraver (01/02/2026 at 10:00):2.500000_ms:1(1):1:1:(1:1)\n"
                   "2:0:1:1:1:1.000001:9:-0.250000\n2:0:1:1:1:0.000000:9:87.125000\n"
                   "1:0:1:1:1:0.29:2.5:1.0\n3:0:1:1:1:0.1:0.2:0:1:1:1:0.3:0.4:8:0\n", row=None)
    assert columns(opened, "counters", "time_ns value") == ["0 87.125", "1000001 -0.25"]
    assert columns(opened, "spans", "name start_ns end_ns") == ["Running 290000 2500000"]
    assert columns(opened, "messages", "send_ns receive_ns") == ["100000 400000"]
    assert opened.info()["complete"]


def test_a_state_without_an_end_lasts_until_the_next():
    opened = trace(HEADER + "1:1:1:1:1:0:-1:1\n1:1:1:1:1:40:-1:10\n2:1:1:1:1:100:5:5\n")
    weft("check", opened.path)
    assert columns(opened, "spans", "name start_ns end_ns") == ["Running 0 40", "Sending 40 100"]


def test_named_values_last_until_the_next_of_their_type():
    events = ["1:0:13:0", "1:10:13:1:7:2", "2:15:13:1", "1:30:13:2", "1:50:13:0:9:4", "2:100:13:0"]
    opened = trace("#Paraver (19/01/38 at 03:14):00000000000000000100_ns:0:1:1(2:1)\n" +
                   "".join(f"2:0:1:1:{event}\n" for event in events),
                   "EVENT_TYPE\n0 13 Runtime\n0 7 Task\nVALUES\n1 wait\n2 run\n", None)
    weft("check", opened.path)
    assert columns(opened, "spans", "thread track name start_ns end_ns") == [
        "0 Runtime Runtime: run 30 50", "0 Runtime Runtime: wait 10 30", "0 Task Task: run 10 100",
        "1 Runtime Runtime: wait 15 100"]
    assert columns(opened, "counters", "name value") == ["type 9 4"]


def test_without_a_pcf_names_are_numbers():
    opened = trace(pcf=None, row=None)
    assert opened.calls()["state 1"] == 2 and opened.calls()["MPI call 3"] == 1
    assert ".pcf" in opened.info()["warnings"][0]


def test_a_file_cut_anywhere_gives_what_it_holds():
    whole = set(columns(trace(), "spans", "rank name start_ns"))
    for length in range(PRV.index("\n1:") + 1, len(PRV) - 30, 23):
        cut = trace(PRV[:length])
        assert set(columns(cut, "spans", "rank name start_ns")) <= whole
        assert not cut.info()["complete"] or "1:4:1:2:2:0:1000:1\n" in PRV[:length]


@pytest.mark.parametrize("text, line, cause", [
    ("#Paraver (01/02/26 at 10:00):x\n", 1, "no valid end time"),
    ("#Paraver (01/02/26 at 10:00):9:0:1:1(99999999999:1)\n", 1, "too many threads"),
    (HEADER + "1:1:1:2:1:0:5:1\n", 2, "no such thread"),
    (HEADER + "\n1:1:1:1:1:9:5:1\n", 3, "ends before it starts"),
    (HEADER + "2:1:1:1:1:0:5\n", 2, "wrong number of fields"),
    (HEADER + "1:1:1:1:1:0:1.5:x\n", 2, "not a record of numbers"),
    (HEADER + "1:1:1:1:1:0:5:1.5\n", 2, "may have fractions"),
    (HEADER + "1:1:1:1:1:-0.5:5:1\n", 2, "negative"),
    (PRV.replace("\n", "\r"), 1, "CR alone"),
    (HEADER + "7:1\n", 2, "kind of record"),
    (HEADER + "1:1:1:1:1:0:9000000000000000000:1\n", 2, "too large"),
    (HEADER + "c:1:1:3:1\n", 2, "communicator's size")])
def test_an_error_names_line_and_cause(text, line, cause):
    message = weft("convert", trace(text).path, "t.weft", status=1).stderr
    assert f"t.prv:{line}:" in message and cause in message
    assert not list(Path().glob("*.weft*"))


def test_a_real_trace():
    path = SHARED / "traces" / "paraver" / "qsort_beo3.prv"
    if not path.exists():
        pytest.skip(f"{path} is absent")
    weft("check", path)
    real = Trace(path)
    assert (real.info()["messages"], real.info()["warnings"]) == (33, [])
    assert len(real.dump("collectives")) == path.read_text().count("\n4:") == \
        sum(real.calls()[name] for name in ["MPI_Reduce", "MPI_Bcast", "MPI_Allreduce"])


def test_types_of_one_name_stay_apart():
    pcf = ("EVENT_TYPE\n0 1 Phase\n0 2 Phase\nVALUES\n1 busy\n\n"
           "EVENT_TYPE\n0 3 Load\n0 4 Load\n")
    opened = trace(HEADER + "2:1:1:1:1:0:1:1:2:1:3:5:4:6\n2:1:1:1:1:100:1:0:2:0\n", pcf, None)
    assert opened.shares() == {"Phase: busy": "100.0%", "Phase (2): busy": "100.0%"}
    assert columns(opened, "counters", "name value") == ["Load (4) 6", "Load 5"]
