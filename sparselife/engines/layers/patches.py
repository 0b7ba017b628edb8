"""The patches of the layers engine: adding them, linking them, and dropping the empty ones."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparselife.cells import Cell
from sparselife.cells.leaves import PATCH_SIDE, Words
from sparselife.engines.layers.layout import AROUND, COPIES, LANES, NO_PATCH, PLANE_BYTES, VECTORS
from sparselife.jit.structs import allocate
from sparselife.support.resources import Resources

Indices = NDArray[np.int64]

FEWEST_SLOTS = 64
_OPPOSITES = np.array([AROUND.index((-dx, -dy)) for dx, dy in AROUND])
_BOOKKEEPING_BYTES = 600
"""A patch takes about this much for its place, its links and its entries in the lists."""


class Patches:
    """Arrays with one slot for each patch. A slot that is not in use is empty and has no links."""

    def __init__(self, plane_count: int, origin: Cell, resources: Resources) -> None:
        self.origin = origin
        """The top-left cell of the patch whose place is (0, 0)."""
        self._resources = resources
        # One more copy is made when the cells are handed back.
        self._slot_bytes = (COPIES + 1) * plane_count * PLANE_BYTES + _BOOKKEEPING_BYTES
        self.indices: dict[Cell, int] = {}
        """The patch at each place, which is a column and a row of patches."""
        self.places: dict[int, Cell] = {}
        self._free: list[int] = []

        self.words: Words = np.zeros((1, COPIES, plane_count, VECTORS, LANES), np.uint64)
        self.links: Indices = np.zeros((1, len(AROUND)), np.int64)
        self.due_at: Indices = np.zeros(1, np.int64)
        """The last generation at which each patch was listed as due."""
        self.due_lists: Indices = np.zeros((1, COPIES), np.int64)
        """One column lists the patches that are due at even generations, and one those at odd."""
        self.due_count = 0
        self.generation = 0

    @property
    def due(self) -> Indices:
        return self.due_lists[: self.due_count, self.generation % COPIES]

    @property
    def present(self) -> Words:
        """A view of the copy that holds this generation."""
        return self.words[:, self.generation % COPIES]

    def write(self, indices: Indices, planes: Words) -> None:
        """Put patches into both copies, given their rows in order."""
        lanes = planes.reshape(len(planes), 1, -1, LANES, VECTORS)
        self.words[indices] = lanes.swapaxes(3, 4)

    def read(self, indices: Indices, planes: tuple[int, ...]) -> Words:
        """Return some planes of these patches, with their rows in order."""
        chosen = self.present[indices[:, np.newaxis], planes]
        return chosen.swapaxes(2, 3).reshape(len(indices), len(planes), PATCH_SIDE)

    def require(self, count: int) -> None:
        """Raise BudgetError unless this many patches fit in memory."""
        self._resources.require(count * self._slot_bytes, "layers")

    def add(self, places: Collection[Cell]) -> None:
        """Add an empty patch at each of these places, which have none yet."""
        if len(places) > len(self._free):
            self._grow(len(places))
        find = self.indices.get
        new = [self._free.pop() for _ in places]
        self.places.update(zip(new, places, strict=True))
        self.indices.update(zip(places, new, strict=True))
        found = [find((x + dx, y + dy), NO_PATCH) for x, y in places for dx, dy in AROUND]
        neighbours = np.array(found, np.int64).reshape(-1, len(AROUND))
        self.links[new] = neighbours
        self.links[neighbours, _OPPOSITES] = np.reshape(new, (-1, 1))
        self.links[NO_PATCH] = NO_PATCH

    def missing_around(self, indices: Indices) -> set[Cell]:
        """Return the places next to these patches that have no patch."""
        positions, numbers = np.nonzero(self.links[indices] == NO_PATCH)
        places = map(self.places.__getitem__, indices[positions].tolist())
        directions = map(AROUND.__getitem__, numbers.tolist())
        return {(x + dx, y + dy) for (x, y), (dx, dy) in zip(places, directions, strict=True)}

    def surround_due(self) -> None:
        """Give every due patch all its neighbours, so that a round can be run."""
        if places := self.missing_around(self.due):
            if len(places) > len(self._free):
                self._drop_empty()
                if len(self._free) < len(self.places) // 2:  # Or we would soon drop again.
                    self._grow(len(places))
            self.add(places)

    def _drop_empty(self) -> None:
        """Free the patches that are empty in both copies, unless they are due or next to one."""
        is_dropped = np.logical_not(self.words.any(axis=(1, 2, 3, 4)))
        is_dropped[self.links[self.due]] = False
        is_dropped[[NO_PATCH, *self._free]] = False
        self.links[is_dropped] = NO_PATCH
        self.links[is_dropped[self.links]] = NO_PATCH
        for index in np.flatnonzero(is_dropped).tolist():
            del self.indices[self.places.pop(index)]
            self._free.append(index)

    def _grow(self, count: int) -> None:
        """Make room for `count` more patches, and for about as many again if that fits."""
        slots = len(self.words)
        needed = slots + count - len(self._free)
        wanted = max(needed + (len(self.places) or count), FEWEST_SLOTS)
        # The old arrays and the new ones exist together for a moment.
        if not self._resources.fits((slots + wanted) * self._slot_bytes):
            wanted = max(needed, self._resources.max_memory // self._slot_bytes - slots)
        if wanted > slots:
            self.require(slots + wanted)
            old = self.words, self.links, self.due_at, self.due_lists
            self.words, self.links, self.due_at, self.due_lists = (
                _lengthened(array, wanted) for array in old
            )
            self._free += range(wanted - 1, slots - 1, -1)


def _lengthened(array: NDArray[Any], length: int) -> NDArray[Any]:
    longer = allocate(length * array[0].size, array.dtype).reshape(length, *array.shape[1:])
    longer[: len(array)] = array
    return longer
