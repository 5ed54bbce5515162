"""In a small window, the viewer cuts off nothing that matters."""
import io
from pathlib import Path

from PIL import Image
from pytest import approx

from paje_files import paje_file
from viewer import PRELUDE, RED, SMALL, Server, run_server, visit


def cut_off(page, selector):
    return page.script("""return [...document.querySelectorAll(arguments[0])]
        .filter(e => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight + 1)
        .map(e => e.innerText)""", selector)


def test_long_names_fit_the_toolbar_the_tree_and_the_profile():
    prelude = PRELUDE.replace("0 node2", "0 dahu-12.grenoble.example").replace(
        "S work", "S chol_model_22").replace("n2 p2", "n2 " + "worker-" * 6)
    path = Path(paje_file(SMALL, prelude)).rename("cholesky-on-four-workers-second-try.paje")
    with Server(path) as server:
        page = visit(server)
    assert page.box("#toolbar")["height"] < 45
    assert cut_off(page, ".tag:not(.own) .name") == []
    assert page.box("#panel .name", "chol_model_22")["height"] < 20


def test_a_call_site_and_the_whole_matrix_are_in_sight():
    page = visit(run_server(), "by=site", size=(1280, 560))
    assert "exchange, halo.c:48" in page.texts(".site") and cut_off(page, ".site") == []
    page.click("#tabs button", "Matrix")
    assert page.script("return document.querySelector('.matrix').getBoundingClientRect().bottom"
                       ) <= 560
    assert page.texts(".receivers span") == ["0", "1", "2", "3"]
    assert page.spot(".senders span", "1")[1] == approx(
        page.spot(".matrix canvas", down=3 / 8)[1], abs=1)
    box = page.box(".matrix canvas")
    page.click(page.spot(".matrix canvas", None, 3 / 8, 1 / 8))
    assert page.details()["To"] == "rank 1" and page.box(".matrix canvas")["x"] == box["x"]


def test_a_row_that_is_almost_scrolled_away_has_no_name_on_its_neighbour():
    assert visit(view="lane=200&scroll=197").rows()[:2] == ["", "p2"]


def test_blocks_of_ranks_are_named_in_full():
    page = visit(run_server(3000, 300000), "panel=split")
    assert len(page.texts(".label span")) > 5 and cut_off(page, ".label span") == []
    page.click("#tabs button", "Matrix")
    assert len(page.cells()) == 20 and cut_off(page, "td, .ticks span") == []


def test_at_any_width_a_kind_stays_with_its_states_and_the_ruler_cuts_no_label():
    page = visit(run_server(), "noside=1&to=2100000")
    for width in range(700, 1000, 45):
        page.resize((width, 500))
        page.settle()
        assert page.script("""return [...document.querySelectorAll(".family")].every(family =>
            family.offsetLeft < family.nextElementSibling.offsetLeft)""")
        assert cut_off(page, "#ruler") == []


def test_a_selection_shows_on_the_ruler_and_changes_no_colour():
    page = visit()
    page.select(0.4, 0.6)
    with Image.open(io.BytesIO(page.driver.get_screenshot_as_png())) as image:
        def seen(spot):
            return int.from_bytes(bytes(image.getpixel(tuple(map(int, spot)))[:3]), "big")

        assert seen(page.at(0.3, "p9")) == seen(page.at(0.45, "p9")) == RED
        before, inside, after = (seen(page.spot("#ruler", None, x, 0.1)) for x in (0.35, 0.5, 0.65))
    assert before == after != inside
