"""A shape that repeats, kept in all its phases so that any generation can be looked up."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import NamedTuple

from sparselife.analysis.objects import separation
from sparselife.analysis.objects.canonical import canonical_apgcode
from sparselife.analysis.objects.shapes import Box, Shape, corner, normalized, shifted
from sparselife.analysis.periodicity import find_motion
from sparselife.cells import Motion, PlainCells
from sparselife.engines.counter import next_on_plane
from sparselife.rules import Rule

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
        self.phases = [shape]
        for _ in range(motion.period - 1):
            self.phases.append(frozenset(next_on_plane(self.phases[-1], rule)))

    def at(self, generation: int, x: int = 0, y: int = 0) -> Shape:
        """The cells at any generation, negative ones too, if generation 0 is put at (x, y)."""
        laps, phase = divmod(generation, self.motion.period)
        return shifted(self.phases[phase], x + laps * self.motion.dx, y + laps * self.motion.dy)

    def envelope(self) -> Shape:
        """Every cell that is ever alive, as seen by an observer who drifts along."""
        drifts = map(self.motion.drift, range(self.motion.period))
        steadied = (shifted(s, -x, -y) for s, (x, y) in zip(self.phases, drifts, strict=True))
        return frozenset().union(*steadied)

    @cached_property
    def box(self) -> Box:
        """The bounds of the envelope and its neighbours, which hold all that it can affect."""
        xs, ys = zip(*self.envelope(), strict=True)
        return Box(min(xs) - 1, min(ys) - 1, max(xs) + 1, max(ys) + 1)

    @cached_property
    def apgcode(self) -> str:
        return canonical_apgcode(self.phases, self.motion, self.rule)

    @cached_property
    def objects(self) -> tuple[str, ...]:
        """The apgcodes of its separate objects, which are the same in any orientation."""
        ways = separation.separate(self.phases, self.motion.dx, self.motion.dy, self.rule)
        return min(tuple(sorted(map(self._apgcode_of, parts))) for parts in ways)

    def _apgcode_of(self, part: Shape) -> str:
        if part == self.phases[0]:
            return self.apgcode
        periodic = object_of_shape(normalized(part), self.rule, self.motion.period)
        assert periodic, "a part of a periodic pattern that runs alone is periodic"
        return periodic.apgcode


class PlacedObject(NamedTuple):
    """An object whose generation 0 has the corner of its bounds at (x, y)."""

    periodic: PeriodicObject
    x: int
    y: int


def find_object(cells: Shape, rule: Rule, max_period: int) -> PlacedObject | None:
    """Return the cells as an object if, left alone, they repeat within `max_period` generations."""
    x, y = corner(cells)
    periodic = object_of_shape(shifted(cells, -x, -y), rule, max_period)
    return PlacedObject(periodic, x, y) if periodic else None


def object_of_shape(shape: Shape, rule: Rule, max_period: int) -> PeriodicObject | None:
    known = _known_objects(rule)
    if periodic := known.get(shape):
        # An answer must not depend on what was asked before.
        return periodic if periodic.motion.period <= max_period else None
    motion = find_motion(PlainCells(shape), rule, max_period, MAX_LISTED_CELLS)
    if not motion:
        return None
    periodic = PeriodicObject(shape, motion, rule)
    if sum(map(len, periodic.phases)) <= _REMEMBERED_SIZE:
        if len(known) >= REMEMBERED_SHAPES:
            known.clear()
        known[shape] = periodic
    return periodic


@lru_cache(maxsize=4)
def _known_objects(rule: Rule) -> dict[Shape, PeriodicObject]:
    return {}
