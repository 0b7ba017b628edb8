"""Finding a small pattern in a large one, and putting another in its place.

The places where it occurs are a packed set too, so neither they nor the large pattern are listed.
"""

import heapq
import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain, count
from typing import NamedTuple

from sparselife.cells import Bounds, Cell, Cells, PlainCells, leaf
from sparselife.cells.base import difference
from sparselife.engines import Simulation
from sparselife.engines.counter import neighbours
from sparselife.errors import ArgumentError
from sparselife.parts import stencils
from sparselife.parts.orientations import transformed
from sparselife.parts.periods import find_motion
from sparselife.parts.shapes import listed, warn_of_joined_edges
from sparselife.rules import Rule
from sparselife.rules.symmetry import Transform, symmetries
from sparselife.support.forks import cached_property

MAX_PERIOD = 1024
MAX_PHASE_CELLS = 500_000
"""A pattern counts as periodic if it repeats within that period, and this many cells in all."""

_TILE = stencils.REACH - 1  # A stencil holds a square of this side and the cells around it.
_IDENTITY = Transform(1, 0, 0, 1)
_FEW_COPIES = 8
_SORTED_AT_ONCE = 100_000


class Options(NamedTuple):
    orientations: bool
    phases: bool
    isolated: bool


class _Variant(NamedTuple):
    """One form of the pattern sought: it was run, then turned, then moved to the origin."""

    cells: frozenset[Cell]
    width: int
    height: int
    generations: int
    transform: Transform
    shift: Cell


_Place = tuple[int, int, int]
"""The y and x of an occurrence's corner, and the index of its variant, so that they sort by row."""


class _Occurrence(PlainCells):
    """A variant in its place. Often only its bounds are wanted, so its cells are made on demand."""

    def __init__(self, variant: _Variant, x: int, y: int) -> None:
        self._variant, self._x, self._y = variant, x, y

    @cached_property
    def bounds(self) -> Bounds:
        return Bounds(self._x, self._y, self._variant.width, self._variant.height)

    @cached_property
    def _cells(self) -> frozenset[Cell]:  # type: ignore[override]
        return frozenset([(x + self._x, y + self._y) for x, y in self._variant.cells])


class Matches:
    """The occurrences of one set of cells in another. They are looked for on first use."""

    def __init__(self, cells: Cells, sought: Cells, rule: Rule, options: Options) -> None:
        self._cells, self._rule, self._isolated = cells, rule, options.isolated
        self._variants = _variants(sought, rule, options)
        warn_of_joined_edges(cells, rule, "finding")

    @cached_property
    def _corners(self) -> list[Cells]:
        return _corners(self._cells, self._variants, self._isolated)

    @cached_property
    def count(self) -> int:
        return sum(corners.population for corners in self._corners)

    def __iter__(self) -> Iterator[Cells]:
        """Give each occurrence once, by the corner of its bounds in reading order."""
        if self.count <= _SORTED_AT_ONCE:  # which is quicker than the lazy walk
            places: Iterable[_Place] = sorted(chain(*map(_listed_places, self._corners, count())))
        else:
            places = heapq.merge(*map(_walked_places, self._corners, count()))
        variants = self._variants
        return (_Occurrence(variants[index], x, y) for y, x, index in places)

    def replaced_by(self, new: Cells) -> Cells:
        """Remove every occurrence. Then add `new` for each, run, turned and moved as that was."""
        kept, added, generations = self._cells, [], 0
        for variant, corners in zip(self._variants, self._corners, strict=True):
            if not corners:
                continue
            if variant.generations > generations:
                simulation = Simulation(new, self._rule.on(None))
                simulation.advance(variant.generations - generations)
                new, generations = simulation.cells(), variant.generations
            turned = transformed(new, variant.transform)
            added.append(_copies(turned.shift(*variant.shift), corners))
            kept = kept.combine(difference, _copies(PlainCells(variant.cells), corners))
        return _union([kept, *added])


def _variants(sought: Cells, rule: Rule, options: Options) -> list[_Variant]:
    """List the distinct forms. Of several ways to get one, that with fewest generations counts."""
    if not sought:
        raise ArgumentError("the pattern to find is empty")
    transforms = symmetries(rule) if options.orientations else [_IDENTITY]
    variants: dict[frozenset[Cell], _Variant] = {}
    for generation, phase in enumerate(_phases(sought, rule, options.phases)):
        for transform in transforms:
            turned = transform.apply(phase)
            bounds = PlainCells(turned).bounds
            assert bounds
            left, top, width, height = bounds
            shape = frozenset([(x - left, y - top) for x, y in turned])
            variant = _Variant(shape, width, height, generation, transform, (-left, -top))
            variants.setdefault(shape, variant)
    return list(variants.values())


def _phases(sought: Cells, rule: Rule, wants_all: bool) -> Iterator[frozenset[Cell]]:
    yield listed(sought, "the pattern to find")
    if wants_all and not rule.fills_empty_space:  # Under B0 nothing can be run alone.
        plane = rule.on(None)
        motion = find_motion(Simulation(sought, plane), plane, MAX_PERIOD, MAX_PHASE_CELLS)
        simulation = Simulation(sought, plane)
        for _ in range(motion.period - 1 if motion else 0):
            simulation.advance(1)
            yield simulation.cells().to_set()


def _corners(cells: Cells, variants: list[_Variant], isolated: bool) -> list[Cells]:
    """Return for each variant the top-left corners of its occurrences.

    One that is too large for a stencil is tested a tile at a time, for as long as it may occur.
    """
    untested = {index: _tiles(variant.cells) for index, variant in enumerate(variants)}
    corners: dict[int, Cells] = {}
    while untested:
        tiles = {index: rest.pop() for index, rest in untested.items()}
        tests = [_stencil(tile, variants[index].cells, isolated) for index, tile in tiles.items()]
        for (index, tile), passed in zip(tiles.items(), stencils.apply(tests, cells), strict=True):
            found = passed.shift(1 - tile.x, 1 - tile.y)
            corners[index] = corners.get(index, found).combine(operator.and_, found)
        untested = {index: rest for index, rest in untested.items() if rest and corners[index]}
    return list(corners.values())


class _Tile(NamedTuple):
    """The cells of a pattern that lie in the square whose corner is (x, y)."""

    x: int
    y: int
    cells: list[Cell]


def _tiles(cells: Iterable[Cell]) -> list[_Tile]:
    """Cut cells into tiles, with the fullest last."""
    squares = defaultdict(list)
    for x, y in cells:
        squares[x - x % _TILE, y - y % _TILE].append((x, y))
    tiles = (_Tile(x, y, inside) for (x, y), inside in squares.items())
    return sorted(tiles, key=lambda tile: len(tile.cells))


def _stencil(tile: _Tile, whole: frozenset[Cell], isolated: bool) -> stencils.AllOf:
    """Make the test that passes one cell to the north-west of the tile's corner."""
    around = {near for cell in tile.cells for near in neighbours(cell)} if isolated else set()
    live, dead = (
        [(x - tile.x + 1, y - tile.y + 1) for x, y in part] for part in (tile.cells, around - whole)
    )
    return stencils.AllOf(live, dead)


def _listed_places(corners: Cells, index: int) -> list[_Place]:
    tree, left, top = corners.placed_tree
    in_leaves = [list(leaf.cells(bits)) for bits in tree.leaves]
    return [
        (top + row * leaf.SIDE + y, left + column * leaf.SIDE + x, index)
        for column, row, node in tree.placed_leaves()
        for x, y in in_leaves[node]
    ]


def _walked_places(corners: Cells, index: int) -> Iterator[_Place]:
    return ((y, x, index) for x, y in corners)


def _copies(cells: Cells, shifts: Cells) -> Cells:
    """Return the union of the cells as moved by each of the shifts."""
    if shifts.population <= _FEW_COPIES:
        return _union(cells.shift(dx, dy) for dx, dy in shifts.to_set())
    # A cell is in the union if, looking back from it by one of the cells, there is a shift.
    tiles = _tiles((-x, -y) for x, y in listed(cells, "a replacement that is used many times"))
    tests = [stencils.AnyOf((x - tile.x, y - tile.y) for x, y in tile.cells) for tile in tiles]
    parts = zip(tiles, stencils.apply(tests, shifts), strict=True)
    return _union(part.shift(-tile.x, -tile.y) for tile, part in parts)


def _union(parts: Iterable[Cells]) -> Cells:
    empty: Cells = PlainCells()
    return reduce(lambda one, other: one.combine(operator.or_, other), parts, empty)
