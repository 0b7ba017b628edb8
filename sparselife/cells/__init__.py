"""Immutable cells with states, in three forms behind the one interface of `base`.

A few cells are `listed` in Python's sets. Many are a `tree`, or `scattered` if few lie near each
other. Those two need NumPy, so they are imported only where they are used.
"""

from sparselife.cells.base import Cells
from sparselife.cells.geometry import Bounds, Cell, Motion, Transform
from sparselife.cells.listed import ListedCells

__all__ = ["Bounds", "Cell", "Cells", "ListedCells", "Motion", "Transform"]
