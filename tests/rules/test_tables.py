"""Rule tables and trees mean what their text says, to Golly and to every engine."""

import random
from itertools import product

import pytest

import sparselife as sl
from sparselife.cells import ListedCells
from sparselife.engines import planes
from sparselife.rules import parse_rule
from tests.rules.tables import KINDS, interpreted, random_table
from tests.states import state_soup

BLOCK = list(product((-1, 0, 1), repeat=2))
GRIDS = ["P9,8", "T9+2,8", "K10*,8", "C9,8", "S9"]


def saved(folder, text, grid=""):
    """Write a rule file, and return the rule that names it by its path."""
    path = folder / f"{text.split()[1]}.rule"
    path.write_text(text)
    return f"{path}:{grid}"


def decided(rule, around):
    return rule.diagram.next_state(around[place] for place in rule.diagram.places)


def in_golly(golly, start, generations):
    ours, theirs = golly.folder / "ours.rle", golly.folder / "theirs.mc"
    start.save(ours)
    golly.run("-a", "RuleLoader", "-s", f"{golly.folder}/", "-m", generations, "-o", theirs, ours)
    return sl.load(theirs)


@pytest.mark.parametrize("kind", KINDS, ids="-".join)
@pytest.mark.parametrize("count", [2, 5])
def test_the_diagram_is_what_the_text_says(kind, count, tmp_path):
    text, chance = random_table(*kind, count, lines=8, seed=str(kind)), random.Random(0)
    rule, changes = parse_rule(saved(tmp_path, text)), 0
    for _ in range(15 if kind == ("Moore", "permute") else 80):
        few = chance.choices(range(count), k=3)
        around = {place: chance.choice(few) for place in BLOCK}
        assert decided(rule, around) == interpreted(text, around)
        changes += decided(rule, around) != around[0, 0]
    assert changes or count == 2


@pytest.mark.parametrize("kind", KINDS, ids="-".join)
def test_golly_reads_a_table_in_the_same_way(golly, kind):
    lines = 4 if kind == ("Moore", "permute") else 20  # Golly lists every order.
    for count, grid in [(2, ""), (4, ""), (5, "T20,20")]:
        rule = saved(golly.folder, random_table(*kind, count, lines, seed=count), grid)
        start = sl.Pattern(state_soup(20, 20, count, corner=(-10, -10)), rule=rule)
        assert start != start.advance(2, engine="counter") == in_golly(golly, start, 2)


@pytest.mark.parametrize(("one", "other", "state"), [("a", "b", 2), ("b", "a", 1), ("a", "B", 1)])
def test_the_names_decide_between_two_cases_of_a_line(golly, one, other, state):
    text = "@RULE Tie\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n"
    text += f"var {one}={{1,2}}\nvar {other}={{1,2}}\n0,{one},{one},{other},{other},{one}\n"
    ring = {(0, -1): 1, (1, 0): 1, (0, 1): 2, (-1, 0): 2}
    start = sl.Pattern(ring, rule=saved(golly.folder, text))
    assert start.advance(1, engine="counter").states == ring | {(0, 0): state}
    assert in_golly(golly, start, 1).states == ring | {(0, 0): state}


def random_tree(neighbours, count, width, seed=0):
    """Return a tree with `width` nodes to a level, of which the first keeps empty space empty."""
    chance, lines = random.Random(seed), []
    for level in range(1, neighbours + 2):
        below = range(count) if level == 1 else range(len(lines) - width, len(lines))
        for node in range(width if level <= neighbours else 1):
            children = chance.choices(below, k=count)
            lines.append([level, children[0] if node else below[0], *children[1:]])
    head = f"num_states={count}\nnum_neighbors={neighbours}\nnum_nodes={len(lines)}\n"
    return f"@RULE Tree\n@TREE\n{head}" + "".join(" ".join(map(str, n)) + "\n" for n in lines)


@pytest.mark.parametrize("neighbours", [4, 8])
@pytest.mark.parametrize("count", [2, 3, 200])
def test_golly_reads_a_tree_in_the_same_way(golly, neighbours, count):
    rule = saved(golly.folder, random_tree(neighbours, count, width=9))
    start = sl.Pattern(state_soup(20, 20, count), rule=rule)
    assert start != start.advance(3, engine="counter") == in_golly(golly, start, 3)


def step_of(rule):
    return planes.logic_for(parse_rule(rule), ListedCells()).step


def assert_engines_agree(folder, text, grid):
    rule = parse_rule(saved(folder, text))
    # The far cell decides where patches begin, so that the soup lies on a corner of four.
    states = state_soup(12, 12, rule.states.count, corner=(58, 58)) | {(0, 0): 1}
    start = sl.Pattern(states, rule=str(rule))
    expected = start.advance(5, engine="counter")
    assert start != expected == start.advance(5, engine="layers")
    assert expected == start.advance(5, engine="hashlife")
    states = state_soup(8, 8, rule.states.count, corner=(-4, -4))
    start = sl.Pattern(states, rule=saved(folder, text, grid))
    assert start != start.advance(5, engine="counter") == start.advance(5, engine="dense")


@pytest.mark.parametrize("kind", KINDS, ids="-".join)
def test_large_tables_are_walked(kind, tmp_path):
    count = 16 if "oneDimensional" in kind else 5
    texts = (random_table(*kind, count, lines, seed=2) for lines in (3, 5, 8, 16, 32, 64))
    text = next(t for t in texts if isinstance(step_of(saved(tmp_path, t)), planes.Walking))
    assert_engines_agree(tmp_path, text, GRIDS[KINDS.index(kind) % len(GRIDS)])


@pytest.mark.parametrize(
    ("kind", "count", "grid"),
    [
        (("Moore", "none"), 3, "T9+2,8"),
        (("vonNeumann", "permute"), 3, "K10*,8"),
        (("hexagonal", "rotate2"), 3, "P9,8"),
        (("oneDimensional", "reflect"), 4, "S9"),
    ],
)
def test_small_tables_become_gates(kind, count, grid, tmp_path):
    text = random_table(*kind, count, lines=2, seed=2)
    assert isinstance(step_of(saved(tmp_path, text)), planes.Choosing)
    assert_engines_agree(tmp_path, text, grid)


@pytest.mark.parametrize("engine", ["counter", "dense", "auto"])
@pytest.mark.parametrize("grid", ["P7,5", "T7,5"])
def test_a_table_may_fill_the_empty_space_of_a_finite_grid(engine, grid, tmp_path):
    text = "@RULE Fill\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0002\n"
    with pytest.raises(sl.RuleError, match="Fill has B0, birth in empty space"):
        sl.Pattern(rule=saved(tmp_path, text))
    after = sl.Pattern(rule=saved(tmp_path, text, grid)).advance(3, engine=engine)
    assert after.state_counts == {2: 35}


_TRAILS = {1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12}
_WITHOUT_TRAIL = set(range(13, 26, 2))


def next_in_super(centre, neighbours):
    """LifeSuper in plain cases, from the facts in Golly 4's help and its behaviour."""
    parents = [state for state in neighbours if state % 2]
    walled = 6 in neighbours
    if walled and (centre in (7, 8) or centre >= 13):
        return 0
    if centre % 2:
        return centre if len(parents) in (2, 3) and not walled else _TRAILS.get(centre, 0)
    if len(parents) == 3:
        return {4: 3, 6: 6, 8: 7}.get(centre) or child_in_super(set(parents))
    if centre == 16 and (parents or 14 in neighbours):
        return 14
    if centre == 24 and (parents or 14 in neighbours or 18 in neighbours):
        return 18
    cycled = {18: 22, 20: 18, 22: 20}.get(centre)
    return cycled if cycled in neighbours else 0 if centre == 14 else centre


def child_in_super(parents):
    for state in range(9, 26, 2):
        if parents in ({state}, {state, 3 if state in _WITHOUT_TRAIL else 7}):
            return state
    return 13 if parents <= _WITHOUT_TRAIL | {7} else 1


def test_super():
    rule, chance = parse_rule("LifeSuper"), random.Random(0)
    births = ([*parents, 0, 0, 0, 0, 0] for parents in product(range(1, 26, 2), repeat=3))
    others = (chance.choices([0, *chance.sample(range(26), 3)], k=8) for _ in range(8000))
    cases = [(0, ring) for ring in births] + [(chance.randrange(26), ring) for ring in others]
    for centre, ring in cases:
        assert rule.diagram.next_state([centre, *ring]) == next_in_super(centre, ring)
