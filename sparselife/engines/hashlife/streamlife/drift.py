"""Finds the directions in which nodes drift.

A square drifts by d if four generations turn it into itself moved by d, in all but a rim of four
cells. For 32×32 cells the rule's kernel checks that. A larger square drifts by d if its nine
overlapping squares all do, because without their rims they still cover it without its rim.
"""

from sparselife.engines.hashlife.layout import Store
from sparselife.engines.hashlife.streamlife.layout import (
    ALL_DIRECTIONS,
    BASE_LEVEL,
    EXAMINED,
    QUEUED,
    StreamStore,
)
from sparselife.engines.hashlife.successor import Indices, nine_squares, prefetch_quadrants
from sparselife.engines.hashlife.table import entry_at
from sparselife.jit.compiler import inline, kernel
from sparselife.jit.intrinsics import call, shift_right


@inline
def directions(store: Store, index: int) -> int:
    """Return a bit for each direction in which an examined node drifts."""
    return ~store.nodes[index].drift & ALL_DIRECTIONS


@inline
def nonzero_bytes(word: int) -> int:
    """Return a bit for each byte that is not 0."""
    word |= shift_right(word, 4)
    word |= shift_right(word, 2)
    word |= shift_right(word, 1)
    return shift_right((word & 0x0101010101010101) * 0x0102040810204080, 56)


@kernel
def examine_base(store: Store, streams: StreamStore, batch: Indices, count: int) -> None:
    prefetch_quadrants(store, batch, count)
    for i in range(count):
        node = store.nodes[batch[i]]
        nw, ne = entry_at(store, node.nw), entry_at(store, node.ne)
        sw, se = entry_at(store, node.sw), entry_at(store, node.se)
        node.drift = EXAMINED | nonzero_bytes(call(streams.compare_drift, nw, ne, sw, se))


@kernel
def judge_by_parts(store: Store, batch: Indices, count: int, parts: Indices, each: int) -> int:
    """Rule out what a node's parts rule out. Keep the nodes still in doubt, and count them."""
    nodes, left = store.nodes, 0
    for i in range(count):
        index, ruled_out = batch[i], 0
        for j in range(each):
            ruled_out |= nodes[parts[each * i + j]].drift & ALL_DIRECTIONS
        is_settled = (each == 9) | (ruled_out == ALL_DIRECTIONS)
        nodes[index].drift = EXAMINED | ruled_out if is_settled else QUEUED
        batch[left] = index
        left += not is_settled
    return left


@kernel
def examine(store: Store, streams: StreamStore, squares: Indices, total: int, level: int) -> bool:
    """Set the `drift` of these nodes. Return False if the work or the room is spent first."""
    nodes, frame, seen = store.nodes, streams.frames[level], 0
    batch, parts = frame.unexamined, frame.parts
    while seen < total:
        count = 0
        while seen < total and count < store.batch_size:
            index = squares[seen]
            seen += 1
            if index and not nodes[index].drift:
                nodes[index].drift, batch[count] = QUEUED, index
                count += 1
        if not count:
            break
        if level == BASE_LEVEL:
            examine_base(store, streams, batch, count)
            continue
        # The quadrants settle most nodes that don't drift, and take no look-up.
        for i in range(count):
            node, four = nodes[batch[i]], parts + 4 * i
            four[0], four[1], four[2], four[3] = node.nw, node.ne, node.sw, node.se
        going = store.work > 0 and examine(store, streams, parts, 4 * count, level - 1)
        if going:
            count = judge_by_parts(store, batch, count, parts, 4)
            going = nine_squares(store, batch, count, parts)
        if not (going and examine(store, streams, parts, 9 * count, level - 1)):
            for i in range(count):
                nodes[batch[i]].drift = 0
            return False
        judge_by_parts(store, batch, count, parts, 9)
        store.work -= count
    return True
