"""Makes a set of cells from runs of live cells, which is how RLE and pictures give a pattern."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sparselife.cells import Cells, PackedCells, PlainCells, leaf, quadtree
from sparselife.limits import check_population

LARGE_POPULATION = 60_000
FEW_CELLS = 8
"""With no more than so many cells to a run, a set takes less room listed than packed."""


class Run(NamedTuple):
    """Live cells side by side, from (x, y) to the right."""

    x: int
    y: int
    length: int


def from_runs(runs: Sequence[Run]) -> Cells:
    population = sum(run.length for run in runs)
    check_population(population)
    if population > max(LARGE_POPULATION, FEW_CELLS * len(runs)):
        return _packed(runs)
    return PlainCells((x + i, y) for x, y, length in runs for i in range(length))


def _packed(runs: Sequence[Run]) -> PackedCells:
    """Make a tree of long runs, at a cost that follows their number and not their length."""

    def within(runs: Iterable[Run], left: int, top: int, side: int) -> tuple[Run, ...]:
        return tuple(
            Run(start - left, y - top, end - start)
            for x, y, length in runs
            if top <= y < top + side
            and (start := max(x, left)) < (end := min(x + length, left + side))
        )

    def divide(height: int, runs: tuple[Run, ...]) -> list[tuple[Run, ...]]:
        half = leaf.SIDE << (height - 1)
        return [within(runs, i * half, j * half, half) for i, j in quadtree.QUADRANTS]

    def solve(runs: tuple[Run, ...]) -> int:
        rows = [0] * leaf.SIDE
        for x, y, length in runs:
            rows[y] |= ((1 << length) - 1) << x
        return leaf.from_rows(rows)

    left, top = min(run.x for run in runs), min(run.y for run in runs)
    span = max(max(x + length - left, y + 1 - top) for x, y, length in runs)
    height = max((span - 1).bit_length() - leaf.LEVEL, 0)
    return PackedCells(
        quadtree.build(within(runs, left, top, span), height, divide, solve), left, top
    )
