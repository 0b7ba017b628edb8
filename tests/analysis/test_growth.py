"""Guns, puffers and rakes, and what may stand in their way."""

import random
from itertools import product

import pytest

import sparselife as sl
from sparselife.analysis import settle
from sparselife.analysis.collisions import CollisionFinder, first_collision_of_output, later_copy
from sparselife.analysis.growth import GrowingPart, Obstacle, find_mechanism
from sparselife.analysis.objects import find_object
from sparselife.analysis.settle import StabilizationDetector
from sparselife.cells import Motion
from sparselife.pattern import to_data
from sparselife.rules import LIFE

block, blinker, glider, gun = map(sl.named, ("block", "blinker", "glider", "gosper-glider-gun"))
eater = sl.loads("2o$o$b3o$3bo!")
GOSPER = sl.Mechanism("gun", 30, (0, 0), None, (sl.Output("xq4_153", 1, (1, 1)),))
SPACE_RAKE = sl.loads(
    "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$"
    "11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!"
)


@pytest.fixture
def _short_limit(monkeypatch):
    """With this default limit, what is 1,000 cells away is too far to be seen by running."""
    monkeypatch.setattr(settle, "DEFAULT_GENERATIONS", 2000)


def attempt(pattern, period, max_generations=10_000):
    return find_mechanism(to_data(pattern).cells, LIFE, period, max_generations)


def test_a_gun_that_fires_at_a_distant_eater_does_not_grow():
    pattern = gun | eater.shift(30091, 30078)
    found = sl.analyze(pattern)
    assert (found.kind, found.period, found.mechanism) == ("settles", 30, None)
    assert pattern.advance(300_000).population == pattern.advance(600_000).population == 20_088
    before, at = (pattern.advance(found.lifespan - earlier) for earlier in (1, 0))
    assert (before.advance(30) == before, at.advance(30) == at) == (False, True)
    assert sl.analyze(pattern, max_generations=5000).kind == "unknown"


@pytest.mark.usefixtures("_short_limit")
def test_what_stands_beside_the_lane_or_is_shot_once_leaves_a_gun():
    beside = sl.analyze(gun | eater.shift(30091, 30058), max_generations=2000)
    assert (beside.kind, beside.mechanism) == ("grows", GOSPER)
    target = gun | block.shift(1021, 1007)
    assert target.advance(6000).population < gun.advance(6000).population
    assert sl.analyze(target).mechanism == GOSPER


@pytest.mark.usefixtures("_short_limit")
def test_a_distant_ship_that_will_hit_the_gun_prevents_the_proof():
    doomed = gun | glider.shift(-1000, -1001)
    found = sl.analyze(doomed, max_generations=3000)
    assert (found.kind, found.period, found.growth) == ("unknown", None, 5)
    assert sl.analyze(doomed).kind == "settles"


def test_a_reaction_that_lives_on_a_row_of_gliders_prevents_the_proof():
    """The eater is fed by twenty gliders. It repeats for now, but not once they are used up."""
    row = (gun.advance(900) | eater.shift(391, 378)).advance(900).crop((250, 240, 200, 200))
    alone = gun.advance(600).flip_vertical()
    assert isinstance(attempt(alone, 30, max_generations=30), GrowingPart)
    assert attempt(alone | row.shift(-200, -150), 30, max_generations=30) is None


def test_a_rake_whose_later_gliders_hit_something():
    """No glider that exists yet will, and the rake itself passes far from the block."""
    rake = SPACE_RAKE.advance(200)
    assert isinstance(attempt(rake, 20), GrowingPart)
    pattern = rake | block.shift(1500, -400)
    obstacle = attempt(pattern, 20)
    assert isinstance(obstacle, Obstacle)
    assert obstacle.is_collision
    for later, is_undisturbed in (0, True), (1, False):
        generation = obstacle.generations + later
        apart = rake.advance(generation) | block.shift(1500, -400)
        assert (pattern.advance(generation) == apart) == is_undisturbed


def placed(pattern):
    return find_object(frozenset(pattern), LIFE, 15)


def test_the_laps_that_can_reach_a_target_against_many_laps():
    chance, outcomes = random.Random(5), set()
    shapes = [block, blinker, glider, sl.named("lwss")]
    motions = [Motion(30, 0, 0), Motion(31, 0, 0), Motion(21, 7, 0), Motion(48, -8, -8)]
    for made, motion, _ in product(shapes, motions, range(40)):
        newest = placed(made.rotate(chance.randrange(4)))
        if newest.periodic.velocity == motion.velocity:
            continue
        x, y = (chance.choice([-40, 0, 40]) + chance.randint(-8, 8) for _ in "xy")
        target = placed(chance.choice(shapes).rotate(chance.randrange(4)).shift(x, y))
        if target.periodic.velocity == newest.periodic.velocity:
            continue
        laps = range(1, 40)
        copies = [later_copy(newest, motion, lap) for lap in laps]
        births = {lap: lap * motion.period for lap in laps}
        expected = CollisionFinder([target, *copies], births).first_collision()
        found = first_collision_of_output([newest], motion, [target])
        assert found == (expected and expected.first)
        outcomes.add(found is None)
    assert outcomes == {True, False}


def test_a_target_beside_the_lane_may_be_hit_only_by_a_later_copy():
    """The gun's period is 31 and the target's 15, so each glider finds it in another phase."""
    motion, newest, laps_that_hit = Motion(31, 0, 0), placed(glider), set()
    for x, phase in product(range(23, 26), range(15)):
        target = placed(sl.named("pentadecathlon").advance(phase).shift(x, 40))
        hits = {
            lap: CollisionFinder([target, later_copy(newest, motion, lap)]).first_collision()
            for lap in range(1, 5)
        }
        lap = next((lap for lap, hit in hits.items() if hit), None)
        assert first_collision_of_output([newest], motion, [target]) == (lap and hits[lap].first)
        laps_that_hit.add(lap)
    assert laps_that_hit == {None, 1, 2}


def test_an_oscillator_that_plays_no_part_does_not_lengthen_the_period():
    pattern = gun | sl.named("figure-eight").shift(0, 20)
    found = sl.analyze(pattern, max_generations=4000)
    assert (found.period, found.population_period, found.mechanism) == (30, 120, GOSPER)


def test_two_guns_are_one_mechanism_but_a_gun_and_a_rake_are_none():
    pair = sl.analyze(gun | gun.rotate(2).shift(-(10**6), 0), max_generations=2000).mechanism
    assert pair.output == (("xq4_153", 1, (-1, -1)), ("xq4_153", 1, (1, 1)))
    mixed = sl.analyze(gun.flip_horizontal() | SPACE_RAKE.shift(0, -99), max_generations=600)
    assert (mixed.kind, mixed.mechanism) == ("unknown", None)


def test_the_growing_part_leaves_out_what_does_not_belong_to_it():
    strays = blinker.shift(0, 900) | block.shift(900, 0) | glider.rotate(2).shift(-50, -50)
    detector = StabilizationDetector(to_data(gun | strays).cells, LIFE, 2000)
    part = sl.Pattern(detector.run().part.cells)
    assert part in (gun.advance(generation) for generation in range(1000))


def test_a_wick_that_will_meet_a_block_does_not_grow(lifewiki, monkeypatch):
    stretcher = lifewiki("boatstretcher1")
    x, y, _, _ = stretcher.advance(3000).bounds
    pattern = stretcher | block.shift(x, y)
    assert pattern.advance(10**6).population == pattern.advance(2 * 10**6).population
    found = sl.analyze(pattern, max_generations=2000)
    assert (found.kind, found.period, found.growth_exponent) == ("unknown", None, 1.0)
    assert "max_generations" in found.reason
    monkeypatch.setattr("sparselife.analysis.settle.DEFAULT_GENERATIONS", 2000)
    found = sl.analyze(pattern)
    assert (found.kind, found.growth, found.growth_exponent) == ("settles", None, None)
    assert found.final_population == pattern.advance(found.lifespan).population
    monkeypatch.setattr(StabilizationDetector, "_prove", lambda *_, **__: None)
    found = sl.analyze(pattern, max_generations=5000)
    assert (found.kind, found.growth, found.growth_exponent) == ("unknown", None, None)


def test_a_wick_is_followed_by_leaps_but_never_proved(lifewiki):
    found = sl.analyze(lifewiki("boatstretcher1"))
    assert (found.kind, found.generations_run) == ("unknown", 2**30)
    assert (found.population_period, found.growth, found.growth_exponent) == (4, 4, 1.0)


def test_steady_growth_without_a_mechanism_is_only_observed():
    line = sl.Pattern([(0, 0)], rule="B3/S012345678:T0,1")
    found = sl.analyze(line, max_generations=500)
    assert (found.kind, found.period, found.mechanism) == ("unknown", None, None)
    assert (found.population_period, found.growth, found.growth_exponent) == (1, 2, 1.0)


def test_the_exponent_is_for_a_population_that_keeps_rising():
    assert 1.95 < sl.analyze(sl.named("spacefiller")).growth_exponent < 2.05
    assert sl.analyze(glider | block.shift(900, 900), max_generations=999).growth_exponent is None
    boxed = sl.Pattern([(0, 0)], rule="B3/S012345678:T2000,1")
    assert sl.analyze(boxed, max_generations=500).growth_exponent is None
