"""Runs one soup after another in a field of the `tiles` engine, and finds their clusters."""

import ctypes
import struct
from collections.abc import Iterator

import numpy as np

from sparselife.cells import Cells, arrays
from sparselife.engines.tiles.field import KERNELS as TILE_KERNELS
from sparselife.engines.tiles.field import TileField
from sparselife.engines.tiles.layout import GENERATIONS_PER_ROUND
from sparselife.jit import loader
from sparselife.jit.structs import pointer
from sparselife.parts.shapes import Shape
from sparselife.rules import Rule
from sparselife.search.cluster_layout import CLUSTER_SIDE, Cluster, Point
from sparselife.support.resources import Resources

MAX_POPULATION = 50_000

_KERNELS = "sparselife.search.cluster_kernels"
_ROWS = struct.Struct(f"{CLUSTER_SIDE}I")
_CLUSTER = struct.Struct(f"qq{_ROWS.size}s")


class SoupRunner:
    """Runs one soup at a time, so only one thread may use it."""

    def __init__(self, rule: Rule) -> None:
        self.generation = 0
        loader.compile_together([TILE_KERNELS, _KERNELS])
        self._field = TileField(rule, Resources(threads=1))
        self._kernels = loader.kernels(_KERNELS)
        self._corner = 0, 0
        self._cells = np.empty((MAX_POPULATION, ctypes.sizeof(Point)), np.uint8)
        self._clusters = np.empty((MAX_POPULATION, ctypes.sizeof(Cluster)), np.uint8)
        self._room = pointer(self._cells), pointer(self._clusters), MAX_POPULATION

    @property
    def is_asleep(self) -> bool:
        return self._field.is_asleep

    def load(self, soup: Cells) -> None:
        """Start again from these cells, at generation 0."""
        tree, x, y = soup.placed_tree
        table = np.array(tree.placed_leaves(), np.int64).reshape(-1, 3)
        self._field.clear()
        self._field.load(table[:, :2].copy(), arrays.leaf_words(tree, table[:, 2]))
        self.generation, self._corner = 0, (x, y)

    def advance(self, generations: int) -> int:
        """Run `generations`, rounded down to an even number, and return the population."""
        field, rounds = self._field, generations // GENERATIONS_PER_ROUND
        self.generation += rounds * GENERATIONS_PER_ROUND
        while rounds:
            rounds -= field.run(rounds)
        return field.population(0)

    def cells(self) -> Cells:
        places, words = self._field.leaves(0)
        return arrays.from_leaves(places[:, 0], places[:, 1], words, *self._corner)

    def clusters(self) -> Iterator[tuple[int, int, bytes]]:
        """Yield the x, the y and the bitmap of each cluster. That of a large one is empty."""
        places, words = self._field.leaves(0)
        found = self._kernels.find_clusters(
            pointer(places), pointer(words), len(places), *self._room
        )
        assert found >= 0, "a soup is given up before it outgrows the arrays"
        left, top = self._corner
        clusters = _CLUSTER.iter_unpack(self._clusters[:found].tobytes())
        return ((left + x, top + y, bitmap) for x, y, bitmap in clusters)


def shape_of(bitmap: bytes) -> Shape:
    rows = enumerate(_ROWS.unpack(bitmap))
    return frozenset((x, y) for y, row in rows for x in range(row.bit_length()) if row >> x & 1)
