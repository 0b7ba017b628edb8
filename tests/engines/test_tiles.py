import tracemalloc

import llvmlite.binding as llvm
import numpy as np
import pytest

import sparselife as sl
from sparselife.cells import ListedCells, integer_arrays
from sparselife.cells.scattered import ScatteredCells
from sparselife.engines.planes import logic_for
from sparselife.engines.tiles import field
from sparselife.engines.tiles.engine import TilesEngine
from sparselife.pattern import simulate, snapshot, to_data
from sparselife.rules import LIFE, parse_rule
from sparselife.support import resources
from sparselife.support.resources import Resources
from tests.engines.vector_widths import WIDTHS, emit, use_width
from tests.strategies import soup


def test_a_glider_patches_no_trail_of_tiles():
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


@pytest.mark.parametrize("extra", range(4))
def test_a_field_that_is_asleep_keeps_a_period_of_four(extra):
    mold = sl.loads("3b2o$2bo2bo$o2bobo$4bo$ob2o$bo!")
    assert mold.advance(10**40 + extra, engine="tiles") == mold.advance(extra, engine="counter")


def test_the_turing_machine(golly):
    path = golly.patterns / "Life/Signal-Circuitry/Turing-Machine-3-state.rle"
    assert sl.load(path).advance(20_000, engine="tiles").population == 36_346


@pytest.mark.parametrize("bits", WIDTHS)
@pytest.mark.parametrize("rule", ["B3/S23", "B2-a/S12"])
def test_every_vector_width(monkeypatch, rule, bits):
    start = sl.Pattern(soup(70, corner=(-31, -17)), rule=rule)
    expected = [start.advance(generations, engine="hashlife") for generations in (0, 1, 2, 601)]
    use_width(monkeypatch, bits)
    monkeypatch.setattr(field, "SMALLEST_CAPACITY", 2)
    assert [start.advance(later.generation, engine="tiles") for later in expected] == expected
    assert sl.population_history(start, 2, engine="tiles") == [
        (later.generation, later.population) for later in expected[:3]
    ]


@pytest.mark.parametrize("engine", ["tiles", "dense"])
def test_the_rule_code_compiles_for_arm(engine):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    try:
        arm = llvm.Target.from_triple("aarch64-unknown-linux-gnu")
    except RuntimeError:
        pytest.skip("needs an LLVM that can write ARM code")
    rule = LIFE.table if engine == "tiles" else logic_for(LIFE, ListedCells())
    module = emit(f"sparselife.engines.{engine}.simd", [rule], bits=128)
    assert "eor\tv" in arm.create_target_machine(opt=1).emit_assembly(module)


@pytest.mark.parametrize("threads", [2, 5])
def test_threads_share_a_growing_field(monkeypatch, threads):
    monkeypatch.setattr(resources, "usable_cores", lambda: threads)
    monkeypatch.setattr(field, "TILES_PER_THREAD", 1)
    monkeypatch.setattr(field, "VISITS_FOR_THREADS", 0)
    # Each copy makes new tiles in the same rounds, so that threads leave requests at once.
    seed, offsets = sl.Pattern(soup(12)), [(1000 * n, 37 * n) for n in range(300)]
    start, expected = (
        sl.Pattern((x + dx, y + dy) for x, y in part.cells for dx, dy in offsets)
        for part in (seed, seed.advance(61, engine="counter"))
    )
    assert start.advance(61, engine="tiles", threads=threads).cells == expected.cells


def test_patches_load_in_batches_into_a_field_that_grows(monkeypatch):
    monkeypatch.setattr(integer_arrays, "BATCH", 32)
    monkeypatch.setattr(field, "SMALLEST_CAPACITY", 2)
    monkeypatch.setattr(field.TileField, "reserve", lambda *_: None)
    plain = ListedCells(soup(140, corner=(-70, -3)))
    engine = TilesEngine(plain.tree, LIFE, Resources())
    assert engine.cells() == plain
    assert engine.advance_slice(2) == 2
    assert engine.cells().to_set() == set(sl.Pattern(plain).advance(2, engine="counter"))


def scattered(count):
    """Return a tree in which about one cell in 2,048 is alive."""
    xs, ys = np.random.default_rng(1).integers(0, int((2048 * count) ** 0.5), (2, count))
    return ScatteredCells.from_coordinates(xs, ys, np.ones(count, np.uint8)).tree


@pytest.mark.parametrize(("bytes_per_cell", "fits"), [(450, False), (1500, True)])
def test_scattered_cells_stay_within_the_budget(bytes_per_cell, fits):
    cells, rule = scattered(20_000), parse_rule("B3/S023")
    budget = bytes_per_cell * cells.population
    TilesEngine(ListedCells(), rule, Resources())  # Loading the code is no part of the budget.
    tracemalloc.start()
    try:
        gained = TilesEngine(cells, rule, Resources(1, budget)).advance_slice(1)
    except sl.LimitError:
        gained = 0
    finally:
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert gained == fits
    assert peak < budget


@pytest.mark.parametrize("cells", [ListedCells(soup(300)), scattered(3000), ListedCells()])
def test_patches_are_counted_roughly(cells):
    patches = cells.tree.patch_count
    assert patches / 2 <= TilesEngine(cells, LIFE, Resources()).patch_count() <= 2 * patches
