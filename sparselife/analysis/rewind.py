"""`rewind`: moving separate periodic objects back in time."""

import dataclasses

from sparselife import limits
from sparselife.analysis.budget import advanced
from sparselife.analysis.objects.ash import periodic_parts
from sparselife.analysis.objects.collisions import cells_at
from sparselife.analysis.objects.periodic import MAX_LISTED_CELLS
from sparselife.analysis.objects.shapes import clusters
from sparselife.cells import PlainCells
from sparselife.errors import ArgumentError, LimitError
from sparselife.pattern import Pattern, from_data, to_data
from sparselife.pattern_data import placed_on_grid, two_state_cells

MAX_PERIOD = 1024


def rewind(pattern: Pattern, generations: int) -> Pattern:
    """Return the pattern as it was so many generations ago, if each of its objects ran alone.

    It must consist of still lifes, oscillators and spaceships, which may be about to collide. The
    result is run forwards as a check, and it is an error unless that gives the pattern.
    """
    data = to_data(pattern)
    two_state_cells(data, "rewind")
    generations = limits.checked_count(generations, "the number of generations")
    if data.cells.population > MAX_LISTED_CELLS:
        raise LimitError(f"rewinding takes at most {MAX_LISTED_CELLS:,} cells")
    if data.rule.fills_empty_space:
        raise ArgumentError(f"can't rewind under {data.rule}: with B0 no object runs alone")
    reason = "it is not made of separate still lifes, oscillators and spaceships"
    for distance in 2, 1:  # Objects that are about to collide may be only one cell apart.
        pieces = clusters(data.cells.to_set(), distance=distance)
        objects = periodic_parts(pieces, data.rule.on(None), MAX_PERIOD)
        if objects is None:
            continue
        earlier = dataclasses.replace(
            data,
            cells=placed_on_grid(PlainCells(cells_at(objects, -generations)), data.rule),
            generation=max(0, data.generation - generations),
        )
        if advanced(earlier.cells, data.rule, generations) == data.cells:
            return from_data(earlier)
        reason = f"its objects would have met within the last {generations:,} generations"
    raise ArgumentError(f"can't rewind the pattern: {reason}")
