"""A pattern as the JSON that `web/loading.js` reads.

Integers that may exceed 2^53 are decimal strings. The cells are their quadtree, so a pattern too
large to list still fits: `data` is base64 of a zlib stream that holds the 64×64 leaves, and then
each layer of nodes as four little-endian uint32 a node. `counts` has the length of each of those.

A pattern has one such tree in `layers`. With states it has several, as `web/layers.js` describes.
"""

import base64
import struct
import zlib
from itertools import chain, product

from sparselife.cells import Bounds, Cell, Cells, PlainCells, leaf
from sparselife.cells.layered import LayeredCells, live_cells
from sparselife.cells.quadtree import PlacedTree, Quadtree
from sparselife.errors import LimitError
from sparselife.pattern_data import PatternData
from sparselife.rules import Grid, Rule
from sparselife.rules.grid import PLANE, Side
from sparselife.rules.states import MultiStateRule
from sparselife.support.text import printable

MAX_NODES = 800_000
"""One generation makes about seven nodes for each, and `web/simulation.js` holds 6.4 million."""

MAX_LEAVES = 200_000
"""The browser unpacks all leaves at once, and this many take 100 MB."""

MAX_EDGE_CELLS = 1 << 16
"""The live cells on one edge of a grid, which `web/grid.js` carries across one by one."""

_NODE = struct.Struct("<4I")

Json = dict[str, object]


def encode(data: PatternData) -> Json:
    """Raise LimitError for a pattern that the player could not run."""
    rule = data.rule
    _check_edges(live_cells(data.cells), rule)
    layers = _layers(data.cells, rule)
    _check_size([layer.tree for layer in layers])
    lines = (line for comment in data.comments for line in comment.splitlines() or [""])
    return {
        "details": {
            "name": printable(" ".join((data.name or "").split())),
            "comments": [printable(line) for line in lines],
            "rule": str(rule),
        },
        "generation": str(data.generation),
        "table": "".join(map(str, rule.table)),
        "grid": rule.grid and _encode_grid(rule.grid),
        "layers": [_encode_tree(layer) for layer in layers],
        "states": _encode_states(rule) if isinstance(rule, MultiStateRule) else None,
    }


def _layers(cells: Cells, rule: Rule) -> list[PlacedTree]:
    """Return the trees that the player keeps, which all cover the same square."""
    if not (isinstance(cells, LayeredCells) and isinstance(rule, MultiStateRule)):
        return [cells.placed_tree]
    walls = cells.in_state(rule.states.wall) if rule.states.wall else PlainCells()
    _check_edges(walls, rule)
    tree, x, y = occupied = cells.occupied.placed_tree
    others = (layer.placed_tree for layer in (cells.live, walls, *cells.bits))
    return [occupied, *(PlacedTree(other.square(x, y, tree.height), x, y) for other in others)]


def _encode_states(rule: MultiStateRule) -> Json:
    states = rule.states
    return {**states._asdict(), "live": sorted(states.live), "touch": list(rule.touch.table)}


def _encode_tree(placed: PlacedTree) -> Json:
    tree, x, y = placed
    bitmaps = [bits.to_bytes(leaf.BYTES, "little") for bits in tree.leaves]
    quads = [_NODE.pack(*quad) for layer in tree.layers for quad in layer]
    return {
        "centre": _encode_cell((x + tree.side // 2, y + tree.side // 2)),
        "counts": [len(tree.leaves), *map(len, tree.layers)],
        "data": base64.b64encode(zlib.compress(b"".join(bitmaps + quads))).decode(),
    }


def _encode_cell(cell: Cell) -> Json:
    return {"x": str(cell[0]), "y": str(cell[1])}


def _encode_grid(grid: Grid) -> Json:
    def encode_side(side: Side) -> Json:
        return {"size": str(side.size), "twisted": side.twisted, "shift": str(side.shift)}

    columns, rows = ((side.start - 1, side.start + side.size) for side in (grid.x, grid.y))
    return {
        "topology": grid.topology,
        "x": encode_side(grid.x),
        "y": encode_side(grid.y),
        "corners": [
            {"ghost": _encode_cell(ghost), "source": _encode_cell(source)}
            for ghost in product(columns, rows)
            if grid.is_finite and (source := grid.wrap(ghost))
        ],
    }


def _check_size(trees: list[Quadtree]) -> None:
    """Count the player's nodes, which go on below the leaves down to squares of 8×8 cells."""
    room = MAX_NODES - sum(tree.node_count for tree in trees)
    leaves = [bits for tree in trees for bits in tree.leaves]
    squares: set[int] = set()
    for bits in leaves:
        squares.update(_square_hashes(bits))
        if len(squares) > room or len(leaves) > MAX_LEAVES:
            raise LimitError(
                "the pattern is too intricate for the player: crop it, or make a picture of it"
            )


def _square_hashes(bits: int) -> list[int]:
    """A hash of each square of 8, 16 and 32 cells a side in a leaf."""
    bitmap = bits.to_bytes(leaf.BYTES, "little")
    columns = [struct.unpack("8Q", bitmap[column::8]) for column in range(8)]
    hashes = list(chain(*columns))
    while len(columns) > 2:
        columns = [
            tuple(map(hash, zip(west[::2], west[1::2], east[::2], east[1::2], strict=True)))
            for west, east in zip(columns[::2], columns[1::2], strict=True)
        ]
        hashes += chain(*columns)
    return hashes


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
            f"the player carries at most {MAX_EDGE_CELLS:,} live cells across an edge of a grid, "
            f"and this pattern puts {fullest:,} there: choose a smaller grid"
        )


def _edges(grid: Grid, bounds: Bounds) -> list[Bounds]:
    """The outermost rows and columns of a grid, as far as cells within `bounds` can lie on them."""
    x, y, width, height = grid.overlap(bounds)
    rows = [Bounds(x, row, width, 1) for row in (y, y + height - 1) if grid.y.size]
    columns = [Bounds(column, y, 1, height) for column in (x, x + width - 1) if grid.x.size]
    return rows + columns
