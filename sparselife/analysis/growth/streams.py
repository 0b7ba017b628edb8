"""Whether the objects that a mechanism has yet to make will ever hit anything."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import lcm
from typing import NamedTuple

from sparselife.analysis.budget import check_time
from sparselife.analysis.objects.collisions import CollisionFinder, relative_velocity
from sparselife.analysis.objects.periodic import PlacedObject
from sparselife.analysis.objects.shapes import Box, hull
from sparselife.cells import Motion

_ROUNDING = 3
"""An object's box is this many cells from its exact path at most, whatever its phase."""


def later_copy(placed: PlacedObject, motion: Motion, laps: int) -> PlacedObject:
    """Return the object that a mechanism makes `laps` periods after this one.

    It is placed where it would be at generation 0 if it had always existed.
    """
    return placed.advanced(-laps * motion.period).shifted(laps * motion.dx, laps * motion.dy)


def first_collision_of_output(
    newest: Sequence[PlacedObject], motion: Motion, objects: Sequence[PlacedObject]
) -> int | None:
    """Find the first generation at which a later copy of `newest` hits one of the `objects`.

    Those include `newest`, so two later copies are covered too: they meet only if the pair that
    was made some periods before them does.
    """
    by_velocity = defaultdict(list)
    for placed in newest:
        by_velocity[placed.periodic.velocity].append(placed)
    everything, births = list(objects), {}
    for velocity, group in by_velocity.items():
        period = lcm(*(placed.periodic.motion.period for placed in group))
        box = hull(placed.box for placed in group).grown(_ROUNDING)
        output = _Output(box, Motion(period, *velocity.drift(period)), motion)
        laps: set[int] = set()
        for target in objects:
            check_time()
            if target.periodic.velocity != velocity:
                laps.update(output.laps_that_reach(target))
        for lap, placed in product(sorted(laps), group):
            births[len(everything)] = lap * motion.period
            everything.append(later_copy(placed, motion, lap))
    collision = CollisionFinder(everything, births).first_collision() if births else None
    return collision.first if collision else None


class _Inequality(NamedTuple):
    """per_lap * lap + per_age * age <= limit"""

    per_lap: int
    per_age: int
    limit: int


class _Output(NamedTuple):
    """The objects of one velocity that a mechanism has just made."""

    box: Box
    motion: Motion
    mechanism: Motion

    def laps_that_reach(self, target: PlacedObject) -> range:
        """Return the periods whose output may touch the target, without those that repeat others.

        Seen from the target, the box moves with the mechanism until it is made, and then with its
        own velocity. So touching is a set of linear inequalities in the lap and the age.
        """
        carried = relative_velocity(target.periodic.velocity, self.mechanism)
        free = relative_velocity(target.periodic.velocity, self.motion)
        ours, theirs, period = self.box, target.box, self.mechanism.period
        inequalities = [_Inequality(0, -1, 0)]
        for per_lap, per_age, nearest, furthest in (
            (carried.dx * period, free.dx, theirs.left - ours.right, theirs.right - ours.left),
            (carried.dy * period, free.dy, theirs.top - ours.bottom, theirs.bottom - ours.top),
        ):
            inequalities.append(_Inequality(per_lap, per_age, furthest * carried.period))
            inequalities.append(_Inequality(-per_lap, -per_age, -nearest * carried.period))
        first, last = _solve_for_laps(inequalities)
        if last is None:
            # The target lies in the lane of the output. Some copies are made while they are beside
            # it; those after them pass it from end to end, in a cycle of relative phases.
            step = max(abs(carried.dx), abs(carried.dy)) * period
            beside = (ours.longest_side + theirs.longest_side) * carried.period // (step or 1)
            last = first + (beside if step else 0) + self._cycle(target, free)
        return range(first, last + 1)

    def _cycle(self, target: PlacedObject, free: Motion) -> int:
        """Return after how many periods a copy passes a target in its lane just as another did."""
        spacing = relative_velocity(self.mechanism, self.motion)
        along = Fraction(spacing.dx, free.dx) if free.dx else Fraction(spacing.dy, free.dy)
        delay = self.mechanism.period * along * Fraction(free.period, spacing.period)
        return lcm(
            (delay / target.periodic.motion.period).denominator,
            ((delay - self.mechanism.period) / self.motion.period).denominator,
        )


def _solve_for_laps(inequalities: list[_Inequality]) -> tuple[int, int | None]:
    """Return the first lap from 1 on for which some age fits, and the last, or None if endless.

    This is Fourier-Motzkin elimination: every lower bound on the age is set against every upper.
    """
    bounds = [(each.per_lap, each.limit) for each in inequalities if not each.per_age]
    bounds += [
        (
            low.per_lap * high.per_age - high.per_lap * low.per_age,
            low.limit * high.per_age - high.limit * low.per_age,
        )
        for low, high in product(inequalities, repeat=2)
        if low.per_age < 0 < high.per_age
    ]
    if any(limit < 0 for factor, limit in bounds if not factor):
        return 1, 0
    first = max([1, *(-(limit // -factor) for factor, limit in bounds if factor < 0)])
    return first, min((limit // factor for factor, limit in bounds if factor > 0), default=None)
