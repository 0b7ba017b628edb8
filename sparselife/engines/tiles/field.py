"""The memory of a field of tiles: filling it, reading it, and keeping it to the size it needs."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparselife.cells.leaves import Words
from sparselife.engines.tiles.layout import (
    COPIES,
    DIRECTIONS,
    GROUP,
    MOST_TASKS,
    PATCH_SIDE,
    PHASES,
    TILE_LANES,
    Copy,
    Field,
    Links,
    Request,
    RuleCode,
    SmallJob,
    Tally,
    TileTable,
)
from sparselife.jit import loader
from sparselife.jit.structs import allocate, field_hints, pointer
from sparselife.jit.workers import WorkerPool
from sparselife.rules import Rule
from sparselife.support.resources import Resources

KERNELS = "sparselife.engines.tiles.kernels"

VISITS_PER_RUN = 1 << 20
"""A native call returns after about this many visits, so that the run can report or stop."""
TILES_PER_THREAD = 400
"""With fewer visits than this in a round, one more thread costs more than it gains."""
VISITS_FOR_THREADS = 1 << 17
"""With fewer visits than this in a call, starting threads costs more than they gain."""

SMALLEST_CAPACITY = 512
SMALL_FIELD_ROOM = 3
"""A small field has room for this many new tiles for each that it needs, since gliders leave empty
tiles behind and dropping those takes time. A large field has room to double."""
LARGE_FIELD = 1 << 14
BYTES_PER_TILE = 800
"""About 400 are in the arrays of both copies. The rest is for moving them or handing cells back."""

TILES_PER_PATCH = 3
"""A patch's cells usually lie in this many tiles: from one, if it is sparse, to just over five."""
SAMPLED_TILES = 256

_SPARE = (MOST_TASKS + 2) * GROUP
_LINKS, _REQUEST = np.dtype(Links), np.dtype(Request)

Places = NDArray[np.int64]
"""Shape (count, 2): column and row."""


class _TableArrays(NamedTuple):
    places: Places
    slots: NDArray[np.uint32]

    @classmethod
    def allocate(cls, capacity: int) -> "_TableArrays":
        slots = np.zeros(2 << (capacity - 1).bit_length(), np.uint32)
        return cls(np.empty((capacity, 2), np.int64), slots)

    def empty_table(self) -> TileTable:
        places, slots = self
        return TileTable(pointer(places), 1, len(places), pointer(slots), len(slots) - 1)


class _CopyArrays(NamedTuple):
    """The memory that a `Copy` points to."""

    table: _TableArrays
    tiles: NDArray[np.uint32]
    links: NDArray[Any]
    awake: NDArray[np.uint8]
    new_numbers: NDArray[np.uint32]

    @classmethod
    def allocate(cls, capacity: int) -> "_CopyArrays":
        return cls(
            _TableArrays.allocate(capacity),
            allocate(capacity * TILE_LANES, np.uint32).reshape(-1, TILE_LANES),
            np.zeros(capacity, _LINKS),
            allocate(capacity + _SPARE, np.uint8),
            np.zeros(capacity, np.uint32),
        )

    def empty_copy(self) -> Copy:
        table, *arrays = self
        return Copy(table.empty_table(), *map(pointer, arrays))

    def sort_new_numbers(self, count: int) -> None:
        """Number the needed tiles row by row, so that neighbours lie near each other in memory."""
        needed = np.flatnonzero(self.new_numbers[:count])
        order = np.lexsort(self.table.places[needed].T)
        self.new_numbers[needed[order]] = np.arange(1, len(needed) + 1)


class TileField:
    """Runs one pattern in whole rounds. It is loaded first, and then run and read at will."""

    def __init__(self, rule: Rule, resources: Resources) -> None:
        self._resources = resources
        self._kernels = loader.kernels(KERNELS)
        self.code = loader.table_code("sparselife.engines.tiles.simd", rule.table)
        self._field = Field(RuleCode(*map(self.code.address, field_hints(RuleCode))))
        run_worker = partial(self._kernels.run_worker, self._field)
        self._workers = WorkerPool(self._field.queue, run_worker, resources.threads)
        self._requests = np.empty(0, _REQUEST)
        self._allocate(SMALLEST_CAPACITY)
        self.clear()

    @property
    def capacity(self) -> int:
        """The number of tiles that each copy has room for."""
        return self._field.copies[0].table.capacity

    @property
    def is_asleep(self) -> bool:
        """Whether the last round found nothing to do. Then no later round will."""
        return self._field.last_visits == 0

    def clear(self) -> None:
        """Remove all cells, and give back the memory that they took."""
        self._kernels.reset(self._field)
        if self.capacity > SMALLEST_CAPACITY:
            self._allocate(SMALLEST_CAPACITY)
        self._has_run = False

    def reserve(self, tiles: int) -> None:
        """Make room for this many more tiles at once, as far as the budget allows."""
        if self._tile_count + tiles > self.capacity:
            self._make_room(expected=tiles)

    def load(self, places: Places, words: Words) -> None:
        """Put the patch `words[i]` at `places[i]`, in a field that has not run yet."""
        while len(places):
            loaded = self._kernels.load_patches(
                self._field, pointer(places), pointer(words), len(places)
            )
            places, words = places[loaded:], words[loaded:]
            if len(places):
                self._make_room()

    def load_cells(self, points: NDArray[np.int64]) -> None:
        """Add the cells that are given as rows of x and y, to a field that has not run yet."""
        while len(points):
            points = points[self._kernels.load_cells(self._field, pointer(points), len(points)) :]
            if len(points):
                self._make_room()

    def surround(self) -> None:
        """Make every tile in which the next generation may have cells, so that it can be read."""
        while not self._kernels.surround(self._field):
            self._make_room()

    def run(self, rounds: int) -> int:
        """Work for a moment, and return the rounds done: all of them, once all is asleep."""
        field = self._field
        if self.is_asleep:
            field.current ^= rounds % COPIES
            return rounds
        if not self._has_run:
            # A new tile is awake, so the first two rounds visit all that the cells can reach.
            self.surround()
            field.last_visits, self._has_run = self._tile_count, True
        if field.request_count.value and self._tile_count == self.capacity:
            self._make_room()
        is_brief = field.last_visits * rounds < VISITS_FOR_THREADS
        lead = partial(self._kernels.run, field, min(rounds, VISITS_PER_RUN), VISITS_PER_RUN)
        return self._workers.run(lead, 1 if is_brief else field.last_visits // TILES_PER_THREAD)

    def run_counting(self, ahead: int, limit: int, mark: int) -> list[int]:
        """Run on from `ahead` generations after now, and return the population of each one run.

        It stops after a moment, after `limit`, or at a population of `mark` or 0.
        """
        self.surround()
        populations = np.empty(min(limit, VISITS_PER_RUN), np.int64)
        counts, awake = (np.zeros(n * self.capacity + _SPARE, np.uint32) for n in (PHASES, 1))
        tally = Tally(pointer(populations), pointer(counts), pointer(awake), len(populations), mark)
        lead = partial(self._kernels.run_counting, self._field, tally, ahead, VISITS_PER_RUN // 4)
        noted: list[int] = populations[: self._workers.run(lead, 1)].tolist()
        return noted

    def run_small_job(self, job: SmallJob, generations: int) -> bool:
        """Replace the job's cells with a later generation, unless the job proves too large."""
        return bool(self._kernels.run_small_job(self._field, job, generations))

    def population(self, ahead: int) -> int:
        """Count the cells now, or one generation `ahead`, which must follow `surround`."""
        return self._kernels.population(self._field, ahead)

    def patches(self, ahead: int) -> tuple[Places, Words]:
        """Return the occupied patches now, or one generation `ahead`, as for `population`."""
        capacity = TILES_PER_PATCH * self.patch_count() + DIRECTIONS
        while True:
            arrays = _TableArrays.allocate(capacity)
            table, words = arrays.empty_table(), np.zeros((capacity, PATCH_SIDE), np.uint64)
            if self._kernels.store_patches(self._field, ahead, table, pointer(words)):
                return arrays.places[1 : table.count], words[1 : table.count]
            capacity *= 2

    def patch_count(self) -> int:
        """Estimate the number of occupied patches from a sample of the tiles."""
        current = self._field.current
        count = self._field.copies[current].table.count
        step = count // SAMPLED_TILES + 1
        occupied = np.count_nonzero(self._arrays[current].tiles[1:count:step].any(axis=1))
        return -(-int(occupied) * step // TILES_PER_PATCH)

    @property
    def _tile_count(self) -> int:
        """The number of tiles in the fuller copy, tile 0 included."""
        copies = self._field.copies
        return max(copies[0].table.count, copies[1].table.count)

    def _make_room(self, expected: int = 0) -> None:
        """Drop the tiles that are empty and asleep, and move to new arrays if these don't suit."""
        field, old_arrays = self._field, self._arrays
        old_copies = [field.copies[index] for index in range(COPIES)]
        needed = max(self._kernels.number_needed_tiles(field, copy) for copy in old_copies)
        capacity = self._capacity_for(needed, expected)
        source = np.frombuffer(bytes(field.copies), np.int64)  # type: ignore[call-overload]
        if capacity != self.capacity:
            for arrays, copy in zip(old_arrays, old_copies, strict=True):
                arrays.sort_new_numbers(copy.table.count)
            self._allocate(capacity)
        self._kernels.move_tiles(field, pointer(source))

    def _capacity_for(self, needed: int, expected: int) -> int:
        """Choose the capacity for this many tiles. It stays as it is if that is near enough."""
        least = max(needed * 9 // 8 + DIRECTIONS, self._field.request_count.value + 1)
        room = max(needed, min(SMALL_FIELD_ROOM * needed, LARGE_FIELD), expected)
        best = max(SMALLEST_CAPACITY, least + room)
        if least + max(room // 3, expected) <= self.capacity <= 4 * best:
            return self.capacity
        if self._resources.fits(best * BYTES_PER_TILE):
            return best
        affordable = max(self._resources.max_memory // BYTES_PER_TILE, SMALLEST_CAPACITY)
        if affordable < least:
            raise self._resources.exceeded("tiles")
        return affordable

    def _allocate(self, capacity: int) -> None:
        """Give the field new arrays with no tiles in them. Its requests are kept."""
        field = self._field
        arrays = [_CopyArrays.allocate(capacity) for _ in range(COPIES)]
        work, notes = (allocate(capacity + _SPARE, np.uint32) for _ in range(2))
        requests = np.empty(capacity, _REQUEST)
        requests[: field.request_count.value] = self._requests[: field.request_count.value]

        # The field changes only now, so that a MemoryError leaves it whole.
        self._arrays, self._requests, self._kept_alive = arrays, requests, (work, notes)
        field.work, field.notes, field.requests = pointer(work), pointer(notes), pointer(requests)
        for index in range(COPIES):
            field.copies[index] = arrays[index].empty_copy()
