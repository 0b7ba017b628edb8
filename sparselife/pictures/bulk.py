"""Finds the bulk of a pattern: its main cluster, without far strays such as escaped gliders.

The search starts from the narrowest column and the lowest row of the plane that each hold most
of the cells. It then takes in whatever lies close to what it has, relative to its size, until
only wide gaps surround it. A large pattern is weighed by the squares of its tree, not cell by cell.
"""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate
from typing import Literal, NamedTuple

from sparselife.cells import Bounds, Cells
from sparselife.pictures import framing

Fit = Literal["all", "bulk"]

_MOST_PIECES = 1024
_LEAST_GAP = 32  # cells; nothing closer than this is a stray, nor within a quarter of the bulk
_ALWAYS_WHOLE = 128  # cells a side; so small a pattern is clear enough with its strays


class _Piece(NamedTuple):
    """A cell, or a square of the tree, with its corner at (x, y)."""

    x: int
    y: int
    population: int = 1
    node: int = 0


def bounds_to_show(cells: Cells, fit: Fit) -> Bounds | None:
    """Return the bounds of all cells, or of the bulk if that is asked for and clearly smaller."""
    whole = cells.bounds
    if fit == "all" or not whole or _longer_side(whole) <= _ALWAYS_WHOLE:
        return whole
    bulk = _bulk(cells, whole)
    return bulk if 3 * _longer_side(bulk) <= 2 * _longer_side(whole) else whole


def count_outside(cells: Cells, window: Bounds) -> int:
    """Count the cells that a picture of the window leaves out, in any state but 0."""
    if framing.union(window, cells.bounds) == window:
        return 0
    return cells.population - cells.crop(window).population


def _bulk(cells: Cells, whole: Bounds) -> Bounds:
    majority = cells.population // 2 + 1
    if cells.population <= _MOST_PIECES:
        return _bounds(_main_cluster([_Piece(*cell) for cell in cells.to_set()], 1, majority), 1)

    from sparselife.cells.leaves import PATCH_LEVEL
    from sparselife.cells.tree import QUADRANTS

    tree = cells.tree
    pieces, level, side = (
        [_Piece(tree.x, tree.y, cells.population, tree.root)],
        tree.level,
        tree.side,
    )
    while level > PATCH_LEVEL and 4 * len(pieces) <= _MOST_PIECES:
        table, populations, side = tree.table(level), tree.populations(level - 1), side // 2
        quadrants = [
            _Piece(piece.x + i * side, piece.y + j * side, populations.item(node), node)
            for piece in pieces
            for (i, j), node in zip(QUADRANTS, table[piece.node].tolist(), strict=True)
            if node
        ]
        pieces, level = _main_cluster(quadrants, side, majority), level - 1
    if sum(piece.population for piece in pieces) == cells.population:
        return whole
    box = _bounds(pieces, side)
    # A few patches overstate the bulk by much, and are cheap to crop. Many squares do neither.
    return box if level > PATCH_LEVEL else cells.crop(box).bounds or box


def _main_cluster(pieces: list[_Piece], side: int, majority: int) -> list[_Piece]:
    """Return the cluster of pieces with `majority` cells or more, or all if there is none."""
    left, right = _shortest_span(((piece.x, piece.population) for piece in pieces), majority)
    top, bottom = _shortest_span(((piece.y, piece.population) for piece in pieces), majority)
    cluster: list[_Piece] = []
    nearby = [piece for piece in pieces if left <= piece.x <= right and top <= piece.y <= bottom]
    while len(nearby) > len(cluster):
        cluster, box = nearby, _bounds(nearby, side)
        gap = max(_LEAST_GAP, _longer_side(box) // 4)
        left, right = box.x - gap - side, box.x + box.width + gap
        top, bottom = box.y - gap - side, box.y + box.height + gap
        nearby = [p for p in pieces if left <= p.x <= right and top <= p.y <= bottom]
    return cluster if sum(piece.population for piece in cluster) >= majority else pieces


def _shortest_span(weighted: Iterable[tuple[int, int]], wanted: int) -> tuple[int, int]:
    """Of (position, weight) pairs, return the closest two positions that enclose that weight."""
    positions, weights = zip(*sorted(weighted), strict=True)
    before = [0, *accumulate(weights)]
    spans = [
        (position, positions[bisect_left(before, weight + wanted) - 1])
        for position, weight in zip(positions, before, strict=False)
        if weight + wanted <= before[-1]
    ]
    return min(spans, key=lambda span: span[1] - span[0])


def _bounds(pieces: list[_Piece], side: int) -> Bounds:
    xs, ys = [piece.x for piece in pieces], [piece.y for piece in pieces]
    return Bounds(min(xs), min(ys), max(xs) - min(xs) + side, max(ys) - min(ys) + side)


def _longer_side(box: Bounds) -> int:
    return max(box.width, box.height)
