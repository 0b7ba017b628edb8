"""Taking a pattern apart into periodic objects, with the proof that it is no more than those.

Such objects can be looked up at any generation, which is also how `rewind` goes back in time.
"""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf, lcm

from sparselife import limits
from sparselife.analysis.budget import advanced
from sparselife.analysis.collisions import CollisionFinder, cells_at
from sparselife.analysis.objects import MAX_LISTED_CELLS, PlacedObject, find_object
from sparselife.cells import Cell, Cells, ListedCells, Motion
from sparselife.errors import ArgumentError, LimitError
from sparselife.parts import walls
from sparselife.parts.clusters import clusters, linked
from sparselife.parts.shapes import Shape
from sparselife.pattern import Pattern, from_data, to_data
from sparselife.rules import Rule
from sparselife.support.clock import check_time

_MAX_REWOUND_PERIOD = 1024


@dataclass(frozen=True)
class Ash:
    """Periodic objects. Generations count from the one at which they were found."""

    objects: Sequence[PlacedObject]
    collision: int | None = None
    """Up to this generation each object runs as if alone; if None, for ever."""

    @property
    def motion(self) -> Motion | None:
        """The period and shift of all the objects together, or None if they drift apart."""
        velocities = {periodic.velocity for periodic, _, _ in self.objects}
        if len(velocities) != 1:
            return None
        period = lcm(*(periodic.motion.period for periodic, _, _ in self.objects))
        return Motion(period, *velocities.pop().drift(period))

    def separated(self) -> list[PlacedObject]:
        """Return the objects as a census counts them: a bi-block, for one, as two blocks."""
        return [part.shifted(x, y) for periodic, x, y in self.objects for part in periodic.parts]

    def census(self) -> dict[str, int]:
        return sorted_census(
            Counter(code for periodic, _, _ in self.objects for code in periodic.objects)
        )

    def holds_from(self, generation: int, cells: Cells) -> bool:
        """Whether `cells`, a pattern at that generation, are the objects and stay them."""
        population = sum(
            periodic.phases.populations[generation % periodic.motion.period]
            for periodic, _, _ in self.objects
        )
        return (
            cells.population == population
            and cells.to_set() == cells_at(self.objects, generation)
            # Objects can meet and yet come out as if they had not.
            and not CollisionFinder(self.objects).first_collision(generation)
        )


def sorted_census(census: Mapping[str, int]) -> dict[str, int]:
    """Order a census with the commonest objects first, and otherwise by apgcode."""
    return dict(sorted(census.items(), key=lambda entry: (-entry[1], entry[0])))


def has_objects(rule: Rule) -> bool:
    """Whether patterns are taken apart under this rule. That needs the plane, and two states."""
    return not rule.grid and rule.has_two_states


def find_ash(cells: Cells, rule: Rule, max_period: int, *, max_scale: float = inf) -> Ash | None:
    """Split the cells into objects of periods up to `max_period` that don't collide before then.

    It starts from the smallest clusters. One that does not repeat alone, such as a spark or the
    bee of a shuttle, takes in its surroundings, up to gaps of about `max_scale` cells. Those that
    touch or soon collide are joined.
    """
    if cells.population > MAX_LISTED_CELLS:
        return None
    parts = _Parts(clusters(cells.to_set()), rule, max_period)
    while parts.place_all(max_scale):
        objects = list(parts.placed.values())
        finder = CollisionFinder(objects)
        if pairs := list(finder.neighbours()):
            parts.join(pairs)
        elif (collision := finder.first_collision()) and collision.first < max_period:
            parts.join([(collision.one, collision.other)])
        else:
            return Ash(objects, collision.first if collision else None)
    return None


def periodic_parts(
    pieces: Iterable[Shape], rule: Rule, max_period: int
) -> list[PlacedObject] | None:
    """Join the pieces until each repeats when alone, whether or not they will collide."""
    parts = _Parts(pieces, rule, max_period)
    return list(parts.placed.values()) if parts.place_all(inf) else None


class _Parts:
    """A pattern in parts: those known to repeat when alone, and loose ones."""

    def __init__(self, parts: Iterable[Shape], rule: Rule, max_period: int) -> None:
        self.placed: dict[Shape, PlacedObject] = {}
        self._loose = list(parts)
        self._rule = rule
        self._max_period = max_period

    def join(self, pairs: list[tuple[int, int]]) -> None:
        """Make one loose part of each linked group of placed ones, given by index."""
        parts = list(self.placed)
        for group in linked(pairs):
            self._loose.append(frozenset().union(*(parts[index] for index in group)))
            for index in group:
                del self.placed[parts[index]]

    def place_all(self, max_scale: float) -> bool:
        while self._loose:
            check_time()
            part, scale = self._loose.pop(), 1
            while not (placed := find_object(part, self._rule, self._max_period)):
                if not self._loose and not self.placed:
                    return False
                size = len(part)
                while len(part) == size:
                    scale *= 2
                    if scale > max_scale:
                        return False
                    part = self._with_surroundings(part, scale)
            self.placed[part] = placed
        return True

    def _with_surroundings(self, part: Shape, scale: int) -> Shape:
        """Join the part with its whole cluster, taking squares of that side for cells."""

        def squares(cells: Shape) -> set[Cell]:
            return {(x // scale, y // scale) for x, y in cells}

        others = {other: squares(other) for other in (*self._loose, *self.placed)}
        linked = next(clusters(squares(part).union(*others.values()), seeds=squares(part)))
        taken = {other for other, area in others.items() if not linked.isdisjoint(area)}
        self._loose = [other for other in self._loose if other not in taken]
        self.placed = {other: at for other, at in self.placed.items() if other not in taken}
        return part.union(*taken)


def rewind(pattern: Pattern, generations: int) -> Pattern:
    """Return the pattern as it was so many generations ago, if each of its objects ran alone.

    It must consist of still lifes, oscillators and spaceships, which may be about to collide. The
    result is run forwards as a check, and it is an error unless that gives the pattern.
    """
    data = to_data(pattern)
    live, rule = data.live, data.rule.for_live_cells("rewind")
    generations = limits.checked_count(generations, "the number of generations")
    if live.population > MAX_LISTED_CELLS:
        raise LimitError(f"rewinding takes at most {MAX_LISTED_CELLS:,} cells")
    if data.rule.fills_empty_space:
        raise ArgumentError(f"can't rewind under {data.rule}: with B0 no object runs alone")
    reason = "it is not made of separate still lifes, oscillators and spaceships"
    reason += " that need no wall" * bool(data.walls)
    for distance in 2, 1:  # Objects that are about to collide may be only one cell apart.
        pieces = clusters(live.to_set(), distance=distance)
        objects = periodic_parts(pieces, rule.on(None), _MAX_REWOUND_PERIOD)
        if objects is None:
            continue
        earlier = data.with_live(ListedCells(cells_at(objects, -generations)))
        if advanced(earlier.live, rule, generations) != live:
            reason = f"its objects would have met within the last {generations:,} generations"
        elif earlier.walls != data.walls or walls.for_run(earlier, generations).walls:
            reason = f"it would have met a wall within the last {generations:,} generations"
            break
        else:
            generation = max(0, data.generation - generations)
            return from_data(dataclasses.replace(earlier, generation=generation, board=data.board))
    raise ArgumentError(f"can't rewind the pattern: {reason}; sl.predecessor searches for any past")
