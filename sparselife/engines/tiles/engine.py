"""The tiles engine. `layout` gives its data and invariants.

The field always stands at a whole number of rounds from where it was loaded. An odd generation
is worked out only when the cells are asked for, so it wakes nothing.
"""

import numpy as np

from sparselife.cells import Cells, arrays
from sparselife.cells.array_tree import ArrayQuadtree
from sparselife.cells.integer_arrays import Integers
from sparselife.cells.quadtree import Quadtree
from sparselife.engines.base import Engine, require_plane
from sparselife.engines.tiles import coordinates
from sparselife.engines.tiles.coordinates import CompressedAxis
from sparselife.engines.tiles.field import BYTES_PER_TILE, TileField
from sparselife.engines.tiles.layout import GENERATIONS_PER_ROUND
from sparselife.rules import Rule
from sparselife.support.resources import Resources

MOST_TILES_PER_LEAF = 6
"""A large pattern that has cells everywhere takes a little less than this."""
LEAVES_PER_BATCH = 1 << 9
"""Leaves are loaded in batches, because a leaf as words is far larger than its few cells."""


class TilesEngine(Engine):
    name = "tiles"

    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        require_plane(rule, self.name)
        self._rule, self._resources = rule, resources
        self._load(cells)

    def _load(self, cells: Cells) -> None:
        tree, x, y = cells.placed_tree
        self._resources.require(tree.leaf_count * BYTES_PER_TILE, self.name)
        columns, rows, indices = arrays.leaf_places(tree)
        axes = None
        if len(indices) and 1 << tree.height > coordinates.SPAN:
            axes = across, down = CompressedAxis(columns.tolist()), CompressedAxis(rows.tolist())
            columns = np.fromiter(map(across.compress, columns.tolist()), np.int64)
            rows = np.fromiter(map(down.compress, rows.tolist()), np.int64)

        field = TileField(self._rule, self._resources)
        field.reserve(min(MOST_TILES_PER_LEAF * len(indices), cells.population))
        for start in range(0, len(indices), LEAVES_PER_BATCH):
            batch = slice(start, start + LEAVES_PER_BATCH)
            places = np.column_stack([columns[batch], rows[batch]]).astype(np.int64)
            field.load(places, np.arange(len(places)), _words_of(tree, indices[batch]))

        self.field, self._axes, self._corner = field, axes, (x, y)
        self._elapsed = 0
        self._safe_until = min(axis.safe_generations for axis in axes) if axes else None

    def advance_slice(self, limit: int) -> int:
        if self._safe_until and not self.field.is_asleep:
            if self._elapsed >= self._safe_until:  # Parts that were brought closer may soon meet.
                self._load(self.cells())
                return 0
            limit = min(limit, self._safe_until - self._elapsed)
        if wanted := (self._ahead + limit) // GENERATIONS_PER_ROUND:
            gained = max(0, self.field.run(wanted) * GENERATIONS_PER_ROUND - self._ahead)
        else:
            self.field.surround()
            gained = limit
        self._elapsed += gained
        return gained

    @property
    def _ahead(self) -> int:
        """The number of generations, 0 or 1, by which the engine is past its last round."""
        return self._elapsed % GENERATIONS_PER_ROUND

    def cells(self) -> Cells:
        places, words = self.field.leaves(self._ahead)
        columns, rows = places.T
        if self._axes:
            across, down = self._axes
            columns = list(map(across.expand, columns.tolist()))
            rows = list(map(down.expand, rows.tolist()))
        return arrays.from_leaves(columns, rows, words, *self._corner)

    def population(self) -> int:
        return self.field.population(self._ahead)

    def leaf_count(self) -> int:
        return self.field.leaf_count()


def _words_of(tree: Quadtree, indices: Integers) -> arrays.Words:
    """Return some of a tree's leaves, with one word a row."""
    if isinstance(tree, ArrayQuadtree):
        return tree.leaves.words(indices)
    return arrays.leaves_to_words(tree.leaves[index] for index in indices.tolist())
