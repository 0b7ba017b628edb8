"""A board gives the same answer by every way in, and through every file that keeps a size."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from tests.board.test_boards import boards, naive

RULES = {"B3/S23": ([3], [2, 3]), "B36/S23": ([3, 6], [2, 3]), "B1/S012": ([1], [0, 1, 2])}
B0_RULES = {"B03/S23": ([0, 3], [2, 3])}


@st.composite
def jobs(draw):
    """Draw a board, its edges, its rule, and two counts of generations."""
    edges = draw(st.sampled_from(["dead", "wrap", "open"]))
    rule = draw(st.sampled_from([*RULES, *(() if edges == "open" else B0_RULES)]))
    return draw(boards), edges, rule, draw(st.integers(0, 3)), draw(st.integers(0, 3))


def grid_of(board, edges):
    letter = {"dead": "P", "wrap": "T"}.get(edges)
    return f":{letter}{len(board[0])},{len(board)}" if letter else ""


def by_definition(board, count, edges, rule):
    birth, survival = (RULES | B0_RULES)[rule]
    margin = count if edges == "open" else 0
    width = len(board[0]) + 2 * margin
    rows = [[0] * width] * margin
    rows = rows + [[0] * margin + row + [0] * margin for row in board] + rows
    for _ in range(count):
        rows = naive(rows, edges == "wrap", birth=birth, survival=survival)
    return [row[margin : width - margin] for row in rows[margin : len(rows) - margin]]


@given(job=jobs())
def test_every_way_gives_the_answer_of_the_definition(cli, job):
    board, edges, rule, count, _ = job
    expected = by_definition(board, count, edges, rule)
    assert sl.next_board(board, count, edges=edges, rule=rule) == expected
    later = sl.from_board(board, rule=rule + grid_of(board, edges)).advance(count)
    assert sl.to_board(later, len(board), len(board[0])) == expected
    printed = cli("board", board, "-g", count, "--edges", edges, "--rule", rule).out
    assert json.loads(printed) == expected


@pytest.mark.parametrize("kind", ["rle", "mc", "lif", "cells", "png", "gif", "pbm"])
@settings(max_examples=20)
@given(job=jobs())
def test_a_file_keeps_the_size_the_rule_the_edges_and_the_generation(cli, kind, job):
    board, edges, rule, first, second = job
    if edges == "open" and kind in ("mc", "lif"):  # These have a size only by their grid.
        edges = "wrap"
    name = f"board.{kind}"
    assert (
        cli("board", board, "-g", first, "--edges", edges, "--rule", rule, "-o", name).status == 0
    )
    expected = by_definition(by_definition(board, first, edges, rule), second, edges, rule)

    answer = json.loads(cli("board", name, "-g", second, "--json").out)
    facts = expected, first + second, rule + grid_of(board, edges)
    assert (answer["board"], answer["generation"], answer["rule"]) == facts
    later = sl.load(name).advance(second)
    assert (sl.to_board(later, len(board), len(board[0])), later.generation, later.rule) == facts
    piped = cli("board", "-", "-g", second, "--json", stdin=cli("board", name, "-g", 0).out)
    assert json.loads(piped.out) == answer


@pytest.mark.parametrize("kind", ["csv", "json", "npy", "txt"])
@settings(max_examples=20)
@given(job=jobs())
def test_a_table_keeps_the_size(cli, kind, job):
    board, edges, rule, first, second = job
    name, options = f"board.{kind}", ("--edges", edges, "--rule", rule)
    assert cli("board", board, "-g", first, *options, "-o", name).status == 0
    expected = by_definition(by_definition(board, first, edges, rule), second, edges, rule)
    assert json.loads(cli("board", name, "-g", second, *options, "--json").out)["board"] == expected
    later = sl.load(name, rule=rule + grid_of(board, edges)).advance(second)
    assert sl.to_board(later, len(board), len(board[0])) == expected


@pytest.mark.parametrize("format", ["rle", "cells", "csv"])
@settings(max_examples=20)
@given(board=boards)
def test_a_board_on_the_plane_keeps_its_margins(format, board):
    copy = sl.loads(sl.dumps(sl.from_board(board), format=format))
    assert sl.dumps(copy, format="csv").split() == [",".join(map(str, row)) for row in board]


def test_margins_under_a_rule_with_states():
    soup = sl.from_board([[0, 0, 0, 0], [0, 0, 1, 0], [0, 1, 0, 0]], rule="/2/3")
    assert sl.dumps(soup).splitlines()[1:] == ["$2.A$.A!"]
    assert sl.loads(sl.dumps(soup)) == soup


def test_a_random_board_keeps_its_size(cli):
    for seed in range(6):
        expected = sl.random_board(4, 6, density=0.1, seed=seed)
        options = "--density", 0.1, "--seed", seed
        assert cli("random", "6x4", *options, "-o", "r.csv").status == 0
        assert Path("r.csv").read_text().split() == [",".join(map(str, row)) for row in expected]
        soup = cli("random", "6x4", *options).out
        piped = cli("board", "-", "--edges", "dead", "-g", 0, "--json", stdin=soup)
        assert json.loads(piped.out)["board"] == expected
