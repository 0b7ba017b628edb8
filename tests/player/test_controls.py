"""The page in Chromium, driven by mouse, keyboard and touch."""

import io
import re

import pytest
from PIL import Image

import sparselife as sl
from tests.player.browser import PlayerPage
from tests.strategies import grid_soup

GLIDER = sl.named("glider")
GUN = sl.named("gosper-glider-gun")
CELL = 24  # pixels, when a small pattern is fitted
INK = {"light": (0x11, 0x18, 0x27), "dark": (0xF0, 0xF6, 0xFC)}


def middle(player):
    box = player.frame.locator("#board").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def inked(player, size=CELL, theme="light"):
    """The live cells on the screen, counted from the one in the middle of the board."""
    player.settle()
    x, y = middle(player)
    image = Image.open(io.BytesIO(player.page.screenshot())).convert("RGB")
    near = [(i, j) for i in range(-4, 5) for j in range(-3, 4)]
    return {(i, j) for i, j in near if image.getpixel((x + i * size, y + j * size)) == INK[theme]}


def drag(player, start, end):
    """Both points are in cells of the usual size from the middle of the board."""
    (x, y), mouse = middle(player), player.page.mouse
    mouse.move(x + start[0] * CELL, y + start[1] * CELL)
    mouse.down()
    mouse.move(x + end[0] * CELL, y + end[1] * CELL)
    mouse.up()


def touch(player, *moments):
    """Each moment lists where the fingers are, in cells from the middle of the board."""
    (x, y), session = middle(player), player.page.context.new_cdp_session(player.page)
    fingers = 0
    for moment in [*moments, []]:
        kind = "touchStart" if len(moment) > fingers else "touchMove" if moment else "touchEnd"
        points = [
            {"x": x + i * CELL, "y": y + j * CELL, "id": n} for n, (i, j) in enumerate(moment)
        ]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        fingers = len(moment)
        player.settle()


def test_buttons_step_play_pause_and_reset(play):
    player = play(GUN)
    assert (player.text("name"), player.text("rule")) == ("Gosper glider gun", "B3/S23")
    player.click("Step", "Step", "Step back")
    assert (player.number("generation"), player.number("population")) == (1, 39)
    player.click("Play")
    player.wait_beyond(4)
    player.click("Pause")
    paused = player.copied()
    assert paused.generation == player.number("generation") >= 5
    assert paused == GUN.advance(paused.generation)
    player.click("Reset")
    assert player.copied() == GUN


def test_keys_step_change_speed_and_go_to(play):
    player = play(GUN)
    player.press(*"nnnb")
    assert player.number("generation") == 2
    player.press(*"g+98", "Enter")
    assert player.number("generation") == 100
    player.press(*"]]]]]]]]]", "[", " ")
    player.wait_beyond(100)
    player.press(" ")
    assert player.text("rate") == "4.1K/s"
    assert (player.number("generation") - 100) % 64 == 0
    assert player.copied() == GUN.advance(player.number("generation"))


def test_going_back_and_forth_on_a_grid(play):
    start = sl.Pattern(grid_soup(20, 14, 3), rule="B36/S23:K20*,14", generation=10)
    player = play(start)
    for generation in (60, 25):
        player.go_to(generation)
        assert player.copied() == start.advance(generation - 10)
    for text, message in [("9", "starts at generation 10"), ("soon", "Type a whole number")]:
        player.go_to(text)
        assert message in player.text("message")
        assert player.number("generation") == 25
        assert player.frame.evaluate("document.activeElement.value") == text


def test_the_gun_at_10_to_the_30(play):
    far = GUN.advance(10**30)
    player = play(far)
    assert player.number("population") == far.population
    assert player.text("generation") == "1.000e+30"
    player.go_to("2e30")
    assert player.number("population") == far.advance(10**30).population
    player.click("Copy RLE")
    assert "at most 1,000,000 live cells" in player.text("message")


def test_an_endless_jump_can_be_stopped(play):
    start = sl.Pattern(grid_soup(32, 32, 1), rule="B34/S34:T32,32")
    player = play(start)
    player.go_to("1e30")
    player.wait_beyond(0)
    player.click("Pause")
    assert player.copied() == start.advance(player.number("generation"))


@pytest.mark.parametrize(("theme", "distance"), [("light", 0), ("dark", -(10**40))])
def test_the_picture_is_the_cells_as_they_are_panned_and_zoomed(play, theme, distance):
    player = play(GLIDER.shift(distance, distance), theme=theme)
    assert inked(player, theme=theme) == set(GLIDER.shift(-1, -1))
    drag(player, (0, 0), (2, -1))
    assert inked(player, theme=theme) == set(GLIDER.shift(1, -2))
    player.click("Zoom out")
    player.page.mouse.move(*middle(player))
    player.page.mouse.wheel(0, 240)
    player.settle()
    player.press("t")
    other = "dark" if theme == "light" else "light"
    assert inked(player, CELL // 4, other) == set(GLIDER.shift(1, -2))
    player.press("f", "ArrowRight")
    assert inked(player, theme=other) == set(GLIDER.shift(-3, -1))


def test_fit_takes_the_bulk_and_then_everything(play):
    player = play(sl.named("acorn"))
    player.go_to("1e9")
    assert player.text("view-note") == "65 cells out of view"  # thirteen gliders
    player.click("Fit")
    assert player.text("view-note").startswith("1 dot is 2^")


def test_the_view_follows_a_spaceship_until_it_is_moved(play):
    player = play(GLIDER)
    player.go_to(4000)
    assert inked(player) == set(GLIDER.shift(-1, -1))
    player.press("ArrowUp")
    player.go_to(8000)
    assert player.text("view-note") == "5 cells out of view"


def test_dragging_draws_and_erases_and_each_stroke_is_undone(play):
    dot = sl.Pattern([(0, 0)], rule="B3/S23:P7,7")
    player = play(dot)
    player.click("Draw")
    drag(player, (-2, 2), (6, 2))
    drawn = dot | sl.Pattern([(x, 2) for x in range(-2, 4)], rule=dot.rule)
    assert player.copied() == drawn
    drag(player, (0, 0), (3, 3))
    assert set(player.copied()) == set(drawn) - {(0, 0), (2, 2)}
    player.click("Undo")
    assert player.copied() == drawn
    player.press("Control+z")
    assert player.copied() == dot
    assert player.button("Undo").is_disabled()


def test_an_edit_by_keyboard_stays_in_the_history(play):
    blinker = sl.Pattern([(-1, 0), (0, 0), (1, 0)])
    edited = sl.Pattern([(0, -1), (0, 0), (0, 1), (1, 0)])
    player = play(blinker)
    for keys in "nnn", ["d", "ArrowRight", "Enter"], "nn", "r":
        player.press(*keys)
        player.settle()  # Drawing and resetting act on the generation that is shown.
    assert (player.number("generation"), player.copied()) == (3, edited)
    player.press("r")
    assert player.copied() == blinker
    player.go_to(9)
    assert player.copied() == edited.advance(6)
    player.press(*"-----", "Enter")
    assert player.text("message") == "Zoom in to draw."


def test_fingers_on_a_phone(play, tab):
    tab.set_viewport_size({"width": 320, "height": 560})
    player = play(GLIDER)
    boxes = tab.evaluate(
        """[...document.querySelectorAll("body > :not(dialog) :is(button, input)")]
           .map((control) => control.getBoundingClientRect().toJSON())"""
    )
    assert len(boxes) == 15
    assert all(0 <= box["left"] <= box["right"] <= 320 and box["bottom"] <= 560 for box in boxes)
    assert all(min(box["width"], box["height"]) >= 36 for box in boxes)

    touch(player, [(0, 0)], [(1, 1)])
    assert inked(player) == set(GLIDER)
    player.button("Draw").tap()
    touch(player, [(-3, -2)], [(-1, -2)])
    drawn = GLIDER | sl.Pattern([(-3, -2), (-2, -2), (-1, -2)])
    touch(player, [(-4, 0)], [(-4, 0), (4, 0)], [(-2, 0), (2, 0)])
    assert player.copied() == drawn
    assert inked(player, CELL // 2) == set(drawn)


def test_a_tap_counts_right_after_a_quick_swipe(play, monkeypatch):
    player = play(GLIDER)
    monkeypatch.setattr(player, "settle", lambda: None)
    touch(player, [(0, 0)], [(1, 1)])
    player.button("Step").tap()
    monkeypatch.undo()
    assert player.number("generation") == 1


def test_every_control_has_a_label(play):
    tree = play(GLIDER).frame.locator("body").aria_snapshot()
    labels = re.findall(r'- (?:button|slider|textbox|application)( "[^"]+")?', tree)
    assert len(labels) == 16
    assert all(labels)


def test_names_and_comments_stay_text(play):
    name = "</script><img src=x onerror=alert(1)> $script &amp; café"
    comments = ["<!--<script>", "one\n3o!", "\u202e\x1b[31m"]
    player = play(GLIDER.replace(name=name, comments=comments))
    shown = ("<!--<script>", "one", "3o!", r"\u202e\x1b[31m")
    assert player.text("name") == player.page.title() == name
    assert player.text("comments") == "\n".join(shown)
    copied = player.copied()
    assert (copied, copied.name, copied.comments) == (GLIDER, name, shown)


def test_players_in_one_notebook_keep_apart(tab, tmp_path):
    outputs = GLIDER.play()._repr_html_() + GUN.play(theme="dark")._repr_html_()
    (tmp_path / "notebook.html").write_text(
        f"<!doctype html><meta charset=utf-8>{outputs}", "utf-8"
    )
    tab.set_viewport_size({"width": 800, "height": 1000})
    tab.goto((tmp_path / "notebook.html").as_uri())
    first, second = (PlayerPage(tab, frame) for frame in tab.main_frame.child_frames)
    first.click("Step")
    second.click("Step")
    second.press("n", "n")
    assert (first.number("generation"), second.number("generation")) == (1, 3)
    assert not tab.get_by_text("trust the notebook").first.is_visible()


def test_without_a_clipboard_the_rle_is_shown(play):
    player = play(GUN)
    player.frame.evaluate("Object.defineProperty(navigator, 'clipboard', {value: undefined})")
    player.press("c")
    assert sl.loads(player.frame.get_by_role("textbox", name="RLE").input_value()) == GUN
    player.press("n")
    player.click("Close")
    assert player.number("generation") == 0
