"""Owns the memory of the fast path, hands it batches, and reads what they left."""

import ctypes
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparselife.cells import Cells
from sparselife.jit import loader
from sparselife.jit.structs import allocate, field_hints, pointer
from sparselife.rules import Rule
from sparselife.search.fast import KERNELS, ships
from sparselife.search.fast.layout import (
    CENTRE,
    FREE,
    GRID_TILES,
    GRIDS,
    HANDED_OVER,
    MAX_PICTURE_ROWS,
    MAX_PICTURES,
    SHIP_SLOTS,
    STRIP_WIDTH,
    Batch,
    Field,
    Find,
    PictureRow,
    RuleCode,
    Strip,
)
from sparselife.search.fast.naming import Namer, Objects, Piece

FINDS_PER_START, SPARE_FINDS = 128, 1 << 14

Integers = NDArray[np.int64]


class Starts(NamedTuple):
    """The starts of a batch, in the form of `layout.Batch`."""

    strips: NDArray[np.void]
    first_strips: Integers

    @classmethod
    def from_rows(cls, rows: NDArray[np.uint32]) -> "Starts":
        """Take bitmaps of the shape (starts, height, words), with the lowest bit leftmost."""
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
    """The grids of one rule, which must have a speed limit. Only one thread may use it."""

    def __init__(self, rule: Rule) -> None:
        self._kernels = loader.kernels(KERNELS)
        self._rule_code = loader.rule_code("sparselife.search.fast.simd", rule.table)
        self._field = field = Field.from_buffer(allocate(ctypes.sizeof(Field), np.uint8).data)
        field.code = RuleCode(*map(self._rule_code.address, field_hints(RuleCode)))
        for number in range(GRIDS):
            field.grids[number].start, field.grids[number].first_tile = FREE, number * GRID_TILES
        self._ships = ships.fill_table(field.ships, rule)
        self._namer = Namer(rule)
        self._slots = np.frombuffer(field.pictures.slots, np.uint32)  # type: ignore[call-overload]
        self._rows = np.frombuffer(field.pictures.rows, PictureRow)  # type: ignore[call-overload]
        self._objects: dict[int, Objects] = {}
        field.pictures.count = SHIP_SLOTS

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
        finds = finds[: self._kernels.run_batch(self._field, batch)]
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
