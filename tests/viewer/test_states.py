"""The viewer under rules with more than two states."""

from pathlib import Path

import sparselife as sl
from sparselife.rules.families import HISTORY
from sparselife.viewer.playback import filled_at_random
from tests.pictures.reading import PAINTS, RAINBOW, at_origin, from_braille
from tests.states import state_soup
from tests.viewer.test_viewer import watching

SOUP = sl.Pattern(state_soup(12, 9, 7) | {(5, 2): 3}, rule="LifeHistory")
STATE_OF = {
    colour: n for rule in (PAINTS, HISTORY.colours(dark=True)) for n, colour in enumerate(rule) if n
}


def coloured(session):
    """List each character of the canvas with the states that its ink and its paper stand for."""
    canvas = session.pilot.app.canvas
    return [
        (x, y, character, *(STATE_OF.get(c.triplet) for c in (style.color, style.bgcolor)))
        for y in range(canvas.size.height)
        for x, (character, style) in enumerate(
            (character, run.style) for run in canvas.render_line(y) for character in run.text
        )
    ]


def shown(session):
    """Read the states at the zoom where a cell is two characters."""
    cell_at = session.pilot.app.canvas.camera.cell_at
    return {cell_at(x, y): ink for x, y, character, ink, _ in coloured(session) if character == "█"}


@watching(SOUP)
async def test_states_have_their_colours_at_every_zoom(session):
    assert shown(session) == dict(SOUP.states)
    await session.press("n")
    await session.shows("generation 1")
    later = SOUP.advance(1)
    assert shown(session) == dict(later.states)

    await session.press("-")
    halves = {}
    for column, line, character, ink, paper in coloured(session):
        x, y = session.pilot.app.canvas.camera.cell_at(column, line)
        halves[x, y] = ink if character in "▀█" else paper
        halves[x, y + 1] = ink if character in "▄█" else paper
    assert {cell: state for cell, state in halves.items() if state} == dict(later.states)


@watching(
    sl.Pattern(
        {(x, 0): 4 for x in range(8)} | {(0, 8): 1, (1, 9): 2, (5, 9): 3}, rule="LifeHistory"
    )
)
async def test_braille_has_the_colour_of_its_live_cells_or_else_of_the_others(session):
    await session.press("-", "-")
    tones = {state: [[" "] * 80 for _ in range(24)] for state in (1, 3, 4)}
    for x, y, character, ink, _ in coloured(session):
        if character != " ":
            tones[ink][y][x] = character
    assert [len(from_braille(tones[state])) for state in (1, 3)] == [1, 1]
    assert at_origin(from_braille(tones[1]) | from_braille(tones[3])) == {(0, 0), (5, 1)}
    assert at_origin(from_braille(tones[4])) == {(x, 0) for x in range(8)}


@watching(SOUP)
async def test_edits_undo_and_saving_keep_the_other_states(session):
    left, top = session.pilot.app.canvas.camera.cell_at(0, 0)
    cell_in = {state: cell for cell, state in SOUP.states.items()}
    for x, y in (cell_in[4], cell_in[3]):
        await session.click((x - left, y - top))
    edited = dict(SOUP.states) | {cell_in[4]: 1}
    await session.until(lambda: cell_in[3] not in shown(session))
    assert shown(session) == {cell: state for cell, state in edited.items() if cell != cell_in[3]}
    await session.press("u")
    assert shown(session) == edited
    await session.answer("s", "a.rle")
    await session.shows("saved a.rle")
    assert dict(sl.load(Path("a.rle")).states) == edited


def test_a_random_fill_replaces_every_state_in_its_window_only():
    window = sl.Bounds(0, 0, 6, 9)
    filled = filled_at_random(SOUP, window)
    assert set(filled.crop(window).state_counts) == {1}
    assert filled.crop((6, 0, 6, 9)) == SOUP.crop((6, 0, 6, 9))


@watching(sl.Pattern({(s % 16, s // 16): s for s in range(256)}, rule=sl.loads(RAINBOW).rule))
async def test_a_table_runs_in_its_colours_and_outlasts_every_edit(session):
    assert shown(session) == {(s % 16, s // 16): s for s in range(1, 256)}
    assert session.pilot.app.canvas.render_line(0)._segments[0].style.bgcolor.triplet == PAINTS[0]
    await session.press("x", "delete", "d", "enter")
    await session.answer("p", "256")
    await session.shows("no state 256")
    await session.press("escape")
    await session.answer("p", "200")
    await session.press("right", "right", "enter", "down", "enter", "enter", "d", "n")
    await session.shows("generation 1 ", "pen 200")
    assert shown(session) == {(8, 8): 2, (10, 8): 200}
    await session.answer("s", "a.rle")
    await session.shows("saved a.rle")
    assert dict(sl.load("a.rle").advance().states) == shown(session)
