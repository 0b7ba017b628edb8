"""States as planes of bits, which is how the fast engines hold and step them.

A plane has one bit for each cell. The first holds the live cells, and is the only one that a
cell's neighbours read. Then comes one plane for each bit of the state. Under a rule that has walls,
a last plane holds the cells next to one, and never changes.
"""

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import and_, or_

from sparselife.jit.circuit import Bits, Circuit, circuit_for
from sparselife.rules.states import States

LIVE, FIRST_BIT, NEXT_TO_WALL = 0, 1, -1
"""These are the numbers of planes."""

_MOST_BITS = 8


def plane_count(states: States) -> int:
    return FIRST_BIT + states.bit_count + (states.wall is not None)


def bit_planes(states: States) -> range:
    """Return the numbers of the planes that hold the state, from its lowest bit up."""
    return range(FIRST_BIT, FIRST_BIT + states.bit_count)


def in_states(wanted: Iterable[int], bits: Sequence[Bits]) -> Bits:
    """Return the cells that are in any of these states, given the planes that hold the state."""

    def in_state(state: int) -> Bits:
        return reduce(and_, (plane if state >> k & 1 else ~plane for k, plane in enumerate(bits)))

    return reduce(or_, map(in_state, wanted))


def next_planes(states: States, planes: Sequence[Bits], verdict: Bits) -> list[Bits]:
    """Return all planes but the walls' one generation later.

    The `verdict` holds the cells that the two-state rule beneath would make live.
    """
    if states.wall is not None:
        verdict &= ~(planes[LIVE] & planes[NEXT_TO_WALL])
    bits = [planes[plane] for plane in bit_planes(states)]
    # A circuit takes nine cells, the highest bit of its table's index first.
    inputs = [*[verdict ^ verdict] * (_MOST_BITS - len(bits)), *reversed(bits), verdict]
    rows = inputs[:3], inputs[3:6], inputs[6:]
    return [gates.decide(*(gates.across(*row) for row in rows)) for gates in _circuits(states)]


@cache
def _circuits(states: States) -> list[Circuit]:
    """Return a circuit for each plane that changes.

    Eight bits of state and the verdict have 512 cases, just as the nine cells of a rule do.
    """
    unused = [(0, 0)] * ((1 << states.bit_count) - len(states.after))
    # The table is repeated, so that the circuits ignore the bits that no state has.
    table = [*states.after, *unused] * (1 << _MOST_BITS - states.bit_count)
    after = [state for pair in table for state in pair]
    live = bytes(state in states.live for state in after)
    bits = [bytes(state >> bit & 1 for state in after) for bit in range(states.bit_count)]
    return [circuit_for(plane) for plane in (live, *bits)]
