"""Splitting a periodic pattern into as many objects as can each run alone.

A cell belongs with the cells that it was born of or survived among: that makes islands, which
extend through time. An island may still need another, to suppress a birth that it would cause
on its own. So a bi-block is two objects, and the two hooks of an aircraft carrier are one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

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


def separate(phases: Sequence[Shape], dx: int, dy: int, rule: Rule) -> set[frozenset[Shape]]:
    """List each way to get the most objects, as their first phases.

    There is nearly always just one. After the last phase comes the first, moved by (dx, dy).
    """
    islands, births = _islands(phases, dx, dy, rule)

    def objects(groups: UnionFind) -> frozenset[Shape]:
        members = defaultdict(set)
        for cell in phases[0]:
            members[groups.find(islands.find((0, cell)))].add(cell)
        return frozenset(map(frozenset, members.values()))

    return set(map(objects, _finest_groupings(births, rule.table)))


def _islands(
    phases: Sequence[Shape], dx: int, dy: int, rule: Rule
) -> tuple[UnionFind, set[SuppressedBirth]]:
    islands, suppressed = UnionFind(), []
    productive = _with_productive_part(rule.table)
    for phase, cells in enumerate(phases):
        for (x, y), seen in _neighbourhoods(cells, rule).items():
            neighbourhood = sum(seen.values())
            if rule.table[neighbourhood]:
                child = (phase + 1, (x, y)) if phase + 1 < len(phases) else (0, (x - dx, y - dy))
                for parent in seen:
                    islands.join(child, (phase, parent))
            elif neighbourhood in productive:
                suppressed.append([((phase, cell), weight) for cell, weight in seen.items()])
    births = (_parts(islands, neighbours) for neighbours in suppressed)
    return islands, {frozenset(parts.items()) for parts in births if len(parts) > 1}


def _parts(groups: UnionFind, weights: Iterable[tuple[PhaseCell, int]]) -> dict[PhaseCell, int]:
    """Add up the weight that each group has in a neighbourhood."""
    parts: defaultdict[PhaseCell, int] = defaultdict(int)
    for phase_cell, weight in weights:
        parts[groups.find(phase_cell)] += weight
    return parts


@lru_cache(maxsize=64)
def _with_productive_part(table: bytes) -> set[int]:
    """The neighbourhoods in which some of the live cells, without the rest, give a live cell."""
    found = set[int]()
    for n in NEIGHBOURHOODS:
        if table[n] or any(n & ~weight in found for weight in WEIGHTS.values()):
            found.add(n)
    return found


def _neighbourhoods(cells: Shape, rule: Rule) -> dict[Cell, dict[Cell, int]]:
    """For each cell, the live cells that it sees, with their weights."""
    seen: defaultdict[Cell, dict[Cell, int]] = defaultdict(dict)
    for (dx, dy), weight in _weights_that_matter(rule.table):
        for cell in cells:
            seen[cell[0] - dx, cell[1] - dy][cell] = weight
    return seen


@lru_cache(maxsize=64)
def _weights_that_matter(table: bytes) -> list[tuple[Cell, int]]:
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
        parts = _parts(groups, birth)
        for group, part in parts.items():
            if table[part]:
                yield group, sorted(parts.keys() - {group})
