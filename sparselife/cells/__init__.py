"""Immutable sets of live cells, in a plain form and a packed one."""

from sparselife.cells.base import Cells
from sparselife.cells.geometry import Bounds, Cell, Motion
from sparselife.cells.packed import PackedCells
from sparselife.cells.plain import PlainCells

__all__ = ["Bounds", "Cell", "Cells", "Motion", "PackedCells", "PlainCells"]
