"""The reference engine, against the rules as stated, recorded vectors and Golly."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.engines.counter import next_generation
from tests import strategies


def test_all_512_neighbourhoods_follow_the_four_rules():
    square = list(product((-1, 0, 1), repeat=2))
    for states in product((False, True), repeat=9):
        live = {cell for cell, alive in zip(square, states, strict=True) if alive}
        neighbours = len(live - {(0, 0)})
        if (0, 0) not in live:
            expected = neighbours == 3
        elif neighbours < 2:
            expected = False
        else:
            expected = neighbours <= 3
        assert ((0, 0) in next_generation(live)) == expected


def test_a_cell_with_no_neighbours_survives_under_s0():
    assert sl.Pattern({(5, 5)}, rule="B/S0").advance(3, engine="counter").cells == {(5, 5)}


def test_b0_fills_an_empty_grid():
    full = sl.Pattern(rule="B0/S:P3,2").advance(engine="counter")
    assert full.cells == set(product((-1, 0, 1), (-1, 0)))


def test_the_memory_budget_holds():
    with pytest.raises(sl.LimitError, match="counter engine needs more than the memory budget"):
        sl.named("gosper-glider-gun").advance(1000, engine="counter", max_memory=100_000)


@given(rule=strategies.rules(), seed=st.integers(0, 99))
def test_rules_agree_with_golly(golly, rule, seed):
    start = sl.Pattern(strategies.soup(9, seed=seed), rule=rule)
    start.save(path := golly.folder / "rule.rle")
    expected = golly.cells(path, (-9, -9, 30, 30), steps=3, algorithm="QuickLife")
    assert start.advance(3, engine="counter").cells == expected


@given(
    rule=st.just("B3/S23") | strategies.map_rules(),
    grid=strategies.finite_grids(smallest=2),
    seed=st.integers(0, 99),
)
def test_grids_agree_with_golly(golly, rule, grid, seed):
    suffix, width, height = grid
    start = sl.Pattern(strategies.grid_soup(width, height, seed), rule=f"{rule}:{suffix}")
    start.save(path := golly.folder / "grid.rle")
    expected = golly.cells(path, (-9, -9, 19, 19), steps=3, algorithm="QuickLife")
    assert start.advance(3, engine="counter").cells == expected
