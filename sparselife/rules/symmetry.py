"""The turns and reflections under which a rule behaves the same."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sparselife.rules.rule import NEIGHBOURHOODS, WEIGHTS, Rule


class Transform(NamedTuple):
    """A turn or reflection that takes (x, y) to (ax + by, cx + dy)."""

    a: int
    b: int
    c: int
    d: int

    def apply(self, cells: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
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
    """Return the transforms after which every pattern still behaves the same."""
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
