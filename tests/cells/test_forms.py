"""All forms of a set of cells, against Python's own sets."""

import operator
import pickle
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sparselife import LimitError
from sparselife.cells import (
    Bounds,
    PackedCells,
    PlainCells,
    arrays,
    integer_arrays,
    leaf,
    quadtree,
    thresholds,
)
from sparselife.cells.array_tree import ArrayQuadtree
from sparselife.cells.base import difference
from sparselife.cells.scattered import ScatteredCells
from sparselife.support import resources
from tests.strategies import clusters, packed_form, soup

sets = clusters(reach=200, far=[2**70, -(2**40), 2**61 - 5, -(2**63)])
windows = st.builds(Bounds, *[st.integers(-210, 210)] * 2, *[st.integers(0, 300)] * 2)


@pytest.fixture(autouse=True, params=["lists", "arrays"])
def trees(request, monkeypatch):
    """Keep every tree in lists, or every tree in arrays that are handled in tiny batches."""
    monkeypatch.setattr(thresholds, "SETUP_STEPS", 0 if request.param == "arrays" else 10**9)
    monkeypatch.setattr(thresholds, "LEVEL_STEPS", 0)
    monkeypatch.setattr(integer_arrays, "BATCH", 16)
    monkeypatch.setattr(integer_arrays, "FEW_ROWS", 16)
    return request.param


@st.composite
def forms(draw, source=sets):
    """Draw a set, and the same as Cells: plain, scattered, or packed at any alignment."""
    cells = draw(source)
    form = draw(st.sampled_from(["packed", "scattered", "packed", "plain"]))
    if form != "packed":
        return cells, PlainCells(cells) if form == "plain" else ScatteredCells.of(PlainCells(cells))
    dx, dy = (draw(st.integers(-130, 130)) for _ in "xy")
    return cells, packed_form(PlainCells(cells).shift(dx, dy)).shift(-dx, -dy)


@given(forms())
def test_queries(pair):
    expected, cells = pair
    assert cells.to_set() == expected
    assert list(cells) == sorted(expected, key=lambda cell: cell[::-1])
    assert (cells.population, bool(cells)) == (len(expected), bool(expected))
    for x, y in [*expected, (10**30, 0), (-500, -500)]:
        assert ((x, y) in cells, (x + 1, y) in cells) == (
            (x, y) in expected,
            (x + 1, y) in expected,
        )
    if expected:
        xs, ys = zip(*expected, strict=True)
        assert cells.bounds == (min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
    else:
        assert cells.bounds is None


@given(forms(), windows)
def test_transforms(pair, window):
    expected, cells = pair
    left, top, width, height = window
    assert cells.crop(window).to_set() == {
        (x, y) for x, y in expected if left <= x < left + width and top <= y < top + height
    }
    assert cells.flip_x().to_set() == {(-x, y) for x, y in expected}
    assert cells.flip_y().to_set() == {(x, -y) for x, y in expected}
    for turns in range(5):
        assert cells.rotate(turns).to_set() == cells.rotate(turns - 4).to_set() == expected
        expected = {(-y, x) for x, y in expected}


@given(forms(), forms())
def test_set_algebra_and_equality(first, second):
    (a, cells_a), (b, cells_b) = first, second
    for operation in (operator.or_, operator.and_, operator.xor):
        assert cells_a.combine(operation, cells_b).to_set() == operation(a, b)
    assert cells_a.combine(difference, cells_b).to_set() == a - b
    assert (cells_a == cells_b) == (a == b)


@given(forms())
def test_forms_are_equal_and_hash_alike(pair):
    expected, cells = pair
    for same in (
        PlainCells(expected),
        packed_form(PlainCells(expected)),
        ScatteredCells.of(PlainCells(expected)),
        pickle.loads(pickle.dumps(cells)),
    ):
        assert cells == same
        assert hash(cells) == hash(same)


def test_equality_looks_beyond_population_and_bounds():
    corners = {(0, 0), (99, 99)}
    assert packed_form(PlainCells(corners | {(5, 70)})) != PlainCells(corners | {(70, 5)})


@given(forms(), windows)
def test_matrices(pair, window):
    expected, cells = pair
    matrix = arrays.to_matrix(cells, window)
    assert matrix.shape == (window.height, window.width)
    inside = PlainCells(expected).crop(window).to_set()
    assert {(window.x + x, window.y + y) for y, x in np.argwhere(matrix).tolist()} == inside
    assert arrays.from_matrix(matrix, window.x, window.y).to_set() == inside


def dots(height, trees):
    """Put one cell in every leaf of a square 2^height leaves wide."""
    layers = [[quadtree.EMPTY, (1, 1, 1, 1)]] * height
    tree = quadtree.Quadtree([0, leaf.bit(3, 5)], layers)
    return PackedCells(ArrayQuadtree.of(tree) if trees == "arrays" else tree)


def test_a_tree_deeper_than_python_can_recurse_is_never_listed(trees):
    cells, count = dots(505, trees), 2**505
    assert cells.population == cells.tree.leaf_count == count**2
    assert cells.bounds == (3, 5, 64 * count - 63, 64 * count - 63)
    assert list(islice(cells, 2)) == [(3, 5), (67, 5)]
    assert cells.combine(operator.or_, cells.shift(7, 1)).population == 2 * count**2
    assert cells.combine(operator.xor, cells.shift(64, 0)).population == 2 * count
    assert cells.crop(Bounds(4, 0, 2**200, 64)).population == 2**194
    assert hash(cells.rotate(1).rotate(3)) == hash(cells)
    assert pickle.loads(pickle.dumps(cells)) == cells


def test_a_tree_does_not_grow_with_every_operation():
    cells = packed_form(PlainCells({(0, 0)}))
    for _ in range(50):
        cells = cells.combine(operator.or_, cells.shift(1, -1)).crop(Bounds(0, -7, 8, 8))
    assert cells.to_set() == {(i, -i) for i in range(8)}
    assert cells.tree.height <= 2


def test_realigning_too_much_is_refused(monkeypatch, trees):
    cells = packed_form(PlainCells(soup(300, density=0.01)))
    if trees == "lists":
        monkeypatch.setattr(quadtree, "MAX_TREE_NODES", 10)
    else:
        monkeypatch.setattr(quadtree, "_SURELY_FITS", 0)
        monkeypatch.setattr(resources, "default_memory_budget", lambda: 10_000)
    with pytest.raises(LimitError, match="too intricate"):
        cells.combine(operator.or_, cells.shift(1, 1))


@given(forms())
def test_a_tree_keeps_its_invariants_and_gives_python_integers(pair):
    expected, cells = pair
    placed = cells.placed_tree
    tree = placed.square(placed.x - 21, placed.y - 64, placed.tree.height + 1)
    below = list(tree.leaves)
    assert below == [tree.leaves[index] for index in range(len(below))]
    assert [bool(bits) for bits in below] == [index > 0 for index in range(len(below))]
    for layer in map(list, tree.layers):
        assert len(set(below)) == len(below)
        assert {child for quad in layer for child in quad} == set(range(len(below)))
        assert [any(quad) for quad in layer] == [index > 0 for index in range(len(layer))]
        below = layer
    places = {((x - placed.x) // 64, (y - placed.y) // 64) for x, y in expected}
    assert {(column, row) for column, row, _ in placed.tree.placed_leaves()} == places
    assert placed.tree.leaf_count == len(places)
    numbers = [cells.population, *(cells.bounds or ()), *next(iter(cells), ()), placed.x]
    assert {type(number) for number in numbers} == {int}


@pytest.mark.parametrize("columns", [1, 2, 4, 8])
def test_interning_is_exact_even_if_all_hashes_collide(columns, monkeypatch):
    rows = np.random.default_rng(0).integers(0, 2, (60, columns), np.uint32)
    distinct = list(dict.fromkeys([(0,) * columns, *map(tuple, rows.tolist())]))
    for hashes in (integer_arrays._hashes, lambda words, seed: np.zeros(len(words), np.uint64)):
        monkeypatch.setattr(integer_arrays, "_hashes", hashes)
        table, indices = integer_arrays.intern(rows)
        assert list(map(tuple, table.tolist())) == distinct
        assert (table[indices] == rows).all()
