"""`statistics`, against figures worked out from a list of the phases."""

import base64
from itertools import islice, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.analysis.statistics import symmetry_name
from sparselife.rules import hensel, parse_rule
from tests.strategies import soup

OSCILLATORS = ["block", "blinker", "toad", "beacon", "pulsar", "figure-eight", "eater-1"]


def frames(pattern, count):
    return [set(frame) for frame in islice(pattern.evolve(engine="counter"), count)]


def is_across_an_edge(cells, rule):
    """Whether some cell, on the grid or just beyond it, has neighbours on both sides of an edge."""
    grid = parse_rule(rule).grid
    near = {(x + dx, y + dy) for x, y in cells for dx, dy in product(range(-2, 3), repeat=2)}
    return bool(grid) and any(cell not in grid and grid.wrap(cell) in cells for cell in near)


def check_figures(pattern):
    found = sl.statistics(pattern)
    period = found.period
    *phases, again = frames(pattern, period + 1)
    assert [phase == again for phase in phases] == [True] + [False] * (period - 1)
    ever, always = set().union(*phases), set.intersection(*phases)
    histories = [[cell in phase for phase in phases] for cell in ever - always]
    full = [h for h in histories if all(h != h[k:] + h[:k] for k in range(1, period))]
    changes = [len(phase ^ phases[index - 1]) for index, phase in enumerate(phases)]
    shapes = [sl.Pattern(phase).canonical() for phase in [*phases, again]]
    assert (found.rotor, found.stator) == (len(ever - always), len(always))
    assert found.volatility == len(histories) / len(ever)
    assert found.strict_volatility == len(full) / len(ever)
    assert found.heat == sum(changes) / period
    mod = shapes.index(shapes[0], 1)
    is_cut = any(is_across_an_edge(phase, pattern.rule) for phase in phases[:mod])
    assert found.mod == (None if is_cut else mod)
    assert found.bounds == sl.Pattern(ever).bounds
    assert found.min_population == min(map(len, phases))
    assert found.max_population == max(map(len, phases))
    for rule in *found.rule_range, *found.isotropic_rule_range:
        assert frames(pattern.replace(rule=rule), period + 1) == [*phases, again]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(OSCILLATORS), st.integers(0, 7)), min_size=1, max_size=3))
def test_rows_of_oscillators(choices):
    row = sl.Pattern()
    for index, (name, phase) in enumerate(choices):
        row |= sl.named(name).advance(phase).rotate(phase).shift(25 * index, phase)
    check_figures(row)


@pytest.mark.parametrize("rule", ["B3/S23:T6,5", "B34/S34:K5*,4", "B0123/S0123:P4,4"])
def test_what_soups_on_small_grids_become(rule):
    soups = [sl.Pattern(soup(4, seed=seed, corner=(-2, -2)), rule=rule) for seed in range(8)]
    finals = list(filter(None, (each.advance(sl.analyze(each).lifespan) for each in soups)))
    assert finals
    for final in finals:
        check_figures(final)


@pytest.mark.parametrize("name", ["glider", "toad", "block"])
def test_a_rule_is_in_the_isotropic_range_just_if_the_pattern_runs_alike(name):
    pattern = sl.named(name)
    least, greatest = (parse_rule(r).table for r in sl.statistics(pattern).isotropic_rule_range)
    for half, count in product(("B{}/S", "B/S{}"), range(1, 9)):
        for letter in hensel.letters(count) or [""]:
            term = parse_rule(half.format(f"{count}{letter}")).table
            is_free = least[term.index(1)] != greatest[term.index(1)]
            assert is_free == runs_alike(pattern, term)


def runs_alike(pattern, flipped):
    """Whether the pattern runs as in Life when the outcomes of some neighbourhoods are flipped."""
    bits = "".join(str(a ^ b) for a, b in zip(parse_rule("Life").table, flipped, strict=True))
    rule = "MAP" + base64.b64encode(int(bits, 2).to_bytes(64)).decode()
    return frames(pattern.replace(rule=rule), 5) == frames(pattern, 5)


def test_ranges_under_other_kinds_of_rule():
    hexagonal = sl.statistics(sl.Pattern([(0, 0), (1, 0)], rule="B2/S34H"))
    assert hexagonal.rule_range == ("B2/SH", "B23456/S23456H")
    assert hexagonal.isotropic_rule_range is None
    isotropic = sl.statistics(sl.Pattern([(0, 0), (1, 0)], rule="B2-a/S12"))
    assert isotropic.rule_range == ("B/S1", "B345678/S012345678")


GENERATORS = {
    "C1": [],
    "C2_1": [lambda x, y: (-x, -y)],
    "C2_2": [lambda x, y: (-x, 1 - y)],
    "C2_4": [lambda x, y: (1 - x, 1 - y)],
    "C4_1": [lambda x, y: (-y, x)],
    "C4_4": [lambda x, y: (1 - y, x)],
    "D2_+1": [lambda x, y: (x, -y)],
    "D2_+2": [lambda x, y: (x, 1 - y)],
    "D2_x": [lambda x, y: (y, x)],
    "D4_+1": [lambda x, y: (x, -y), lambda x, y: (-x, y)],
    "D4_+2": [lambda x, y: (x, -y), lambda x, y: (1 - x, y)],
    "D4_+4": [lambda x, y: (x, 1 - y), lambda x, y: (1 - x, y)],
    "D4_x1": [lambda x, y: (y, x), lambda x, y: (-y, -x)],
    "D4_x4": [lambda x, y: (y, x), lambda x, y: (1 - y, 1 - x)],
    "D8_1": [lambda x, y: (y, x), lambda x, y: (-x, y)],
    "D8_4": [lambda x, y: (y, x), lambda x, y: (1 - x, y)],
}


@pytest.mark.parametrize("name", GENERATORS)
def test_symmetries(name):
    cells = soup(5, seed=3, corner=(2, 9))
    for generator in GENERATORS[name] * 4:
        cells |= {generator(*cell) for cell in cells}
    assert {symmetry_name(frozenset(image)) for image in sl.Pattern(cells).orientations()} == {name}


@pytest.mark.parametrize("rle", ["!", "2o$o!", "o!", "2o$2o9$9b3o$11bo$10bo!"])
def test_what_does_not_repeat_is_refused(rle):
    with pytest.raises(sl.SparseLifeError, match="still life, oscillator or spaceship"):
        sl.statistics(sl.loads(rle))


def test_too_many_cells_are_refused():
    with pytest.raises(sl.LimitError, match="at most"):
        sl.statistics(sl.named("gosper-glider-gun").advance(10**12))


def test_a_notebook_gets_a_table():
    html = sl.statistics(sl.named("glider"))._repr_html_()
    assert "c/4 diagonal" in html
    assert "B3/S23 to B3678/S0235678" in html


def test_a_shape_that_a_joined_edge_cuts_has_no_mod_or_symmetry():
    whole, cut = (
        sl.statistics(sl.Pattern([(x, 0) for x in xs], rule="B3/S23:T10,10"))
        for xs in ((-1, 0, 1), (3, 4, -5))
    )
    assert (whole.mod, whole.symmetry, cut.mod, cut.symmetry) == (1, "D4_+1", None, None)
    assert (whole.heat, whole.rotor, whole.rule_range) == (cut.heat, cut.rotor, cut.rule_range)
