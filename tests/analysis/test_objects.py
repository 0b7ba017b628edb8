"""Objects in their places, large objects, rewinding, and the limits of an analysis."""

import copy
import pickle
from collections import Counter
from dataclasses import asdict, replace
from itertools import count, islice

import pytest

import sparselife as sl
from sparselife.analysis.objects import PeriodicObject
from sparselife.cells import Motion
from sparselife.formats import apgcode
from sparselife.rules import LIFE
from sparselife.support import clock
from tests.strategies import soup

block, glider, gun = map(sl.named, ("block", "glider", "gosper-glider-gun"))


def union(patterns):
    return sl.Pattern(cell for pattern in patterns for cell in pattern)


@pytest.mark.parametrize(
    "pattern",
    [
        sl.named("r-pentomino").advance(3).shift(-5, 9),
        sl.named("pi-heptomino"),
        sl.loads("2ob2o$2ob2o!").shift(4, 4),
        glider | block.shift(10**30, 0),
        sl.named("queen-bee-shuttle").advance(7) | glider.shift(30, 20),
    ],
)
def test_objects_are_the_census_in_place(pattern):
    found = sl.analyze(pattern)
    final = pattern.advance(found.lifespan)
    assert Counter(code for code, *_ in found.objects) == found.census
    assert sum(each.pattern.population for each in found.objects) == final.population
    assert union(each.pattern for each in found.objects) == final
    for code, alone, period, displacement in found.objects:
        own = sl.analyze(alone)
        assert (own.apgcode, own.period, own.displacement) == (code, period, displacement)
        assert alone.generation == final.generation


def test_there_are_objects_just_where_there_is_a_census():
    assert sl.analyze(sl.named("diehard")).objects == ()
    assert sl.analyze(glider.replace(rule="B3/S23:T8,8")).objects is None
    assert sl.analyze(gun, max_generations=500).objects is None


@pytest.mark.parametrize("pattern", [glider | block.shift(40, 0), gun])
def test_a_result_is_plain_data(pattern):
    found = sl.analyze(pattern, max_generations=1000)
    assert found == sl.Analysis(**asdict(found))
    assert found == sl.analyze(pattern.shift(5, 5), max_generations=1000)
    for twin in pickle.loads(pickle.dumps(found)), copy.deepcopy(found):
        assert (twin, twin.objects) == (found, found.objects)
    assert "xq4_153" in found._repr_html_()


@pytest.mark.parametrize(
    "pattern",
    [
        sl.named("pulsar") | sl.named("toad").shift(95, -13),
        sl.named("weekender") | sl.named("weekender").shift(19, 3),
        sl.named("sir-robin"),
        sl.loads("b2o$o2bo!").replace(rule="B2/S"),
        sl.named("queen-bee-shuttle") | block.shift(-3, 3),
        sl.loads("o2bo$4o2$4o$o2bo!"),
        sl.loads("2b3o2$o5bo$o5bo$o5bo2$2b3o!"),
        sl.Pattern([(0, 0), (1, 0), (50, 9), (51, 10)], rule="B2/S34H"),
        sl.loads("bo2$3o2$obo$3bo!").replace(rule="B3i/S012345678"),
    ],
)
def test_a_code_is_the_shortest_of_all_phases_and_orientations(pattern):
    found = sl.analyze(pattern)
    phases = islice(pattern.evolve(), found.period)
    codes = {apgcode.encode(image) for phase in phases for image in phase.orientations()}
    assert found.apgcode.partition("_")[2] == min(codes, key=lambda code: (len(code), code))


@pytest.mark.parametrize("gap", [2**29, 2**31, 10**30])
def test_phases_too_wide_for_keys_of_64_bits(gap):
    pattern = (glider | glider.advance(1).shift(gap, gap) | glider.shift(0, 9)).normalized()
    wide = PeriodicObject(frozenset(pattern), Motion(4, 1, 1), LIFE)
    assert list(wide.phases) == [set(phase) for phase in islice(pattern.evolve(), 4)]
    assert {part.cells() for part in wide.parts} == set(map(frozenset, pattern.components()))
    assert wide.box.width > gap


@pytest.mark.parametrize("pattern", [sl.named("pi-heptomino"), gun, glider | block.shift(50, 50)])
def test_wherever_time_runs_out_the_answer_is_whole_or_unknown(pattern, monkeypatch):
    """The clock gains a second each time that it is read."""
    monkeypatch.setattr(clock, "now", count().__next__)
    whole = replace(sl.analyze(pattern, max_generations=600), generations_run=0)
    kinds = []
    for timeout in (int(1.7**power) for power in range(8, 19)):
        found = sl.analyze(pattern, max_generations=600, timeout=timeout)
        assert found.kind == "unknown" or replace(found, generations_run=0) == whole
        kinds.append(found.kind)
    assert (kinds[0], kinds[-1]) == ("unknown", whole.kind)


def test_memory_progress_and_bad_limits():
    heard = []
    found = sl.analyze(sl.named("diehard"), threads=1, on_progress=heard.append, max_memory="1G")
    assert (heard, found.kind) == (sorted(heard), "dies")
    assert heard[-1] == found.generations_run
    assert sl.analyze(sl.Pattern(soup(100)), max_memory=1000).reason.endswith(
        "max_memory would go further"
    )
    assert sl.analyze(gun, timeout=0).reason.endswith("timeout would go further")
    for options in {"timeout": -1}, {"timeout": float("nan")}, {"threads": 0}, {"max_memory": 0}:
        with pytest.raises(ValueError, match="or more"):
            sl.analyze(glider, **options)
    with pytest.raises(TypeError, match="seconds"):
        sl.analyze(glider, timeout="5")


def test_rewinding_objects_that_are_about_to_collide():
    start = glider | sl.named("lwss").shift(75, 22) | sl.named("pulsar").shift(-40, 0)
    for generations in 0, 1, 50, 90:
        later = start.advance(generations)
        assert sl.rewind(later, generations) == start
    assert sl.rewind(later, 89).generation == 1
    assert sl.rewind(glider, 4 * 10**20) == glider.shift(-(10**20), -(10**20))
    close = glider | block.shift(4, 3)
    assert sl.rewind(close, 9) == sl.rewind(glider, 9) | block.shift(4, 3)


def test_what_can_not_be_rewound():
    with pytest.raises(sl.SparseLifeError, match="would have met"):
        sl.rewind(glider | block.shift(-10, -10), 80)
    with pytest.raises(sl.SparseLifeError, match="not made of separate"):
        sl.rewind(sl.named("pi-heptomino"), 1)
    with pytest.raises(ValueError, match="0 or more"):
        sl.rewind(glider, -1)


def test_under_history_the_live_cells_are_analysed():
    trail = sl.Pattern(dict.fromkeys(glider, 1), rule="LifeHistory").advance(9)
    assert sl.analyze(trail) == sl.analyze(glider.advance(9))


def test_under_generations_all_states_must_repeat_or_vanish():
    ship = sl.Pattern({(0, 0): 1, (0, 1): 1, (1, 0): 2, (1, 1): 2}, rule="/2/3")
    found = sl.analyze(ship)
    assert (found.kind, found.displacement, found.census) == ("spaceship", (-1, 0), None)
    assert "spaceship" in found._repr_html_()
    late = sl.analyze(ship | sl.Pattern({(9, 9): 2}, rule="/2/3"))
    assert (late.kind, late.lifespan, late.period) == ("settles", 1, 1)
    fading = sl.analyze(sl.Pattern({(0, 0): 1}, rule="/2/50"))
    assert (fading.kind, fading.lifespan) == ("dies", 49)
    for refused in sl.statistics, lambda pattern: sl.rewind(pattern, 1):
        with pytest.raises(sl.RuleError, match="only with two states"):
            refused(ship)
