"""Scattered cells cost in proportion to their number, however thinly they lie."""

import cProfile
import pstats
import random
import tracemalloc

import pytest

import sparselife as sl
from sparselife.cells.scattered import ScatteredCells
from sparselife.formats import runlength
from sparselife.pattern import to_data


def scattered(count, area_per_cell):
    chance, side = random.Random(0), int((count * area_per_cell) ** 0.5)
    return {(chance.randrange(side), chance.randrange(side)) for _ in range(count)}


def costs(work):
    """Return the result of `work`, the calls that it made, and its peak of memory in bytes."""
    profile = cProfile.Profile()
    tracemalloc.start()
    try:
        result = profile.runcall(work)
        return result, pstats.Stats(profile).total_calls, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.filterwarnings("ignore:Golly misplaces")
@pytest.mark.parametrize("area_per_cell", [2**11, 2**40, 2**90])
def test_no_operation_makes_a_call_or_a_leaf_for_each_cell(area_per_cell):
    cells = scattered(70_000, area_per_cell)
    text = sl.dumps(sl.Pattern(cells))
    pattern = sl.loads(text)
    x, y, width, height = pattern.bounds
    half, moved = (x, y, width // 2, height), pattern.shift(3, 5)
    for work, expected in [
        (lambda: sl.loads(text).cells, cells),
        (lambda: sl.dumps(pattern), text),
        (lambda: pattern.crop(half).cells, {cell for cell in cells if cell[0] < x + width // 2}),
        (lambda: (pattern | moved).cells, cells | {(x + 3, y + 5) for x, y in cells}),
    ]:
        result, calls, memory = costs(work)
        assert result == expected
        assert calls < len(cells) / 10
        assert memory < 200 * len(cells)


def test_scattered_cells_reach_an_engine_as_a_small_tree():
    cells = scattered(70_000, 2**11)
    pattern = sl.loads(sl.dumps(sl.Pattern(cells, rule="B/S012345678")))
    loaded = to_data(pattern).cells
    placed, calls, _ = costs(lambda: loaded.tree)
    assert calls < len(cells) / 5
    assert loaded.xs.nbytes + loaded.ys.nbytes + placed.memory <= 1.1 * loaded.memory
    later = to_data(pattern.advance(3, engine="hashlife", max_memory=20 << 20)).cells
    assert later.memory < 20 * len(cells)
    assert later.to_set() == cells


def test_a_list_of_cells_may_repeat_them_in_any_order(monkeypatch):
    monkeypatch.setattr(runlength, "LARGE_TEXT", 1)
    cells = [*scattered(50, 2**20), (-(2**511), 7), (2**511, 7)]
    pattern = sl.loads("#Life 1.06\n" + "".join(f"{x} {y}\n" for x, y in cells + cells[:9]))
    assert isinstance(to_data(pattern).cells, ScatteredCells)
    assert list(pattern) == sorted(cells, key=lambda cell: cell[::-1])
