import copy
import operator
import pickle
import re
from collections.abc import Set
from itertools import islice

import numpy as np
import pytest

import sparselife as sl

CELLS = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
GLIDER = sl.Pattern(CELLS, generation=7, name="g", comments=["a", "b"])


@pytest.fixture(scope="module")
def huge():
    return sl.named("gosper-glider-gun").advance(10**30)


def details(pattern):
    return pattern.generation, pattern.name, pattern.comments


def test_facts():
    assert (GLIDER.population, GLIDER.bounds, GLIDER.rule) == (5, (0, 0, 3, 3), "B3/S23")
    assert list(GLIDER) == [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
    assert [cell in GLIDER for cell in [(1, 0), (0, 0), "ab", None]] == [True, False, False, False]
    assert (bool(GLIDER), bool(sl.Pattern()), sl.Pattern().bounds) == (True, False, None)
    with pytest.raises(TypeError):
        len(GLIDER)
    with pytest.raises(AttributeError):
        GLIDER.generation = 3


def test_cells_are_a_read_only_set():
    assert isinstance(GLIDER.cells, Set)
    assert GLIDER.cells == CELLS
    assert operator.eq(CELLS, GLIDER.cells)
    assert GLIDER.cells != CELLS - {(1, 0)} | {(9, 9)}
    assert GLIDER.cells - {(1, 0)} == CELLS - {(1, 0)}
    assert not hasattr(GLIDER.cells, "add")


def test_equality_is_cells_position_and_rule():
    blinker = sl.named("blinker")
    assert len({blinker, blinker.advance(2), blinker.advance(2, engine="hashlife")}) == 1
    assert blinker != blinker.shift(1, 0)
    assert blinker != blinker.replace(rule="B36/S23")
    assert GLIDER != CELLS


@pytest.mark.parametrize(
    ("change", "formula"),
    [
        (lambda p: p.shift(3, -4), lambda x, y: (x + 3, y - 4)),
        (lambda p: p.rotate(1), lambda x, y: (-y, x)),
        (lambda p: p.rotate(-1), lambda x, y: (y, -x)),
        (lambda p: p.flip_horizontal(), lambda x, y: (-x, y)),
        (lambda p: p.flip_vertical(), lambda x, y: (x, -y)),
        (lambda p: p.crop((0, 0, 3, 3)), lambda x, y: (x, y)),
    ],
)
def test_transforms_keep_the_details(change, formula):
    assert change(GLIDER).cells == {formula(*cell) for cell in CELLS}
    assert details(change(GLIDER)) == details(GLIDER)


@pytest.mark.parametrize("operation", [operator.or_, operator.and_, operator.sub, operator.xor])
def test_set_algebra(operation):
    other = GLIDER.shift(1, 0)
    assert operation(GLIDER, other).cells == operation(CELLS, set(other))
    assert details(operation(GLIDER, other)) == (0, None, ())
    with pytest.raises(sl.RuleError, match="B36/S23"):
        operation(GLIDER, other.replace(rule="highlife"))
    with pytest.raises(TypeError):
        operation(GLIDER, CELLS)


def test_advance_keeps_the_details_and_reports_progress():
    heard = []
    assert details(GLIDER.advance(5, on_progress=heard.append)) == (12, "g", ("a", "b"))
    assert heard[-1] == 12


def test_an_interrupt_leaves_every_pattern_valid():
    def interrupt(_generation):
        raise KeyboardInterrupt

    start = sl.Pattern({(0, 0), (1, 0), (1, 1)}, rule="B2/S")
    with pytest.raises(KeyboardInterrupt):
        start.advance(10**9, on_progress=interrupt)
    assert start.advance(20, engine="tiles") == start.advance(20, engine="counter")


def test_replace():
    assert details(GLIDER.replace(name=None, comments="one")) == (7, None, ("one",))
    assert GLIDER.replace(rule="23/36", generation=0).rule == "B36/S23"


def test_grids_refuse_stray_cells():
    with pytest.raises(sl.RuleError, match="outside the grid"):
        sl.Pattern(CELLS, rule="B3/S23:T4,9")
    with pytest.raises(sl.RuleError, match="outside the grid"):
        sl.Pattern(CELLS, rule="B3/S23:T9,9").shift(3, 0)


@pytest.mark.parametrize("grid", ["P4,0", "T2,2", "T4,4", "P0,3", "T9,2"])
@pytest.mark.parametrize("step", [(0, 0), (-7, 2), (30, -41)])
def test_a_rule_whose_grid_is_too_small_says_what_would_fit(grid, step):
    pattern = GLIDER.shift(*step)
    with pytest.raises(sl.RuleError) as refusal:
        pattern.replace(rule=f"B3/S23:{grid}")
    advice = r"a grid of (\S+) where it lies, or (.+) after a shift by \((\S+), (\S+)\)"
    in_place, moved, dx, dy = re.search(advice, str(refusal.value)).groups()
    assert pattern.replace(rule=f"B3/S23:{grid[0]}{in_place}").cells == pattern.cells
    smallest = grid[1:] if moved == "this one" else moved
    assert pattern.shift(int(dx), int(dy)).replace(rule=f"B3/S23:{grid[0]}{smallest}")


def test_a_mapping_gives_states():
    assert sl.Pattern({(0, 0): 0, (1, 0): 1, (2, 0): True, (3, 0): False}).cells == {(1, 0), (2, 0)}
    with pytest.raises(sl.RuleError, match="states 0 to 1, not 2"):
        sl.Pattern({(0, 0): 2})


def test_a_copy_keeps_the_rule():
    original = GLIDER.replace(rule="B36/S23:T9,9")
    assert sl.Pattern(original) == original
    assert sl.Pattern(original, rule="Life") == GLIDER


@pytest.mark.parametrize("degrees", [90, -90, 180, 270, 360, 45, -135, 30, 60])
def test_degrees_are_no_quarter_turns(degrees):
    meant = rf"rotate\({degrees // 90}\)" if degrees % 90 == 0 else "no turn"
    with pytest.raises(ValueError, match=f"quarter turns.*{meant}"):
        GLIDER.rotate(degrees)


def test_numpy_integers_become_exact():
    pattern = sl.Pattern(np.array([[2**62, 0]])).shift(np.int64(2**62), np.int8(1))
    assert list(pattern) == [(2**63, 1)]
    assert GLIDER.advance(np.uint8(250)).generation == 257


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: GLIDER.advance(1e30), TypeError, "must be an integer"),
        (lambda: GLIDER.advance(-1), ValueError, "0 or more"),
        (lambda: GLIDER.advance(2**512 - 7), sl.LimitError, "2\\^512"),
        (lambda: GLIDER.advance(engine="fast"), sl.SparseLifeError, "no engine 'fast'"),
        (lambda: GLIDER.advance(threads=0), ValueError, "threads must be 1 or more"),
        (lambda: GLIDER.evolve(0), ValueError, "step must be 1 or more"),
        (lambda: GLIDER.shift(2**512 - 2, 0), sl.LimitError, "coordinate"),
        (lambda: GLIDER.shift(2**512 - 3, 0).advance(4), sl.LimitError, "coordinate"),
        (lambda: GLIDER.crop((0, 0, -1, 1)), ValueError, "negative size"),
        (lambda: sl.Pattern({(0.5, 1)}), TypeError, "pair of integers"),
        (lambda: sl.Pattern("bo$2bo!"), TypeError, "use loads"),
        (lambda: sl.Pattern([[0, 1, 0], [0, 1, 0]]), TypeError, "from_board"),
        (lambda: sl.next_board(sl.named("glider")), sl.BoardError, "to_board"),
        (lambda: sl.Pattern(name=3), TypeError, "name"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    "error",
    [
        sl.FormatError("typo", file="a.rle", line=2, column=3),
        sl.BoardError("ragged", row=0, column=1),
        sl.RuleError("unknown"),
        sl.LimitError("large"),
    ],
)
def test_errors_survive_pickling(error):
    again = pickle.loads(pickle.dumps(error))
    assert (type(again), str(again), vars(again)) == (type(error), str(error), vars(error))


def test_everything_works_on_a_pattern_too_large_to_list(huge):
    gun = sl.named("gosper-glider-gun")
    early = gun.advance(1000 + (10**30 - 1000) % 30, engine="counter")
    near = (-5, -5, 120, 120)
    assert huge.crop(near) == early.crop(near)
    assert hash(huge.crop(near)) == hash(early.crop(near))
    assert list(islice(huge, 50)) == list(islice(early, 50))
    assert all(cell in huge for cell in islice(early, 50))
    assert huge.bounds.width - early.bounds.width == (10**30 - early.generation) // 4

    moved = huge.shift(1001, -77)
    assert (huge | moved).population == 2 * huge.population
    assert (huge | moved) - moved == huge
    assert not huge & moved
    assert huge.rotate(2) == huge.flip_horizontal().flip_vertical() != huge
    assert huge.cells == moved.shift(-1001, 77).cells != {(0, 0)}
    assert set(early.crop(near)) < huge.cells < (huge | moved).cells
    assert early.crop(near).cells & huge.cells == early.crop(near).cells
    assert (huge.cells | moved.cells) - moved.cells == huge.cells ^ sl.Pattern().cells
    assert huge.cells.isdisjoint(moved.cells)
    assert not huge.cells <= moved.cells
    assert not huge.cells >= {(-9, -9)}
    assert len(str(huge)) < 20_000
    assert len(repr(huge) + repr(huge.cells)) < 300


def test_pickling_and_copying(huge):
    for pattern in (GLIDER, huge):
        pickles = [pickle.dumps(pattern, protocol) for protocol in (0, pickle.HIGHEST_PROTOCOL)]
        for again in (*map(pickle.loads, pickles), copy.deepcopy(pattern)):
            assert (again, hash(again), details(again)) == (
                pattern,
                hash(pattern),
                details(pattern),
            )
