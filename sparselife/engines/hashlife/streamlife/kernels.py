"""What Python asks of the layers. This is compiled only for a run that is long enough to gain."""

from sparselife.engines.hashlife.layout import UNFINISHED, Store
from sparselife.engines.hashlife.streamlife.layout import LayerStore
from sparselife.engines.hashlife.streamlife.pairs import find_pairs, solve_pairs, unite
from sparselife.jit.compiler import export


@export
def jump(store: Store, layers: LayerStore, level: int) -> int:
    """Replace the roots with their results and return the union of those, or UNFINISHED."""
    going = find_pairs(store, layers.roots, 1, layers.root_pair)
    if not (going and solve_pairs(store, layers, layers.root_pair, 1, level)):
        return UNFINISHED
    pair = layers.pairs[layers.root_pair[0]]
    layers.roots[0], layers.roots[1] = pair.first_result, pair.second_result
    return unite(store, layers, pair.first_result, pair.second_result, level - 1)
