import io
import subprocess
import sys

import pytest

import sparselife as sl
from tests.pictures.reading import at_origin, from_braille, from_halves
from tests.strategies import soup


@pytest.fixture(autouse=True)
def _terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")


def printed(pattern):
    lines = str(pattern).split("\n")
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    return lines


def test_a_small_pattern_is_printed_as_plaintext():
    assert str(sl.named("glider").shift(10**40, -7)) == ".O.\n..O\nOOO"
    assert str(sl.Pattern()) == "(empty)"


@pytest.mark.parametrize(
    ("size", "read"), [((80, 45), from_halves), ((81, 9), from_braille), ((160, 92), from_braille)]
)
def test_larger_patterns_get_finer_characters_and_lose_no_cell(size, read):
    cells = soup(*size, corner=(-31, 5))
    assert read(printed(sl.Pattern(cells))) == at_origin(cells)


@pytest.mark.parametrize(("unit", "side"), [(1, "8"), (2**100, "2^103")])
def test_a_pattern_that_does_not_fit_is_scaled_and_says_so(unit, side):
    cells = at_origin(soup(700, 400, density=0.001))
    *lines, caption = printed(sl.Pattern((x * unit - 3, y * unit + 9) for x, y in cells))
    assert caption == f"1 dot = {side} x {side} cells"
    assert from_braille(lines) == {(x // 8, y // 8) for x, y in cells}


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_only_characters_that_standard_output_can_encode_are_used(monkeypatch, encoding):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    cells = at_origin(soup(300, 100, density=0.01))
    *lines, caption = printed(sl.Pattern(cells))
    assert caption == "1 dot = 4 x 4 cells"
    assert from_halves(lines) == {(x // 4, y // 4) for x, y in cells}
    boxed = printed(sl.Pattern([(0, 0)], rule="B3/S23:T3,3"))
    assert "".join(lines + boxed).encode(encoding)


@pytest.mark.parametrize(
    ("grid", "lines"),
    [
        ("T4,3", ["┌────┐", "│....│", "│..O.│", "│....│", "└────┘"]),
        ("T4,0", ["│..O.│"]),
        ("P0,2", ["─", ".", "O", "─"]),
        ("T5000,5000", ["O"]),
    ],
)
def test_a_bounded_grid_has_a_border_unless_the_pattern_would_be_lost_in_it(grid, lines):
    assert printed(sl.Pattern([(0, 0)], rule=f"B3/S23:{grid}")) == lines


def test_run_fits_its_summary_and_picture_in_the_terminal(cli):
    out = cli("run", "acorn", "-g", 400).out.splitlines()
    assert len(out) < 24
    cells = at_origin(sl.named("acorn").advance(400).cells)
    assert out[-1] == "1 dot = 2 x 2 cells"
    assert from_braille(out[out.index("") + 1 :]) == {(x // 2, y // 2) for x, y in cells}


def drawn_by_run(cli, name, generation):
    """The cells in the picture, which must be unscaled and true, and its last line."""
    out = cli("run", name, "-g", generation).out.splitlines()
    assert len(out) < 24
    assert max(map(len, out)) <= 80
    dots, cells = from_braille(out[out.index("") + 1 :]), sl.named(name).advance(generation)
    (first_x, first_y), (_, _, width, height) = min(dots), sl.Pattern(dots).bounds
    corners = [(x - first_x, y - first_y) for x, y in cells]
    assert any(cells.crop((x, y, width, height)).shift(-x, -y).cells == dots for x, y in corners)
    return dots, out[-1]


def test_run_leaves_out_escaped_gliders_and_counts_them(cli):
    dots, caption = drawn_by_run(cli, "r-pentomino", 1103)
    assert (len(dots), caption) == (86, "30 of 116 cells lie outside the picture")


def test_run_shows_scattered_debris_close_up(cli):
    dots, caption = drawn_by_run(cli, "acorn", 5206)
    assert len(dots) > 250
    assert caption == f"{633 - len(dots)} of 633 cells lie outside the picture"


def test_run_scales_down_a_dense_bulk_and_says_both(cli):
    cells = soup(200, 100) | {(5000, 0)}
    out = cli("run", "-", "-g", 0, stdin=sl.dumps(sl.Pattern(cells))).out.splitlines()
    assert out[-1] == f"1 dot = 2 x 2 cells; 1 of {len(cells):,} cells lies outside the picture"


def test_text_pictures_load_no_heavy_library():
    script = (
        "import sys, sparselife as sl; str(sl.Pattern([(0, 0), (999, 9), (2**99, 5)]));"
        "import sparselife.cli.commands.render;"
        "import sparselife.cli.commands.watch;"
        "import sparselife.cli.commands.population;"
        "print(*{'numpy', 'PIL', 'textual', 'matplotlib'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"
