"""`diff`, in the library and as a command."""

import json

import numpy as np
import pytest
from hypothesis import given

import sparselife as sl
from tests.board.test_boards import AFTER, BOARD, boards

GLIDER = sl.named("glider")


@given(first=boards, second=boards)
def test_the_cells_that_differ_are_listed_row_by_row(first, second):
    def at(board, x, y):
        return board[y][x] if y < len(board) and x < len(board[0]) else 0

    pairs = {(x, y): (at(first, x, y), at(second, x, y)) for y in range(9) for x in range(9)}
    expected = [(cell, states) for cell, states in pairs.items() if states[0] != states[1]]
    sizes = tuple((len(board[0]), len(board)) for board in (first, second))
    found = sl.diff(first, np.array(second), limit=4)
    assert (found.count, list(found.cells.items())) == (len(expected), expected[:4])
    assert (found.sizes, bool(found)) == (None if sizes[0] == sizes[1] else sizes, first != second)


def test_a_board_is_compared_from_its_corner_and_by_what_both_name():
    torus = sl.from_board(BOARD, rule="B36/S23:T3,4")
    assert not sl.diff(torus, BOARD)
    assert not sl.diff(sl.from_board(BOARD, rule="B36/S23"), torus)
    assert sl.diff(torus, sl.from_board(BOARD)).rules == ("B36/S23:T3,4", "B3/S23")
    assert sl.diff(torus, torus.replace(rule="B36/S23:P3,4")).rules
    assert sl.diff(GLIDER, GLIDER.replace(rule="B3/S23:T9,9")).rules


def test_position_counts_unless_it_is_ignored():
    assert sl.diff(GLIDER, GLIDER.advance(4)).shift == (1, 1)
    assert sl.diff(GLIDER, GLIDER.advance(2)).shift is None
    assert sl.diff(sl.from_board(BOARD), sl.from_board(BOARD, origin=(0, 5))).shift == (0, 5)
    assert not sl.diff(BOARD, sl.from_board(BOARD[:3], origin=(7, 7)), ignore_position=True)


def test_states_are_compared():
    one, other = (sl.Pattern({(0, 0): 1, (1, 0): state}, rule="/2/4") for state in (2, 3))
    assert sl.diff(one, other).cells == {(1, 0): (2, 3)}


def test_patterns_too_large_to_list():
    gun = sl.named("gosper-glider-gun").advance(10**20)
    assert sl.diff(gun, gun | sl.Pattern([(-9, 5)])).cells == {(-9, 5): (0, 1)}
    assert sl.diff(gun, sl.Pattern()).count == gun.population


def test_the_command_says_what_differs(cli):
    assert cli("diff", json.dumps(BOARD), ".#.\n..#\n###\n...") == (
        0,
        "the cells are the same\n",
        "",
    )
    status, out, _ = cli("diff", json.dumps(BOARD), json.dumps(AFTER), "--limit", 2)
    assert (status, out.splitlines()) == (
        1,
        ["4 cells differ", "row 0, column 1: 1 and 0", "row 1, column 0: 0 and 1", "and 2 more"],
    )
    status, out, _ = cli("diff", "3o!", "x = 3, y = 1, rule = B36/S23 3o!")
    assert (status, out) == (1, "the rule differs: B3/S23 and B36/S23\nthe cells are the same\n")


def test_an_answer_in_any_notation_is_checked_against_a_saved_board(cli):
    cli("board", BOARD, "--rule", "B36/S23", "-o", "right.png")
    assert cli("diff", "right.png", AFTER, "--ignore-rule").status == 0
    assert cli("diff", "right.png", AFTER).out.startswith("the rule differs")
    out = cli("diff", "right.png", [*AFTER, [0, 0, 0]], "--ignore-rule").out
    assert out.startswith("the size differs: 3 x 4 and 3 x 5")


def test_json(cli):
    found = json.loads(cli("diff", "[[1,1,0]]", "[[1,0,0],[0,0,0]]", "--json").out)
    assert (found["same"], found["count"]) == (False, 1)
    assert found["cells"] == [{"x": 1, "y": 0, "states": [1, 0]}]


@pytest.mark.parametrize("arguments", [("-", "-"), ("glider", "missing.rle")])
def test_trouble_is_status_2(cli, arguments):
    assert cli("diff", *arguments)[:2] == (2, "")
