import pytest

import sparselife as sl
from sparselife.engines.tiles.engine import TilesEngine
from sparselife.pattern import simulate, snapshot, to_data
from sparselife.support.resources import Resources
from tests.strategies import soup


def test_a_glider_leaves_no_trail_of_tiles():
    glider = to_data(sl.named("glider"))

    def tiles_held_after(generations):
        engine = TilesEngine(glider.cells, glider.rule, Resources())
        left = generations
        while left:
            left -= engine.advance_slice(left)
        assert engine.cells() == glider.cells.shift(generations // 4, generations // 4)
        return engine.field.capacity

    assert tiles_held_after(10**7) <= tiles_held_after(10**4)


def test_running_out_of_memory_keeps_the_generation_reached():
    start = sl.Pattern(soup(10), rule="B34/S34") | sl.Pattern(soup(60), rule="B34/S34")
    simulation = simulate(start, engine="tiles", max_memory=600_000)
    simulation.advance(1)
    with pytest.raises(sl.LimitError, match="tiles engine needs more than the memory budget"):
        simulation.advance(10**6)
    assert simulation.generation > 1
    assert snapshot(start, simulation) == start.advance(simulation.generation, engine="hashlife")


def test_a_pattern_too_large_to_tile_is_refused_at_once():
    with pytest.raises(sl.LimitError, match="memory budget"):
        sl.named("gosper-glider-gun").advance(10**30).advance(engine="tiles")


def test_the_turing_machine(golly):
    path = golly.patterns / "Life/Signal-Circuitry/Turing-Machine-3-state.rle"
    assert sl.load(path).advance(20_000, engine="tiles").population == 36_346
