"""The recursion of `successor`, on pairs of streams.

Where the streams never meet, each is run by plain HashLife. Elsewhere the recursion descends. At
32×32 cells it unites the streams and runs them as one. The result of a lone stream goes into the
second stream if it drifts north or west, and this is what sorts the spaceships.
"""

from sparselife.cells.leaves import LEAF_LEVEL
from sparselife.engines.hashlife.layout import (
    MEMO,
    MEMO_WORDS,
    NO_RESULT,
    PENDING,
    PLANE_WORDS,
    UNFINISHED,
    Store,
)
from sparselife.engines.hashlife.streamlife.drift import directions, examine
from sparselife.engines.hashlife.streamlife.lanes import never_meet
from sparselife.engines.hashlife.streamlife.layout import (
    BASE_LEVEL,
    SECOND_STREAM_DIRECTIONS,
    StreamStore,
)
from sparselife.engines.hashlife.successor import (
    Indices,
    four_squares,
    nine_centres,
    nine_squares,
    set_key,
    solve,
    take_batch,
)
from sparselife.engines.hashlife.table import (
    entry_at,
    find_all,
    find_leaves,
    find_memo,
    find_nodes,
    pack,
    prefetch_entry,
)
from sparselife.jit.compiler import export, kernel


@kernel
def unite(store: Store, streams: StreamStore, first: int, second: int, level: int) -> int:
    """Return the square with the cells of both, or UNFINISHED."""
    if not first or not second:
        return first | second
    if level == LEAF_LEVEL:
        for word in range(PLANE_WORDS):
            store.keys[word] = entry_at(store, first)[word] | entry_at(store, second)[word]
        return store.found[0] if find_leaves(store, store.keys, 1, store.found) else UNFINISHED
    memo = find_memo(store, first, second)
    if memo == UNFINISHED:
        return UNFINISHED
    pair = streams.pairs[memo]
    if not pair.union:
        if store.work <= 0:
            return UNFINISHED
        one, other = store.nodes[first], store.nodes[second]
        nw = unite(store, streams, one.nw, other.nw, level - 1)
        ne = unite(store, streams, one.ne, other.ne, level - 1)
        sw = unite(store, streams, one.sw, other.sw, level - 1)
        se = unite(store, streams, one.se, other.se, level - 1)
        set_key(store.keys, 0, nw, ne, sw, se)
        if min(nw, ne, sw, se) == UNFINISHED or not find_nodes(store, store.keys, 1, store.found):
            return UNFINISHED
        pair.union = store.found[0]
        store.work -= 1
    return pair.union


@kernel
def find_pairs(store: Store, squares: Indices, count: int, pairs: Indices) -> bool:
    """Find the pairs for a list of first streams that is followed by that of the second streams."""
    for i in range(count):
        first, second = squares[i], squares[count + i]
        store.keys[i] = pack(first, second) if first else second
    return find_all(store, store.keys, count, MEMO, MEMO_WORDS, pairs)


@kernel
def split(store: Store, streams: StreamStore, pairs: Indices, count: int, squares: Indices) -> None:
    """Write the first streams of these pairs, and then their second streams."""
    for i in range(count):
        pair = streams.pairs[pairs[i]]
        squares[i], squares[count + i] = pair.first, pair.second
        prefetch_entry(store, pair.first)
        prefetch_entry(store, pair.second)


@kernel
def join_results(store: Store, streams: StreamStore, fours: Indices, count: int) -> bool:
    """Write the streams made of the results of each four pairs to `store.found`."""
    pairs, keys = streams.pairs, store.keys
    for i in range(count):
        four = fours + 4 * i
        a, b, c, d = pairs[four[0]], pairs[four[1]], pairs[four[2]], pairs[four[3]]
        set_key(keys, i, a.first_result, b.first_result, c.first_result, d.first_result)
        set_key(keys, count + i, a.second_result, b.second_result, c.second_result, d.second_result)
    return find_nodes(store, keys, 2 * count, store.found)


@kernel
def solve_plainly(store: Store, streams: StreamStore, count: int, level: int, tag: int) -> bool:
    """Give a result to those pairs of the level's batch that plain HashLife can run."""
    frame, nodes, chosen, separated = streams.frames[level], store.nodes, 0, 0
    squares = frame.squares
    split(store, streams, frame.batch, count, frame.streams)
    if not examine(store, streams, frame.streams, 2 * count, level):
        return False
    for i in range(count):
        first, second = frame.streams[i], frame.streams[count + i]
        if second and never_meet(store, streams, first, second, level):
            separated += 1
        elif level == BASE_LEVEL:
            first, second = unite(store, streams, first, second, level), 0
            if first == UNFINISHED:
                return False
        elif second or not directions(store, first):
            continue
        squares[2 * chosen], squares[2 * chosen + 1] = first, second
        frame.pairs[chosen] = frame.batch[i]
        chosen += 1
    going = examine(store, streams, squares, 2 * chosen, level)
    if not (going and solve(store, squares, 2 * chosen, level)):
        return False
    for i in range(chosen):
        pair, first, second = streams.pairs[frame.pairs[i]], squares[2 * i], squares[2 * i + 1]
        if not second and directions(store, first) & SECOND_STREAM_DIRECTIONS:
            first, second = second, first
        pair.first_result, pair.second_result = nodes[first].result, nodes[second].result
        pair.tag = tag
    streams.separated += separated
    streams.solved += chosen
    return True


@kernel
def solve_pairs(store: Store, streams: StreamStore, pairs: Indices, total: int, level: int) -> bool:
    """Give each of these pairs its result, as `successor.solve` does for nodes."""
    frame, log_step = streams.frames[level], min(store.log_step, level - 2)
    batch, squares, found, tag = frame.batch, frame.squares, store.found, log_step + 1
    while total:
        taken = take_batch(store, pairs, total, tag, batch, store.batch_size // 2)
        pairs, total = pairs + store.seen, total - store.seen
        if not taken:
            break
        going, count = store.work > 0 and solve_plainly(store, streams, taken, level, tag), 0
        for i in range(taken):
            index = batch[count] = batch[i]
            count += streams.pairs[index].tag == PENDING
        if going and count:
            split(store, streams, batch, count, frame.streams)
            if log_step < level - 2:
                going = nine_centres(store, frame.streams, 2 * count, level)
            else:
                going = nine_squares(store, frame.streams, 2 * count, squares)
                going = going and find_pairs(store, squares, 9 * count, frame.pairs)
                going = going and solve_pairs(store, streams, frame.pairs, 9 * count, level - 1)
                for i in range(9 * count * going):
                    pair = streams.pairs[frame.pairs[i]]
                    found[i], found[9 * count + i] = pair.first_result, pair.second_result
            going = going and four_squares(store, 2 * count, squares)
            going = going and find_pairs(store, squares, 4 * count, frame.pairs)
            going = going and solve_pairs(store, streams, frame.pairs, 4 * count, level - 1)
            going = going and join_results(store, streams, frame.pairs, count)
        for i in range(count):
            pair = streams.pairs[batch[i]]
            pair.first_result, pair.second_result = found[i], found[count + i]
            pair.tag = tag if going else NO_RESULT
        if not going:
            return False
        streams.solved += count
        store.work -= taken
    return True


@export
def jump(store: Store, streams: StreamStore, level: int) -> int:
    """Replace the roots with their results and return the union of those, or UNFINISHED."""
    going = find_pairs(store, streams.roots, 1, streams.root_pair)
    if not (going and solve_pairs(store, streams, streams.root_pair, 1, level)):
        return UNFINISHED
    pair = streams.pairs[streams.root_pair[0]]
    streams.roots[0], streams.roots[1] = pair.first_result, pair.second_result
    return unite(store, streams, pair.first_result, pair.second_result, level - 1)
