"""Pictures of patterns that have more than two states."""

import io
import re
import sys

import pytest

import sparselife as sl
from sparselife.pattern import to_data
from sparselife.pictures import svg, terminal
from sparselife.pictures.sizing import Style, sizing_of_still
from sparselife.pictures.states import state_colours
from sparselife.pictures.themes import THEMES
from sparselife.rules.families import HISTORY
from tests.pictures.reading import WHITE, Page, from_braille, gif_frames
from tests.states import state_soup

SOUP = sl.Pattern(state_soup(12, 9, 7, corner=(-5, 3)) | {(0, 5): 3}, rule="LifeHistory")
WINDOW = (-5, 3, 12, 9)
GREEN, BLUE = (0x15, 0x80, 0x3D), (0xB9, 0xCD, 0xF6)


def history_states(image, theme="light"):
    """Read the states in WINDOW from an image with a pixel for each cell."""
    colours = [f"#{colour.hex()}" for colour in state_colours(HISTORY, THEMES[theme])]
    found = {
        (x - 5, y + 3): colours.index(f"#{bytes(image.getpixel((x, y))).hex()}")
        for x in range(12)
        for y in range(9)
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


@pytest.mark.parametrize("theme", THEMES)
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


@pytest.mark.parametrize("gap", [400, 30_000], ids=["blended", "stretched"])
def test_zoomed_out_there_are_two_tones(gap):
    side = gap // 100 + 20
    pattern = sl.Pattern(square(0, side, 3) | square(gap, side, 4), rule="LifeHistory")
    image = pattern.to_image(size=(300, 40))
    for left, tone, other in [(0, GREEN, BLUE), (150, BLUE, GREEN)]:
        colours = {colour for _, colour in image.crop((left, 0, left + 150, 40)).getcolors()}
        assert tone in colours
        assert other not in colours


def test_an_svg_has_a_path_for_each_state():
    data = to_data(sl.Pattern({(0, 0): 1, (1, 0): 2, (2, 0): 2}, rule="LifeHistory"))
    style = Style(window=sl.Bounds(0, 0, 3, 1), cell_size=1)
    text = svg.svg(data, sizing_of_still(data.cells, None, style)).decode()
    paths = re.findall(r'fill="(#\w+)" d="(M\d \dh\d)', text)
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
