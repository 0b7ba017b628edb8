"""The two lines under a picture that say what it shows, and the room that they take."""

from sparselife.cells import Bounds
from sparselife.pattern_data import PatternData
from sparselife.pictures.bulk import count_outside
from sparselife.support.text import brief, printable

# All in pixels. A line's baseline is measured from the bottom of the picture.
HEIGHT = 42
LEAST_WIDTH = 320
FONT_SIZE = 13
BASELINES = (17, 34)

_LONGEST_TEXT = 60  # characters of a name or a rule


def caption_lines(data: PatternData, window: Bounds) -> tuple[str, str]:
    """Describe the pattern, of which the picture shows the cells in `window`."""
    outside = count_outside(data.cells, window)
    what = [_shortened(data.name or ""), _shortened(str(data.rule))]
    state = [f"generation {brief(data.generation)}", f"population {brief(data.live.population)}"]
    if outside:
        state.append(f"{brief(outside)} outside")
    return " · ".join(filter(None, what)), " · ".join(state)


def outside_note(outside: int, population: int) -> str:
    verb = "lies" if outside == 1 else "lie"
    return f"{brief(outside)} of {brief(population)} cells {verb} outside the picture"


def _shortened(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 1]}…")
