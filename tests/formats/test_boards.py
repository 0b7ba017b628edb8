"""Boards from spreadsheets and programs."""

import pytest

import sparselife as sl
from sparselife.formats import read_board

ROWS = ["0100", "0010", "1110"]


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("[[0,1,0,0],[0,0,1,0],[1,1,1,0]]", None),
        ('[[false,true,0.0,"0"],[0,0,1.0,0],[1,"1",1,0]]', None),
        ("Input: board = [[0,1,0,0],[0,0,1,0],[1,1,1,0]];", None),
        ("((False, True, 0, 0),\n (0, 0, 1, 0,),\n [1, 1, '1', 0],\n)", None),
        ("0,1,0,0\n0, 0, 1, 0\n1,1,1,0\n,,,\n,,,\n", ","),
        ('"0","1","0","0",\n"0","0","1","0",\n"1","1","1","0",', ","),
        (",,,,\n,0,1,0,0\n,0,0,1,0\n,1,1,1,0", ","),
        ("0,0;1,0;0,0;0,0\n0;0;1;0\n1;1;1;0", ";"),
        ("FALSE\tTRUE\tFALSE\tFALSE\n0.0\t0.0\t1.0\t0.0\n1\t1\t1\t0", "\t"),
        ("# savetxt\n0.00e+00 1.00e+00 0.00e+00 0.00e+00\n0 0  1 0\n1 1 1 0", " "),
        ("0100\n0010\n1110", ""),
    ],
)
def test_notations(text, separator):
    rows, notation = read_board(text).board
    assert (rows, None if notation.is_literal else notation.separator) == (ROWS, separator)
    assert sl.loads(text) == sl.from_board([list(map(int, row)) for row in ROWS])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,c,d\n0,1,0,0\n0,0,1,0\n1,1,1,0", "title row 'a,b,c,d'"),
        ("Board 1\n\nc0;c1;c2;c3\n0;1;0;0\n0;0;1;0\n1;1;1;0", "title row 'Board 1'"),
        ("run10\n0100\n0010\n1110", "title row"),
        ("0,1,2,3\n0,1,0,0\n0,0,1,0\n1,1,1,0", "title row"),
        (",0,1,2,3\n0,0,1,0,0\n1,0,0,1,0\n2,1,1,1,0", "labels in the first column"),
        ('"","V1","V2","V3","V4"\n"1",0,1,0,0\n"2",0,0,1,0\n"3",1,1,1,0', "labels in the first"),
    ],
)
def test_what_is_skipped_is_said(text, message):
    with pytest.warns(sl.SparseLifeWarning, match=message):
        assert read_board(text).board.rows == ROWS
    with pytest.warns(sl.SparseLifeWarning, match=message):
        assert set(sl.loads(text)) == {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}


@pytest.mark.parametrize("slip", ["NaN", "#DIV/0!", "#N/A", "about 1", "O", "2", ""])
def test_a_first_row_with_a_slip_is_no_title(slip):
    for read in (read_board, sl.loads):
        with pytest.raises(sl.FormatError, match="line 1, column 1: a cell is 0 or 1"):
            read(f"{slip},1,0\n0,0,1\n1,1,1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1\n0,1,1", "line 2: this row has 3 cells, but the first has 2"),
        ("0,1,0\n0,,1", "line 2, column 2: a cell is 0 or 1, not empty"),
        ("0,1,0,0\n0,0,1,0\n\n1,1,1,0", "line 3: this empty row could be dead cells"),
        ("0,1,0\n,,\n1,1,1", "line 2: this empty row could be dead cells"),
        (" ***", "an indent or cells"),
        ("\n***\n\n", "an indent or cells"),
        ("5 5\n #\n  #\n###", "the sizes above the board are 5"),
        ("x,y\n3,4", "a list of cells, which has no size"),
        ("0l0\n010", "line 1, column 2: a cell is 0 or 1, not 'l'"),
        ("0;1\n0,5;1", "line 2, column 1: a cell is 0 or 1, not '0,5'"),
        ("[[0,1],[1,2]]", r"row 1, column 1 \(from 0\): a cell is 0 or 1, not 2"),
        ("[[0,1],[1]]", r"row 1 \(from 0\): this row has 1 cell, but"),
        ("[0,1]", "a row is a list"),
        ("[[0,1],\n[1,1]", "line 2, column 6: a bracket is still open"),
        pytest.param("[" * 100_000, "nest", id="deep"),
        pytest.param(f"[[{'1' * 5000}]]", r"not 1{40}\.\.\.", id="long"),
        ("bo$2bo$3o!", "rows of 0 and 1"),
        ("", "empty"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(sl.FormatError, match=message):
        read_board(text)
