"""A rule as a boolean circuit, which decides as many cells at once as a word has bits.

A circuit has two stages, so that the work done on one row serves the rows above and below too.
It runs on anything with `& | ^ ~`: on LLVM vectors to make code, and on integers to be checked.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from itertools import chain, product
from operator import and_
from typing import Any

Bits = Any
Planes = tuple[Bits, ...]

Formula = tuple[Any, ...]
"""NEVER, ALWAYS, ("signal", index), ("~", formula), or (one of "&|^", formula, formula)."""
NEVER: Formula = ("never",)
ALWAYS: Formula = ("always",)

Term = list[tuple[int, bool]]
"""Signals, each with the state that it must have."""

_ALL = (1 << 512) - 1
_CELLS = [sum(1 << n for n in range(512) if n & 256 >> place) for place in range(9)]
"""The truth tables of the nine cells, NW to SE: bit n is the state in neighbourhood n."""


@dataclass(frozen=True)
class Circuit:
    across: Callable[[Bits, Bits, Bits], Planes]
    """Turns a row's west, own and east cells into the planes that the next stage needs."""
    signals: Callable[[Planes, Planes, Planes], Sequence[Bits]]
    """Turns the planes of three rows into the inputs of the formula."""
    formula: Formula
    pair: Callable[[Planes, Planes, Planes, Planes], Planes] | None = None
    """Does the work of `decide_pair`, if there is a shorter way than to decide each row alone."""

    def decide_pair(self, above: Planes, upper: Planes, lower: Planes, below: Planes) -> Planes:
        """Return the next states of the two middle rows of four."""
        if self.pair:
            return self.pair(above, upper, lower, below)
        return self.decide(above, upper, lower), self.decide(upper, lower, below)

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
        return int(self.decide(*rows_of_all_neighbourhoods(self.across)) & _ALL)


def circuit_for(table: bytes) -> Circuit:
    """Return the smallest circuit that we can find for a rule, checked on all 512 cases."""
    wanted = sum(alive << n for n, alive in enumerate(table))
    counting, diagram = _by_counting(wanted), _by_decision_diagram(wanted)
    is_smaller = _ADDER_GATES + _gate_count(counting.formula) < _gate_count(diagram.formula)
    circuit = counting if is_smaller else diagram
    if circuit.truth_table() != wanted:
        raise AssertionError("a circuit differs from its rule")
    return circuit


def rows_of_all_neighbourhoods(across: Callable[..., Planes]) -> list[Planes]:
    """Return the planes of three rows as truth tables, with one bit for each neighbourhood."""
    return [across(*_CELLS[start : start + 3]) for start in (0, 3, 6)]


# Adders count the neighbours, and a short formula reads the count. That is all for a totalistic
# rule. One in Hensel's notation needs corrections for the arrangements that its letters name.

_ADDER_GATES = 15
_CENTRE = 4
_ONES, _TWOS, _ROUGH_FOURS, _EIGHTS, _FOURS = range(9, 14)  # signals, after the nine cells
_GATES_TO_MAKE = {_ROUGH_FOURS: 1, _EIGHTS: 1, _FOURS: 3}


def row_sums(west: Bits, cell: Bits, east: Bits) -> Planes:
    """Return the two bits of the sum of all three cells, those of the outer two, and the cells."""
    side_ones, side_twos = west ^ east, west & east
    return side_ones ^ cell, side_twos | side_ones & cell, side_ones, side_twos, west, cell, east


def cells_and_count(above: Planes, row: Planes, below: Planes) -> Sequence[Bits]:
    (up_ones, up_twos, *_), (down_ones, down_twos, *_) = above, below
    _, _, side_ones, side_twos, *_ = row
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
    return *above[-3:], *row[-3:], *below[-3:], ones, twos, rough_fours, eights, fours


_SIGNALS = cells_and_count(*rows_of_all_neighbourhoods(row_sums))


def _by_counting(wanted: int) -> Circuit:
    usual, corrections = 0, []
    bits = _CENTRE, _FOURS, _TWOS, _ONES, _EIGHTS
    for states in product((False, True), repeat=len(bits)):
        literals = list(zip(bits, states, strict=True))
        same_count = _where(literals)
        if 2 * (wanted & same_count).bit_count() > same_count.bit_count():
            usual |= same_count
        if exceptions := (wanted ^ usual) & same_count:
            is_count = _factored([literals[:-1]])  # only 1 to 7 neighbours have arrangements
            corrections.append(("&", is_count, _cover(exceptions, same_count & ~exceptions)))
    formula = _shortest(usual, _ALL & ~usual, frozenset({*bits, _ROUGH_FOURS}))
    assert formula, "the count decides what is usual"
    for correction in corrections:
        formula = "^", formula, correction
    return Circuit(row_sums, cells_and_count, formula)


@lru_cache(maxsize=1 << 13)
def _shortest(on: int, off: int, unused: frozenset[int]) -> Formula | None:
    """Find the shortest formula in these signals that is true on `on` and false on `off`."""
    if not (on and off):
        return ALWAYS if on else NEVER
    options = []
    for index in sorted(unused):
        bits, rest, signal = _SIGNALS[index], unused - {index}, ("signal", index)
        if_clear = _shortest(on & ~bits, off & ~bits, rest)
        if_set = _shortest(on & bits, off & bits, rest)
        if if_clear and if_set:
            options.append(_select(signal, if_clear, if_set))
        if flipped := _shortest(on & ~bits | off & bits, off & ~bits | on & bits, rest):
            options.append(("^", signal, flipped))
    return min(options, key=_gate_count, default=None)


def _cover(on: int, off: int) -> Formula:
    """Greedily find a formula in the cells that is true on `on` and false on `off`."""
    terms = []
    while on:
        example = on & -on
        term = [(cell, bool(bits & example)) for cell, bits in enumerate(_CELLS)]
        # The count is known, so the fewer of the live and the dead cells tell the rest.
        is_mostly_alive = 2 * sum(alive for _, alive in term) > len(term)
        for literal in sorted(term, key=lambda literal: literal[1] != is_mostly_alive):
            shorter = [other for other in term if other != literal]
            term = term if _where(shorter) & off else shorter
        terms.append(term)
        on &= ~_where(term)
    return _factored(terms)


def _where(term: Term) -> int:
    return reduce(and_, (_SIGNALS[i] if state else ~_SIGNALS[i] for i, state in term), _ALL)


def _factored(terms: list[Term]) -> Formula:
    """Return a formula that is true where any of the terms is."""
    if not terms or not all(terms):
        return ALWAYS if terms else NEVER
    ((common, _),) = Counter(chain(*terms)).most_common(1)
    inner = _factored([[x for x in term if x != common] for term in terms if common in term])
    others = _factored([term for term in terms if common not in term])
    index, state = common
    first = _select(("signal", index), *((NEVER, inner) if state else (inner, NEVER)))
    return first if others == NEVER else ("|", first, others)


# A decision diagram over the nine cells suits rules that have little to do with the count.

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
    smallest = min(diagrams, key=_gate_count)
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


def _gate_count(formula: Formula) -> int:
    """Count gates. Equal parts count once, and negation is free, since CPUs have an and-not."""
    parts, pending = set(), [formula]
    while pending:
        parts.add(part := pending.pop())
        pending += [inner for inner in part[1:] if isinstance(inner, tuple) and inner not in parts]
    gates = sum(part[0] in ("&", "|", "^") for part in parts)
    return gates + sum(_GATES_TO_MAKE.get(part[1], 0) for part in parts if part[0] == "signal")
