"""weft render: what the pictures show, and how the command fails."""
import os
import re
import shutil
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageChops, ImageStat

from harness import ANNOTATION_FLAGS, BUILD, MPIS, WEFT, compile_program, record, run, weft

SVG = "{http://www.w3.org/2000/svg}"
FORMATS = ["svg", "png", "pdf"]


def render(trace, ending, *options):
    weft("render", trace, "-o", f"out.{ending}", *options)
    return Path(f"out.{ending}")


def pixels(picture):
    if picture.suffix == ".svg":
        run("rsvg-convert", picture, "-o", "seen.png")
    elif picture.suffix == ".pdf":
        run("pdftoppm", "-r", 96, "-png", "-singlefile", picture, "seen")
    else:
        shutil.copy(picture, "seen.png")
    return Image.open("seen.png").convert("RGB")


def texts(svg):
    return [element.text for element in ElementTree.parse(svg).iter(f"{SVG}text")]


def legend(svg):
    """The colour of each swatch, by the name that follows it."""
    shapes = list(ElementTree.parse(svg).getroot())
    return {name.text: tuple(bytes.fromhex(swatch.get("fill")[1:]))
            for swatch, name in zip(shapes, shapes[1:])
            if swatch.get("width") == swatch.get("height") == "12" and name.text
            and swatch.get("fill").startswith("#")}


def stencil(ranks, steps):
    run(BUILD / "tests" / "make_stencil", "stencil.weft", ranks, steps)
    return "stencil.weft"


def regions(rounds, microseconds, *names):
    program = compile_program("render/regions.c", *ANNOTATION_FLAGS)
    return record(program, rounds, microseconds, *names)


def ring(*arguments, **options):
    mpi = MPIS["openmpi"]
    return record(*mpi.launcher(3), mpi.compile("render/ring.c"), *arguments, **options)


def test_a_ring_has_rows_ruler_legend_and_every_message():
    trace = ring()
    svg = render(trace.path, "svg")
    shown = texts(svg)
    assert [text for text in shown if text.startswith("rank ")] == ["rank 0", "rank 1", "rank 2"]
    assert sum(bool(re.fullmatch(r"[\d.]+ m?s", text)) for text in shown) >= 5
    assert {"MPI_Recv", "MPI_Init", "outside MPI"} <= legend(svg).keys()
    assert "9 messages" in shown and "incomplete trace" not in shown
    assert "<image" not in svg.read_text()

    printed = run("pdftotext", render(trace.path, "pdf"), "-").stdout
    assert "rank 2" in printed and "MPI_Recv" in printed

    shown = texts(render(trace.path, "svg", "--ranks", "1-2"))
    assert "rank 0" not in shown and "3 messages" in shown


def test_a_killed_job_shows_where_it_hung():
    trace = ring("hang", status=None)
    svg = render(trace.path, "svg")
    assert "incomplete trace" in texts(svg)
    colour = legend(svg)["MPI_Recv"]
    for ending in FORMATS:
        image = pixels(render(trace.path, ending))
        edge = image.crop((image.width - 44, 0, image.width - 28, image.height))
        hatched = Counter(edge.getdata())[colour]
        assert 0.2 < hatched / (2 * 42 * 16) < 0.55, ending


def test_dense_states_cover_their_true_share_of_the_pixels():
    trace = regions(20000, 2, "short", "long")
    spent = {row["name"]: int(row["exclusive_ns"]) for row in trace.table("profile")}
    colours = legend(render(trace.path, "svg"))
    seen = Counter(pixels(render(trace.path, "png", "--size", "1200x600")).getdata())
    assert seen[colours["short"]] / seen[colours["long"]] == \
        pytest.approx(spent["short"] / spent["long"], rel=0.03)


@pytest.mark.parametrize("ranks, steps", [(4, 6), (4, 5000), (200, 20)])
def test_all_formats_show_the_same(ranks, steps):
    trace = stencil(ranks, steps)
    svg, png, pdf = (pixels(render(trace, ending, "--size", "800x400")) for ending in FORMATS)
    assert svg.size == png.size == pdf.size == (800, 400)
    for other in svg, pdf:
        difference = ImageChops.difference(png.reduce(8), other.reduce(8))
        assert max(ImageStat.Stat(difference).mean) < 4


def test_neighbouring_states_leave_no_seam():
    svg = render(stencil(1, 9), "svg", "--from", "2.07ms", "--to", "2.1ms", "--size", "700x200")
    colours = legend(svg)
    image = pixels(svg)
    lightest = max(sum(colours["MPI_Wait"]), sum(colours["MPI_Allreduce"]))
    assert max(sum(image.getpixel((x, 45))) for x in range(70, 670)) == lightest


def test_thousands_of_ranks_merge_and_the_svg_stays_small():
    trace = stencil(2000, 300)
    svg = render(trace, "svg")
    assert "2,000 ranks, merged by 3" in texts(svg)
    assert any(re.fullmatch(r"\d+ of 600,000 messages shown", text) for text in texts(svg))
    assert svg.stat().st_size < 2e6
    assert render(trace, "svg", "--size", "3000x2200").stat().st_size < 2e6
    assert pixels(svg).size == (3000, 2200)


def test_any_name_stays_text():
    names = ['<script>&"', "line\nbreak\x1b[31m\ufffe", "расчёт 計算", "long" * 500]
    trace = regions(1, 5000, *names)
    svg = render(trace.path, "svg", "--title", os.fsdecode(b"]]>\xff"))
    shown = texts(svg)
    assert shown.count(names[0]) == 2 and shown.count(names[2]) == 2
    assert any(text.startswith("line\\nbreak\\x1b") for text in shown)
    assert max(map(len, shown)) < 100
    assert "script" not in {element.tag.split("}")[1] for element in ElementTree.parse(svg).iter()}
    printed = run("pdftotext", render(trace.path, "pdf"), "-").stdout
    assert names[0] in printed and "расчёт" in printed


def test_the_legend_begins_with_the_costliest_and_sums_up_the_rest():
    trace = regions(1, 20, *(f"region {i}" for i in range(60)))
    spent = {row["name"]: int(row["exclusive_ns"]) for row in trace.table("profile")}
    svg = render(trace.path, "svg")
    colours = legend(svg)
    costs = [spent[name] for name in colours if name in spent]
    assert costs == sorted(spent.values(), reverse=True)[:len(costs)]
    assert len(set(colours.values())) == len(colours) > 10
    assert any(re.fullmatch(r"\d+ more", text) for text in texts(svg))


@pytest.mark.parametrize("options, cause", [
    ([], "-o"),
    (["-o", "out.jpg"], ".svg"),
    (["-o", "out.svg", "--to", "0"], "empty"),
    (["-o", "out.svg", "--from", "2ms", "--to", "1ms"], "--to"),
    (["-o", "out.svg", "--from", "1h"], "outside"),
    (["-o", "out.svg", "--ranks", "7"], "--ranks"),
    (["-o", "out.svg", "--size", "10x10"], "--size"),
    (["-o", "out.svg", "--size", "100000x500"], "--size"),
    (["-o", "out.svg", "--size", ""], "--size"),
])
def test_wrong_usage_is_named(options, cause):
    assert cause in weft("render", stencil(2, 3), *options, status=2).stderr
    assert os.listdir() == ["stencil.weft"]


@pytest.mark.parametrize("ending", FORMATS)
def test_a_failed_write_keeps_the_old_picture(ending):
    trace = stencil(2, 3)
    picture = Path(f"out.{ending}")
    picture.write_text("old")
    done = run("prlimit", "--fsize=1000", WEFT, "render", trace, "-o", picture, status=1)
    assert "cannot write" in done.stderr
    assert picture.read_text() == "old" and len(os.listdir()) == 2


def test_svg_needs_no_cairo():
    Path("bin").mkdir()
    alone = shutil.copy(WEFT, "bin")
    assert "cairo" not in run("ldd", alone).stdout
    trace = stencil(2, 3)
    run(alone, "render", trace, "-o", "out.svg")
    assert "cairo" in run(alone, "render", trace, "-o", "out.png", status=1).stderr
