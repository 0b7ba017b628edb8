import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import sparselife as sl
from sparselife.parts.shapes import normalized
from sparselife.search.fast.field import soup_rows
from sparselife.search.soups import SYMMETRIES, SoupSeries

LIFELIB = json.loads((Path(__file__).parents[1] / "data/soups.json").read_text())["vectors"]


@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_soups_are_the_mirror_images_of_those_of_lifelib(symmetry):
    vectors = [vector for vector in LIFELIB if vector["symmetry"] == symmetry]
    assert vectors
    for vector in vectors:
        soup = sl.soup(vector["seed"][:-1], int(vector["seed"][-1]), symmetry=symmetry)
        assert normalized({(-x, y) for x, y in soup}) == set(sl.loads(vector["rle"]))


@pytest.mark.parametrize("symmetry", SYMMETRIES)
@pytest.mark.parametrize("seed", ["é", "l_"])
def test_the_fast_path_gets_the_same_cells(seed, symmetry):
    rows = soup_rows(SoupSeries(seed, "B3/S23", symmetry), range(7, 9))
    for index, bitmap in enumerate(np.unpackbits(rows.view("u1"), axis=2, bitorder="little"), 7):
        assert {(x, y) for y, x in np.argwhere(bitmap).tolist()} == set(
            sl.soup(seed, index, symmetry=symmetry)
        )


def test_a_soup_has_its_name_and_rule():
    soup = sl.soup(12, 3, symmetry="d8_1", rule="b36s23")
    assert (soup.name, soup.rule) == ("123", "B36/S23")
    assert soup == sl.soup("12", 3, symmetry="D8_1", rule="B36/S23")


@pytest.mark.parametrize(
    ("arguments", "error", "complaint"),
    [
        ({"seed": 1.5}, TypeError, "string or an integer"),
        ({"seed": True}, TypeError, "string or an integer"),
        ({"seed": None}, TypeError, "string or an integer"),
        ({"index": -1}, ValueError, "0 or more"),
        ({"symmetry": "C3"}, ValueError, "use one of C1, C2_1"),
        ({"symmetry": 8}, TypeError, "such as 'D8_1'"),
        ({"rule": "B3/S23:T40,40"}, sl.RuleError, "infinite plane"),
    ],
)
def test_bad_arguments(arguments, error, complaint):
    with pytest.raises(error, match=complaint):
        sl.soup(**{"seed": "s", "index": 0} | arguments)


def test_making_a_soup_needs_no_numpy():
    code = "import sys, sparselife; sparselife.soup('a', 1); sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
