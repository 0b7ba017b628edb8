"""The viewer through Textual's pilot. Every test reads what is on the screen."""

import asyncio
import functools
import threading
from pathlib import Path

import pytest
from textual import events

import sparselife as sl
from sparselife.cli.console import describe
from sparselife.pattern import simulate
from sparselife.viewer.app import Viewer
from sparselife.viewer.playback import Playback
from tests.pictures.reading import HOSTILE, at_origin, characters, from_braille, from_halves
from tests.strategies import soup

GLIDER = sl.named("glider")


class Session:
    def __init__(self, pilot):
        self.pilot, self.press = pilot, pilot.press

    @property
    def lines(self):
        return [strip.text for strip in self.pilot.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def canvas(self):
        return self.lines[1 : 1 + self.pilot.app.canvas.size.height]

    @property
    def cells(self):
        """At the zoom where a cell is two characters."""
        return {(x // 2, y) for x, y, character in characters(self.canvas) if character == "█"}

    async def shows(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def until(self, condition):
        for _ in range(1500):
            await self.pilot.pause(0.01)
            if condition():
                return
        pytest.fail(f"the screen never got there:\n{self.text}")

    async def answer(self, key, text):
        await self.press(key)
        self.pilot.app.screen.query_one("Input").value = text
        await self.press("enter")

    async def click(self, cell):
        await self.pilot.click("CellCanvas", (2 * cell[0], cell[1]))

    async def drag(self, start, *way, button=1):
        await self.pilot.mouse_down("CellCanvas", (2 * start[0], start[1]), button=button)
        for x, y in way:
            await self.pilot.hover("CellCanvas", (2 * x, y))
        await self.pilot.mouse_up("CellCanvas", (2 * x, y))
        await self.pilot.pause()

    @property
    def has_quit(self):
        return self.pilot.app.return_code is not None


def watching(pattern, simulate=simulate):
    """Turns an async function of a Session into a test, in an empty folder."""

    def decorate(scenario):
        async def run():
            viewer = Viewer(Playback(pattern, simulate), describe)
            async with viewer.run_test(size=(80, 24), notifications=True) as pilot:
                await Session(pilot).shows("generation")
                await scenario(Session(pilot))

        def test(tmp_path, monkeypatch):
            monkeypatch.chdir(tmp_path)
            # The pilot sleeps this long, twice for each key, to see whether the app is idle.
            monkeypatch.setattr("textual._wait.SLEEP_GRANULARITY", 0.002)
            asyncio.run(run())

        return test

    return decorate


def moved(cells, dx, dy):
    return {(x + dx, y + dy) for x, y in cells}


@watching(GLIDER)
async def test_it_opens_on_the_pattern_with_its_status_and_keys(session):
    assert session.cells == moved(GLIDER, 19, 9)
    assert session.lines[0].split("  ·  ")[:3] == [" glider", "paused", "step 1"]
    assert session.lines[-2].strip() == "generation 0  population 5  zoom 4:1  rule B3/S23"
    assert session.lines[-1].split()[-4:] == ["?", "help", "q", "quit"]
    await session.press("?")
    await session.shows("go to the origin", "undo an edit", "Esc closes")


@watching(GLIDER)
async def test_stepping_speed_and_rewind(session):
    await session.press("n")
    await session.shows("generation 1 ")
    assert session.cells == moved(GLIDER.advance(), 19, 9)
    await session.press("]", "]", "n", "n")
    await session.shows("generation 9 ", "step 4")
    assert session.cells == moved(GLIDER.advance(9), 19, 9)
    await session.press("r", *"[[[")
    await session.shows("generation 0 ", "step 1, 16 a second")
    assert session.cells == moved(GLIDER, 19, 9)


@watching(GLIDER.replace(generation=3))
async def test_stepping_back_stops_at_the_start(session):
    await session.answer("g", "10")
    await session.shows("generation 10 ")
    await session.press("b", "b")
    await session.shows("generation 8 ")
    assert at_origin(session.cells) == at_origin(GLIDER.advance(5))
    await session.press("]", "]", "b", "b")
    await session.shows("generation 3 ")
    await session.press("b")
    await session.shows("the pattern starts at generation 3")


@watching(sl.Pattern())
async def test_keys_draw_and_erase_at_a_cursor(session):
    await session.press("-", "-", "d")
    await session.shows("drawing at 0, 0", "zoom 4:1")
    assert session.canvas[10][40:42] == "[]"
    await session.press("enter", *["right", "enter"] * 3, "enter", "up")
    await session.shows("drawing at 3, -1", "generation 0  population 3 ")
    assert session.cells == {(17, 11), (18, 11), (19, 11)}
    await session.press("escape", "enter")
    await session.shows("generation 1 ")
    assert session.cells == {(18, 10), (18, 11), (18, 12)}
    await session.press("b")
    await session.shows("generation 0  population 3 ")


@watching(GLIDER)
async def test_playing_follows_the_glider_and_pausing_shows_a_true_generation(session):
    def generation():
        return int(session.lines[-2].split()[1].replace(",", ""))

    await session.press(*"]]]]", "space")
    await session.until(lambda: generation() > 200)
    await session.press("space")
    await session.shows("paused")
    paused_at = generation()
    await session.pilot.pause(0.1)
    assert generation() == paused_at
    assert at_origin(session.cells) == at_origin(GLIDER.advance(paused_at))


@watching(sl.Pattern(soup(17, 15)))
async def test_each_zoom_shows_the_same_cells(session):
    cells = soup(17, 15)
    assert at_origin(session.cells) == cells
    await session.press("-")
    await session.shows("zoom 2:1")
    assert at_origin(from_halves(session.canvas)) == cells
    await session.press("-")
    await session.shows("zoom 1:1")
    assert at_origin(from_braille(session.canvas)) == cells
    await session.press("-", "-")
    await session.shows("zoom 1:4")
    assert at_origin(from_braille(session.canvas)) == {(x // 4, y // 4) for x, y in cells}
    await session.press("f", "+")
    await session.shows("zoom 8:1")
    large = {(x // 2, y // 2) for x, y in session.cells}
    assert large == {(x + 2, y - 2) for x, y in cells if 2 <= y < 13}


@watching(GLIDER)
async def test_keys_and_dragging_pan_and_the_wheel_zooms_at_the_pointer(session):
    await session.press("right", "up")
    await session.until(lambda: "following" not in session.text)
    assert session.cells == moved(GLIDER, 14, 11)
    await session.drag((5, 5), (8, 3), button=3)
    assert session.cells == moved(GLIDER, 17, 9)
    wheel = events.MouseScrollDown(None, 34, 10, 0, 0, 0, shift=False, meta=False, ctrl=False)
    session.pilot.app.post_message(wheel)
    await session.shows("zoom 2:1")
    assert from_halves(session.canvas) == moved(GLIDER, 34, 18)


@watching(sl.named("gosper-glider-gun"))
async def test_going_far_ahead_and_back(session):
    await session.answer("g", "soon")
    await session.shows("'soon' is not a whole number")
    await session.press("escape")
    await session.answer("g", "3e30")
    await session.shows("generation 3.000e+30", "population 5.000e+29", "zoom 1:2^")
    assert len(from_braille(session.canvas)) > 30
    await session.answer("g", "30")
    await session.shows("generation 30 ", "population 41")
    await session.answer("g", "+30")
    await session.shows("generation 60 ", "population 46")


@watching(GLIDER.replace(generation=50))
async def test_there_is_no_going_before_the_start(session):
    await session.answer("g", "49")
    await session.shows("the pattern starts at generation 50")


@watching(sl.Pattern())
async def test_clicks_edit_and_the_edits_stay_in_the_history(session):
    await session.press("n", "n")
    await session.shows("generation 2 ")
    row = {(5, 4), (6, 4), (7, 4)}
    for cell in (*row, (9, 9), (9, 9)):
        await session.click(cell)
    await session.shows("population 3")
    assert session.cells == row
    await session.press("n", "r")
    await session.shows("generation 2 ")
    assert session.cells == row
    await session.press("r")
    await session.shows("generation 0 ", "population 0")
    await session.answer("g", "5")
    await session.shows("generation 5 ")
    assert session.cells == {(6, 3), (6, 4), (6, 5)}
    await session.press("-")
    await session.click((1, 1))
    await session.shows("zoom in with +", "population 3")


@watching(sl.Pattern([(0, 0)], rule="B3/S23:T4,2"))
async def test_a_grid_shows_its_edge_and_takes_no_cell_beyond_it(session):
    drawn = [line.strip() for line in session.canvas if line.strip()]
    assert drawn == ["┌────────┐", "│· · · · │", "│· · ██· │", "└────────┘"]
    await session.click((1, 1))
    await session.shows("is outside the grid", "population 1")


@watching(sl.Pattern())
async def test_a_drag_draws_or_erases_a_line_and_is_undone_whole(session):
    await session.shows("drag to draw")
    corner = {(x, 4) for x in range(3, 10)} | {(9, 5), (9, 6)}
    await session.drag((3, 4), (9, 4), (9, 6))
    assert session.cells == corner
    await session.drag((5, 4), (7, 4), (7, 2))
    assert session.cells == corner - {(5, 4), (6, 4), (7, 4)}
    await session.press("n", "u")
    await session.shows("generation 0  population 9 ")
    assert session.cells == corner
    await session.press("delete")
    await session.shows("population 0")
    await session.press("u")
    await session.shows("population 9")
    await session.press("u", "u")
    await session.shows("population 0", "no edit to undo")


@watching(GLIDER)
async def test_undo_brings_back_the_later_edits_that_an_edit_replaced(session):
    await session.press("n")
    await session.shows("generation 1 ")
    await session.click((2, 2))
    await session.press("r")
    await session.shows("generation 0 ")
    await session.press("delete")
    await session.shows("replaces your edits at later generations")
    await session.press("u", "n")
    await session.shows("generation 1  population 6")


@watching(sl.Pattern(rule="B3/S23:T12,60"))
async def test_a_random_fill_and_a_drag_stay_on_the_grid_and_the_screen(session):
    await session.press("+", "+", "o", "x")
    await session.until(lambda: session.cells)
    soup = session.pilot.app.playback.pattern
    assert soup.crop((-6, -10, 12, 21)) == soup
    assert 60 < soup.population < 192
    await session.press("u")
    await session.drag((24, 3), (30, 3))
    await session.shows("population 2 ")
    await session.press(*["right"] * 6, "x")
    await session.shows("the grid is out of view", "2 outside")


@watching(GLIDER)
async def test_quitting_asks_only_while_an_edit_is_unsaved(session):
    await session.click((2, 2))
    await session.press("q")
    await session.shows("lose the edits")
    await session.press("escape", "ctrl+c")
    await session.shows("lose the edits")
    await session.press("s", "enter")
    await session.shows("saved glider.gen0.rle")
    assert sl.load("glider.gen0.rle").population == 6
    await session.click((4, 2))
    await session.press("q")
    await session.shows("lose the edits")
    await session.press("n", "u")
    assert not session.has_quit
    await session.press("q")
    assert session.has_quit


@watching(GLIDER)
async def test_edits_can_be_given_up(session):
    await session.press("x", "q")
    assert not session.has_quit
    await session.press("y")
    assert session.has_quit


@watching(sl.named("r-pentomino").advance(1103))
async def test_it_fits_the_bulk_and_then_all_and_returns_to_the_origin(session):
    await session.shows("30 outside", "zoom 1:1")
    assert len(from_braille(session.canvas)) == 116 - 30
    await session.press("f")
    await session.until(lambda: "outside" not in session.text and "zoom 1:8" in session.text)
    await session.press("right", "o")
    await session.shows("zoom 1:1")
    in_view = sl.named("r-pentomino").advance(1103).crop((-80, -42, 160, 84))
    assert from_braille(session.canvas) == moved(in_view, 80, 42)


@watching(sl.named("gosper-glider-gun"))
async def test_the_camera_stays_with_a_gun(session):
    for generation in 10, 30, 3000:
        await session.answer("g", str(generation))
        await session.shows(f"generation {generation:,} ")
    await session.shows("outside", "zoom 4:1")
    gun = sl.named("gosper-glider-gun").cells
    assert at_origin(session.cells) > gun


@watching(GLIDER)
async def test_saving_asks_before_it_replaces_a_file(session):
    await session.press("n")
    await session.shows("generation 1 ")
    await session.press("s", "enter")
    await session.shows("saved glider.gen1.rle")
    saved = sl.load("glider.gen1.rle")
    assert (saved, saved.generation) == (GLIDER.advance(), 1)

    Path("old.rle").write_text("precious")
    await session.answer("s", "old.rle")
    await session.shows("old.rle exists")
    await session.press("escape")
    await session.answer("s", "old.rle")
    await session.shows("old.rle exists")
    assert Path("old.rle").read_text() == "precious"
    await session.press("enter")
    await session.shows("saved old.rle")
    assert sl.load("old.rle") == saved


@watching(sl.Pattern([(0, 0), (10**20, 10**20)]))
async def test_a_save_that_can_not_work_says_so(session):
    await session.answer("s", "nowhere/a.rle")
    await session.shows("No such folder")
    await session.press("escape")
    await session.answer("s", "a.cells")
    await session.shows("a.cells was not written")
    assert not list(Path().iterdir())


@watching(GLIDER)
async def test_a_resize_fits_the_pattern_again(session):
    for size in (1, 1), (9, 5), (120, 33):
        await session.pilot.resize_terminal(*size)
    await session.until(lambda: session.cells == moved(GLIDER, 29, 14))


@watching(GLIDER.replace(name=HOSTILE[:24]))
async def test_a_name_stays_text(session):
    assert session.lines[0].startswith(" [bold]x[/y] \\x1b[31m<script  ·")
    await session.answer("s", "[b]\x1b[/x].rle")
    await session.shows("[b]\\x1b[: No such folder")


@watching(GLIDER, functools.partial(simulate, engine="counter", max_memory=1))
async def test_an_engines_error_pauses_and_is_shown(session):
    await session.press("space")
    await session.shows("paused", "the counter engine needs more")


_engine_may_start = threading.Event()


def _slow_to_start(pattern):
    _engine_may_start.wait()
    return simulate(pattern)


@watching(GLIDER, _slow_to_start)
async def test_keys_and_edits_answer_while_the_engine_is_busy(session):
    await session.press("n", "right")
    await session.shows("going to 1")
    assert session.cells == moved(GLIDER, 14, 9)
    await session.click((15, 9))
    await session.shows("population 4", "paused")
    await session.press("n")
    _engine_may_start.set()
    await session.shows("generation 1 ")
    assert session.cells == moved(sl.Pattern(GLIDER.cells - {(1, 0)}).advance(), 14, 9)
