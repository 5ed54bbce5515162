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


def shares(svg):
    """The legend's figures, by name."""
    return {text.text: text[0].text.strip()
            for text in ElementTree.parse(svg).iter(f"{SVG}text") if len(text)}


def shafts(svg):
    """The two ends of each arrow's line, but for the legend's."""
    return [tuple(map(float, re.findall(r"[\d.]+", path.get("d"))))
            for path in ElementTree.parse(svg).iter(f"{SVG}path")
            if path.get("stroke") == "#222222"][:-1]


def along(shaft, part):
    x0, y0, x1, y1 = shaft
    return x0 + (x1 - x0) * part, y0 + (y1 - y0) * part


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
    svg = render(trace.path, "svg", "--size", 4000, "--title", os.fsdecode(b"]]>\xff"))
    shown = texts(svg)
    assert shown.count(names[0]) == 2 and shown.count(names[2]) == 2
    assert any(text.startswith("line\\nbreak\\x1b") for text in shown)
    assert max(map(len, shown)) < 100
    assert "script" not in {element.tag.split("}")[1] for element in ElementTree.parse(svg).iter()}
    printed = run("pdftotext", render(trace.path, "pdf"), "-").stdout
    assert names[0] in printed and "расчёт" in printed


def test_the_legend_begins_with_the_costliest_and_sums_up_the_rest():
    trace = regions(1, 20, *(f"region {i}" for i in range(100)))
    spent = {row["name"]: int(row["exclusive_ns"]) for row in trace.table("profile")}
    svg = render(trace.path, "svg")
    colours = legend(svg)
    costs = [spent[name] for name in colours if name in spent]
    assert costs == sorted(spent.values(), reverse=True)[:len(costs)]
    assert len(set(colours.values())) == len(colours) > 10
    assert any(re.fullmatch(r"\d+ more", text) for text in texts(svg))


def test_the_legend_leaves_out_only_what_cannot_be_seen():
    # Starting takes 2 ms on each rank: under 0.1% of the run, but a bar in a wide picture.
    trace = stencil(1, 25000)
    svg = render(trace, "svg")
    assert "MPI_Init" not in legend(svg) and shares(svg)["1 more"] == "0.1%"
    assert "MPI_Init" in legend(render(trace, "svg", "--size", "8000"))


@pytest.mark.parametrize("size", ["320", "320x200", "400x200"])
def test_a_small_legend_names_every_plain_state(size):
    names = [f"long phase {i}" for i in range(6)]
    svg = render(regions(1, 10000, *names).path, "svg", "--size", size)
    assert set(names) <= legend(svg).keys()
    page = ElementTree.parse(svg).getroot()
    assert max(float(text.get("y")) for text in page.iter(f"{SVG}text")) < int(page.get("height"))


def test_the_legend_grows_for_a_window_that_is_unlike_the_run():
    trace = stencil(1, 25000)
    svg = render(trace, "svg", "--to", "3ms", "--size", "420x200")
    assert shares(svg).keys() == {"MPI_Init", "MPI_Send", "MPI_Wait", "MPI_Allreduce",
                                  "outside MPI"}


def test_shares_agree_with_the_profile_despite_folded_polls_and_a_pause():
    mpi = MPIS["openmpi"]
    trace = record(*mpi.launcher(2), mpi.compile("render/polls.c", *ANNOTATION_FLAGS), 0.3)
    assert any(int(span["calls"]) > 1 for span in trace.dump("spans"))
    profile = {line.split()[0]: line.split()[-3]
               for line in weft("profile", trace.path).stdout.splitlines() if "%" in line}
    shown = {name: float(share.strip("<%"))
             for name, share in shares(render(trace.path, "svg")).items()}
    for name in "MPI_Init", "MPI_Iprobe", "overlap":
        # On a busy machine a share may be too small to be listed.
        assert shown.get(name, 0) == pytest.approx(float(profile[name].strip("<%")), abs=0.11)
    assert shown["recording paused"] > 1
    assert sum(shown.values()) == pytest.approx(100, abs=0.5)


@pytest.mark.parametrize("ending", FORMATS)
def test_arrows_stand_out_from_dark_states(ending):
    trace = stencil(2, 1)
    window = "--from", "2ms", "--size", "700x300"
    svg = render(trace, "svg", *window)
    starts = [along(shaft, 0.01) for shaft in shafts(svg)]
    dark = sum(legend(svg)["MPI_Send"])
    image = pixels(render(trace, ending, *window))
    assert len(starts) == 2
    for x, y in starts:
        across = [sum(image.getpixel((int(x), int(y) + down))) for down in range(-4, 5)]
        assert across[0] == across[-1] == dark and max(across) > dark + 150


@pytest.mark.parametrize("ranks", [4, 24])
def test_no_arrow_crosses_a_label(ranks):
    svg = render(stencil(ranks, 3), "svg", "--from", "2ms")
    labels = [(float(text.get("x")), float(text.get("y")))
              for text in ElementTree.parse(svg).iter(f"{SVG}text")
              if text.text == "MPI_Wait" and text.get("text-anchor") == "middle"]
    points = [along(shaft, step / 500) for shaft in shafts(svg) for step in range(501)]
    assert labels and points
    assert not [(x, y) for x, y in points for middle, baseline in labels
                if abs(x - middle) < 25 and baseline - 8 < y < baseline]


@pytest.mark.parametrize("output", ["trace.svg", "./trace.svg", "hard.svg", "soft.svg"])
def test_the_trace_is_never_overwritten(output):
    trace = Path(stencil(2, 3)).rename("trace.svg")
    os.link(trace, "hard.svg")
    os.symlink(trace, "soft.svg")
    before = trace.read_bytes()
    assert "the trace itself" in weft("render", trace, "-o", output, status=2).stderr
    assert Path(output).read_bytes() == before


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
