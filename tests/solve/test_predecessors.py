"""`predecessor` and `is_orphan`, against brute force."""

import random
import tarfile
from itertools import product
from pathlib import PurePath

import numpy as np
import pytest

import sparselife as sl
from sparselife.rules import parse_rule
from sparselife.solve.clauses import rule_clauses
from tests.solve.brute_force import LOPSIDED, centred, later, patterns_in, short

STROBING = "B017/S1"


def all_boards(height, width):
    """Board n has the bits of n as its cells, row by row."""
    numbers = np.arange(1 << height * width, dtype=np.int32)[:, None]
    return (numbers >> np.arange(height * width) & 1).astype(np.int16).reshape(-1, height, width)


def numbers_of(boards):
    cells = boards.reshape(len(boards), -1)
    return set((cells @ (1 << np.arange(cells.shape[1]))).tolist())


def inner_cells_stepped(boards, rule):
    """Step all but the outermost cells of each board, by the rule's table alone."""
    table = np.frombuffer(parse_rule(f"{rule}:T9,9").table, np.uint8).astype(np.int16)
    _, height, width = boards.shape
    cases = 0
    for y, x in product(range(3), repeat=2):
        cases = 2 * cases + boards[:, y : y + height - 2, x : x + width - 2]
    return table[cases]


def stepped(boards, rule, edges):
    mode = "wrap" if edges == "wrap" else "constant"
    return inner_cells_stepped(np.pad(boards, ((0, 0), (1, 1), (1, 1)), mode), rule)


def some(choices, count):
    return random.Random(1).sample(choices, min(count, len(choices)))


@pytest.mark.parametrize("rule", ["B3/S23", "B2/S34H", "B/S", STROBING, LOPSIDED], ids=short)
def test_the_clauses_allow_just_what_the_rule_does(rule):
    table = parse_rule(f"{rule}:T9,9").table
    clauses = rule_clauses(table)
    for number, ten in enumerate(product((False, True), repeat=10)):
        holds = all(any(ten[cell] == alive for cell, alive in clause) for clause in clauses)
        assert holds == (table[number // 2] == ten[9])


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize("rule", ["B3/S23", "B2/S34H", "B01/S2V"])
def test_all_boards_of_3_by_3(rule, edges):
    boards = all_boards(3, 3)
    reachable = numbers_of(stepped(boards, rule, edges))
    answers = [sl.predecessor(board, edges=edges, rule=rule) for board in boards]
    assert {number for number, found in enumerate(answers) if found is not None} == reachable


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize("rule", ["B3/S23", "B2-a/S12", STROBING, LOPSIDED], ids=short)
def test_a_sample_of_boards_of_4_by_4(rule, edges):
    boards = all_boards(4, 4)
    reachable = numbers_of(stepped(boards, rule, edges))
    for number in some(sorted(reachable), 4):
        found = sl.predecessor(boards[number], edges=edges, rule=rule)
        assert numbers_of(stepped(found[None], rule, edges)) == {number}
    for number in some(sorted(set(range(len(boards))) - reachable), 4):
        assert sl.predecessor(boards[number], edges=edges, rule=rule) is None


@pytest.mark.parametrize("edges", ["dead", "wrap", "open"])
def test_boards_several_generations_back(edges):
    boards, options = all_boards(2, 3).tolist(), {"edges": edges, "rule": "B2/S34H"}
    reachable = [sl.next_board(board, 3, **options) for board in boards]
    for board in boards:
        assert (sl.predecessor(board, 3, **options) is not None) == (board in reachable)


@pytest.mark.parametrize(
    ("grid", "width", "height"),
    [
        *[("T1,1", 1, 1), ("T1,4", 1, 4), ("T2,2", 2, 2), ("T3+1,2", 3, 2), ("T2,3-1", 2, 3)],
        *[("K3*,2", 3, 2), ("K2,3*", 2, 3), ("K2*+1,3", 2, 3), ("C3,2", 3, 2), ("S2", 2, 2)],
    ],
)
@pytest.mark.parametrize("rule", ["B01/S2V", LOPSIDED], ids=short)
def test_every_kind_of_finite_grid(rule, grid, width, height):
    patterns = patterns_in(centred(width, height), f"{rule}:{grid}")
    reachable = set(map(later, patterns))
    for target in patterns if rule.endswith("V") else some(patterns, 5):
        assert (sl.predecessor(target, margin=0) is not None) == (target in reachable)


@pytest.mark.parametrize("grid", ["T0,3", "P0,3", "T3,0"])
def test_a_tube_is_searched_all_round_and_along_it_within_the_margin(grid):
    patterns = patterns_in(centred(3, 3), f"B2/S34H:{grid}")
    reachable = set(map(later, patterns))
    along = 2 if grid.endswith("3") else 3
    targets = [p for p in patterns if p and p.bounds[along] == 1 and p.bounds[along - 2] == 0]
    answers = [sl.predecessor(target, margin=1) is not None for target in targets]
    assert answers == [target in reachable for target in targets]
    assert any(answers)


@pytest.mark.parametrize(
    ("rule", "generations"), [("B3/S23", 1), ("B3/S23", 2), (LOPSIDED, 1)], ids=short
)
def test_patterns_on_the_plane(rule, generations):
    patterns = patterns_in((5, -7, 3, 3), rule)
    reachable = {later(pattern, generations) for pattern in patterns}
    full = [pattern for pattern in patterns if pattern.bounds == (5, -7, 3, 3)]
    for target in some([p for p in full if p in reachable], 6) + some(full, 10):
        assert (sl.predecessor(target, generations, margin=0) is not None) == (target in reachable)


def test_the_generations_between_may_spread_beyond_the_margin():
    blinker = sl.loads("3o!")
    assert sl.predecessor(blinker, margin=0) is None
    assert sl.predecessor(blinker, margin=1).advance() == blinker
    assert sl.predecessor(blinker, 2, margin=0) == blinker


def test_a_pattern_comes_back_with_its_rule_and_an_earlier_generation():
    glider = sl.named("glider").shift(10**30, -5).replace(rule="B36/S23", generation=7)
    found = sl.predecessor(glider, 2)
    assert (found.advance(2), found.generation, found.name) == (glider, 5, None)
    assert found.crop(glider.bounds.grown(2)) == found
    assert sl.predecessor(glider, rule="B3/S23").rule == "B3/S23"
    assert sl.predecessor(glider, 0) == glider
    empty = sl.predecessor(sl.Pattern(generation=9), 10**20)
    assert (empty, empty.generation) == (sl.Pattern(), 0)


@pytest.mark.parametrize("dtype", [bool, "uint8", "float32"])
def test_a_board_comes_back_in_its_kind_and_is_left_alone(dtype):
    rows = [[0, 0, 0, 0], [1, 1, 1, 0], [0, 0, 0, 0]]
    array = np.array(rows, dtype)
    found = sl.predecessor(array)
    assert (found.dtype, sl.next_board(found).tolist(), array.tolist()) == (dtype, rows, rows)
    for board in rows, iter(rows):
        assert sl.predecessor(board) == found.tolist()
    assert rows == array.tolist()
    assert (sl.predecessor([]), sl.predecessor([[], []])) == ([], [[], []])


@pytest.mark.parametrize("rule", ["B/S1", "B5/SH", "B0123/S01234V"])
def test_orphans_among_all_boards_of_2_by_2(rule):
    reachable = numbers_of(inner_cells_stepped(all_boards(4, 4), rule))
    answers = [sl.is_orphan(board, rule=rule) for board in all_boards(2, 2)]
    assert answers == [number not in reachable for number in range(16)]
    assert any(answers)


@pytest.mark.parametrize("grid", ["T3,2", "K3*,2", "P3,2"])
def test_orphans_on_a_grid(grid):
    patterns = patterns_in(centred(3, 2), f"B3/S4V:{grid}")
    reachable = set(map(later, patterns))
    for target in filter(None, patterns):
        occurs = any(other.crop(target.bounds) == target for other in reachable)
        assert sl.is_orphan(target) != occurs


def test_what_needs_room_is_no_orphan():
    assert sl.predecessor([[1]]) is None
    assert not any(map(sl.is_orphan, ([[1]], sl.loads("o!"), sl.Pattern(), [])))


def test_gardens_of_eden(corpus):
    with tarfile.open(corpus / "lifewiki-2019.tar.xz") as archive:
        member = next(m for m in archive if PurePath(m.name).name == "gardenofeden5.rle")
        garden = sl.loads(archive.extractfile(member).read())
    assert sl.is_orphan(garden)
    assert sl.predecessor(garden) is None
    assert not sl.is_orphan(garden.crop(garden.bounds.grown(-1)))


@pytest.mark.parametrize(
    ("target", "options", "error", "message"),
    [
        (sl.loads("o!"), {"edges": "wrap"}, ValueError, "edges are for a board"),
        (sl.loads("o!"), {"margin": -1}, ValueError, "margin must be 0 or more"),
        (sl.loads("o!"), {"generations": 1.5}, TypeError, "must be an integer"),
        (sl.loads("o!"), {"timeout": -1}, ValueError, "timeout must be 0 seconds or more"),
        (sl.loads("o!"), {"generations": 10**30}, sl.LimitError, "too large"),
        (sl.loads("o!"), {"generations": 200}, sl.LimitError, "too large"),
        (sl.loads("o!"), {"margin": 10**30}, sl.LimitError, "too large"),
        (sl.loads("o!"), {"rule": "B3/S23:T999,999"}, sl.LimitError, "too large"),
        (sl.loads("o!"), {"rule": "/2/3"}, sl.RuleError, "two states"),
        ([[1]], {"rule": "/2/3"}, sl.RuleError, "state"),
        ([[1]], {"edges": "round"}, ValueError, "dead, wrap or open"),
        ([[1, 2]], {}, sl.BoardError, "0 or 1"),
        (np.zeros((2, 3, 3)), {}, sl.BoardError, "dimensions"),
    ],
)
def test_refusals(target, options, error, message):
    with pytest.raises(error, match=message):
        sl.predecessor(target, **options)


def test_a_pattern_too_large_to_list_is_refused_at_once():
    far_apart = sl.Pattern([(0, 0), (10**20, 10**20)])
    for question in sl.predecessor, sl.is_orphan:
        with pytest.raises(sl.LimitError, match="too large"):
            question(far_apart)
