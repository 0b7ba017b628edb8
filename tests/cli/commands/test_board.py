import json
from pathlib import Path

import pytest

import sparselife as sl


@pytest.mark.parametrize(
    ("board", "answer"),
    [
        ("[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]", "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]\n"),
        ("((True, True), (True, False))", "[[1,1],[1,1]]\n"),
        ("board = [[1,1],[1,0]]", "[[1,1],[1,1]]\n"),
        ("[]", "[]\n"),
        ("[[]]", "[[]]\n"),
        ("1,1\r\n1,0\r\n", "1,1\n1,1\n"),
        ("1.0;TRUE\n1;0\n;\n", "1;1\n1;1\n"),
        ("1\t1\n1\t0", "1\t1\n1\t1\n"),
        ("1 1\n1 0", "1 1\n1 1\n"),
        ("11\n10", "11\n11\n"),
        ("1\n1\n1", "0\n1\n0\n"),
    ],
)
def test_answers_in_the_notation_that_came_in(cli, board, answer):
    Path("board").write_bytes(board.encode("utf-16"))
    assert cli("board", board) == cli("board", "board") == (0, answer, "")
    assert cli("board", "-", stdin=board) == (0, answer, "")


@pytest.mark.parametrize(
    ("options", "answer"),
    [
        (["-g", 0], "[[1,1,1]]"),
        (["-g", 2], "[[0,0,0]]"),
        (["-g", 2, "--edges", "open"], "[[1,1,1]]"),
        (["--edges", "wrap", "--rule", "B/S8"], "[[1,1,1]]"),
        (["--rule", "B/S1"], "[[1,0,1]]"),
    ],
)
def test_options(cli, options, answer):
    assert cli("board", "[[1,1,1]]", *options) == (0, answer + "\n", "")


def test_a_literal_that_is_too_long_for_a_file_name(cli):
    board = [[x * y % 3 % 2 for x in range(60)] for y in range(60)]
    assert json.loads(cli("board", json.dumps(board)).out) == sl.next_board(board)


def test_a_title_row_is_skipped_with_a_warning(cli):
    outcome = cli("board", "-", stdin="a,b\n1,1\n1,0")
    assert outcome == (0, "1,1\n1,1\n", "warning: skipped the title row 'a,b'\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["[[0,1],[1,7]]"], "row 1, column 1 (from 0): a cell is 0 or 1, not 7"),
        (["[[0,1]"], "line 1, column 7"),
        (["-"], "standard input: line 2, column 2: a cell is 0 or 1, not 'x'"),
        (["missing.csv"], "no such file: 'missing.csv'"),
        (["."], "is a folder"),
        (["[[1]]", "--edges", "round"], "dead, wrap or open"),
        (["[[1]]", "--rule", ""], "unknown"),
    ],
)
def test_bad_input(cli, arguments, message):
    status, out, err = cli("board", *arguments, stdin="0,1\n0,x\n")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
