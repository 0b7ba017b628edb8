"""Patterns with more than two states: their rules, the reference engine, and each operation."""

import operator
import pickle

import pytest

import sparselife as sl
from tests.states import CASES, REFERENCE, canonical_rule, end_of, start_of, state_soup

# Golly refuses these, but they can mean only one thing.
ALSO_TAKEN = {
    **dict.fromkeys(["345 / 2 / 4", "B2/S345/C4", "B2/S345/G4", "g4b2s345", "345_2_4"], "345/2/4"),
    **dict.fromkeys(["34/2H/4", "B2/S34H/4"], "34/2/4H"),
    "B2S345C4": "B2/S345c",
    "BriansBrain": "/2/3",
    "StarWars": "345/2/4",
    "LifeSuper": "LifeSuper",
    "B36/S23Super": "B36/S23Super",
    "Life History": "LifeHistory",
    "HighLifeHistory": "B36/S23History",
}
NOT_RUN = {"B0/S8History"}

STATES = state_soup(9, 7, 7, corner=(-3, 60))
HISTORY = sl.Pattern(STATES, rule="LifeHistory")
BRAIN = sl.Pattern({(0, 0): 1, (1, 0): 2}, rule="/2/3")
LIVE = {cell for cell, state in STATES.items() if state % 2}


@pytest.mark.parametrize("spelling", REFERENCE["spellings"], ids=lambda entry: entry["text"][:30])
def test_spellings(spelling):
    text = spelling["text"]
    if text not in NOT_RUN and (canonical := spelling["golly"] or ALSO_TAKEN.get(text)):
        assert sl.Pattern(rule=text).rule == sl.Pattern(rule=canonical).rule == canonical
    else:
        with pytest.raises(sl.RuleError):
            sl.Pattern(rule=text)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_reference_agrees_with_golly(case):
    end = sl.Pattern(start_of(case), rule=case["rule"]).advance(
        case["generations"], engine="counter"
    )
    assert (end.rule, dict(end.states)) == (canonical_rule(case), end_of(case))
    assert (end.population, len(end.states)) == (case["population"], case["occupied"])


def test_live_cells_are_the_set_and_all_states_are_the_extent():
    assert (HISTORY.cells, set(HISTORY), HISTORY.population) == (LIVE, LIVE, len(LIVE))
    assert [cell in HISTORY for cell in STATES] == [cell in LIVE for cell in STATES]
    assert HISTORY.states == STATES
    assert HISTORY.state_counts == {n: [*STATES.values()].count(n) for n in set(STATES.values())}
    trail = sl.Pattern({(4, 5): 2, (0, 0): 0}, rule="LifeHistory")
    assert (bool(trail), trail.population, trail.bounds) == (True, 0, (4, 5, 1, 1))
    assert [trail.states.get(key) for key in [(4, 5), (0, 0), "ab"]] == [2, None, None]


def test_under_two_states_a_mapping_gives_states_too():
    pattern = sl.Pattern({(0, 0): 0, (1, 0): 1})
    assert (pattern.states, pattern.state_counts) == ({(1, 0): 1}, {1: 1})
    with pytest.raises(sl.RuleError, match="0 to 1, not 5"):
        sl.Pattern({(1, 0): 5})


def test_select_gives_two_states_under_the_rule_beneath():
    marked = {cell for cell, state in STATES.items() if state in (3, 4)}
    assert HISTORY.replace(rule="B36/S23History").select(3, 4) == sl.Pattern(
        marked, rule="HighLife"
    )
    assert sl.Pattern({(0, 0): 3}, rule="WireWorld:T9,9").select(3).rule == "B3/S23:T9,9"
    for state, error in (0, ValueError), (7, sl.RuleError):
        with pytest.raises(error):
            HISTORY.select(state)


@pytest.mark.parametrize(
    ("change", "formula"),
    [
        (lambda p: p.shift(3, -4), lambda x, y: (x + 3, y - 4)),
        (lambda p: p.rotate(1), lambda x, y: (-y, x)),
        (lambda p: p.flip_horizontal(), lambda x, y: (-x, y)),
        (lambda p: p.flip_vertical(), lambda x, y: (x, -y)),
        (lambda p: p.normalized(), lambda x, y: (x + 3, y - 60)),
        (lambda p: p.crop((-3, 60, 9, 7)), lambda x, y: (x, y)),
        (lambda p: pickle.loads(pickle.dumps(p)), lambda x, y: (x, y)),
        (lambda p: sl.Pattern(p, rule="B36/S23History"), lambda x, y: (x, y)),
    ],
)
def test_transforms_keep_the_states(change, formula):
    assert change(HISTORY).states == {formula(*cell): state for cell, state in STATES.items()}


def test_equality_and_the_hash_cover_every_state():
    patterns = [sl.Pattern({(0, 0): 1, (1, 0): state}, rule="/2/9") for state in [*range(9), 8]]
    assert len(set(patterns)) == len(set(map(hash, patterns))) == 9
    assert patterns[2] != patterns[4]


def test_in_a_union_a_live_cell_wins_and_otherwise_the_right_side():
    pairs = [(left, right) for left in range(7) for right in range(7)]
    left, right = (sl.Pattern({c: c[side] for c in pairs}, rule="LifeHistory") for side in (0, 1))
    winners = {(a, b): a if not b or (a % 2 and not b % 2) else b for a, b in pairs[1:]}
    assert (left | right).states == winners


@pytest.mark.parametrize("operation", [operator.or_, operator.and_, operator.sub, operator.xor])
def test_set_algebra_acts_on_the_live_cells_and_keeps_the_marks(operation):
    marked = sl.Pattern({(x, y): x for x in range(7) for y in (0, 1)}, rule="LifeHistory")
    plain = sl.Pattern((x, 0) for x in range(7))
    toggled = [1, 0, 1, 4, 3, 4, 1]
    for result, live in [
        (operation(marked, plain), operation(marked.cells, plain.cells)),
        (operation(plain, marked), operation(plain.cells, marked.cells)),
    ]:
        states = {
            (x, y): x if ((x, y) in live) == (x % 2) else toggled[x]
            for x in range(7)
            for y in (0, 1)
        }
        assert result == sl.Pattern(states, rule="LifeHistory")
        assert result.cells == live


@pytest.mark.parametrize("operation", [operator.and_, operator.sub, operator.xor])
def test_other_set_algebra_of_generations_points_to_the_live_cells(operation):
    with pytest.raises(sl.RuleError, match=r"\.cells"):
        operation(BRAIN, BRAIN)


def test_a_new_rule_keeps_the_states_that_it_has():
    brain = sl.Pattern({(0, 0): 1, (1, 0): 3}, rule="/2/5")
    for rule in ("345/2/4", "/2/99", "WireWorld"):
        assert brain.replace(rule=rule).states == brain.states
    for rule in ("LifeHistory", "B3/S23"):
        assert brain.replace(rule=rule).states == {(0, 0): 1}
    with pytest.raises(sl.RuleError, match="has no state 3"):
        brain.replace(rule="/2/3")
    assert sl.named("glider").replace(rule="LifeHistory").cells == sl.named("glider").cells
    with pytest.raises(sl.RuleError, match="outside the grid"):
        brain.replace(rule="/2/5:T2,2")


def test_an_array_holds_the_states():
    pattern = sl.Pattern({(0, 0): 1, (2, 1): 200}, rule="/2/256")
    assert pattern.to_array().tolist() == [[1, 0, 0], [0, 0, 200]]
    for dtype in (bool, "int8"):
        with pytest.raises(ValueError, match="can't hold the state 200"):
            pattern.to_array(dtype=dtype)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (BRAIN.components, "components"),
        (lambda: BRAIN.envelope(3), "envelope"),
        (lambda: BRAIN.find(sl.named("block")), "find"),
        (lambda: HISTORY.find(BRAIN), "find"),
        (lambda: HISTORY.substitute(sl.named("block"), BRAIN), "substitute"),
        (lambda: BRAIN.replace(rule="WireWorld").components(), "components"),
        (lambda: sl.rule_range(BRAIN, 1), "rule_range"),
        (lambda: sl.predecessor(BRAIN), "searching backwards"),
        (lambda: BRAIN | sl.named("block"), "can't combine"),
        (lambda: HISTORY | sl.Pattern(rule="HighLife"), "can't combine"),
        (lambda: HISTORY.advance(engine="tiles"), "tiles engine"),
        (lambda: sl.next_board([[1]], rule="/2/3"), "only with two states"),
        (lambda: sl.search_soups(1, seed="a", rule="/2/3"), "only with two states"),
        (lambda: sl.Pattern({(0, 0): 3}, rule="/2/3"), "0 to 2, not 3"),
        (lambda: sl.Pattern({(9, 9): 2}, rule="/2/3:T4,4"), "outside the grid"),
    ],
)
def test_what_knows_no_states_refuses_by_name(call, name):
    with pytest.raises(sl.RuleError, match=name):
        call()


@pytest.mark.parametrize("side", [9, 400])
def test_a_board_holds_the_states(side):
    board = sl.to_board(HISTORY, side, side, origin=(-3, 60))
    assert {
        (x - 3, y + 60): n for y, row in enumerate(board) for x, n in enumerate(row) if n
    } == STATES
    assert sl.from_board([[0, 1]], rule="/2/3") == sl.Pattern({(1, 0): 1}, rule="/2/3")
