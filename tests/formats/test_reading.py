"""Each format as people write, save and paste it; and what must be refused."""

import codecs
import gzip
import re
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.formats import apgcode
from tests.formats.test_cases import CASES, EXPECTED
from tests.strategies import clusters

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
RLE = "#C café\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n"
CLEAN = {
    "rle": RLE,
    "bare body": "bo$2bo$3o!\n",
    "cells": "!Name: café\n.O\n..O\nOOO\n",
    "life105": "#Life 1.05\n#D café\n#N\n#P 0 0\n.*\n..*\n***\n",
    "life106": "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "mc": "[M2]\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "csv": "0,1,0\n0,0,1\n1,1,1\n",
    "json": "[[0, 1, 0],\n [0, 0, 1],\n [1, 1, 1]]\n",
}
RESAVED = {
    "as it is": lambda text: text,
    "no last newline": str.rstrip,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "CR CR LF": lambda text: text.replace("\n", "\r\r\n"),
    "mixed line ends": lambda text: text.replace("\n", "\r", 1),
    "Ctrl-Z": lambda text: text + "\x1a",
    "blank lines around": lambda text: f"\n\n{text}\n \n",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "indented": lambda text: re.sub(r"(?m)^", "    ", text),
    "no-break spaces": lambda text: re.sub(r"(?m)^| ", "\xa0", text),
    "Latin-1": lambda text: text.encode("latin-1"),
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "gzip": lambda text: gzip.compress(text.encode("utf-16"), mtime=0),
    "Markdown": lambda text: f"# Look\n\nI found this!\n```rle\n{text}```\nNot bad, no?\n",
    "chat": lambda text: f"Wow! ```{text.strip()}``` no bobbing",
    "inline code": lambda text: f"`{text.strip()}`",
    "forum": lambda text: f"Look: [CODE]{text.strip()}[/CODE] no bobbing",
    "quoted": lambda text: re.sub(r"(?m)^", "> ", text),
}


@pytest.mark.parametrize("change", RESAVED)
@pytest.mark.parametrize("format", CLEAN)
def test_resaved_files(format, change):
    assert sl.loads(RESAVED[change](CLEAN[format])) == sl.Pattern(GLIDER)


ENCODINGS = ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "latin-1"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("format", ["rle", "cells", "mc"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_comments_survive_every_encoding(encoding, format, pack):
    comment = "café ½ Åsa" if encoding == "latin-1" else "café ☃ 生命 🙂"
    text = sl.dumps(sl.Pattern(GLIDER, name="Gödel", comments=[comment]), format=format)
    mark = "\ufeff" if encoding.endswith(("le", "be")) else ""
    pattern = sl.loads(pack((mark + text).encode(encoding)))
    assert (set(pattern), pattern.name, pattern.comments) == (GLIDER, "Gödel", (comment,))


def test_bytes_that_are_not_even_windows_1252_are_latin_1():
    data = b"#C \x93a\x94 \x81\xcf\xf0\xe8\xe2\xe5\xf2\no!"
    for mark in (b"", codecs.BOM_UTF8):
        assert sl.loads(mark + data).comments == ("\x93a\x94 \x81Ïðèâåò",)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("x = 3, y = 3, rule = B36 / S23\nbo$2bo$3o!", "B36/S23"),
        ("x = 3, y = 3, Rule = Day & Night bo$2bo$3o!", "B3678/S34678"),
        ("x = 3, y = 3, rule = Life without Death b o$2 bo$3o !", "B3/S012345678"),
        ("x = 3, y = 3,\nrule = B36/S23\nbo$2bo$3o!", "B36/S23"),
        ("x = 3, y = 3 bo$2bo$3o!", "B3/S23"),
        ("x = 3, y = 3, rule =\nbo$2bo$3o5!", "B3/S23"),
        ("#r nonsense\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!", "B36/S23"),
        ("#R B36/S23\nbo$2bo$3o!", "B36/S23"),
        ("#Rotor of a gun\nbo$2bo$\n#C stop! 2o$\n3z!", "B3/S23"),
        ("#C a\n#CXRLE Pos=-1,-1\nx = 4, y = 4\n$2bo$3bo$b03o!", "B3/S23"),
        ("#Life 1.05\n#R B36/S23\n#N a name\n#P\n.O\n\n..O\n#P 0 2\n***", "B36/S23"),
        ("#P 1 0\n*\n.*\n#P 0 2\n***", "B3/S23"),
        ("# a comment\n. O .\n. . O\nO O O", "B3/S23"),
        (".o\n..o\nooo\n!below the rows", "B3/S23"),
        ("#N Walker #C note x = 3, y = 3 bo$2bo$3o!", "B3/S23"),
        ("#C a note x = 3, y = 3, rule = B36/S23 bo$2bo$ 3o!", "B36/S23"),
        ("#C a note x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!", "B36/S23"),
        ("#C unlike x = 1, y = 1 o!\nbo$2bo$3o!", "B3/S23"),
        ("#CXRLE Zoom=4 Pos = 0, 0 Gen=0 Theme=dark\nbo$2bo$3o!", "B3/S23"),
        ("x = 3, y = 3\nbo$2bo$3o", "B3/S23"),
        ("x = 4, y = 4\nbo$2bo$3ob$4b", "B3/S23"),
        ("xq4_456", "B3/S23"),
        ("x = -3, y = -3\nbo$2bo$3o!", "B3/S23"),
        ("x = 3, y = 3, h = -1, v = 2, rule = B36/S23\nbo$2bo$3o!", "B36/S23"),
        ("x = 3, y = 3, rule = B36/S23, h = -1, v = 2\nbo$2bo$3o!", "B36/S23"),
        ("Hi!\nBob wrote: x=3,y=3,rule=B36/S23\nbo$2bo$3o!", "B36/S23"),
        ("```x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!```", "B36/S23"),
        ("```bo\n$2bo$3o!\n```", "B3/S23"),
        ("```sh\nls -l\n```\nthen\n~~~ text\nbo$2bo$3o!\n~~~", "B3/S23"),
    ],
)
def test_spellings_of_a_glider(text, rule, either_path):
    assert sl.loads(text) == sl.Pattern(GLIDER, rule=rule)


def test_notes_are_kept_from_everywhere_in_an_rle():
    pattern = sl.loads("#N Dot\n#O Ann\n#free\nx = 1, y = 1\n#C inside\no! after\n#CXRLE Gen=4\n")
    assert (pattern.name, pattern.generation) == ("Dot", 0)
    assert pattern.comments == ("Author: Ann", "free", "inside", "after", "CXRLE Gen=4")


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("x = 4, y = 1, rule = LifeSuper\nBpAXC!", {(0, 0): 2, (1, 0): 25, (2, 0): 24, (3, 0): 3}),
        ("x = 2, y = 1, rule = Life History\nFA!", {(0, 0): 6, (1, 0): 1}),
        (
            "[M2]\n#R LifeHistory\n1 1 2 6 3\n2 0 0 0 1",
            {(0, 1): 1, (1, 1): 2, (0, 2): 6, (1, 2): 3},
        ),
    ],
)
def test_states_are_kept(text, states, either_path):
    assert sl.loads(text).states == states


def test_a_second_pattern_after_the_end_is_skipped(either_path):
    with pytest.warns(sl.SparseLifeWarning, match="a second pattern after the closing !"):
        assert set(sl.loads("o!\n2o$2o!")) == {(0, 0)}


@pytest.mark.parametrize(
    ("data", "cause", "line", "column"),
    [
        ("x = 3, y = 3\nbo$\n#C k\n 2b k$3o!", "unknown letter 'k'", 4, 5),
        ("```\nx = 3, y = 3\nbo$2bé!\n```", "unknown letter 'é'", 3, 6),
        ("x = 3, y = 3\nbo$0bo!", "not 0", 2, 4),
        ("x = 3, y = 3\n2oB!", "no state 2", 2, 3),
        ("x = 3, y = 3, rule = LifeHistory\nAH!", "no state 8", 2, 2),
        ("x = 3, y = 3, rule = LifeSuper\nBpB!", "no state 26", 2, 2),
        ("x = 3, y = 3, rul = B36/S23\no!", "a header reads like", 1, 1),
        ("x = 3, y = three\no!", "a header reads like", 1, 1),
        ("#CXRLE Pos=1.5,2\no!", "Pos is two integers", 1, None),
        ("#CXRLE Gen=-1\no!", "whole number", 1, None),
        ("!c\n.O.\n.X.\n", "not 'X'", 3, 2),
        (".O.\n3O\n", "not '3'", 2, 1),
        ("O. O\nOOOO\n", "not ' '", 1, 3),
        (" O.\nOOO\n", "not ' '", 1, 1),
        ("!\n2.O\n3.k\n", "not 'k'", 3, 3),
        ("#Life 1.05\n#P 1\n*", "two integers", 2, None),
        ("#Life 1.05\n#P 1 1\n*x", "not 'x'", 3, None),
        ("#Life 1.06\n#D c\n1 2 3", "two integers", 3, None),
        ("[M2]\n*$\n5 1 0 0 0", "has level 3, not 4", 3, None),
        ("[M2]\n*$\n4 0 0 0 1\n**$", "cut short", None, None),
        ("[M2]\n*$\n4 1 0 0", "five numbers", 3, None),
        ("[M2]\n.........*$", "8 rows of 8", 2, None),
        ("[M2]\n$$$$$$$$*$", "8 rows of 8", 2, None),
        ("[M2]\n1 0 2 0 0", "no state 2", 2, None),
        ("[M2]\n0 0 0 0 0", "1 or more", 2, None),
        ("Dear Bob, good to know!", "no known format", 1, 1),
        ("#C nothing else", "only comments", None, None),
        ("xs4_3", "has 2 cells.*cut short", None, None),
        ("xs1_1\nxs4_33", "a second apgcode", 2, None),
        ("x = 3, y = 3\nbo$2bo$", "cut short", None, None),
        ("x = 3, y = 3\nbo$2bo", "cut short", None, None),
        ("x = 5, y = 1\n3o", "cut short", None, None),
        ("x = 3, y = 3\n2o$2o$30!", "cut short, or its 0 is an o", 2, 9),
        ("```\nO\n```\nor\n```\nOO\n```", "a second pattern", 5, None),
        ("```\nO\n```\nx = 2, y = 1\n2o!", "a second pattern", 4, None),
        ("2o$2o!\nx = 1, y = 1\no!", "a second pattern", 2, None),
        ("3o!\nx = 1, y = 1\no!", "a second pattern", 2, None),
        ("!Name: a\nOO\nOO\n!Name: b\nOOO", "stands between rows", 4, None),
        ("#Life 1.06\n0 0\n#Life 1.06\n1 1", "a second pattern", 3, None),
        ("#Life 1.05\n**\n#Life 1.05\n.*", "a second pattern", 3, None),
        ("#C Rule: B2/S\n#C Rule: HighLife\no!", "names two rules", None, None),
        ("x = 3, y = 3\nbo$2bo$3!", "cut short", None, None),
        ("x = 3, y = 3\nbo$2bo$3o\nbob", "goes beyond the header", None, None),
        ("#Life 1.06\n0 0\n#N other\n1 1", "a second pattern", 3, None),
        ("#Life 1.06\n0 0\n#D Generation 1\n1 1", "a second pattern", 3, None),
        ("xs4_33y", "cut short", None, None),
        ('{"cells": []}', "list of rows", 1, 1),
        (RLE.encode("utf-16-le"), "byte-order mark", None, None),
        (RLE.encode("utf-16")[:-1], "cut short", None, None),
        (gzip.compress(RLE.encode(), mtime=0)[:-8] + bytes(8), "gzip data is damaged", None, None),
    ],
)
def test_refusals_say_what_and_where(data, cause, line, column):
    with pytest.raises(sl.FormatError, match=cause) as refusal:
        sl.loads(data)
    assert (refusal.value.line, refusal.value.column) == (line, column)


@pytest.mark.parametrize(
    "rule", ["B3/S23 :X9", "Life on Mars", "Life two", "B3/S23 9", "LifeInvestigator"]
)
def test_part_of_a_bad_rule_is_not_taken_for_the_rule(rule):
    with pytest.raises(sl.RuleError):
        sl.loads(f"x = 1, y = 1, rule = {rule}\no!")


def test_macrocell_frames_are_skipped():
    text = "[M2]\n#FRAMES 1 0 1 0\n*$\n4 1 0 0 0\n#FRAME 0 2\n4 0 0 0 1\n"
    assert (set(sl.loads(text)), sl.loads(text).comments) == ({(0, 1)}, ())


def test_macrocell_nodes_that_are_empty_or_equal():
    pattern = sl.loads("[M2]\n$\n*$\n*$\n4 1 0 0 2\n4 3 0 0 0\n5 4 0 0 5\n6 6 0 0 0\n7 0 0 0 7")
    assert (set(pattern), pattern.bounds) == ({(8, 9), (16, 17)}, (8, 9, 9, 9))


def test_loads_is_not_for_paths():
    with pytest.raises(TypeError, match="use load"):
        sl.loads(CASES / "rle_crlf.rle")


@pytest.mark.parametrize(
    ("gap", "code"),
    [(1, "101"), (2, "1w1"), (3, "1x1"), (4, "1y01"), (39, "1yz1"), (40, "1yz01"), (43, "1yzy01")],
)
def test_apgcode_gaps(gap, code):
    assert apgcode.encode({(5, 5), (6 + gap, 5)}) == code
    assert apgcode.decode(f"xs2_{code}") == {(0, 0), (gap + 1, 0)}


@given(clusters())
def test_apgcodes_round_trip(cells):
    left, top, _, _ = sl.Pattern(cells).bounds or (0, 0, 0, 0)
    assert apgcode.decode(f"xp2_{apgcode.encode(cells)}") == {(x - left, y - top) for x, y in cells}


SAMPLES = [(CASES / name).read_bytes() for name in EXPECTED] + [t.encode() for t in CLEAN.values()]
SPLINTERS = [
    *(bytes([byte]) for byte in b'\n\r\t #!$.*,;:=-"[]()`019bopAFOxyz\xa0\xff'),
    *(b"9" * 20, b"9" * 200, b"#P ", b"#R ", b"#G ", b"x=1", b"History", b":T3", b"[code]"),
    *(character.encode() for character in "²٣\u2003\u0131"),
]


@settings(max_examples=10 * settings.default.max_examples)
@given(st.sampled_from(SAMPLES), st.randoms(use_true_random=True))
def test_a_mutated_file_is_a_pattern_or_a_refusal(either_path, sample, chance):
    data = bytearray(sample)
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(data))
        data[start : start + chance.choice([0, 0, 1, 1, 5, 99])] = chance.choice([b"", *SPLINTERS])
    try:
        with warnings.catch_warnings(action="ignore", category=sl.SparseLifeWarning):
            pattern = sl.loads(data)
    except sl.SparseLifeError:
        return
    assert sl.loads(sl.dumps(pattern, format="mc")) == pattern


@pytest.mark.parametrize(
    ("text", "rule", "corner"),
    [
        ("#C hi\n#Life 1.06\n0 0\n0 1\n1 0\n1 1", "B3/S23", (0, 0)),
        ("#C hi\n#Life 1.05\n#R 23/36\n**\n**", "B36/S23", (0, 0)),
        ("#C hi\n[M2]\n#R B36/S23\n**$**$\n4 0 0 0 1", "B36/S23", (0, 1)),
        ("#R 23/36\n**\n**", "B36/S23", (0, 0)),
        ("x = 2, y = 2\n#r 23/36\n2o$2o!", "B36/S23", (0, 0)),
        ("x = 2, y = 2, rule = B2/S\n#r 23/36\n#CXRLE Pos=5,6\n2o$2o!", "B2/S", (5, 6)),
        ("x = 2, y = 2\n#C see ?a=b!\n2o$2o!", "B3/S23", (0, 0)),
        ("[[1 1]\n [1 1]]", "B3/S23", (0, 0)),
    ],
)
def test_lines_out_of_their_usual_place(text, rule, corner):
    assert sl.loads(text) == sl.named("block").replace(rule=rule).shift(*corner)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2 2\n11\n11", "skipped the title row '2 2'"),
        (",0,1\n0,1,1\n1,1,1", "labels in the first column"),
        ('"V1" "V2"\n"1" 1 1\n"2" 1 1', "labels in the first column"),
    ],
)
def test_what_may_be_lost_is_named(text, message):
    with pytest.warns(sl.SparseLifeWarning, match=message):
        assert sl.loads(text) == sl.named("block")


def test_a_spreadsheet_overflow_is_a_bad_cell_and_no_comment():
    with pytest.raises(sl.FormatError, match=r"line 1.*a cell is 0 or 1"):
        sl.loads("######,1\n1,1\n0,1")


def test_a_file_name_given_to_loads_points_to_load():
    with pytest.raises(sl.FormatError, match="use load"):
        sl.loads("patterns/glider.rle")
