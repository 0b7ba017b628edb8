"""Where and when periodic objects come close enough to affect each other, for all time to come.

Two objects are in contact when some cell has both in its neighbourhood. Without contact, each
goes on as if it were alone. Objects of one velocity are in contact again and again or never;
those of different velocities only while their boxes cross, which is a matter of arithmetic.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from sparselife.analysis.budget import check_time
from sparselife.analysis.objects.periodic import PeriodicObject, PlacedObject
from sparselife.analysis.objects.shapes import Box, Shape, box_of, halo, hull
from sparselife.cells import Motion
from sparselife.engines.counter import next_on_plane


class _IndexedBox(NamedTuple):
    box: Box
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
            whole = hull(entry.box for entry in group)
            is_tall = whole.bottom - whole.top > whole.right - whole.left
            boxes = sorted((box.transposed() if is_tall else box, index) for box, index in group)
            for position, (box, one) in enumerate(boxes, 1):
                check_time()
                for later in range(position, len(boxes)):
                    other_box, other = boxes[later]
                    if other_box.left > box.right:
                        break
                    if other_box.top <= box.bottom and box.top <= other_box.bottom:
                        (a, ax, ay), (b, bx, by) = self._objects[one], self._objects[other]
                        if _overlap(a, b, bx - ax, by - ay):
                            yield one, other

    def approaches(self, start: int = 0) -> Iterator[Approach]:
        """Yield every crossing of boxes at different velocities that is not over before `start`."""
        groups = [
            (velocity, group, hull(entry.box for entry in group))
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
        ours, theirs = (cells_at([self._objects[i]], generation) for i in (one, other))
        contact = halo(ours) & halo(theirs)
        if not contact:
            return False
        # Three objects can cause a birth that no two of them do, so all that are near take part.
        near = list(self._within(box_of(contact), generation))
        actual = next_on_plane(cells_at(near, generation), self._objects[one].periodic.rule)
        return bool(ours & theirs or contact & (actual ^ cells_at(near, generation + 1)))

    def _within(self, window: Box, generation: int) -> Iterator[PlacedObject]:
        for velocity, group in self._velocity_groups.items():
            dx, dy = velocity.drift(generation)
            moved = window.shifted(-dx, -dy)
            for box, index in group:
                if box.overlaps(moved) and self._births.get(index, generation) <= generation:
                    yield self._objects[index]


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


def crossing(fixed: Box, moving: Box, motion: Motion, start: int) -> tuple[int, int] | None:
    """Return the first and last generation, from `start` on, at which two boxes may overlap."""
    first, lasts = start, []
    axes = (
        (motion.dx, fixed.left - moving.right, fixed.right - moving.left),
        (motion.dy, fixed.top - moving.bottom, fixed.bottom - moving.top),
    )
    for step, nearest, furthest in axes:
        # They overlap if low < step * generation < high. The extra 1 covers the rounded drift.
        low, high = (nearest - 1) * motion.period, (furthest + 1) * motion.period
        if step < 0:
            step, low, high = -step, -high, -low
        if step:
            first = max(first, low // step + 1)
            lasts.append((high - 1) // step)
        elif not low < 0 < high:
            return None
    last = min(lasts)
    return (first, last) if first <= last else None
