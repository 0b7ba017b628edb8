"""Proves that the two streams of a square never meet, so that each can be run alone.

A cell's lane along an axis is x - y, x + y, y or x. Let inner(m) be the square without a rim of m
cells: the part that the square determines after m generations. Suppose that both streams drift
along one axis, in the sense of `drift`.

1. The rule is the same everywhere, and information moves one cell a generation. So by induction,
   after 4k generations a stream that drifts by d is, in inner(4k), itself moved by kd. Its cells
   there lie in the lanes that it had at the start, counting those of its rim.
2. Without B0, a live cell had a live cell in its neighbourhood a generation earlier, at most
   2 lanes away. So in the three generations between, a stream strays by at most 6 lanes.
3. A neighbourhood spans at most 4 lanes. If the streams' lanes are more than 6 + 6 + 4 apart, no
   neighbourhood in the light cone ever holds cells of both. The other stream is empty there, and
   without B0 stays so. Hence the result of the union is the union of the results.

This holds for every two-state rule on the 3×3 neighbourhood without B0, isotropic or not.
"""

from sparselife.cells.leaves import LEAF_LEVEL, LEAF_SIDE
from sparselife.engines.hashlife.layout import (
    LANES_KEY,
    PLANE_WORDS,
    UNFINISHED,
    Leaf,
    Store,
)
from sparselife.engines.hashlife.streamlife.drift import directions, nonzero_bytes
from sparselife.engines.hashlife.streamlife.layout import (
    AXES,
    FALLING,
    HORIZONTAL,
    VERTICAL,
    Lanes,
    StreamStore,
)
from sparselife.engines.hashlife.table import entry_at, find_memo
from sparselife.jit.compiler import inline, kernel
from sparselife.jit.intrinsics import leading_zeros, shift_right, trailing_zeros

BAND_LANES = 8
HIGHEST_LEVEL = 31
"""The lanes of larger squares don't fit their memo, so those are left to their parts."""


@inline
def lane(axis: int, x: int, y: int, side: int) -> int:
    """Return the lane of a cell in a square of that side, counting from 0."""
    if axis == HORIZONTAL or axis == VERTICAL:  # noqa: SIM109 (Numba is slow to compile `in`.)
        return y if axis == HORIZONTAL else x
    return x + (side - 1 - y if axis == FALLING else y)


@inline
def rotated(bands: int, by: int) -> int:
    return bands << (by & 63) | shift_right(bands, -by & 63)


@kernel
def measure_leaf(leaf: Leaf, axis: int, lanes: Lanes) -> None:
    used = 0
    for y in range(LEAF_SIDE):
        row = leaf[y % PLANE_WORDS] >> LEAF_SIDE * (y // PLANE_WORDS) & (1 << LEAF_SIDE) - 1
        used |= (min(row, 1) if axis == HORIZONTAL else row) << lane(axis, 0, y, LEAF_SIDE)
    lanes.low, lanes.high = trailing_zeros(used), 63 - leading_zeros(used)
    lanes.bands = nonzero_bytes(used)


@kernel
def find_lanes(store: Store, streams: StreamStore, index: int, level: int, axis: int) -> int:
    """Return the index of the Lanes of a square that is not empty, or UNFINISHED."""
    memo = find_memo(store, index, LANES_KEY + axis)
    if memo == UNFINISHED or streams.lanes[memo].bands:
        return memo
    lanes = streams.lanes[memo]
    if level == LEAF_LEVEL:
        measure_leaf(entry_at(store, index), axis, lanes)
        return memo
    node, low, high, bands = store.nodes[index], 2 << level, 0, 0
    for quadrant, x, y in ((node.nw, 0, 0), (node.ne, 1, 0), (node.sw, 0, 1), (node.se, 1, 1)):
        if quadrant:
            found = find_lanes(store, streams, quadrant, level - 1, axis)
            if found == UNFINISHED:
                return UNFINISHED
            part, offset = streams.lanes[found], lane(axis, x, y, 2) << level - 1
            low, high = min(low, part.low + offset), max(high, part.high + offset)
            bands |= rotated(part.bands, offset // BAND_LANES)
    lanes.low, lanes.high, lanes.bands = low, high, bands
    return memo


@inline
def are_apart(first: Lanes, second: Lanes, gap: int) -> bool:
    """Say whether each lane of one square is sure to be `gap` or more from those of the other."""
    if max(first.low - second.high, second.low - first.high) >= gap:
        return True
    near = first.bands  # lanes with n free bands between them differ by more than 8n
    for _ in range((gap + BAND_LANES - 2) // BAND_LANES):
        near |= rotated(near, 1) | rotated(near, -1)
    return near & second.bands == 0


@kernel
def never_meet(store: Store, streams: StreamStore, first: int, second: int, level: int) -> bool:
    """Say whether two examined streams, neither of them empty, can be proved to stay apart."""
    if level > HIGHEST_LEVEL:
        return False
    for axis in AXES:
        along = 0b11 << 2 * axis
        if directions(store, first) & along and directions(store, second) & along:
            one = find_lanes(store, streams, first, level, axis)
            other = find_lanes(store, streams, second, level, axis)
            if min(one, other) == UNFINISHED:
                return False
            if are_apart(streams.lanes[one], streams.lanes[other], streams.least_gap):
                return True
    return False
