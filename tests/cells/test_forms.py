"""All forms of cells, against Python's own dicts and sets."""

import operator
import pickle
import random
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sparselife import LimitError
from sparselife.cells import Bounds, ListedCells, arrays, integer_arrays, tree
from sparselife.cells.geometry import FLIP_X, FLIP_Y, QUARTER_TURNS
from sparselife.cells.scattered import ScatteredCells
from sparselife.support import resources
from tests.strategies import clusters, soup

sets = clusters(reach=200, far=[2**70, -(2**40), 2**61 - 5, -(2**63)])
windows = st.builds(Bounds, *[st.integers(-210, 210)] * 2, *[st.integers(0, 300)] * 2)


@pytest.fixture(autouse=True)
def tiny_batches(monkeypatch):
    monkeypatch.setattr(integer_arrays, "BATCH", 64)
    monkeypatch.setattr(integer_arrays, "FEW_ROWS", 16)


@st.composite
def forms(draw):
    """Draw cells with states, and the same as Cells: listed, scattered, or a tree at any place."""
    highest, chance = draw(st.sampled_from([1, 1, 2, 6, 255])), random.Random(0)
    states = {cell: chance.randint(1, highest) for cell in sorted(draw(sets))}
    cells = ListedCells.from_states(states)
    form = draw(st.sampled_from(["tree", "scattered", "tree", "listed"]))
    if form != "tree":
        return states, cells if form == "listed" else ScatteredCells.of(cells)
    dx, dy = (draw(st.integers(-130, 130)) for _ in "xy")
    return states, cells.shift(dx, dy).tree.shift(-dx, -dy)


@given(forms())
def test_queries(pair):
    expected, cells = pair
    assert (cells.to_states(), cells.to_set()) == (expected, expected.keys())
    assert list(cells) == sorted(expected, key=lambda cell: cell[::-1])
    assert (cells.population, bool(cells)) == (len(expected), bool(expected))
    assert list(cells.state_counts.items()) == sorted(Counter(expected.values()).items())
    for x, y in [*expected, (10**30, 0), (-500, -500)]:
        assert cells.state_of((x, y)) == expected.get((x, y), 0)
        assert ((x + 1, y) in cells) == ((x + 1, y) in expected)
    if expected:
        xs, ys = zip(*expected, strict=True)
        assert cells.bounds == (min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
    else:
        assert cells.bounds is None


@given(forms(), windows)
def test_transforms(pair, window):
    expected, cells = pair
    assert cells.crop(window).to_states() == {c: s for c, s in expected.items() if window.holds(c)}
    assert cells.transformed(FLIP_X).to_states() == {(-x, y): s for (x, y), s in expected.items()}
    assert cells.transformed(FLIP_Y).to_states() == {(x, -y): s for (x, y), s in expected.items()}
    for turn in QUARTER_TURNS:
        assert cells.transformed(turn).to_states() == expected
        expected = {(-y, x): state for (x, y), state in expected.items()}


@given(forms(), st.sets(st.integers(1, 7) | st.integers(1, 255)), st.integers(1, 255))
def test_choosing_and_painting_states(pair, wanted, paint):
    expected, cells = pair
    assert cells.where(wanted).to_states() == {c: 1 for c, s in expected.items() if s in wanted}
    assert cells.painted(paint).to_states() == dict.fromkeys(expected, paint)


@given(forms(), forms())
def test_set_algebra_and_equality(first, second):
    (a, cells_a), (b, cells_b) = first, second
    for operation, states in [
        (operator.or_, a | b),
        (operator.and_, a),
        (operator.sub, a),
        (operator.xor, a | b),
    ]:
        expected = {cell: states[cell] for cell in operation(a.keys(), b.keys())}
        assert operation(cells_a, cells_b).to_states() == expected
    assert (cells_a == cells_b) == (a == b)


@given(forms())
def test_forms_are_equal_and_hash_alike(pair):
    expected, cells = pair
    listed = ListedCells.from_states(expected)
    for same in listed, listed.tree, ScatteredCells.of(listed), pickle.loads(pickle.dumps(cells)):
        assert cells == same
        assert hash(cells) == hash(same)


def test_equality_looks_beyond_population_and_bounds():
    corners = {(0, 0): 1, (99, 99): 1}
    one = ListedCells.from_states(corners | {(5, 70): 1}).tree
    assert one != ListedCells.from_states(corners | {(70, 5): 1})
    assert one != ListedCells.from_states(corners | {(5, 70): 3})


@given(forms(), windows)
def test_matrices(pair, window):
    expected, cells = pair
    matrix = arrays.to_matrix(cells, window)
    assert matrix.shape == (window.height, window.width)
    inside = {cell: state for cell, state in expected.items() if window.holds(cell)}
    filled = np.argwhere(matrix).tolist()
    assert {(window.x + x, window.y + y): matrix[y, x] for y, x in filled} == inside
    assert arrays.from_matrix(matrix, window.x, window.y).to_set() == inside.keys()


def dots(height):
    """Put one cell in every patch of a square 2^height patches wide."""
    patch = ListedCells([(3, 5)]).tree
    full = np.array([[0] * 4, [1] * 4], np.uint32)
    return tree.TreeCells(patch.leaves, [*patch.nodes, *[full] * height])


def test_a_tree_deeper_than_python_can_recurse_is_never_listed():
    cells, count = dots(505), 2**505
    assert cells.population == cells.patch_count == count**2
    assert cells.bounds == (3, 5, 64 * count - 63, 64 * count - 63)
    assert list(islice(cells, 2)) == [(3, 5), (67, 5)]
    assert (cells | cells.shift(7, 1)).population == 2 * count**2
    assert (cells ^ cells.shift(64, 0)).population == 2 * count
    assert cells.crop(Bounds(4, 0, 2**200, 64)).population == 2**194
    assert hash(cells.transformed(QUARTER_TURNS[1]).transformed(QUARTER_TURNS[3])) == hash(cells)
    assert cells.painted(5).state_counts == {5: count**2}
    assert pickle.loads(pickle.dumps(cells)) == cells


def test_listing_a_wide_and_sparse_tree_opens_each_square_once(monkeypatch):
    chance, pops = random.Random(0), Counter()
    cells = {(chance.randrange(2**40), chance.randrange(10**6)) for _ in range(500)}
    wide, pop = ListedCells(cells).tree, tree.heapq.heappop
    monkeypatch.setattr(tree.heapq, "heappop", lambda heap: pops.update("x") or pop(heap))
    assert list(wide) == sorted(cells, key=lambda cell: cell[::-1])
    assert pops["x"] <= len(cells) * wide.level


def test_a_tree_does_not_grow_with_every_operation():
    cells = ListedCells({(0, 0)}).tree
    for _ in range(50):
        cells = (cells | cells.shift(1, -1)).crop(Bounds(0, -7, 8, 8))
    assert cells.to_set() == {(i, -i) for i in range(8)}
    assert cells.tree.level <= 8


def test_realigning_too_much_is_refused(monkeypatch):
    cells = ListedCells(soup(300, density=0.01)).tree
    monkeypatch.setattr(tree, "_SURELY_FITS", 0)
    monkeypatch.setattr(resources, "default_memory_budget", lambda: 10_000)
    with pytest.raises(LimitError, match="too intricate"):
        cells | cells.shift(1, 1)


@given(forms())
def test_a_tree_keeps_its_invariants_and_gives_python_integers(pair):
    expected, cells = pair
    own = cells.tree
    moved = own.square(own.x - 21, own.y - 64, own.level + 1)
    below = moved.leaves.reshape(len(moved.leaves), -1).tolist()
    for table in [*(table.tolist() for table in moved.nodes), None]:
        assert len(set(map(tuple, below))) == len(below)
        assert [any(square) for square in below] == [index > 0 for index in range(len(below))]
        if table:
            assert {child for node in table for child in node} == set(range(len(below)))
        below = table
    places = {((x - own.x) // 64, (y - own.y) // 64) for x, y in expected}
    assert set(zip(*(side.tolist() for side in own.placed(6)[:2]), strict=True)) == places
    assert own.patch_count == len(places)
    numbers = [cells.population, *(cells.bounds or ()), *next(iter(cells), ()), own.x]
    assert {type(number) for number in numbers} == {int}


@pytest.mark.parametrize("columns", [1, 2, 4, 6, 8])
def test_interning_is_exact_even_if_all_hashes_collide(columns, monkeypatch):
    rows = np.random.default_rng(0).integers(0, 2, (60, columns), np.uint32)
    distinct = list(dict.fromkeys([(0,) * columns, *map(tuple, rows.tolist())]))
    for hashes in (integer_arrays._hashes, lambda words, seed: np.zeros(len(words), np.uint64)):
        monkeypatch.setattr(integer_arrays, "_hashes", hashes)
        table, indices = integer_arrays.intern(rows)
        assert list(map(tuple, table.tolist())) == distinct
        assert (table[indices] == rows).all()
