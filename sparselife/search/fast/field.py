"""The fast path's Python side: it owns the memory, hands it batches, and names what they left."""

import ctypes
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparselife.analysis.objects import REMEMBERED_SHAPES, PeriodicObject
from sparselife.cells import Cells, Motion
from sparselife.engines.counter import next_on_plane
from sparselife.formats import apgcode
from sparselife.jit import loader
from sparselife.jit.structs import allocate, field_hints, pointer
from sparselife.parts.shapes import Shape, corner, normalized
from sparselife.rules import Rule, parse_rule
from sparselife.rules.symmetry import symmetries
from sparselife.search.fast.layout import (
    CENTRE,
    DIAGONALS,
    FREE,
    GRID_TILES,
    GRIDS,
    HANDED_OVER,
    MAX_PICTURE_ROWS,
    MAX_PICTURES,
    MAX_SHIP_CELLS,
    NEVER,
    SHIP_PERIOD,
    SHIP_SLOTS,
    SHIP_STRIDE,
    STRIP_WIDTH,
    Batch,
    Field,
    Find,
    PictureRow,
    RuleCode,
    Ship,
    ShipCell,
    Ships,
    Strip,
    along,
)
from sparselife.search.soups import BITS, CellsByBit, SoupSeries
from sparselife.support import clock

KERNELS = "sparselife.search.fast.kernels"
FINDS_PER_START, SPARE_FINDS = 128, 1 << 14

Integers = NDArray[np.int64]
Objects = tuple[str, ...]
"""The apgcodes of some objects."""


class Starts(NamedTuple):
    """The starts of a batch, in the form of `layout.Batch`."""

    strips: NDArray[np.void]
    first_strips: Integers

    @classmethod
    def from_soups(cls, soups: SoupSeries, indices: range) -> "Starts":
        rows = soup_rows(soups, indices)
        count, height, words = rows.shape
        width = (words - 1) * STRIP_WIDTH + int(rows[:, :, -1].max(initial=0)).bit_length()
        strips = np.empty(rows.shape, Strip)
        strips["x"] = CENTRE - width // 2 + STRIP_WIDTH * np.arange(words)
        strips["y"] = CENTRE - height // 2 + np.arange(height)[:, None]
        strips["bits"] = rows
        return cls(strips.ravel(), np.arange(count + 1, dtype=np.int64) * height * words)

    @classmethod
    def from_cells(cls, patterns: Sequence[Cells]) -> "Starts":
        """Take patterns that are no wider or taller than `layout.MAX_START_SIDE`."""
        strips = chain.from_iterable(map(_centred_strips, patterns))
        ends = np.cumsum([0, *(cells.population for cells in patterns)], dtype=np.int64)
        return cls(np.fromiter(strips, Strip, ends[-1]), ends)


class Ashes(NamedTuple):
    """What the starts of a batch have left. Starts are numbered within the batch."""

    ages: Integers
    """For each start, a generation at which it had settled, or HANDED_OVER."""
    starts: Integers
    pictures: Integers
    """For each piece or ship, the start that left it and the number of its picture."""

    @property
    def handed_over(self) -> list[int]:
        return [int(start) for start in np.flatnonzero(self.ages == HANDED_OVER)]


class FastField:
    """The grids of one rule. Only one thread may use it."""

    def __init__(self, rule: Rule) -> None:
        self._kernels = loader.kernels(KERNELS)
        self._field = field = Field.from_buffer(allocate(ctypes.sizeof(Field), np.uint8).data)
        self._table = rule.table
        self._load_code()
        for number in range(GRIDS):
            field.grids[number].start, field.grids[number].first_tile = FREE, number * GRID_TILES
        self._ships = _fill_ship_table(field.ships, rule)
        self._namer = Namer(rule)
        self._slots = np.frombuffer(field.pictures.slots, np.uint32)  # type: ignore[call-overload]
        self._rows = np.frombuffer(field.pictures.rows, PictureRow)  # type: ignore[call-overload]
        self._objects: dict[int, Objects] = {}
        field.pictures.count = SHIP_SLOTS

    def _load_code(self) -> None:
        self._code = loader.table_code("sparselife.search.fast.simd", self._table)
        self._field.code = RuleCode(*map(self._code.address, field_hints(RuleCode)))

    def run(self, starts: Starts) -> Ashes:
        """Settle a batch. The numbers of its pictures hold until the next batch."""
        self._make_room_for_pictures()
        count = len(starts.first_strips) - 1
        ages = np.empty(count, np.int64)
        finds = np.empty(count * FINDS_PER_START + SPARE_FINDS, Find)
        batch = Batch(
            count=count,
            strips=pointer(starts.strips),
            first_strips=pointer(starts.first_strips),
            ages=pointer(ages),
            finds=pointer(finds),
            max_finds=len(finds),
        )
        began = clock.now()
        finds = finds[: self._kernels.run_batch(self._field, batch)]
        if self._code.is_outgrown(clock.now() - began):
            self._load_code()
        return Ashes(ages, finds["start"], finds["picture"])

    def objects_in(self, picture: int) -> Objects:
        if picture not in self._objects:
            self._objects[picture] = self._name(picture)
        return self._objects[picture]

    def _name(self, picture: int) -> Objects:
        if picture < SHIP_SLOTS:
            return self._namer.objects_of(self._ships[picture])
        entry = self._field.pictures.items[picture]
        rows = self._rows[entry.first_row : entry.first_row + entry.height]
        bitmaps = (int.from_bytes(rows[name].tobytes(), "little") for name in Piece._fields)
        return self._namer.objects_in(Piece(*bitmaps))

    def _make_room_for_pictures(self) -> None:
        """Forget all pictures once their table is half full, so that memory stays flat."""
        pictures = self._field.pictures
        if 2 * pictures.count > MAX_PICTURES or 2 * pictures.row_count > MAX_PICTURE_ROWS:
            self._objects.clear()
            self._slots[:] = 0
            pictures.count, pictures.row_count = SHIP_SLOTS, 0


def _centred_strips(cells: Cells) -> Iterator[tuple[int, int, int]]:
    """Yield a strip for each cell."""
    if box := cells.bounds:
        dx, dy = CENTRE - box.x - box.width // 2, CENTRE - box.y - box.height // 2
        yield from [(x + dx, y + dy, 1) for x, y in cells.to_set()]


def soup_rows(soups: SoupSeries, indices: range) -> NDArray[np.uint32]:
    """Return bitmaps of the shape (soups, height, words), with the lowest bit leftmost."""
    hashes = np.frombuffer(soups.hashes(indices), np.uint8).reshape(-1, BITS // 8)
    tables = _soup_tables(soups.cells_by_bit)
    rows = np.zeros((len(indices), *tables.shape[2:]), np.uint32)
    for table, values in zip(tables, hashes.T, strict=True):
        rows |= table.take(values, axis=0)
    return rows


@lru_cache(maxsize=4)
def _soup_tables(cells_by_bit: CellsByBit) -> NDArray[np.uint32]:
    """Return the bitmap that each value of each byte of a hash adds to a soup."""
    right, bottom = map(max, zip(*frozenset().union(*cells_by_bit), strict=True))
    tables = np.zeros((BITS // 8, 256, bottom + 1, right // STRIP_WIDTH + 1), np.uint32)
    for bit, cells in enumerate(cells_by_bit):
        is_set = (np.arange(256, dtype=np.uint32) >> 7 - bit % 8) & 1
        for x, y in cells:
            tables[bit // 8, :, y, x // STRIP_WIDTH] |= is_set << x % STRIP_WIDTH
    return tables


# Ships

_LIFE_SHIPS = "xq4_153", "xq4_6frc", "xq4_27dee6", "xq4_27deee6"
"""The glider and the light, middle and heavyweight spaceships."""

_UNUSED_KEY = 2**63 - 1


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


def _fill_ship_table(table: Ships, rule: Rule) -> list[PeriodicObject]:
    """Enter those of Life's small ships that fly in this rule, and return them in that order.

    Without a speed limit no escape can be proved, so the table stays empty.
    """
    shapes = _life_shapes() if has_speed_limit(rule) else []
    ships = [ship for shape in shapes if (ship := _as_ship(shape, rule))]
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


# Names

_STRIDE = 64
_ROW = (1 << _STRIDE) - 1
_MAX_SHARED_CELLS = 200
"""Only an object with at most so many cells in all its phases is remembered in each of them."""


class Piece(NamedTuple):
    """Two bitmaps with the cell (x, y) at bit x + 64 * y. Their last column is empty."""

    cells: int
    envelope: int


class Namer:
    """Names the objects in a piece of ash. Most new pieces are old objects side by side."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._by_shape: dict[Shape, Objects] = {}
        self._objects_if_alone = lru_cache(REMEMBERED_SHAPES)(self._run_alone)

    def objects_in(self, piece: Piece) -> Objects:
        """Name a piece that is known to be periodic.

        If each connected part of its envelope is one object by itself, those are the answer.
        """
        found: list[str] = []
        for part in _connected_parts(piece):
            objects = self._objects_if_alone(part)
            if len(objects) != 1:
                return self._run_alone(piece)
            found += objects
        return tuple(found)

    def objects_of(self, periodic: PeriodicObject) -> Objects:
        """Separate and name an object, unless it was seen in another phase or orientation."""
        if known := self._by_shape.get(normalized(periodic.phases[0])):
            return known
        if len(self._by_shape) > REMEMBERED_SHAPES:
            self._by_shape.clear()
        if sum(map(len, periodic.phases)) <= _MAX_SHARED_CELLS:
            for transform in symmetries(self._rule):
                for phase in periodic.phases:
                    self._by_shape[normalized(set(transform.apply(phase)))] = periodic.objects
        return periodic.objects

    def _run_alone(self, part: Piece) -> Objects:
        """Return the objects in a part of a piece, or none if it leaves its envelope when alone.

        While it stays inside, it does just what it did in the whole piece, so it will come back.
        """
        start, envelope = _shape(part.cells), _shape(part.envelope)
        cells, period = next_on_plane(start, self._rule), 1
        while cells != start:
            if not cells <= envelope:
                return ()
            cells, period = next_on_plane(cells, self._rule), period + 1
        return self.objects_of(PeriodicObject(start, Motion(period, 0, 0), self._rule))


def _connected_parts(piece: Piece) -> Iterator[Piece]:
    """Yield the parts whose envelopes don't touch, each moved up and left as far as it may go."""
    rest = piece.envelope
    while rest:
        part, before = rest & -rest, 0
        while part != before:
            before, wide = part, part | part << 1 | part >> 1
            part = rest & (wide | wide << _STRIDE | wide >> _STRIDE)
        rest ^= part
        columns, rows = 0, part
        while rows:
            columns, rows = columns | rows & _ROW, rows >> _STRIDE
        shift = _lowest_bit(part) // _STRIDE * _STRIDE + _lowest_bit(columns)
        yield Piece((piece.cells & part) >> shift, part >> shift)


def _lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def _shape(bitmap: int) -> Shape:
    cells = []
    while bitmap:
        y, x = divmod(_lowest_bit(bitmap), _STRIDE)
        cells.append((x, y))
        bitmap &= bitmap - 1
    return frozenset(cells)
