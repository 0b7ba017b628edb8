"""Splitting a periodic pattern into as many objects as can each run alone.

A cell belongs with the cells that it was born of or survived among: that makes islands, which
extend through time. An island may still need another, to suppress a birth that it would cause
on its own. So a bi-block is two objects, and the two hooks of an aircraft carrier are one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from sparselife.analysis.budget import check_time
from sparselife.analysis.objects.shapes import Shape
from sparselife.cells import Cell
from sparselife.rules import WEIGHTS, Rule
from sparselife.rules.rule import NEIGHBOURHOODS

_MAX_CHOICES = 2000
"""At most so many ways of grouping islands are tried, and the best of them is taken."""

PhaseCell = tuple[int, Cell]
"""A phase and a cell that is alive in it."""

SuppressedBirth = frozenset[tuple[PhaseCell, int]]
"""Around a cell that is dead in the next phase: each island, and its part of the neighbourhood."""


class UnionFind(dict[PhaseCell, PhaseCell]):
    """Disjoint sets. Each member points towards the one that stands for its group.

    Its length is the number of joins.
    """

    def find(self, phase_cell: PhaseCell) -> PhaseCell:
        while phase_cell in self:
            parent = self[phase_cell]
            self[phase_cell] = self.get(parent, parent)
            phase_cell = parent
        return phase_cell

    def join(self, one: PhaseCell, other: PhaseCell) -> None:
        one, other = self.find(one), self.find(other)
        if one != other:
            self[max(one, other)] = min(one, other)


class Islands(NamedTuple):
    """An island is known by the least of its cells in phase 0."""

    of_cells: dict[Cell, PhaseCell]
    """The island of each cell of phase 0."""
    births: set[SuppressedBirth]


def separate(islands: Islands, rule: Rule) -> set[frozenset[Shape]]:
    """List each way to get the most objects, as their first phases. There is nearly always one."""

    def objects(groups: UnionFind) -> frozenset[Shape]:
        check_time()
        members = defaultdict(set)
        for cell, island in islands.of_cells.items():
            members[groups.find(island)].add(cell)
        return frozenset(map(frozenset, members.values()))

    return set(map(objects, _finest_groupings(islands.births, rule.table)))


def weights_by_group(
    groups: UnionFind, weights: Iterable[tuple[PhaseCell, int]]
) -> dict[PhaseCell, int]:
    """Add up the weight that each group has in a neighbourhood."""
    parts: defaultdict[PhaseCell, int] = defaultdict(int)
    for phase_cell, weight in weights:
        parts[groups.find(phase_cell)] += weight
    return parts


@lru_cache(maxsize=64)
def could_give_birth(table: bytes) -> set[int]:
    """The neighbourhoods in which some of the live cells, without the rest, give a live cell."""
    found = set[int]()
    for n in NEIGHBOURHOODS:
        if table[n] or any(n & ~weight in found for weight in WEIGHTS.values()):
            found.add(n)
    return found


@lru_cache(maxsize=64)
def weights_that_matter(table: bytes) -> list[tuple[Cell, int]]:
    """List the neighbours that the rule reads. A hexagonal rule, for one, ignores two corners."""
    return [
        (offset, weight)
        for offset, weight in WEIGHTS.items()
        if any(table[n] != table[n ^ weight] for n in NEIGHBOURHOODS)
    ]


def _finest_groupings(births: set[SuppressedBirth], table: bytes) -> list[UnionFind]:
    """Search, depth first, for the fewest joins after which no group gives a birth of its own."""
    ordered = sorted(births, key=sorted)
    best: list[UnionFind] = []
    pending, tried = [UnionFind()], 0
    while pending and (not best or tried < _MAX_CHOICES):
        check_time()
        groups, tried = pending.pop(), tried + 1
        choice = _join_where_forced(groups, ordered, table)
        if best and len(groups) > len(best[0]):
            continue
        if choice is None:
            best = [*(other for other in best if len(other) == len(groups)), groups]
            continue
        unstable, stabilizers = choice
        for stabilizer in stabilizers:
            pending.append(UnionFind(groups))
            pending[-1].join(unstable, stabilizer)
    return best


def _join_where_forced(
    groups: UnionFind, births: list[SuppressedBirth], table: bytes
) -> tuple[PhaseCell, list[PhaseCell]] | None:
    """Make the forced joins, and return a group that still needs one of several others, if any."""
    while True:
        choice, joins = None, len(groups)
        for unstable, stabilizers in _needs(groups, births, table):
            if len(stabilizers) == 1:
                groups.join(unstable, stabilizers[0])
            else:
                choice = choice or (unstable, stabilizers)
        if len(groups) == joins:
            return choice


def _needs(
    groups: UnionFind, births: list[SuppressedBirth], table: bytes
) -> Iterator[tuple[PhaseCell, list[PhaseCell]]]:
    """Each group that would bring a cell to life on its own, with the others around that cell."""
    for birth in births:
        parts = weights_by_group(groups, birth)
        for group, part in parts.items():
            if table[part]:
                yield group, sorted(parts.keys() - {group})
