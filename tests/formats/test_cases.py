"""Small files as people save and paste them, each with its cells or the cause of its refusal."""

import json
import re
import warnings
from pathlib import Path

import pytest

import sparselife as sl

CASES = Path(__file__).parents[1] / "data" / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())


def test_every_case_has_an_expectation():
    assert {path.name for path in CASES.iterdir()} == {*EXPECTED, "expected.json"}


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


@pytest.mark.parametrize("name", [name for name in EXPECTED if "refuse" in EXPECTED[name]])
def test_refuses(name):
    with pytest.raises(sl.SparseLifeError) as refusal:
        sl.load(CASES / name)
    file, _, message = str(refusal.value).partition(f"{name}: ")
    assert Path(file) == CASES
    assert re.search(EXPECTED[name]["message_matches"], message, re.IGNORECASE)
