"""The player's reader of RLE and of rules, against the library's."""

import pytest

import sparselife as sl
from tests.strategies import grid_soup

GLIDER = sl.named("glider")
HEADER = "x = 3, y = 3, rule = "


@pytest.fixture
def check(call):
    def agrees(text, generations=4):
        first, last = map(sl.loads, call("open", GLIDER, text=text, generations=generations))
        expected = sl.loads(text)
        assert (first, first.generation) == (expected, expected.generation)
        assert (first.name, first.comments) == (expected.name, expected.comments)
        assert last == expected.advance(generations, engine="counter")

    return agrees


@pytest.mark.parametrize(
    "text",
    [
        "bo$2bo$3o!",
        "x = 3, y = 3\nbo$2bo$3o$2!",
        "#N A name\r\n#C Stop!\r\nx=3,y=3\r\nbo$2b\r\no$3o!\r\nThe end",
        "x = 3, y = 3, rule = B36/S23 bo$2bo$3o!",
        "#CXRLE Pos=-5,100000000000000000000 Gen=12\nx = 0, y = 0\n12o3$\n#C inside\n.A.A!",
        "#P -1 -2\n#r 23/36\n3o!",
        "x = 0, y = 0, rule = B3/S23:T8,6\n3o!",
        "x = 3, y = 1, rule = B3/S23:T0,6\n3o!",
        "x = 9, y = 1, rule = B3/S23:T8,6\n3o!",
        "x = 6, y = 2, rule = LifeHistory\nABCDEF$3A!",
        "x = 5, y = 2\n2ob2y$\nxbz!",
        "x = 3, y = 1, h = -1, v = -1\n3o!",
        "x = 0, y = 0\n!",
    ],
)
def test_files_as_people_have_them(check, text):
    check(text)


def test_rules_in_their_usual_spellings(check):
    rules = "b36s23 23/36 S23/B36 HighLife B2-a/S12 B2ce3-jr4iz/S1e2-kn5aq6-i7c8 B2/S34H B13/S012V"
    rules += " /2/3 StarWars wireworld B02/S3:T9,8"
    for seed, rule in enumerate(rules.split()):
        body = sl.dumps(sl.Pattern(grid_soup(8, 8, seed))).splitlines()[-1]
        check(f"x = 8, y = 8, rule = {rule}\n{body}")


def test_grids_in_their_usual_spellings(check):
    body = sl.dumps(sl.Pattern(grid_soup(8, 8, 1))).splitlines()[-1]
    for grid in [
        "p8",
        "T8",
        "T8+11,8",
        "T8,8-3",
        "K8,8",
        "K8*,8",
        "K8,8*+1",
        "C8",
        "S8",
        "T8,0",
        "T0,0",
    ]:
        check(f"x = 8, y = 8, rule = B3/S234:{grid}\n{body}")


def test_control_characters_do_not_reach_a_saved_file(call):
    first, _ = call("open", GLIDER, text="#C a\0b\n3o!\x1a", generations=0)
    assert sl.loads(first).comments == ("ab",)


def test_the_pages_own_rule_with_all_its_states(call):
    text = "x = 9, y = 1, rule = 2/2/256\nAXpAyO.2A!"
    pattern = sl.loads(text)
    found = call("open", pattern, text=text, generations=3)
    assert list(map(sl.loads, found)) == [pattern, pattern.advance(3)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not RLE"),
        ("!Name: glider\n.O.\n..O\nOOO", "not RLE"),
        ("[M2]\n$$..*$\n4 0 0 0 1", "not RLE"),
        ("x = 3, y = 3\nbo$2bo$3", "cut short"),
        ("x = 3, y = 3\nbo$2b?$3o!", '"?", which is no run'),
        ("x = 3, y = 3\n0o!", '"0o", which is no run'),
        ("x = 1, y = 1\no!\nx = 1, y = 1\no!", "several patterns"),
        ("99999999999o!", "at most 1,000,000 cells"),
        (f"{10**200}bo!", "too far"),
        (f"{HEADER}B3/S23\nAB!", "no state 2"),
        (f"{HEADER}B3/S23:T4,4\n9o!", "outside the grid"),
        (f"{HEADER}B3/S23:K5*+1,4\no!", "The grid K5"),
        (f"{HEADER}B03/S23\no!", "fills empty space"),
        *[
            (f"{HEADER}{rule}\no!", "can't run the rule")
            for rule in ["B9/S", "B1k/S", "B2-/S", "B2a/SH", "/2/257", "Langtons-Loops", "valueOf"]
        ],
    ],
)
def test_what_cannot_be_read_or_run_is_refused_with_its_cause(call, text, cause):
    assert cause in call("open", GLIDER, text=text, generations=0)["refusal"]
