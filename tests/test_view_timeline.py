"""What the viewer's timeline shows, and how its rows and states are arranged."""
import math

from pytest import approx
from selenium.webdriver import ActionChains, Keys

from viewer import BLUE, GREEN, RED, WHITE, YELLOW, paje_server, run_server, until, visit

ROWS = ["p1", "p2", "p9", "p10", "load / p1"]
OUTLINE, ACCENT = 0xd4004b, 0x1560bd
# Far more than there are pixels: a quarter of each period is `wait`, and it sends a message.
DENSE = "set 0 S b work\n" + "".join(
    f"set {i} S a work\nstart {i} L 0 m a {i}\nend {i}.5 L 0 m b {i}\nset {i}.75 S a wait\n"
    for i in range(20000)) + "destroy 20000 H n2"


def column(page, across, row):
    top, bottom = page.at(across, row, 0), page.at(across, row, 1)
    return page.pixels(top, height=bottom[1] - top[1])


def distance(one, other):
    return math.dist(one.to_bytes(3, "big"), other.to_bytes(3, "big"))


def framing(start, end):
    length = int(end) - int(start)
    return f"from={int(start) - length}&to={int(end) + length}"


def test_rows_are_in_natural_order_and_keep_the_traces_colours():
    page = visit()
    assert page.rows() == ROWS
    assert page.box(".tag", "node2")["y"] < page.box(".tag", "node10")["y"]
    assert page.legend().items() >= {"work": RED, "wait": GREEN, "inner": BLUE}.items()
    assert page.extent(BLUE, "p1") == approx((0.1, 0.2), abs=0.003)
    assert page.extent(GREEN, "p1") == approx((0.4, 0.6), abs=0.003)
    assert page.extent(YELLOW, "p10") == approx((0, 0.1), abs=0.003)


def test_a_screen_of_double_density_shows_and_picks_the_same():
    page = visit(scale=2)
    assert page.script("return document.querySelector('#plot canvas').width") == approx(
        2 * page.box("#plot")["width"], abs=1)
    assert [page.colour(page.at(x, "p1")) for x in (0.095, 0.105, 0.205)] == [RED, BLUE, RED]
    page.click(page.at(0.105, "p1"))
    assert page.details()["title"] == "inner"


def test_a_host_folds_into_the_mix_of_its_rows():
    page = visit()
    page.click(".tag .name", "node2")
    assert page.rows() == ["node2", *ROWS[2:]]
    mix = column(page, 0.41, "node2")
    assert mix.count(GREEN) == approx(mix.count(RED), abs=2) and GREEN in mix
    page.click(".tag .name", "node2")
    assert page.rows() == ROWS


def test_rows_are_filtered_by_name_and_by_rank():
    page = visit()
    page.press("r")
    page.press("node10")
    assert page.rows() == ["p9", "p10"]
    assert page.colour(page.at(0.02, "p10")) == YELLOW
    page.press("x")
    assert page.rows() == [] and page.text("#plot-message") == "No row matches “node10x”."
    page = visit(run_server())
    page.fill("#filter", "0,2-3")
    assert page.rows() == ["rank 0", "rank 2", "rank 3"]


def test_a_row_is_dragged_elsewhere_and_put_back():
    page = visit()
    page.drag(page.spot(".tag", "p10"), page.spot(".tag", "p9", down=0.1))
    assert page.rows()[:4] == ["p1", "p2", "p10", "p9"]
    assert page.colour(page.at(0.02, "p10")) == YELLOW
    page.drag(page.spot(".tag .name", "node10"), page.spot(".tag", "node2", down=0.02))
    assert page.rows()[:4] == ["p10", "p9", "p1", "p2"]
    page.click("#rows-fit")
    assert page.rows() == ROWS


def test_a_pinned_row_stays_on_top_while_the_others_scroll():
    page = visit(view="lane=200")
    page.hover(page.spot(".tag", "p2"))
    page.click(".pin")
    assert page.rows()[0].endswith("p2") and page.rows()[1] == "p1"
    pinned = page.rows()[0]
    before = [page.at(0, row)[1] for row in (pinned, "p9")]
    page.wheel(page.spot("#gutter"), 150)
    assert [page.at(0, row)[1] for row in (pinned, "p9")] == approx([before[0], before[1] - 150])
    assert page.colour(page.at(0.1, pinned, 1)) == ACCENT
    assert page.extent(GREEN, pinned) == approx((0.5, 0.8), abs=0.003)
    page.hover(page.spot(".tag.pinned"))
    page.click(".pin", "unpin")
    assert page.texts(".tag.pinned") == []


def test_rows_grow_and_scroll():
    page = visit(view="lane=100")
    page.press("+")
    assert page.box(".tag", "p1")["height"] == 150
    top = page.box(".tag", "p9")["y"]
    page.press(Keys.DOWN)
    assert page.box(".tag", "p9")["y"] == top - 60
    page.wheel(page.spot("#plot"), -40, key="shift")
    assert page.box(".tag", "p9")["y"] == top - 20
    page.wheel(page.spot("#plot"), 100, key="alt")
    assert page.box(".tag", "p9")["height"] == 120


def test_a_flame_shows_the_outer_state_above_the_inner():
    page = visit()
    assert RED not in column(page, 0.105, "p1")
    page.click("#flame")
    flame = column(page, 0.105, "p1")
    assert flame.index(RED) < flame.index(BLUE)
    assert BLUE not in column(page, 0.25, "p1")
    page.press("v")
    assert RED not in column(page, 0.105, "p1")


def test_a_state_bears_its_name_where_there_is_room():
    page = visit()
    page.script("""window.written = [];
        const {prototype} = CanvasRenderingContext2D, {fillText} = prototype;
        prototype.fillText = function (text, x, y) {
            written.push([text, x / this.canvas.width]);
            fillText.call(this, text, x, y);
        };""")
    page.click("#marks")
    assert dict(page.script("return written"))["inner"] == approx(0.15, abs=0.005)
    assert len(set(page.pixels(page.at(0.13, "p1", 0.5), 40))) > 3
    assert set(page.pixels(page.at(0.13, "p1"), 40)) == {BLUE}


def test_an_event_is_marked_and_can_be_picked_or_hidden():
    page = visit()
    x, y = page.at(0.3, "p2", 0)
    assert page.legend()["checkpoint"] in page.pixels((x, y), height=10)
    page.click((x, y + 4))
    assert page.details() == {"title": "checkpoint", "On": "p2", "Time": "3 s"}
    page.press(Keys.ESCAPE)
    page.click("#marks")
    assert set(page.pixels((x, y), height=10)) == {WHITE, RED}


def test_a_counter_is_plotted_and_tells_its_value():
    page = visit()
    heights = []
    for across, value in (0.25, "10"), (0.75, "40"):
        colours = column(page, across, "load / p1")
        heights.append(colours.count(page.colour(page.at(across, "load / p1", 0.9))))
        page.hover(page.at(across, "load / p1", 0.5))
        assert page.text("#tooltip").split("\n") == ["load / p1", value]
    assert heights[0] == approx(heights[1] / 4, abs=2) and heights[0] > 0


def test_the_ruler_has_units_and_its_ticks_lie_at_their_times():
    page = visit()
    assert page.texts("#ruler span")[:3] == ["0 s", "2 s", "4 s"]
    assert page.box("#ruler span", "4 s")["x"] == approx(page.at(0.4, "p1")[0], abs=1.5)
    page.fill("#go-to", "0s..100us\n")
    assert page.texts("#ruler span")[1] == "20 µs"


def test_a_pixel_shows_the_true_mix_of_its_states():
    page = visit(paje_server(DENSE), "arrows=none")
    for across in 0.1, 0.45, 0.9:
        mix = column(page, across, "p1")
        assert mix.count(GREEN) / (mix.count(GREEN) + mix.count(RED)) == approx(0.25, abs=0.03)
    page.hover(page.at(0.3, "p1"))
    shares = dict(line.split("% ")[::-1] for line in page.texts("#tooltip .mix div")[1:])
    assert {name: float(share) for name, share in shares.items()} == approx(
        {"work": 75, "wait": 25}, abs=2)


def test_a_rare_long_state_shows_among_thousands_of_merged_ranks():
    server = run_server(3000, 300000)
    page = visit(server)
    assert "rows merged into each line of pixels" in page.text("#status")
    rare, = (span for span in server.trace.table("dump", "spans", "--ranks", "1000")
             if span["name"] == "MPI_File_write")
    middle = (int(rare["start_ns"]) + int(rare["end_ns"])) / 2
    x, y = page.spot("#plot", across=middle / server.trace.info()["duration_ns"], down=0)
    colours = page.pixels((x, y), height=page.box("#plot")["height"])
    wanted = page.legend()["MPI_File_write"]
    line = min(range(len(colours)), key=lambda i: distance(colours[i], wanted))
    assert distance(colours[line], wanted) < distance(colours[line - 1], wanted) / 2
    assert y + line == approx(page.box(".tag", "rank 1000")["y"], abs=2)
    page.click((x, y + line))
    assert page.details().items() >= {"title": "MPI_File_write", "On": "rank 1000"}.items()


def test_few_messages_are_arrows_and_many_a_density():
    def arrows(row_below, start, end):
        (x, y), right = page.at(start, row_below, 0), page.at(end, row_below)[0]
        return any(distance(each, 0) < 230 for each in page.pixels((x, y - 1), right - x, 2))

    page = visit()
    assert arrows("p2", 0.48, 0.52) and not arrows("p2", 0.6, 1)
    for _ in range(2):
        page.choose_next("#arrows")
    assert not arrows("p2", 0.48, 0.52)

    page = visit(paje_server(DENSE))
    assert "20,000 messages" in page.text("#status") and "too dense" in page.text("#status")
    assert not arrows("p2", 0, 1)
    strip = page.box(".tag.heading")
    for across in 0.3, 0.6, 0.9:
        spot = page.spot("#plot", across=across)[0], strip["y"]
        assert set(page.pixels(spot, 3, strip["height"])) != {WHITE}
    page.fill("#go-to", "100s..110s\n")
    assert "too dense" not in page.text("#status") and arrows("p2", 0, 1)


def test_a_message_tells_all_and_leads_to_its_other_end():
    server = run_server()
    message = next(each for each in server.trace.dump("messages")
                   if (each["sender"], each["receiver"]) == ("0", "1"))
    page = visit(server, framing(message["send_ns"], message["receive_ns"]) + "&filter=0-1")
    page.click(page.at(1 / 3 + 0.001, "rank 0"))
    assert page.details()["title"] == "MPI_Isend"
    page.click("#details dd button")
    assert page.details().items() >= {
        "From": "rank 0", "To": "rank 1", "Tag": message["tag"],
        "Size": f"{int(message['bytes']):,} bytes", "Communicator": "MPI_COMM_WORLD (4 ranks)",
        "Sent by": "MPI_Isend on rank 0", "Received by": "MPI_Waitall on rank 1"}.items()
    page.click("#details dd button", "MPI_Waitall on rank 1")
    assert page.details().items() >= {"title": "MPI_Waitall", "On": "rank 1"}.items()


def test_a_click_on_an_arrow_picks_its_message():
    page = visit()
    spot = page.at(0.5, "p2", 0)
    page.click(spot)
    assert page.details().items() >= {"From": "p1", "To": "p2", "Start": "4.5 s"}.items()
    assert OUTLINE in page.pixels((spot[0] - 5, spot[1] - 3), 10, 6)


def test_a_collective_outlines_its_members():
    server = run_server()
    members = [each for each in server.trace.dump("collectives") if each["instance"] == "1"]
    start = max(int(member["start_ns"]) for member in members)
    page = visit(server, framing(start, start + 2000))
    assert OUTLINE not in column(page, 0.5, "rank 2")
    page.click(page.at(0.5, "rank 0"))
    assert page.details().items() >= {"title": "MPI_Allreduce", "Members": "4 of 4 found"}.items()
    assert all(OUTLINE in column(page, 0.5, f"rank {rank}") for rank in (1, 2, 3))


def test_hover_tells_name_and_duration_and_a_click_the_source():
    page = visit(run_server())
    page.hover(page.at(0.2, "rank 0"))
    assert page.text("#tooltip").split("\n")[:2] == ["MPI_Init", "Duration 1.00 ms (1,000,000 ns)"]
    page.click(page.at(0.2, "rank 0"))
    assert page.details().items() >= {"title": "MPI_Init", "Source": "halo.c:20 in main"}.items()
    page.hover(page.spot("#legend"))
    assert page.texts("#tooltip") == []
    page.press(Keys.ESCAPE)
    assert page.texts("#details") == []


def test_the_legend_hides_and_recolours():
    def type_in_picker(keys):
        ActionChains(page.driver).send_keys(keys).perform()

    page = visit()
    page.click("#legend button", "wait")
    assert page.colour(page.at(0.42, "p1")) not in (GREEN, RED)
    assert page.colour(page.at(0.3, "p1")) == RED
    page.click("[aria-label='Colour of work']")
    # The browser's own picker takes keys only once it has opened.
    until(lambda: type_in_picker(Keys.DOWN * 5) or page.legend()["work"] != RED)
    type_in_picker(Keys.ENTER)
    until(lambda: page.colour(page.at(0.3, "p1")) == page.legend()["work"])
    assert page.script("return document.querySelector('#panel .swatch').style.background") == (
        f"rgb{tuple(page.legend()['work'].to_bytes(3, 'big'))}")
    page.click("#legend button", "Reset")
    assert [page.colour(page.at(x, "p1")) for x in (0.3, 0.42)] == [RED, GREEN]


def test_default_colours_are_grouped_by_kind():
    page = visit(run_server())
    assert page.texts("#legend button")[:7] == [
        "Point to point", "MPI_Isend", "MPI_Irecv", "Waiting", "MPI_Waitall", "Collectives",
        "MPI_Allreduce"]
    assert len(set(page.legend().values())) == 7
    assert page.colour(page.at(0.1, "rank 0")) == page.legend()["MPI_Init"]


def test_dark_turns_the_page_and_the_picture():
    page = visit()
    paper = page.at(0.5, "p9", 0)
    assert page.colour(paper) == WHITE
    page.click("#theme")
    assert page.colour(paper) == 0x16181d and page.colour(page.at(0.3, "p1")) == RED
    assert page.script("return getComputedStyle(document.body).backgroundColor") == (
        "rgb(22, 24, 29)")
    page.press("t")
    assert page.colour(paper) == WHITE


def test_a_reload_brings_the_whole_view_back():
    def shown():
        return (page.rows(), page.text("main"), page.text("#found"),
                page.script("return document.querySelector('#plot canvas').toDataURL()"))

    page = visit()
    page.click(".tag .name", "node10")
    page.click("#legend button", "write")
    page.select(0.2, 0.7)
    page.click("#tabs button", "Matrix")
    page.fill("#find", "wait\n")
    page.click("#flame")
    page.press("t")
    page.wheel(page.spot("#ruler"), -100)
    until(lambda: "from=" in page.driver.current_url)
    before = shown()
    page.driver.refresh()
    page.settle()
    assert shown() == before
