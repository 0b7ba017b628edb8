"""Grids, literals, lists of cells and binary files, as people outside the community make them."""

import gzip
import io
import json
import pickle
import random
import warnings

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from PIL import Image
from PIL.PngImagePlugin import PngInfo

import sparselife as sl
from sparselife import formats, limits
from sparselife.formats import boards
from tests.formats.test_cases import HOME_MADE, SAMPLES

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
MATRIX = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])
quietly = pytest.mark.filterwarnings("ignore::sparselife.SparseLifeWarning")


def read(data, alive=None):
    """The cells, and all the warnings as one text."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        cells = set(formats.loads(data, alive=alive).cells)
    return cells, "\n".join(str(warning.message) for warning in caught)


def image(pixels, format="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, format, **options)
    return file.getvalue()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def short(value):
    return repr(value)[:40]


@pytest.mark.parametrize(
    "data",
    [
        "_@_\n__@\n@@@",
        "░█░\n░░█\n███",
        "⬜\ufe0f⬛\ufe0f⬜\n⬜⬜⬛\n⬛⬛⬛",
        "0O0\n00O\nOOO",
        ".1.\n..1\n111",
        ".x.\n..X\nXxX",
        "- X -\n- - X\nX X X",
        ".,#,.\n.,.,#\n#,#,#",
        "# a glider\n.#.\n..#\n###",
        "#########\n# Glider #\n#########\n.#.\n..#\n###",
        "#\n# Glider\n#\n.#.\n..#\n###",
        "###\n# 1\n010\n001\n111\n#---",
        "// glider\n.#.\n..#\n###",
        "+---+\n|.#.|\n|..#|\n|###|\n+---+",
        '"0,1,0"\n"0,0,1"\n"1,1,1"',
        "Try:\n```\n.#.\n..#\n###\n```\nNice?",
        "int b[3][3] = {\n  {0, 1, 0}, // top (row 1)\n  {0, 0, 1}, /* [ */\n  {1, 1, 1}};",
        "int[][] b = new int[][]{ new int[]{0,1,0}, new int[] {0,0,1}, new int[]{1,1,1} };",
        "let b = vec![vec![0u8, 1, 0], vec![0, 0, 1], vec![1, 1, 1]];",
        "b = np.zeros((3, 3))\nb = np.array([[0, 1, 0],  # Conway's\n[0, 0, 1], [1, 1, 1]], int)",
        "tensor([[0., 1., 0.],\n [0., 0., 1.],\n [1., 1., 1.]], dtype=torch.float64)",
        "[[., #, .], [., ., #], [#, #, #]]",
        '[[".","#","."],[".",".","#"],["#","#","#"]]',
        "glider = ['.O.', '..O', 'OOO']",
        '{"tags": ["ship", "p4"], "by": [{"name": "Guy"}], "rows": ["010", "001", "111"]}',
        '{"columns":[0,1,2],"index":[0,1,2],"data":[[0,1,0],[0,0,1],[1,1,1]]}',
        "let b = [[0; 1; 0]; [0; 0; 1]; [1; 1; 1]]",
        '  ".#.",\n  "..#",\n  "###"',
        "[0,1,0]\n\n[0,0,1]\n\n[1,1,1]",
        "```yaml\n---\nname: a\n```\n```\nbo$2bo$3o!\n```",
        "A = [0 1 0; 0 0 1; 1 1 1];",
        "My cells:\n```csv\nx,y\n1,0\n2,1\n0,2\n1,2\n2,2\n```\nThanks",
        "'((0 1 0) (0 0 1) (1 1 1))",
        "grid:\n  - [0, 1, 0]\n  - [0, 0, 1]\n  - [1, 1, 1]",
        repr(list(MATRIX)),
        repr([list(row) for row in MATRIX]),
        repr([list(row) for row in MATRIX > 0]),
        "Row;Column\n0;1\n1;2\n2;0\n2;1\n2;2",
        "Row index,Column number\n0,1\n1,2\n2,0\n2,1\n2,2",
        "Y (down),X (across)\n0,1\n1,2\n2,0\n2,1\n2,2",
        "y\tx\n0\t1\n1\t2\n2\t0\n2\t1\n2\t2",
        ",x,y\n0,1,0\n1,2.0,1\n2,0,2\n3,1,2\n4,2,2",
        "   x  y\n0  1  0\n1  2  1\n2  0  2\n3  1  2\n4  2  2",
        "x,y,alive\n0,0,False\n1,0,True\n2,1,1\n0,2,1\n1,2,1\n2,2,1\n1,1,0",
        "# x y\n1.00e+00 0.00e+00\n2 1\n0 2\n1 2\n2 2",
        "#Life 1.05\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#R 1 1\n0 -1\n1 0\n-1 1\n0 1\n1 1",
        "[{y: 0, x: 1}, {x: 2, y: 1}, {x: 0, y: 2}, {x: 1, y: 2}, {x: 2, y: 2}]",
        "[Cell(x=1, y=0), Cell(x=2, y=1), Cell(x=0, y=2), Cell(x=1, y=2), Cell(x=2, y=2)]",
        "\n".join(json.dumps({"row": y, "col": x}) for x, y in sorted(GLIDER)),
        ",x,\n,,X\nx,x,x",
        "0,1,0\n  \n0,0,1\n1,1,1",
        "\t1\n\t\t1\n1\t1\t1",
        "[ ][X][ ]\n[ ][ ][X]\n[X][X][X]",
        "░░██░░\n░░░░██\n██████",
        " #\n  #\n###",
        ".#\n..#\n###",
        ".#.\n\n..#\n\n###",
        "1 0\n2 1\n0 2\n1 2\n2 2",
        "1 0 # nose\n2 1\n0 2 // tail\n1 2\n2 2",
        "(1, 0)\n(2, 1)\n(0, 2)\n(1, 2)\n(2, 2)",
        repr(frozenset(GLIDER)),
        "Cells as (row, col):\n(0, 1)\n(1, 2)\n(2, 0)\n(2, 1)\n(2, 2)",
        "# Each line is row, column.\n0 1\n1 2\n2 0\n2 1\n2 2",
        npy(np.array(sorted(GLIDER))),
        "# Cells\n.#.\n..#\n###\n# the end",
        "P2\n3 3\n255\n255 0 255\n255 255 0\n0 0 0",
        image(np.kron(MATRIX, np.ones((2, 2))) == 0),
        image(np.kron(np.pad(MATRIX, (0, 2)), np.ones((7, 7))) == 0),
        "P1\n# a comment\n3 3\n010001111",
        image(MATRIX == 0, "PPM"),
        image(MATRIX == 0, "GIF"),
        image((40_000 - 9_000 * MATRIX).astype(np.uint16)),
        image(np.array([[9, 9, 9, 0], [255, 255, 255, 255]], np.uint8)[MATRIX]),
        gzip.compress(npy(np.asfortranarray(MATRIX, ">f4")), mtime=0),
    ],
    ids=short,
)
def test_a_glider_that_is_plain(data):
    assert read(data) == (GLIDER, "")


@pytest.mark.parametrize(
    ("data", "warning"),
    [
        (",A,B,C\n1,,x,\n2,,,x\n3,x,x,x", "labels in the first column"),
        ("| A | B | C |\n|---|---|---|\n|   | X |   |\n|   |   | X |\n| X | X | X |", "title"),
        (":glider: (c/4; p4) See {LWSS},\n  {MWSS} (1970).\n\t.*.\n\t..*\n\t***\n  More.", "title"),
        ("Cells (0, 2), (2, 2) are corners\n.#.\n..#\n###", "title row"),
        ("Glider\n------\n.O.\n..O\nOOO", "title row 'Glider'"),
        ("3\n3\n.*.\n..*\n***", "title row '3'"),
        ("3 3\n0 1 0\n0 0 1\n1 1 1", "title row '3 3'"),
        ('glider = """\n.#.\n..#\n###\n"""', "title row"),
        ("0,1,0\n0,0,1\n1,1,1\n,,\nMade by Ann,,", "Made by Ann"),
        ("   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1", "labels"),
        ("     [,1] [,2] [,3]\n[1,] 0 1 0\n[2,] 0 0 1\n[3,] 1 1 1", "labels"),
        ("name,a,b,c\ntop,0,1,0\nmiddle,0,0,1\nbottom,1,1,1", "labels"),
        ("Input: [[0,1,0],[0,0,1],[1,1,1]]\nOutput: [[0,0,0],[1,0,1],[0,1,1]]", "output"),
        ("x,y\n1,0\n2,1\n0,2\n1,2\n2,2\nMade by Ann,", "the note 'Made by Ann'"),
        ("row,a,b,c\n0,0,1,0\n1,0,0,1\n2,1,1,1", "labels"),
        ("101 is my pattern\n0100\n0010\n1110", "title row '101 is my pattern'"),
        ("My glider\n1 0\n2 1\n0 2\n1 2\n2 2", "title row 'My glider'"),
        ('a,b,c,notes\n0,1,0,nose\n0,0,1,\n1,1,1,"tail, long"', "the column 'notes'"),
        ("5\n1,0\n2,1\n0,2\n1,2\n2,2", "title row '5'"),
        ("id,x,y\n7,1,0\n8,2,1\n9,0,2\n10,1,2\n11,2,2", "skipped the column 'id'"),
    ],
    ids=short,
)
def test_a_glider_with_a_warning(data, warning):
    cells, said = read(data)
    assert (cells, warning in said) == (GLIDER, True)


@pytest.mark.parametrize(
    ("data", "alive"),
    [
        ("O*O\nOO*\n***", "*"),
        ("#o#\n##o\nooo", "o"),
        ("o#o\noo#\n###", "#"),
        (".0.\n..0\n000", "0"),
        ("O.O\nOO.\n...", "."),
        ("Glider\nDAD\nDDA\nAAA", "A"),
        ("no;yes;no\nno;no;yes\nyes;yes;yes", "yes"),
        ("0 255 0\n0 0 255\n255 255 255", "255"),
        ("[[1,2,1],[1,1,2],[2,2,2]]", "2"),
        (npy(255 * MATRIX), "255"),
        (image(MATRIX == 1), "white"),
    ],
    ids=short,
)
def test_the_live_mark_can_be_named(data, alive):
    assert read(data, alive)[0] == GLIDER


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("oOo\nooO\nOOO", "'O' and 'o', usually mean alive.*--alive"),
        ("!Name: a\nO*O\nOO*", "'O' and '\\*'"),
        ("#o#\nooo\no#o", "'o' and '#'"),
        (".0.\n..0\n000", "usually mean dead"),
        ("...\n.+.\n...", "line 2, column 2.*'\\+'.*--alive"),
        ("DAD\nDDA", "--alive"),
        (".#.\n#?#\n###", "line 2, column 2"),
        ("local a = 1\n-----\nprint(a)\n", "no known format"),
        (str(np.zeros((99, 99))), "cells are missing"),
        ("[[0,1],[1,1]],[1,1]]", "closes nothing"),
        ("[[0,1],[1,1],[1", "cut short"),
        ("@RULE Mine\n0,1,1\n1,0,1", "a rule, not a pattern"),
        ("local g = golly()\nlocal a = {{1,2},{3,4}}", "a script"),
        ("[[0,1],[1,,1]]", "not empty"),
        ("[[0,1],[1,null]]", "not null"),
        ("x,y\n1,2\n3,4.5", "line 3: a coordinate is an integer, not '4.5'"),
        ("x,y\n#DIV/0!,2\n3,4", "line 2: a coordinate is an integer"),
        ("a,b,Remarks\n0,1,checked\n1,1,0", "line 2, column 3.*'checked'"),
        (",x,,Remarks\n,,x,checked\nx,x,x,checked", "line 1, column 4: 'Remarks' is no cell"),
        ("a\tb\tNote\n\tx\tok\nx\tx\tok", "line 2, column 3: 'ok' is no cell"),
        (",x,\n,,y\nx,x,x", "line 2, column 3.*'y'"),
        ("0,1,0,,\n0,0,1,,a note\n1,1,1,,", "line 2, column 5.*'a note'"),
        ("#.# top row\n..#\n###", "line 1, column 4: 'top row' is no cell"),
        (".#.  <- the nose\n..#\n###", "line 1, column 4: '<- the nose' is no cell"),
        (".#.\n..# the middle row\n###", "line 2, column 4: 'the middle row' is no cell"),
        (". # .\n. . #\n# . # last row", "line 3, column 4: 'last row' is no cell"),
        (",#,,\n,,#,\n#,,#,tail", "line 3, column 4: 'tail' is no cell"),
        ("x=1, y=0\nx=2, y=1\nx=0, y=2", "under the heading 'x,y'"),
        ("[0,1,0]\n[0,0,1]\n[1,1,1]\n\n[0,0,0]\n[1,0,1]", "line 5: a second pattern"),
        ("[[[0,1,0],[0,0,1],[1,1,1]], [[0,0,0],[1,0,1],[0,1,1]]]", "a second pattern"),
        (
            "Initial state:\n.#.\n..#\n###\n\nAfter 1 step:\n...\n#.#\n.##",
            "line 6: 'After 1 step:' stands between rows",
        ),
        ("  *\n    *\n* * *", "dead cells or separators"),
        ("### Glider\n.#.\n..#\n###", "line 1, column 4: 'Glider' is no cell"),
        (
            image(MATRIX == 0, "GIF", save_all=True, append_images=[Image.new("1", (3, 3))]),
            "several frames",
        ),
        (".#..\n..#.\n### last", "line 3, column 4: 'last' is no cell"),
        ("#~~\n.#.\n..#\n###", "line 1.*'~'"),
        (".#..\n..#\n###.", "line 2: this row has 3 cells"),
        ("010\n001\n111\n\n000\n101\n011", "line 4: .*between two boards"),
        (".O.\n..O\nOOO\n\n...\nO.O\n.OO", "line 4: .*between two boards"),
        ("!Name: a\n.O.\n..O\nOOO\n\n...\nO.O\n.OO", "line 5: .*between two boards"),
        ("#.#\n\n#.#", "line 2: .*between two boards"),
        ("   \n###\n   \n\n # \n # \n # ", "line 4: .*between two boards"),
        ("# 0\n0 1 0\n0 1 0\n# 1\n0 0 0\n1 1 1", "line 4: '# 1' stands between rows"),
        ("0,1,0\n0,0,1\nSecond half,,\n1,1,1", "line 3: 'Second half,,' stands between rows"),
        (",x,\n,,x\n,,\nAfter a step,,\nx,,x", "line 4: .* stands between rows"),
        ("010\n001\n111\nt=1\n000\n101\n011", "line 4"),
        ("0 1 0   0 0 0\n0 1 0   1 1 1", "a wide gap"),
        ("4 3\n010\n001\n111", "cut short"),
        ("generation,a,b\n0,0,1\n0,1,1\n1,1,1\n1,1,1", "'generation' holds no cells"),
        ("gen,x,y\n0,1,0\n0,1,1\n1,5,5", "'gen' holds several generations"),
        ('[{"t": 0, "x": 1, "y": 2}, {"t": 1, "x": 2, "y": 2}]', "several generations"),
        ("run,x,y\na,1,0\na,1,1\nb,1,1", "a cell comes twice"),
        ("x,y,on\n1,0,1\n1,1,0\n2,2,1", "'on' could say which cells are live"),
        ("1 0\n1 1\n1 2\n\n0 1\n1 1\n2 1", "line 5: a second pattern"),
        ("1 0\n1 2\n# generation 1\n0 1\n2 1", "line 3: a second pattern"),
        ("20 10\n4 15\n5 15\n6 15", "line 1: '20 10' could be a cell or the size"),
        ('{"rule": {"birth": [3, 6]}, "b": [[0,1],[1,1]]}', "a rule in an unknown form"),
        ('{"wrap": true, "cells": [[0,1],[5,1]]}', "has no edges"),
        (npy(MATRIX) * 2, "several arrays"),
        (image(np.pad(MATRIX, 3) == 1), "--alive white or --alive black"),
        (image(np.pad(np.ones((4, 4)), 1) == 1), "--alive white"),
        (image(np.random.default_rng(0).random((40, 40)) < 0.4), "--alive white"),
        (image(np.pad(np.ones((2, 2)), 1) == 1), "--alive white"),
        (image(np.kron(np.pad(MATRIX, (0, 2)), np.ones((5, 5))) == 1), "--alive white"),
        (image(np.pad(np.kron(MATRIX, np.ones((4, 4))), 3) == 0), "looks enlarged"),
        (image(np.pad(np.kron(MATRIX, np.ones((4, 4))), 2) == 0), "looks enlarged"),
        (image(np.kron(MATRIX, np.pad(np.ones((8, 8)), 1)) == 0), "looks enlarged"),
        (image(np.kron(MATRIX, np.pad(np.ones((8, 8)), (0, 2))) == 0), "looks enlarged"),
        (image(np.kron(MATRIX, np.pad(np.ones((2, 2)), (0, 1))) == 0), "looks enlarged"),
        (image(np.pad(np.ones((8, 8)), 8) == 0), "looks enlarged"),
        (image(np.asarray(Image.fromarray(MATRIX == 0).resize((8, 8)))), "looks enlarged"),
        ("generation,population\n0,5\n1,5", "line 1: the headings 'generation' and 'population'"),
        ("Zeile;Spalte\n1;2\n3;7", "head a list of cells x,y or row,column"),
        ("i j\n1 2\n3 7", "the headings 'i' and 'j'"),
        ("t,a,b\n0,0,1\n0,1,1\n1,0,0\n1,0,1", "the column 't' holds no cells"),
        ("0,1,0\n0,1,0\n0,1,0\nnext\n.....\n.###.", "line 6: a second pattern"),
        ('{"cells": [[0,0],[0,1],[1,0],[1,1]]}', "pairs .x, y. or a board of two columns"),
        ("x;y\n1.000;2", "thousands"),
        ("3 4\n5 6\n7\n8 9", "line 3: a cell is two integers"),
        ('[{"x":1,"y":2},{"x":1}]', "cell 1.*lacks"),
        ("#Life 1.05\n#I glider.l 5 5\n#P 0 0\n**", "Xlife"),
        (image(np.arange(9, dtype=np.uint8).reshape(3, 3)), "two colours"),
        (image(MATRIX == 0)[:45], "cut short"),
        (image(MATRIX == 0, "JPEG"), "JPEG"),
        (npy(np.array([[None]])), "type object"),
        (npy(np.zeros(4)), "2D"),
        (npy(MATRIX)[:-1], "cut short"),
        (npy(MATRIX / 2), "row 0, column 1.*0.5"),
        (pickle.dumps(MATRIX), "pickle"),
    ],
    ids=short,
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(sl.FormatError, match=cause):
        read(data)


def test_a_live_mark_that_is_not_there_is_refused():
    with pytest.raises(sl.FormatError, match="'X' is not there"):
        read("##\n##", alive="X")


def test_a_set_of_pairs_is_no_board():
    assert read("{(0, 0), (1, 1)}")[0] == {(0, 0), (1, 1)}
    assert read("[(0, 0), (1, 1)]")[0] == {(0, 1), (1, 1)}
    assert read('{"live_cells": [[0, 0], [1, 1]]}')[0] == {(0, 0), (1, 1)}
    assert read('{"cells": [[0, 0], [1, 1]]}')[0] == {(0, 1), (1, 1)}


def test_a_row_of_dashes_is_no_underlining_where_dashes_are_dead():
    assert read("---\nXXX\n---") == ({(0, 1), (1, 1), (2, 1)}, "")


def test_what_only_looks_enlarged_keeps_its_scale():
    block = {(2, 2), (3, 2), (2, 3), (3, 3)}
    assert read(image(np.pad(np.ones((2, 2)), 2) == 0)) == (block, "")
    assert read("░░░░\n░░░░\n░░██\n░░██") == (block, "")
    assert read("░░░░░░░░\n░░░░░░░░\n░░░░████\n░░░░████") == (block, "")


def test_an_enlarged_image_of_light_cells():
    pixels = np.kron(np.pad(MATRIX, (0, 2)), np.ones((5, 5))) == 1
    assert read(image(pixels), "white") == (GLIDER, "")


def test_an_image_that_states_its_rule_is_taken_as_it_is():
    facts = PngInfo()
    facts.add_text("Rule", "B36/S23")
    pattern = sl.loads(image(np.pad(np.zeros((1, 1)), 1, constant_values=1) == 0, pnginfo=facts))
    assert (pattern.population, pattern.rule) == (8, "B36/S23")


@pytest.mark.parametrize("data", [npy(MATRIX)[:-8], image(MATRIX == 0)[:45]], ids=short)
def test_the_limits_hold_before_anything_is_decoded(data, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FLAT_CELLS", 8)
    monkeypatch.setattr(limits, "MAX_IMAGE_PIXELS", 8)
    with pytest.raises(sl.LimitError):
        read(data)


@pytest.mark.parametrize(
    "text",
    ["0,0,0,0\n0,0,0,1\n1,0,0,0", "....\n...O\nO", "....\n...#\n#...", "x = 4, y = 3\n$3bo$o!"],
)
def test_a_source_with_no_position_is_placed_by_its_size(text):
    def cells(rule):
        return set(formats.loads(text, rule=rule).cells)

    assert cells("Life:T4,3") == {(1, 0), (-2, 1)}
    assert cells("Life:T9,9") == cells("Life:P20,0") == {(1, 0), (-2, 1)}
    assert cells("Life") == {(3, 1), (0, 2)}
    with pytest.raises(sl.RuleError, match="reaches outside the grid"):
        cells("Life:T3,3")


@pytest.mark.parametrize("text", ["x,y\n0,0\n3,0", "#CXRLE Pos=0,0\no2bo!"])
def test_a_position_is_never_changed(text):
    assert set(sl.loads(text, rule="Life:T8,8")) == {(0, 0), (3, 0)}
    with pytest.raises(sl.RuleError, match="needs a grid of 7,4"):
        sl.loads(text, rule="Life:T4,4")


def test_csv_covers_the_bounds_or_the_whole_grid():
    assert sl.dumps(sl.Pattern(GLIDER).shift(5, -9), format="csv") == "0,1,0\n0,0,1\n1,1,1\n"
    assert sl.dumps(sl.Pattern(), format="csv") == "0\n"
    on_torus = sl.dumps(sl.Pattern({(0, 0)}, rule="Life:T3,3"), format="csv")
    assert on_torus == "# Rule: B3/S23:T3,3\n0,0,0\n0,1,0\n0,0,0\n"


@pytest.mark.parametrize("corner", [(0, 0), (-3, -4)])
@pytest.mark.parametrize("grid", ["", ":T7,9", ":P8,8", ":K8*,8", ":P0,9", ":P7,0", ":T0,9"])
def test_a_csv_file_runs_as_the_pattern_that_was_saved(grid, corner):
    cells = sl.Pattern(GLIDER).normalized().shift(*corner).cells
    saved = sl.Pattern(cells, rule=f"B36/S23{grid}")
    opened = sl.loads(sl.dumps(saved, format="csv"))
    assert opened.rule == saved.rule
    assert opened.cells == (saved if grid else saved.normalized()).cells


def test_what_golly_would_misread_is_written_with_a_warning():
    sl.dumps(sl.Pattern({(-(2**31), 2**31 - 1)}))
    sl.dumps(sl.Pattern({(0, 0), (19_999, 0)}), format="cells")
    for cell in [(2**31, 0), (0, -(2**31) - 1)]:
        with pytest.warns(sl.SparseLifeWarning, match=r"beyond 2\^31"):
            sl.dumps(sl.Pattern({cell}))
    with pytest.warns(sl.SparseLifeWarning, match="over 20,000"):
        sl.dumps(sl.Pattern({(0, 0), (20_000, 0)}), format="cells")


@st.composite
def matrices(draw):
    """Boards with at least one dead and one live cell, without which no marks are plain."""
    height, width = draw(st.integers(1, 7)), draw(st.integers(2, 30))
    chance = np.random.default_rng(draw(st.integers(0, 10**6)))
    matrix = (chance.random((height, width)) < draw(st.sampled_from([0.05, 0.5, 0.95]))).astype(int)
    matrix.flat[chance.choice(matrix.size, 2, replace=False)] = 0, 1
    return matrix


def digits(matrix):
    return ["".join(map(str, row)) for row in matrix]


@quietly
@pytest.mark.parametrize("separator", ["", " ", ",", ", ", ";", "\t", "|"])
@given(
    matrix=matrices(),
    dead=st.sampled_from([*".0-_·□░", "false", ""]),
    alive=st.sampled_from([*"Oo*#Xx1@█■", "TRUE"]),
    title=st.sampled_from(["", "My board\n", "# A comment\n"]),
)
def test_every_grid_is_read_back(separator, matrix, dead, alive, title):
    if separator in " |" and not dead:
        dead = "."
    if not separator and len(dead + alive) > 2:
        dead, alive = "0", "1"
    assume(separator or alive != "█" or matrix[:, 0::2].tolist() != matrix[:, 1::2].tolist())
    text = "".join(separator.join([dead, alive][cell] for cell in row) + "\n" for row in matrix)
    board = formats.read_board(title + text).board
    assert board.rows == digits(matrix)
    assert sl.loads(title + text) == sl.from_board(matrix)
    if len(dead + alive + separator) <= 3 and separator != ", ":
        assert "".join(boards.write(board)) == text


NOTATIONS = {
    "json": lambda m: json.dumps({"name": "a [b]", "grid": m.tolist()}, indent=1),
    "booleans": lambda m: f"board = {(m > 0).tolist()}",
    "c": lambda m: (
        f"int b[][30] = {m.tolist()};".replace("[[", "{{")
        .replace("], [", "}, {")
        .replace("]];", "}};")
    ),
    "print": lambda m: str(m.astype(float)),
    "repr": lambda m: repr(m.astype(np.uint8)),
    "strings": lambda m: repr([row.replace("0", ".").replace("1", "#") for row in digits(m)]),
    "npy": npy,
    "png": lambda m: image(m == 0),
    "gif": lambda m: image(m == 0, "GIF"),
    "pbm": lambda m: image(m == 0, "PPM"),
}


@quietly
@pytest.mark.parametrize("notation", NOTATIONS)
@given(matrix=matrices())
def test_every_literal_and_binary_board_is_read_back(notation, matrix):
    data = NOTATIONS[notation](matrix)
    data = data if isinstance(data, bytes) else data.encode()
    is_image = notation in ("png", "gif", "pbm")
    alive = "black" if is_image and matrix.mean() > 1 / 2 else None
    try:
        board = formats.read_board(io.BytesIO(data), "board", alive=alive).board
    except sl.FormatError as error:  # By chance, a tiny picture may have no thin part.
        assume(not (is_image and "looks enlarged" in error.cause))
        raise
    assert board.rows == digits(matrix)
    assert sl.loads(data, alive=alive) == sl.from_board(matrix)


@quietly
@given(
    cells=st.sets(st.tuples(*[st.integers(-12, 12) | st.integers(-(10**30), 10**30)] * 2)),
    form=st.sampled_from(
        [
            ("x,y\n", "{x},{y}\n", ""),
            ("row col\n", "{y} {x}\n", ""),
            ("#R\n", " {x} {y}\n", ""),
            ("", "{x}\t{y}\n", ""),
            ("[", "[{x}, {y}],", "]"),
            ("cells = {", "({x}, {y}), ", "}"),
            ('{"cells": [', '{{"y": {y}, "x": {x}}},', "]}"),
        ]
    ),
)
def test_every_list_of_cells_is_read_back(cells, form):
    opening, item, closing = form
    cells = cells | {(3, -7)}
    assert (
        set(sl.loads(opening + "".join(item.format(x=x, y=y) for x, y in cells) + closing)) == cells
    )


SPLINTERS = [
    *(bytes([byte]) for byte in b"\n\t #!.*,;:=-|+\"'[](){}/012xyO\0\xff"),
    *(b"", b"...", b"1e99", b"9" * 200, b"x,y\n", b"#R\n", b"true", b"\n\n", "²█\u2003".encode()),
]


def fuzz(seed, rounds):
    chance = random.Random(seed)
    samples = [(HOME_MADE / name).read_bytes() for name in SAMPLES] + [npy(MATRIX), b""]
    for _ in range(rounds):
        data = bytearray(chance.choice(samples))
        for _ in range(chance.randint(1, 8)):
            start = chance.randint(0, len(data))
            data[start : start + chance.choice([0, 0, 1, 1, 5, 99])] = chance.choice(SPLINTERS)
        yield bytes(data), chance.choice([None, None, None, "#", "1", "x"])


@quietly
def test_a_mutated_file_is_a_pattern_or_one_of_our_errors():
    boards_read = 0
    for data, alive in fuzz(seed=1, rounds=3000):
        try:
            cells = formats.loads(data, alive=alive).cells
            rows = formats.read_board(io.BytesIO(data), "board", alive=alive).board.rows
        except sl.SparseLifeError:
            continue
        boards_read += 1
        assert set(cells) == set(sl.from_board([list(map(int, row)) for row in rows])), data
    assert boards_read > 100
