"""Immutable sets of live cells, in three forms: plain, packed and scattered.

With more than two states, `layered` holds one such set for each bit of the state.
The modules that import NumPy, `scattered` among them, are imported only where they are used.
"""

from sparselife.cells.base import Cells
from sparselife.cells.geometry import Bounds, Cell, Motion
from sparselife.cells.packed import PackedCells
from sparselife.cells.plain import PlainCells

__all__ = ["Bounds", "Cell", "Cells", "Motion", "PackedCells", "PlainCells"]
