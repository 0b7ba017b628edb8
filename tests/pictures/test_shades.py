from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sparselife.cells import ListedCells
from sparselife.cells.tree import TreeCells
from sparselife.pictures import shades as module
from sparselife.pictures.framing import Viewport
from sparselife.pictures.shades import FULL, LONE, shade
from tests.states import state_soup
from tests.strategies import clusters, soup


def shades(cells, view):
    return list(map(bytes, module.shades(cells, view)))


def counted(cells, view):
    counts = Counter(((x - view.x) >> view.level, (y - view.y) >> view.level) for x, y in cells)
    return [
        bytes(shade(counts[x, y], view.level) for x in range(view.columns))
        for y in range(view.rows)
    ]


def lit(rows):
    return {(x, y) for y, row in enumerate(rows) for x, dot in enumerate(row) if dot}


@pytest.mark.parametrize("level", range(10))
@given(
    cells=clusters(far=(-900, 2000)),
    offset=st.tuples(st.integers(-70, 70), st.integers(-70, 70)),
    corner=st.tuples(*[st.integers(-150, 20) | st.sampled_from([0, -64, -512])] * 2),
    size=st.tuples(st.integers(1, 90), st.integers(1, 90)),
)
def test_every_dot_has_the_shade_of_its_cells(level, cells, offset, corner, size):
    listed, view = ListedCells(cells).shift(*offset), Viewport(*corner, *size, level)
    tree = ListedCells(cells).tree.shift(*offset)
    assert shades(listed, view) == shades(tree, view) == counted(listed.to_set(), view)


@pytest.mark.parametrize("level", range(8))
@pytest.mark.parametrize("fill", [0.3, 1])
def test_counts_of_crowded_dots_do_not_overflow(level, fill):
    cells, view = soup(130, density=fill), Viewport(0, 0, 9, 9, level)
    assert shades(ListedCells(cells).tree, view) == counted(cells, view)


@pytest.mark.parametrize("level", [0, 1, 3, 6, 40, 511])
def test_shades_run_from_empty_through_a_lone_cell_to_full(level):
    assert (shade(0, level), shade(4**level, level)) == (0, FULL)
    assert shade(1, level) == (LONE if level else FULL)


@given(
    cells=st.sets(st.tuples(st.integers(0, 2559), st.integers(0, 1279)), min_size=1, max_size=6),
    corner=st.tuples(st.integers(-600, 600), st.integers(-600, 600)),
)
def test_far_from_a_large_tree_nothing_vanishes_or_strays_beyond_a_dot(monkeypatch, cells, corner):
    monkeypatch.setattr(module, "_SMALL_TREE", 0)
    placed = ListedCells((x + corner[0], y + corner[1]) for x, y in cells)
    rows = shades(placed.tree, Viewport(*corner, 10, 5, 8))
    assert [len(row) for row in rows] == [10] * 5

    def near(cell, dot):
        return all(-128 <= c - 256 * d < 256 + 128 for c, d in zip(cell, dot, strict=True))

    assert all(any(near(cell, dot) for dot in lit(rows)) for cell in cells)
    assert all(any(near(cell, dot) for cell in cells) for dot in lit(rows))


def test_a_diagonal_of_2_to_the_500_cells_shows_at_every_zoom():
    cell, diagonal = ListedCells([(0, 0)]).tree, np.array([[0] * 4, [1, 0, 0, 1]], np.uint32)
    line = TreeCells(cell.leaves, [*cell.nodes, *[diagonal] * 500], 5, 5)
    assert lit(shades(line, Viewport(5, 5, 70, 70, 500))) == {(i, i) for i in range(64)}
    far = 64 * 3**300
    assert lit(shades(line, Viewport(far, far, 80, 80))) == {(5, 5), (69, 69)}


@pytest.mark.parametrize("level", range(8))
def test_the_totals_of_a_dot_are_in_the_ratio_of_its_states(level):
    states = state_soup(70, 50, 256, corner=(-9, 5)) | {(300, 200): 255}
    weights = np.array([(0, 0), *((4080, 16 * state) for state in range(1, 256))], np.uint16)
    view, expected = Viewport(-20, -3, (330 >> level) + 1, (210 >> level) + 1, level), {}
    for (x, y), state in states.items():
        expected.setdefault((y - view.y >> level, x - view.x >> level), []).append(state / 255)
    for cells in ListedCells.from_states(states), ListedCells.from_states(states).tree:
        totals = module.totals(cells, view, weights)
        found = {
            dot: totals[dot][1] / totals[dot][0]
            for dot in zip(*totals[..., 0].nonzero(), strict=True)
        }
        assert found == pytest.approx({dot: sum(s) / len(s) for dot, s in expected.items()})
