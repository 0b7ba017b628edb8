"""The turns and reflections that a rule allows, and the apgcode that is canonical under them."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sparselife.analysis.objects.shapes import Shape, normalized
from sparselife.analysis.periodicity import Motion
from sparselife.cells import Cell
from sparselife.formats import apgcode
from sparselife.rules import WEIGHTS, Rule
from sparselife.rules.rule import NEIGHBOURHOODS


class Transform(NamedTuple):
    """(x, y) -> (ax + by, cx + dy)"""

    a: int
    b: int
    c: int
    d: int

    def apply(self, cells: Iterable[Cell]) -> list[Cell]:
        a, b, c, d = self
        return [(a * x + b * y, c * x + d * y) for x, y in cells]


def _with_opposites_and_mirrors(*turns: tuple[int, int, int, int]) -> tuple[Transform, ...]:
    mirrored = [(c, d, a, b) for a, b, c, d in turns]
    return tuple(
        Transform(*(sign * entry for entry in matrix))
        for matrix in (*turns, *mirrored)
        for sign in (1, -1)
    )


_SQUARE = _with_opposites_and_mirrors((1, 0, 0, 1), (0, -1, 1, 0))
_HEXAGONAL = _with_opposites_and_mirrors((1, 0, 0, 1), (1, -1, 1, 0), (0, -1, 1, -1))


@lru_cache(maxsize=64)
def symmetries(rule: Rule) -> tuple[Transform, ...]:
    """The transforms after which every pattern still behaves the same."""
    if rule.notation.endswith("H"):
        return _HEXAGONAL
    if rule.counts:
        return _SQUARE
    return tuple(transform for transform in _SQUARE if _preserves(transform, rule.table))


def _preserves(transform: Transform, table: bytes) -> bool:
    moves = list(zip(WEIGHTS.values(), transform.apply(WEIGHTS), strict=True))
    return all(
        table[n] == table[sum(WEIGHTS[image] for weight, image in moves if n & weight)]
        for n in NEIGHBOURHOODS
    )


def canonical_apgcode(phases: Iterable[Shape], motion: Motion, rule: Rule) -> str:
    """The shortest code of any phase in any orientation; of those, the first in ASCII order."""
    shapes = set(map(normalized, phases))
    codes = (
        apgcode.encode(set(transform.apply(shape)))
        for shape in shapes
        for transform in symmetries(rule)
    )
    best = min(codes, key=lambda code: (len(code), code))
    if motion.moves:
        return f"xq{motion.period}_{best}"
    if motion.period > 1:
        return f"xp{motion.period}_{best}"
    return f"xs{len(shapes.pop())}_{best}"
