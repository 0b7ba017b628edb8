"""A Pattern that release 0.1.0 pickled looks for `CellSet` in a module of this name."""

from sparselife.cells.cell_set import CellSet

__all__ = ["CellSet"]
