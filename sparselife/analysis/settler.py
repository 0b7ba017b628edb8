"""Settling soups quickly: straight on a field of tiles, with clusters looked up by their bytes.

The proof is that of `analyze`. Only the way to it is shorter, and whatever it does not fit, such
as a long period, is handed to `Watch`.
"""

import ctypes
import struct
from functools import lru_cache

import numpy as np

from sparselife.analysis.ash import Ash, connected
from sparselife.analysis.encounters import Traffic, cells_at
from sparselife.analysis.layout import BLOCK, CLUSTER_SIDE, Cluster, Point
from sparselife.analysis.lifespan import find_lifespan
from sparselife.analysis.orbit import Orbit, Placed, find_orbit, place
from sparselife.analysis.soups import SIDE, Settled, Soups
from sparselife.analysis.watch import DEFAULT_GENERATIONS, Watch
from sparselife.engines.base import Resources
from sparselife.engines.native import library
from sparselife.engines.native.structs import pointer
from sparselife.engines.tiles.field import TileField
from sparselife.engines.tiles.layout import GENERATIONS_PER_ROUND
from sparselife.rules import parse_rule

MAX_POPULATION = 50_000
"""A soup that grows beyond this is given up."""

_STRIDE = 12
"""The population is read at multiples of this, which nearly all natural periods divide."""

_STEADY_READINGS = 3
_SHORTEST_RUN = 20 * _STRIDE
_CLUSTER = struct.Struct(f"qq{Cluster.rows.size}s")
_MIRRORED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class Settler:
    """Holds one soup at a time, so it is for one thread."""

    def __init__(self, soups: Soups) -> None:
        self._soups = soups
        self._rule = parse_rule(soups.rule)
        self._kernels = library.kernels("sparselife.analysis.kernels")
        self._resources = Resources(threads=1)
        self._field = TileField(self._rule, self._resources)
        self._generation = 0
        self._cells = np.empty((MAX_POPULATION, ctypes.sizeof(Point)), np.uint8)
        self._clusters = np.empty((MAX_POPULATION, ctypes.sizeof(Cluster)), np.uint8)

    def settle(self, index: int) -> Settled | None:
        self._load(index)
        readings: list[tuple[int, int]] = []
        while self._generation < DEFAULT_GENERATIONS:
            population = self._advance(max(_SHORTEST_RUN, self._generation // 8))
            if population > MAX_POPULATION:
                return None
            readings.append((self._generation, population))
            if self._is_steady(population) and (ash := self._prove()):
                # From its lifespan on, a soup has the same population at every reading.
                unsettled = (generation for generation, seen in readings if seen != population)
                return Settled(ash, max(unsettled, default=0), self._generation)
        watch = Watch(self._soups.cells(index), self._rule, threads=1)
        finding = watch.run()
        return Settled(finding, 0, watch.generation) if isinstance(finding, Ash) else None

    def lifespan(self, index: int) -> int:
        """Of a soup that is known to settle."""
        settled = self.settle(index)
        assert settled
        ash, at_least, proved_at = settled
        soup = self._soups.cells(index)
        return find_lifespan(soup, self._rule, ash, proved_at, at_least=at_least, engine="tiles")[0]

    def _load(self, index: int) -> None:
        block = np.zeros((1, BLOCK), np.uint64)
        block[0, :SIDE] = np.frombuffer(self._soups.bits(index).translate(_MIRRORED_BYTES), "<u2")
        self._field = TileField(self._rule, self._resources)
        self._field.load(np.zeros((1, 2), np.int64), np.zeros(1, np.int64), block)
        self._generation = 0

    def _advance(self, generations: int) -> int:
        """By whole strides. Gives the population."""
        generations -= generations % _STRIDE
        rounds = generations // GENERATIONS_PER_ROUND
        while rounds and not self._field.is_asleep:
            rounds -= self._field.run(rounds)
        self._field.skip(rounds)
        self._generation += generations
        return self._field.population(0)

    def _is_steady(self, population: int) -> bool:
        readings = range(0 if self._field.is_asleep else _STEADY_READINGS)
        return all(self._advance(_STRIDE) == population for _ in readings)

    def _prove(self) -> Ash | None:
        """The ash, if every cluster repeats with the stride and no two will meet."""
        objects = self._objects()
        while objects is not None:
            traffic = Traffic(objects)
            pairs = list(traffic.neighbours())
            if not pairs:
                return None if any(traffic.encounters()) else Ash(objects)
            objects = self._joined(objects, connected(pairs))
        return None

    def _objects(self) -> list[Placed] | None:
        places, words = self._field.blocks(0)
        cells, clusters = pointer(self._cells), pointer(self._clusters)
        count = self._kernels.find_clusters(
            pointer(places), pointer(words), len(places), cells, clusters
        )
        if count < 0:
            return None
        objects = []
        for x, y, rows in _CLUSTER.iter_unpack(self._clusters[:count].tobytes()):
            if not (orbit := _orbit_of(rows, self._soups.rule)):
                return None
            objects.append((orbit, x, y))
        return objects

    def _joined(self, objects: list[Placed], groups: list[frozenset[int]]) -> list[Placed] | None:
        taken = frozenset().union(*groups)
        joined = [placed for index, placed in enumerate(objects) if index not in taken]
        for group in groups:
            placed = place(cells_at((objects[index] for index in group), 0), self._rule, _STRIDE)
            if not placed or _STRIDE % placed[0].motion.period:
                return None
            joined.append(placed)
        return joined


@lru_cache(maxsize=10_000)
def _orbit_of(rows: bytes, rule: str) -> Orbit | None:
    """The orbit of a cluster, if it repeats with the stride."""
    shape = frozenset(
        (x, y)
        for y, bits in enumerate(struct.unpack(f"{CLUSTER_SIDE}I", rows))
        for x in range(bits.bit_length())
        if bits >> x & 1
    )
    orbit = find_orbit(shape, parse_rule(rule), _STRIDE)
    return orbit if orbit and not _STRIDE % orbit.motion.period else None
