"""Where and when periodic objects come close enough to affect each other, for all time to come.

Two objects are in contact when some cell has both in its neighbourhood. Without contact, each
goes on as if it were alone. Objects of one velocity are in contact again and again or never;
those of different velocities only while their boxes cross, which is a matter of arithmetic.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

from sparselife.analysis.objects.periodic import Box, PeriodicObject, PlacedObject
from sparselife.analysis.objects.shapes import Shape, halo
from sparselife.cells import Motion
from sparselife.engines.counter import next_on_plane

_Edges = tuple[int, int, int, int]
_Boxed = tuple[int, int, int, int, int]
"""The left, top, right and bottom of an object's box, and the object's index."""


class Approach(NamedTuple):
    """Two objects, by index, that can be in contact only from `first` to `last`."""

    first: int
    last: int
    one: int
    other: int


class CollisionFinder:
    """Objects, sorted into fleets of one velocity."""

    def __init__(self, objects: Sequence[PlacedObject]) -> None:
        self._objects = objects
        self._velocity_groups: defaultdict[Motion, list[_Boxed]] = defaultdict(list)
        for index, (periodic, x, y) in enumerate(objects):
            left, top, right, bottom = periodic.box
            self._velocity_groups[periodic.velocity].append(
                (left + x, top + y, right + x, bottom + y, index)
            )

    def neighbours(self) -> Iterator[tuple[int, int]]:
        """The pairs of one velocity whose envelopes are in contact."""
        for velocity_group in self._velocity_groups.values():
            velocity_group.sort()
            for position, (_, top, right, bottom, one) in enumerate(velocity_group, 1):
                for later in range(position, len(velocity_group)):
                    other_left, other_top, _, other_bottom, other = velocity_group[later]
                    if other_left > right:
                        break
                    if other_top <= bottom and top <= other_bottom:
                        (a, ax, ay), (b, bx, by) = self._objects[one], self._objects[other]
                        if _overlap(a, b, bx - ax, by - ay):
                            yield one, other

    def approaches(self, start: int = 0) -> Iterator[Approach]:
        """Every crossing of boxes at different velocities that is not over before `start`."""
        velocity_groups = [
            (velocity, velocity_group, _hull(velocity_group))
            for velocity, velocity_group in self._velocity_groups.items()
        ]
        for (u, ours, our_hull), (v, theirs, their_hull) in combinations(velocity_groups, 2):
            relative = Motion(
                u.period * v.period,
                v.dx * u.period - u.dx * v.period,
                v.dy * u.period - u.dy * v.period,
            )
            if not _crossing(our_hull, their_hull, relative, start):
                continue
            near = [box for box in theirs if _crossing(our_hull, box, relative, start)]
            for one, other in product(ours, near):
                if times := _crossing(one, other, relative, start):
                    yield Approach(*times, one[4], other[4])

    def first_collision(self, start: int = 0) -> Approach | None:
        """The first generation from `start` on at which a spaceship makes a difference to another
        object. None proves that this never happens. A near miss is no collision."""
        earliest: Approach | None = None
        for first, last, one, other in sorted(self.approaches(start)):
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
        xs, ys = zip(*contact, strict=True)
        near = list(self._within(Box(min(xs), min(ys), max(xs), max(ys)), generation))
        actual = next_on_plane(cells_at(near, generation), self._objects[one][0].rule)
        return bool(ours & theirs or contact & (actual ^ cells_at(near, generation + 1)))

    def _within(self, window: Box, generation: int) -> Iterator[PlacedObject]:
        for velocity, velocity_group in self._velocity_groups.items():
            dx, dy = velocity.drift(generation)
            for left, top, right, bottom, index in velocity_group:
                across = left + dx <= window.right and window.left <= right + dx
                if across and top + dy <= window.bottom and window.top <= bottom + dy:
                    yield self._objects[index]


def cells_at(objects: Iterable[PlacedObject], generation: int) -> Shape:
    """Where the objects are at that generation, if each runs alone."""
    return frozenset().union(*(periodic.at(generation, x, y) for periodic, x, y in objects))


@lru_cache(maxsize=30_000)
def _overlap(one: PeriodicObject, other: PeriodicObject, dx: int, dy: int) -> bool:
    return not _reach(one).isdisjoint([(x + dx, y + dy) for x, y in _reach(other)])


@lru_cache(maxsize=256)
def _reach(periodic: PeriodicObject) -> Shape:
    return halo(periodic.envelope())


def _hull(velocity_group: list[_Boxed]) -> _Edges:
    lefts, tops, rights, bottoms, _ = zip(*velocity_group, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _crossing(
    fixed: _Edges | _Boxed, moving: _Edges | _Boxed, motion: Motion, start: int
) -> tuple[int, int] | None:
    """The first and last generation, from `start` on, at which two boxes may overlap."""
    first, lasts = start, []
    for axis, step in (0, motion.dx), (1, motion.dy):
        # They overlap if low < step * generation < high. The extra 1 covers the rounded drift.
        low = (fixed[axis] - moving[axis + 2] - 1) * motion.period
        high = (fixed[axis + 2] - moving[axis] + 1) * motion.period
        if step < 0:
            step, low, high = -step, -high, -low
        if step:
            first = max(first, low // step + 1)
            lasts.append((high - 1) // step)
        elif not low < 0 < high:
            return None
    last = min(lasts)
    return (first, last) if first <= last else None
