"""Any two-state rule as clauses, made from its table.

A step of one cell involves ten others: the nine of its neighbourhood, and itself a generation
later. Half of their 1,024 cases break the rule. A clause forbids a *cube* of those cases, in which
some cells are fixed and the rest are free, so we seek a few large cubes that cover them all. Life
takes 190.
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from sparselife.rules import WEIGHTS

NEIGHBOURHOOD = tuple(WEIGHTS)
"""The offsets of the first nine cells of a step. The tenth is the outcome."""

_OUTCOME = 512
_BITS = (*WEIGHTS.values(), _OUTCOME)

Clause = tuple[tuple[int, bool], ...]
"""Pairs of a cell, from 0 to 9, and whether it lives. At least one of them must be true."""


class _Cube(NamedTuple):
    """The cases that agree with `alive` in all bits but the `free` ones, which it has clear."""

    alive: int
    free: int

    def cases(self) -> set[int]:
        choices = [(0, bit) for bit in _BITS if bit & self.free]
        return {self.alive + sum(choice) for choice in product(*choices)}

    def clause(self) -> Clause:
        fixed = [(cell, bit) for cell, bit in enumerate(_BITS) if not bit & self.free]
        return tuple((cell, not bit & self.alive) for cell, bit in fixed)


@lru_cache(maxsize=64)
def rule_clauses(table: bytes) -> tuple[Clause, ...]:
    """Return clauses that hold exactly if the tenth cell is what the table makes of the nine."""
    wrong = {case + (0 if lives else _OUTCOME) for case, lives in enumerate(table)}
    covers = {cube: cube.cases() for cube in sorted(_largest_cubes(wrong))}
    clauses = []
    while wrong:
        best = max(covers, key=lambda cube: len(covers[cube] & wrong))
        wrong -= covers.pop(best)
        clauses.append(best.clause())
    return tuple(clauses)


def _largest_cubes(cases: set[int]) -> set[_Cube]:
    """Return the prime implicants, by Quine and McCluskey's method: join twins while any remain."""
    largest: set[_Cube] = set()
    cubes = {_Cube(case, 0) for case in cases}
    while cubes:
        largest |= cubes
        joined = set()
        for cube, bit in product(cubes, _BITS):
            twin = _Cube(cube.alive | bit, cube.free)
            if twin != cube and twin in cubes:
                joined.add(_Cube(cube.alive, cube.free | bit))
                largest -= {cube, twin}
        cubes = joined
    return largest
