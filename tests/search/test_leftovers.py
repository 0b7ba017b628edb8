"""The soups that the fast path hands over."""

import json
from pathlib import Path

import pytest

import sparselife as sl
from sparselife.pattern import to_data
from sparselife.search import leftovers
from sparselife.search.leftovers import Unsettled

REFERENCE = json.loads((Path(__file__).parents[1] / "data/soup-censuses.json").read_text())


def settle(pattern):
    data = to_data(pattern)
    return leftovers.settle(data.cells, data.rule)


@pytest.mark.parametrize("index", [99, 476])
def test_a_soup_is_not_settled_while_a_glider_heads_for_its_ash(index):
    soup = sl.soup("a", index)
    assert settle(soup).census == sl.analyze(soup).census


def test_objects_that_will_collide_are_no_census():
    """The population is steady for the 8,000 generations that the glider is on its way."""
    pattern = sl.named("glider") | sl.loads("xs4_33").shift(2000, 2000)
    assert settle(pattern).census == sl.analyze(pattern).census != {"xq4_153": 1, "xs4_33": 1}


@pytest.mark.parametrize("code", ["xp15_4r4z4r4", "xq7_3nw17862z6952"])
def test_periods_that_do_not_divide_the_stride_need_no_analysis(monkeypatch, code):
    monkeypatch.delattr(leftovers, "_analyzed")
    assert settle(sl.loads(code)).census == {code: 1}


@pytest.mark.parametrize("known", REFERENCE["growth"][1:], ids=lambda known: known["names"][0][:5])
def test_linear_growth_has_the_code_that_apgsearch_gives(known):
    assert settle(sl.soup(known["seed"], known["index"])) == Unsettled(tuple(known["names"]))


def test_mechanisms_that_go_different_ways_are_named_one_by_one():
    known = REFERENCE["growth"][0]
    late = sl.soup(known["seed"], known["index"]).advance(3000)
    one = sl.Pattern(cell for cell in late if max(map(abs, cell)) < 400)
    x, y = max(one, key=lambda cell: abs(cell[0]) + abs(cell[1]))
    one = one.shift(3 * x, 3 * y)
    assert settle(one | one.flip_horizontal().flip_vertical()) == Unsettled(tuple(known["names"]))


def test_growth_that_passes_the_limit_on_cells_is_named(monkeypatch):
    monkeypatch.setattr(leftovers, "MAX_POPULATION", 4000)
    (code,) = settle(sl.named("gosper-glider-gun")).codes
    assert code.startswith("yl30_1_5_")


def test_a_row_of_replicators_is_given_up_without_an_analysis(monkeypatch):
    monkeypatch.delattr(leftovers, "_analyzed")
    for index in 99, 1921, 2421:
        assert settle(sl.soup("k_bars", index, rule="B36/S23").shift(10**30, 0)) == Unsettled()


def test_a_ship_that_is_made_of_a_replicator_is_not_given_up():
    assert "xq48_07z8ca7zy1e531" in settle(sl.soup("k_bars", 3722, rule="B36/S23")).census


@pytest.mark.parametrize(
    ("places", "is_row"),
    [
        ([(100 * n, 7 - 100 * n) for n in range(12)], True),
        ([(3, 100 * n) for n in range(12)], True),
        ([(100 * n, 100 * n) for n in range(11)] + [(5000, 5001)], False),
        ([(20 * n, 0) for n in range(50)], False),
    ],
)
def test_a_row_needs_many_copies_on_one_long_line(places, is_row):
    assert leftovers.is_long_row(places) == is_row
