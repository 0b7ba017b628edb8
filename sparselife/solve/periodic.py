"""`find_periodic`: still lifes, oscillators and spaceships to order."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from math import gcd

from sparselife import limits
from sparselife.cells import Bounds, Cell, Transform
from sparselife.cells.geometry import Motion
from sparselife.errors import ArgumentError, quoted
from sparselife.pattern import Pattern
from sparselife.rules import Rule
from sparselife.rules.symmetry import symmetries
from sparselife.solve.spacetime import (
    Generation,
    area,
    cells_in,
    check_answer,
    check_size,
    reach,
    spacetime,
    two_state_rule,
)

_SAME, _HALF_TURN = Transform(1, 0, 0, 1), Transform(-1, 0, 0, -1)
_QUARTER_TURNS = Transform(0, -1, 1, 0), Transform(0, 1, -1, 0)
_MIRRORS = Transform(1, 0, 0, -1), Transform(-1, 0, 0, 1)
_DIAGONAL_MIRRORS = Transform(0, 1, 1, 0), Transform(0, -1, -1, 0)

Group = tuple[Transform, ...]

SYMMETRIES: dict[str, list[Group]] = {
    "C1": [(_SAME,)],
    "C2": [(_SAME, _HALF_TURN)],
    "C4": [(_SAME, _HALF_TURN, *_QUARTER_TURNS)],
    "D2_+": [(_SAME, mirror) for mirror in _MIRRORS],
    "D2_x": [(_SAME, mirror) for mirror in _DIAGONAL_MIRRORS],
    "D4_+": [(_SAME, _HALF_TURN, *_MIRRORS)],
    "D4_x": [(_SAME, _HALF_TURN, *_DIAGONAL_MIRRORS)],
    "D8": [(_SAME, _HALF_TURN, *_QUARTER_TURNS, *_MIRRORS, *_DIAGONAL_MIRRORS)],
}
"""Catagolue's symmetries. A single mirror has a second direction, for ships that go that way."""


def find_periodic(
    width: int,
    height: int,
    *,
    period: int = 1,
    displacement: tuple[int, int] = (0, 0),
    symmetry: str = "C1",
    alive: Iterable[Cell] = (),
    dead: Iterable[Cell] = (),
    max_population: int | None = None,
    rule: str = "B3/S23",
    timeout: float | None = None,
    on_progress: Callable[[int], object] | None = None,
) -> Pattern | None:
    """Return a pattern that first comes back after `period` generations, moved by `displacement`.

    Until then it stays in one box of that size, which starts at (0, 0), or on a grid is centred.
    Its first phase has the `symmetry` about the box's centre, the cells `alive`, none of the cells
    `dead`, and from 1 to `max_population` cells. None is a proof that there is no such pattern.
    `timeout` and `on_progress` are as in `predecessor`.
    """
    parsed = two_state_rule(Pattern(rule=rule))
    box = periodic_box(width, height, parsed)
    motion = _checked_motion(period, displacement, parsed)
    group = _checked_group(symmetry, box, motion, parsed)
    decided = reach(box, parsed).union(box.shifted(motion.dx, motion.dy))
    most = area(box)
    if max_population is not None:
        most = min(most, limits.checked_count(max_population, "max_population"))
    check_size(
        parsed,
        motion.period * area(decided),
        "take a smaller box, period or max_population",
        other_clauses=2 * most * area(box) if most < area(box) else 0,
    )
    wanted, unwanted = _checked_cells(alive, dead, box)

    # Where the rule keeps the symmetry, all phases have it, and one cell can stand for its images.
    lasting = group if _keeps(parsed, group) else (_SAME,)
    with spacetime(parsed, timeout, on_progress) as space:
        phases = []
        for phase in range(motion.period):
            leaders = _leaders(cells_in(box), box, lasting if phase else group)
            unknowns = space.unknowns(dict.fromkeys(leaders.values()))
            phases.append({cell: unknowns[leader] for cell, leader in leaders.items()})
        first = phases[0]

        stepped = dict.fromkeys(_leaders(cells_in(decided), box, lasting).values())
        for before, after in pairwise([*phases, _moved(first, motion)]):
            space.require_step(before, after, stepped)
        for sooner in _shorter_motions(motion):
            space.require_difference(phases[sooner.period], _moved(first, sooner))
        space.require_any(*first.values())
        for cell in wanted:
            space.require_any(first[cell])
        for cell in unwanted:
            space.require_any(-first[cell])
        if most < area(box):
            space.require_at_most(most, first.values())
        cells = space.solve(first)
    if cells is None:
        return None
    found = Pattern(cells, rule=rule)
    check_answer(0 < found.population <= most and _runs_as_asked(found, box, motion))
    return found


def periodic_box(width: int, height: int, rule: Rule) -> Bounds:
    """Return where a box of that size lies: at (0, 0), or centred on the rule's grid."""
    width = limits.checked_count(width, "the width", least=1)
    height = limits.checked_count(height, "the height", least=1)
    if not rule.grid:
        return Bounds(0, 0, width, height)
    box = Bounds(-(width // 2), -(height // 2), width, height)
    if box.intersection(Bounds(*rule.grid.overlap(box))) != box:
        raise ArgumentError(f"a box of {width} x {height} does not fit the grid of {rule}")
    return box


def _checked_motion(period: int, displacement: tuple[int, int], rule: Rule) -> Motion:
    try:
        dx, dy = displacement
    except (TypeError, ValueError):
        raise TypeError(f"a displacement is (dx, dy), not {quoted(displacement)}") from None
    dx, dy = limits.checked_integer(dx, "dx"), limits.checked_integer(dy, "dy")
    if rule.grid and ((dx and rule.grid.x.size) or (dy and rule.grid.y.size)):
        raise ArgumentError(
            f"nothing travels by ({dx}, {dy}) for ever on the grid of {rule}: leave the grid out, "
            "or ask for the period after which the pattern is back in its place"
        )
    return Motion(limits.checked_count(period, "the period", least=1), dx, dy)


def _checked_cells(
    alive: Iterable[Cell], dead: Iterable[Cell], box: Bounds
) -> tuple[set[Cell], set[Cell]]:
    """Return the cells of the box that must live, and those that must not."""
    wanted, unwanted = Pattern(alive), Pattern(dead)
    for cell in wanted:
        if not box.holds(cell):
            raise ArgumentError(
                f"the live cell {cell} is outside the box, which reaches "
                f"from ({box.x}, {box.y}) to ({box.right - 1}, {box.bottom - 1})"
            )
        if cell in unwanted:
            raise ArgumentError(f"the cell {cell} can't be both alive and dead")
    return set(wanted), set(unwanted.crop(box))


def _checked_group(symmetry: str, box: Bounds, motion: Motion, rule: Rule) -> Group:
    """Return the transforms of a named symmetry, if the box and the motion allow it."""
    if not isinstance(symmetry, str):
        raise TypeError(f"a symmetry must be a string such as 'D2_+', not {quoted(symmetry)}")
    names = "|".join(map(re.escape, SYMMETRIES))
    match = re.fullmatch(f"({names})_?([124])?", symmetry.strip().capitalize())
    if not match:
        raise ArgumentError(
            f"unknown symmetry {quoted(symmetry)}: use one of {', '.join(SYMMETRIES)}"
        )
    name, digit = match.groups()

    move = [(motion.dx, motion.dy)]
    along = [group for group in SYMMETRIES[name] if all(each.apply(move) == move for each in group)]
    group = (along or SYMMETRIES[name])[0]
    if not along and _keeps(rule, group):
        raise ArgumentError(f"nothing with the symmetry {name} can move by {move[0]}")
    if box.width != box.height and any(each.b for each in group):
        raise ArgumentError(f"the symmetry {name} needs a square box")
    # Catagolue's last digit counts the cells around the centre, which here the box decides.
    columns = 2 - box.width % 2 if any(each.a != 1 for each in group) else 1
    rows = 2 - box.height % 2 if any(each.d != 1 for each in group) else 1
    if digit and int(digit) != columns * rows:
        raise ArgumentError(
            f"{symmetry} does not suit a box of {box.width} x {box.height}: "
            f"change a side's length by one, or write {name} to take the box as it is"
        )
    return group


def _keeps(rule: Rule, group: Group) -> bool:
    """Say whether a pattern with that symmetry is sure to have it a generation later."""
    return not rule.grid and set(group) <= set(symmetries(rule))


def _images(cell: Cell, box: Bounds, group: Group) -> list[Cell]:
    """Return where each transform takes a cell, about the centre of the box."""
    # The centre may lie between cells, so this counts in half cells.
    centre_x, centre_y = box.x + box.right - 1, box.y + box.bottom - 1
    offset = 2 * cell[0] - centre_x, 2 * cell[1] - centre_y
    offsets = [transform.apply([offset])[0] for transform in group]
    return [((centre_x + dx) // 2, (centre_y + dy) // 2) for dx, dy in offsets]


def _leaders(cells: list[Cell], box: Bounds, group: Group) -> dict[Cell, Cell]:
    """Map each cell to the one that stands for it and for all its images."""
    return {cell: min(_images(cell, box, group)) for cell in cells}


def _moved(generation: Generation, motion: Motion) -> Generation:
    return {(x + motion.dx, y + motion.dy): literal for (x, y), literal in generation.items()}


def _shorter_motions(motion: Motion) -> list[Motion]:
    """Return every motion that makes up this one when it is repeated."""
    period, dx, dy = motion
    common = gcd(period, dx, dy)
    divisors = [times for times in range(2, common + 1) if common % times == 0]
    return [Motion(period // times, dx // times, dy // times) for times in divisors]


def _runs_as_asked(found: Pattern, box: Bounds, motion: Motion) -> bool:
    phases = [found]
    for _ in range(motion.period):
        phases.append(phases[-1].advance())

    def has(each: Motion) -> bool:
        return set(phases[each.period]) == {(x + each.dx, y + each.dy) for x, y in found}

    fits = all(box.holds(cell) for phase in phases[:-1] for cell in phase)
    return fits and has(motion) and not any(map(has, _shorter_motions(motion)))
