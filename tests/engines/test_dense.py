import numpy as np
import pytest

import sparselife as sl
from sparselife.cells import ListedCells
from sparselife.engines.dense import engine
from sparselife.engines.dense.engine import DenseEngine
from sparselife.pattern import simulate
from sparselife.rules import parse_rule
from sparselife.support import resources
from sparselife.support.resources import Resources
from tests.engines.vector_widths import WIDTHS, use_width
from tests.strategies import grid_soup


def numpy_life(board, generations, edges):
    for _ in range(generations):
        padded = np.pad(board, 1, "wrap" if edges == "T" else "constant")
        columns = padded[:-2] + padded[1:-1] + padded[2:]
        nine = columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:]
        board = ((nine == 3) | (nine == 4) & (board == 1)).astype(np.uint8)
    return board


def check_against_numpy(edges, width, height, generations, **options):
    board = np.random.default_rng(width * height).integers(0, 2, (height, width), np.uint8)
    place = {"origin": (-(width // 2), -(height // 2)), "rule": f"B3/S23:{edges}{width},{height}"}
    result = sl.from_board(board, **place).advance(generations, engine="dense", **options)
    assert result == sl.from_board(numpy_life(board, generations, edges), **place)


@pytest.fixture
def small_bands(monkeypatch):
    """Even a small grid then runs in passes, and has several bands."""
    monkeypatch.setattr(engine, "BAND_WORDS", 1)
    monkeypatch.setattr(engine, "FEWEST_BAND_ROWS", 5)


@pytest.mark.parametrize("bits", WIDTHS)
@pytest.mark.parametrize("edges", "PT")
def test_rows_of_any_length_at_every_vector_width(monkeypatch, small_bands, edges, bits):
    use_width(monkeypatch, bits)
    for width in (1, 2, 63, 64, 65, 128, 129, 256, 257, 384, 449, 512, 513, 1536):
        check_against_numpy(edges, width, 13, 9)


@pytest.mark.parametrize("bits", WIDTHS)
def test_twisted_edges_at_every_vector_width(monkeypatch, small_bands, bits):
    use_width(monkeypatch, bits)
    for width, suffix in [(256, "K256*,6"), (384, "T384,6+1"), (449, "C449,6"), (512, "T512+3,6")]:
        start = sl.Pattern(grid_soup(width, 6, seed=1), rule=f"B3/S23:{suffix}")
        assert start.advance(3, engine="dense") == start.advance(3, engine="counter")


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("edges", "PT")
def test_passes_and_seams_on_grids_of_any_height(monkeypatch, small_bands, edges, threads):
    monkeypatch.setattr(resources, "usable_cores", lambda: threads)
    monkeypatch.setattr(engine, "WORDS_PER_THREAD", 1)
    monkeypatch.setattr(engine, "WORDS_FOR_THREADS", 0)
    for height in (1, 2, 3, 4, 5, 31, 32, 33, 48, 75, 401):
        check_against_numpy(edges, 70, height, 37, threads=threads)


@pytest.mark.parametrize("extra", [0, 1, 47])
@pytest.mark.parametrize("suffix", ["T20,20", "T320,20"])
def test_passes_skip_whole_periods(small_bands, suffix, extra):
    start = sl.named("glider").replace(rule=f"B3/S23:{suffix}")
    assert start.advance(10**40 + extra, engine="dense") == start.advance(extra, engine="counter")


def test_a_change_in_the_last_row_alone_is_no_period():
    start = sl.Pattern({(0, 0)}, rule="B1/S:P320,1")
    simulation = simulate(start, engine="dense")
    simulation.advance(201)
    assert simulation.cells().to_set() == set(start.advance(201, engine="counter"))


@pytest.mark.parametrize("offset", [0, 1, 63, 2**70 + 5])
def test_cells_load_wherever_they_lie_and_stray_cells_are_dropped(offset):
    inside = grid_soup(130, 70, seed=2)
    strays = {(-200, 0), (0, 35), *((x, 0) for x in range(65, 600))}
    moved = ListedCells({*strays, *inside}).shift(offset, offset)
    for cells in (moved, ListedCells(moved).tree):
        rule = parse_rule("B3/S23:P130,70")
        loaded = DenseEngine(cells.shift(-offset, -offset), rule, Resources())
        assert loaded.cells().to_set() == set(inside)
        assert loaded.population() == len(inside)
