"""MCell files. Golly's own are in test_collections."""

import pytest

import sparselife as sl
from tests.golly import algorithm_for

BRAIN = "#MCell 4.00\n#GAME Generations\n#RULE /2/3\n"
WIREWORLD = "#RULE 1" + ",0" * 12 + ",2" * 9 + ",0" + ",3" * 9 + ",\n#RULE 0,3,1,1" + ",3" * 6


@pytest.mark.parametrize(
    "text",
    [
        BRAIN + "#L AB$.A",
        BRAIN + "#BOARD 10x8\n#L AB$.A",
        BRAIN + "#WRAP 1\n#BOARD 11x9\n#L ABA$.A$A",
        BRAIN + "#BOARD 10x8\n#WRAP 1\n#L 2$3.AB$4.A9.2$",
        BRAIN + "#WRAP 1\n#L AB\n#L 12.A",
        BRAIN.replace("/3", "/250") + "#L XaAbBjA2aC",
        "#MCell 4.00\n#GAME Life\n#RULE 23/36\n#CCOLORS 9\n#L ABCA",
        "#MCell 4.00\n#BOARD 10x8\n#WRAP 0\n#L 3A",
    ],
)
def test_cells_and_grid_are_gollys(golly, text, either_path):
    path, result = golly.folder / "file.mcl", golly.folder / "result.mc"
    path.write_text(text + "\n")
    golly.run(*algorithm_for("/2/3" if "Generations" in text else ""), "-m", 0, "-o", result, path)
    assert sl.load(path) == sl.load(result)


def test_wireworld_is_known_by_its_table():
    pattern = sl.loads(f"#MCell 4.20\r\n#GAME Rules table\r\n{WIREWORLD}\r\n#D A wire\r\n#L BAC")
    assert pattern == sl.loads("x = 3, y = 1, rule = WireWorld\nBAC!")
    assert pattern.comments == ("A wire",)


def test_another_rule_opens_any_family():
    text = "#MCell 4.00\n#GAME Cyclic CA\n#RULE R1/T3/C3/NM\n#L AB"
    assert sl.loads(text, rule="/2/3").states == {(0, 0): 1, (1, 0): 2}
    with pytest.raises(sl.RuleError, match="family of rules 'Cyclic CA' is not supported"):
        sl.loads(text)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("#L AC", "line 4, column 5: the rule has no state 3"),
        ("#L Ao", "line 4, column 5: 'o' is no state"),
        ("#L Ab.", "line 4, column 5: 'b' is no state"),
        ("#L A$12", "line 4, column 7: .*cut short"),
        ("#L A$\nAB", "line 5: a line opens with a key"),
        ("#BOARD large\n#L A", "a board reads like"),
        ("#DIV #SYSTEM,act=1#NOISE,act=1,cycl=1,cell=3,stt=1\n#L A", "line 4: .*diversities"),
        (f"#L A\n{BRAIN}#L B", "line 5: a second pattern"),
    ],
)
def test_refusals(lines, cause):
    with pytest.raises(sl.FormatError, match=cause):
        sl.loads(BRAIN + lines)
