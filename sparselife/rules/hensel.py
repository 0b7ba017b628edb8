"""Hensel's letters, which name the arrangements of a number of neighbours up to symmetry."""

from functools import cache

from sparselife.rules.rule import CENTRE, WEIGHTS

_RING = 511 - CENTRE

# One neighbourhood of each class. Counts 5 to 7 are the complements of 3 to 1.
_EXAMPLES = {
    1: {"c": 1, "e": 2},
    2: {"a": 3, "c": 5, "e": 10, "i": 40, "k": 12, "n": 68},
    3: {"a": 11, "c": 69, "e": 42, "i": 7, "j": 14, "k": 98, "n": 13, "q": 70, "r": 41, "y": 97},
    4: {"a": 15, "c": 325, "e": 170, "i": 45, "j": 106, "k": 99, "n": 71,
        "q": 102, "r": 43, "t": 105, "w": 78, "y": 101, "z": 108},
}  # fmt: skip


def letters(count: int) -> str:
    """Return the letters that may follow `count`, in alphabetical order."""
    return "".join(_EXAMPLES.get(min(count, 8 - count), ""))


@cache
def arrangements(count: int, letter: str) -> frozenset[int]:
    """Return the neighbourhoods, centre left out, that a count and a letter stand for."""
    if count > 4:
        return frozenset(_RING - ring for ring in arrangements(8 - count, letter))
    offsets = [offset for offset, weight in WEIGHTS.items() if _EXAMPLES[count][letter] & weight]
    return frozenset(
        sum(WEIGHTS[x_sign * dx, y_sign * dy] for dx, dy in image)
        for image in (offsets, [(dy, dx) for dx, dy in offsets])
        for x_sign in (1, -1)
        for y_sign in (1, -1)
    )
