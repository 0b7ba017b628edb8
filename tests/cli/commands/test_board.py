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
        ("...\n###\n...", ".#.\n.#.\n.#.\n"),
        ("!Name: blinker\n.\n***\n.", ".*.\n.*.\n.*.\n"),
        ("░ ░ ░\n█ █ █", "░ █ ░\n░ █ ░\n"),
        ("X;X;X\n-;-;-", "-;X;-\n-;X;-\n"),
        ("[['.','#'],['#','#']]", '[["#","#"],["#","#"]]\n'),
        ('["...", "###"]', '[".#.",".#."]\n'),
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
        (["x,y\n0,0\n1,1"], "a list of cells, which has no size"),
        (["3o!"], "has no edges"),
        (["[[1]]", "--alive", " "], "must be visible"),
        (["[[1]]", "-o", "nowhere/a.txt"], "No such folder"),
        (["-"], "standard input: line 2, column 2: a cell is 0 or 1, not 'x'"),
        (["missing.csv"], "no such file: 'missing.csv'"),
        (["."], "is a folder"),
        (["glider"], "is a bundled pattern, not a board"),
        (["[[1]]", "--edges", "round"], "dead, wrap or open"),
        (["[[1]]", "--rule", ""], "unknown"),
        (["[[1]]", "--engine", "hashlife"], "with edges that are dead or wrap: choose auto"),
        (["[[1]]", "--every", 1, "-o", "-"], "both want standard output"),
        (["!Rule: Life:T0,5\nOO"], "give --edges"),
    ],
)
def test_bad_input(cli, arguments, message):
    status, out, err = cli("board", *arguments, stdin="0,1\n0,x\n")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_the_advent_of_code_example(cli):
    Path("input").write_text(".#.#.#\n...##.\n#....#\n..#...\n#.#..#\n####..\n")
    assert cli("board", "input", "-g", 4, "-o", "input") == (0, "", "")
    assert Path("input").read_text() == "......\n......\n..##..\n..##..\n......\n......\n"


@pytest.mark.parametrize(
    ("board", "answer"),
    [(",,,\n,1,1,1\n,,,", ",,1,\n,,1,\n,,1,\n"), ("    \n ***\n    ", "  * \n  * \n  * \n")],
)
def test_blank_rows_and_columns_count_where_blanks_are_dead(cli, board, answer):
    assert cli("board", "-", stdin=board) == (0, answer, "")


def test_the_live_mark_can_be_named(cli):
    assert cli("board", "OOO\n***", "--alive", "*") == (0, "O*O\nO*O\n", "")


def test_a_rule_in_the_file_is_used_and_passed_on(cli):
    answer = cli("board", "#R B2/S\n.O\nO.")
    assert answer == (0, "!Rule: B2/S:P2,2\n!Generation: 1\nO.\n.O\n", "")
    assert cli("board", "-", stdin=answer.out).out == "!Rule: B2/S:P2,2\n!Generation: 2\n.O\nO.\n"
    assert cli("board", "#R Unheard/Of\n.O\nO.", "--rule", "B/S1").out.endswith("\n.O\nO.\n")


def test_options_go_before_the_file_one_by_one(cli):
    def rule_with(*options):
        text = "x = 3, y = 2, rule = B36/S23:K3*,2\n3o!"
        return json.loads(cli("board", text, "--json", *options).out)["rule"]

    assert rule_with() == "B36/S23:K3*,2"
    assert rule_with("--rule", "B0/S") == "B0/S:K3*,2"
    assert rule_with("--edges", "wrap") == "B36/S23:T3,2"
    assert rule_with("--edges", "open") == "B36/S23"


def test_every_generation(cli):
    assert cli("board", "...\n###\n...", "--every", 1).out == (
        "generation 0, population 3\n...\n###\n...\n\ngeneration 1, population 3\n.#.\n.#.\n.#.\n\n"
    )


@pytest.mark.parametrize("edges", ["dead", "wrap", "open"])
@pytest.mark.parametrize(("count", "shown"), [(0, [0]), (6, [0, 3, 6]), (7, [0, 3, 6, 7])])
def test_the_frames_are_those_of_one_run(cli, edges, count, shown):
    start = sl.random_board(5, 6, seed=2)
    options = "-g", count, "--every", 3, "--edges", edges, "--json", "-o", "last.json"
    frames = list(map(json.loads, cli("board", start, *options).out.splitlines()))
    assert [frame["generation"] for frame in frames] == shown
    assert [frame["board"] for frame in frames] == [
        sl.next_board(start, generation, edges=edges) for generation in shown
    ]
    assert all(frame["population"] == sum(map(sum, frame["board"])) for frame in frames)
    assert json.loads(Path("last.json").read_text()) == frames[-1]["board"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "-X-\n-X-\n"),
        ("a.csv", "0,1,0\n0,1,0\n"),
        ("a.cells", "!Rule: B3/S23:P3,2\n!Generation: 1\n.O.\n.O.\n"),
        ("a.json", "[[0,1,0],[0,1,0]]\n"),
        ("a.rle", "#CXRLE Pos=-1,-1 Gen=1\nx = 3, y = 2, rule = B3/S23:P3,2\nbo$bo!\n"),
    ],
)
def test_the_extension_of_the_output_may_choose_the_notation(cli, name, text):
    assert cli("board", "-o", name, "--", "---\nXXX") == (0, "", "")
    assert Path(name).read_text() == text


@pytest.mark.parametrize("name", ["a.npy", "a.png", "a.pbm", "a.gif", "a.csv.gz"])
def test_a_board_goes_through_a_binary_file(cli, name):
    assert cli("board", "...\n###", "-o", name) == (0, "", "")
    facts = "" if name in ("a.npy", "a.csv.gz") else "# Rule: B3/S23:P3,2\n# Generation: 1\n"
    assert cli("board", name, "-g", 0) == (0, f"{facts}0,1,0\n0,1,0\n", "")


@pytest.mark.parametrize("name", ["a.rle", "a.cells", "a.png"])
def test_a_board_without_cells_is_not_saved_as_one_with_a_cell(cli, name):
    assert (cli("board", "[[]]", "-o", name).status, Path(name).exists()) == (1, False)


@pytest.mark.parametrize("edges", ["dead", "wrap", "open"])
def test_a_large_board_needs_no_engine_for_a_few_generations(cli, edges, monkeypatch):
    start = sl.random_board(190, 230, seed=1)
    expected = sl.next_board(start, 2, edges=edges, engine="counter")
    monkeypatch.setattr("sparselife.board.adapter.Simulation", pytest.fail)
    assert json.loads(cli("board", start, "-g", 2, "--edges", edges).out) == expected


@pytest.mark.parametrize("grid", ["T230+3,190", "T230,190+3", "K230*,190", "C230,190"])
def test_a_large_board_keeps_edges_that_are_shifted_or_twisted(cli, grid):
    start = sl.random_soup(230, 190, density=0.15, seed=1, rule=f"B3/S23:{grid}")
    answer = json.loads(cli("board", sl.dumps(start), "--json").out)
    assert answer["board"] == sl.to_board(start.advance(engine="counter"))
