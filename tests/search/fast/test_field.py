"""The fast path by itself, so that no test passes because `leftovers` took over."""

import ctypes
import random
from collections import Counter
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.parts.shapes import halo
from sparselife.pattern import to_data
from sparselife.rules import parse_rule
from sparselife.search.fast import field as field_module
from sparselife.search.fast.field import FastField, Starts, has_speed_limit
from sparselife.search.fast.layout import HANDED_OVER, MAX_POPULATION, SHIP_SLOTS

GLIDER = sl.Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])  # flies south-east
BLOCK, BLINKER = sl.loads("xs4_33"), sl.loads("xp2_7")
SHIPS = [GLIDER, *map(sl.loads, ["xq4_6frc", "xq4_27dee6", "xq4_27deee6"])]


@cache
def field_for(rule):
    return FastField(parse_rule(rule))


def run(patterns, field=None):
    """Return each pattern's census, or None if it is handed over, and its age."""
    field = field or field_for(patterns[0].rule)
    ashes = field.run(Starts.from_cells([to_data(pattern).cells for pattern in patterns]))
    censuses = [Counter() for _ in patterns]
    for start, picture in zip(ashes.starts, ashes.pictures.tolist(), strict=True):
        censuses[start].update(field.objects_in(picture))
    assert not any(censuses[start] for start in ashes.handed_over)
    pairs = zip(censuses, ashes.ages.tolist(), strict=True)
    return [(None if age == HANDED_OVER else census, age) for census, age in pairs]


def assert_agrees(patterns, *, most_handed_over=0):
    results = run(patterns)
    assert sum(census is None for census, _ in results) <= most_handed_over
    for pattern, (census, age) in zip(patterns, results, strict=True):
        if census is not None:
            analysis = sl.analyze(pattern)
            assert (census, age >= analysis.lifespan) == (analysis.census, True), sl.dumps(pattern)


def turned(pattern, number):
    pattern = pattern.flip_horizontal() if number & 1 else pattern
    pattern = pattern.flip_vertical() if number & 2 else pattern
    return pattern.rotate() if number & 4 else pattern


WITH_SPEED_LIMIT = ["B3/S23", "B36/S23", "B38/S238", "B3/S12", "B3-k/S23-c"]


@pytest.mark.parametrize("rule", [*WITH_SPEED_LIMIT, "B3678/S34678", "B36/S125"])
@given(st.frozensets(st.tuples(st.integers(0, 7), st.integers(0, 5)), min_size=6, max_size=30))
def test_the_fast_path_agrees_with_analyze(rule, cells):
    assert has_speed_limit(parse_rule(rule)) == (rule in WITH_SPEED_LIMIT)
    assert_agrees([sl.Pattern(cells, rule=rule)], most_handed_over=1)


def test_without_a_speed_limit_no_ship_is_erased():
    """The glider flies in this rule, but something faster might catch it."""
    glider, block = (sl.Pattern(pattern, rule="B3/S235a") for pattern in (GLIDER, BLOCK))
    assert glider.advance(4) == glider.shift(1, 1)
    assert [census for census, _ in run([glider, block])] == [None, {"xs4_33": 1}]
    assert list(sl.census([glider])) == [{"xq4_153": 1}]


def test_a_start_with_too_many_cells_is_handed_over():
    """Each block is a small piece, so only their number stands in the way."""
    grids = [
        sl.Pattern((x + 4 * i, y + 4 * j) for i, j in product(range(n), repeat=2) for x, y in BLOCK)
        for n in (60, 112)
    ]
    assert grids[1].population > MAX_POPULATION
    assert [census for census, _ in run(grids)] == [{"xs4_33": 3600}, None]


def test_ships_that_cross_or_fly_abreast():
    generator, patterns = random.Random(1), []
    for _ in range(150):
        pattern, turn = sl.Pattern(), generator.randrange(8)
        for _ in range(generator.randint(2, 4)):
            ship = generator.choice([*SHIPS, GLIDER, GLIDER, BLOCK]).advance(generator.randrange(4))
            ship = turned(ship, generator.choice([turn, generator.randrange(8)]))
            pattern |= sl.Pattern(ship).shift(generator.randrange(60), generator.randrange(60))
        patterns.append(pattern)
    assert_agrees(patterns, most_handed_over=10)


def test_gliders_abreast_are_erased_only_if_no_cell_sees_both():
    outcomes = set()
    for phase, dx, dy in product(range(4), range(3, 7), range(-6, 1)):
        other = sl.Pattern(GLIDER.advance(phase)).shift(dx, dy)
        if (GLIDER | other).advance(4) == (GLIDER | other).shift(1, 1):
            touch = any(halo(GLIDER.advance(n)) & halo(other.advance(n)) for n in range(4))
            outcomes.add((touch, run([GLIDER | other])[0][0] is None))
    assert outcomes == {(False, False), (True, True)}


@pytest.mark.parametrize("turn", range(4))
def test_a_glider_that_passes_or_grazes_an_object(turn):
    """The first look finds it at each distance from the object, and in each phase."""
    patterns = [
        turned(sl.Pattern(GLIDER.advance(phase)) | BLOCK.shift(x, x + lane), turn)
        for phase in range(4)
        for lane in (-5, -4, 5, 6)
        for x in range(8 + turn, 20, 4)
    ]
    assert_agrees(patterns)


@pytest.mark.parametrize("turn", range(4))
def test_a_spaceship_that_catches_up_with_a_glider_far_ahead(turn):
    east = next(s for s in (turned(SHIPS[1], n) for n in range(8)) if s.advance(4) == s.shift(2, 0))
    assert_agrees([turned(GLIDER | east.shift(-lag, 100), turn) for lag in (60, 100, 104, 140)])


@pytest.mark.parametrize(
    "code",
    ["xp2_318c", "xp4_37bkic", "xp8_gk2gb3z11", "xp15_4r4z4r4", "xp30_w33z8kqrqk8zzzx33", "xs8_rr"],
)
def test_oscillators_at_any_place_in_the_tiles(code):
    """A block beside it moves the centre, and a blinker comes near only in some phases."""
    pattern = sl.loads(code)
    assert_agrees([pattern | BLOCK.shift(far, far // 3) for far in range(40, 100, 7)])
    assert_agrees([pattern | BLINKER.shift(-3, y) for y in range(-3, 3)], most_handed_over=1)


@pytest.mark.parametrize(
    "pattern",
    [
        sl.named("gosper-glider-gun"),
        sl.loads("xq7_3nw17862z6952"),
        sl.Pattern((x + 3 * n, y) for n in range(15) for x, y in BLOCK),
    ],
    ids=["gun", "slow ship", "wide piece"],
)
def test_what_is_handed_over_leaves_nothing_behind(pattern):
    results = run([pattern | GLIDER.flip_horizontal().shift(-60, 60)] * 9 + [BLINKER] * 9)
    assert [census for census, _ in results] == [None] * 9 + [{"xp2_7": 1}] * 9


def test_a_repeated_hash_is_only_a_hint():
    """Without its survey, a grid's hash repeats whenever the same tiles are awake."""
    field = FastField(parse_rule("B3/S23"))
    no_survey = ctypes.CFUNCTYPE(ctypes.c_int64)(int)
    field._field.code.survey = ctypes.cast(no_survey, ctypes.c_void_p).value
    diehard = sl.named("diehard")
    results = run([diehard.shift(x, 0) | BLOCK.shift(60, 60) for x in range(9)], field)
    assert [census for census, _ in results] == [{"xs4_33": 1}] * 9


def test_a_batch_with_too_many_finds_hands_the_rest_over(monkeypatch):
    monkeypatch.setattr(field_module, "FINDS_PER_START", 0)
    monkeypatch.setattr(field_module, "SPARE_FINDS", 5)
    results = run([BLOCK | BLINKER.shift(9, 9)] * 3 + [BLOCK])
    both = {"xs4_33": 1, "xp2_7": 1}
    assert [census for census, _ in results] == [both, both, None, {"xs4_33": 1}]


def test_the_table_of_pictures_is_emptied_between_batches(monkeypatch):
    monkeypatch.setattr(field_module, "MAX_PICTURES", 2 * SHIP_SLOTS)
    field = FastField(parse_rule("B3/S23"))
    for pattern, code in (BLOCK, "xs4_33"), (BLINKER, "xp2_7"), (BLOCK, "xs4_33"):
        assert run([pattern], field)[0][0] == {code: 1}
        assert field._field.pictures.count == SHIP_SLOTS + 1


@pytest.mark.parametrize("rule", ["B2/S", "B3/S234", "B3/S235", "B1/S", "B3/S23-a4w", "B2a3/S23"])
def test_rules_with_a_faster_front_have_no_speed_limit(rule):
    assert not has_speed_limit(parse_rule(rule))
