"""The user's work in Chromium: it outlasts a reload, and goes in and out as files."""

import html

import pytest

import sparselife as sl
from tests.player.browser import PlayerPage

GLIDER = sl.named("glider")
GUN = sl.named("gosper-glider-gun")
BLANK = sl.Pattern()
ROW = sl.Pattern([(0, 0), (1, 0), (2, 0)])


def players_in(tab):
    return [PlayerPage(tab, frame) for frame in tab.main_frame.child_frames]


def open_notebook(tab, path, outputs):
    path.write_text(f"<!doctype html><meta charset=utf-8>{outputs}", "utf-8")
    tab.set_viewport_size({"width": 800, "height": 1000})
    tab.goto(path.as_uri())
    return players_in(tab)


def asks_before_leaving(player):
    script = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    return player.frame.evaluate(script)


def test_a_drawing_outlasts_a_reload_and_the_original_is_one_click_away(play, tab):
    player = play(BLANK)
    player.drag((0, 0), (2, 0))
    player.press("n")
    player.settle()
    player.drag((-3, 0), (-3, 0))
    drawn = ROW.advance(1) | sl.Pattern([(-3, 0)])
    player.wait_until("kept")
    assert not asks_before_leaving(player)
    tab.reload()
    player = PlayerPage(tab)
    assert (player.copied(), player.number("generation")) == (drawn, 1)
    player.press("b")
    assert player.copied() == ROW
    player.go_to(5)
    assert player.copied() == drawn.advance(4)

    player.click("Back to the original")
    player.wait_until("original")
    assert player.copied() == BLANK
    player.click("Undo")
    assert player.copied() == drawn.advance(4)
    player.click("Redo")
    player.wait_until("original")
    tab.reload()
    assert PlayerPage(tab).copied() == BLANK


def test_each_page_has_its_own_edits(play, tmp_path):
    first = play(BLANK)
    first.drag((0, 0), (2, 0))
    first.wait_until("kept")
    assert play(BLANK).copied() == BLANK
    GLIDER.play().save(tmp_path / "0.html")
    first.page.goto((tmp_path / "0.html").as_uri())
    assert PlayerPage(first.page).copied() == GLIDER


def test_without_storage_edits_are_unsaved_until_they_are_saved(tab, tmp_path):
    BLANK.play().save(tmp_path / "a.html")
    page = html.escape((tmp_path / "a.html").read_text("utf-8"))
    frame = f'<iframe sandbox="allow-scripts allow-downloads" width=780 height=480 srcdoc="{page}">'
    [player] = open_notebook(tab, tmp_path / "frame.html", f"{frame}</iframe>")
    assert not asks_before_leaving(player)
    player.drag((0, 0), (2, 0))
    player.wait_until("unsaved")
    assert player.text("keeping") == "Unsaved edits"
    assert asks_before_leaving(player)
    assert sl.load(player.saved("Save as RLE", tmp_path)) == ROW
    assert not asks_before_leaving(player)


def test_players_in_a_notebook_keep_apart_and_keep_their_edits(tab, tmp_path):
    output = f"<div tabindex=0>{BLANK.play()._repr_html_()}</div>"
    first, second = open_notebook(tab, tmp_path / "notebook.html", 2 * output)
    first.drag((0, 0), (2, 0))
    first.wait_until("kept")
    second.click("Step")
    second.press("n", "Shift+Enter")
    tab.wait_for_function("document.activeElement === document.querySelectorAll('div')[1]")
    assert (first.number("generation"), second.number("generation")) == (0, 2)
    assert (first.number("population"), second.number("population")) == (3, 0)

    # A frame that is moved, as with its cell, starts afresh.
    tab.evaluate("document.body.prepend(document.querySelector('div'))")
    moved = PlayerPage(tab, tab.query_selector("iframe").content_frame())
    moved.wait_until("kept")
    assert (moved.number("population"), second.number("population")) == (3, 0)


def test_only_a_working_player_hides_its_hint(tab, tmp_path):
    output = GLIDER.play()._repr_html_()
    untrusted = output[output.index("</iframe>") :].removeprefix("</iframe>")
    open_notebook(tab, tmp_path / "notebook.html", f"<div>{output}</div><div>{untrusted}</div>")
    hints = tab.get_by_text("trust the notebook").all()
    assert [hint.is_visible() for hint in hints] == [False, True]


def test_rle_comes_in_by_file_by_paste_by_drop_and_by_text(play, tab, tmp_path):
    player = play(GLIDER)
    GUN.advance(7).save(tmp_path / "gun.rle")
    player.click("Open")
    with tab.expect_file_chooser() as chooser:
        player.click("Choose a file")
    chooser.value.set_files(tmp_path / "gun.rle")
    player.wait_for_message("Opened")
    assert (player.copied(), player.number("generation")) == (GUN.advance(7), 7)
    assert player.text("name") == GUN.name

    brain = sl.random_soup(9, 9, seed=1).replace(rule="/2/3").advance(2)
    player.paste(sl.dumps(brain))
    player.wait_for_message("Opened")
    player.click("Step")
    assert player.copied() == brain.advance(1)

    drop = """() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["3o!"], "row.rle"));
      board.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    tab.evaluate(drop)
    player.wait_for_message("Opened")
    assert (player.copied(), player.text("name")) == (ROW, "row")

    player.press("o")
    tab.get_by_label("Pasted text").fill("x = 3, y = 1, rule = R2,C0,S3,B3\n3o!")
    player.click("Open this text")
    player.wait_for_message("can't run the rule R2")
    player.press("u")
    assert player.copied() == brain.advance(1)
    player.wait_until("kept")
    tab.reload()
    assert PlayerPage(tab).copied() == brain


@pytest.mark.parametrize("rule", ["B3/S23", "LifeHistory:T20,20"])
def test_a_drawing_is_saved_as_rle_and_as_a_page(play, tab, tmp_path, rule):
    name = "</script> & café"
    player = play(sl.Pattern(rule=rule, name=name))
    player.frame.focus("#board")
    player.press("Enter", "ArrowRight", "Enter", "ArrowRight", "Enter", "n")
    drawn = ROW.replace(rule=rule).advance(1)
    saved = sl.load(player.saved("Save as RLE", tmp_path))
    assert (saved, saved.name, saved.generation) == (drawn, name, 1)

    tab.goto(player.saved("Save as a web page", tmp_path).as_uri())
    player = PlayerPage(tab)
    assert (player.text("name"), player.text("keeping")) == (name, "")
    player.click("Step")
    assert player.copied() == drawn.advance(1)
