"""The viewer's panels, and the files that it saves."""
import csv
from collections import Counter
from xml.etree import ElementTree

from PIL import Image
from pytest import approx

from viewer import BLUE, GREEN, RED, YELLOW, run_server, visit


def names(page):
    return [row[0] for row in page.cells()]


def bins(page, which):
    return {label: int(count) for label, _, count in page.cells(f"#{which} .bin") if count != "0"}


def picked(page):
    return page.details()["title"], page.details()["On"]


def test_the_profile_follows_the_selection_and_the_filter():
    page = visit()
    assert [row[:5] for row in page.cells()[:2]] == [
        ["work", "6", "33.0 s", "32.0 s", "80.0%"], ["wait", "3", "6.00 s", "6.00 s", "15.0%"]]
    page.select(0.35, 0.85)
    assert [row[:2] for row in page.cells()] == [["work", "6"], ["wait", "2"]]
    assert page.cells()[1][3] == "5.00 s" and "5.00 s selected" in page.text("#scope-text")
    page.fill("#filter", "p2")
    assert page.cells()[0][:4] == ["wait", "1", "3.00 s", "3.00 s"]
    page.click("#scope-clear")
    assert page.cells()[0][:4] == ["work", "2", "7.00 s", "7.00 s"]


def test_the_profile_sorts_and_agrees_with_the_command():
    server = run_server()
    calls = server.trace.calls()
    page = visit(server)
    assert [(row[0], int(row[1])) for row in page.cells()] == list(calls.items())
    page.click("th button", "Name")
    assert names(page) == sorted(calls, key=str.lower)
    page.click("th button", "Calls")
    assert [calls[name] for name in names(page)] == sorted(calls.values(), reverse=True)
    page.click("th button", "Calls")
    assert [calls[name] for name in names(page)] == sorted(calls.values())


def test_the_profile_tells_the_spread_and_a_row_leads_to_its_calls():
    page = visit()
    page.hover(page.spot("#panel td", "wait"))
    assert page.text("#tooltip").split("\n")[2:] == [
        "Least: 0 ns on p9", "Mean: 1.50 s", "Most: 3.00 s on p2"]
    scale, extent = (page.box(f"tr:nth-child(2) .{part}") for part in ("spread", "extent"))
    assert extent["width"] / scale["width"] == approx(3 / 10, abs=0.02)
    page.click("#panel td", "wait")
    assert page.text("#found-text") == "3 matches: wait" and picked(page) == ("wait", "p1")


def test_the_profile_by_call_site_leads_to_the_calls_of_that_site():
    page = visit(run_server())
    page.choose_next("[name=by]")
    assert "halo.c:48" in next(name for name in names(page) if "MPI_Waitall" in name)
    page.click("#panel .name", "MPI_Waitall")
    assert page.text("#found-text").startswith("68 matches: MPI_Waitall from")
    assert page.details()["Source"] == "halo.c:48 in exchange"


def test_the_matrix_follows_the_selection_and_a_cell_leads_to_its_messages():
    def cell(sender, receiver):
        return page.spot(".matrix canvas", None, (receiver + 0.5) / 4, (sender + 0.5) / 4)

    page = visit()
    page.click("#tabs button", "Matrix")
    assert page.cells() == [["p9 → p10", "2", "0 B", "2.00 s"], ["p1 → p2", "1", "0 B", "1.00 s"]]
    assert page.texts(".receivers span") == page.texts(".senders span") == ["p1", "p2", "p9", "p10"]
    empty, one, two = (page.colour(cell(*pair), ".matrix canvas")
                       for pair in ((1, 0), (0, 1), (2, 3)))
    assert empty == 0 and one > two > 0
    page.hover(cell(2, 3))
    assert page.text("#tooltip").startswith("p9 → p10\n2 messages")
    page.click(cell(2, 3))
    assert page.text("#found-text") == "2 messages: p9 → p10"
    assert page.details().items() >= {"From": "p9", "To": "p10", "Start": "7 s"}.items()
    page.select(0.4, 0.6)
    assert names(page) == ["p1 → p2"]


def test_the_matrix_orders_pairs_by_bytes_and_by_time():
    server = run_server()
    sizes, times = Counter(), Counter()
    for each in server.trace.dump("messages"):
        pair = f"rank {each['sender']} → rank {each['receiver']}"
        sizes[pair] += int(each["bytes"])
        times[pair] += int(each["receive_ns"]) - int(each["send_ns"])
    page = visit(server, "panel=matrix")
    for sums in sizes, times:
        page.choose_next("[name=measure]")
        assert names(page) == [pair for pair, _ in sums.most_common()]
        assert page.driver.switch_to.active_element.get_attribute("name") == "measure"


def test_durations_follow_the_selection_and_a_bar_leads_to_its_calls():
    page = visit()
    page.click("#tabs button", "Histograms")
    assert list(bins(page, "durations").values()) == [3, 2, 3, 2, 1]
    page.fill("#find", "wait")
    assert bins(page, "durations") == {
        "537 ms – 1.07 s": 1, "1.07 s – 2.15 s": 1, "2.15 s – 4.29 s": 1}
    page.select(0.65, 0.75)
    assert bins(page, "durations") == {"2.15 s – 4.29 s": 1}
    page.click("#durations .bin")
    assert picked(page) == ("wait", "p2")


def test_sizes_follow_the_selection_and_a_bar_leads_to_its_messages():
    server = run_server()
    sizes = Counter(int(each["bytes"]).bit_length() for each in server.trace.dump("messages"))
    page = visit(server, "panel=histograms")
    assert list(bins(page, "sizes").values()) == [sizes[bits] for bits in sorted(sizes)]
    page.click("#sizes .bin span", "512 B – 1.02 kB")
    assert page.text("#found-text").startswith(f"{sizes[10]} messages")
    assert int(page.details()["Size"].split()[0].replace(",", "")).bit_length() == 10
    page.press("0")
    page.select(0.1, 0.3)
    assert "No message was sent in the selected range" in page.text("#sizes")


def test_the_time_split_follows_the_selection_and_a_part_leads_to_its_calls():
    def share(label):
        return page.box(f"[aria-label='{label}']")["width"] / page.box(".parts")["width"]

    page = visit()
    page.click("#tabs button", "Ranks")
    assert page.texts(".split .label") == ["p1", "p2", "p9", "p10"]
    assert (share("wait on p2"), share("inner on p1")) == approx((0.3, 0.1), abs=0.01)
    page.select(0.4, 0.8)
    assert (share("wait on p2"), share("wait on p1")) == approx((0.75, 0.5), abs=0.01)
    page.click("[aria-label='wait on p2']")
    assert page.text("#found-text") == "1 match in the selection: wait on p2"
    assert picked(page) == ("wait", "p2")


def test_the_panels_are_resized_and_put_away():
    page = visit()
    width = page.box("#plot")["width"]
    x, y = page.spot("#splitter")
    page.drag((x, y), (x - 100, y))
    assert page.box("#plot")["width"] == approx(width - 100, abs=4)
    page.press("p")
    assert page.texts("#side") == [] and page.box("#plot")["width"] > width + 300
    assert page.extent(BLUE, "p1") == approx((0.1, 0.2), abs=0.003)


def test_the_view_is_saved_as_svg_and_png():
    page = visit(view="from=3000000000&to=7000000000&filter=node2&theme=dark")
    svg = page.save("#export-svg")
    texts = {element.text for element in ElementTree.parse(svg).iterfind(".//{*}text")}
    assert svg.name == "small.svg" and {"p1", "p2", "wait"} <= texts and "p9" not in texts
    with Image.open(page.save("#export-png")) as image:
        areas = Counter(int.from_bytes(bytes(pixel), "big")
                        for pixel in image.convert("RGB").getdata())
    assert areas[GREEN] == approx(areas[RED], rel=0.05) and areas[RED] > 10000
    assert areas[YELLOW] == 0


def test_each_table_is_saved_as_csv():
    def saved(tab, button=".csv"):
        page.click("#tabs button", tab)
        with page.save(button).open(newline="") as file:
            return list(csv.DictReader(file))

    page = visit(view="first=3500000000&last=6500000000")
    assert [(row["name"], row["exclusive_ns"]) for row in saved("Profile")] == [
        ("work", "8500000000"), ("wait", "3500000000")]
    assert [(row["sender"], row["receiver"], row["messages"]) for row in saved("Matrix")] == [
        ("p1", "p2", "1")]
    assert sum(int(row["count"]) for row in saved("Histograms", "#durations .csv")) == 7
    assert sum(int(row["count"]) for row in saved("Histograms", "#sizes .csv")) == 1
    assert sum(int(row["exclusive_ns"]) for row in saved("Ranks")) == 12 * 10**9
