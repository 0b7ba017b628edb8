import base64
import io
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import sparselife as sl
from sparselife.cli import main
from tests.pictures.reading import HOSTILE, at_origin, from_pixels, gif_frames

SVG = "{http://www.w3.org/2000/svg}"


def painted(path):
    """The pixels of an SVG that is one PNG, or paths made of rectangles."""
    root = ElementTree.parse(path).getroot()
    if (image := root.find(f"{SVG}image")) is not None:
        png = base64.b64decode(image.get("href").removeprefix("data:image/png;base64,"))
        return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))
    pixels = np.zeros((int(root.get("height")), int(root.get("width")), 3), np.uint8)
    for shape in root.iter(f"{SVG}path"):
        covered = np.zeros(pixels.shape[:2], bool)
        for numbers in re.findall(r"M(-?\d+) (-?\d+)h(\d+)v(\d+)h-?\d+z", shape.get("d")):
            x, y, width, height = map(int, numbers)
            covered[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)] ^= True
        pixels[covered] = list(bytes.fromhex(shape.get("fill")[1:]))
    return pixels


def test_a_png_shows_the_generation_in_the_window(cli):
    outcome = cli(
        "render", "glider", "-g", 8, "--window", "-1,-2,9,8", "--cell-size", 3, "-o", "a.png"
    )
    assert outcome == (0, "", "")
    with Image.open("a.png") as image:
        assert image.size == (27, 24)
        assert from_pixels(image, 3) == {(4, 4), (5, 5), (3, 6), (4, 6), (5, 6)}


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--theme", "dark", "--size", "205x93"],
        ["--size", "20"],
        ["--rule", "B3/S23:T50,40", "--no-grid-lines"],
        ["--rule", "B3/S23:P0,30"],
    ],
)
def test_an_svg_is_the_same_picture_as_the_png(cli, options):
    for name in ("a.png", "a.SVG"):
        assert cli("render", "acorn", "-g", 60, "-o", name, *options).status == 0
    with Image.open("a.png") as image:
        assert len(image.getcolors()) > 1
        assert np.array_equal(painted("a.SVG"), np.asarray(image.convert("RGB")))


def test_a_name_stays_text_in_an_svg(cli):
    cli("render", "-", "-o", "a.svg", stdin=f"#N {HOSTILE}\nx = 1, y = 1\no!")
    root = ElementTree.parse("a.svg").getroot()
    assert {element.tag for element in root} == {f"{SVG}title", f"{SVG}path"}
    assert root.find(f"{SVG}title").text == HOSTILE.replace("\x1b", "\\x1b")


def test_a_name_stays_text_in_a_caption(cli):
    cli("render", "-", "-o", "a.svg", "--caption", stdin=f"#N {HOSTILE}\nx = 1, y = 1\no!")
    texts = [element.text for element in ElementTree.parse("a.svg").iter(f"{SVG}text")]
    name = HOSTILE.replace("\x1b", "\\x1b")
    assert texts == [f"{name} · B3/S23", "generation 0 · population 1"]


def test_the_bulk_is_drawn_and_the_rest_is_counted(cli):
    options = "r-pentomino", "-g", 1103, "--fit", "bulk", "--cell-size", 3
    outcome = cli("render", *options, "-o", "a.png")
    assert outcome == (0, "", "30 of 116 cells lie outside the picture\n")
    debris = sl.named("r-pentomino").advance(1103).crop((-70, -70, 140, 140))
    with Image.open("a.png") as image:
        assert at_origin(from_pixels(image, 3)) == at_origin(debris)
    cli("render", *options, "--caption", "-o", "a.svg")
    assert "generation 1,103 · population 116 · 30 outside" in Path("a.svg").read_text("utf-8")


def test_a_web_page_is_that_of_the_library(cli):
    assert cli("render", "glider", "-g", 7, "--theme", "dark", "-o", "a.html") == (0, "", "")
    sl.named("glider").advance(7).play(theme="dark").save("b.html")
    assert Path("a.html").read_bytes() == Path("b.html").read_bytes()


def test_a_gif_starts_at_the_generation_and_goes_by_the_step(cli):
    assert cli("render", "acorn", "-g", 5, "--frames", 3, "--step", 2, "-o", "a.gif").status == 0
    frames = [at_origin(from_pixels(frame, 20)) for frame in gif_frames("a.gif")]
    assert frames == [at_origin(sl.named("acorn").advance(n)) for n in (5, 7, 9)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o a.jpg", "use .png, .svg, .gif or .html"),
        ("-o nowhere/a.png", "No such folder"),
        ("-o a.png --frames 5 --fps 5", "give -o a .gif"),
        ("-o a.png --window 1,2,3", "X,Y,WIDTH,HEIGHT"),
        ("-o a.png --window 1,2,3,x", "--window: 'x' is not a whole number"),
        ("-o a.png --window 0,0,-3,3", "at least 1 cell"),
        ("-o a.png --size big", "like 800x600"),
        ("-o a.png --size 99999", "65,535 a side"),
        ("-o a.svg --theme pink", "light or dark"),
        ("-o a.gif --step 2^511 --frames 5", "too large"),
        ("-o a.gif --frames 1e12", "at most 1,000,000 frames"),
        ("-o - --format jpg", "no format"),
        ("-o a.png --fit most", "all or bulk"),
        ("-o a.png --fit bulk --window 0,0,5,5", "give only one"),
        ("-o a.png --caption --size 40", "over 42 pixels high"),
        ("-o a.html --size 400", "its own controls"),
        ("-o a.html --follow", "give -o a .gif"),
        ("-o a.gif --fps 100", "fps must be from"),
        ("-o a.gif --follow --window 0,0,5,5", "can't follow"),
    ],
)
def test_bad_options_are_refused_before_a_run_that_would_never_end(cli, arguments, message):
    outcome = cli("render", "pulsar", "-g", "1e30", "--engine", "counter", *arguments.split())
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert message in outcome.err
    assert not list(Path().iterdir())


def test_frames_without_end_are_refused_by_the_library():
    with pytest.raises(sl.LimitError, match="1,000,000 frames"):
        sl.named("acorn").animate(10**12)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.png", []),
        ("a.gif", ["--frames", "3"]),
        ("a.svg", ["--format", "svg"]),
        ("a.html", ["--format", "html"]),
    ],
)
def test_standard_output_gets_what_a_file_would(capsysbinary, tmp_path, name, options):
    for output in (str(tmp_path / name), "-"):
        with pytest.raises(SystemExit, match=r"^0$"):
            main(["render", "glider", "-o", output, *options])
    assert capsysbinary.readouterr() == ((tmp_path / name).read_bytes(), b"")
