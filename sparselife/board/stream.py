"""Steps a stream of rows by one generation, three rows at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from sparselife.board.checks import checked_rows
from sparselife.rules import Grid, Rule, parse_rule
from sparselife.rules.grid import PLANE, Side

OLD = 0b01
"""The bit of a cell that holds its present state."""


def next_rows(rows: Iterable[Iterable[int]], *, rule: str = "B3/S23") -> Iterator[list[int]]:
    """Yield the next generation of a board with dead edges, row by row, in O(width) space."""
    table = rule_for_boards(rule).table

    def stream() -> Iterator[list[int]]:
        above = row = None
        for below in chain(checked_rows(rows), [None]):
            if row is not None:
                yield [table[n] for n in neighbourhoods(above, row, below)]
            above, row = row, below

    return stream()


def neighbourhoods(
    above: Sequence[int] | None, row: Sequence[int], below: Sequence[int] | None
) -> Iterator[int]:
    """Yield the number of each cell's neighbourhood (see `rules.rule`), from the old states."""
    still_in_view = 0b110_110_110
    neighbourhood = 0
    for x in range(len(row) + 1):
        neighbourhood = neighbourhood << 1 & still_in_view
        if x < len(row):
            north = above is not None and int(above[x]) & OLD
            south = below is not None and int(below[x]) & OLD
            neighbourhood |= north << 6 | (int(row[x]) & OLD) << 3 | south
        if x > 0:
            yield neighbourhood


def rule_for_boards(rule: str) -> Rule:
    return parse_rule(rule, grid=Grid(PLANE, Side(1), Side(1)))  # Any finite grid allows B0.
