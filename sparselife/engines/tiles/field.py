"""The memory of a field of tiles: filling it, reading it, and keeping it to the size it needs."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from sparselife.cells.arrays import Words
from sparselife.engines.tiles.layout import DIRECTIONS, LEAF_SIDE, SIDE, Field, Request, TileTable
from sparselife.jit import loader
from sparselife.jit.structs import allocate, pointer
from sparselife.jit.workers import WorkerPool
from sparselife.rules import Rule
from sparselife.support.resources import Resources

SMALLEST_CAPACITY = 512
VISITS_PER_RUN = 1 << 20
TILES_PER_THREAD = 400
"""With less work than this in a round, one more thread costs more than it gains."""

BYTES_PER_TILE = 800
"""About 360 in the arrays; the rest is for moving them and for handing the cells back."""

_COPIES = 2
_REQUEST = np.dtype(Request)

Places = NDArray[np.int64]
"""Shape (count, 2): column and row."""


class TileField:
    def __init__(self, rule: Rule, resources: Resources) -> None:
        self._resources = resources
        self._kernels = loader.kernels("sparselife.engines.tiles.kernels")
        self._rule_code = loader.rule_code("sparselife.engines.tiles.simd", rule.table)
        self._field = Field(visit=self._rule_code.address("visit"), warmup_rounds=_COPIES)
        self._allocate(SMALLEST_CAPACITY)
        run_worker = partial(self._kernels.run_worker, self._field)
        self._workers = WorkerPool(self._field.queue, run_worker, resources)

    @property
    def capacity(self) -> int:
        return self._field.table.capacity

    @property
    def is_asleep(self) -> bool:
        """Whether the last round found nothing to do. Then no later round will."""
        return self._field.work_count == 0

    def clear(self) -> None:
        """As new, in a tenth of the time that it takes to make a field."""
        field = self._field
        if self.capacity > SMALLEST_CAPACITY:
            self._allocate(SMALLEST_CAPACITY)
        for array in (*self._squares, self._awake):
            array[: field.table.count] = 0
        self._slots[:] = 0
        field.table.count, field.request_count.value = 1, 0
        field.warmup_rounds = _COPIES

    def load(self, places: Places, indices: NDArray[np.int64], words: Words) -> None:
        """Put the block `words[indices[i]]` at `places[i]`."""
        while len(places):
            loaded = self._kernels.load_leaves(
                self._field, pointer(places), pointer(indices), pointer(words), len(places)
            )
            places, indices = places[loaded:], indices[loaded:]
            if len(places):
                self._make_room(expected=2 * len(places))
        self._retry(lambda: self._kernels.add_border_tiles(self._field))
        self._field.work_count = self._field.table.count - 1

    def run(self, rounds: int) -> int:
        """Work for a moment. Gives the rounds done, which is all of them once all is asleep."""
        field = self._field
        if self.is_asleep or not rounds:
            if rounds % _COPIES:
                field.current, field.other = field.other, field.current
            return rounds
        if field.request_count.value and field.table.count == self.capacity:
            self._make_room()
        is_brief = field.work_count * rounds < VISITS_PER_RUN // 16
        lead = partial(self._kernels.run, field, min(rounds, VISITS_PER_RUN), VISITS_PER_RUN)
        return self._workers.run(lead, 1 if is_brief else field.work_count // TILES_PER_THREAD)

    def population(self, ahead: int) -> int:
        self._prepare_to_look(ahead)
        return self._kernels.population(self._field, ahead)

    def leaves(self, ahead: int) -> tuple[Places, Words]:
        """The occupied blocks, `ahead` generations (less than a round) from now."""
        self._prepare_to_look(ahead)
        capacity = self._field.table.count // 3 + 8
        while True:
            table = TileTable()
            places, _slots = _allocate_table(table, capacity)
            words = np.zeros((capacity, LEAF_SIDE), np.uint64)
            if self._kernels.store_leaves(self._field, ahead, table, pointer(words)):
                return places[1 : table.count], words[1 : table.count]
            capacity *= 2

    def _prepare_to_look(self, ahead: int) -> None:
        # A blinker may poke into a missing tile in odd generations only.
        if ahead:
            self._retry(lambda: self._kernels.add_border_tiles(self._field), within_budget=False)

    def _retry(self, kernel: Callable[[], int], *, within_budget: bool = True) -> None:
        while not kernel():
            self._make_room(within_budget=within_budget)

    def _make_room(self, expected: int = 0, *, within_budget: bool = True) -> None:
        """Free the tiles that are empty and asleep, and give the rest room to double."""
        kept = self._needed_tiles()
        least = max(len(kept) * 9 // 8 + DIRECTIONS, self._field.request_count.value + 1)
        capacity = max(SMALLEST_CAPACITY, least + max(len(kept), expected))
        if within_budget and not self._resources.fits(capacity * BYTES_PER_TILE):
            capacity = self._resources.max_memory // BYTES_PER_TILE
            if capacity < least:
                raise self._resources.exceeded("tiles")
        self._move(kept, capacity)

    def _needed_tiles(self) -> NDArray[np.intp]:
        """Row by row, so that neighbours come to lie near each other in memory."""
        tiles = slice(1, self._field.table.count)
        first, second = (squares[tiles].any(axis=1) for squares in self._squares)
        needed = 1 + np.flatnonzero(first | second | self._awake[tiles])
        return needed[np.lexsort(self._places[needed].T)]

    def _move(self, tiles: NDArray[np.intp], capacity: int) -> None:
        """Into new arrays, where these tiles are numbered from 1."""
        field = self._field
        current, other = sorted(self._squares, key=lambda copy: pointer(copy) != field.current)
        places, awake = self._places[tiles], self._awake
        requests = self._requests[: field.request_count.value]
        self._allocate(capacity)
        self._kernels.place_tiles(field, pointer(places), len(tiles))
        for new, old in zip((*self._squares, self._awake), (current, other, awake), strict=True):
            np.take(old, tiles, axis=0, out=new[1 : len(tiles) + 1], mode="clip")  # unbuffered
        self._requests[: len(requests)] = requests

    def _allocate(self, capacity: int) -> None:
        table = TileTable()
        places, slots = _allocate_table(table, capacity)
        squares = [allocate(capacity * SIDE, np.uint32).reshape(-1, SIDE) for _ in range(_COPIES)]
        links = allocate(capacity * DIRECTIONS, np.uint32)
        missing = np.zeros(capacity, np.uint8)
        awake = np.zeros(capacity + 8, np.uint8)  # read in words of eight
        work = np.empty(capacity + 1, np.uint32)
        requests = np.empty(capacity, _REQUEST)

        # Only now, so that a MemoryError leaves the field whole.
        self._places, self._slots, self._squares = places, slots, squares
        self._awake, self._requests, self._kept_alive = awake, requests, (links, missing, work)
        field = self._field
        field.table = table
        field.current, field.other = map(pointer, squares)
        field.links, field.missing, field.work = pointer(links), pointer(missing), pointer(work)
        field.awake = field.awake_words = pointer(awake)
        field.requests = pointer(requests)


def _allocate_table(table: TileTable, capacity: int) -> tuple[Places, NDArray[np.uint32]]:
    """Give an empty directory its arrays, which the caller keeps alive."""
    places = np.empty((capacity, 2), np.int64)
    slots = np.zeros(2 << (capacity - 1).bit_length(), np.uint32)
    table.places, table.count, table.capacity = pointer(places), 1, capacity
    table.slots, table.mask = pointer(slots), len(slots) - 1
    return places, slots
