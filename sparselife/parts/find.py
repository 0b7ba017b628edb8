"""Finding a small pattern in a large one, and putting another in its place.

The places where it occurs are a tree too, so neither they nor the large pattern are listed.
"""

import heapq
import operator
from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from itertools import chain, count, product, repeat
from typing import NamedTuple

from sparselife.cells import Bounds, Cell, Cells, ListedCells
from sparselife.cells.geometry import IDENTITY, Transform
from sparselife.engines import Simulation
from sparselife.errors import ArgumentError
from sparselife.parts import stencils
from sparselife.parts.edges import Unfolding, unfolding
from sparselife.parts.orientations import Orientation, orientation_of, transformed
from sparselife.parts.periods import Phase, lone_phase, phases_of, shifts_to
from sparselife.parts.shapes import Shape, bounds_of, by_square, halo, listed, shifted
from sparselife.pattern_data import PatternData
from sparselife.rules import Rule
from sparselife.rules.symmetry import symmetries
from sparselife.support.forks import cached_property

_TILE = stencils.REACH - 1  # A stencil holds a square of this side and the cells around it.
_FEW_COPIES = 8
_SORTED_AT_ONCE = 100_000


class Options(NamedTuple):
    orientations: bool
    phases: bool
    isolated: bool


class _Variant(NamedTuple):
    """One form of the pattern sought: it was run, then turned, then moved to the origin."""

    cells: Shape
    width: int
    height: int
    generations: int
    transform: Transform
    shift: Cell
    tests: tuple[tuple[Cell, stencils.AllOf], ...]
    """For each tile of the cells, a shift and a test. The shift leads from a pass to the corner."""


_Place = tuple[int, int, int]
"""The y and x of an occurrence's corner, and the index of its variant, so that they sort by row."""


class Occurrence(ListedCells):
    """A variant in its place. Often only its bounds are wanted, so its cells are made on demand."""

    def __init__(self, variant: _Variant, x: int, y: int) -> None:
        self._variant, self._x, self._y = variant, x, y

    @property
    def phase(self) -> int:
        return self._variant.generations

    def orientation(self, rule: Rule) -> Orientation:
        return orientation_of(self._variant.transform, rule)

    @cached_property
    def bounds(self) -> Bounds:
        return Bounds(self._x, self._y, self._variant.width, self._variant.height)

    @cached_property
    def _occupied(self) -> frozenset[Cell]:  # type: ignore[override]
        return frozenset([(x + self._x, y + self._y) for x, y in self._variant.cells])

    @cached_property
    def planes(self) -> tuple[frozenset[Cell]]:  # type: ignore[override]
        return (self._occupied,)


class Matches:
    """The occurrences of one pattern's live cells in another's. They are sought on first use."""

    def __init__(
        self, whole: PatternData, sought: PatternData, options: Options, job: str = "find"
    ) -> None:
        self._whole, self._cells, self._rule = whole, whole.live, whole.rule.for_live_cells(job)
        self._variants = _variants(sought.for_live_cells(job).cells, self._rule.on(None), options)

    @cached_property
    def _found(self) -> list[tuple[_Variant, Cells]]:
        """Each variant that occurs, with the top-left corners of its occurrences."""
        cells, variants = self._cells, self._variants
        reach = max(max(variant.width, variant.height) for variant in variants)
        found: Iterable[tuple[_Variant, Cells]]
        if unfolded := unfolding(cells, self._rule, reach):
            found = _found_across_edges(cells, variants, unfolded)
        else:
            found = zip(variants, _corners(cells, variants), strict=True)
        return [(variant, corners) for variant, corners in found if corners]

    @cached_property
    def count(self) -> int:
        return sum(corners.population for _, corners in self._found)

    def __iter__(self) -> Iterator[Occurrence]:
        """Give each occurrence once, by the corner of its bounds in reading order."""
        variants = [variant for variant, _ in self._found]
        corners = [corners for _, corners in self._found]
        if self.count <= _SORTED_AT_ONCE:  # which is quicker than the lazy walk
            places: Iterable[_Place] = sorted(chain(*map(_listed_places, corners, count())))
        else:
            places = heapq.merge(*map(_walked_places, corners, count()))
        return (Occurrence(variants[index], x, y) for y, x, index in places)

    def replaced_by(self, replacement: PatternData) -> PatternData:
        """Remove every occurrence. Then add this for each, run, turned and moved as that was."""
        new = replacement.for_live_cells("substitute").cells
        kept, added, generations = self._cells, [], 0
        for variant, corners in self._found:
            if variant.generations > generations:
                simulation = Simulation(new, self._rule.on(None))
                simulation.advance(variant.generations - generations)
                new, generations = simulation.cells(), variant.generations
            turned = transformed(new, variant.transform)
            added.append(_copies(turned.shift(*variant.shift), corners))
            kept -= _copies(ListedCells(variant.cells), corners)
        return self._whole.with_live(kept | _folded(_union(added), self._rule))


@lru_cache(maxsize=16)  # A search asks for the same few patterns again and again.
def _variants(sought: Cells, rule: Rule, options: Options) -> list[_Variant]:
    """List the distinct forms. Of several ways to get one, that with fewest generations counts."""
    if not sought:
        raise ArgumentError("the pattern to find is empty")
    transforms = symmetries(rule) if options.orientations else (IDENTITY,)
    phases = [lone_phase(listed(sought, "the pattern to find"))]
    if options.phases and not rule.fills_empty_space:  # Under B0 nothing can be run alone.
        phases = _until_turned(phases_of(sought, rule), transforms)
    variants: dict[Shape, _Variant] = {}
    for (generation, phase), transform in product(enumerate(phases), transforms):
        live, dead = _turned(phase, transform)
        left, top, width, height = bounds_of(live)
        shift = -left, -top
        if (shape := shifted(live, *shift)) not in variants:
            tests = _tests(shape, shifted(dead if options.isolated else (), *shift))
            variants[shape] = _Variant(shape, width, height, generation, transform, shift, tests)
    return list(variants.values())


def _turned(phase: Phase, transform: Transform) -> Phase:
    return Phase(frozenset(transform.apply(phase.live)), frozenset(transform.apply(phase.dead)))


def _until_turned(phases: list[Phase], transforms: Iterable[Transform]) -> list[Phase]:
    """Keep the phases before the one that holds a turned copy of the first.

    A gun that is its own mirror image after half a period would otherwise be found twice.
    """
    for index, phase in enumerate(phases[1:], 1):
        images = (_turned(phases[0], transform) for transform in transforms)
        if len(phases) % index == 0 and any(any(shifts_to(each, phase.live)) for each in images):
            return phases[:index]
    return phases


def _corners(cells: Cells, variants: list[_Variant]) -> list[Cells]:
    """Return for each variant the top-left corners of its occurrences.

    One that is too large for a stencil is tested a tile at a time, for as long as it may occur.
    """
    untested = {index: list(variant.tests) for index, variant in enumerate(variants)}
    corners: dict[int, Cells] = {}
    while untested:
        shifts, tests = zip(*(rest.pop() for rest in untested.values()), strict=True)
        passes = stencils.apply(tests, cells)
        for index, shift, passed in zip(untested, shifts, passes, strict=True):
            found = passed.shift(*shift)
            corners[index] = corners[index] & found if index in corners else found
        untested = {index: rest for index, rest in untested.items() if rest and corners[index]}
    return list(corners.values())


def _found_across_edges(
    cells: Cells, variants: list[_Variant], unfolded: Unfolding
) -> Iterator[tuple[_Variant, Cells]]:
    """Look among the cells and their images. What crosses an edge becomes a variant of its own."""
    x, y, width, height = unfolded.inside
    with_images = cells | ListedCells(unfolded.images(cells))
    shapes, seen = {variant.cells for variant in variants}, set[Shape]()
    for variant, corners in zip(variants, _corners(with_images, variants), strict=True):
        across, down = variant.width - 1, variant.height - 1
        inside = corners.crop(Bounds(x, y, max(width - across, 0), max(height - down, 0)))
        yield variant, inside
        overlapping = corners.crop(Bounds(x - across, y - down, width + across, height + down))
        for at_x, at_y in overlapping - inside:
            folded = unfolded.folded(shifted(variant.cells, at_x, at_y))
            box = bounds_of(folded)
            shape = shifted(folded, -box.x, -box.y)
            # It shows on both sides of the edge, and on a small grid it may overlap itself.
            if folded in seen or shape in shapes or len(folded) < len(variant.cells):
                continue
            seen.add(folded)
            shift = variant.shift[0] + at_x - box.x, variant.shift[1] + at_y - box.y
            pieces = variant._replace(cells=shape, width=box.width, height=box.height, shift=shift)
            yield pieces, ListedCells([(box.x, box.y)])


def _folded(cells: Cells, rule: Rule) -> Cells:
    """Bring the cells that lie beyond a joined edge back onto the grid."""
    if not (unfolded := unfolding(cells, rule, 0)):
        return cells
    inside = cells.crop(unfolded.inside)
    beyond = listed(cells - inside, "a joined edge")
    return inside | ListedCells(unfolded.folded(beyond))


class _Tile(NamedTuple):
    """The cells of a pattern that lie in the square whose corner is (x, y)."""

    x: int
    y: int
    cells: list[Cell]


def _tiles(cells: Iterable[Cell]) -> list[_Tile]:
    """Cut cells into tiles, with the fullest last."""
    squares = by_square(cells, _TILE)
    tiles = (_Tile(x * _TILE, y * _TILE, inside) for (x, y), inside in squares.items())
    return sorted(tiles, key=lambda tile: len(tile.cells))


def _tests(live: Shape, dead: Shape) -> tuple[tuple[Cell, stencils.AllOf], ...]:
    """Make for each tile the test that passes one cell to the north-west of its corner."""
    tests = []
    for x, y, cells in _tiles(live):
        shift = 1 - x, 1 - y
        stencil = stencils.AllOf(shifted(cells, *shift), shifted(halo(cells) & dead, *shift))
        tests.append((shift, stencil))
    return tuple(tests)


def _listed_places(corners: Cells, index: int) -> list[_Place]:
    xs, ys, _ = corners.tree.coordinates()
    return list(zip(ys.tolist(), xs.tolist(), repeat(index)))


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
    empty: Cells = ListedCells()
    return reduce(operator.or_, parts, empty)
