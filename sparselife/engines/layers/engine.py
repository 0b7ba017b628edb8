"""The layers engine. `layout` gives its data and invariants."""

import ctypes

import numpy as np

from sparselife.cells import Cells, arrays
from sparselife.cells.integer_arrays import batches
from sparselife.cells.leaves import LEAVES_PER_PATCH, PATCH_LEVEL
from sparselife.engines.base import Engine, require_plane
from sparselife.engines.layers.layout import COPIES, ROUND
from sparselife.engines.layers.patches import Patches
from sparselife.engines.planes import Walking, logic_for
from sparselife.jit.structs import pointer
from sparselife.rules import Rule
from sparselife.support.resources import Resources

PATCHES_PER_SLICE = 1 << 17
"""A slice steps about this many patches, so that the run can report or stop."""
WALKED_PER_SLICE = 1 << 11
"""The same, where the cells are looked up one by one."""

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 4, *[ctypes.c_int64] * 3)


class LayersEngine(Engine):
    name = "layers"

    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        require_plane(rule, self.name)
        super().__init__(cells, rule, resources)
        self._logic = logic = logic_for(rule, cells)
        self._patches = self._load(cells)
        self.code = logic.code("sparselife.engines.layers.simd", rule)
        self._advance = _SIGNATURE(self.code.address("advance"))
        self._per_slice = WALKED_PER_SLICE if isinstance(logic.step, Walking) else PATCHES_PER_SLICE
        # Only patches whose cells are seen are surrounded, and the first births lie beyond those.
        self._round_left = ROUND - 1

    def _load(self, cells: Cells) -> Patches:
        """Return patches that are all due. Those whose cells are seen have all neighbours."""
        tree, logic = cells.tree, self._logic
        patches = Patches(len(logic.planes), (tree.x, tree.y), self._resources)
        patches.require(tree.patch_count)  # A tree can stand for more patches than could be listed.
        columns, rows, squares = tree.placed(PATCH_LEVEL)
        places = list(zip(columns.tolist(), rows.tolist(), strict=True))
        patches.add(places)
        indices = np.array([patches.indices[place] for place in places], np.int64)
        for part in batches(len(indices), LEAVES_PER_PATCH):
            patches.write(indices[part], logic.from_bits(tree.patches(squares[part])))
        are_seen = patches.present[:, : logic.seen].any(axis=(1, 2, 3))
        patches.add(patches.missing_around(np.flatnonzero(are_seen)))
        patches.due_count = len(patches.places)
        patches.due[:] = list(patches.places)
        return patches

    def advance_slice(self, limit: int) -> int:
        patches = self._patches
        if not patches.due_count:  # The two copies take turns for ever.
            patches.generation += limit % COPIES
            return limit
        if not self._round_left:
            patches.surround_due()
            self._round_left = ROUND
        generations = min(limit, self._round_left, self._per_slice // patches.due_count + 1)
        addresses = map(pointer, (patches.words, patches.links, patches.due_at, patches.due_lists))
        patches.due_count = self._advance(
            *addresses, patches.due_count, patches.generation, generations
        )
        patches.generation += generations
        self._round_left -= generations
        return generations

    def cells(self) -> Cells:
        patches = self._patches
        indices = np.flatnonzero(patches.present.any(axis=(1, 2, 3)))
        places = [patches.places[index] for index in indices.tolist()]
        columns, rows = [x for x, _ in places], [y for _, y in places]
        bits = patches.read(indices, self._logic.bits)
        return arrays.from_patches(columns, rows, bits, *patches.origin)

    def population(self) -> int:
        return self._logic.population(self._patches.present, self._rule)

    def patch_count(self) -> int:
        return len(self._patches.places)
