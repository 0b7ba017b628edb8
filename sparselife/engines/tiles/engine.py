"""The tiles engine. `layout` gives its data and invariants.

The field always stands at a whole number of rounds from where it was loaded. An odd generation
is worked out only when the cells are asked for, so it wakes nothing.
"""

import numpy as np

from sparselife.cells import Cells, arrays
from sparselife.engines.base import Engine, require_plane
from sparselife.engines.tiles import coordinates
from sparselife.engines.tiles.field import BYTES_PER_TILE, TileField
from sparselife.engines.tiles.layout import GENERATIONS_PER_ROUND
from sparselife.rules import Rule
from sparselife.support.resources import Resources

MOST_TILES_PER_LEAF = 6
"""A large pattern that has cells everywhere takes a little less than this."""


class TilesEngine(Engine):
    name = "tiles"

    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        require_plane(rule, self.name)
        self._rule, self._resources = rule, resources
        self._load(cells)

    def _load(self, cells: Cells) -> None:
        placed = cells.placed_tree
        self._resources.require(placed.tree.leaf_count * BYTES_PER_TILE, self.name)
        leaves, axes = placed.tree.placed_leaves(), None
        if leaves and 1 << placed.tree.height > coordinates.SPAN:
            columns, rows, _ = zip(*leaves, strict=True)
            axes = across, down = (
                coordinates.CompressedAxis(columns),
                coordinates.CompressedAxis(rows),
            )
            leaves = [
                (across.compress(column), down.compress(row), leaf) for column, row, leaf in leaves
            ]
        table = np.array(leaves, np.int64).reshape(-1, 3)
        field = TileField(self._rule, self._resources)
        field.reserve(min(MOST_TILES_PER_LEAF * len(table), cells.population))
        field.load(
            table[:, :2].copy(), table[:, 2].copy(), arrays.leaves_to_words(placed.tree.leaves)
        )

        self.field, self._axes, self._corner = field, axes, (placed.x, placed.y)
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
        """The generations by which we are past the field's last round."""
        return self._elapsed % GENERATIONS_PER_ROUND

    def cells(self) -> Cells:
        places, words = self.field.leaves(self._ahead)
        columns, rows = places.T.tolist()
        if self._axes:
            across, down = self._axes
            columns, rows = list(map(across.expand, columns)), list(map(down.expand, rows))
        return arrays.from_leaves(columns, rows, words, *self._corner)

    def population(self) -> int:
        return self.field.population(self._ahead)

    def leaf_count(self) -> int:
        return self.field.leaf_count()
