"""A pattern and its rule as the JSON that `web/encoding.js` and `web/rules.js` read.

Integers that may exceed 2^53 are decimal strings. A long list of numbers is *packed*: it is base64
of a zlib stream of little-endian uint32.

The cells are their quadtree, so a pattern too large to list still fits. A number below 256 is a
cell in that state, and 0 is also the empty square of any size. The numbers from 256 on are the
squares in `nodes`, where each has the four numbers of its quadrants, which come before it.
A quadrant that is a square is written as 256 plus the number of squares between the two, since that
repeats where the pattern does, and so packs well.
"""

import base64
import zlib
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparselife.cells import Bounds, Cells, leaves
from sparselife.cells.integer_arrays import Indices
from sparselife.cells.tree import TreeCells, intern_results
from sparselife.errors import LimitError
from sparselife.pattern_data import PatternData
from sparselife.rules import Grid, Rule, hensel, notation, parse_rule
from sparselife.rules.grid import PLANE
from sparselife.support.text import printable

MAX_NODES = 870_000
"""One generation makes about seven nodes for each, and `web/simulation.js` holds 6.4 million."""

MAX_EDGE_CELLS = 1 << 16
"""The cells on one edge of a grid, which `web/grid.js` carries across one by one."""

ALWAYS_BROUGHT = ("LifeHistory", "WireWorld", "BriansBrain", "StarWars")
"""The rules with more than two states in which every page can open a pattern."""

_FIRST_SQUARE = 256

Json = dict[str, object]


def encode_pattern(data: PatternData) -> Json:
    """Raise LimitError for a pattern that the player could not run."""
    _check_edges(data.cells, data.rule)
    tree = data.cells.tree
    nodes = _nodes(tree)
    lines = (line for comment in data.comments for line in comment.splitlines() or [""])
    start = {
        "generation": str(data.generation),
        "x": str(tree.x + tree.side // 2),
        "y": str(tree.y + tree.side // 2),
        "level": tree.level,
        "root": _FIRST_SQUARE + len(nodes) - 1 if tree else 0,
    }
    return {
        "name": printable(" ".join((data.name or "").split())),
        "comments": [printable(line) for line in lines],
        "rule": str(data.rule),
        "keyframes": [start],
        "nodes": _packed(nodes),
    }


def encode_rules(rule: Rule) -> Json:
    """Return the rules that a page brings, and what it needs to read others of two states."""
    # A ring is a neighbourhood without the bit of its centre.
    letters = {
        neighbourhood & 15 | neighbourhood >> 5 << 4: letter
        for count in range(9)
        for letter in hensel.letters(count)
        for neighbourhood in hensel.arrangements(count, letter)
    }
    brought = {name.lower(): parse_rule(name) for name in ALWAYS_BROUGHT}
    return {
        "diagrams": [_encode_rule(each) for each in (rule, *brought.values())],
        "names": notation.NAMES | {name: str(each) for name, each in brought.items()},
        "letters": "".join(letters.get(ring, " ") for ring in range(256)),
    }


def _encode_rule(rule: Rule) -> Json:
    """Put the diagram's levels in one list of rows, in which an entry is the index of a row."""
    places, levels = rule.diagram
    starts = np.cumsum([len(level) for level in levels])
    starts[-1] = 0  # The entries of the last level are states.
    rows = [np.add(level, start) for level, start in zip(levels, starts, strict=True)]
    states = rule.states
    return {
        "name": states.spelling(rule.notation),
        "states": states.count,
        "live": sorted(states.live),
        "places": places,
        "rows": _packed(np.concatenate(rows)),
        "palettes": {"light": states.colours(dark=False), "dark": states.colours(dark=True)},
        "table": states.file_text,
    }


def _nodes(tree: TreeCells) -> NDArray[np.int64]:
    """List the quadrants of every square, level by level, so that the root comes last."""
    lowest, leaf_indices = _below_leaves(tree)
    tables = [*lowest, leaf_indices[tree.nodes[0]], *tree.nodes[1:]]
    _check_size(sum(map(len, tables)))
    written = [tables[0][1:].astype(np.int64)]
    for below, table in pairwise(tables):
        between = len(below) - 1 + np.arange(len(table) - 1)[:, np.newaxis] - table[1:]
        written.append(np.where(table[1:], _FIRST_SQUARE + between, 0))
    return np.concatenate(written)


def _below_leaves(tree: TreeCells) -> tuple[list[Indices], Indices]:
    """Carry a tree on down to single cells. Return the tables, and each leaf's row in the last."""
    _check_size(len(tree.leaves) + sum(map(len, tree.nodes)))
    squares: NDArray[Any] = leaves.to_states(tree.leaves)
    tables = []
    while half := squares.shape[1] // 2:
        table, indices = intern_results(_in_fours, squares)
        tables.append(table)
        squares = indices.reshape(-1, half, half)
    return tables, squares.ravel()


def _in_fours(squares: NDArray[Any]) -> Indices:
    """Cut squares of numbers into pieces of 2×2, and return a row for each piece."""
    half = squares.shape[1] // 2
    return squares.reshape(-1, half, 2, half, 2).swapaxes(2, 3).reshape(-1, 4).astype(np.uint32)


def _check_size(nodes: int) -> None:
    if nodes > MAX_NODES:
        raise LimitError(
            "the pattern is too intricate for the player: crop it, or make a picture of it"
        )


def _packed(numbers: ArrayLike) -> str:
    return base64.b64encode(zlib.compress(np.asarray(numbers, "<u4").tobytes())).decode()


def _check_edges(cells: Cells, rule: Rule) -> None:
    grid = rule.grid
    if not grid or grid.topology == PLANE:
        return
    if rule.fills_empty_space:
        fullest = max(grid.x.size, grid.y.size)
    else:
        edges = _edges(grid, cells.bounds) if cells.bounds else []
        fullest = max((cells.crop(edge).population for edge in edges), default=0)
    if fullest > MAX_EDGE_CELLS:
        raise LimitError(
            f"the player carries at most {MAX_EDGE_CELLS:,} cells across an edge of a grid, "
            f"and this pattern puts {fullest:,} there: choose a smaller grid"
        )


def _edges(grid: Grid, bounds: Bounds) -> list[Bounds]:
    """The outermost rows and columns of a grid, as far as cells within `bounds` can lie on them."""
    x, y, width, height = grid.overlap(bounds)
    rows = [Bounds(x, row, width, 1) for row in (y, y + height - 1) if grid.y.size]
    columns = [Bounds(column, y, 1, height) for column in (x, x + width - 1) if grid.x.size]
    return rows + columns
