"""The tools for two states, under History and Super, against a run of each generation."""

import json
import operator
from functools import reduce

import pytest

import sparselife as sl
from tests.states import EATER, live_run, state_soup, walled

glider, block, gun = map(sl.named, ("glider", "block", "gosper-glider-gun"))
blinker = sl.Pattern([(0, 0), (1, 0), (2, 0)])
RULES = ["LifeHistory", "LifeSuper"]


def flat(pattern):
    return pattern.replace(rule="Life")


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
