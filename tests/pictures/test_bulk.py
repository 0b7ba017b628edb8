import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.pattern import to_data
from sparselife.pictures.framing import bounds_to_show, count_outside
from tests.strategies import clusters, soup


def bulk(pattern):
    return pattern.crop(bounds_to_show(to_data(pattern).cells, "bulk"))


@pytest.mark.parametrize(
    ("name", "generation", "gliders"),
    [
        ("acorn", 5206, 13),
        ("acorn", 10**100, 13),
        ("r-pentomino", 1103, 6),
        ("rabbits", 20_000, 40),
        ("rabbits", 10**30, 40),
    ],
)
def test_the_bulk_of_a_methuselah_is_all_but_its_escaped_gliders(name, generation, gliders):
    pattern = sl.named(name).advance(generation)
    assert (pattern - bulk(pattern)).population == 5 * gliders


@pytest.mark.parametrize("generation", [1000, 10**5, 10**30])
def test_a_stream_is_not_cut(generation):
    pattern = sl.named("gosper-glider-gun").advance(generation)
    assert bulk(pattern).population == pattern.population


@pytest.mark.parametrize("side", [10, 70])
def test_neither_of_two_equal_parts_is_a_stray(side):
    part = sl.Pattern(soup(side))
    assert bulk(part | part.shift(10**6, 0)) == part | part.shift(10**6, 0)
    larger = part | sl.Pattern([(-1, -1)])
    assert bulk(larger | part.shift(10**6, 0)) == larger


def test_a_small_pattern_keeps_its_strays():
    near, far = (sl.named("pulsar") | sl.Pattern([(x, 0)]) for x in (127, 128))
    assert (bulk(near), bulk(far)) == (near, sl.named("pulsar"))


@given(cells=clusters(), strays=st.sets(st.tuples(*[st.integers(-(10**4), 10**4)] * 2), min_size=1))
def test_the_bulk_holds_most_cells_and_the_rest_are_counted(cells, strays):
    pattern = sl.Pattern({*cells, *strays})
    x, y, width, height = box = bounds_to_show(to_data(pattern).cells, "bulk")
    outside = sum(not (0 <= i - x < width and 0 <= j - y < height) for i, j in pattern)
    assert count_outside(to_data(pattern).cells, box) == outside < pattern.population / 2
