"""Engines turn cells into later cells. Every engine gives exactly the cells of `counter`."""

from sparselife.engines.registry import ENGINE_NAMES, EngineName
from sparselife.engines.simulation import Simulation

__all__ = ["ENGINE_NAMES", "EngineName", "Simulation"]
