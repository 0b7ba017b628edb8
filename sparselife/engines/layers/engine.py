"""The layers engine. `layout` gives its data and invariants."""

import ctypes

import numpy as np

from sparselife.cells import Cells
from sparselife.cells.layered import LayeredCells
from sparselife.engines.base import Engine, require_plane
from sparselife.engines.layers import transfer
from sparselife.engines.layers.layout import COPIES, ROUND
from sparselife.engines.state_planes import LIVE, bit_planes
from sparselife.jit import loader
from sparselife.jit.structs import pointer
from sparselife.rules import Rule
from sparselife.rules.states import MultiStateRule
from sparselife.support.resources import Resources

LEAVES_PER_SLICE = 1 << 17
"""A slice steps about this many leaves, so that the run can report or stop."""

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 4, *[ctypes.c_int64] * 3)


class LayersEngine(Engine):
    name = "layers"

    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        assert isinstance(cells, LayeredCells)
        assert isinstance(rule, MultiStateRule)
        require_plane(rule, self.name)
        self._states = states = rule.states
        self._leaves = leaves = transfer.load(cells, rule, resources)
        self._rule_code = loader.rule_code("sparselife.engines.layers.simd", rule.table, states)
        self._advance = _SIGNATURE(self._rule_code.address("advance"))
        leaves.due_count = len(leaves.places)
        leaves.due[:] = list(leaves.places)
        # Only the leaves with live cells are surrounded, and the first births lie beyond those.
        self._round_left = ROUND - 1

    def advance_slice(self, limit: int) -> int:
        leaves = self._leaves
        if not leaves.due_count:  # The two copies take turns for ever.
            leaves.generation += limit % COPIES
            return limit
        if not self._round_left:
            leaves.surround_due()
            self._round_left = ROUND
        generations = min(limit, self._round_left, LEAVES_PER_SLICE // leaves.due_count + 1)
        addresses = map(pointer, (leaves.words, leaves.links, leaves.due_at, leaves.due_lists))
        leaves.due_count = self._advance(
            *addresses, leaves.due_count, leaves.generation, generations
        )
        leaves.generation += generations
        self._round_left -= generations
        return generations

    def cells(self) -> Cells:
        bits = [transfer.export(self._leaves, plane) for plane in bit_planes(self._states)]
        return LayeredCells(bits, self._states.live)

    def population(self) -> int:
        return int(np.bitwise_count(self._leaves.plane(LIVE)).sum())

    def leaf_count(self) -> int:
        return len(self._leaves.places)
