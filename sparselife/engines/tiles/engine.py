"""The tiles engine. `layout` gives its data and invariants.

The field always stands at a whole number of rounds from where it was loaded. An odd generation
is worked out only when the cells are asked for, so it wakes nothing.
"""

from typing import NamedTuple

import numpy as np

from sparselife.cells import Cells, arrays
from sparselife.engines import handover
from sparselife.engines.base import Engine, require_plane
from sparselife.engines.tiles import coordinates
from sparselife.engines.tiles.coordinates import CompressedAxis
from sparselife.engines.tiles.field import BYTES_PER_TILE, TileField
from sparselife.engines.tiles.layout import GENERATIONS_PER_ROUND
from sparselife.rules import Rule
from sparselife.support.resources import Resources

TILES_PER_FULL_LEAF = 6
"""A large pattern that has cells everywhere takes a little less than this."""
TILES_PER_CELL = 2
"""Scattered cells take less than this, since a third of them reach into a second tile."""


class _Axes(NamedTuple):
    across: CompressedAxis
    down: CompressedAxis


class TilesEngine(Engine):
    name = "tiles"

    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        require_plane(rule, self.name)
        self._rule, self._resources = rule, resources
        self._load(cells)

    def _load(self, cells: Cells) -> None:
        field, bounds = TileField(self._rule, self._resources), cells.bounds
        is_compact = bounds and max(bounds.width, bounds.height) <= coordinates.SPAN
        if is_compact and (points := handover.listed_cells(cells)) is not None:
            field.load_cells(points)
            axes, corner = None, (0, 0)
        else:
            axes, corner = self._load_tree(field, cells), cells.placed_tree[1:]
        self.field, self._axes, self._corner = field, axes, corner
        self._elapsed = 0
        self._safe_until = min(axis.safe_generations for axis in axes) if axes else None

    def _load_tree(self, field: TileField, cells: Cells) -> _Axes | None:
        """Load the leaves, and return the axes if they had to be compressed."""
        tree, axes = cells.placed_tree.tree, None
        self._resources.require(tree.leaf_count * BYTES_PER_TILE, self.name)
        columns, rows, indices = arrays.leaf_places(tree)
        if len(indices) and 1 << tree.height > coordinates.SPAN:
            axes = _Axes(CompressedAxis(columns.tolist()), CompressedAxis(rows.tolist()))
            columns = np.fromiter(map(axes.across.compress, columns.tolist()), np.int64)
            rows = np.fromiter(map(axes.down.compress, rows.tolist()), np.int64)
        field.reserve(min(TILES_PER_FULL_LEAF * len(indices), TILES_PER_CELL * cells.population))
        for batch in handover.leaf_batches(len(indices)):
            places = np.column_stack([columns[batch], rows[batch]]).astype(np.int64)
            field.load(places, arrays.leaf_words(tree, indices[batch]))
        return axes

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
