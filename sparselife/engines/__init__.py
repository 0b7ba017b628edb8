"""Engines turn cells into later cells. Every engine gives exactly the cells of `counter`."""

from sparselife.engines.simulation import ENGINE_NAMES, EngineName, Simulation

__all__ = ["ENGINE_NAMES", "EngineName", "Simulation"]
