"""`find_periodic`, against brute force and known objects."""

from functools import cache
from itertools import product

import pytest

import sparselife as sl
from tests.solve.brute_force import LOPSIDED, cells_in, centred, later, patterns_in, short

LONGEST_PERIOD = 4
EATER = sl.loads("2o$obo$2bo$2b2o!")
DRIFTING = "MAPAAD//w"
"""Every cell takes the state of the one above it."""

IMAGES = {
    "C2": [lambda x, y: (-x, -y)],
    "C4": [lambda x, y: (-y, x)],
    "D2_+": [lambda x, y: (x, -y)],
    "D2_x": [lambda x, y: (y, x)],
    "D4_+": [lambda x, y: (x, -y), lambda x, y: (-x, y)],
    "D4_x": [lambda x, y: (y, x), lambda x, y: (-y, -x)],
    "D8": [lambda x, y: (x, -y), lambda x, y: (y, x)],
}


def first_return(pattern, box, moves):
    """Return (period, dx, dy) of a pattern that comes back before it leaves the box."""
    phase = pattern
    for period in range(1, LONGEST_PERIOD + 1):
        phase = later(phase)
        if not phase:
            continue  # Under B0, cells come back from nothing.
        dx, dy = phase.bounds.x - pattern.bounds.x, phase.bounds.y - pattern.bounds.y
        is_allowed = (moves[0] or not dx) and (moves[1] or not dy)
        if is_allowed and set(phase) == {(x + dx, y + dy) for x, y in pattern}:
            return period, dx, dy
        if phase.crop(box) != phase:
            return None
    return None


@cache
def periodic_patterns(rule, box, moves=(True, True)):
    """Map each motion to all the patterns in the box that have it."""
    by_motion = {}
    for pattern in filter(None, patterns_in(box, rule)):
        by_motion.setdefault(first_return(pattern, box, moves), []).append(pattern)
    by_motion.pop(None, None)
    return by_motion


def check(box, rule, motion, expected, **options):
    period, *move = motion
    found = sl.find_periodic(*box[2:], period=period, displacement=move, rule=rule, **options)
    assert found in (expected or [None]), (motion, options)


def is_symmetric(pattern, box, name):
    cells = {(2 * (x - box[0]) - box[2] + 1, 2 * (y - box[1]) - box[3] + 1) for x, y in pattern}
    return all({image(*cell) for cell in cells} == cells for image in IMAGES[name])


@pytest.mark.parametrize(
    ("rule", "box"),
    [
        ("B3/S23", (0, 0, 3, 3)),
        ("B24/S13V", (0, 0, 3, 3)),
        (DRIFTING, (0, 0, 1, 4)),
        (LOPSIDED, (0, 0, 3, 2)),
    ],
    ids=short,
)
def test_every_motion_on_the_plane(rule, box):
    expected = periodic_patterns(rule, box)
    motions = product(range(1, LONGEST_PERIOD + 1), [(0, 0), (0, 1), (0, 2), (-1, 0)])
    for motion in {*expected, *((period, *move) for period, move in motions)}:
        check(box, rule, motion, expected.get(motion))


@pytest.mark.parametrize(
    ("grid", "width", "height"),
    [
        *[("T2,2", 2, 2), ("T3+1,2", 3, 2), ("T4,3", 3, 2), ("K3*,2", 3, 2), ("C3,2", 2, 2)],
        *[("S3", 3, 2), ("P3,2", 3, 2), ("T6,6", 2, 2), ("P5,4", 3, 2)],
    ],
)
@pytest.mark.parametrize("rule", ["B01/S2V", "B013/S124V", "B2/S1V", DRIFTING])
def test_oscillators_on_a_grid(rule, grid, width, height):
    rule, box = f"{rule}:{grid}", centred(width, height)
    expected = periodic_patterns(rule, box, (False, False))
    for period in range(1, LONGEST_PERIOD + 1):
        check(box, rule, (period, 0, 0), expected.get((period, 0, 0)))


def test_under_b0_cells_are_born_far_from_the_box():
    assert sl.find_periodic(2, 2, rule="B0/S3:T4,4").population == 4
    assert sl.find_periodic(2, 2, rule="B0/S3:T5,5") is None


def test_ships_along_a_tube():
    rule, box = f"{DRIFTING}:T2,0", centred(2, 3)
    expected = periodic_patterns(rule, box, (False, True))
    assert list(expected) == [(1, 0, 1)]
    for motion in (1, 0, 1), (1, 0, -1), (2, 0, 2):
        check(box, rule, motion, expected.get(motion))


@pytest.mark.parametrize("name", IMAGES)
@pytest.mark.parametrize(
    ("rule", "box", "moves"),
    [
        ("B3/S23", (0, 0, 3, 3), (True, True)),
        ("B2/S34H", (0, 0, 3, 3), (True, True)),
        ("B2/S1V", (0, 0, 2, 2), (True, True)),
        (f"{DRIFTING}:T2,2", centred(2, 2), (False, False)),
        ("B1/S1V:T4,3", centred(3, 3), (False, False)),
        ("B2/S1V:K3*,3", centred(3, 3), (False, False)),
    ],
)
def test_symmetries(rule, box, moves, name):
    for motion in (1, 0, 0), (2, 0, 0), (3, 0, 0):
        patterns = periodic_patterns(rule, box, moves).get(motion, [])
        expected = [pattern for pattern in patterns if is_symmetric(pattern, box, name)]
        check(box, rule, motion, expected, symmetry=name)


def test_a_mirror_lies_along_a_ships_way():
    upright = sl.find_periodic(4, 2, displacement=(0, 1), symmetry="D2_+2", rule="B2/S")
    assert upright.flip_horizontal().shift(3, 0) == upright
    lying = sl.find_periodic(2, 4, displacement=(-1, 0), symmetry="d2_+", rule="B2/S")
    assert lying.flip_vertical().shift(0, 3) == lying


def test_a_rule_without_the_symmetry_may_move_a_symmetric_pattern():
    found = sl.find_periodic(2, 2, displacement=(0, 1), symmetry="C4_4", rule=DRIFTING)
    assert found.population == 4


@pytest.mark.parametrize("symmetry", ["C1", "C2"])
@pytest.mark.parametrize("period", [1, 2])
def test_given_cells_and_population(period, symmetry):
    box, motion, rule = (0, 0, 3, 3), (period, 0, 0), "B24/S13V"
    patterns = periodic_patterns(rule, box)[motion]
    patterns = [p for p in patterns if symmetry == "C1" or is_symmetric(p, box, symmetry)]
    for most in range(11):
        expected = [pattern for pattern in patterns if pattern.population <= most]
        check(box, rule, motion, expected, symmetry=symmetry, max_population=most)
    for alive, dead in product([(0, 0), (1, 1)], set(cells_in(*box)) - {(0, 0), (1, 1)}):
        expected = [pattern for pattern in patterns if alive in pattern and dead not in pattern]
        check(box, rule, motion, expected, symmetry=symmetry, alive=[alive], dead=[dead, (9, 9)])


@pytest.mark.parametrize(
    ("size", "period", "move", "options", "population"),
    [
        ((4, 4), 4, (1, 1), {}, {5}),
        ((7, 5), 4, (2, 0), {"max_population": 9}, {9}),
        ((16, 6), 3, (0, -1), {}, range(25, 97)),
        ((10, 10), 3, (0, 0), {"symmetry": "D8_4"}, range(1, 101)),
    ],
    ids=["glider", "lightweight spaceship", "c/3", "period 3"],
)
def test_known_objects_from_their_boxes(size, period, move, options, population):
    found = sl.find_periodic(*size, period=period, displacement=move, **options)
    analysis = sl.analyze(found)
    assert (analysis.period, analysis.displacement) == (period, move)
    assert found.population in population


def test_an_eater_is_completed_from_its_hook():
    hook = sl.loads("2o$obo$2bo!")
    dead = set(cells_in(*hook.bounds)) - set(hook)
    assert sl.find_periodic(4, 4, alive=hook, dead=dead, max_population=7) == EATER
    assert sl.find_periodic(4, 4, alive=hook, dead=dead, max_population=6) is None


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"width": 0}, ValueError, "width must be 1 or more"),
        ({"period": 0}, ValueError, "period must be 1 or more"),
        ({"displacement": 1}, TypeError, r"\(dx, dy\)"),
        ({"alive": [(4, 0)]}, ValueError, r"\(4, 0\) is outside the box"),
        ({"alive": [(1, 1)], "dead": [(1, 1)]}, ValueError, "both alive and dead"),
        ({"symmetry": "8x32"}, ValueError, "unknown symmetry"),
        ({"symmetry": "C4"}, ValueError, "square box"),
        ({"symmetry": "C2_4"}, ValueError, "does not suit a box of 4 x 5"),
        ({"symmetry": "D2_+2"}, ValueError, "does not suit a box of 4 x 5"),
        ({"symmetry": "C2", "displacement": (1, 0)}, ValueError, r"can move by \(1, 0\)"),
        ({"rule": "B3/S23:T3,9"}, ValueError, "does not fit the grid"),
        ({"rule": "B3/S23:T9,9", "displacement": (1, 0)}, ValueError, "leave the grid out"),
        ({"rule": "B03/S23"}, sl.RuleError, "finite grid"),
        ({"rule": "/2/3"}, sl.RuleError, "two states"),
        ({"period": 10**30}, sl.LimitError, "too large"),
        ({"width": 60, "height": 60, "max_population": 1000}, sl.LimitError, "too large"),
    ],
)
def test_refusals(options, error, message):
    with pytest.raises(error, match=message):
        sl.find_periodic(**{"width": 4, "height": 5} | options)
