"""Zooming, panning and searching in the viewer. A window is read off the picture."""
from pytest import approx
from selenium.webdriver import Keys

from viewer import GREEN, RED, YELLOW, until, visit

MIDDLE = "from=3000000000&to=7000000000"


def window(page):
    """In seconds, from where p1 shows its wait of 4 s to 6 s."""
    start, end = page.extent(GREEN, "p1")
    length = 2 / (end - start)
    return approx((4 - start * length, 4 + (1 - start) * length), abs=0.05)


def picked(page):
    return tuple(page.details()[field] for field in ("title", "On", "Start"))


def test_the_wheel_zooms_at_the_pointer_and_pans_sideways():
    page = visit()
    page.wheel(page.at(0.4, "p9"), -231)
    assert window(page) == (2, 7)
    page.wheel(page.at(0.4, "p9"), 0, across=page.box("#plot")["width"] / 5)
    assert window(page) == (3, 8)
    for _ in range(2):
        page.wheel(page.at(0.9, "p9"), 500)
    assert window(page) == (0, 10)


def test_a_touchpad_and_two_fingers_pinch():
    page = visit()
    page.wheel(page.at(0.6, "p9"), -57.8, key="ctrl")
    assert window(page) == (3, 8)
    page.press("0")
    page.touch(*([page.at(0.5 - half, "p9"), page.at(0.5 + half, "p9")]
                 for half in (0.1, 0.15, 0.25)))
    assert window(page) == (3, 7) and page.texts("#details") == []
    page.touch(*([page.at(across, "p9")] for across in (0.5, 0.55, 0.625)))
    assert window(page) == (2.5, 6.5)


def test_a_pinch_in_which_one_finger_rests_picks_nothing():
    page = visit()
    resting = page.at(0.25, "p9")
    page.touch([resting, page.at(0.45, "p9")], [resting, page.at(0.65, "p9")])
    assert window(page) == (1.25, 6.25) and page.texts("#details") == []


def test_a_drag_pans_as_far_as_the_trace_goes():
    page = visit(view="from=1000000000&to=8000000000")
    page.drag(page.at(0.5, "p9"), page.at(0.5 - 1 / 7, "p9"))
    assert window(page) == (2, 9) and page.texts("#details") == []
    page.drag(page.at(0.1, "p9"), page.at(0.9, "p9"))
    assert window(page) == (0, 7)


def test_keys_and_buttons_zoom_and_pan():
    page = visit()
    for key, expected in ("w", (1, 9)), ("d", (1.8, 9.8)), ("a", (1, 9)), ("s", (0, 10)):
        page.press(key)
        assert window(page) == expected
    page.hover(page.at(0.25, "p9"))
    page.press("w")
    assert window(page) == (0.5, 8.5)
    for button, expected in ("in", (2.5, 6.5)), ("out", (0.5, 8.5)), ("all", (0, 10)):
        page.click(f"#zoom-{button}")
        assert window(page) == expected


def test_zoom_to_the_selection_and_to_a_state():
    page = visit()
    page.drag(page.at(0.3, "p9"), page.at(0.8, "p9"), "shift")
    assert page.box("#range")["width"] == approx(page.box("#plot")["width"] / 2, abs=2)
    assert "5.00 s selected" in page.text("#status")
    for kind in "mousePressed", "mouseReleased":
        page.mouse(kind, page.spot("#ruler"), button="middle", clickCount=1)
    page.press("f")
    assert window(page) == (3, 8)
    page.click(page.at(0.25, "p1"), times=2)
    assert window(page) == (3.9, 6.1)


def test_back_and_forward_go_through_the_views():
    page = visit()
    assert page.texts("#back:disabled, #forward:disabled") == ["←", "→"]
    page.press("[")
    page.click("#zoom-in")
    page.drag(page.at(0.5, "p9"), page.at(0.3, "p9"))
    for act, expected in ((lambda: page.click("#back"), (2.5, 7.5)),
                          (lambda: page.press("["), (0, 10)),
                          (lambda: page.click("#forward"), (2.5, 7.5)),
                          (page.driver.forward, (3.5, 8.5))):
        act()
        until(lambda: window(page) == expected)


def test_go_to_a_time_or_a_range():
    page = visit()
    page.press("g")
    page.press("3500ms..6.5s\n")
    assert window(page) == (3.5, 6.5)
    page.press("g")
    page.press("5.25s\n")
    assert window(page) == (3.75, 6.75)


def test_a_time_that_makes_no_sense_is_refused_in_its_box():
    page = visit(view=MIDDLE, may_fail=True)
    page.fill("#go-to", "soon\n")
    assert "soon" in page.script("return document.activeElement.validationMessage")
    assert window(page) == (3, 7) and page.texts("#failure") == []


def test_the_overview_shows_the_whole_run_and_moves_the_window():
    def spot(across):
        return page.spot("#overview", across=across)

    page = visit()
    page.drag(spot(0.3), spot(0.7))
    assert window(page) == (3, 7)
    frame = page.box("#overview-window")
    assert (frame["left"], frame["right"]) == approx((spot(0.3)[0], spot(0.7)[0]), abs=2)
    mix = page.pixels(page.spot("#overview", None, 0.05, 0), 1, 40, "#overview canvas")
    assert mix.count(YELLOW) / (mix.count(YELLOW) + mix.count(RED)) == approx(0.25, abs=0.03)
    page.drag(spot(0.5), spot(0.55))
    assert window(page) == (3.5, 7.5)


def test_the_question_mark_lists_the_keys():
    page = visit()
    page.press("?")
    assert "W, S\nZoom in and out at the pointer" in page.text("#help")
    page.press("w")
    page.press(Keys.ESCAPE)
    assert page.texts("#help") == [] and window(page) == (0, 10)


def test_a_search_counts_and_visits_its_matches():
    page = visit()
    page.press("/")
    page.press("WAI")
    assert page.text("#found-text") == "3 matches"
    assert page.colour(page.at(0.42, "p1")) == GREEN and page.colour(page.at(0.3, "p1")) != RED
    page.press("\n")
    assert picked(page) == ("wait", "p1", "4 s")
    for button, on, start in (("next", "p2", "5 s"), ("next", "p10", "9 s"), ("next", "p1", "4 s"),
                              ("previous", "p10", "9 s"), ("longest", "p2", "5 s")):
        page.click(f"#{button}")
        assert picked(page) == ("wait", on, start)
    page.press("N")
    assert picked(page) == ("wait", "p1", "4 s")


def test_a_search_takes_patterns_and_keeps_to_the_selection():
    page = visit()
    for pattern, found in ("w*t*", "4 matches"), ("/^(inn|wri)/", "2 matches"), ("z", "0 matches"):
        page.fill("#find", pattern)
        assert page.text("#found-text") == found
    page.fill("#find", "wait")
    page.select(0.85, 0.95)
    assert page.text("#found-text") == "1 match in the selection"


def test_a_match_that_is_out_of_sight_is_brought_into_it():
    page = visit(view=f"{MIDDLE}&lane=200&find=write")
    assert "p10" not in page.rows()
    page.press("n")
    assert page.extent(YELLOW, "p10") == approx((0, 0.25), abs=0.01)
