"""A field of tiles that holds one soup after another. Only this module knows of tiles."""

import ctypes
import struct
from collections.abc import Iterator

import numpy as np

from sparselife.analysis.objects.shapes import Shape
from sparselife.engines.tiles.field import TileField
from sparselife.engines.tiles.layout import GENERATIONS_PER_ROUND
from sparselife.jit import loader
from sparselife.jit.structs import pointer
from sparselife.rules import Rule
from sparselife.search.layout import CLUSTER_SIDE, LEAF_SIDE, Cluster, Point
from sparselife.search.soups import SIDE
from sparselife.support.resources import Resources

MAX_POPULATION = 50_000

_ROWS = struct.Struct(f"{CLUSTER_SIDE}I")
_CLUSTER = struct.Struct(f"qq{_ROWS.size}s")
_MIRRORED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class SoupRunner:
    """For one thread."""

    def __init__(self, rule: Rule) -> None:
        self.generation = 0
        self._field = TileField(rule, Resources(threads=1))
        self._kernels = loader.kernels("sparselife.search.kernels")
        self._origin = np.zeros((1, 2), np.int64), np.zeros(1, np.int64)
        self._leaf = np.zeros((1, LEAF_SIDE), np.uint64)
        self._cells = np.empty((MAX_POPULATION, ctypes.sizeof(Point)), np.uint8)
        self._clusters = np.empty((MAX_POPULATION, ctypes.sizeof(Cluster)), np.uint8)
        self._room = pointer(self._cells), pointer(self._clusters), MAX_POPULATION

    @property
    def is_asleep(self) -> bool:
        return self._field.is_asleep

    def load(self, soup: bytes) -> None:
        """Start again, from the bits of a soup."""
        self._leaf[0, :SIDE] = np.frombuffer(soup.translate(_MIRRORED_BYTES), "<u2")
        self._field.clear()
        self._field.load(*self._origin, self._leaf)
        self.generation = 0

    def advance(self, generations: int) -> int:
        """By a whole number of rounds. Gives the population."""
        field, rounds = self._field, generations // GENERATIONS_PER_ROUND
        self.generation += rounds * GENERATIONS_PER_ROUND
        while rounds:
            rounds -= field.run(rounds)
        return field.population(0)

    def clusters(self) -> Iterator[tuple[int, int, bytes]] | None:
        """The corner and the picture of each cluster; None if they are too large to draw."""
        places, words = self._field.leaves(0)
        found = self._kernels.find_clusters(
            pointer(places), pointer(words), len(places), *self._room
        )
        return _CLUSTER.iter_unpack(self._clusters[:found].tobytes()) if found >= 0 else None


def shape_of(bitmap: bytes) -> Shape:
    rows = enumerate(_ROWS.unpack(bitmap))
    return frozenset((x, y) for y, row in rows for x in range(row.bit_length()) if row >> x & 1)
