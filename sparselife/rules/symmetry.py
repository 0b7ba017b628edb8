"""The turns and reflections under which a rule behaves the same."""

from functools import lru_cache

from sparselife.cells.geometry import IDENTITY, Transform
from sparselife.rules.diagram import HEXAGONAL
from sparselife.rules.rule import NEIGHBOURHOODS, WEIGHTS, Rule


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
    if not rule.table:
        return (IDENTITY,)
    if rule.neighbours == HEXAGONAL:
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
