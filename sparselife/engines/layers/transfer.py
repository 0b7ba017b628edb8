"""Moves cells with states into leaves, and out again."""

from typing import NamedTuple

import numpy as np

from sparselife.cells import Cell, Cells, PlainCells, arrays, leaf
from sparselife.cells.arrays import Words
from sparselife.cells.integer_arrays import Integers
from sparselife.cells.layered import LayeredCells
from sparselife.cells.quadtree import PlacedTree, Quadtree
from sparselife.engines import handover
from sparselife.engines.layers.layout import AROUND, LANES, VECTORS
from sparselife.engines.layers.leaves import Indices, Leaves
from sparselife.engines.state_planes import LIVE, NEXT_TO_WALL, bit_planes, in_states, plane_count
from sparselife.rules import WEIGHTS, Rule
from sparselife.rules.states import MultiStateRule
from sparselife.support.resources import Resources


class _Layer(NamedTuple):
    """The cells that have one bit of the state, as a list of a tree's leaves."""

    tree: Quadtree
    indices: Integers
    places: list[Cell]


def load(cells: LayeredCells, rule: MultiStateRule, resources: Resources) -> Leaves:
    """Return leaves with the cells in both copies. Those with a live cell have all neighbours."""
    states = rule.states
    # Leaves are cheapest to take from a tree that is cut along the same lines.
    _, x, y = next(filter(None, cells.bits), PlainCells()).placed_tree
    leaves = Leaves(plane_count(states), (x % leaf.SIDE, y % leaf.SIDE), resources)
    layers = [_listed(layer, leaves) for layer in cells.bits]
    leaves.add({place for layer in layers for place in layer.places})
    for plane, (tree, indices, places) in zip(bit_planes(states), layers, strict=True):
        for batch in handover.leaf_batches(len(places)):
            words = arrays.leaf_words(tree, indices[batch]).reshape(-1, LANES, VECTORS)
            leaves.plane(plane)[[leaves.indices[place] for place in places[batch]]] = words

    for some in _in_batches(leaves):
        bits = [leaves.plane(plane)[some] for plane in bit_planes(states)]
        leaves.plane(LIVE)[some] = in_states(states.live, bits)
        if states.wall is not None:
            leaves.plane(NEXT_TO_WALL)[some] = in_states([states.wall], bits)
    leaves.add(leaves.missing_around(_occupied(leaves, LIVE)))
    if states.wall is not None:
        _spread_walls(leaves, rule.touch)
    for some in _in_batches(leaves):
        leaves.words[some, 1] = leaves.words[some, 0]
    return leaves


def export(leaves: Leaves, plane: int) -> Cells:
    """Return the cells of one plane."""
    indices = _occupied(leaves, plane)
    places = [leaves.places[index] for index in indices.tolist()]
    columns, rows = [x for x, _ in places], [y for _, y in places]
    return arrays.from_leaves(columns, rows, _rows(leaves.plane(plane)[indices]), *leaves.origin)


def _listed(cells: Cells, leaves: Leaves) -> _Layer:
    tree, x, y = cells.placed_tree
    leaves.require(tree.leaf_count)  # A tree can stand for more leaves than could be listed.
    left, dx = divmod(x - leaves.origin[0], leaf.SIDE)
    top, dy = divmod(y - leaves.origin[1], leaf.SIDE)
    if dx or dy:
        tree = PlacedTree(tree, dx, dy).square(0, 0, tree.height + 1)
    columns, rows, indices = arrays.leaf_places(tree)
    places = zip(columns.tolist(), rows.tolist(), strict=True)
    return _Layer(tree, indices, [(left + column, top + row) for column, row in places])


def _spread_walls(leaves: Leaves, touch: Rule) -> None:
    """Replace the walls in the plane NEXT_TO_WALL with the cells that have one as a neighbour."""
    with_walls = _occupied(leaves, NEXT_TO_WALL)
    leaves.add(leaves.missing_around(with_walls))
    reached = np.unique(leaves.links[with_walls])
    walls = _rows(leaves.plane(NEXT_TO_WALL).copy())
    directions = [direction for direction, bit in WEIGHTS.items() if touch.table[bit]]
    for batch in handover.leaf_batches(len(reached)):
        around = dict(zip(AROUND, leaves.links[reached[batch]].T, strict=True))
        # Each of these has the row above a leaf, its own rows, and the row below.
        before, own, after = (
            np.hstack([walls[around[x, -1], -1:], walls[around[x, 0]], walls[around[x, 1], :1]])
            for x in (-1, 0, 1)
        )
        last = leaf.SIDE - 1
        beside = {-1: own << 1 | before >> last, 0: own, 1: own >> 1 | after << last}
        seen = [beside[dx][:, 1 + dy : 1 + dy + leaf.SIDE] for dx, dy in directions]
        touched = np.bitwise_or.reduce(seen)
        leaves.plane(NEXT_TO_WALL)[reached[batch]] = touched.reshape(-1, LANES, VECTORS)


def _in_batches(leaves: Leaves) -> list[Indices]:
    used = np.fromiter(leaves.places, np.int64)
    return [used[batch] for batch in handover.leaf_batches(len(used))]


def _occupied(leaves: Leaves, plane: int) -> Indices:
    """Return the leaves that have a cell in this plane."""
    return np.flatnonzero(np.bitwise_or.reduce(leaves.plane(plane), axis=(1, 2)))


def _rows(planes: Words) -> Words:
    return planes.reshape(-1, leaf.SIDE)
