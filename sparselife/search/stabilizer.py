"""Settling soups quickly, with clusters found by a kernel and looked up by their pictures.

The proof is that of `analyze`. Only the way to it is shorter, and a soup that this way does not
fit, such as one with a long period, is handed to `StabilizationDetector`.
"""

from collections.abc import Callable
from functools import lru_cache

from sparselife.analysis.lifespan import find_lifespan
from sparselife.analysis.objects.ash import Ash, connected
from sparselife.analysis.objects.collisions import CollisionFinder, cells_at
from sparselife.analysis.objects.periodic import (
    REMEMBERED_SHAPES,
    PeriodicObject,
    PlacedObject,
    object_of_shape,
)
from sparselife.analysis.objects.shapes import Shape, corner, normalized
from sparselife.analysis.stabilization import DEFAULT_GENERATIONS, StabilizationDetector
from sparselife.rules import Rule, parse_rule
from sparselife.search.runner import MAX_POPULATION, SoupRunner, shape_of
from sparselife.search.soups import Settled, SoupSeries

_STRIDE = 12
"""The population is read at multiples of this, which nearly all natural periods divide."""

_STEADY_READINGS = 2
_FEWEST_STRIDES = 32


class SoupStabilizer:
    """Holds one soup at a time, so it is for one thread."""

    def __init__(self, soups: SoupSeries) -> None:
        self._soups = soups
        self._rule = parse_rule(soups.rule)
        self._runner = SoupRunner(self._rule)
        self._object_of = _objects_by_bitmap(self._rule)

    def settle(self, index: int) -> Settled | None:
        runner = self._runner
        runner.load(self._soups.bits(index))
        readings: list[tuple[int, int]] = []
        while runner.generation < DEFAULT_GENERATIONS:
            strides = max(_FEWEST_STRIDES, runner.generation // (16 * _STRIDE))
            population = runner.advance(strides * _STRIDE)
            if population > MAX_POPULATION:
                return None
            readings.append((runner.generation, population))
            if self._is_steady(population) and (ash := self._find_ash()):
                # From its lifespan on, a soup has the same population at every reading.
                unsettled = (generation for generation, seen in readings if seen != population)
                return Settled(ash, max(unsettled, default=0), runner.generation)
        detector = StabilizationDetector(self._soups.cells(index), self._rule, threads=1)
        outcome = detector.run()
        return Settled(outcome, 0, detector.generation) if isinstance(outcome, Ash) else None

    def lifespan(self, index: int) -> int:
        """Of a soup that is known to settle."""
        settled = self.settle(index)
        assert settled
        ash, at_least, proved_at = settled
        soup = self._soups.cells(index)
        return find_lifespan(soup, self._rule, ash, proved_at, at_least=at_least, engine="tiles")[0]

    def _is_steady(self, population: int) -> bool:
        return self._runner.is_asleep or all(
            self._runner.advance(_STRIDE) == population for _ in range(_STEADY_READINGS)
        )

    def _find_ash(self) -> Ash | None:
        """The ash, if every cluster repeats with the stride and no two will come near."""
        objects = self._objects()
        while objects is not None:
            finder = CollisionFinder(objects)
            pairs = list(finder.neighbours())
            if not pairs:
                return None if any(finder.approaches()) else Ash(objects)
            objects = self._joined(objects, connected(pairs))
        return None

    def _objects(self) -> list[PlacedObject] | None:
        clusters = self._runner.clusters()
        if clusters is None:
            return None
        objects = []
        for x, y, bitmap in clusters:
            if not (periodic := self._object_of(bitmap)):
                return None
            objects.append(PlacedObject(periodic, x, y))
        return objects

    def _joined(
        self, objects: list[PlacedObject], groups: list[frozenset[int]]
    ) -> list[PlacedObject] | None:
        taken = frozenset().union(*groups)
        joined = [placed for index, placed in enumerate(objects) if index not in taken]
        for group in groups:
            cells = cells_at((objects[index] for index in group), 0)
            if not (periodic := _short_period_object(normalized(cells), self._rule)):
                return None
            joined.append(PlacedObject(periodic, *corner(cells)))
        return joined


def _short_period_object(shape: Shape, rule: Rule) -> PeriodicObject | None:
    periodic = object_of_shape(shape, rule, _STRIDE)
    return periodic if periodic and _STRIDE % periodic.motion.period == 0 else None


@lru_cache(maxsize=4)
def _objects_by_bitmap(rule: Rule) -> Callable[[bytes], PeriodicObject | None]:
    @lru_cache(maxsize=REMEMBERED_SHAPES)
    def object_of(bitmap: bytes) -> PeriodicObject | None:
        return _short_period_object(shape_of(bitmap), rule)

    return object_of
