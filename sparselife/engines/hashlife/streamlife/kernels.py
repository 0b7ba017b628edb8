"""What Python asks of the streams. This is compiled only for a run that is long enough to gain."""

from sparselife.engines.hashlife.layout import UNFINISHED, Store
from sparselife.engines.hashlife.streamlife.layout import StreamStore
from sparselife.engines.hashlife.streamlife.pairs import find_pairs, solve_pairs, unite
from sparselife.jit.compiler import export


@export
def jump(store: Store, streams: StreamStore, level: int) -> int:
    """Replace the roots with their results and return the union of those, or UNFINISHED."""
    going = find_pairs(store, streams.roots, 1, streams.root_pair)
    if not (going and solve_pairs(store, streams, streams.root_pair, 1, level)):
        return UNFINISHED
    pair = streams.pairs[streams.root_pair[0]]
    streams.roots[0], streams.roots[1] = pair.first_result, pair.second_result
    return unite(store, streams, pair.first_result, pair.second_result, level - 1)
