"""What a file states besides its cells, and what it holds that we do not read."""

import subprocess
import sys

import pytest

import sparselife as sl
from sparselife import formats

BLOCK = {(0, 0), (1, 0), (0, 1), (1, 1)}
quietly = pytest.mark.filterwarnings("ignore::sparselife.SparseLifeWarning")


@quietly
@pytest.mark.parametrize(
    "form",
    [
        "#C {}\nx = 2, y = 2\n2o$2o!",
        "{}\nx = 2, y = 2\n2o$2o!",
        "2o$2o! {}",
        "!{}\nOO\nOO",
        "!Name: a\n! {}\nOO\nOO",
        "#Life 1.06\n#D {}\n0 0\n0 1\n1 0\n1 1",
        "# {}\n1,1\n1,1",
        "{}\n11\n11",
        "x,y\n0,0\n0,1\n1,0\n1,1\n# {}",
        "{}\n[[1,1],[1,1]]",
        "{}\n```\nOO\nOO\n```",
        "#C {}\nxs4_33",
    ],
)
@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("Rule: Day & Night", "B3678/S34678"),
        ("rule = B36 / S23 (HighLife)", "B36/S23"),
        ("Found by Ann, rule: 23/36, in 1994", "B36/S23"),
        ("Rule B36/S23", "B36/S23"),
        ("Rules: Conway's Game of Life", "B3/S23"),
        ("Rule: lonely cells die out", "B3/S23"),
        ("It works in B36/S23 too", "B3/S23"),
    ],
)
def test_a_rule_that_the_text_states_is_used(form, line, rule):
    assert sl.loads(form.format(line)) == sl.Pattern(BLOCK, rule=rule)


@pytest.mark.parametrize("rule", ["Frogs", "B3/S239", "HighLife or so I think"])
def test_a_stated_rule_that_we_lack_is_never_life(rule):
    with pytest.raises(sl.RuleError):
        sl.loads(f"!Rule: {rule}\nOO\nOO")
    assert sl.loads(f"!Rule: {rule}\nOO\nOO", rule="B2/S") == sl.Pattern(BLOCK, rule="B2/S")


def test_the_header_outranks_a_comment():
    assert sl.loads("#C Rule: HighLife\nx = 1, y = 1, rule = B2/S\no!").rule == "B2/S"
    with pytest.warns(sl.SparseLifeWarning, match="a second pattern"):
        assert sl.loads("x = 1, y = 1\no!\n#C Rule: HighLife\nx = 1, y = 1\no!").rule == "B3/S23"


@pytest.mark.parametrize(
    "text",
    [
        '{"rule": "B36/S23:T3,2", "generation": 7, "board": [[1,1,0],[1,1,0]]}',
        '{"board": ["##.", "##."], "generation": 7, "rule": "HighLife", "edges": "wrap"}',
        "rule = 'B36/S23'\nwrap = True\ngeneration = 7\n[[1,1,0],[1,1,0]]",
        "# Rule: B36/S23:T3,2\n# Generation: 7\n1,1,0\n1,1,0",
        'Rule,"B36/S23:T3,2",\nGeneration,7,\n1,1,0\n1,1,0',
        "!Rule: B36/S23:T3,2\n!Generation: 7\n!Position: -1,-1\nOO\nOO",
        "#CXRLE Pos=-1,-1 Gen=7\nx = 2, y = 2, rule = B36/S23:T3,2\n2o$2o!",
        "#Life 1.06\n#R B36/S23:T3,2\n#D Generation: 7\n-1 -1\n0 -1\n-1 0\n0 0",
        "# Rule: B36/S23:T3,2\ngeneration,x,y\n7,-1,-1\n7,0,-1\n7,-1,0\n7,0,0",
        "P1\n# Rule: B36/S23:T3,2\n# Generation: 7\n3 2\n110 110",
    ],
)
def test_a_board_with_its_rule_edges_and_generation(text):
    board, rule, generation, *_ = formats.read_board(text)
    assert (board.rows, str(rule), generation) == (["110", "110"], "B36/S23:T3,2", 7)
    assert formats.read_board(text, has_rule=True)[:2] == (board, rule)
    pattern = sl.loads(text)
    assert (pattern.rule, pattern.generation) == (str(rule), 7)
    assert set(pattern) == {(x - 1, y - 1) for x, y in BLOCK}


def test_a_file_that_overflows_its_own_grid_is_clipped_but_another_grid_must_hold_it():
    text = "x = 5, y = 1, rule = B3/S23:T3,3\n5o!"
    with pytest.warns(sl.SparseLifeWarning, match="2 cells outside the grid"):
        assert set(sl.loads(text)) == {(-1, -1), (0, -1), (1, -1)}
    assert set(sl.loads(text, rule="Life:T5,5")) == {(x, 0) for x in range(-2, 3)}
    with pytest.raises(sl.RuleError, match="reaches outside"):
        sl.loads(text, rule="Life:T4,4")


@pytest.mark.parametrize(("shift", "canonical"), [("+20", ""), ("-40", ""), ("+2", "+1")])
def test_a_klein_bottle_shifted_by_its_whole_size_has_no_shift(shift, canonical):
    assert sl.loads(f"#R Life:K20*{shift},20\no!").rule == f"B3/S23:K20*{canonical},20"


@pytest.mark.parametrize("format", ["cells", "mc"])
def test_an_author_survives_a_conversion(format):
    text = "#N Dot\n#O A. Person\n#C a note\nx = 1, y = 1, rule = B3/S23\no!\n"
    assert sl.dumps(sl.loads(sl.dumps(sl.loads(text), format=format))) == text


def test_tags_without_a_space_and_lost_line_breaks():
    pattern = sl.loads("#NDot\n#OAnn\n#Cline one\n#Created by hand\no!")
    assert (pattern.name, pattern.comments) == (
        "Dot",
        ("Author: Ann", "line one", "Created by hand"),
    )
    pattern = sl.loads("#N Walker #O Ann #C note x = 3, y = 3 bo$2bo$3o!")
    assert (pattern.name, pattern.comments) == ("Walker", ("Author: Ann", "note"))


@pytest.mark.parametrize(
    "command", ["run replicator -g 4", "run glider --json", "info glider", "analyze glider"]
)
def test_our_own_summary_is_no_pattern(cli, command):
    with pytest.raises(sl.FormatError, match="use -o -"):
        sl.loads(cli(*command.split()).out)


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ("#N a\n#C b\nx = 1, y = 1\no! c", []),
        ('{"rule": "B2/S", "generation": 3, "board": [[0,1],[1,1]]}', []),
        ("# Rule: B2/S\n0,1\n1,1", []),
        ("x = 1, y = 1\no!\n" * 2, ["a second pattern after the closing !"]),
        ("Look\nx = 1, y = 1\no!", ["the text 'Look'"]),
        ("#CXRLE Zoom=3\no!", ["the key 'Zoom'"]),
        ("x = 2, y = 1, rule = Life:T1,1\n2o!", ["1 cell outside the grid of B3/S23:T1,1"]),
        ('{"title": "a", "board": [[0,1],[1,1]]}', ["the key 'title'"]),
        ('{"grid": [[0,1],[1,1]]}', ["the key 'grid'"]),
        ("[[0,1], // top\n[1,1]]", ["the comments in the literal"]),
        ('["#.#", "##."]', []),
        ("1 2 # nose\n3 4", ["the comments beside the cells"]),
        ("x = 1, y = 1, h = 4, rule = Life, v = 2\no!", ["the key 'h'", "the key 'v'"]),
        ("P1\n# by Ann\n3 1\n010", ["the text in the image"]),
        ("P1\n# Rule: Life\n3 1\n010", []),
        ("board = [[0,1],[1,1]]", ["the text around the literal"]),
        ("Look\n```\no!\n```", ["the text around the code block"]),
        ("id,x,y\n7,2,3", ["the column 'id'"]),
        ("Mine\n0,1\n1,1", ["the title row 'Mine'"]),
    ],
)
def test_what_overwriting_would_lose(tmp_path, text, lost):
    (tmp_path / "file").write_text(text)
    assert formats.unread(tmp_path / "file") == lost


def test_a_plain_file_needs_no_reader_of_home_made_files():
    script = """
import sys, sparselife as sl
for format in ("rle", "mc"):
    assert sl.loads(sl.dumps(sl.named("glider"), format=format).encode()).population == 5
assert "sparselife.formats.homemade" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
