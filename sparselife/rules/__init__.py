"""Rules, their notation, and the bounded grids that they may run on."""

from sparselife.rules.grid import Grid
from sparselife.rules.notation import parse_rule
from sparselife.rules.rule import CENTRE, LIFE, WEIGHTS, Rule

__all__ = ["CENTRE", "LIFE", "WEIGHTS", "Grid", "Rule", "parse_rule"]
