"""The colour of each dot of an image, which `raster` and `svg` then draw."""

from typing import NamedTuple

from sparselife.pattern_data import PatternData
from sparselife.pictures import states
from sparselife.pictures.sizing import Sizing


class Colouring(NamedTuple):
    rows: list[bytes]
    """The palette index of every dot."""
    palette: list[bytes]
    """The RGB bytes of each index. They are the same for all frames of an animation."""


def colouring(data: PatternData, sizing: Sizing) -> Colouring:
    cells, rule, theme = data.cells, data.rule, sizing.style.theme
    if rule.has_two_states:
        return Colouring(sizing.colours(cells), theme.palette())
    draw = states.close_up if sizing.cells_per_dot == 1 else states.zoomed_out
    rows, added = draw(cells, rule.states, theme, sizing.colours)
    return Colouring(rows, theme.palette() + added)
