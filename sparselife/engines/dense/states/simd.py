"""One generation of a band of rows, with the table of states applied to the rule's verdict."""

from typing import Any

from sparselife.engines.dense.simd import Band
from sparselife.engines.state_planes import next_planes, plane_count
from sparselife.jit.circuit import Circuit
from sparselife.jit.vectors import Value
from sparselife.rules.states import States


def emit(circuit: Circuit, states: States) -> Any:
    """Write `advance_band`, with the same arguments as for two states."""
    return _StatesBand(circuit, states).finish()


class _StatesBand(Band):
    def __init__(self, circuit: Circuit, states: States) -> None:
        super().__init__(circuit)
        self.states = states
        self.plane_bytes = self.row_bytes // plane_count(states)

    def _store(self, cells: Value, inside: Value, offset: Value) -> None:
        offsets = [offset + self.plane_bytes * plane for plane in range(plane_count(self.states))]
        planes = [self.function.load(cells.raw.type, self.source, at) for at in offsets]
        for plane, after in enumerate(next_planes(self.states, planes, cells)):
            super()._store(after, inside, offsets[plane])
