"""Squares of different levels about one centre."""

from typing import NamedTuple

from sparselife.cells.leaves import PATCH_LEVEL
from sparselife.engines.hashlife.arena import Arena
from sparselife.engines.hashlife.layout import UNFINISHED

LOWEST_ROOT = PATCH_LEVEL + 1
_SE = 3  # the places of opposite quadrants add up to this


class Square(NamedTuple):
    node: int
    level: int


def padded(arena: Arena, square: Square, level: int) -> int:
    """Return the node of that level that has the square in its middle and is otherwise empty.

    The caller has made sure of room for four entries a level.
    """
    quadrants = _quadrants(arena, square.node)
    for _ in range(level - square.level):
        nw, ne, sw, se = quadrants
        corners = (0, 0, 0, nw), (0, 0, ne, 0), (0, sw, 0, 0), (se, 0, 0, 0)
        quadrants = [_join(arena, *corner) for corner in corners]
    return _join(arena, *quadrants)


def trimmed(arena: Arena, square: Square) -> Square:
    """Return the smallest square about the same centre that holds all of this one's cells."""
    if not arena.room:
        return square
    quadrants, level = _quadrants(arena, square.node), square.level
    while level > LOWEST_ROOT:
        parts = [_quadrants(arena, quadrant) for quadrant in quadrants]
        inner = [part.pop(_SE - place) for place, part in enumerate(parts)]
        if any(map(any, parts)):
            break
        quadrants, level = inner, level - 1
    return Square(_join(arena, *quadrants), level)


def _quadrants(arena: Arena, node: int) -> list[int]:
    nw, ne, sw, se, *_ = arena.entries.item(node)
    return [nw, ne, sw, se]


def _join(arena: Arena, *quadrants: int) -> int:
    node = arena.kernels.join(arena.store, *quadrants)
    assert node != UNFINISHED
    return node
