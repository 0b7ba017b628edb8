"""A rule as a boolean circuit, which decides as many cells at once as a word has bits.

A circuit has two stages, so that the work done on one row serves the rows above and below too.
It runs on anything with `& | ^ ~`: on LLVM vectors to make code, and on integers to be checked.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

Bits = Any
Planes = tuple[Bits, ...]

Formula = tuple[Any, ...]
"""NEVER, ALWAYS, ("signal", index), ("~", formula), or (one of "&|^", formula, formula)."""
NEVER: Formula = ("never",)
ALWAYS: Formula = ("always",)

_ALL = (1 << 512) - 1
_CELLS = [sum(1 << n for n in range(512) if n & 256 >> place) for place in range(9)]
"""The truth tables of the nine cells, NW to SE: bit n is the state in neighbourhood n."""


@dataclass(frozen=True)
class Circuit:
    across: Callable[[Bits, Bits, Bits], Planes]
    """From a row's west, own and east cells to what the next stage needs of that row."""
    signals: Callable[[Planes, Planes, Planes], Sequence[Bits]]
    """From the planes of three rows to the inputs of the formula."""
    formula: Formula

    def decide(self, above: Planes, row: Planes, below: Planes) -> Bits:
        signals = self.signals(above, row, below)

        @cache
        def value(formula: Formula) -> Bits:
            match formula:
                case ("~", inner):
                    return ~value(inner)
                case ("&", first, second):
                    return value(first) & value(second)
                case ("|", first, second):
                    return value(first) | value(second)
                case ("^", first, second):
                    return value(first) ^ value(second)
                case ("signal", index):
                    return signals[index]
            nothing = signals[0] ^ signals[0]
            return ~nothing if formula == ALWAYS else nothing

        return value(self.formula)

    def truth_table(self) -> int:
        return int(self.decide(*_rows_of_all_neighbourhoods(self.across)) & _ALL)


def circuit_for(table: bytes) -> Circuit:
    """The smallest circuit that we can find for a rule, checked on all 512 neighbourhoods."""
    wanted = sum(alive << n for n, alive in enumerate(table))
    circuit = _by_counting(wanted) or _by_decision_diagram(wanted)
    if circuit.truth_table() != wanted:
        raise AssertionError("a circuit differs from its rule")
    return circuit


def _rows_of_all_neighbourhoods(across: Callable[..., Planes]) -> list[Planes]:
    return [across(*_CELLS[start : start + 3]) for start in (0, 3, 6)]


# Totalistic rules: adders count the neighbours, and a short formula reads the count.


def _row_sums(west: Bits, cell: Bits, east: Bits) -> Planes:
    """The ones and twos of the sum of all three, the same of the outer two, and the cell."""
    side_ones, side_twos = west ^ east, west & east
    return side_ones ^ cell, side_twos | side_ones & cell, side_ones, side_twos, cell


def _count_bits(above: Planes, row: Planes, below: Planes) -> Sequence[Bits]:
    (up_ones, up_twos, *_), (down_ones, down_twos, *_) = above, below
    *_, side_ones, side_twos, cell = row
    outer_ones = up_ones ^ down_ones
    carry = up_ones & down_ones | outer_ones & side_ones
    outer_twos, outer_fours = up_twos ^ down_twos, up_twos & down_twos
    inner_twos, inner_fours = side_twos ^ carry, side_twos & carry
    ones = outer_ones ^ side_ones
    twos = outer_twos ^ inner_twos
    fours = outer_fours ^ inner_fours | outer_twos & inner_twos
    eights = outer_fours & inner_fours
    # Where `twos` is set, this equals `fours`, and it takes two gates fewer.
    rough_fours = outer_fours | inner_fours
    return cell, ones, twos, rough_fours, eights, fours


_GATES_TO_MAKE = (0, 0, 0, 1, 1, 3)


def _by_counting(wanted: int) -> Circuit | None:
    """None if the count does not decide the rule."""
    signals = _count_bits(*_rows_of_all_neighbourhoods(_row_sums))

    @cache
    def search(on: int, off: int, unused: frozenset[int]) -> Formula | None:
        """The shortest formula that is true on all of `on` and false on all of `off`."""
        if not (on and off):
            return ALWAYS if on else NEVER
        options = []
        for index in sorted(unused):
            bits, rest, signal = signals[index], unused - {index}, ("signal", index)
            if_clear = search(on & ~bits, off & ~bits, rest)
            if_set = search(on & bits, off & bits, rest)
            if if_clear and if_set:
                options.append(_select(signal, if_clear, if_set))
            if flipped := search(on & ~bits | off & bits, off & ~bits | on & bits, rest):
                options.append(("^", signal, flipped))
        return min(options, key=lambda option: _gate_count(option, _GATES_TO_MAKE), default=None)

    formula = search(wanted, _ALL & ~wanted, frozenset(range(len(signals))))
    return Circuit(_row_sums, _count_bits, formula) if formula else None


# Any other rule: a decision diagram over the nine cells.

_CELL_ORDERS = (
    (0, 1, 2, 3, 4, 5, 6, 7, 8),
    (4, 0, 1, 2, 5, 8, 7, 6, 3),
    (0, 1, 2, 5, 8, 7, 6, 3, 4),
    (4, 1, 3, 5, 7, 0, 2, 6, 8),
    (4, 0, 2, 6, 8, 1, 3, 5, 7),
)
"""The size of a diagram depends on the order in which it asks; no one order suits all rules."""


def _by_decision_diagram(wanted: int) -> Circuit:
    def diagram(where: int, order: Sequence[int]) -> Formula:
        if wanted & where in (0, where):
            return ALWAYS if wanted & where else NEVER
        cell, *rest = order
        if_dead, if_alive = (
            diagram(where & ~_CELLS[cell], rest),
            diagram(where & _CELLS[cell], rest),
        )
        return _select(("signal", cell), if_dead, if_alive)

    diagrams = (diagram(_ALL, order) for order in _CELL_ORDERS)
    smallest = min(diagrams, key=lambda formula: _gate_count(formula, [0] * len(_CELLS)))
    return Circuit(lambda *cells: cells, lambda above, row, below: above + row + below, smallest)


def _select(signal: Formula, if_clear: Formula, if_set: Formula) -> Formula:
    if if_clear == if_set:
        return if_set
    if if_clear == NEVER:
        return signal if if_set == ALWAYS else ("&", signal, if_set)
    if if_set == NEVER:
        return ("~", signal) if if_clear == ALWAYS else ("&", ("~", signal), if_clear)
    if if_set == ALWAYS:
        return ("|", signal, if_clear)
    if if_clear == ALWAYS:
        return ("|", ("~", signal), if_set)
    return ("|", ("&", signal, if_set), ("&", ("~", signal), if_clear))


def _gate_count(formula: Formula, signal_costs: Sequence[int]) -> int:
    """Equal parts count once. Negation is free, since CPUs have an and-not instruction."""
    parts, pending = set(), [formula]
    while pending:
        parts.add(part := pending.pop())
        pending += [inner for inner in part[1:] if isinstance(inner, tuple) and inner not in parts]
    gates = sum(part[0] in ("&", "|", "^") for part in parts)
    return gates + sum(signal_costs[part[1]] for part in parts if part[0] == "signal")
