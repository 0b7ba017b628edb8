"""Where and when periodic objects come close enough to affect each other, for all time to come.

Two objects are in contact when some cell has both in its neighbourhood. Without contact, each
goes on as if it were alone. Objects of one velocity are in contact again and again or never;
those of different velocities only while their boxes cross, which is a matter of arithmetic. So is
whether the objects that a gun or puffer has yet to make will ever hit anything.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from math import lcm
from typing import NamedTuple

from sparselife.analysis.objects import PeriodicObject, PlacedObject
from sparselife.cells import Bounds, Motion
from sparselife.engines.counter import next_on_plane
from sparselife.parts.shapes import Shape, bounds_of, halo
from sparselife.support.clock import check_time

_ROUNDING = 3
"""An object's box is this many cells from its exact path at most, whatever its phase."""


class _IndexedBox(NamedTuple):
    box: Bounds
    object_index: int


class Approach(NamedTuple):
    """Two objects, by index, that can be in contact only from `first` to `last`."""

    first: int
    last: int
    one: int
    other: int


class CollisionFinder:
    """Finds the contacts among objects, which it keeps in groups of one velocity.

    `births` gives, by index, the first generation of each object that does not exist yet.
    """

    def __init__(
        self, objects: Sequence[PlacedObject], births: Mapping[int, int] | None = None
    ) -> None:
        self._objects = objects
        self._births = births or {}
        self._velocity_groups: defaultdict[Motion, list[_IndexedBox]] = defaultdict(list)
        for index, (periodic, x, y) in enumerate(objects):
            entry = _IndexedBox(periodic.box.shifted(x, y), index)
            self._velocity_groups[periodic.velocity].append(entry)

    def neighbours(self) -> Iterator[tuple[int, int]]:
        """Yield the pairs of one velocity whose envelopes are in contact."""
        for group in self._velocity_groups.values():
            # The sweep goes from left to right, so a tall group is laid on its side.
            whole = Bounds.union(*(entry.box for entry in group))
            is_tall = whole.height > whole.width
            boxes = sorted((_transposed(box) if is_tall else box, index) for box, index in group)
            for position, (box, one) in enumerate(boxes, 1):
                check_time()
                for later in range(position, len(boxes)):
                    other_box, other = boxes[later]
                    if other_box.x >= box.right:
                        break
                    if other_box.y < box.bottom and box.y < other_box.bottom:
                        (a, ax, ay), (b, bx, by) = self._objects[one], self._objects[other]
                        if _overlap(a, b, bx - ax, by - ay):
                            yield one, other

    def approaches(self, start: int = 0) -> Iterator[Approach]:
        """Yield every crossing of boxes at different velocities that is not over before `start`."""
        groups = [
            (velocity, group, Bounds.union(*(entry.box for entry in group)))
            for velocity, group in self._velocity_groups.items()
        ]
        for (u, ours, our_hull), (v, theirs, their_hull) in combinations(groups, 2):
            relative = relative_velocity(u, v)
            if not crossing(our_hull, their_hull, relative, start):
                continue
            near = [other for other in theirs if crossing(our_hull, other.box, relative, start)]
            for box, one in ours:
                check_time()
                for other_box, other in near:
                    if times := crossing(box, other_box, relative, start):
                        first = max(times[0], self._births.get(one, start))
                        first = max(first, self._births.get(other, start))
                        if first <= times[1]:
                            yield Approach(first, times[1], one, other)

    def first_collision(self, start: int = 0) -> Approach | None:
        """Find the first generation from `start` on at which a spaceship makes a difference to
        another object. None proves that this never happens. A near miss is no collision."""
        earliest: Approach | None = None
        for first, last, one, other in sorted(self.approaches(start)):
            check_time()
            end = min(last + 1, earliest.first) if earliest else last + 1
            for generation in range(first, end):
                if self._disturbed(one, other, generation):
                    earliest = Approach(generation, generation, one, other)
                    break
        return earliest

    def _disturbed(self, one: int, other: int, generation: int) -> bool:
        ours, theirs = sorted((self._objects[i].cells(generation) for i in (one, other)), key=len)
        reach = halo(ours)
        contact = reach & halo(
            halo(reach) & theirs
        )  # Of a large object, only the near cells count.
        if not contact:
            return False
        # Three objects can cause a birth that no two of them do, so all that are near take part.
        near = list(self._within(bounds_of(contact), generation))
        actual = next_on_plane(cells_at(near, generation), self._objects[one].periodic.rule)
        return bool(ours & theirs or contact & (actual ^ cells_at(near, generation + 1)))

    def _within(self, window: Bounds, generation: int) -> Iterator[PlacedObject]:
        for velocity, group in self._velocity_groups.items():
            dx, dy = velocity.drift(generation)
            moved = window.shifted(-dx, -dy)
            for box, index in group:
                if box.intersection(moved) and self._births.get(index, generation) <= generation:
                    yield self._objects[index]


def _transposed(box: Bounds) -> Bounds:
    return Bounds(box.y, box.x, box.height, box.width)


def cells_at(objects: Iterable[PlacedObject], generation: int) -> Shape:
    """Return the cells of the objects at that generation, if each runs alone."""
    return frozenset().union(*(periodic.at(generation, x, y) for periodic, x, y in objects))


@lru_cache(maxsize=30_000)
def _overlap(one: PeriodicObject, other: PeriodicObject, dx: int, dy: int) -> bool:
    return not _reach(one).isdisjoint([(x + dx, y + dy) for x, y in _reach(other)])


@lru_cache(maxsize=256)
def _reach(periodic: PeriodicObject) -> Shape:
    return halo(periodic.phases.envelope())


def relative_velocity(observer: Motion, other: Motion) -> Motion:
    """Return the velocity of `other` as seen by an observer who moves too."""
    return Motion(
        observer.period * other.period,
        other.dx * observer.period - observer.dx * other.period,
        other.dy * observer.period - observer.dy * other.period,
    )


def crossing(fixed: Bounds, moving: Bounds, motion: Motion, start: int) -> tuple[int, int] | None:
    """Return the first and last generation, from `start` on, at which two boxes may overlap."""
    first, lasts = start, []
    axes = (
        (motion.dx, fixed.x - moving.right, fixed.right - moving.x),
        (motion.dy, fixed.y - moving.bottom, fixed.bottom - moving.y),
    )
    for step, before, beyond in axes:
        # They overlap if low < step * generation < high. That covers the rounded drift too.
        low, high = before * motion.period, beyond * motion.period
        if step < 0:
            step, low, high = -step, -high, -low
        if step:
            first = max(first, low // step + 1)
            lasts.append((high - 1) // step)
        elif not low < 0 < high:
            return None
    last = min(lasts)
    return (first, last) if first <= last else None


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
        box = Bounds.union(*(placed.box for placed in group)).grown(_ROUNDING)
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

    box: Bounds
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
        for per_lap, per_age, before, beyond in (
            (carried.dx * period, free.dx, theirs.x - ours.right, theirs.right - ours.x),
            (carried.dy * period, free.dy, theirs.y - ours.bottom, theirs.bottom - ours.y),
        ):
            inequalities.append(_Inequality(per_lap, per_age, (beyond - 1) * carried.period))
            inequalities.append(_Inequality(-per_lap, -per_age, -(before + 1) * carried.period))
        first, last = _solve_for_laps(inequalities)
        if last is None:
            # The target lies in the lane of the output. Some copies are made while they are beside
            # it; those after them pass it from end to end, in a cycle of relative phases.
            step = max(abs(carried.dx), abs(carried.dy)) * period
            length = max(ours.width, ours.height) + max(theirs.width, theirs.height)
            beside = length * carried.period // (step or 1)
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
