"""The tiles engine. `layout` gives its data and invariants.

The field always stands at a whole number of rounds from where it was loaded. An odd generation
is worked out only when the cells are asked for, so it wakes nothing.
"""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sparselife.cells import Cells, arrays
from sparselife.cells.integer_arrays import batches
from sparselife.cells.leaves import LEAVES_PER_PATCH, PATCH_LEVEL, PATCH_SIDE
from sparselife.engines.base import Engine, Watch, require_plane
from sparselife.engines.tiles.field import BYTES_PER_TILE, TileField
from sparselife.engines.tiles.layout import GENERATIONS_PER_ROUND
from sparselife.errors import RuleError
from sparselife.rules import Rule
from sparselife.support.resources import Resources

TILES_PER_FULL_PATCH = 6
"""A large pattern that has cells everywhere takes a little less than this."""
TILES_PER_CELL = 2
"""Scattered cells take less than this, since a third of them reach into a second tile."""
SPAN = 1 << 55
"""Patch coordinates below this leave room in 64 bits for cell coordinates and any real run."""


class CompressedAxis:
    """Shortens the wide gaps between patches along one axis, so that machine integers suffice."""

    def __init__(self, coordinates: Iterable[int]) -> None:
        occupied = sorted(set(coordinates))
        gap = max(SPAN // len(occupied), 8)
        self.safe_generations = (gap // 2 - 2) * PATCH_SIDE
        """For this many generations, not even light has crossed half of a shortened gap."""

        self._compressed: dict[int, int] = {}
        self._borders: list[int] = []
        self._offsets = [occupied[0]]
        previous = occupied[0]
        for coordinate in occupied:
            if coordinate - previous > gap:
                self._borders.append(self._compressed[previous] + gap // 2)
                self._offsets.append(coordinate - self._compressed[previous] - gap)
            self._compressed[coordinate] = coordinate - self._offsets[-1]
            previous = coordinate

    def compress(self, coordinate: int) -> int:
        return self._compressed[coordinate]

    def expand(self, coordinate: int) -> int:
        return coordinate + self._offsets[bisect_right(self._borders, coordinate)]


class _Axes(NamedTuple):
    across: CompressedAxis
    down: CompressedAxis


class TilesEngine(Engine):
    name = "tiles"

    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        require_plane(rule, self.name)
        if not rule.has_two_states:
            raise RuleError(f"the tiles engine runs only two-state rules, not {rule}: choose auto")
        super().__init__(cells, rule, resources)
        self._load(cells)

    def _load(self, cells: Cells) -> None:
        field, bounds = TileField(self._rule, self._resources), cells.bounds
        is_compact = bounds and max(bounds.width, bounds.height) <= SPAN
        if is_compact and (points := arrays.listed_points(cells)):
            field.load_cells(points[0])
            axes, corner = None, (0, 0)
        else:
            axes, corner = self._load_tree(field, cells), (cells.tree.x, cells.tree.y)
        self.field, self._axes, self._corner = field, axes, corner
        self.code, self._elapsed = field.code, 0
        self._safe_until = min(axis.safe_generations for axis in axes) if axes else None

    def _load_tree(self, field: TileField, cells: Cells) -> _Axes | None:
        """Load the patches, and return the axes if they had to be compressed."""
        tree, axes = cells.tree, None
        self._resources.require(tree.patch_count * BYTES_PER_TILE, self.name)
        columns, rows, indices = tree.placed(PATCH_LEVEL)
        if len(indices) and tree.side > SPAN * PATCH_SIDE:
            axes = _Axes(CompressedAxis(columns.tolist()), CompressedAxis(rows.tolist()))
            columns = np.fromiter(map(axes.across.compress, columns.tolist()), np.int64)
            rows = np.fromiter(map(axes.down.compress, rows.tolist()), np.int64)
        field.reserve(min(TILES_PER_FULL_PATCH * len(indices), TILES_PER_CELL * cells.population))
        for batch in batches(len(indices), LEAVES_PER_PATCH):
            places = np.column_stack([columns[batch], rows[batch]]).astype(np.int64)
            field.load(places, np.ascontiguousarray(tree.patches(indices[batch])[:, 0]))
        return axes

    def _safe_part(self, limit: int) -> int:
        """Return how many of these generations the field can run as it is."""
        if not self._safe_until or self.field.is_asleep:
            return limit
        if self._elapsed >= self._safe_until:  # Parts that were brought closer may soon meet.
            self._load(self.cells())
            return 0
        return min(limit, self._safe_until - self._elapsed)

    def watch_slice(self, limit: int, watch: Watch) -> int:
        if not (limit := self._safe_part(limit)):
            return 0
        populations = self.field.run_counting(self._ahead, limit, watch.mark)
        watch.populations.extend(populations)
        self._elapsed += len(populations)
        return len(populations)

    def advance_slice(self, limit: int) -> int:
        if not (limit := self._safe_part(limit)):
            return 0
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
        places, words = self.field.patches(self._ahead)
        columns, rows = places.T
        if self._axes:
            across, down = self._axes
            columns = list(map(across.expand, columns.tolist()))
            rows = list(map(down.expand, rows.tolist()))
        return arrays.from_patches(columns, rows, words[:, np.newaxis], *self._corner)

    def population(self) -> int:
        return self.field.population(self._ahead)

    def patch_count(self) -> int:
        return self.field.patch_count()
