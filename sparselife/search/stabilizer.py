"""The general path: settles one soup at a time, in any rule.

The proof is that of `analyze`, but clusters are found by a kernel and looked up by their bitmaps.
A soup that this can't settle, such as one with a long period, goes to `StabilizationDetector`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from sparselife.analysis.analyze import analyze
from sparselife.analysis.ash import Ash
from sparselife.analysis.collisions import CollisionFinder, cells_at
from sparselife.analysis.objects import (
    REMEMBERED_SHAPES,
    PeriodicObject,
    PlacedObject,
    object_of_shape,
)
from sparselife.analysis.settle import DEFAULT_GENERATIONS, StabilizationDetector, find_lifespan
from sparselife.cells import Cell, Cells, Motion
from sparselife.parts.clusters import linked
from sparselife.parts.shapes import Shape, corner, normalized
from sparselife.pattern import Pattern
from sparselife.rules import Rule
from sparselife.search import growth
from sparselife.search.growth import Reading
from sparselife.search.runner import MAX_POPULATION, SoupRunner, shape_of

_STRIDE = 12
"""The population is read at multiples of this, which nearly all natural periods divide."""

_STEADY_READINGS = 2
_FEWEST_STRIDES = 32
_FIRST_ROW_CHECK = 3000  # generations
_MAX_ROW_POPULATION = 5000
"""A larger soup is not searched for replicators, since finding its clusters takes too long."""


class Settled(NamedTuple):
    """A soup's final objects. Its lifespan is from `at_least` to `at_most`."""

    objects: list[str]
    at_least: int
    at_most: int
    ash: Ash | None = None
    """The objects in place at generation `at_most`. It is None only if the lifespan is exact."""


class Unsettled(NamedTuple):
    codes: tuple[str, ...] = ()
    """The yl codes of its linear growth, as far as that is proved."""


class SoupStabilizer:
    """Holds one soup at a time, so only one thread may use it."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._runner = SoupRunner(rule)
        self._object_of = _objects_by_bitmap(rule)
        # No soup in Life is known to make a replicator, and looking for one takes time.
        self._may_replicate = rule.notation != "B3/S23"

    def settle(self, soup: Cells) -> Settled | Unsettled:
        runner, readings = self._runner, list[Reading]()
        runner.load(soup)
        while runner.generation < DEFAULT_GENERATIONS:
            strides = max(_FEWEST_STRIDES, runner.generation // (16 * _STRIDE))
            population = runner.advance(strides * _STRIDE)
            readings.append(Reading(runner.generation, population))
            if population > MAX_POPULATION:
                return self._name_growth(soup) if growth.looks_linear(readings) else Unsettled()
            is_due = runner.generation >= _FIRST_ROW_CHECK and population <= _MAX_ROW_POPULATION
            if self._may_replicate and is_due and self._has_row_of_replicators():
                return Unsettled()
            if self._is_steady(population) and (ash := self._find_ash()):
                # From its lifespan on, a soup has the same population at every reading.
                early = (each.generation for each in readings if each.population != population)
                return _settled(ash, max(early, default=0), runner.generation)
        if growth.looks_linear(readings) and (
            codes := growth.mechanism_codes(runner.cells(), self._rule)
        ):
            return Unsettled(codes)
        return self._analyze(soup)

    def lifespan(self, soup: Cells) -> int:
        """Return the exact lifespan of a soup that is known to settle."""
        settled = self.settle(soup)
        assert isinstance(settled, Settled), "what the fast path settles, the general path does too"
        _, at_least, at_most, ash = settled
        if not ash:
            return at_most
        return find_lifespan(soup, self._rule, ash, at_most, at_least=at_least, engine="tiles")[0]

    def _analyze(self, soup: Cells) -> Settled | Unsettled:
        detector = StabilizationDetector(soup, self._rule, threads=1)
        outcome = detector.run()
        if isinstance(outcome, Ash):
            return _settled(outcome, 0, detector.generation)
        if isinstance(outcome, Motion):
            analysis = analyze(Pattern(soup, rule=str(self._rule)))
            if analysis.census is not None and analysis.lifespan is not None:
                objects = list(Counter(analysis.census).elements())
                return Settled(objects, analysis.lifespan, analysis.lifespan)
        return Unsettled(growth.codes_of(outcome, self._rule))

    def _name_growth(self, soup: Cells) -> Unsettled:
        """Name the linear growth of a soup that has too many cells."""
        if codes := growth.mechanism_codes(self._runner.cells(), self._rule):
            return Unsettled(codes)
        detector = StabilizationDetector(soup, self._rule, self._runner.generation, threads=1)
        return Unsettled(growth.codes_of(detector.run(), self._rule))

    def _has_row_of_replicators(self) -> bool:
        places: defaultdict[bytes, list[Cell]] = defaultdict(list)
        for x, y, bitmap in self._runner.clusters():
            places[bitmap].append((x, y))
        return any(
            len(copies) >= growth.MIN_REPLICATORS
            and any(bitmap)
            and not self._object_of(bitmap)
            and growth.is_long_row(copies)
            for bitmap, copies in places.items()
        )

    def _is_steady(self, population: int) -> bool:
        return self._runner.is_asleep or all(
            self._runner.advance(_STRIDE) == population for _ in range(_STEADY_READINGS)
        )

    def _find_ash(self) -> Ash | None:
        """Return the ash, if every cluster repeats with the stride and no two will come near."""
        objects = self._objects()
        while objects is not None:
            finder = CollisionFinder(objects)
            pairs = list(finder.neighbours())
            if not pairs:
                return None if any(finder.approaches()) else Ash(objects)
            objects = self._joined(objects, linked(pairs))
        return None

    def _objects(self) -> list[PlacedObject] | None:
        objects = []
        for x, y, bitmap in self._runner.clusters():
            if not (periodic := self._object_of(bitmap)):
                return None
            objects.append(PlacedObject(periodic, x, y))
        return objects

    def _joined(
        self, objects: list[PlacedObject], groups: list[frozenset[int]]
    ) -> list[PlacedObject] | None:
        """Make each group of neighbours one object, or return None if one does not repeat."""
        taken = frozenset().union(*groups)
        joined = [placed for index, placed in enumerate(objects) if index not in taken]
        for group in groups:
            cells = cells_at((objects[index] for index in group), 0)
            if not (periodic := _short_period_object(normalized(cells), self._rule)):
                return None
            joined.append(PlacedObject(periodic, *corner(cells)))
        return joined


def _settled(ash: Ash, at_least: int, at_most: int) -> Settled:
    objects = [code for periodic, _, _ in ash.objects for code in periodic.objects]
    return Settled(objects, at_least, at_most, ash)


def _short_period_object(shape: Shape, rule: Rule) -> PeriodicObject | None:
    periodic = object_of_shape(shape, rule, _STRIDE)
    return periodic if periodic and _STRIDE % periodic.motion.period == 0 else None


@lru_cache(maxsize=4)
def _objects_by_bitmap(rule: Rule) -> Callable[[bytes], PeriodicObject | None]:
    @lru_cache(maxsize=REMEMBERED_SHAPES)
    def object_of(bitmap: bytes) -> PeriodicObject | None:
        return _short_period_object(shape_of(bitmap), rule) if any(bitmap) else None

    return object_of
