import json
from pathlib import Path

import pytest

import sparselife as sl

block, glider, gun = map(sl.named, ("block", "glider", "gosper-glider-gun"))


def test_matches_are_listed(cli):
    assert cli("find", "gosper-glider-gun", "block").out.splitlines() == [
        "found 2",
        "2 x 2 at (34, 2)",
        "2 x 2 at (0, 4)",
    ]
    assert json.loads(cli("find", "block", "glider", "--json").out) == {"count": 0, "matches": []}


def test_a_match_has_its_phase_and_orientation(cli):
    sl.named("loafer").advance(5).flip_horizontal().rotate(3).normalized().save("ship.rle")
    assert cli("find", "ship.rle", "loafer").out.endswith("(0, 0), phase 5, flipped, 3 turns\n")
    (match,) = json.loads(cli("find", "ship.rle", "loafer", "--json").out)["matches"]
    assert (match["phase"], match["orientation"]) == (5, {"flipped": True, "turns": 3})


def test_the_options_narrow_or_widen_the_search(cli):
    (glider | glider.rotate(1).shift(20, 0) | glider.advance(1).shift(0, 20)).save("three.rle")
    counts = [
        json.loads(cli("find", "three.rle", "glider", "--json", *flags).out)["count"]
        for flags in ([], ["--no-phases"], ["--no-phases", "--no-orientations"])
    ]
    assert counts == [3, 2, 1]
    assert cli("find", "block", "-", "--no-isolated", stdin="2o!").out.startswith("found 4\n")


def test_too_many_to_list_are_counted(cli):
    gun.advance(30 * 10**20).save("far.mc")
    found = json.loads(cli("find", "far.mc", "glider", "--limit", "2", "--json").out)
    assert (found["count"], len(found["matches"])) == (10**20, 2)


def test_replacing(cli):
    arguments = "find", "gosper-glider-gun", "block", "--replace", "tub"
    assert cli(*arguments, "-o", "new.rle").out.startswith("replaced 2\n")
    expected = gun.substitute(block, sl.named("tub"))
    assert sl.load("new.rle") == sl.loads(cli(*arguments).out) == expected != gun


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["block", "block", "-o", "new.rle"], "--replace, which is missing"),
        (["block", "block", "--replace", "tub", "--json"], "add -o FILE"),
        (["-", "-"], "only one pattern"),
        (["block", "-"], "is empty"),
    ],
)
def test_refusals(cli, arguments, cause):
    status, out, err = cli("find", *arguments, stdin="x = 0, y = 0\n!")
    assert (status, out, list(Path().iterdir())) == (2, "", [])
    assert cause in err
