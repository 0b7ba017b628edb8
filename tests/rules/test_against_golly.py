"""Golly gives a rule the same canonical spelling, and the same meaning."""

from hypothesis import example, given
from hypothesis import strategies as st

import sparselife as sl
from tests.strategies import finite_grids, grid_soup, rules

STEPS = 3
WINDOW = (-20, -20, 40, 40)


def check(golly, rule, cells):
    pattern = sl.Pattern(cells | {(0, 0)}, rule=rule)
    ours, theirs = golly.folder / "rule.rle", golly.folder / "canonical.rle"
    ours.write_text(sl.dumps(pattern).replace(pattern.rule, rule))
    after = pattern.advance(STEPS, engine="counter")
    assert set(after) == golly.cells(ours, WINDOW, STEPS, "QuickLife")
    golly.run("-m", 0, "-o", theirs, ours)
    assert f"rule = {pattern.rule}\n" in theirs.read_text()


@given(rule=rules(), seed=st.integers(0, 99))
@example(rule="MAPYkrTvg", seed=0)
def test_rules(golly, rule, seed):
    check(golly, rule, grid_soup(20, 20, seed))


@given(rule=rules(), grid=finite_grids(), seed=st.integers(0, 99))
def test_grids(golly, rule, grid, seed):
    suffix, width, height = grid
    check(golly, f"{rule}:{suffix}", grid_soup(width, height, seed))


@given(suffix=st.sampled_from(["T0,7", "T7,0", "P0,7", "P7,0"]), seed=st.integers(0, 3))
def test_tubes_and_strips(golly, suffix, seed):
    check(golly, f"B3/S23:{suffix}", grid_soup(7, 7, seed))
