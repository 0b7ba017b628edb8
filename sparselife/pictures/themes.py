"""The colours of images."""

from typing import Literal, NamedTuple

from sparselife.errors import ArgumentError, quoted
from sparselife.pictures.density import FULL

ThemeName = Literal["light", "dark"]

# A palette starts with the shades, from 0 to FULL. These colours come after them.
GRID_LINE, OUTSIDE, EDGE = range(FULL + 1, FULL + 4)
FAINT = range(EDGE + 1, EDGE + 8)  # between the background and the shade of a lone cell
TEXT = range(FAINT.stop, FAINT.stop + 16)  # from the background to the ink, for smooth letters


class Theme(NamedTuple):
    background: str
    ramp: tuple[str, str, str]
    """These colour a dot with a lone cell, a dot that a line of cells crosses, and a live cell."""
    grid_line: str
    outside: str
    edge: str

    @property
    def ink(self) -> str:
        return self.ramp[-1]

    def palette(self) -> list[bytes]:
        """List the RGB bytes of each shade, and then of the colours that follow them."""
        background, sparse, middle, full = map(rgb, (self.background, *self.ramp))
        positions = (2 * step / (FULL - 1) for step in range(FULL))
        ramp = [
            blend(sparse, middle, part) if part < 1 else blend(middle, full, part - 1)
            for part in positions
        ]
        lines = map(rgb, (self.grid_line, self.outside, self.edge))
        faint = [blend(background, sparse, (i + 1) / (len(FAINT) + 1)) for i in range(len(FAINT))]
        text = [blend(background, full, i / (len(TEXT) - 1)) for i in range(len(TEXT))]
        return [background, *ramp, *lines, *faint, *text]


THEMES: dict[str, Theme] = {
    "light": Theme("#ffffff", ("#58a6e0", "#1f56b8", "#111827"), "#e3e7ed", "#d5dae2", "#c2410c"),
    "dark": Theme("#0d1117", ("#2f6fc0", "#4cc2f0", "#f0f6fc"), "#1f2630", "#2a313c", "#f0883e"),
}


def theme_named(name: str) -> Theme:
    if not isinstance(name, str) or name not in THEMES:
        raise ArgumentError(f"there is no theme {quoted(name)}: choose {' or '.join(THEMES)}")
    return THEMES[name]


def rgb(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#"))


def blend(start: bytes, end: bytes, part: float) -> bytes:
    return bytes(round(a + (b - a) * part) for a, b in zip(start, end, strict=True))
