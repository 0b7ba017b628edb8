"""Files with more than two states: Golly's cases, round trips, and ours read by Golly."""

import re

import pytest

import sparselife as sl
from sparselife.formats.macrocell import writing
from tests.golly import algorithm_for
from tests.states import CASES, canonical_rule, end_of, start_of, state_soup

HISTORY = "x = 7, y = 1, rule = LifeHistory\nABCDE.F!"


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_gollys_cases(case, either_path):
    start = sl.loads(case["rle"])
    assert (start.rule, start.states) == (canonical_rule(case), start_of(case))
    if "macrocell" in case:
        end = sl.loads(case["macrocell"])
        assert (end.rule, end.states) == (canonical_rule(case), end_of(case))


@pytest.mark.filterwarnings("ignore:Golly misplaces")
@pytest.mark.parametrize("format", ["rle", "mc"])
@pytest.mark.parametrize(
    ("states", "rule"),
    [
        ({}, "/2/3"),
        ({(0, 0): 1}, "LifeHistory"),
        ({(5, -5): 4}, "LifeHistory"),
        ({(0, 0): 2, (10**30, 1): 200, (-(10**30), 1): 1, (3, 2**40): 3}, "/2/256"),
        ({(x, 0): 1 + x // 170 for x in range(900)}, "/2/9"),
        (state_soup(70, 40, 256, corner=(-9, -33)), "/2/256"),
        (state_soup(40, 70, 25), "345/2/25"),
        *[
            (state_soup(10, 10, 7, corner=(-5, -5)), f"LifeHistory:{grid}")
            for grid in ("P10,10", "T10+1,10", "T0,10", "K10*,10", "C10,10", "S10")
        ],
    ],
)
def test_round_trips(states, rule, format, either_path, monkeypatch):
    monkeypatch.setattr(writing, "STATES_AT_ONCE", 5)
    text = sl.dumps(sl.Pattern(states, rule=rule, generation=7), format=format)
    again = sl.loads(text)
    assert (again.states, again.rule, again.generation) == (states, rule, 7)
    assert "*$" not in text
    assert format == "mc" or not re.search(r"(?m)[p-y]$|^[^#x].{70}", text.split("\n", 2)[2])


def test_both_paths_write_the_same_rle(monkeypatch, use_arrays):
    pattern = sl.Pattern(state_soup(50, 30, 60), rule="/2/60")
    plain = sl.dumps(pattern)
    use_arrays(monkeypatch)
    assert sl.dumps(pattern) == plain


@pytest.mark.parametrize("name", ["ours.rle", "ours.mc"])
@pytest.mark.parametrize(
    ("rule", "count"),
    [("345/2/4", 4), ("/2/3", 2), ("23/3/256:T70,40", 256), ("LifeHistory", 7)],
)
def test_golly_runs_our_files_to_the_same_cells(golly, name, rule, count, either_path):
    start = sl.Pattern(state_soup(70, 40, count, corner=(-35, -20)), rule=rule)
    start.save(golly.folder / name)
    golly.run(*algorithm_for(rule), "-m", 2, "-o", golly.folder / "out.mc", golly.folder / name)
    assert sl.load(golly.folder / "out.mc") == start.advance(2, engine="counter")


@pytest.mark.parametrize("format", ["rle", "mc"])
def test_marks_are_kept_and_life_gives_the_live_cells(format, either_path):
    text = sl.dumps(sl.loads(HISTORY), format=format)
    assert sl.loads(text).states == {(x, 0): min(x + 1, 6) for x in (0, 1, 2, 3, 4, 6)}
    assert sl.loads(text, rule="Life") == sl.Pattern([(0, 0), (2, 0), (4, 0)])
    text = sl.dumps(sl.loads("x = 3, y = 1, rule = LifeSuper\nABpA!"), format=format)
    assert sl.loads(text).states == {(0, 0): 1, (1, 0): 2, (2, 0): 25}
    assert sl.loads(text, rule="Life") == sl.Pattern([(0, 0), (2, 0)])


@pytest.mark.parametrize(
    "text",
    [
        "x = 4, y = 2, rule = /2/30\no.2pB$bC!",
        "x = 4, y = 2, rule = /2/30\nA.2p\nB$.C!",
        "x = 4, y = 2, rule = /2/30 A.2pB $.C!",
        "Look:\n```\nx = 4, y = 2, rule = B2/S/C30\r\nA.2pB$.C!\n```",
    ],
)
def test_bodies_as_people_paste_them(text):
    assert sl.loads(text).states == {(0, 0): 1, (2, 0): 26, (3, 0): 26, (1, 1): 3}


@pytest.mark.parametrize(
    "text",
    [
        "#Life 1.06\n#R /2/3\n0 0\n",
        "[M2]\n#R /2/3\n$$$$$$$*$\n4 0 1 0 0\n",
        "#R /2/3\nx = 1, y = 1\no!",
    ],
)
def test_live_cells_alone_are_in_state_one(text, either_path):
    assert sl.loads(text) == sl.Pattern({(0, 0): 1}, rule="/2/3")


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("x = 2, y = 1, rule = /2/3\nAC!", 3),
        ("x = 2, y = 1, rule = /2/256\nyOyP!", 256),
        ("[M2]\n#R /2/3\n1 0 1 2 3\n2 1 0 0 0\n", 3),
        ("[M2]\n#R /2/9\n1 0 1 2 3\n#R /2/3\n2 1 0 0 0\n", 3),
    ],
)
def test_a_state_that_the_rule_lacks_is_refused(text, state, either_path):
    with pytest.raises(sl.FormatError, match=f"no state {state}"):
        sl.loads(text)


@pytest.mark.parametrize("format", ["cells", "life106", "csv"])
def test_other_formats_refuse_states(format, tmp_path):
    with pytest.raises(sl.RuleError, match="can't hold the states of LifeHistory: write rle or mc"):
        sl.loads(HISTORY).save(tmp_path / "file", format=format)
    assert not list(tmp_path.iterdir())
