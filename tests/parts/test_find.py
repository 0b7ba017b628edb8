"""`find` and `substitute`, against a search of plain sets."""

import random
from itertools import islice, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.engines.counter import neighbours, next_generation
from sparselife.parts import periods
from tests.strategies import clusters, soup

block, glider, gun = map(sl.named, ("block", "glider", "gosper-glider-gun"))
TURNS = [
    lambda x, y, sx=sx, sy=sy, swap=swap: (sx * y, sy * x) if swap else (sx * x, sy * y)
    for swap, sx, sy in product((False, True), (1, -1), (1, -1))
]
PERIODS = {"o!": 1, "2o!": 1, "2o$o!": 1, "3o!": 2, "2o$2o!": 1, "bo$2bo$3o!": 4, "o2bo$bo!": 1}
OPTIONS = st.fixed_dictionaries(
    dict.fromkeys(("orientations", "phases", "isolated"), st.booleans())
)


def phases(cells, count):
    for _ in range(count):
        yield cells
        cells = next_generation(cells)


def occurrences(cells, sub, period, new=frozenset(), *, orientations, phases_too, isolated):
    """Map each occurrence to all the images of `new` that go with a way of making it."""
    found, count = {}, period if phases_too else 1
    for (phase, later), turn in product(
        zip(phases(sub, count), phases(new, count), strict=True), TURNS[: 8 if orientations else 1]
    ):
        turned = [turn(*cell) for cell in phase]
        for dx, dy in ((x - turned[0][0], y - turned[0][1]) for x, y in cells):
            match = frozenset((x + dx, y + dy) for x, y in turned)
            if match <= cells and not (
                isolated and {near for cell in match for near in neighbours(cell)} & cells - match
            ):
                image = frozenset((x + dx, y + dy) for x, y in (turn(*cell) for cell in later))
                found.setdefault(match, set()).add(image)
    return found


def plain_options(options):
    return {key.replace("phases", "phases_too"): value for key, value in options.items()}


def scattered(sub, period, seed, count=12, reach=150):
    """Copies of `sub` in all phases and orientations. Some touch, and some cross leaves."""
    chance, cells = random.Random(seed), set()
    for _ in range(count):
        phase, turn = chance.choice(list(phases(sub, period))), chance.choice(TURNS)
        dx, dy = (
            chance.choice([chance.randint(-reach, reach), chance.randint(58, 66)]) for _ in "xy"
        )
        cells |= {(x + dx, y + dy) for x, y in (turn(*cell) for cell in phase)}
    return cells


@given(clusters(far=[10**20]), st.sampled_from(sorted(PERIODS)), st.integers(0, 999), OPTIONS)
def test_find_gives_each_occurrence_once_from_the_top_down(junk, rle, seed, options):
    sub = set(sl.loads(rle))
    cells = junk | scattered(sub, PERIODS[rle], seed)
    found = list(sl.Pattern(cells).find(sl.Pattern(sub).shift(7, -90), **options))
    expected = occurrences(cells, sub, PERIODS[rle], **plain_options(options))
    assert sorted(map(sorted, found)) == sorted(map(sorted, expected))
    corners = [(match.bounds.y, match.bounds.x) for match in found]
    assert corners == sorted(corners)


@pytest.mark.parametrize("side", [62, 63, 64, 65, 130])
def test_a_pattern_larger_than_a_leaf_must_match_in_every_part(side):
    sub = {(0, 0), (side - 1, 0), (side - 1, side - 1), (3, side - 1), (side - 1, 7)}
    whole = sl.Pattern(sub)
    for index, (x, y) in enumerate(sorted(sub)):
        turned = whole.rotate(index).shift(-400, 13)
        broken, crowded = whole - sl.Pattern([(x, y)]), whole | sl.Pattern([(x + 1, y + 1)])
        pattern = turned | broken.shift(300, 0) | crowded.shift(0, 300)
        assert list(pattern.find(whole)) == [turned]
        assert list(pattern.find(whole, isolated=False)) == [turned, whole.shift(0, 300)]


@given(st.integers(0, 999), st.sampled_from([3, 40]), st.sampled_from([0, 70]), OPTIONS)
def test_substitute_changes_the_new_pattern_as_the_old_one_was(seed, count, distance, options):
    """No phase of this pair is an image of another, so each match is made in one way only."""
    old = {(0, 0), (1, 0), (2, 0), (5, 2), (6, 2), (5, 3), (6, 3)}
    new = soup(4, seed=seed, corner=(-2, 1)) | soup(3, seed=seed, corner=(distance, -distance))
    cells = scattered(old, 2, seed, count)
    found = occurrences(cells, old, 2, new, **plain_options(options))
    expected = cells.difference(*found).union(*(image for (image,) in found.values()))
    assert (
        set(sl.Pattern(cells).substitute(sl.Pattern(old), sl.Pattern(new), **options)) == expected
    )


def test_substituting_a_later_phase_runs_each_match():
    gliders = glider | glider.advance(1).rotate(1).shift(-30, 0) | glider.advance(2).shift(0, 70)
    assert gliders.substitute(glider, glider.advance(11)) == gliders.advance(11)


def test_a_pattern_too_large_to_list():
    far = gun.advance(10**30)
    first, second = islice(far.find(glider), 2)
    assert (first.generation, first.population, first <= far) == (10**30, 5, True)
    assert first.advance(30) == second
    without = far.substitute(glider, sl.Pattern())
    assert without.population < 60
    assert without <= far
    as_blocks = far.substitute(glider, block)
    gliders = (far.population - without.population) // 5
    assert as_blocks.population == without.population + 4 * gliders


def test_the_pattern_sought_runs_under_the_rule_of_the_one_searched():
    pattern = sl.loads("3o!").advance(1).replace(rule="B36/S23:T20,20")
    (match,) = pattern.find(sl.named("blinker"), orientations=False)
    assert match == pattern


def test_only_the_turns_of_the_rule_count():
    hexagonal = sl.Pattern([(0, 0), (1, 1), (10, 1), (11, 0)], rule="B2/S34H")
    assert [set(match) for match in hexagonal.find(sl.loads("2o!"), phases=False)] == [
        {(0, 0), (1, 1)}
    ]


@pytest.mark.parametrize(
    ("name", "period"), [("gosper-glider-gun", 30), ("backrake-1", 8), ("puffer-1", 32)]
)
def test_a_gun_or_puffer_is_found_in_every_phase(name, period):
    sub = sl.named(name)
    for generation in [*range(0, period, 7), *range(600, 600 + period, 3)]:
        pattern = sub.advance(generation).rotate(1)
        (match,) = pattern.find(sub)
        assert (match.phase, match <= pattern) == (generation % period, True)
    assert list(gun.advance(7).find(gun)) == [gun.advance(7)]
    assert not list(gun.advance(7).find(gun, phases=False))
    assert gun.advance(67).substitute(gun, sl.Pattern()).population == 10


def test_a_gun_that_becomes_its_mirror_image_is_found_once():
    """Half a period apart, either gun is the other turned round, with one more glider or less."""
    pair = gun | gun.advance(15).rotate(2).shift(-9, -9)
    for generation in range(0, 45, 4):
        assert len(list(pair.advance(generation).find(pair))) == 1


def test_what_comes_back_only_once_has_no_phases():
    pi = sl.named("pi-heptomino").advance()
    assert list(pi.advance(30).find(pi))
    assert not list(pi.advance(3).find(pi))


def test_phases_too_large_to_list_are_refused(monkeypatch):
    monkeypatch.setattr(periods, "MAX_PHASE_CELLS", 100)
    pulsar = sl.named("pulsar").shift(1, 2)
    with pytest.raises(sl.LimitError, match="phases=False"):
        pulsar.find(pulsar)
    assert list(pulsar.find(pulsar, phases=False)) == [pulsar]


@pytest.mark.parametrize(("flipped", "turns"), list(product((False, True), range(4))))
def test_a_match_tells_its_phase_and_orientation(flipped, turns):
    ship = sl.named("loafer")
    later = ship.advance(5)
    (match,) = (later.flip_horizontal() if flipped else later).rotate(turns).shift(9, 4).find(ship)
    assert (match.phase, match.orientation) == (5, (flipped, turns))


def test_hexagonal_turns_are_sixths():
    sub = sl.loads("3o$o!")
    for flipped in False, True:
        cells = {(y, x) if flipped else (x, y) for x, y in sub}
        for turns in range(6):
            (match,) = sl.Pattern(cells, rule="B2/S34H").find(sub, phases=False)
            assert match.orientation == (flipped, turns)
            cells = {(x - y, x) for x, y in cells}


def test_bad_arguments_are_refused_at_the_call():
    with pytest.raises(ValueError, match="is empty"):
        gun.find(sl.Pattern())
    with pytest.raises(TypeError, match="expected a Pattern"):
        gun.find("glider")
    with pytest.raises(sl.LimitError, match="at most"):
        gun.find(gun.advance(10**12))
    assert not list(sl.Pattern().find(glider))
