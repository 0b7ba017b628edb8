"""Two streams must give the very cells that one does, above all where streams nearly touch."""

import random
from functools import cache
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.engines.hashlife import arena
from sparselife.engines.hashlife.engine import HashLifeEngine
from sparselife.engines.hashlife.streamlife import trial
from sparselife.engines.hashlife.streamlife.trial import StreamRunner, StreamTrial
from sparselife.jit import loader
from sparselife.pattern import to_data
from sparselife.support.resources import Resources
from tests.strategies import COMPILED_RULES, clusters, soup

# Each ship is given with the step that it takes, and a step across its path.
GLIDER = "bo$2bo$3o!", (1, 1), (1, 0)
LWSS = "o2bo$4bo$o3bo$b4o!", (1, 0), (0, 1)

# The tree takes its corner from this block, so that lanes can fall anywhere in their bands.
ANCHOR = {(-4096 + x, -4096 + y) for x in (0, 1) for y in (0, 1)}


@cache
def phases(rle):
    return [set(sl.loads(rle).advance(generation)) for generation in range(4)]


def stream(ship, way, lane, places, dice):
    """Return ships in random phases that fly forwards or backwards (`way` is 1 or -1)."""
    rle, (along_x, along_y), (across_x, across_y) = ship
    return {
        (place * along_x + lane * across_x + way * x, place * along_y + lane * across_y + way * y)
        for place in places
        for x, y in dice.choice(phases(rle))
    }


def near_miss(dice, rule):
    """Return opposed streams that pass closely or collide, sometimes with debris in their way."""
    ship = dice.choice([GLIDER, GLIDER, LWSS])
    gap = dice.choice([-1, 1]) * dice.randrange(dice.choice([12, 45]))
    streams = [(1, 0, 0), (-1, gap + dice.choice([0, 0, 0, 512]), dice.randrange(100, 900))]
    if dice.random() < 0.5:  # with the second stream between two others, only bands tell them apart
        streams.append((1, dice.randrange(-99, 99), 0))
    cells = set()
    for way, lane, start in streams:
        places = {start - way * 16 * dice.randrange(40) for _ in range(dice.randrange(1, 9))}
        cells |= stream(ship, way, lane, sorted(places), dice)
    if dice.random() < 0.25:
        x, y = (dice.randrange(300, 320) * step for step in ship[1])
        cells |= {(x + dice.randrange(3), y + dice.randrange(3)) for _ in range(6)}
    mirror, dx, dy = dice.choice([-1, 1]), dice.randrange(64), dice.randrange(64)
    if dice.random() < 0.5:
        cells = {(y, x) for x, y in cells}
    return sl.Pattern(ANCHOR | {(mirror * x + dx, y + dy) for x, y in cells}, rule=rule)


def engine_for(pattern, budget=1 << 28):
    data = to_data(pattern)
    return HashLifeEngine(data.cells, data.rule, Resources(max_memory=budget))


def finish(engine, generations):
    while generations:
        generations -= engine.advance_slice(generations)
    return engine.cells().to_set()


@pytest.fixture
def in_streams(monkeypatch):
    """Give a function that makes an engine which runs in streams whatever they cost."""
    monkeypatch.setattr(StreamTrial, "_is_lost", lambda *_: False)

    def make(pattern, **options):
        engine = engine_for(pattern, **options)
        engine.trial.runner = StreamRunner(engine.arena)
        return engine

    return make


class Outcome(NamedTuple):
    is_right: bool
    separated: int
    collections: int


def near_misses(in_streams, rule, count, **options):
    """Run each case in streams, and yield how that went."""
    dice = random.Random(rule)
    for _ in range(count):
        start, generations = near_miss(dice, rule), dice.randrange(1, 3000)
        engine = in_streams(start, **options)
        streams = engine.trial.runner.store
        is_right = finish(engine, generations) == set(start.advance(generations, engine="tiles"))
        yield Outcome(is_right, streams.separated, engine.arena.collections)


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B38/S238", "B3/S2-i34q", "B37e/S23"])
def test_streams_that_nearly_touch(in_streams, rule):
    outcomes = list(near_misses(in_streams, rule, 200 if rule == "B3/S23" else 40))
    assert all(outcome.is_right for outcome in outcomes)
    assert sum(outcome.separated for outcome in outcomes) > 200


def test_without_the_gap_those_streams_go_wrong(in_streams, monkeypatch):
    monkeypatch.setattr(trial, "LEAST_GAP", 1)
    assert not all(outcome.is_right for outcome in near_misses(in_streams, "B3/S23", 200))


@pytest.mark.parametrize("budget", [90_000, 150_000])
def test_streams_in_little_memory_and_short_calls(in_streams, monkeypatch, budget):
    monkeypatch.setattr(arena, "FIRST_SLOTS", 16)
    monkeypatch.setattr(arena, "WORK_PER_CALL", 20)
    outcomes = list(near_misses(in_streams, "B3/S23", 12, budget=budget))
    assert all(outcome.is_right for outcome in outcomes)
    assert sum(outcome.collections for outcome in outcomes) > 10
    assert sum(outcome.separated for outcome in outcomes) > 50


@settings(max_examples=8)
@given(
    cells=clusters(far=[2**70]),
    rule=st.sampled_from(COMPILED_RULES),
    generations=st.integers(1, 20),
)
def test_each_kind_of_rule(in_streams, cells, rule, generations):
    start = sl.Pattern(cells, rule=rule)
    expected = start.advance(generations, engine="counter")
    assert finish(in_streams(start), generations) == set(expected)


def test_streams_too_far_apart_for_their_lanes_to_be_stored(in_streams):
    dice, far = random.Random(0), 2**40
    passing = stream(GLIDER, 1, 0, [0], dice) | stream(GLIDER, -1, 2**32 + 40, [far], dice)
    colliding = stream(GLIDER, -1, 2, [far], dice)
    for start in (sl.Pattern(passing), sl.Pattern(passing | colliding)):
        assert finish(in_streams(start), 4 * far) == finish(engine_for(start), 4 * far)


def test_streams_that_do_not_fit_give_way_to_plain_jumps(in_streams):
    start = sl.Pattern(soup(200))
    engine = in_streams(start, budget=75_000)
    assert finish(engine, 8) == set(start.advance(8, engine="tiles"))
    assert not engine.trial.runner


def long_streams(ship):
    dice = random.Random(1)
    places = [[40 * i + dice.randrange(20) for i in range(300)] for _ in range(2)]
    return sl.Pattern(stream(ship, 1, 0, places[0], dice) | stream(ship, -1, 60, places[1], dice))


@pytest.fixture
def early_trials(monkeypatch):
    loader.kernels(trial.KERNELS)
    monkeypatch.setattr(trial, "LEAST_COST", 10_000)


@pytest.mark.parametrize("ship", [GLIDER, LWSS])
def test_the_trial_keeps_streams_for_opposed_ships(early_trials, monkeypatch, ship):
    start = long_streams(ship)
    engine = engine_for(start)
    cells = finish(engine, 2**15)
    assert engine.trial.runner

    monkeypatch.setattr(trial, "LEAST_COST", 10**9)
    plain = engine_for(start)
    assert finish(plain, 2**15) == cells
    assert engine.arena.created < plain.arena.created / 2


def test_a_lost_trial_costs_little(early_trials, monkeypatch):
    start = sl.Pattern(soup(300))
    tried = engine_for(start)
    cells = finish(tried, 2**12)
    assert not tried.trial.runner

    monkeypatch.setattr(trial, "LEAST_COST", 10**9)
    plain = engine_for(start)
    assert finish(plain, 2**12) == cells
    assert plain.arena.created < tried.arena.created < 1.3 * plain.arena.created


@pytest.mark.parametrize(
    ("compiled_here", "compile_cost", "is_tried"),
    [([], 10**9, True), (["hashlife"], 10**9, False), (["hashlife"], 100_000, True)],
)
def test_a_first_use_compiles_the_streams_only_on_a_long_run(
    early_trials, monkeypatch, compiled_here, compile_cost, is_tried
):
    monkeypatch.setattr(loader, "is_cached", lambda _: False)
    monkeypatch.setattr(loader, "compiled_here", compiled_here)
    monkeypatch.setattr(trial, "COMPILE_COST", compile_cost)
    engine = engine_for(long_streams(GLIDER))
    finish(engine, 2**15)
    assert bool(engine.trial.runner) == is_tried
