"""The colours of cells that have states, and the dots that show them.

Where a dot is one cell, each state has its own colour. Zoomed out, a dot mixes two tones: one for
its live cells, over one for its cells in any other state. Both follow the theme's own palette.
"""

from collections.abc import Callable, Iterable

from sparselife.cells import Cells
from sparselife.pictures.density import FULL
from sparselife.pictures.themes import FAINT, TEXT, THEMES, Theme, blend, rgb
from sparselife.rules.rule import States

Shader = Callable[[Cells], list[bytes]]
"""Returns rows of dots for cells without states, as `density.shades` does."""

_FIRST = TEXT.stop  # the first palette index that the theme leaves free
_ROOM = 256 - _FIRST
_LIVE_STEPS, _OTHER_STEPS = 16, 10  # strengths of each tone; the palette holds every pair
_LONE_CELL = 0.6  # the strength of a tone in a dot that has only one cell of it


def state_colours(states: States, theme: Theme) -> list[bytes]:
    """List the RGB bytes of each state, from 0 on."""
    colours = enumerate(states.colours(dark=theme == THEMES["dark"]))
    return [bytes(own) if own else rgb(theme.ink if s else theme.background) for s, own in colours]


def two_tones(states: States, theme: Theme) -> tuple[bytes, bytes]:
    """Return the RGB bytes for live cells and for all others, where states can't be told apart."""
    colours = state_colours(states, theme)
    return colours[1], colours[2 if states.are_marks else -1]


def state_rows(cells: Cells, shader: Shader) -> list[bytes]:
    """Return the state of every dot, row by row. Each dot must be a single cell."""
    planes = (
        cells.where([s for s in range(256) if s >> bit & 1]) for bit in range(cells.plane_count)
    )
    return _summed(
        (shader(plane), bytes([0] + [1 << bit] * 255)) for bit, plane in enumerate(planes)
    )


def close_up(
    cells: Cells, states: States, theme: Theme, shader: Shader
) -> tuple[list[bytes], list[bytes]]:
    """Return rows of palette indices for dots of one cell, and the colours to add to the theme's.

    If the states are too many for the palette, neighbours in the fade share a colour.
    """
    colours = state_colours(states, theme)[1:]
    count = min(len(colours), _ROOM)
    # Rounding up leaves the live state a colour of its own.
    places = [-(-i * (count - 1) // (len(colours) - 1)) for i in range(len(colours))]
    indices = bytes([0, *(_FIRST + place for place in places)]).ljust(256)
    rows = [row.translate(indices) for row in state_rows(cells, shader)]
    return rows, list(dict(zip(places, colours, strict=True)).values())


def zoomed_out(
    cells: Cells, states: States, theme: Theme, shader: Shader
) -> tuple[list[bytes], list[bytes]]:
    """Return the same as `close_up`, for dots of several cells."""
    live, other = two_tones(states, theme)
    beneath = [blend(rgb(theme.background), other, part) for part in _strengths(_OTHER_STEPS)]
    colours = [blend(under, live, part) for under in beneath for part in _strengths(_LIVE_STEPS)]
    not_live = cells.where(set(states.all[1:]) - states.live)
    mixes = _summed(
        [
            (shader(cells.where(states.live)), _step_of_shade(_LIVE_STEPS, 1)),
            (shader(not_live), _step_of_shade(_OTHER_STEPS, _LIVE_STEPS)),
        ]
    )
    indices = bytes([0, *range(_FIRST + 1, 256)]).ljust(256)
    return [row.translate(indices) for row in mixes], colours


def _strengths(steps: int) -> list[float]:
    return [step / (steps - 1) for step in range(steps)]


def _step_of_shade(steps: int, stride: int) -> bytes:
    """Return the table from a shade, or a faint colour, to `stride` times a tone's step."""
    strengths = {FAINT[i]: _LONE_CELL * (i + 1) / (len(FAINT) + 1) for i in range(len(FAINT))}
    strengths |= {s: _LONE_CELL + (1 - _LONE_CELL) * s / FULL for s in range(1, FULL + 1)}
    return bytes(stride * round(strengths.get(index, 0) * (steps - 1)) for index in range(256))


def _summed(pictures: Iterable[tuple[list[bytes], bytes]]) -> list[bytes]:
    """Add up pictures dot by dot, each through its own table. No sum may exceed a byte."""
    translated = [[row.translate(table) for row in rows] for rows, table in pictures]
    return [
        sum(map(int.from_bytes, rows)).to_bytes(len(rows[0]))
        for rows in zip(*translated, strict=True)
    ]
