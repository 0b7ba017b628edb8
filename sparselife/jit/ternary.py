"""Totalistic rules in gates of three inputs, each of which is one instruction under AVX-512.

Two gates add the three cells of a row. Four more add the ones and the twos of three rows, which
gives the sum of nine as two small sums. For Life and many other rules, three further gates turn
those and the cell into its next state: nine in all, where LLVM finds about twelve.

Life can do with eight a row if two rows are decided together, since they share their own sum.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

from sparselife.jit import interpreter, vectors
from sparselife.jit.circuit import Bits, Circuit, Planes, circuit_for, rows_of_all_neighbourhoods
from sparselife.jit.vectors import Value

_PARITY, _MAJORITY = 0x96, 0xE8
_SIGNALS = 5
"""The two bits of the sum of the rows' ones, the same of their twos, and the cell."""


class Gate(NamedTuple):
    table: int
    """Bit 4a + 2b + c is the output for the inputs a, b and c."""
    inputs: tuple[int, ...]
    """The numbers of three signals. Each gate's output becomes the next signal."""


_LIFE_FROM_PAIR = (
    Gate(0xBC, (0, 3, 5)),
    Gate(0x24, (1, 2, 6)),
    Gate(0x26, (2, 4, 7)),
    Gate(0xA8, (5, 6, 8)),
)
"""These give Life from the three bits of the sum of two rows, the two of a third, and the cell.

A SAT solver found them. They are used for whichever rule they prove to give in all 512 cases.
"""


def fastest(table: bytes) -> Circuit:
    """Return a rule in three-input gates, if this CPU has them and the rule fits in nine.

    Otherwise return its plain circuit, and for an empty table the one that takes any rule as data.
    The result is only for vectors of 128, 256 or 512 bits.
    """
    if not table:
        return interpreter.CIRCUIT
    circuit = circuit_for(table)
    wanted = circuit.truth_table()
    gates = _last_gates(wanted) if vectors.vector_bits() == 512 else None
    if not gates:
        return circuit

    def signals(*rows: Planes) -> list[Bits]:
        ones, twos, (_, cell, _) = zip(*rows, strict=True)
        return [_evaluate(gates, *_add(*ones), *_add(*twos), cell)]

    result = Circuit(lambda *cells: (*_add(*cells), cells[1]), signals, ("signal", 0))
    if result.truth_table() != wanted:
        raise AssertionError("a circuit differs from its rule")
    return replace(result, pair=_life_pair) if _is_life(result) else result


def _life_pair(above: Planes, upper: Planes, lower: Planes, below: Planes) -> Planes:
    (upper_ones, upper_twos, upper_cell), (lower_ones, lower_twos, lower_cell) = upper, lower
    both = upper_ones ^ lower_ones, *_add(upper_twos, lower_twos, upper_ones & lower_ones)
    return tuple(
        _evaluate(_LIFE_FROM_PAIR, *both, ones, twos, cell)
        for (ones, twos, _), cell in ((above, upper_cell), (below, lower_cell))
    )


def _is_life(circuit: Circuit) -> bool:
    """Say whether `_life_pair` agrees with a circuit on every neighbourhood, in both its rows."""
    above, row, below = rows_of_all_neighbourhoods(circuit.across)
    as_upper, _ = _life_pair(above, row, below, below)
    _, as_lower = _life_pair(above, above, row, below)
    return bool(as_upper == as_lower == circuit.decide(above, row, below))


def _evaluate(gates: Sequence[Gate], *signals: Bits) -> Bits:
    """Return the output of the last gate."""
    known = list(signals)
    for gate in gates:
        known.append(_apply(gate.table, *(known[index] for index in gate.inputs)))
    return known[-1]


def _add(*three: Bits) -> Planes:
    return _apply(_PARITY, *three), _apply(_MAJORITY, *three)


def _apply(table: int, *three: Bits) -> Bits:
    """Write the gate's instruction for vectors, or work out its output for truth tables."""
    if not isinstance(three[0], Value):
        return sum(case for index, case in enumerate(_cases(*three)) if table >> index & 1)
    builder, lane_bits = three[0].builder, three[0].raw.type.element.width
    arguments = [*(value.view(32).raw for value in three), ir.IntType(32)(table)]
    kind = arguments[0].type
    signature = ir.FunctionType(kind, [argument.type for argument in arguments])
    name = f"llvm.x86.avx512.pternlog.d.{32 * kind.count}"
    instruction = builder.module.declare_intrinsic(name, fnty=signature)
    return Value(builder, builder.call(instruction, arguments)).view(lane_bits)


def _cases(*inputs: Any) -> list[Any]:
    """Split truth tables by the inputs' states, in the order of the bits of a gate's table."""
    first, *others = inputs
    rest = _cases(*others) if others else [first | ~first]
    return [state & case for state in (~first, first) for case in rest]


# In the search, a truth table has 32 bits: one for each state of the five signals.


def _last_gates(wanted: int) -> list[Gate] | None:
    """Search for three gates that finish a rule, given its table of 512 neighbourhoods."""
    on = off = 0
    for neighbourhood in range(512):
        sums = [(neighbourhood >> shift & 7).bit_count() for shift in (0, 3, 6)]
        ones, twos = sum(s & 1 for s in sums), sum(s >> 1 for s in sums)
        state = 1 << (ones | twos << 2 | (neighbourhood >> 4 & 1) << 4)
        on, off = (on | state, off) if wanted >> neighbourhood & 1 else (on, off | state)
    if on & off:
        return None  # The rule is not totalistic.

    # All first gates are tried at once, along an array. Negating one would gain nothing.
    given = [sum(1 << state for state in range(32) if state >> k & 1) for k in range(_SIGNALS)]
    firsts = [Gate(*gate) for gate in product(range(0, 256, 2), combinations(range(_SIGNALS), 3))]
    outputs = [_evaluate([gate], *given) for gate in firsts]
    signals = np.array([[*given, output] for output in outputs], np.uint32).T
    triples = list(combinations(range(len(signals)), 3))
    second_cases = np.array([_cases(*signals[list(triple)]) for triple in triples])

    # The third gate reads the second and a pair of signals. Wherever that pair leaves the answer
    # open, the second gate must give the answer or its opposite.
    for pair in combinations(range(len(signals)), 2):
        cases = _cases(*signals[list(pair)])
        open_cases = [case * ((case & on != 0) & (case & off != 0)) for case in cases]
        for answers in product([on], *[(on, off)] * 3):
            high: Any = sum(c & answer for c, answer in zip(open_cases, answers, strict=True))
            low = sum(open_cases) ^ high
            clashes = ((second_cases & high != 0) & (second_cases & low != 0)).any(axis=1)
            for triple, first in np.argwhere(~clashes):
                known = signals[:, first].tolist()
                second = _gate_for(int(high[first]), triples[triple], known)
                known.append(_evaluate([second], *known))
                return [firsts[first], second, _gate_for(on, (*pair, len(signals)), known)]
    return None


def _gate_for(on: int, inputs: tuple[int, ...], signals: list[int]) -> Gate:
    """Return the gate on these inputs that is true in just the cases that meet `on`."""
    cases = _cases(*(signals[index] for index in inputs))
    return Gate(sum(1 << index for index, case in enumerate(cases) if case & on), inputs)
