"""Looking across the joined edges of a grid, by unfolding it onto the plane.

Beyond each joined edge lies a copy of the whole grid: shifted on a torus, reflected beyond a
twisted edge, and turned on a sphere. Those copies have copies beyond their own edges, and together
they tile the plane. So a job that works on the plane works on the grid, once it is given the
images that cells have in the copies, and its answer is folded back.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sparselife.cells import Bounds, Cell, Cells
from sparselife.errors import LimitError
from sparselife.parts.shapes import Shape, bounds_of, listed
from sparselife.rules import Rule
from sparselife.rules.grid import PLANE, SPHERE, Grid, Side

_MAX_COPIES = 10_000


class _Copy(NamedTuple):
    """A copy of the grid: where its cell (0, 0) lies, and its steps to the right and down."""

    origin: Cell
    across: Cell
    down: Cell

    def image(self, cell: Cell) -> Cell:
        (x, y), (left, top), across, down = cell, *self
        return left + x * across[0] + y * down[0], top + x * across[1] + y * down[1]

    def original(self, image: Cell) -> Cell:
        (left, top), across, down = self
        x, y = image[0] - left, image[1] - top
        return x * across[0] + y * across[1], x * down[0] + y * down[1]

    def beyond(self, edge: _Copy) -> _Copy:
        """Return the copy that lies beside this one as `edge` lies beside the grid."""
        (x, y), (x1, y1), (x2, y2) = (self.image(edge.image(c)) for c in ((0, 0), (1, 0), (0, 1)))
        return _Copy((x, y), (x1 - x, y1 - y), (x2 - x, y2 - y))


_GRID_ITSELF = _Copy((0, 0), (1, 0), (0, 1))


class Unfolding:
    """The copies of a grid that lie within `margin` of it, or of a `box` that overhangs it."""

    def __init__(self, grid: Grid, box: Bounds, margin: int) -> None:
        """Along an unbounded side, only the stretch around `box` is unfolded."""
        self.inside = Bounds(*grid.overlap(box.grown(margin)))
        window = self.inside.union(box).grown(margin)
        edges = list(_copies_at_edges(grid))
        self._copies = {_GRID_ITSELF: self.inside}
        """The part of the window that each copy covers."""
        pending = [_GRID_ITSELF]
        while pending:
            for copy in map(pending.pop().beyond, edges):
                whole = bounds_of(map(copy.image, _corners(self.inside)))
                if copy not in self._copies and (part := whole.intersection(window)):
                    self._copies[copy] = part
                    pending.append(copy)
            if len(self._copies) > _MAX_COPIES:
                raise LimitError(f"the pattern or the distance reaches too often around {grid}")

    def images(self, cells: Cells) -> dict[Cell, Cell]:
        """Map each image of the cells that lies beyond an edge to the cell that it shows."""
        images: dict[Cell, Cell] = {}
        for copy, part in self._copies.items():
            if copy != _GRID_ITSELF:
                shown = cells.crop(bounds_of(map(copy.original, _corners(part))))
                images |= {copy.image(cell): cell for cell in listed(shown, "a joined edge")}
        return images

    def folded(self, cells: Iterable[Cell]) -> Shape:
        """Return the cells of the grid that these show. All must lie within the margin."""
        return frozenset(
            next(copy.original(cell) for copy, part in self._copies.items() if part.holds(cell))
            for cell in cells
        )


def unfolding(cells: Cells, rule: Rule, margin: int) -> Unfolding | None:
    """Unfold the rule's grid, or return None if no joined edge is within `margin` of the cells."""
    grid, box = rule.grid, cells.bounds
    if not grid or grid.topology == PLANE or not box:
        return None
    if all(corner in grid for corner in _corners(box.grown(margin))):
        return None
    return Unfolding(grid, box, margin)


def _corners(box: Bounds) -> tuple[Cell, Cell]:
    return (box.x, box.y), (box.right - 1, box.bottom - 1)


def _copies_at_edges(grid: Grid) -> Iterator[_Copy]:
    """Yield the copy beyond each joined edge, as `Grid.wrap` joins them."""
    x, y = grid.x, grid.y
    for direction in -1, 1:
        if grid.topology == SPHERE:
            # Either turn is about a corner: the top left one, or else the bottom right one.
            pivot = 2 * (x.start if direction < 0 else x.start + x.size) - 1
            yield _Copy((0, pivot), (0, -1), (1, 0))
            yield _Copy((pivot, 0), (0, 1), (-1, 0))
            continue
        if y.size:
            left, step = _along_edge(x, direction)
            yield _Copy((left, direction * y.size), (step, 0), (0, 1))
        if x.size:
            top, step = _along_edge(y, direction)
            yield _Copy((direction * x.size, top), (1, 0), (0, step))


def _along_edge(side: Side, direction: int) -> tuple[int, int]:
    """Return where the coordinate 0 lies in the copy beyond an edge, and which way it runs."""
    if side.twisted:
        return 2 * side.start + side.size - 1 - side.shift, -1
    return -direction * side.shift, 1
