"""Makes jumps in two layers."""

import numpy as np

from sparselife.engines.hashlife.arena import Arena
from sparselife.engines.hashlife.layout import UNFINISHED
from sparselife.engines.hashlife.squares import Square, padded, trimmed
from sparselife.engines.hashlife.streamlife.layout import LayerStore, PairFrame
from sparselife.jit import loader
from sparselife.jit.structs import pointer
from sparselife.rules import Rule

KERNELS = "sparselife.engines.hashlife.streamlife.kernels"

LEAST_GAP = 6 + 6 + 4 + 1
"""Layers whose lanes are this far apart never meet. `lanes` has the proof."""


class LayerRunner:
    """Keeps the split of the pattern from one jump to the next.

    Every jump also returns the whole pattern, so the runner can be dropped at any moment.
    """

    def __init__(self, arena: Arena, rule: Rule) -> None:
        self._arena, self._kernels = arena, loader.kernels(KERNELS)
        self._rule_code = loader.rule_code(
            "sparselife.engines.hashlife.streamlife.simd", rule.table
        )
        self.store = LayerStore(
            compare_drift=self._rule_code.address("compare_drift"), least_gap=LEAST_GAP
        )
        self._frames = np.zeros(0, PairFrame)
        self._layers: list[Square] = []
        self._collections = arena.collections

    def jump(self, whole: Square, level: int) -> int:
        """Return the result of the whole pattern when padded to that level, or UNFINISHED."""
        arena, store = self._arena, self.store
        if not self._layers or self._collections != arena.collections:
            # Collection has kept only the whole pattern. The jump will sort it again.
            self._layers, self._collections = [whole, Square(0, whole.level)], arena.collections
        if level >= len(self._frames):
            self._frames = np.zeros(2 * level, PairFrame)
        store.frames = pointer(self._frames)
        store.pairs = store.lanes = pointer(arena.entries)
        store.roots[0], store.roots[1] = (padded(arena, layer, level) for layer in self._layers)
        result = self._kernels.jump(arena.store, store, level)
        if result != UNFINISHED:
            self._layers = [trimmed(arena, Square(store.roots[i], level - 1)) for i in (0, 1)]
        return result
