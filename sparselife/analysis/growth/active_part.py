"""Taking a growing pattern apart into its active part and the objects that have left it.

To an observer who moves along with a gun, puffer or rake, it looks the same after each period, and
so do its streams of output. Only the far ends of the streams and stray objects change. So those
are found first, and each stream is traced back from its far end. What remains is the active part.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from sparselife.analysis.budget import BudgetedSimulation, advanced, check_time
from sparselife.analysis.growth.streams import later_copy
from sparselife.analysis.objects.ash import Ash, find_ash
from sparselife.analysis.objects.periodic import PlacedObject, find_object
from sparselife.analysis.objects.shapes import (
    Box,
    Shape,
    box_of,
    clusters,
    coarse_clusters,
    corner,
    halo,
    normalized,
    shifted,
)
from sparselife.cells import Cell, Motion, PlainCells
from sparselife.rules import Rule

_COMMON_PERIODS = 4
"""A cluster that repeats within so many generations is taken for output, and gets no vote."""

_RARE = 4
"""A shape that occurs more often than this says little about where the active part has gone."""

_SHORT_OBJECT_PERIOD, _LONG_OBJECT_PERIOD = 32, 1024
_MAX_OBJECT_GAP = 16  # cells between the pieces of one object, such as a Cordership


class Chain(NamedTuple):
    """Copies of one object, each a period behind the one before it. There may be just one."""

    oldest: PlacedObject
    newest: PlacedObject
    cells: Shape


@dataclass(frozen=True)
class GrowthParts:
    active: list[Shape]
    """The groups of cells, far from each other, that are not periodic alone."""
    chains: list[Chain]
    bystanders: Shape
    """The cells, far from the active ones, that repeat alone and keep pace with them."""
    changed: Shape
    """The cells that differ from a period ago, for an observer who moves along."""

    def zones(self, margin: int) -> list[Box]:
        return [box_of(group).grown(margin) for group in self.active]


def find_output(cells: Shape, motion: Motion, rule: Rule) -> Ash | None:
    """Split what a mechanism has left into objects, giving up early if it is more than those."""
    max_period = min(max(motion.period, _SHORT_OBJECT_PERIOD), _LONG_OBJECT_PERIOD)
    return find_ash(PlainCells(cells), rule, max_period, max_scale=_MAX_OBJECT_GAP)


def likely_shifts(before: Shape, now: Shape, rule: Rule, generations: int) -> list[Cell]:
    """Guess how far the active part has moved, by a vote among its rarer shapes."""
    old, new = _unstable_shapes(before, now, rule), _unstable_shapes(now, before, rule)
    votes: Counter[Cell] = Counter()
    voters = {shape: places for shape, places in new.items() if len(places) <= _RARE}
    for shape, places in voters.items():
        for (x, y), (old_x, old_y) in product(places, old.get(shape, ())):
            if max(abs(x - old_x), abs(y - old_y)) <= generations:
                votes[x - old_x, y - old_y] += len(shape)
    quorum = sum(len(shape) * len(places) for shape, places in voters.items()) / 2
    winners = sorted((shift for shift in votes if votes[shift] > quorum), key=lambda s: -votes[s])
    return list(dict.fromkeys([*winners[:1], (0, 0)]))


def _unstable_shapes(cells: Shape, other: Shape, rule: Rule) -> dict[Shape, list[Cell]]:
    """Find the corners of the connected shapes that `other` lacks and that are no common object."""
    places = defaultdict(list)
    for cluster in clusters(cells, seeds=cells - other):
        check_time()
        if not find_object(cluster, rule, _COMMON_PERIODS):
            for piece in clusters(cluster, distance=1):
                places[normalized(piece)].append(corner(piece))
    return places


def take_apart(before: Shape, now: Shape, motion: Motion, rule: Rule) -> GrowthParts | None:
    """Split `now`, which was `before` a period ago. None if more than objects have changed."""
    changed = now ^ shifted(before, motion.dx, motion.dy)
    # Of a row of blinkers, which is one cluster, only the end is wanted. But if a piece of an
    # object is unchanged by chance, whole clusters must be taken.
    for distance in 1, 2:
        ends = frozenset().union(*clusters(now, seeds=changed & now, distance=distance))
        if ash := _keeps_population(ends, motion, rule) and find_output(ends, motion, rule):
            rest = set(now - ends)
            chains = [_trace(oldest, motion, now, rest) for oldest in ash.separated()]
            groups = coarse_clusters(rest, max(motion.period, _SHORT_OBJECT_PERIOD))
            active = [group for group in groups if not _keeps_pace(group, motion, rule)]
            return GrowthParts(active, chains, frozenset(rest.difference(*active)), changed)
    return None


def _trace(oldest: PlacedObject, motion: Motion, now: Shape, rest: set[Cell]) -> Chain:
    """Follow a stream back from its far end, and take its cells out of `rest`."""
    check_time()
    newest, members = oldest, [oldest.cells()]
    while True:
        candidate = later_copy(newest, motion, 1)
        cells = candidate.cells()
        if not cells <= rest or halo(cells) & now != cells:
            return Chain(oldest, newest, frozenset().union(*members))
        rest -= cells
        newest = candidate
        members.append(cells)


def _keeps_population(cells: Shape, motion: Motion, rule: Rule) -> bool:
    """Make a quick test that output passes, since its periods show in that of the population."""
    simulation = BudgetedSimulation(PlainCells(cells), rule)
    for _ in range(2):
        simulation.advance(motion.period)
        if simulation.population() != len(cells):
            return False
    return True


def _keeps_pace(group: Shape, motion: Motion, rule: Rule) -> bool:
    cells = PlainCells(group)
    return advanced(cells, rule, motion.period) == cells.shift(motion.dx, motion.dy)
