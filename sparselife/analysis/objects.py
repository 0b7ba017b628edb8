"""A shape that repeats, kept in all its phases so that any generation can be looked up."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from sparselife.analysis import separation
from sparselife.analysis.budget import BudgetedSimulation
from sparselife.analysis.phases import Phases
from sparselife.cells import Bounds, ListedCells, Motion
from sparselife.formats import apgcode
from sparselife.parts.periods import find_motion
from sparselife.parts.shapes import Shape, bounds_of, corner, normalized, shifted
from sparselife.rules import Rule
from sparselife.support.clock import check_time
from sparselife.support.forks import cached_property

MAX_LISTED_CELLS = 500_000
"""Nothing is taken apart or given an apgcode if its phases together have more cells than this."""

_REMEMBERED_SIZE = 200  # cells; larger shapes are too rare to be worth remembering
REMEMBERED_SHAPES = 10_000


class PeriodicObject:
    """A still life, oscillator or spaceship, or several that keep their distance."""

    def __init__(self, shape: Shape, motion: Motion, rule: Rule) -> None:
        self.motion = motion
        self.velocity = motion.velocity
        self.rule = rule
        self._rephased: dict[int, PlacedObject] = {}
        self.phases = Phases(shape, motion, rule)

    def at(self, generation: int, x: int = 0, y: int = 0) -> Shape:
        """The cells at any generation, negative ones too, if generation 0 is put at (x, y)."""
        laps, phase = divmod(generation, self.motion.period)
        return shifted(self.phases[phase], x + laps * self.motion.dx, y + laps * self.motion.dy)

    def from_phase(self, phase: int) -> PlacedObject:
        """Return the object that has this phase, in its place, as its generation 0."""
        if phase not in self._rephased:
            cells = self.phases[phase]
            periodic = PeriodicObject(normalized(cells), self.motion, self.rule) if phase else self
            self._rephased[phase] = PlacedObject(periodic, *corner(cells))
        return self._rephased[phase]

    @cached_property
    def box(self) -> Bounds:
        """The bounds of the envelope and its neighbours, which hold all that it can affect."""
        return bounds_of(self.phases.envelope()).grown(1)

    @cached_property
    def apgcode(self) -> str:
        """The shortest code of its phases and orientations; of those, the first in ASCII."""
        codes = []
        for cells in self.phases.apgcode_candidates():
            check_time()
            codes.append(apgcode.encode(cells))
        best = min(codes, key=lambda code: (len(code), code))
        if self.motion.moves:
            return f"xq{self.motion.period}_{best}"
        if self.motion.period > 1:
            return f"xp{self.motion.period}_{best}"
        return f"xs{len(self.phases[0])}_{best}"

    @cached_property
    def parts(self) -> list[PlacedObject]:
        """Its separate objects, in place. Their apgcodes are the same in any orientation."""
        ways = separation.separate(self.phases.islands(), self.rule)
        ordered = sorted(sorted(map(sorted, way)) for way in ways)
        return min(([self._part(frozenset(c)) for c in way] for way in ordered), key=_apgcodes)

    @cached_property
    def objects(self) -> tuple[str, ...]:
        """The apgcodes of its separate objects, in ASCII order."""
        return _apgcodes(self.parts)

    def _part(self, cells: Shape) -> PlacedObject:
        if cells == self.phases[0]:
            return PlacedObject(self, 0, 0)
        placed = find_object(cells, self.rule, self.motion.period)
        assert placed, "a part of a periodic pattern that runs alone is periodic"
        return placed


class PlacedObject(NamedTuple):
    """An object whose generation 0 has the corner of its bounds at (x, y)."""

    periodic: PeriodicObject
    x: int
    y: int

    @property
    def box(self) -> Bounds:
        return self.periodic.box.shifted(self.x, self.y)

    def cells(self, generation: int = 0) -> Shape:
        return self.periodic.at(generation, self.x, self.y)

    def shifted(self, dx: int, dy: int) -> PlacedObject:
        return PlacedObject(self.periodic, self.x + dx, self.y + dy)

    def advanced(self, generations: int) -> PlacedObject:
        """Return the object as it is so many generations later, or earlier if that is negative."""
        motion = self.periodic.motion
        laps, phase = divmod(generations, motion.period)
        rephased = self.periodic.from_phase(phase)
        return rephased.shifted(self.x + laps * motion.dx, self.y + laps * motion.dy)


def _apgcodes(parts: list[PlacedObject]) -> tuple[str, ...]:
    return tuple(sorted(part.periodic.apgcode for part in parts))


def find_object(cells: Shape, rule: Rule, max_period: int) -> PlacedObject | None:
    """Return the cells as an object if, left alone, they repeat within `max_period` generations."""
    x, y = corner(cells)
    periodic = object_of_shape(shifted(cells, -x, -y), rule, max_period)
    return PlacedObject(periodic, x, y) if periodic else None


def known_object(cells: Shape, rule: Rule, motion: Motion) -> PlacedObject:
    """Return cells as an object, given their least period and its shift."""
    shape = normalized(cells)
    periodic = _known_objects(rule).get(shape) or _new_object(shape, motion, rule)
    return PlacedObject(periodic, *corner(cells))


def object_of_shape(shape: Shape, rule: Rule, max_period: int) -> PeriodicObject | None:
    if periodic := _known_objects(rule).get(shape):
        # An answer must not depend on what was asked before.
        return periodic if periodic.motion.period <= max_period else None
    simulation = BudgetedSimulation(ListedCells(shape), rule)
    motion = find_motion(simulation, rule, max_period, MAX_LISTED_CELLS)
    return _new_object(shape, motion, rule) if motion else None


def _new_object(shape: Shape, motion: Motion, rule: Rule) -> PeriodicObject:
    known, periodic = _known_objects(rule), PeriodicObject(shape, motion, rule)
    if sum(periodic.phases.populations) <= _REMEMBERED_SIZE:
        if len(known) >= REMEMBERED_SHAPES:
            known.clear()
        known[shape] = periodic
    return periodic


@lru_cache(maxsize=4)
def _known_objects(rule: Rule) -> dict[Shape, PeriodicObject]:
    return {}
