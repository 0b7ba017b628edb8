"""Population over time, as a chart in characters or as a matplotlib figure."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from sparselife.cells import Cell, ListedCells
from sparselife.pictures import terminal
from sparselife.pictures.colours import Theme
from sparselife.pictures.framing import Viewport
from sparselife.support.text import brief

_STRETCHES = 4096  # more than any chart has dots across
_FLOAT_DIGITS = 15
_AXES, _ASCII_AXES = "┤│└─", "+|+-"


class Sample(NamedTuple):
    generation: int
    population: int


def thinned(samples: Iterable[Sample], first: int, last: int) -> list[Sample]:
    """Keep only the ends and extremes of each stretch of time, which draw the same chart."""
    kept = []
    span = last - first + 1
    for _, stretch in groupby(samples, lambda s: (s.generation - first) * _STRETCHES // span):
        start = low = high = end = next(stretch)
        for end in stretch:  # noqa: B031 (one pass, after its first item)
            low = end if end.population < low.population else low
            high = end if end.population > high.population else high
        kept += sorted({start, low, high, end})
    return kept


def in_text(samples: Sequence[Sample], columns: int, lines: int) -> str:
    """Draw a line chart from population 0 up, in at most `columns` × `lines` characters."""
    style = terminal.printable_glyphs()[-1]
    tick, upright, corner, level = tuple(_AXES if terminal.can_print(_AXES) else _ASCII_AXES)
    peak = max(1, *(population for _, population in samples))
    labels = [brief(peak), *[""] * (lines - 4), "0"]
    indent = len(labels[0]) + 1
    width = max(columns - indent - 1, 2)

    view = Viewport(0, 0, width * style.across, len(labels) * style.down)
    curve = style.write(ListedCells(_curve(samples, peak, view.columns, view.rows)), view)
    rows = [
        f"{label:>{indent - 1}} {tick if label else upright}{line}".rstrip()
        for label, line in zip(labels, curve, strict=True)
    ]
    first, last = brief(samples[0].generation), brief(samples[-1].generation)
    axis = [corner + level * width, f" {first} {last:>{max(width - len(first) - 1, 0)}}"]
    return "\n".join(rows + [" " * indent + line for line in axis])


def _curve(samples: Sequence[Sample], peak: int, columns: int, rows: int) -> Iterator[Cell]:
    """Yield the dots along straight lines between the samples."""
    first = samples[0].generation
    span = max(samples[-1].generation - first, 1)
    points = [
        (round((generation - first) / span * (columns - 1)), round((1 - count / peak) * (rows - 1)))
        for generation, count in samples
    ]
    for (x0, y0), (x1, y1) in pairwise([points[0], *points]):
        steps = max(x1 - x0, abs(y1 - y0), 1)
        for i in range(steps + 1):
            yield x0 + round((x1 - x0) * i / steps), y0 + round((y1 - y0) * i / steps)


def figure(samples: Sequence[Sample], title: str, theme: Theme, format: str) -> bytes:
    """Return the bytes of a "png" or "svg" file. This needs matplotlib."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    generations, x_label = _as_floats([generation for generation, _ in samples], "generation")
    populations, y_label = _as_floats([population for _, population in samples], "population")
    _, line, ink = theme.ramp
    backgrounds = ("figure.facecolor", "axes.facecolor", "savefig.facecolor")
    inks = ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color")
    # A name is plain text: neither TeX nor the mathematics that matplotlib finds between two $.
    plain = {"text.usetex": False, "text.parse_math": False, "svg.fonttype": "none"}
    settings: Any = dict.fromkeys(backgrounds, theme.background) | dict.fromkeys(inks, ink)
    file = io.BytesIO()
    with rc_context(settings | plain):
        chart = Figure(figsize=(8, 4.5), dpi=128, layout="constrained")
        axes = chart.add_subplot(title=title, xlabel=x_label, ylabel=y_label, xmargin=0)
        axes.plot(generations, populations, color=line, marker="." if len(samples) < 50 else "")
        axes.set_ylim(0, 1.05 * max(*populations, 1))
        axes.locator_params(integer=True)
        axes.grid(color=theme.grid_line)
        axes.spines[["top", "right"]].set_visible(False)
        chart.savefig(file, format=format)
    return file.getvalue()


def _as_floats(values: list[int], name: str) -> tuple[list[float], str]:
    """Rescale the values so that floats tell them apart, and give the axis label that says how."""
    least, most = min(values), max(values)
    if most < 10**_FLOAT_DIGITS:
        return [float(value) for value in values], name
    if (most - least) * 10**6 < most:
        values, name = [value - least for value in values], f"{name} above about {brief(least)}"
    exponent = len(str(max(values))) - 1
    if exponent < _FLOAT_DIGITS:
        return [float(value) for value in values], name
    return [value / 10**exponent for value in values], f"{name}, in units of 1e+{exponent}"
