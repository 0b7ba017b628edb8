"""Components, envelopes and orientations, against plain sets."""

from collections import defaultdict
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.parts import periods
from sparselife.parts.clusters import cluster_labels
from tests.strategies import clusters, soup

glider, gun = map(sl.named, ("glider", "gosper-glider-gun"))


def plain_components(cells, distance):
    groups = []
    for x, y in cells:
        near = [g for g in groups if any(max(abs(x - u), abs(y - v)) <= distance for u, v in g)]
        groups = [g for g in groups if g not in near] + [{(x, y)}.union(*near)]
    return sorted(groups, key=lambda group: min((y, x) for x, y in group))


@given(st.integers(0, 9999), st.sampled_from([1, 2, 3, 5, 9]))
def test_components(seed, distance):
    side = 9 * distance
    cells = soup(side, seed=seed, corner=(-20, -7), density=0.35 / distance**2)
    found = sl.Pattern(cells, rule="B36/S23", generation=4).components(distance=distance)
    assert list(map(set, found)) == plain_components(cells, distance)
    assert {(part.rule, part.generation) for part in found} <= {("B36/S23", 4)}


def test_components_at_any_distance_and_their_limits():
    pair = glider | glider.shift(10**30 + 2, 0)
    assert [len(pair.components(distance=10**30 - less)) for less in (0, 1)] == [1, 2]
    with pytest.raises(ValueError, match="1 or more"):
        pair.components(distance=0)
    with pytest.raises(sl.LimitError, match="crop"):
        gun.advance(10**12).components()


def plain_envelope(pattern, generations):
    return set().union(*islice(pattern.evolve(engine="counter"), generations + 1))


@settings(max_examples=30)
@given(st.integers(0, 9999), st.integers(0, 70), st.sampled_from(["B3/S23", "B3/S23:T9,8"]))
def test_envelope(seed, generations, rule):
    pattern = sl.Pattern(soup(4, seed=seed, corner=(-2, -2)), rule=rule)
    assert set(pattern.envelope(generations)) == plain_envelope(pattern, generations)


@pytest.mark.parametrize("name", ["glider", "lwss", "pulsar"])
def test_the_envelope_of_what_repeats_ends_in_any_phase(name):
    pattern = sl.named(name) | sl.Pattern([(-9, 30)])  # so that it does not repeat from the start
    for generations in [*range(20), 61, 62, 63, 64]:
        assert set(pattern.envelope(generations)) == plain_envelope(pattern, generations)


def test_a_long_envelope_is_exact_or_refused(monkeypatch):
    early, lap = (len(plain_envelope(glider, generations)) for generations in (40, 44))
    assert glider.envelope(40 + 4 * 10**20).population == early + (lap - early) * 10**20
    monkeypatch.setattr(periods, "GENERATIONS_TO_REPEAT", 40)
    with pytest.raises(sl.LimitError, match="unless the pattern soon repeats"):
        gun.envelope(10**20)


def images(pattern):
    return [p.rotate(turns) for p in (pattern, pattern.flip_horizontal()) for turns in range(4)]


@settings(max_examples=25)
@given(clusters(far=[10**20]))
def test_orientations_and_the_canonical_one(cells):
    pattern = sl.Pattern(cells)
    left, top = (min((cell[axis] for cell in cells), default=0) for axis in (0, 1))
    assert set(pattern.normalized()) == {(x - left, y - top) for x, y in cells}
    found = pattern.orientations()
    assert len(found) == len(set(found))
    assert set(found) == {image.normalized() for image in images(pattern)}
    (canonical,) = {image.shift(3, -99).canonical() for image in images(pattern)}
    assert canonical in found


def test_orientations_follow_the_rule_and_need_no_listing():
    counts = [len(sl.named(name).orientations()) for name in ("block", "beehive", "boat", "glider")]
    assert counts == [1, 2, 4, 8]
    hexagonal = sl.loads("3o$o!").replace(rule="B2/S34H").orientations()
    assert len(hexagonal) == 12
    assert len({image.canonical() for image in hexagonal}) == 1
    far = gun.advance(10**9)
    assert far.rotate(1).canonical() == far.flip_vertical().canonical()


@given(clusters(), clusters())
def test_subsets(one, other):
    for ours, theirs in (one, other), (one, one | other), (one | other, one):
        assert (sl.Pattern(ours) <= sl.Pattern(theirs)) == (ours <= theirs)
        assert (sl.Pattern(ours) >= sl.Pattern(theirs)) == (ours >= theirs)


@given(st.integers(0, 9999), st.sampled_from([1, 2, 3]))
def test_cluster_labels(seed, distance):
    cells = list(soup(9 * distance, seed=seed, corner=(-20, -7), density=0.35 / distance**2))
    groups = defaultdict(set)
    for cell, label in zip(cells, cluster_labels(*np.array(cells).T, distance), strict=True):
        groups[cells[label]].add(cell)
    assert sorted(map(sorted, groups.values())) == sorted(
        map(sorted, plain_components(cells, distance))
    )
