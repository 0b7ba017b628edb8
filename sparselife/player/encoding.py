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
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparselife.cells import Bounds, Cell, Cells
from sparselife.cells.layered import LayeredCells, occupied_cells
from sparselife.errors import LimitError
from sparselife.pattern_data import PatternData
from sparselife.pictures.states import state_colours
from sparselife.pictures.themes import THEMES
from sparselife.rules import Grid, Rule, hensel, notation
from sparselife.rules.grid import PLANE
from sparselife.rules.states import MultiStateRule, parse_any_rule
from sparselife.support.text import printable

MAX_NODES = 800_000
"""One generation makes about seven nodes for each, and `web/simulation.js` holds 6.4 million."""

MAX_EDGE_CELLS = 1 << 16
"""The cells on one edge of a grid, which `web/grid.js` carries across one by one."""

ALWAYS_BROUGHT = ("LifeHistory", "Brian's Brain", "Star Wars")
"""The rules with more than two states in which every page can open a pattern."""

_FIRST_SQUARE = 256

Json = dict[str, object]


def encode_pattern(data: PatternData) -> Json:
    """Raise LimitError for a pattern that the player could not run."""
    _check_edges(occupied_cells(data.cells), data.rule)
    tree, x, y = occupied_cells(data.cells).placed_tree
    nodes, root = _numbered(data.cells)
    lines = (line for comment in data.comments for line in comment.splitlines() or [""])
    start = {
        "generation": str(data.generation),
        "x": str(x + tree.side // 2),
        "y": str(y + tree.side // 2),
        "level": tree.side.bit_length() - 1,
        "root": root,
    }
    return {
        "name": printable(" ".join((data.name or "").split())),
        "comments": [printable(line) for line in lines],
        "rule": str(data.rule),
        "keyframes": [start],
        "nodes": _packed(_relative(np.array(nodes, np.int64).reshape(-1, 4))),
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
    return {
        "diagrams": [_encode_rule(each) for each in (rule, *map(parse_any_rule, ALWAYS_BROUGHT))],
        "names": notation._NAMES | notation.GENERATIONS_NAMES | {"lifehistory": "LifeHistory"},
        "letters": "".join(letters.get(ring, " ") for ring in range(256)),
    }


def _encode_rule(rule: Rule) -> Json:
    """Put the diagram's levels in one list of rows, in which an entry is the index of a row."""
    places, levels = _diagram(rule)
    starts = np.cumsum([len(level) for level in levels])
    starts[-1] = 0  # The entries of the last level are states.
    rows = [np.add(level, start) for level, start in zip(levels, starts, strict=True)]
    states = rule.states if isinstance(rule, MultiStateRule) else None
    return {
        "name": str(rule).partition(":")[0],
        "states": len(levels[0][0]),
        "live": sorted(states.live) if states else [1],
        "places": places,
        "rows": _packed(np.concatenate(rows)),
        "palettes": {
            name: [None, *map(list, state_colours(states, theme)[1:])] if states else [None, None]
            for name, theme in THEMES.items()
        },
        "table": "",
    }


def _diagram(rule: Rule) -> tuple[list[Cell], list[list[tuple[int, ...]]]]:
    """Return the cells to read, and for each the rows that lead from its state to the next row."""
    places = [(0, 0), *((dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy)]
    weights = [256 >> (3 * dy + dx + 4) for dx, dy in places]
    after, live, wall, touch = ((0, 1), (0, 1)), {1}, None, b""
    if isinstance(rule, MultiStateRule):
        (_, after, live, wall), touch = rule.states, rule.touch.table  # type: ignore[assignment]
    levels: list[dict[tuple[int, ...], int]] = [{} for _ in places]

    @cache
    def row(depth: int, centre: int, cells: int, is_walled: bool) -> int:
        if depth == len(places):
            return after[centre][rule.table[cells] and not (is_walled and centre in live)]
        is_fixed = depth and len(set(after[centre])) == 1
        entries = tuple(
            row(
                depth + 1,
                centre if depth else state,
                0 if is_fixed else cells + weights[depth] * (state in live),
                is_walled or (state == wall and bool(touch[weights[depth]])),
            )
            for state in range(len(after))
        )
        return levels[depth].setdefault(entries, len(levels[depth]))

    row(0, 0, 0, False)
    return places, [list(level) for level in levels]


def _numbered(cells: Cells) -> tuple[list[tuple[int, ...]], int]:
    """Return the quadrants of every distinct square, and the number of the root."""
    tree, x, y = occupied_cells(cells).placed_tree
    layers = cells.bits if isinstance(cells, LayeredCells) else [cells]
    planes = [layer.placed_tree.square(x, y, tree.height) for layer in layers]
    numbers: dict[tuple[int, ...], int] = {}

    def join(*quadrants: int) -> int:
        if len(numbers) > MAX_NODES:
            raise LimitError(
                "the pattern is too intricate for the player: crop it, or make a picture of it"
            )
        return any(quadrants) and numbers.setdefault(quadrants, _FIRST_SQUARE + len(numbers))

    @cache
    def number(height: int, squares: tuple[int, ...]) -> int:
        parts = zip(planes, squares, strict=True)
        if height:
            quadrants = zip(*(plane.children(height, at) for plane, at in parts), strict=True)
            return join(*(number(height - 1, quadrant) for quadrant in quadrants))
        bitmaps = (plane.leaves[at].to_bytes(512, "little") for plane, at in parts)
        bits = (np.unpackbits(np.frombuffer(each, "u1"), bitorder="little") for each in bitmaps)
        rows = np.reshape(sum(each << n for n, each in enumerate(bits)), (64, 64)).tolist()
        while len(rows) > 1:
            pairs = zip(rows[::2], rows[1::2], strict=True)
            rows = [list(map(join, a[::2], a[1::2], b[::2], b[1::2])) for a, b in pairs]
        return int(rows[0][0])

    root = int(number(tree.height, tuple(plane.root for plane in planes)))
    return list(numbers), root


def _relative(nodes: NDArray[np.int64]) -> NDArray[np.int64]:
    previous = _FIRST_SQUARE - 1 + np.arange(len(nodes))[:, np.newaxis]
    return np.where(nodes < _FIRST_SQUARE, nodes, _FIRST_SQUARE + previous - nodes)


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
