"""The tools for two states, under History and Super, against a run of each generation."""

import json
import operator
from functools import reduce
from itertools import islice

import pytest

import sparselife as sl
from tests.states import state_soup

glider, block, gun, lwss = map(sl.named, ("glider", "block", "gosper-glider-gun", "lwss"))
blinker = sl.Pattern([(0, 0), (1, 0), (2, 0)])
RULES = ["LifeHistory", "LifeSuper"]


def walled(pattern, *walls, rule="LifeHistory"):
    return sl.Pattern(dict.fromkeys(pattern, 1) | dict.fromkeys(walls, 6), rule=rule)


def flat(pattern):
    return pattern.replace(rule="Life")


def live_run(pattern, generations):
    return [set(frame) for frame in islice(pattern.evolve(), generations + 1)]


EATER = (40, 27), (41, 27), (42, 27), (43, 27), (44, 27), (45, 27)
"""These walls lie across the lane of the gun's gliders."""


@pytest.fixture(params=RULES)
def marked(request):
    """A gun with a trail, two gliders, marks under a block and a wall that nothing meets."""
    marks = {(0, 4): 3, (1, 4): 5, (-7, 0): 4, (-9, -9): 6}
    return (gun.replace(rule=request.param) | sl.Pattern(marks, rule=request.param)).advance(60)


def test_what_returns_parts_gives_those_of_the_live_cells(marked):
    plain = flat(marked)
    assert list(marked.find(glider)) == list(plain.find(glider)) != []
    assert list(plain.find(glider.replace(rule=marked.rule).advance(8))) == [
        *plain.find(glider.advance(8))
    ]
    assert marked.components() == plain.components()
    assert marked.envelope(45) == plain.envelope(45)
    assert sl.rule_range(marked, 30) == sl.rule_range(plain, 30)
    assert plain <= marked <= plain


def test_substitute_keeps_the_marks(marked):
    tub = sl.named("tub").shift(-3, 0)
    edited = marked.substitute(block, tub.replace(rule="LifeHistory").advance(3))
    assert flat(edited) == flat(marked).substitute(block, tub)
    assert [edited.states[cell] for cell in [(0, 4), (1, 4), (-7, 0), (-9, -9)]] == [4, 4, 4, 6]
    assert edited.select(2) == marked.select(2) - flat(edited)
    assert (edited.rule, edited.generation) == (marked.rule, 60)


def test_removing_all_the_parts_leaves_the_marks(marked):
    rest = reduce(operator.sub, marked.components(), marked)
    assert (rest.population, rest.states[-9, -9], rest.states[0, 4]) == (0, 6, 4)


def test_history_and_super_combine():
    history, other = walled(block, (5, 5)), sl.Pattern({(9, 9): 25, (0, 0): 4}, rule="LifeSuper")
    both = sl.Pattern({**history.states, (9, 9): 25}, rule="LifeSuper")
    assert history | other == other | history == both
    assert history - both == walled([], (5, 5))


@pytest.mark.parametrize("name", ["block", "boat", "glider"])
def test_orientations_are_those_of_the_live_cells(name):
    plain = sl.named(name)
    pattern = walled(plain, (7, -4))
    assert list(map(flat, pattern.orientations())) == plain.orientations()
    images = [p.rotate(n) for p in (pattern, pattern.flip_vertical()) for n in range(4)]
    (canonical,) = {image.shift(5, 1).canonical() for image in images}
    assert flat(canonical) == plain.canonical()
    assert canonical in pattern.orientations()
    assert canonical.normalized() in [image.normalized() for image in images]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("rule", "states"), [("LifeHistory", 7), ("LifeSuper", 26), ("LifeHistory:T10,10", 7)]
)
def test_an_envelope_obeys_walls(rule, states, seed):
    cells = state_soup(8, 8, states, seed, corner=(-4, -4)) | {(-5, -5): 6, (2, 2): 6}
    pattern = sl.Pattern(cells, rule=rule)
    assert set(pattern.envelope(12)) == set().union(*live_run(pattern, 12))


def test_a_wall_that_wipes_a_mark_prevents_a_birth():
    pattern = sl.Pattern({**walled(blinker, (1, 2)).states, (1, 1): 8}, rule="LifeSuper")
    assert (1, 1) not in pattern.advance()
    assert set(pattern.envelope(5)) == set().union(*live_run(pattern, 5))


def test_a_long_envelope_among_walls():
    assert walled(glider, (-9, -9)).envelope(10**30) == glider.envelope(10**30)
    eaten = walled(gun, *EATER)
    assert set(eaten.envelope(10**30)) == set().union(*live_run(eaten, 200))


def test_rewind_keeps_the_marks_and_refuses_a_wall_in_the_way():
    start = walled(glider, (20, 0))
    later = start.advance(40)
    earlier = sl.rewind(later, 40)
    assert (earlier.cells, earlier.generation, earlier.states[20, 0]) == (start.cells, 0, 6)
    assert earlier.advance(40) == later
    for wall in (5, 6), (1, 0):  # It is on the way, or where a cell would have been.
        with pytest.raises(ValueError, match="met a wall"):
            sl.rewind(walled(later, wall), 40)
    with pytest.raises(ValueError, match="met a wall"):
        sl.rewind(walled(blinker, (1, 1)), 1)


def test_a_rule_range_ends_where_a_wall_first_matters():
    pattern = walled(glider, (9, 9))
    runs = zip(live_run(pattern, 40), live_run(glider, 40), strict=True)
    first = next(n for n, (ours, alone) in enumerate(runs) if ours != alone)
    assert sl.rule_range(pattern, first - 1) == sl.rule_range(glider, first - 1)
    with pytest.raises(sl.RuleError, match="meet a wall"):
        sl.rule_range(pattern, first)


def test_searching_backwards_refuses_only_a_wall_within_reach():
    target = walled(glider, (7, 0)) | sl.Pattern({(-20, 0): 4}, rule="LifeHistory")
    found = sl.predecessor(target)
    assert (found.advance().cells, found.states[7, 0], found.states[-20, 0]) == (glider.cells, 6, 4)
    assert not sl.is_orphan(target)
    for search in (lambda: sl.predecessor(target, 2)), lambda: sl.is_orphan(walled(glider, (3, 3))):
        with pytest.raises(sl.RuleError, match="wall"):
            search()


def test_diff_leaves_out_marks_that_only_one_side_can_have():
    trailed = glider.replace(rule="LifeHistory").advance(8)
    assert not sl.diff(trailed, glider.advance(8))
    assert sl.diff(glider, trailed).shift == (2, 2)
    assert sl.diff(trailed, walled(trailed)).count == trailed.state_counts[2]
    found = sl.diff(walled(glider, (9, 9)), glider)
    assert (found.rules, found.count) == (("LifeHistory", "B3/S23"), 0)


def test_an_animation_lasts_one_period_of_the_live_cells():
    loops = walled(blinker, (9, 9)), walled(glider), walled(glider, (9, 9))
    assert [len(list(each.animate(follow=True))) for each in loops] == [2, 4, 100]


def test_soups_follow_the_rule_beneath():
    assert sl.soup("a", 0, rule="LifeHistory") == sl.soup("a", 0)


# Analysis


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


def test_a_clock_in_wireworld_repeats_although_its_population_never_changes():
    ring = {(1, 0): 1, (2, 0): 2, (3, 0): 3, (4, 1): 3, (3, 2): 3, (2, 2): 3, (1, 2): 3, (0, 1): 3}
    for rule in "WireWorld", "WireWorld:T12,12":
        clock = sl.Pattern(ring, rule=rule)
        found = sl.analyze(clock)
        assert (found.kind, found.period, found.final_population) == ("oscillator", 8, 8)
    wire = sl.analyze(
        sl.Pattern({(x, 0): 3 for x in range(50)} | {(0, 0): 1, (-1, 0): 2}, rule="WireWorld")
    )
    assert (wire.kind, wire.lifespan, wire.period) == ("settles", 51, 1)


def test_growth_after_a_meeting_counts_from_the_start(lifewiki):
    lwss_gun = lifewiki("lwssgun1.rle")  # It gains 9 cells in some phases, and 12 in the others.
    for steps in 0, 1:
        pattern = walled(lwss_gun | glider.advance(steps).shift(900, 900), (909, 909))
        found = sl.analyze(pattern, max_generations=3000)
        before, after = (pattern.advance(46 * laps).population for laps in (50, 51))
        assert (found.kind, found.population_period, found.growth) == ("grows", 46, after - before)


# The commands


def test_the_commands(cli, tmp_path, marked):
    path, plain, out = (tmp_path / name for name in ("marked.rle", "plain.rle", "out.rle"))
    marked.save(path)
    flat(marked).save(plain)
    for command, *rest in ("find", "glider"), ("split",):
        assert cli(command, path, *rest).out == cli(command, plain, *rest).out != ""
    cli("find", path, "block", "--replace", "tub", "-o", out)
    assert sl.load(out) == marked.substitute(block, sl.named("tub"))

    walled(blinker, (9, 9), rule=marked.rule).advance(2).save(path)
    facts = json.loads(cli("analyze", path, "--stats", "--json").out)
    assert (facts["apgcode"], facts["statistics"]["heat"]) == ("xp2_7", 4)
