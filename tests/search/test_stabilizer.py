import pytest

import sparselife as sl
from sparselife.search.soups import SoupSeries
from sparselife.search.stabilizer import SoupStabilizer


@pytest.mark.parametrize("index", [99, 476])
def test_a_soup_is_not_settled_while_a_glider_heads_for_its_ash(index):
    soups = SoupSeries("a", "B3/S23")
    settled = SoupStabilizer(soups).settle(index)
    assert settled.ash.census() == sl.analyze(sl.loads(soups.rle(index))).census
