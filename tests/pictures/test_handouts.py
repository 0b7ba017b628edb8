"""Counts, changes and strips, read back from the SVG and then compared with the pixels."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import sparselife as sl
from tests.states import state_soup
from tests.strategies import soup

SVG = "{http://www.w3.org/2000/svg}"
MOORE = {(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)} - {(0, 0)}
HEXAGONAL = MOORE - {(1, -1), (-1, 1)}
VON_NEUMANN = {(0, 1), (1, 0), (0, -1), (-1, 0)}
TABLE = """x = 1, y = 1, rule = Cross
A!
@RULE Cross
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:permute
0,1,0,0,0,2
1,2,0,0,0,0
"""


@pytest.fixture
def marks(cli):
    """The counts, the rings and the crosses that `render` puts in a window."""

    def read(pattern, window):
        def cell(x, y):
            return window[0] + int(float(x)) // 20, window[1] + int(float(y)) // 20

        options = "--counts", "--changes", "--cell-size", 20, "--window", ",".join(map(str, window))
        assert cli("render", "-", *options, "-o", "a.svg", stdin=sl.dumps(pattern)) == (0, "", "")
        root = ElementTree.parse("a.svg").getroot()
        crosses = [path.get("d") for path in root.iter(f"{SVG}path") if path.get("stroke")]
        return (
            {cell(t.get("x"), t.get("y")): int(t.text) for t in root.iter(f"{SVG}text")},
            {cell(ring.get("cx"), ring.get("cy")) for ring in root.iter(f"{SVG}circle")},
            {cell(*cross[1:].partition("L")[0].split()) for cross in crosses},
        )

    return read


def cells_in(x, y, width, height):
    return {(x + i, y + j) for i in range(width) for j in range(height)}


@pytest.mark.parametrize(
    ("rule", "states", "neighbours"),
    [
        ("B3/S23", 2, MOORE),
        ("B2-a/S12", 2, MOORE),
        ("B2/S34H", 2, HEXAGONAL),
        ("B2/S013V", 2, VON_NEUMANN),
        ("345/2/4", 4, MOORE),
        ("LifeHistory", 7, MOORE),
        (TABLE, 3, VON_NEUMANN),
    ],
    ids=lambda value: str(value)[:12],
)
def test_marks_at_the_edge_of_a_window_count_the_cells_beyond_it(marks, rule, states, neighbours):
    rule = sl.loads(rule).rule if rule == TABLE else rule
    cells = state_soup(24, 20, states, corner=(-7, 3))
    pattern = sl.Pattern({c: s for c, s in cells.items() if (c[0] * c[1]) % 3}, rule=rule)
    window, later = (-5, 4, 20, 21), pattern.advance(engine="counter")
    shown = cells_in(*window)
    counts, born, dying = marks(pattern, window)
    assert counts == {
        (x, y): sum((x + i, y + j) in pattern for i, j in neighbours) for x, y in shown
    }
    assert born == (set(later) - set(pattern)) & shown != set()
    assert dying == (set(pattern) - set(later)) & shown != set()


@pytest.mark.parametrize(("grid", "edges"), [("T7,5", "wrap"), ("P7,5", "dead"), ("T2,1", "wrap")])
def test_counts_on_a_grid_are_those_of_its_board(marks, grid, edges):
    width, height = map(int, grid[1:].split(","))
    board = sl.random_board(height, width, seed=3, density=0.7)
    counts, _, _ = marks(sl.from_board(board, rule=f"B3/S23:{grid}"), (-6, -6, 12, 12))
    rows = enumerate(sl.neighbour_counts(board, edges=edges), -(height // 2))
    assert counts == {(x, y): n for y, row in rows for x, n in enumerate(row, -(width // 2))}


@pytest.mark.parametrize("grid", ["T8+3,6", "K8*,6", "K8,6*+1", "C8,6", "S6", "T0,6"])
def test_marks_reach_across_any_joined_edge_to_cells_out_of_view(marks, grid):
    cells, window = soup(6, 6, corner=(-3, -3)), (-4, -3, 3, 6)
    cells |= {(3, y) for y in range(-3, 2)} if "8" in grid else set()
    pattern = sl.Pattern(cells, rule=f"B3/S23:{grid}")
    counts, born, dying = marks(pattern, window)
    for count in set(counts.values()):  # A rule in which just this count gives life finds them.
        found = pattern.replace(rule=f"B{count or 1}/S{count}:{grid}").advance(engine="counter")
        expected = {cell for cell, n in counts.items() if n == count}
        assert not count or set(found.crop(window)) == expected
    assert (set(pattern.crop(window)) | born) - dying == set(pattern.advance().crop(window))


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_in_grey_each_count_and_each_change_has_a_look_of_its_own(marks, theme):
    pattern, window = sl.Pattern(soup(14)), (0, 0, 14, 14)
    counts, born, dying = marks(pattern, window)
    for options, meaning in [
        ({"counts": True}, lambda cell: (cell in pattern, counts[cell])),
        ({"changes": True}, lambda cell: (cell in pattern, cell in born | dying)),
    ]:
        image = pattern.to_image(window=window, cell_size=20, theme=theme, **options)
        is_dark = np.asarray(image.convert("L")).reshape(14, 20, 14, 20)[:, 1:, :, 1:] < 128
        looks = {(meaning((x, y)), is_dark[y, :, x].tobytes()) for x, y in counts}
        assert len(looks) == len(dict(looks)) == len({look for _, look in looks}) >= 4


def test_marked_cells_are_large_enough_to_read_or_refused():
    wide = sl.Pattern([(0, 0), (199, 0)])
    assert wide.to_image(counts=True).size == (204 * 12, 5 * 12)
    with pytest.raises(
        ValueError, match=r"counts need cells of 12 pixels.*200 × 1 cells don't fit"
    ):
        wide.to_image(counts=True, size=800)
    with pytest.raises(ValueError, match="changes need cells of 6 pixels"):
        wide.animate(changes=True, cell_size=5)
    with pytest.raises(sl.LimitError, match="too many to mark"):
        sl.Pattern([(0, 0), (10**9, 0)]).to_image(changes=True)


@pytest.mark.parametrize(("name", "frames", "rows"), [("blinker", 5, 1), ("glider", 13, 3)])
@pytest.mark.parametrize("options", [{}, {"counts": True, "changes": True}])
def test_a_strip_has_every_frame_in_reading_order(tmp_path, name, frames, rows, options):
    start, options = sl.named(name), options | {"window": (-2, -2, 12, 10), "cell_size": 20}
    for file in "a.png", "a.svg":
        start.animate(frames, step=3, **options).save(tmp_path / file)
    texts = ElementTree.parse(tmp_path / "a.svg").iter(f"{SVG}text")
    labels = [text for text in texts if not text.text.isdigit()]
    assert [label.text for label in labels] == [f"generation {3 * n}" for n in range(frames)]
    places = [(int(label.get("y")), int(label.get("x"))) for label in labels]
    assert places == sorted(places)
    assert len(dict(places)) == rows
    with Image.open(tmp_path / "a.png") as strip:
        for number, (y, x) in enumerate(places):
            frame = strip.crop((x - 120, y - 218, x + 120, y - 18))
            assert frame == start.advance(3 * number).to_image(**options)


def test_render_makes_the_strip_of_the_library(cli, tmp_path):
    assert cli("render", "pulsar", "-g", 1, "--frames", 4, "--changes", "-o", "a.png").status == 0
    sl.named("pulsar").advance().animate(4, changes=True).save("b.png")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()


def test_a_strip_that_no_image_can_hold_is_refused(tmp_path):
    with pytest.raises(sl.LimitError, match="too many for a strip"):
        sl.named("blinker").animate(70, size=1000).save(tmp_path / "a.png")
    with pytest.raises(sl.LimitError, match="at most 1,000 frames"):
        sl.named("acorn").animate(10**6).save(tmp_path / "a.png")
