"""Across joined edges, against the way in which the engines join them."""

import random
from itertools import islice, product

import pytest

import sparselife as sl
from sparselife.rules import parse_rule

GRIDS = ["T12,9", "T12+5,9", "T11,9-2", "K12*,9", "K12*+1,9", "K11,10*+1", "C12,9", "S11", "S12"]
block, glider = sl.named("block"), sl.named("glider")


@pytest.mark.parametrize("grid", [*GRIDS, "T0,10", "T10,0"])
def test_a_glider_is_found_and_replaced_wherever_it_flies(grid):
    crossings = 0
    for turns in range(4):
        start = glider.rotate(turns).shift(2, -2).replace(rule=f"B3/S23:{grid}")
        frames = list(islice(start.evolve(), 34))
        for frame, later in list(zip(frames, frames[2:], strict=False))[::3]:
            if {each.population for each in frames[: later.generation + 1]} != {5}:
                break  # Beside a corner of a sphere or a cross-surface, it has met itself.
            assert list(frame.find(glider)) == frame.components(distance=2) == [frame]
            assert frame.substitute(glider, glider.advance(2)) == later
            crossings += max(frame.bounds[2:]) > 3
    assert crossings


def within(cell, distance, grid):
    """The cells that so many steps lead to, one neighbour at a time."""
    reached = {cell}
    for _ in range(distance):
        around = {(x + dx, y + dy) for x, y in reached for dx, dy in product((-1, 0, 1), repeat=2)}
        reached = {near if near in grid else grid.wrap(near) for near in around} - {None}
    return reached


@pytest.mark.parametrize("grid", [*GRIDS, "P12,9", "T40+3,2"])
@pytest.mark.parametrize("distance", [1, 2, 3])
def test_components(grid, distance):
    rule, chance = f"B3/S23:{grid}", random.Random(distance)
    grid = parse_rule(rule).grid
    for _ in range(12):
        cells, groups = chance.sample(list(grid.cells()), 20 // distance**2 + 2), []
        for cell in cells:
            near = [group for group in groups if group & within(cell, distance, grid)]
            groups = [group for group in groups if group not in near] + [{cell}.union(*near)]
        groups.sort(key=lambda group: min((y, x) for x, y in group))
        assert list(map(set, sl.Pattern(cells, rule=rule).components(distance=distance))) == groups


def test_a_block_in_four_corners():
    corners = sl.Pattern(product((-5, 4), repeat=2), rule="B3/S23:T10,10")
    assert list(corners.find(block)) == [corners]
    assert not list(corners.replace(rule="B3/S23:P10,10").find(block))


def test_a_neighbour_beyond_the_edge_spoils_isolation():
    pattern = sl.Pattern([*block.shift(3, 0), (-5, 2)], rule="B3/S23:T10,10")
    assert not list(pattern.find(block))
    assert len(list(pattern.find(block, isolated=False))) == 1


def test_on_a_tiny_grid_no_match_comes_twice_or_overlaps_itself():
    ring = sl.Pattern([(-1, 0), (0, 0)], rule="B3/S23:T2,9")
    options = {"isolated": False, "phases": False}
    assert list(ring.find(sl.loads("2o!"), **options)) == [ring]
    assert not list(ring.find(sl.loads("3o!"), **options))
    with pytest.raises(sl.LimitError, match="too often around"):
        list(ring.find(sl.Pattern([(0, 0), (10**9, 0)])))
