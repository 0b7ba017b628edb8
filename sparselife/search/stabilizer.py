"""Settling soups quickly, with clusters found by a kernel and looked up by their pictures.

The proof is that of `analyze`. Only the way to it is shorter, and a soup that this way does not
fit, such as one with a long period, is handed to `Watch`.
"""

from collections.abc import Callable
from functools import lru_cache

from sparselife.analysis.lifespan import find_lifespan
from sparselife.analysis.objects.ash import Ash, connected
from sparselife.analysis.objects.collisions import Traffic, cells_at
from sparselife.analysis.objects.periodic import REMEMBERED_SHAPES, Orbit, Placed, find_orbit
from sparselife.analysis.objects.shapes import Shape, corner, normalized
from sparselife.analysis.stabilization import DEFAULT_GENERATIONS, Watch
from sparselife.rules import Rule, parse_rule
from sparselife.search.runner import MAX_POPULATION, Dish, shape_of
from sparselife.search.soups import Settled, Soups

_STRIDE = 12
"""The population is read at multiples of this, which nearly all natural periods divide."""

_STEADY_READINGS = 2
_FEWEST_STRIDES = 32


class Settler:
    """Holds one soup at a time, so it is for one thread."""

    def __init__(self, soups: Soups) -> None:
        self._soups = soups
        self._rule = parse_rule(soups.rule)
        self._dish = Dish(self._rule)
        self._orbit_of = _orbits_by_picture(self._rule)

    def settle(self, index: int) -> Settled | None:
        dish = self._dish
        dish.fill(self._soups.bits(index))
        readings: list[tuple[int, int]] = []
        while dish.generation < DEFAULT_GENERATIONS:
            strides = max(_FEWEST_STRIDES, dish.generation // (16 * _STRIDE))
            population = dish.advance(strides * _STRIDE)
            if population > MAX_POPULATION:
                return None
            readings.append((dish.generation, population))
            if self._is_steady(population) and (ash := self._prove()):
                # From its lifespan on, a soup has the same population at every reading.
                unsettled = (generation for generation, seen in readings if seen != population)
                return Settled(ash, max(unsettled, default=0), dish.generation)
        watch = Watch(self._soups.cells(index), self._rule, threads=1)
        finding = watch.run()
        return Settled(finding, 0, watch.generation) if isinstance(finding, Ash) else None

    def lifespan(self, index: int) -> int:
        """Of a soup that is known to settle."""
        settled = self.settle(index)
        assert settled
        ash, at_least, proved_at = settled
        soup = self._soups.cells(index)
        return find_lifespan(soup, self._rule, ash, proved_at, at_least=at_least, engine="tiles")[0]

    def _is_steady(self, population: int) -> bool:
        return self._dish.is_asleep or all(
            self._dish.advance(_STRIDE) == population for _ in range(_STEADY_READINGS)
        )

    def _prove(self) -> Ash | None:
        """The ash, if every cluster repeats with the stride and no two will come near."""
        objects = self._objects()
        while objects is not None:
            traffic = Traffic(objects)
            pairs = list(traffic.neighbours())
            if not pairs:
                return None if any(traffic.encounters()) else Ash(objects)
            objects = self._joined(objects, connected(pairs))
        return None

    def _objects(self) -> list[Placed] | None:
        clusters = self._dish.clusters()
        if clusters is None:
            return None
        objects = []
        for x, y, picture in clusters:
            if not (orbit := self._orbit_of(picture)):
                return None
            objects.append((orbit, x, y))
        return objects

    def _joined(self, objects: list[Placed], groups: list[frozenset[int]]) -> list[Placed] | None:
        taken = frozenset().union(*groups)
        joined = [placed for index, placed in enumerate(objects) if index not in taken]
        for group in groups:
            cells = cells_at((objects[index] for index in group), 0)
            if not (orbit := _short_orbit(normalized(cells), self._rule)):
                return None
            joined.append((orbit, *corner(cells)))
        return joined


def _short_orbit(shape: Shape, rule: Rule) -> Orbit | None:
    orbit = find_orbit(shape, rule, _STRIDE)
    return orbit if orbit and _STRIDE % orbit.motion.period == 0 else None


@lru_cache(maxsize=4)
def _orbits_by_picture(rule: Rule) -> Callable[[bytes], Orbit | None]:
    @lru_cache(maxsize=REMEMBERED_SHAPES)
    def orbit_of(picture: bytes) -> Orbit | None:
        return _short_orbit(shape_of(picture), rule)

    return orbit_of
