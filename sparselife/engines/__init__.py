"""Cells in, later cells out. Every engine gives exactly the cells of `counter`."""

from sparselife.engines.registry import ENGINE_NAMES
from sparselife.engines.simulation import Simulation

__all__ = ["ENGINE_NAMES", "Simulation"]
