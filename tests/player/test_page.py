"""Making the page, which needs no browser."""

import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import sparselife as sl
from sparselife.pictures.colours import THEMES
from sparselife.player import encoding, page
from tests.strategies import soup

WEB = Path(page.__file__).with_name("web")


@pytest.mark.parametrize(("name", "generations"), [("glider", 0), ("gosper-glider-gun", 10**30)])
def test_a_page_is_under_100_kb(tmp_path, name, generations):
    sl.named(name).advance(generations).play().save(tmp_path / "a.html")
    assert (tmp_path / "a.html").stat().st_size < 100_000


def test_a_notebook_shows_the_page_that_is_saved(tmp_path):
    player = sl.named("glider").replace(name='"><b>&amp; $page').play()
    player.save(str(tmp_path / "a.HTM"))
    [frame] = BeautifulSoup(player._repr_html_(), "html.parser").find_all("iframe")
    assert isinstance(player, sl.Player)
    assert frame["srcdoc"] == (tmp_path / "a.HTM").read_text("utf-8")
    assert frame["sandbox"] == ["allow-scripts", "allow-downloads", "allow-modals"]


def test_another_extension_is_refused_and_its_file_kept(tmp_path):
    (tmp_path / "a.rle").write_text("3o!")
    with pytest.raises(ValueError, match=r"end 'a\.rle' in \.html"):
        sl.named("glider").play().save(tmp_path / "a.rle")
    assert (tmp_path / "a.rle").read_text() == "3o!"


@pytest.mark.parametrize("theme", ["blue", None, ["dark"]])
def test_an_unknown_theme_is_refused(theme):
    with pytest.raises(ValueError, match="choose auto, light or dark"):
        sl.named("glider").play(theme=theme)


def test_themes_are_those_of_pictures():
    css = (WEB / "page.css").read_text("utf-8")
    colours = re.findall(r"--(?:board|sparse|middling|cell): (#\w+)", css)
    assert ("auto", *THEMES) == page.THEMES
    assert colours == [c for theme in THEMES.values() for c in (theme.background, *theme.ramp)]


def test_too_intricate_a_pattern_is_refused(monkeypatch):
    monkeypatch.setattr(encoding, "MAX_NODES", 400)
    sl.Pattern(soup(64) | soup(64, corner=(64, 0))).play()  # Equal squares count once.
    with pytest.raises(sl.LimitError, match="too intricate for the player"):
        sl.Pattern(soup(128)).play()


def test_b0_on_too_long_an_edge_is_refused():
    sl.Pattern(rule="B0/S8:T65536,3").play()
    sl.Pattern(rule="B0/S8:P65537,3").play()
    with pytest.raises(sl.LimitError, match="puts 65,537 there"):
        sl.Pattern(rule="B0/S8:T65537,3").play()


@pytest.mark.parametrize(("grid", "turns"), [("T0,9", 0), ("T9,0", 1)])
def test_too_many_cells_on_an_edge_are_refused(grid, turns):
    line = sl.loads("x = 70000, y = 1\n70000o!")
    line.rotate(turns).replace(rule=f"B3/S23:{grid}").play()
    for edge in (-4, 4):
        with pytest.raises(sl.LimitError, match="puts 70,000 there"):
            line.shift(0, edge).rotate(turns).replace(rule=f"B3/S23:{grid}").play()
