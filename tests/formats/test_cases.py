"""Small files as people save and paste them, each with its cells or the cause of its refusal."""

import json
import re
import warnings
from pathlib import Path

import pytest

import sparselife as sl
from sparselife import formats

CASES = Path(__file__).parents[1] / "data" / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())
HOME_MADE = CASES.with_name("home-made")
SAMPLES = json.loads((HOME_MADE / "expected.json").read_text())


def test_every_case_has_an_expectation():
    assert {path.name for path in CASES.iterdir()} == {*EXPECTED, "expected.json"}
    assert {path.name for path in HOME_MADE.iterdir()} == {*SAMPLES, "expected.json"}


@pytest.mark.parametrize("name", [name for name in EXPECTED if "cells" in EXPECTED[name]])
def test_reads(name, either_path):
    expected = EXPECTED[name]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        pattern = sl.load(CASES / name)
    if pattern and not expected["absolute"]:
        pattern = pattern.shift(-pattern.bounds.x, -pattern.bounds.y)
    assert set(pattern) == set(map(tuple, expected["cells"]))
    assert (pattern.rule, pattern.generation) == (expected["rule"], expected["generation"])
    assert bool(caught) == expected["warns"]


@pytest.mark.parametrize("name", [name for name in EXPECTED if "states" in EXPECTED[name]])
def test_keeps_states(name, cli):
    cli("convert", CASES / name, "out.rle")
    pattern = sl.load("out.rle")
    assert pattern.states == {(x, y): state for x, y, state in EXPECTED[name]["states"]}
    assert pattern.rule == EXPECTED[name]["rule"]


@pytest.mark.parametrize("name", [name for name in EXPECTED if "steps" in EXPECTED[name]])
def test_runs(name, cli):
    live = set(sl.loads(cli("run", CASES / name, "-g", EXPECTED[name]["steps"], "-o", "-").out))
    left, top = map(min, zip(*live, strict=True))
    assert sorted([x - left, y - top] for x, y in live) == EXPECTED[name]["live_after"]


@pytest.mark.parametrize("name", [name for name in EXPECTED if "refuse" in EXPECTED[name]])
def test_refuses(name):
    with pytest.raises(sl.SparseLifeError) as refusal:
        sl.load(CASES / name)
    file, _, message = str(refusal.value).partition(f"{name}: ")
    assert Path(file) == CASES
    assert re.search(EXPECTED[name]["message_matches"], message, re.IGNORECASE)


@pytest.mark.parametrize("name", [name for name in EXPECTED if "output_matches" in EXPECTED[name]])
def test_converts(name):
    assert re.search(EXPECTED[name]["output_matches"], sl.dumps(sl.load(CASES / name)))


@pytest.mark.filterwarnings("ignore::sparselife.SparseLifeWarning")
@pytest.mark.parametrize("name", [name for name in SAMPLES if "cells" in SAMPLES[name]])
def test_reads_home_made_files(name, either_path):
    expected, pattern = SAMPLES[name], sl.load(HOME_MADE / name)
    if not expected["absolute"]:
        pattern = pattern.shift(-pattern.bounds.x, -pattern.bounds.y)
    assert pattern == sl.Pattern(map(tuple, expected["cells"]), rule=expected["rule"])


@pytest.mark.filterwarnings("ignore::sparselife.SparseLifeWarning")
@pytest.mark.parametrize("name", [name for name in SAMPLES if "board" in SAMPLES[name]])
def test_steps_home_made_boards(name, cli):
    def rows(text):
        return [list(map(int, row)) for row in formats.read_board(text).board.rows]

    expected, path = SAMPLES[name], HOME_MADE / name
    assert rows(path.read_text("utf-8")) == expected["board"]
    assert sl.load(path) == sl.from_board(expected["board"])
    assert rows(cli("board", path).out) == expected["next"]


@pytest.mark.parametrize("name", [name for name in SAMPLES if "refuse" in SAMPLES[name]])
def test_refuses_home_made_files(name):
    expected = SAMPLES[name]
    with pytest.raises(sl.SparseLifeError) as refusal:
        sl.load(HOME_MADE / name)
    message = str(refusal.value).removeprefix(str(HOME_MADE / name))
    assert re.search(expected["message_matches"], message, re.IGNORECASE)
