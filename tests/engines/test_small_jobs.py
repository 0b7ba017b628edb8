"""Small jobs in one native call."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.cells import ListedCells
from sparselife.engines.tiles import small
from sparselife.pattern import to_data
from tests.strategies import clusters, soup


def small_advance(pattern, generations):
    data = to_data(pattern)
    return small.advance(data.cells, data.rule, generations)


@settings(max_examples=40)
@given(
    cells=clusters(far=[2**31 - 4, -(2**58)]),
    rule=st.sampled_from(["B3/S23", "B36/S23", "B3/S2-i34q"]),
    generations=st.integers(0, 30),
)
def test_cells_and_bounds_are_those_of_counter(cells, rule, generations):
    start = sl.Pattern(cells, rule=rule)
    result, expected = (
        small_advance(start, generations),
        start.advance(generations, engine="counter"),
    )
    assert isinstance(result, ListedCells)
    assert result.to_set() == set(expected)
    assert result.bounds == expected.bounds


@pytest.mark.parametrize("extra", range(4))
def test_ash_of_period_four_takes_no_visits(extra):
    mold = sl.loads("3b2o$2bo2bo$o2bobo$4bo$ob2o$bo!")
    expected = mold.advance(extra, engine="counter")
    assert small_advance(mold, 10**15 + extra).to_set() == set(expected)


def blocks(count, gap):
    return sl.Pattern((gap * n + x, y) for n in range(count) for x in (0, 1) for y in (0, 1))


TOO_LARGE = {
    "too many cells": (blocks(501, 4), 1),
    "too many tiles at first": (sl.Pattern((100 * n, 0) for n in range(600)), 0),
    "too many tiles later": (sl.named("glider"), 40_000),
    "too many visits": (sl.named("pulsar"), 10**6),
    "too many cells at the end": (sl.Pattern({(0, 0)}, rule="B12345678/S012345678"), 23),
    "too many generations": (sl.named("blinker"), 2**64 + 1),
    "too far away": (sl.named("glider").shift(2**63 - 4, 0), 40),
    "a grid": (sl.named("glider").replace(rule="B3/S23:T8,8"), 40),
}


@pytest.mark.parametrize("reason", TOO_LARGE)
def test_a_job_that_is_too_large_is_given_up_and_leaves_nothing_behind(reason):
    pattern, generations = TOO_LARGE[reason]
    assert small_advance(pattern, generations) is None
    glider = sl.named("glider").replace(rule=pattern.rule.partition(":")[0])
    assert small_advance(glider, 9).to_set() == set(glider.advance(9, engine="counter"))


def test_threads_do_not_share_a_field():
    starts = [sl.Pattern(soup(size)) for size in range(8, 16)] * 20
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda start: small_advance(start, 301).to_set(), starts))
    assert results == [set(start.advance(301, engine="tiles")) for start in starts[:8]] * 20


def test_auto_starts_no_engine_for_a_small_job(monkeypatch):
    start = sl.named("r-pentomino").replace(generation=5, comments=["kept"])
    expected = start.advance(151, engine="tiles")
    monkeypatch.setattr(sl.pattern, "simulate", None)
    result = start.advance(151, threads=2, max_memory="1G")
    assert result == expected
    assert (result.generation, result.name, result.comments) == (156, start.name, ("kept",))


def test_auto_goes_on_with_an_engine_when_a_job_proves_too_large():
    acorn = sl.named("acorn")
    assert small_advance(acorn, 5206) is None
    assert acorn.advance(5206).population == 633
