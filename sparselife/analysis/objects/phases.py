"""The phases of a periodic shape, and the work that has to visit every cell of every phase.

This form keeps them as Python sets. `phase_arrays` does the same with NumPy, for large objects.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from sparselife.analysis.budget import check_time
from sparselife.analysis.objects.separation import (
    Islands,
    UnionFind,
    could_give_birth,
    weights_by_group,
    weights_that_matter,
)
from sparselife.analysis.objects.shapes import Shape, normalized, shifted
from sparselife.cells import Cell, Motion
from sparselife.engines.counter import next_on_plane
from sparselife.rules import Rule
from sparselife.rules.symmetry import symmetries


class ListedPhases:
    def __init__(self, shape: Shape, motion: Motion, rule: Rule) -> None:
        self._motion, self._rule = motion, rule
        self._shapes = [shape]
        for _ in range(motion.period - 1):
            check_time()
            self._shapes.append(frozenset(next_on_plane(self._shapes[-1], rule)))
        self.populations = list(map(len, self._shapes))

    def __getitem__(self, phase: int) -> Shape:
        return self._shapes[phase]

    def __iter__(self) -> Iterator[Shape]:
        return iter(self._shapes)

    def envelope(self) -> Shape:
        """Return every cell that is ever alive, as seen by an observer who drifts along."""
        drifts = map(self._motion.drift, range(self._motion.period))
        steadied = (shifted(s, -x, -y) for s, (x, y) in zip(self._shapes, drifts, strict=True))
        return frozenset().union(*steadied)

    def apgcode_candidates(self) -> Iterator[Iterable[Cell]]:
        """Yield turned and reflected phases, among which are all with the shortest apgcode."""
        shapes = set(map(normalized, self._shapes))
        return (turn.apply(shape) for shape, turn in product(shapes, symmetries(self._rule)))

    def islands(self) -> Islands:
        """Join every cell with those that it was born of or survived among."""
        table, (period, dx, dy) = self._rule.table, self._motion
        groups, suppressed, productive = UnionFind(), [], could_give_birth(table)
        for phase, cells in enumerate(self._shapes):
            check_time()
            for (x, y), seen in self._neighbourhoods(cells).items():
                neighbourhood = sum(seen.values())
                if table[neighbourhood]:
                    child = (phase + 1, (x, y)) if phase + 1 < period else (0, (x - dx, y - dy))
                    for parent in seen:
                        groups.join(child, (phase, parent))
                elif neighbourhood in productive:
                    suppressed.append([((phase, cell), weight) for cell, weight in seen.items()])
        births = (weights_by_group(groups, neighbours) for neighbours in suppressed)
        return Islands(
            {cell: groups.find((0, cell)) for cell in self._shapes[0]},
            {frozenset(weights.items()) for weights in births if len(weights) > 1},
        )

    def _neighbourhoods(self, cells: Shape) -> dict[Cell, dict[Cell, int]]:
        """Find for each cell the live cells that it sees, with their weights."""
        seen: defaultdict[Cell, dict[Cell, int]] = defaultdict(dict)
        for (dx, dy), weight in weights_that_matter(self._rule.table):
            for cell in cells:
                seen[cell[0] - dx, cell[1] - dy][cell] = weight
        return seen
