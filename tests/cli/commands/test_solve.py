"""`predecessor` and `find-periodic`."""

import json
from pathlib import Path

import pytest

import sparselife as sl

HOOK = "2o$obo$2bo!"


def test_a_predecessor_is_saved_and_runs_forwards(cli):
    outcome = cli("predecessor", "3o!", "-g", 2, "--margin", 1, "-o", "before.rle", "--json")
    found, facts = sl.load("before.rle"), json.loads(outcome.out)
    assert found.advance(2) == sl.loads("3o!")
    assert sl.loads(facts["pattern"]["rle"]) == found
    assert (facts["found"], facts["box"]) == (True, {"x": -1, "y": -1, "width": 5, "height": 3})


def test_a_proof_states_its_bounds_and_writes_nothing(cli):
    proof = (
        "none: under B3/S23, nothing within 3 x 1 at (0, 0) "
        "becomes exactly this pattern in 1 generation\n"
    )
    question = "predecessor", "3o!", "--margin", 0
    Path("before.rle").write_text("o!")
    assert cli(*question, "-o", "before.rle") == (0, proof, "")
    assert Path("before.rle").read_text() == "o!"
    assert cli(*question, "-o", "-") == (0, "", proof)
    facts = json.loads(cli(*question, "--json").out)
    assert (facts["found"], facts["pattern"]) == (False, None)


def test_orphans(cli):
    assert cli("predecessor", "o!", "--orphan").out.startswith("no orphan")
    barren = "predecessor", "o!", "--orphan", "--rule", "B/S"
    assert cli(*barren).out.startswith("orphan: under B/S, nothing leads to the cells within 1 x 1")
    assert json.loads(cli(*barren, "--json").out)["orphan"] is True


def test_a_ship_goes_the_way_that_is_asked(cli):
    ship = sl.loads(cli("find-periodic", 4, "--period", 4, "--move", "-1,1", "-o", "-").out)
    assert set(ship.advance(4)) == set(ship.shift(-1, 1))
    assert ship.population == 5


def test_an_eater_is_completed_around_its_hook(cli):
    question = "find-periodic", "5x4", "--around", HOOK, "--at", "1,0", "--max-population"
    assert sl.loads(cli(*question, 7, "-o", "-").out) == sl.loads("b2o$bobo$3bo$3b2o!")
    assert cli(*question, 6).out == (
        "none: under B3/S23, nothing whose phases all fit 5 x 4 at (0, 0) has period 1 "
        "and at most 6 cells and the given cells in 3 x 3 at (1, 0)\n"
    )


def test_the_dead_cells_within_a_given_pattern_stay_dead(cli):
    assert cli("find-periodic", 2, "--around", "o$bo!").out.startswith("none")


@pytest.mark.parametrize(
    "question",
    [("predecessor", "glider"), ("predecessor", "glider", "--orphan"), ("find-periodic", 3)],
)
def test_a_time_limit_is_no_proof(cli, question):
    outcome = cli(*question, "--timeout", 0, "--json")
    assert (outcome.status, outcome.out, "still open" in outcome.err) == (1, "", True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("predecessor glider --orphan -g 2", "answers yes or no"),
        ("predecessor glider --json -o -", "give -o a file"),
        ("predecessor glider --margin 1e9", "too large"),
        ("find-periodic 1e9", "too large"),
        ("find-periodic 4 --move 1", "two whole numbers"),
        ("find-periodic 4 --at 0,0", "--around, which is missing"),
        ("find-periodic 2 --around glider", "does not fit"),
        ("find-periodic 4 --around glider --at 2,0", "does not fit"),
        ("find-periodic 4 --rule /2/3", "two states"),
    ],
)
def test_refusals(cli, arguments, message):
    outcome = cli(*arguments.split())
    assert (outcome.status, message in outcome.err) == (2, True), outcome
