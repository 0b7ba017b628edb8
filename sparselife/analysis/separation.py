"""Splitting a periodic pattern into as many objects as can each run alone.

A cell belongs with the cells that it was born of or survived among: that makes islands, which
extend through time. An island may still need another, to suppress a birth that it would cause
on its own. So a bi-block is two objects, and the two hooks of an aircraft carrier are one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sparselife.cells import Cell
from sparselife.parts.shapes import Shape
from sparselife.rules import Rule
from sparselife.support.clock import check_time

_MAX_CHOICES = 2000
"""At most so many ways of grouping islands are tried, and the best of them is taken."""

Island = int
"""An island is known by the index of the least of its cells."""

SuppressedBirth = frozenset[tuple[Island, int]]
"""Around a cell that is dead in the next phase: each island, and its part of the neighbourhood."""


class _UnionFind(dict[Island, Island]):
    """Disjoint sets. Each member points towards the one that stands for its group.

    Its length is the number of joins.
    """

    def find(self, island: Island) -> Island:
        while island in self:
            parent = self[island]
            self[island] = self.get(parent, parent)
            island = parent
        return island

    def join(self, one: Island, other: Island) -> None:
        one, other = self.find(one), self.find(other)
        if one != other:
            self[max(one, other)] = min(one, other)


class Islands(NamedTuple):
    of_cells: dict[Cell, Island]
    """The island of each cell of phase 0."""
    births: set[SuppressedBirth]


def separate(islands: Islands, rule: Rule) -> set[frozenset[Shape]]:
    """List each way to get the most objects, as their first phases. There is nearly always one."""

    def objects(groups: _UnionFind) -> frozenset[Shape]:
        check_time()
        members = defaultdict(set)
        for cell, island in islands.of_cells.items():
            members[groups.find(island)].add(cell)
        return frozenset(map(frozenset, members.values()))

    return set(map(objects, _finest_groupings(islands.births, rule.table)))


def _weights_by_group(
    groups: _UnionFind, weights: Iterable[tuple[Island, int]]
) -> dict[Island, int]:
    """Add up the weight that each group has in a neighbourhood."""
    parts: defaultdict[Island, int] = defaultdict(int)
    for island, weight in weights:
        parts[groups.find(island)] += weight
    return parts


def _finest_groupings(births: set[SuppressedBirth], table: bytes) -> list[_UnionFind]:
    """Search, depth first, for the fewest joins after which no group gives a birth of its own."""
    ordered = sorted(births, key=sorted)
    best: list[_UnionFind] = []
    pending, tried = [_UnionFind()], 0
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
            pending.append(_UnionFind(groups))
            pending[-1].join(unstable, stabilizer)
    return best


def _join_where_forced(
    groups: _UnionFind, births: list[SuppressedBirth], table: bytes
) -> tuple[Island, list[Island]] | None:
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
    groups: _UnionFind, births: list[SuppressedBirth], table: bytes
) -> Iterator[tuple[Island, list[Island]]]:
    """Each group that would bring a cell to life on its own, with the others around that cell."""
    for birth in births:
        parts = _weights_by_group(groups, birth)
        for group, part in parts.items():
            if table[part]:
                yield group, sorted(parts.keys() - {group})
