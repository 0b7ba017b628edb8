"""The speed limit that lets ships be removed, and the table of the ships that reach it."""

from functools import lru_cache
from itertools import compress, product

from sparselife.analysis.objects import PeriodicObject
from sparselife.cells import Motion
from sparselife.engines.counter import next_on_plane
from sparselife.formats import apgcode
from sparselife.parts.shapes import Shape, corner, normalized
from sparselife.rules import Rule, parse_rule
from sparselife.rules.symmetry import symmetries
from sparselife.search.fast.layout import (
    DIAGONALS,
    MAX_SHIP_CELLS,
    NEVER,
    SHIP_PERIOD,
    SHIP_SLOTS,
    SHIP_STRIDE,
    Ship,
    ShipCell,
    Ships,
    along,
)

_LIFE_SHIPS = "xq4_153", "xq4_6frc", "xq4_27dee6", "xq4_27deee6"
"""The glider and the light, middle and heavyweight spaceships."""

_UNUSED_KEY = 2**63 - 1


@lru_cache(maxsize=64)
def has_speed_limit(rule: Rule) -> bool:
    """Say whether no pattern's front can gain more than 1 along a diagonal in two generations.

    In that time a cell is reached only from the 5×5 square around it. Six cells of the square are
    2 or more behind it, so it is enough that no filling of those six brings it to life.
    """
    square = [(x, y) for x in range(-2, 3) for y in range(-2, 3)]
    for diagonal in range(DIAGONALS):
        behind = [(x, y) for x, y in square if along(diagonal, x, y) <= -2]
        for filling in product((False, True), repeat=len(behind)):
            first = next_on_plane(set(compress(behind, filling)), rule)
            if (0, 0) in first or (0, 0) in next_on_plane(first, rule):
                return False
    return True


def fill_table(table: Ships, rule: Rule) -> list[PeriodicObject]:
    """Enter those of Life's small ships that fly in this rule, and return them in that order."""
    ships = [ship for shape in _life_shapes() if (ship := _as_ship(shape, rule))]
    for slot in range(SHIP_SLOTS):
        table.keys[slot] = _UNUSED_KEY
    for slot, ship in enumerate(ships):
        table.keys[slot] = _key(ship.phases[0])
        table.populations |= 1 << len(ship.phases[0])
        _describe(ship, table.items[slot])
    return ships


def _life_shapes() -> list[Shape]:
    """Return each phase and orientation of Life's small ships, in the order of their keys."""
    life, shapes = parse_rule("B3/S23"), set()
    for code in _LIFE_SHIPS:
        cells = apgcode.decode(code)
        for _ in range(SHIP_PERIOD):
            shapes |= {normalized(set(transform.apply(cells))) for transform in symmetries(life)}
            cells = next_on_plane(cells, life)
    return sorted(shapes, key=_key)


def _as_ship(shape: Shape, rule: Rule) -> PeriodicObject | None:
    """Return the shape as an object, if it is a small ship of period four in this rule."""
    cells = set(shape)
    for _ in range(SHIP_PERIOD):
        cells = next_on_plane(cells, rule)
        if not 0 < len(cells) <= MAX_SHIP_CELLS:
            return None
    if cells == shape or normalized(cells) != shape:
        return None
    return PeriodicObject(shape, Motion(SHIP_PERIOD, *corner(cells)), rule)


def _describe(ship: PeriodicObject, entry: Ship) -> None:
    _, dx, dy = ship.motion
    cells = [(phase, x, y) for phase, shape in enumerate(ship.phases) for x, y in shape]
    entry.dx, entry.dy, entry.cell_count = dx, dy, len(cells)
    for index, cell in enumerate(cells):
        entry.cells[index] = ShipCell(*cell)
    for diagonal in range(DIAGONALS):
        keeps_pace = along(diagonal, dx, dy) == SHIP_PERIOD // 2
        tail = min(along(diagonal, x, y) - (phase + 1) // 2 for phase, x, y in cells)
        entry.tails[diagonal] = tail if keeps_pace else NEVER
        entry.heads[diagonal] = max(along(diagonal, x, y) for x, y in ship.phases[0])


def _key(shape: Shape) -> int:
    return sum(1 << x + SHIP_STRIDE * y for x, y in shape)
