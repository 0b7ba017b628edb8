"""Pictures of patterns that have more than two states."""

import io
import math
import re
import sys
from pathlib import Path

import pytest
from PIL import Image

import sparselife as sl
from sparselife.pattern import to_data
from sparselife.pictures import framing, shades, terminal
from sparselife.rules.families import HISTORY
from tests.pictures.reading import PAINTS, RAINBOW, WHITE, Page, from_braille, gif_frames
from tests.states import state_soup

SOUP = sl.Pattern(state_soup(12, 9, 7, corner=(-5, 3)) | {(0, 5): 3}, rule="LifeHistory")
WINDOW = (-5, 3, 12, 9)
GREEN, BLUE = (0x15, 0x80, 0x3D), (0xB9, 0xCD, 0xF6)


def history_states(image, theme="light"):
    """Read the states in WINDOW from an image with a pixel for each cell."""
    colours = [
        (13, 17, 23) if theme == "dark" else WHITE,
        *HISTORY.colours(dark=theme == "dark")[1:],
    ]
    found = {
        (x - 5, y + 3): colours.index(image.getpixel((x, y))) for x in range(12) for y in range(9)
    }
    return {cell: state for cell, state in found.items() if state}


def square(left, side, state):
    return {(left + x, y): state for x in range(side) for y in range(side)}


def test_letters_tell_live_cells_from_the_others():
    row = sl.Pattern(
        {(x, 0): state for x, state in enumerate([2, 1, 0, 3, 4, 5, 6])}, rule=SOUP.rule
    )
    assert str(row) == "+O.O+O+"
    assert str(sl.Pattern({(0, 0): 2}, rule="/2/3:T2,1")) == "┌──┐\n│.+│\n└──┘"


def test_braille_keeps_every_live_cell_and_shades_the_rest(monkeypatch):
    states = {(x, 0): 2 for x in range(40)} | {(0, 0): 1, (39, 7): 1}
    data = to_data(sl.Pattern(states, rule="/2/3"))
    lines = terminal.picture(data, 20, 8).split("\n")
    assert from_braille(lines) == {(0, 0), (39, 7)}
    assert lines[0][1:] == "░" * 19
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert terminal.picture(data, 40, 4).split("\n")[0] == "'" + "+" * 39


def test_the_bulk_and_its_note_count_every_state():
    pattern = sl.Pattern(square(0, 4, 2) | {(10**9, 0): 1, (-(10**9), 0): 4}, rule="LifeHistory")
    text = terminal.picture(to_data(pattern), 80, 24, fit="bulk")
    assert text == "++++\n" * 4 + "2 of 18 cells lie outside the picture"


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("caption", [False, True])
def test_each_state_of_history_has_its_colour(theme, caption):
    size = (12, 9 + 42 * caption)
    image = SOUP.to_image(window=WINDOW, size=size, theme=theme, caption=caption)
    assert set(SOUP.state_counts) == {1, 2, 3, 4, 5, 6}
    assert history_states(image, theme) == dict(SOUP.states)


@pytest.mark.parametrize(("count", "distinct"), [(3, 2), (4, 3), (100, 99), (256, None)])
def test_generations_fade_from_red_to_yellow(count, distinct):
    row = sl.Pattern({(state, 0): state for state in range(count)}, rule=f"/2/{count}")
    image = row.to_image(window=(0, 0, count, 1), cell_size=1)
    empty, live, *ageing = (image.getpixel((x, 0)) for x in range(count))
    assert (empty, live, ageing[-1]) == (WHITE, (0xB9, 0x1C, 0x1C), (0xF7, 0xCE, 0x46))
    assert ageing == sorted(ageing)
    assert live not in ageing
    assert len({live, *ageing}) == distinct or (not distinct and len(set(ageing)) > 100)


@pytest.mark.parametrize("gap", [400, 20_000], ids=["blended", "stretched"])
@pytest.mark.parametrize("rule", ["LifeHistory", "table"])
def test_zoomed_out_each_region_has_the_colour_of_its_state(gap, rule):
    side, tones = gap // 100 + 20, (GREEN, BLUE) if rule != "table" else (PAINTS[1], PAINTS[2])
    states = square(0, side, 1) | square(gap, side, 2)
    pattern = sl.Pattern(states, rule=rainbow() if rule == "table" else rule)
    image = pattern.to_image(size=(300, 40))
    for left, (tone, other) in [(0, tones), (150, tones[::-1])]:
        colours = {colour for _, colour in image.crop((left, 0, left + 150, 40)).getcolors()}
        assert tone in colours
        assert other not in colours


def test_zoomed_out_live_cells_show_on_their_trail():
    states = square(0, 40, 2) | {(x, y): 1 for x in range(0, 40, 2) for y in range(0, 40, 2)}
    image = sl.Pattern(states, rule="LifeHistory").to_image(window=(0, 0, 40, 40), size=10)
    assert math.dist(image.getpixel((5, 5)), GREEN) < math.dist(image.getpixel((5, 5)), BLUE) / 3


def test_a_very_large_image_is_tinted_band_by_band(monkeypatch):
    monkeypatch.setattr(framing, "_MOST_SMOOTHED_PIXELS", 100)
    monkeypatch.setattr(shades, "_BAND", 50)
    stripes = {(x, y): 3 + y // 4 for x in range(64) for y in range(64)}
    image = sl.Pattern(stripes, rule=rainbow()).to_image(window=(0, 0, 64, 64), size=32)
    assert [image.getpixel((9, y)) for y in range(0, 32, 2)] == PAINTS[3:19]


def rainbow():
    return sl.loads(RAINBOW).rule


@pytest.mark.parametrize(
    "options", [{"cell_size": 1}, {"cell_size": 7}, {"cell_size": 20, "caption": True}]
)
def test_all_256_states_of_a_table_have_their_colours(options):
    pattern = sl.Pattern({(s % 16, s // 16): s for s in range(256)}, rule=rainbow())
    image, side = pattern.to_image(window=(0, 0, 16, 16), **options), options["cell_size"]
    middles = [(s % 16 * side + side // 2, s // 16 * side + side // 2) for s in range(256)]
    assert [*map(image.getpixel, middles)] == PAINTS


def test_a_gif_runs_a_table_of_256_states(tmp_path):
    pattern = sl.Pattern({(s, 0): s for s in range(256)}, rule=rainbow())
    pattern.animate(3, window=(0, 0, 256, 1), cell_size=1).save(tmp_path / "a.gif")
    frames = [[f.getpixel((s, 0)) for s in range(256)] for f in gif_frames(tmp_path / "a.gif")]
    assert frames == [[PAINTS[0], PAINTS[state], *PAINTS[2:]] for state in (1, 2, 2)]


def test_a_captioned_gif_keeps_colours_that_are_the_same_grey(tmp_path):
    twins = next((a, b) for a in range(2, 99) for b in range(2, a) if grey(a) == grey(b))
    pattern = sl.Pattern({(0, 0): twins[0], (1, 0): twins[1]}, rule=rainbow())
    pattern.animate(1, caption=True).save(tmp_path / "a.gif")
    assert gif_frames(tmp_path / "a.gif")[0].tobytes() == pattern.to_image(caption=True).tobytes()


def grey(state):
    return Image.new("RGB", (1, 1), PAINTS[state]).convert("L").tobytes()


def test_letters_give_the_states_of_a_table():
    pattern = sl.Pattern({(x, 0): s for x, s in enumerate([1, 9, 0, 10, 35, 36])}, rule=rainbow())
    assert str(pattern) == "19.az#"


def test_an_svg_has_a_path_for_each_state(cli):
    rle = "x = 3, y = 1, rule = LifeHistory\nA2B!"
    cli("render", "-", "--window", "0,0,3,1", "--cell-size", 1, "-o", "a.svg", stdin=rle)
    paths = re.findall(r'fill="(#\w+)" d="(M\d \dh\d)', Path("a.svg").read_text())
    assert paths == [("#ffffff", "M0 0h3"), ("#15803d", "M0 0h1"), ("#b9cdf6", "M1 0h2")]


def test_every_frame_of_a_gif_has_its_states(tmp_path):
    SOUP.animate(4, window=WINDOW, cell_size=1).save(tmp_path / "a.gif")
    expected = [dict(SOUP.advance(n).crop(WINDOW).states) for n in range(4)]
    assert [history_states(frame) for frame in gif_frames(tmp_path / "a.gif")] == expected


def test_a_followed_ship_loops_after_its_period(tmp_path):
    ship = sl.Pattern({(0, 0): 2, (0, 1): 2, (1, 0): 1, (1, 1): 1}, rule="/2/3")
    ship.animate(follow=True).save(tmp_path / "a.gif")
    assert len(gif_frames(tmp_path / "a.gif")) == 1


def test_a_notebook_shows_the_colours():
    [image] = Page(SOUP._repr_html_()).images
    assert {GREEN, BLUE} <= {colour for _, colour in image.convert("RGB").getcolors()}
