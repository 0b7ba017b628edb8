"""Any rule as a reduced decision diagram, which is plain data that every engine can run.

To find a cell's next state, start at the first node and read the cells around it one by one. The
state of each chooses the next node, and that of the last one chooses the answer.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from sparselife.cells import Cell
from sparselife.errors import LimitError

HERE, N, E, S, W = (0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)
NE, SE, SW, NW = (1, -1), (1, 1), (-1, 1), (-1, -1)
# Each neighbourhood runs clockwise from the north, as the columns of a rule table do.
MOORE = N, NE, E, SE, S, SW, W, NW
VON_NEUMANN = N, E, S, W
HEXAGONAL = N, E, SE, S, W, NW

MOST_ENTRIES = 1 << 23
MOST_READS = 1 << 21
"""A diagram that needs more than these is refused, which takes a few seconds to find out."""

Summary = Any
"""A hashable value that holds all that matters about the cells that have been read."""


class Diagram(NamedTuple):
    places: tuple[Cell, ...]
    """The cells that are read, in order, as offsets from the one that is decided."""
    levels: tuple[tuple[tuple[int, ...], ...], ...]
    """`levels[k][node][state]` is a node of level k + 1, or on the last level the next state."""

    def next_state(self, states: Iterable[int]) -> int:
        """Return the next state of a cell, given the state at each of the places."""
        node = 0
        for level, state in zip(self.levels, states, strict=True):
            node = level[node][state]
        return node


def build(
    places: Sequence[Cell],
    start: Summary,
    read: Callable[[int, Summary, int], Summary],
    alike: Callable[[int, Summary], Sequence[int]],
    most_reads: int = MOST_READS,
) -> Diagram:
    """Make the diagram of a rule that can be told as reading one cell after another.

    `read(depth, summary, state)` takes in the state at `places[depth]` and returns the new summary,
    or at the last place the next state. `alike(depth, summary)` gives, for each state, the first
    one that has the same effect there, so that only those need be read.
    """
    rows: list[dict[tuple[int, ...], int]] = [{} for _ in places]
    nodes: list[dict[Summary, int]] = [{} for _ in places]
    reads = entries = 0

    def node_for(depth: int, summary: Summary) -> Any:
        nonlocal reads, entries
        if depth == len(places):
            return summary
        if summary not in nodes[depth]:
            firsts = alike(depth, summary)
            distinct = dict.fromkeys(firsts)
            reads, entries = reads + len(distinct), entries + len(firsts)
            if reads > most_reads or entries > MOST_ENTRIES:
                raise LimitError("the rule has too many different cases to be run")
            after = {state: node_for(depth + 1, read(depth, summary, state)) for state in distinct}
            row = tuple(map(after.__getitem__, firsts))
            nodes[depth][summary] = rows[depth].setdefault(row, len(rows[depth]))
        return nodes[depth][summary]

    node_for(0, start)
    return Diagram(tuple(places), tuple(map(tuple, rows)))


def first_alike(effects: Iterable[Any]) -> list[int]:
    """Given an effect for each state, return for each the first state that has the same."""
    firsts: dict[Any, int] = {}
    return [firsts.setdefault(effect, state) for state, effect in enumerate(effects)]
