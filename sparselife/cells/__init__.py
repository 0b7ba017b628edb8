"""Immutable sets of live cells, in a plain form and a packed one."""

from sparselife.cells.base import Bounds, Cell, Cells
from sparselife.cells.packed import PackedCells
from sparselife.cells.plain import PlainCells

__all__ = ["Bounds", "Cell", "Cells", "PackedCells", "PlainCells"]
