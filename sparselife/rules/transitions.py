"""Turns the transitions of a rule table into a diagram.

The first transition that matches gives a cell's next state, and with none the cell stays as it is.
The centre is read first. From then on, one big integer has bits for those of its transitions that
can still match, the earliest lowest, so that reading a neighbour is a few bitwise operations.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from sparselife.cells import Cell
from sparselife.errors import LimitError
from sparselife.rules import diagram
from sparselife.rules.diagram import HERE, Diagram

MOST_TRANSITIONS = 1 << 19
"""This counts a transition once for each of its centres, bound states, turns and reflections."""

_MOST_BITS = 1 << 27  # Reading a neighbour takes a mask of a centre's bits for each state.
_BITS_PER_READ = 1 << 13  # Work on so many bits takes as long as the rest of reading a neighbour.

Input = frozenset[int]
"""The states that a transition accepts in one place."""


class Transition(NamedTuple):
    centre: Input
    neighbours: tuple[Input, ...]
    output: int


def to_diagram(
    transitions: Iterable[Transition], count: int, neighbours: Sequence[Cell], symmetry: str
) -> Diagram:
    """Make the diagram for `count` states. The symmetry is known to suit the neighbours."""
    orders, total = _orders(len(neighbours), symmetry), 0
    by_centre: list[dict[tuple[Input, ...], int]] = [{} for _ in range(count)]
    for centres, inputs, output in transitions:
        if (total := total + len(centres) * len(orders)) > MOST_TRANSITIONS:
            raise LimitError(f"the table stands for over {MOST_TRANSITIONS:,} transitions")
        if symmetry == "permute":
            inputs = tuple(sorted(inputs, key=sorted))
        for image in [tuple(inputs[place] for place in order) for order in orders]:
            for centre in centres:
                by_centre[centre].setdefault(image, output)
    kind = _AnyOrder if symmetry == "permute" else _InOrder
    bits = [len(own) * kind.width(len(neighbours)) for own in by_centre]
    if sum(bits) * count > _MOST_BITS:
        raise LimitError("the table has too many transitions for so many states")
    matchers = [kind(own, count, len(neighbours)) for own in by_centre]

    def read(depth: int, summary: tuple[int, int, int], state: int) -> Hashable:
        """A summary is the centre, the answer if no earlier transition matches, and the bits."""
        centre, answer, possible = summary if depth else (state, state, matchers[state].all)
        matcher = matchers[centre]
        if depth and possible:
            possible = matcher.read(depth - 1, possible, state)
        if certain := possible & matcher.certain[depth]:  # Then no later transition counts.
            first = ((certain & -certain).bit_length() - 1) // matcher.bits_each
            answer = matcher.outputs[first]
            possible &= (1 << first * matcher.bits_each) - 1
        return answer if depth == len(neighbours) else (centre if possible else 0, answer, possible)

    def alike(depth: int, summary: tuple[int, int, int]) -> Sequence[int]:
        centre, _, possible = summary
        if not depth:
            return range(count)
        return matchers[centre].alike[depth - 1] if possible else [0] * count

    most_reads = diagram.MOST_READS // (
        kind.READ_COST + kind.READ_COST * max(bits) // _BITS_PER_READ
    )
    return diagram.build((HERE, *neighbours), (0, 0, 0), read, alike, most_reads)


def _orders(count: int, symmetry: str) -> list[list[int]]:
    """List the orders of the neighbours, which lie on a ring, that turns and reflections give."""
    turns = int(symmetry[len("rotate")]) if symmetry.startswith("rotate") else 1
    orders = [[(i + turn * count // turns) % count for i in range(count)] for turn in range(turns)]
    if "reflect" in symmetry:
        # The mirror goes through the north, or between the two neighbours of a line.
        orders += [order[::-1] if count == 2 else order[:1] + order[:0:-1] for order in orders]
    return orders


class _InOrder:
    """The transitions of one centre, where each neighbour has its own input. Each has one bit."""

    READ_COST = 1

    @staticmethod
    def width(neighbours: int) -> int:
        return 1

    def __init__(self, own: dict[tuple[Input, ...], int], count: int, neighbours: int) -> None:
        self.bits_each, self.outputs = self.width(neighbours), list(own.values())
        self.all = self._joined([1] * len(own))
        """The bits before any neighbour has been read."""
        self.accepts = [self._accepting([row[i] for row in own], count) for i in range(neighbours)]
        """For each input and each state, the first bits of the transitions that accept it."""
        self.alike = list(map(diagram.first_alike, self.accepts))
        self.certain = [self.all]
        """For each number of neighbours read, the bits that match whatever the others are."""
        for masks in reversed(self.accepts):
            self.certain.insert(0, self.certain[0] & reduce(and_, masks))

    def read(self, neighbour: int, possible: int, state: int) -> int:
        return possible & self.accepts[neighbour][state]

    def _joined(self, parts: Sequence[int]) -> int:
        """Join the bits of each transition into one integer."""
        return int("".join(f"{part:0{self.bits_each}b}" for part in reversed(parts)) or "0", 2)

    def _accepting(self, inputs: Sequence[Input], count: int) -> list[int]:
        flags: defaultdict[Input, bytearray]
        flags = defaultdict(lambda: bytearray(len(inputs) * self.bits_each // 8 + 1))
        for number, states in enumerate(inputs):
            byte, bit = divmod(number * self.bits_each, 8)
            flags[states][byte] |= 1 << bit
        masks = [0] * count
        for states, octets in flags.items():
            transitions = int.from_bytes(octets, "little")
            for state in states:
                masks[state] |= transitions
        return masks


class _AnyOrder(_InOrder):
    """Under `permute`, a neighbour may take any input that is still free.

    Listing the orders would take 40,320 lines for one. Instead, a transition has a bit for each
    subset of its inputs, which says that the neighbours so far can take just those.
    """

    READ_COST = 3

    @staticmethod
    def width(neighbours: int) -> int:
        return 1 << neighbours

    def __init__(self, own: dict[tuple[Input, ...], int], count: int, neighbours: int) -> None:
        super().__init__(own, count, neighbours)
        subsets = range(self.bits_each)
        lacking = [sum(1 << s for s in subsets if not s >> i & 1) for i in range(neighbours)]
        # A match is certain once every input is taken that does not accept all states.
        certain = self._spread(self.all)
        for i, masks in enumerate(self.accepts):
            choosy = self._spread(self.all ^ reduce(and_, masks))
            certain &= ~(choosy & self._joined([lacking[i]] * len(own)))
            # Equal inputs are taken in order, so that equal situations have equal bits.
            in_turn = lacking[i] & ~lacking[i - 1]
            free = self._joined([in_turn if i and r[i] == r[i - 1] else lacking[i] for r in own])
            masks[:] = [self._spread(mask) & free for mask in masks]
        self.certain = [certain] * (neighbours + 1)
        self.alike = [diagram.first_alike(zip(*self.accepts, strict=True))] * neighbours

    def read(self, neighbour: int, possible: int, state: int) -> int:
        after = 0
        for i, masks in enumerate(self.accepts):
            after |= (possible & masks[state]) << (1 << i)
        return after

    def _spread(self, first_bits: int) -> int:
        """Set all bits of the transitions whose first bit is set."""
        return (first_bits << self.bits_each) - first_bits
