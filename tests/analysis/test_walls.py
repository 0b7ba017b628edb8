"""Analysis among the walls of History and Super, against a run of each generation."""

import operator
from itertools import islice

import pytest

import sparselife as sl
from tests.states import EATER, live_run, state_soup, walled

glider, block, gun, lwss = map(sl.named, ("glider", "block", "gosper-glider-gun", "lwss"))
blinker = sl.Pattern([(0, 0), (1, 0), (2, 0)])
RULES = ["LifeHistory", "LifeSuper"]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("plain", "wall"),
    [(block, (4, 0)), (blinker, (3, 0)), (glider, (-3, -3)), (glider, (90, 70)), (gun, (-5, -5))],
)
def test_walls_that_are_never_met_change_no_answer(plain, wall, rule):
    pattern = walled(plain, wall, rule=rule)
    found = sl.analyze(pattern)
    assert found == sl.analyze(plain)
    assert found.objects == sl.analyze(plain).objects
    if found.lifespan == 0:
        assert sl.statistics(pattern) == sl.statistics(plain)
        assert sl.analyze(pattern, period=8) == sl.analyze(plain, period=8)
        assert list(sl.census([pattern, plain])) == [found.census] * 2


def by_brute_force(pattern, generations):
    """Return the first generation from which walls make no difference, and its analysis."""
    run = live_run(pattern, generations)
    rule = pattern.select().rule
    alone = [sl.Pattern(cells, rule=rule).advance().cells for cells in run]
    met = [n for n in range(generations) if alone[n] != run[n + 1]]
    age = max(met, default=-1) + 1
    return age, sl.analyze(sl.Pattern(run[age], rule=rule, generation=age))


@pytest.mark.parametrize(
    "pattern",
    [
        walled(glider, (9, 9)),
        walled(glider | block.shift(-9, 0), (9, 9), (10, 9), (9, 10)),
        walled(glider | lwss.shift(-20, -20), (9, 9)),
        walled(block, (2, 0)),
        walled([(0, 0), (2, 0), (1, 2)], (1, 1)),  # The wall only takes the place of a birth.
        *(sl.Pattern(state_soup(7, 7, 26, n) | {(3, 3): 6}, rule="LifeSuper") for n in range(4)),
        sl.Pattern({**walled(blinker, (1, 2)).states, (1, 1): 8}, rule="LifeSuper"),
        walled(glider, (-3, -3), rule="LifeHistory:T12,12"),
    ],
)
def test_a_run_that_meets_a_wall_ends_as_it_does_with_the_wall(pattern):
    age, end = by_brute_force(pattern, 400)
    found = sl.analyze(pattern)
    assert age > 0
    assert found.kind == ("dies" if end.kind == "dies" else "settles")
    assert (found.lifespan, found.period) == (age + end.lifespan, end.period)
    assert (found.census, found.objects, found.apgcode) == (end.census, end.objects, None)
    assert found.final_population == pattern.advance(found.lifespan).population
    with pytest.raises(ValueError, match="not seen to repeat"):
        sl.statistics(pattern)


def test_a_far_wall_is_met_in_the_end():
    near, far = (walled(glider, (n, n)) for n in (9, 9 + 10**5))
    assert sl.analyze(far).lifespan == sl.analyze(near).lifespan + 4 * 10**5
    assert list(sl.census([far])) == [sl.analyze(near).census]
    for found in sl.analyze(far, max_generations=500), sl.analyze(far, period=4):
        assert (found.kind, "wall" in found.reason) == ("unknown", True)


def test_a_gun_whose_gliders_a_wall_eats_is_an_oscillator():
    run = live_run(walled(gun, *EATER), 200)
    lifespan = next(n for n in range(170) if run[n] == run[n + 30])
    found = sl.analyze(walled(gun, *EATER))
    assert (found.kind, found.lifespan, found.period) == ("settles", lifespan, 30)

    steady, phases = walled(gun, *EATER).advance(170), run[170:200]
    for found in sl.analyze(steady), sl.analyze(steady, period=60):
        assert (found.kind, found.period, found.apgcode) == ("oscillator", 30, None)
    figures = sl.statistics(steady)
    assert figures.heat == sum(map(len, map(operator.xor, phases, run[171:]))) / 30
    assert figures.stator == len(set.intersection(*phases))
    assert (figures.max_population, figures.rule_range) == (max(map(len, phases)), None)


@pytest.mark.parametrize("name", ["gosper-glider-gun", "backrake-1", "puffer-1"])
def test_growth_is_not_proved_if_a_far_wall_is_in_its_way(name):
    plain = sl.named(name)
    later = plain.advance(10**9)
    x, y, width, height = later.bounds
    far_end = later.crop((x, max(y, y + height - 2, key=abs), width, 2))
    found = sl.analyze(walled(plain, *islice(far_end, 9)), max_generations=3000)
    assert (found.kind, "wall" in found.reason) == ("unknown", True)
    assert sl.analyze(plain, max_generations=3000).kind == "grows"


def test_cells_that_walls_kill_late_have_died(monkeypatch):
    monkeypatch.setattr("sparselife.analysis.analyze.DEFAULT_GENERATIONS", 0)
    pattern = walled(blinker | glider.shift(9, 0), (1, 1), (18, 9))
    found = sl.analyze(pattern)
    assert (found.kind, found.lifespan) == ("dies", live_run(pattern, 99).index(set()))


def test_growth_after_a_meeting_counts_from_the_start(lifewiki):
    lwss_gun = lifewiki("lwssgun1.rle")  # It gains 9 cells in some phases, and 12 in the others.
    for steps in 0, 1:
        pattern = walled(lwss_gun | glider.advance(steps).shift(900, 900), (909, 909))
        found = sl.analyze(pattern, max_generations=3000)
        before, after = (pattern.advance(46 * laps).population for laps in (50, 51))
        assert (found.kind, found.population_period, found.growth) == ("grows", 46, after - before)
