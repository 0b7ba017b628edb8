"""The fast engines for more than two states, and how `auto` uses them."""

import base64
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

import sparselife as sl
from sparselife.cells import ListedCells
from sparselife.engines import Simulation, planes
from sparselife.engines.counter import next_states
from sparselife.engines.dense import engine as dense
from sparselife.engines.hashlife.streamlife import trial
from sparselife.engines.layers import engine as layers
from sparselife.errors import BudgetError
from sparselife.jit import loader
from sparselife.rules import WEIGHTS, parse_rule
from tests.states import CASES, end_of, start_of, state_soup
from tests.strategies import soup


def random_map(seed):
    """Return a rule that has no symmetry, and in which empty space stays empty."""
    table = b"\0" + random.Random(seed).randbytes(63)
    return "MAP" + base64.b64encode(table).decode().rstrip("=")


RULES = [
    "/2/3",
    "345/2/4",
    "2-a34/2ce3-y/4",
    "34/24/4H",
    "2/2/256",
    "12/13/5V",
    f"{random_map(1)}/3",
    "LifeHistory",
    "B2/S34HHistory",
    "B2/S123VHistory",
    "LifeSuper",
    "WireWorld",
]
GRIDS = [
    *["P66,5", "T1,1", "T2,3", "T64,4", "T130,3", "T520,2", "T4,70", "T9+2,7", "T7,9-3"],
    *["K10*+1,9", "K6,7*", "K64*,3", "C11,8", "C65,3", "S9"],
]
GLIDER = dict.fromkeys([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)], 1)
BRAIN_SHIP = {(0, 0): 1, (0, 1): 1, (-1, 0): 2, (-1, 1): 2}  # It flies east at the speed of light.


def simulation(states, rule, engine, **options):
    return Simulation(ListedCells.from_states(states), parse_rule(rule), engine=engine, **options)


def reference(states, rule, generations):
    rule = parse_rule(rule)
    for _ in range(generations):
        states = next_states(states, rule)
    return states


def assert_agrees(states, rule, engine, steps, **options):
    run, live = simulation(states, rule, engine, **options), parse_rule(rule).states.live
    for step in steps:
        run.advance(step)
        states = reference(states, rule, step)
        assert run.population() == sum(state in live for state in states.values())
        assert run.cells().to_states() == states
    return run


def soup_for(rule, width, height, seed, corner):
    return state_soup(width, height, parse_rule(rule).states.count, seed, corner)


def grid_soup(rule, seed=0):
    grid = parse_rule(rule).grid
    x, y, width, height = grid.overlap((-4, -4, 8, 8))
    return soup_for(rule, width, height, seed, (x, y))


def shifted(states, dx, dy):
    return {(x + dx, y + dy): state for (x, y), state in states.items()}


@pytest.fixture
def stepped(monkeypatch):
    """Counts the patches that are due at the start of each slice, and the slices."""
    counts, advance_slice = Counter(), layers.LayersEngine.advance_slice

    def counted(engine, limit):
        counts.update(slices=1, patches=engine._patches.due_count)
        return advance_slice(engine, limit)

    monkeypatch.setattr(layers.LayersEngine, "advance_slice", counted)
    return counts


@pytest.mark.parametrize(
    "case",
    [case for case in CASES.values() if case["name"] != "two-states"],
    ids=lambda c: c["name"],
)
def test_the_fast_engines_agree_with_golly(case):
    grid = parse_rule(case["rule"]).grid
    engine = "layers" if not grid else "dense" if grid.is_finite else "auto"
    loader.kernels("sparselife.engines.dense.kernels")  # Now `auto` has nothing to wait for.
    run = simulation(start_of(case), case["rule"], engine)
    run.advance(case["generations"])
    assert run.engine_name != "counter"
    assert (run.population(), run.cells().to_states()) == (case["population"], end_of(case))


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule[:16])
@pytest.mark.parametrize("engine", ["layers", "hashlife"])
def test_soups_on_the_plane(rule, engine):
    for seed in range(3):
        chance = random.Random(seed)
        corner = chance.randrange(-12, 0), chance.randrange(52, 64)
        # The far cell decides where patches begin, so that the soup lies on a corner of four.
        states = soup_for(rule, 12, 12, seed, corner) | {(-128, -128): 1}
        assert_agrees(states, rule, engine, [1, 1, 3, 8])


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize(
    "rule", ["2/2/256", "LifeHistory", "B2/S34HHistory", "LifeSuper", "WireWorld"]
)
def test_soups_on_finite_grids(rule, grid):
    assert_agrees(grid_soup(f"{rule}:{grid}"), f"{rule}:{grid}", "dense", [1, 2, 5])


@pytest.mark.parametrize("grid", ["T70,90", "P70,90", "K70*,90"])
def test_passes_and_threads_on_a_grid(grid, monkeypatch):
    monkeypatch.setattr(dense, "WORDS_FOR_THREADS", 0)
    monkeypatch.setattr(dense, "WORDS_PER_THREAD", 1)
    rule = f"LifeHistory:{grid}"
    assert_agrees(grid_soup(rule), rule, "dense", [12], threads=2)


@pytest.mark.parametrize("start", [0, 1, 62, 63])
@pytest.mark.parametrize("turns", range(4))
def test_a_ship_at_the_speed_of_light_never_outruns_the_patches(start, turns):
    def placed(distance):
        ship = sl.Pattern(shifted(BRAIN_SHIP, distance, 63), rule="/2/3").rotate(turns)
        return dict(ship.states)

    run = simulation(placed(start) | {(-640, -640): 2}, "/2/3", "layers")
    run.advance(20_000)
    assert run.cells().to_states() == placed(start + 20_000)
    assert run.engine.patch_count() < 64  # The patches behind it have been dropped.


@pytest.mark.parametrize(("dx", "dy"), [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_a_change_crosses_the_corner_of_a_patch(dx, dy):
    # Only the cell that has its one neighbour in this direction is born.
    neighbourhood = WEIGHTS[-dx, -dy]
    table = (1 << 511 - neighbourhood).to_bytes(64)
    rule = f"MAP{base64.b64encode(table).decode().rstrip('=')}/3"
    start = {(0 if dx < 0 else 63, 0 if dy < 0 else 63): 1, (-640, 640): 2, (-1280, -1280): 1}
    assert_agrees(start, rule, "layers", [300])


def test_what_is_at_rest_wakes_when_it_is_hit():
    blinker = dict.fromkeys([(127, 130), (128, 130), (129, 130)], 3)
    walls = {(x, 190): 6 for x in range(250, 270)}
    states = GLIDER | shifted(GLIDER, 130, 60) | blinker | walls
    assert_agrees(states, "LifeHistory", "layers", [301, 400])


def test_the_reach_of_a_wall_outlasts_the_dropping_of_empty_patches():
    def near_wall(states):
        return {cell: state for cell, state in states.items() if min(cell) > -10}

    walls = {(0, y): 6 for y in range(-5, 5)}  # West of them lie patches that hold no cell.
    run = simulation(shifted(GLIDER, -3200, -3200) | walls, "LifeHistory", "layers")
    run.advance(4 * 3180 + 100)
    expected = reference(shifted(GLIDER, -20, -20) | walls, "LifeHistory", 100)
    assert near_wall(run.cells().to_states()) == near_wall(expected)


def test_only_what_changes_is_stepped(stepped):
    block = dict.fromkeys([(9, 9), (9, 10), (10, 9), (10, 10)], 1)
    blinker = dict.fromkeys([(30, 63), (31, 63), (32, 63)], 1)
    field = {}
    for column in range(1, 100):
        field |= shifted(block | blinker, -64 * column, 0)
    run = simulation(field | GLIDER, "LifeHistory", "layers")
    run.advance(4)
    stepped.clear()
    run.advance(6400)
    assert stepped["patches"] <= 4 * stepped["slices"] <= 4 * 102
    assert run.population() == 99 * 7 + 5


@pytest.mark.parametrize("generations", [10**30, 10**30 + 1])
def test_a_plane_of_period_two_is_skipped(generations):
    states = dict.fromkeys([(63, 0), (64, 0), (65, 0)], 1)
    run = simulation(states, "LifeHistory", "layers")
    run.advance(generations)
    assert run.cells().to_states() == reference(states, "LifeHistory", 2 + generations % 2)


def test_a_period_on_a_grid_covers_every_plane():
    # No cell is live after the first generation, but one goes on ageing.
    run = simulation({(0, 0): 1}, "2/2/256:T8,8", "dense")
    run.advance(254)
    assert run.cells().to_states() == {(0, 0): 255}
    run = simulation({(0, 0): 1}, "2/2/256:T8,8", "dense")
    run.advance(10**30)
    assert not run.cells()
    # The glider is back after 80 generations, but its trail is complete only then.
    run = simulation(GLIDER, "LifeHistory:T20,20", "dense")
    run.advance(80 * 10**30 + 3)
    assert run.cells().to_states() == reference(GLIDER, "LifeHistory:T20,20", 163)


def test_parts_at_any_distance():
    far = 2**500
    part = soup_for("LifeHistory", 9, 9, 0, (-4, -4))
    states = part | shifted(part, far, 7) | shifted(part, -far - 3, far)
    assert_agrees(states, "LifeHistory", "layers", [70])


@pytest.mark.parametrize("engine", ["layers", "dense"])
def test_an_empty_pattern(engine):
    assert_agrees({}, "LifeHistory" + ":T8,8" * (engine == "dense"), engine, [5])


def test_rules_that_differ_only_in_their_states_have_their_own_code():
    for rule in ("23/3/3", "23/3/4", "LifeHistory"):
        loader.rule_code.cache_clear()  # The code on disk has to be told apart too.
        assert_agrees(soup_for(rule, 8, 8, 0, (0, 0)), rule, "layers", [6])


def test_running_out_of_memory_keeps_the_generation():
    run = simulation(GLIDER, "LifeHistory", "layers", max_memory="1M")
    with pytest.raises(BudgetError, match="layers engine"):
        run.advance(10**6)
    unbounded = simulation(GLIDER, "LifeHistory", "layers")
    unbounded.advance(run.generation)
    assert run.generation > 1000
    assert run.cells() == unbounded.cells()


@pytest.mark.parametrize(
    ("rule", "side"), [("LifeHistory", 150), ("2/2/256", 40), ("LifeSuper", 40)]
)
def test_hashlife_collects_leaves_of_any_size(rule, side, monkeypatch):
    monkeypatch.setattr(loader, "COMPILE_SECONDS", 0)
    states = soup_for(rule, 60, 60, 0, (0, 0)) | dict.fromkeys(soup(side, corner=(70, 0)), 1)
    short, expected = (
        simulation(states, rule, "hashlife", max_memory="400K"),
        simulation(states, rule, "layers"),
    )
    for run in short, expected:
        run.advance(100)
    assert short.engine.arena.collections
    assert short.cells() == expected.cells()


def test_a_walk_fills_the_empty_space_of_a_grid(tmp_path, monkeypatch):
    monkeypatch.setattr(planes, "MOST_EDGES", 0)
    table = (
        "@RULE Fill\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n000002\n222221\n"
    )
    (tmp_path / "Fill.rule").write_text(table)
    start = sl.Pattern({(0, 0): 1}, rule=f"{tmp_path / 'Fill.rule'}:T200,5")
    assert start.advance(2, engine="dense") == start.advance(2, engine="counter")


def test_a_walk_stays_in_its_diagram_whatever_bits_it_reads():
    """Beyond a row's end, `dense` joins bits of different planes into states that don't exist."""
    diagram = parse_rule("LifeSuper").diagram
    entries, nodes = np.frombuffer(planes._rows(diagram), np.uint32), np.zeros(1, int)
    for _ in diagram.places:
        nodes = np.unique(entries[nodes[:, np.newaxis] + np.arange(32)])
    assert nodes.max() < 26


def test_streams_are_never_tried_with_states(monkeypatch):
    monkeypatch.setattr(trial, "LEAST_COST", 0)
    monkeypatch.setattr(trial, "StreamRunner", None)
    gun = dict.fromkeys(sl.named("gosper-glider-gun"), 1)
    run = simulation(gun, "LifeHistory", "hashlife")
    run.advance(10**30)
    assert run.population() == 10**30 // 6 + 47


def test_slices_are_short(monkeypatch):
    monkeypatch.setattr(layers, "PATCHES_PER_SLICE", 20)
    states = soup_for("/2/3", 9, 9, 0, (0, 0))
    assert simulation(states, "/2/3", "layers").advance_slice(1000) <= 3
    assert_agrees(states, "/2/3", "layers", [70])


@pytest.mark.parametrize(
    ("grid", "engine"),
    [
        ("", "layers"),
        (":T40,30", "dense"),
        (":T0,9", "dense"),
        (":P9,0", "dense"),
        (":T1000000,1000000", "layers"),
    ],
)
def test_auto_chooses_a_fast_engine(grid, engine):
    loader.kernels("sparselife.engines.dense.kernels")
    run = assert_agrees(BRAIN_SHIP, f"/2/3{grid}", "auto", [300])
    assert run.engine_name == engine


def test_auto_crosses_the_edge_of_a_huge_grid_and_skips_periods_on_a_tube():
    ship = shifted(BRAIN_SHIP, 500_000 - 200, 0)
    assert_agrees(ship, "/2/3:T1000000,1000000", "auto", [500])
    run = simulation(BRAIN_SHIP, "/2/3:T0,9", "auto")
    run.advance(10**20)
    assert run.cells().to_states() == shifted(BRAIN_SHIP, 10**20, 0)


@pytest.mark.parametrize(
    ("rule", "engine", "message"),
    [
        ("/2/3", "tiles", "only two-state rules"),
        ("/2/3:T9,9", "layers", "only the infinite plane"),
        ("LifeHistory", "dense", "only finite grids"),
        ("LifeHistory:T0,9", "dense", "only finite grids"),
    ],
)
def test_an_engine_says_what_it_cannot_run(rule, engine, message):
    with pytest.raises(sl.RuleError, match=message):
        sl.Pattern({(0, 0): 1}, rule=rule).advance(engine=engine)


def test_a_small_job_loads_no_numpy():
    script = (
        "import sys, sparselife as sl;"
        "sl.named('glider').replace(rule='LifeHistory').advance(24);"
        "assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
