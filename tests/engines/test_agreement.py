"""One suite for every engine: exact cells and positions, against `counter` and recorded answers."""

import json
import math
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.engines.auto import engine as auto
from sparselife.engines.auto import grids as on_grid
from sparselife.engines.auto import plane as on_plane
from sparselife.engines.base import Watch
from sparselife.engines.dense import engine as dense
from sparselife.engines.hashlife import arena
from sparselife.engines.tiles import engine as tiles
from sparselife.engines.tiles import field
from sparselife.engines.tiles.engine import TilesEngine
from sparselife.jit import loader
from sparselife.pattern import simulate, snapshot
from sparselife.support import resources
from tests import strategies
from tests.strategies import clusters, grid_soup, soup

VECTORS = json.loads((Path(__file__).parents[1] / "data/steps.json").read_text())

# With tiny tuning constants, the rare paths run all the time.
TINY = {
    "tiles": {field: {"SMALLEST_CAPACITY": 2, "VISITS_PER_RUN": 5}, tiles: {"SPAN": 1}},
    "hashlife": {arena: {"FIRST_SLOTS": 16, "WORK_PER_CALL": 40, "ENTRIES_PER_SLICE": 500}},
    "dense": {dense: {"WORDS_PER_RUN": 50, "FIRST_SAVE_INTERVAL": 1}},
    "auto": {
        auto: {"SETUP_COST": 20, "STARTUP_BUDGET": auto.StartupBudget(0)},
        on_grid: {
            "MIN_SEGMENT": 2,
            "SMALL_AREA": 9,
            "AREA_PER_CELL_ON_PLANE": 1,
            "AREA_PER_CELL_IN_COUNTER": 3,
            "TUBE_SEGMENT": 3,
            "BAND_DEPTH": 2,
            "BAND_WORK": 30,
        },
        on_plane: {
            "MIN_TRIAL_BUDGET": 0,
            "SWITCH_SECONDS_PER_PATCH": 0,
            "TRIAL_BUDGET_GROWTH": 0,
            "FIRST_MEASUREMENT": 2,
        },
    },
}


def engine_options(request, monkeypatch):
    engine, _, tiny = request.param.partition(" ")
    for module, constants in (TINY[engine] if tiny else {}).items():
        for name, value in constants.items():
            monkeypatch.setattr(module, name, value)
    return {"engine": engine}


def engines(*names):
    return [*names, *(f"{name} tiny" for name in names)]


@pytest.fixture(params=[*engines("tiles", "hashlife", "auto"), "layers"])
def plane(request, monkeypatch):
    return engine_options(request, monkeypatch)


@pytest.fixture(params=engines("dense", "auto"))
def bounded(request, monkeypatch):
    return engine_options(request, monkeypatch)


@pytest.fixture
def as_data(monkeypatch):
    """Never compile a rule, even if the cache has its code."""
    monkeypatch.setattr(loader, "COMPILE_SECONDS", math.inf)
    monkeypatch.setattr(loader, "_interpreter", loader._interpreter.__wrapped__)
    monkeypatch.setattr(loader, "_has_compiled", lambda *_: False)


@pytest.fixture
def compiled(monkeypatch):
    monkeypatch.setattr(loader, "COMPILE_SECONDS", 0)


@lru_cache(maxsize=128)
def by_counter(start, generations):
    """The engines share each answer, which takes longer to find than all of theirs."""
    return start.advance(generations, engine="counter")


def check_against_counter(start, steps, offset=(0, 0), **options):
    """One engine lives through all the steps, so that what it carries between them counts too."""
    simulation, reference = simulate(start.shift(*offset), **options), start
    for step in steps:
        simulation.advance(step)
        reference = by_counter(reference, step)
        expected = reference.shift(*offset)
        assert simulation.population() == expected.population
        assert simulation.cells().to_set() == set(expected)


def steps(longest):
    return st.lists(st.integers(0, longest), min_size=1, max_size=3)


@settings(max_examples=40)
@given(cells=clusters(far=[2**70, -(2**63) - 5, 2**31 - 4]), steps=steps(45))
def test_life(plane, cells, steps):
    check_against_counter(sl.Pattern(cells), steps, **plane)


def check_watching(start, steps, mark, **options):
    """Watched slices take turns with plain ones, and must end at the mark."""
    simulation, frames = simulate(start, **options), start.evolve(engine="counter")
    expected = list(islice(frames, 2 * sum(steps) + 1))
    mark = expected[mark % len(expected)].population
    for step in steps:
        end = simulation.generation + step
        while (now := simulation.generation) < end:
            gained = simulation.advance_slice(end - now, watch := Watch([], mark))
            later = expected[now + 1 : now + 1 + gained]
            assert watch.populations == [frame.population for frame in later]
            assert not {0, mark} & set(watch.populations[:-1])
        assert simulation.cells().to_set() == set(expected[end])
        simulation.advance(step)
    assert simulation.cells().to_set() == set(expected[-1])


@settings(max_examples=25)
@given(
    cells=clusters(far=[2**70]),
    rule=st.sampled_from(["B3/S23", "B2/S0"]),
    steps=steps(20),
    mark=st.integers(0, 99),
)
def test_watched_slices(plane, cells, rule, steps, mark):
    steps = steps if rule == "B3/S23" else [step // 4 for step in steps]
    check_watching(sl.Pattern(cells, rule=rule), steps, mark, **plane)


def test_watching_counts_the_odd_phase_of_what_has_long_slept(monkeypatch):
    """The glider makes `tiles` drop the empty tiles into which some of the blinkers reach."""
    monkeypatch.setattr(field, "SMALLEST_CAPACITY", 2)
    blinkers = sl.Pattern((113 * n + dx, 113 * n) for n in range(28) for dx in range(3))
    for generations in 6000, 6002:
        simulation = simulate(blinkers | sl.named("glider").shift(500, 0), engine="tiles")
        simulation.advance(generations)
        simulation.advance_slice(8, watch := Watch([]))
        assert watch.populations == [28 * 3 + 5] * 8


@pytest.mark.parametrize("grid", ["T0,7", "P40,0", "K9*,8"])
def test_watched_slices_on_a_grid_skip_no_period(grid, monkeypatch):
    monkeypatch.setattr(on_grid, "TUBE_SEGMENT", 4)
    check_watching(sl.named("blinker").replace(rule=f"B3/S23:{grid}"), [150, 31], mark=0)


@settings(max_examples=25)
@given(cells=clusters(), rule=strategies.rules(), steps=steps(5))
def test_any_rule_as_data(plane, as_data, cells, rule, steps):
    check_against_counter(sl.Pattern(cells, rule=rule), steps, **plane)


@settings(max_examples=25)
@given(cells=clusters(), rule=st.sampled_from(strategies.COMPILED_RULES), steps=steps(5))
def test_compiled_rules(plane, compiled, cells, rule, steps):
    check_against_counter(sl.Pattern(cells, rule=rule), steps, **plane)


@pytest.mark.parametrize("engine", ["tiles", "hashlife", "layers", "dense", "auto"])
def test_a_rule_is_compiled_in_mid_run_once_that_is_earned(engine, monkeypatch):
    rule = strategies.COMPILED_RULES[0] + ":T40,40" * (engine == "dense")
    start = sl.Pattern(grid_soup(30, 30, seed=1), rule=rule)
    monkeypatch.setattr(loader, "_interpreter", cache(loader._interpreter.__wrapped__))
    monkeypatch.setattr(loader, "_has_compiled", lambda *_: False)
    monkeypatch.setattr(loader, "COMPILE_SECONDS", 1000)
    simulation = simulate(start, engine=engine)
    simulation.advance(7)
    assert simulation.engine.code.seconds_to_earn < 1000
    simulation.engine.code.seconds_to_earn = 1e-9
    simulation.advance(8)
    simulation.advance(9)
    assert simulation.engine.code.seconds_to_earn == math.inf
    assert snapshot(start, simulation) == start.advance(24, engine="counter")


def test_growth_at_the_speed_of_light(plane):
    replicator = sl.Pattern({(0, 0)}, rule="B1357/S1357")
    check_against_counter(replicator, [32, 1, 2, 29], **plane)
    copies = {(x, y) for x in (-512, 0, 512) for y in (-512, 0, 512) if x or y}
    assert replicator.advance(512, **plane).cells == copies


@settings(max_examples=40)
@given(
    grid=strategies.finite_grids(),
    rule=st.just("B3/S23") | strategies.rules(b0=True),
    seed=st.integers(0, 99),
    steps=steps(25),
)
def test_any_grid_with_any_rule_as_data(bounded, as_data, grid, rule, seed, steps):
    suffix, width, height = grid
    start = sl.Pattern(grid_soup(width, height, seed), rule=f"{rule}:{suffix}")
    check_against_counter(start, steps, **bounded)


@settings(max_examples=40)
@given(
    grid=strategies.finite_grids(),
    rule=st.sampled_from([*strategies.COMPILED_RULES, "B0123478/S01234678"]),
    seed=st.integers(0, 99),
    steps=steps(25),
)
def test_any_grid_with_compiled_rules(bounded, compiled, grid, rule, seed, steps):
    suffix, width, height = grid
    start = sl.Pattern(grid_soup(width, height, seed), rule=f"{rule}:{suffix}")
    check_against_counter(start, steps, **bounded)


@pytest.mark.parametrize("width", [63, 64, 65, 255, 256, 257])
@pytest.mark.parametrize("suffix", ["P{},19", "T{},19", "T{}+3,19", "K{},18*+1", "C{},19"])
def test_grids_that_end_at_the_end_of_a_word(bounded, width, suffix):
    start = sl.Pattern(grid_soup(width, 18, seed=width), rule="B3/S23:" + suffix.format(width))
    check_against_counter(start, [1, 3], **bounded)


@pytest.mark.parametrize("suffix", ["T0,200", "T200,0", "P0,200", "T3000,3000", "S3000"])
def test_auto_carries_a_glider_over_the_edge_of_a_sparse_grid(suffix):
    start = sl.named("glider").replace(rule=f"B3/S23:{suffix}")
    check_against_counter(start, [6500, 1])


@pytest.mark.parametrize("suffix", ["T0,7", "T6,0", "P0,7", "P6,0"])
@pytest.mark.parametrize("rule", ["B3/S23", "B2/S", "B1357/S1357"])
@pytest.mark.parametrize("along", [0, -(2**70) - 1])
def test_auto_runs_tubes_and_strips(rule, suffix, along):
    start = sl.Pattern(grid_soup(6, 7, seed=4), rule=f"{rule}:{suffix}")
    sl.named("block").advance(engine="tiles")  # once kernels are loaded, auto leaves counter early
    check_against_counter(start, [300, 1], (along, 0) if "0," in suffix else (0, along))


@pytest.mark.parametrize("extra", [0, 1, 7])
@pytest.mark.parametrize(
    ("name", "suffix", "period", "dx"),
    [
        ("blinker", "T1500,1500", 2, 0),
        ("pulsar", "P10000000,10000000", 3, 0),
        ("glider", "T0,20", 80, 20),
        ("glider", "T3000,3000", 12_000, 0),
    ],
)
def test_auto_skips_periods_on_a_sparse_grid(name, suffix, period, dx, extra):
    start = sl.named(name).replace(rule=f"B3/S23:{suffix}")
    laps = 10**20
    expected = start.advance(extra, engine="counter").shift(laps * dx, 0)
    assert start.advance(laps * period + extra) == expected


def test_a_handover_that_fails_loses_no_generation(monkeypatch):
    start = sl.Pattern(soup(200))
    simulation = simulate(start)
    simulation.advance(10)
    with monkeypatch.context() as patch:
        patch.setattr(TilesEngine, "cells", Mock(side_effect=MemoryError))
        with pytest.raises(MemoryError):
            simulation.advance(10**9)
    assert snapshot(start, simulation) == start.advance(simulation.generation, engine="tiles")


@pytest.mark.parametrize("engine", ["counter", "tiles", "hashlife", "dense", "auto"])
@pytest.mark.parametrize("name", VECTORS)
def test_recorded_vectors(engine, name):
    vector = VECTORS[name]
    start = sl.Pattern(vector["start"], rule=vector["rule"])
    if engine in (("tiles", "hashlife") if ":" in start.rule else ("dense",)):
        with pytest.raises(sl.RuleError, match=f"the {engine} engine runs only"):
            start.advance(engine=engine)
    else:
        assert start.advance(vector["steps"], engine=engine).cells == set(map(tuple, vector["end"]))


@pytest.mark.parametrize("x", [0, 2**70, -(2**500)])
def test_a_glider_moves_a_cell_in_four_generations(plane, x):
    glider = sl.named("glider").shift(x, 0)
    assert glider.advance(4000, **plane) == glider.shift(1000, 1000)


@pytest.mark.parametrize(
    ("name", "generation", "population"),
    [("r-pentomino", 1103, 116), ("acorn", 5206, 633), ("diehard", 129, 2), ("diehard", 130, 0)],
)
def test_methuselahs(plane, name, generation, population):
    assert sl.named(name).advance(generation, **plane).population == population


def test_far_parts_run_as_if_alone(plane):
    glider = sl.named("glider")
    parts = [glider, glider.rotate(2).shift(2**80, 2**80), sl.named("acorn").shift(-(2**200), 5)]
    whole = (parts[0] | parts[1] | parts[2]).advance(1501, **plane)
    assert whole.cells == {cell for part in parts for cell in part.advance(1501, engine="tiles")}


@pytest.mark.parametrize("extra", range(5))
def test_ash_takes_no_time(plane, extra):
    ash = sl.named("block") | sl.named("blinker").shift(26, 27) | sl.named("toad").shift(-30, 0)
    assert ash.advance(10**40 + extra, **plane) == ash.advance(extra, engine="counter")


@pytest.mark.parametrize("extra", [0, 1, 79])
def test_a_finite_grid_comes_round_again(bounded, extra):
    glider = sl.named("glider").replace(rule="B3/S23:T20,20")
    assert glider.advance(10**40 + extra, **bounded) == glider.advance(extra, engine="counter")


def test_evolve_keeps_one_engine_going(plane):
    start = sl.Pattern(soup(20, corner=(-10, -10)))
    frames = list(islice(start.evolve(7, **plane), 12))
    assert frames == list(islice(start.evolve(7, engine="counter"), 12))
    assert [frame.generation for frame in frames] == list(range(0, 84, 7))


@pytest.mark.parametrize("threads", [2, 3])
def test_the_thread_count_changes_nothing(monkeypatch, threads):
    monkeypatch.setattr(resources, "usable_cores", lambda: threads)
    cells = sl.Pattern(grid_soup(1100, 1100, seed=3, density=0.3))
    expected = cells.advance(101, engine="hashlife")
    assert cells.advance(101, engine="tiles", threads=threads) == expected
    monkeypatch.setattr(dense, "WORDS_PER_THREAD", 100)
    for suffix in ("T1100,1100", "K1100,1100*", "S1100"):
        start = cells.replace(rule=f"B3/S23:{suffix}")
        alone = start.advance(101, engine="dense", threads=1)
        assert start.advance(101, engine="dense", threads=threads) == alone
        assert (
            alone.crop((-400, -400, 800, 800)).cells == expected.crop((-400, -400, 800, 800)).cells
        )


def test_threads_may_advance_patterns_at_once():
    start = sl.Pattern(soup(100))
    names = ["tiles", "hashlife", "auto"] * 2
    with ThreadPoolExecutor(len(names)) as pool:
        results = list(pool.map(lambda name: start.advance(3001, engine=name), names))
    assert results == [start.advance(3001, engine="tiles")] * len(names)
