"""Leaps beyond what is watched, giving up in time, and checking a period by one jump."""

from dataclasses import replace
from itertools import count

import pytest

import sparselife as sl
from sparselife.analysis.trends import growth_exponent
from sparselife.support import clock
from tests.strategies import grid_soup

glider, block, acorn = map(sl.named, ("glider", "block", "acorn"))


def without_run(analysis):
    return replace(analysis, generations_run=0)


@pytest.mark.parametrize(
    "pattern",
    [
        sl.named("r-pentomino"),
        sl.named("diehard"),
        sl.named("gosper-glider-gun") | glider.shift(-50, -51),
        sl.Pattern(grid_soup(20, 20, 1), rule="B3/S23:T300,40"),
    ],
)
def test_leaps_give_the_answer_that_watching_does(pattern, monkeypatch):
    watched = sl.analyze(pattern)
    monkeypatch.setattr("sparselife.analysis.settle.DEFAULT_GENERATIONS", 40)
    monkeypatch.setattr("sparselife.analysis.settle.WORK_PER_GENERATION", 10**7)
    assert watched.lifespan > 100
    assert without_run(sl.analyze(pattern)) == without_run(watched)


def test_a_return_after_a_leap_is_not_taken_for_the_first(monkeypatch):
    monkeypatch.setattr("sparselife.analysis.settle.DEFAULT_GENERATIONS", 10)
    assert sl.analyze(sl.named("pentadecathlon")).period == 15


def test_what_has_too_many_cells_to_watch_leaps_to_the_limit_given(monkeypatch):
    monkeypatch.setattr("sparselife.analysis.settle.WORK_PER_GENERATION", 1)
    found = sl.analyze(acorn, max_generations=5000)
    assert (found.kind, found.generations_run) == ("unknown", 5000)
    assert sl.analyze(acorn, max_generations=10**9).lifespan == 5206


@pytest.mark.parametrize(
    ("limits", "kind"),
    [({}, "unknown"), ({"max_generations": 999}, "settles"), ({"timeout": 10**9}, "settles")],
)
def test_with_no_limit_given_it_gives_up_after_some_seconds(limits, kind, monkeypatch):
    """The clock gains twenty seconds each time that it is read."""
    monkeypatch.setattr(clock, "CLOCK", clock.WorkClock(count(step=20).__next__))
    found = sl.analyze(sl.named("pi-heptomino"), **limits)
    assert found.kind == kind
    assert kind == "settles" or "a longer timeout" in found.reason


@pytest.mark.parametrize(
    ("population", "exponent"),
    [
        (lambda t: 900 + t * t, 2.0),
        (lambda t: 50 + t // 3, 1.0),
        (lambda t: 10**7 + t, None),  # It has hardly grown.
        (lambda t: 50 + t % 40_000, None),  # A sawtooth has fallen.
        (lambda t: 50 + (t if t != 2**16 else 0), None),
        (lambda t: t**3, None),
    ],
)
def test_the_exponent_is_only_for_a_lasting_rise(population, exponent):
    times = [0, *(2**power for power in range(21))]
    assert growth_exponent({time: population(time) for time in times}) == exponent


@pytest.mark.parametrize("multiple", [1, 2, 9, 35, 2**20])
@pytest.mark.parametrize(
    "pattern",
    [
        *map(sl.named, ["block", "pulsar", "glider", "weekender", "sir-robin"]),
        glider.replace(rule="B3/S23:T6,9"),
        glider.replace(rule="B3/S23:T0,8"),
        sl.loads("x = 2, y = 2, rule = /2/3\n2A$2B!"),
    ],
)
def test_a_multiple_of_the_period_gives_the_least(pattern, multiple):
    expected = sl.analyze(pattern)
    found = sl.analyze(pattern, period=multiple * expected.period)
    assert (without_run(found), found.objects) == (without_run(expected), expected.objects)


@pytest.mark.parametrize(
    ("name", "period"), [("glider", 6), ("gosper-glider-gun", 30), ("diehard", 200)]
)
def test_a_wrong_period_is_unknown(name, period):
    found = sl.analyze(sl.named(name), period=period)
    assert (found.kind, found.period, found.generations_run) == ("unknown", None, period)
    assert "not back" in found.reason


def test_a_period_keeps_to_the_limits():
    assert "max_generations" in sl.analyze(glider, period=8, max_generations=7).reason
    assert "timeout" in sl.analyze(glider, period=8, timeout=0).reason
    assert sl.analyze(sl.Pattern(), period=3).kind == "dies"
    assert sl.analyze(block, period=2**127 - 1).period == 1
    with pytest.raises(ValueError, match="1 or more"):
        sl.analyze(glider, period=0)


def test_a_factor_that_may_be_no_prime_is_not_taken_for_one(monkeypatch):
    monkeypatch.setattr("sparselife.analysis.cycles._LARGEST_TRIAL_FACTOR", 2)
    with pytest.raises(sl.LimitError, match="factor"):
        sl.analyze(sl.named("pulsar"), period=15)
