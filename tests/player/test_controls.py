"""The page in Chromium, driven by mouse, keyboard and touch."""

import re

import pytest

import sparselife as sl
from tests.player.browser import CELL
from tests.strategies import grid_soup

GLIDER = sl.named("glider")
GUN = sl.named("gosper-glider-gun")
INK = {"light": (0x11, 0x18, 0x27), "dark": (0xF0, 0xF6, 0xFC)}


def inked(player, size=CELL, theme="light"):
    """The live cells on the screen, counted from the one in the middle of the board."""
    (x, y), image = player.middle, player.screenshot()
    near = [(i, j) for i in range(-4, 5) for j in range(-3, 4)]
    return {(i, j) for i, j in near if image.getpixel((x + i * size, y + j * size)) == INK[theme]}


def touch(player, *moments):
    """Each moment lists where the fingers are, in cells from the middle of the board."""
    (x, y), session = player.middle, player.page.context.new_cdp_session(player.page)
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
    assert player.text("generation") == "1.000e+30 …000"
    player.press("n")
    assert player.text("generation") == "1.000e+30 …001"
    player.frame.tap("#counts")
    assert player.text("generation") == f"{10**30 + 1:,}"
    player.press("b", "e")
    assert player.text("generation") == "1.000e+30 …000"
    player.click("Go to the origin")
    assert "1 dot" not in player.text("view-note")
    player.go_to("2e30")
    assert player.number("population") == far.advance(10**30).population
    player.click("Copy RLE")
    assert "at most 1,000,000 cells" in player.text("message")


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
    player.drag((0, 0), (2, -1))
    assert inked(player, theme=theme) == set(GLIDER.shift(1, -2))
    player.click("Zoom out")
    player.page.mouse.move(*player.middle)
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
    player.drag((0, 0), (0.1, 0.1))  # This is only a slip of the hand.
    player.press(*"]]]] ")
    player.wait_beyond(200)
    player.press(" ")
    assert player.text("view-note") == ""
    player.go_to(4000)
    assert inked(player) == set(GLIDER.shift(-1, -1))
    player.press("ArrowDown")
    player.go_to("+4")
    assert inked(player) == set(GLIDER.shift(0, -2))
    player.press(" ")
    player.wait_beyond(4200)
    player.press(" ")
    assert player.text("view-note") == "5 cells out of view"
    player.press("r")
    assert inked(player) == set(GLIDER.shift(-1, -1))


def test_a_fast_ship_is_in_view_in_every_frame(play, tab):
    tab.emulate_media(reduced_motion="no-preference")
    try:
        player = play(GLIDER)
        player.press(*"]]]] ")
        notes = tab.evaluate(
            """async () => {
              const notes = new Set();
              while (generation.title < 160) {
                await new Promise(requestAnimationFrame);
                notes.add(document.getElementById("view-note").textContent);
              }
              return [...notes];
            }"""
        )
        player.press(" ")
    finally:
        tab.emulate_media(reduced_motion="reduce")
    assert (player.text("rate"), notes) == ("256/s", [""])


def test_the_theme_is_the_systems_unless_one_is_asked_for(play, tab):
    glider = set(GLIDER.shift(-1, -1))
    player = play(GLIDER)
    tab.emulate_media(color_scheme="dark")
    try:
        player.settle()
        assert inked(player, theme="dark") == glider
        assert inked(play(GLIDER, theme="light")) == glider
    finally:
        tab.emulate_media(color_scheme="light")


def test_dragging_draws_and_erases_and_each_stroke_is_undone(play):
    dot = sl.Pattern([(0, 0)], rule="B3/S23:P7,7")
    player = play(dot)
    player.click("Draw")
    player.drag((-2, 2), (6, 2))
    drawn = dot | sl.Pattern([(x, 2) for x in range(-2, 4)], rule=dot.rule)
    assert player.copied() == drawn
    player.drag((0, 0), (3, 3))
    assert set(player.copied()) == set(drawn) - {(0, 0), (2, 2)}
    player.click("Undo")
    assert player.copied() == drawn
    player.press("Control+z")
    assert player.copied() == dot
    assert player.button("Undo").is_disabled()
    player.press("Control+Shift+Z")
    assert player.copied() == drawn
    player.click("Clear")
    assert player.copied() == sl.Pattern(rule=dot.rule)
    assert player.button("Redo").is_disabled()
    player.press("u")
    assert player.copied() == drawn


def test_an_edit_by_keyboard_stays_in_the_history(play):
    blinker = sl.Pattern([(-1, 0), (0, 0), (1, 0)])
    edited = sl.Pattern([(0, -1), (0, 0), (0, 1), (1, 0)])
    player = play(blinker)
    for keys in "nnn", ["d", "ArrowRight", "Enter", "Shift+Enter"], "nn", "r":
        player.press(*keys)
        player.settle()  # Drawing and resetting act on the generation that is shown.
    assert (player.number("generation"), player.copied()) == (3, edited)
    player.press("r")
    player.wait_for_message("The start is generation 0")
    assert player.copied() == edited
    player.press(*"g0", "Enter")
    assert player.copied() == blinker
    player.press("g", "Escape", "r")
    assert player.copied() == edited
    player.go_to(0)
    player.go_to(9)
    assert player.copied() == edited.advance(6)
    player.press(*"-----", "Enter")
    assert player.text("message") == "Zoom in to draw."


def test_fingers_on_a_phone(play, tab):
    tab.set_viewport_size({"width": 320, "height": 560})
    player = play(GLIDER.replace(name=GUN.name))
    boxes = tab.evaluate(
        """[...document.querySelectorAll(":is(button, input):not(dialog *, #original)")]
           .map((control) => control.getBoundingClientRect().toJSON())"""
    )
    assert len(boxes) == 20
    assert all(0 <= box["left"] <= box["right"] <= 320 and box["bottom"] <= 560 for box in boxes)
    assert all(min(box["width"], box["height"]) >= 44 for box in boxes)
    assert tab.locator("h1").evaluate("(name) => name.scrollWidth <= name.clientWidth")

    touch(player, [(0, 0)], [(1, 1)])
    assert inked(player) == set(GLIDER)
    player.button("Draw").tap()
    touch(player, [(-3, -2)], [(-1, -2)], [(-1, -2), (4, 2)])  # A second finger spares it.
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
    assert len(labels) == 21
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


def test_without_a_clipboard_the_rle_is_shown(play):
    player = play(GUN)
    player.frame.evaluate("Object.defineProperty(navigator, 'clipboard', {value: undefined})")
    player.press("c")
    assert (
        sl.loads(player.frame.get_by_role("textbox", name="RLE", exact=True).input_value()) == GUN
    )
    player.press("n")
    player.click("Close")
    assert player.number("generation") == 0
