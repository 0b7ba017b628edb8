"""The colours of images."""

from typing import Literal, NamedTuple

from sparselife.errors import ArgumentError, quoted
from sparselife.pictures.density import FULL

ThemeName = Literal["light", "dark"]

# A palette starts with the shades, from 0 to FULL. These three colours come after them.
GRID_LINE, OUTSIDE, EDGE = range(FULL + 1, FULL + 4)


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

    def text_colours(self, count: int) -> list[bytes]:
        """List RGB bytes in even steps from the background to the ink, for smooth letters."""
        return [
            _blend(_rgb(self.background), _rgb(self.ink), i / (count - 1)) for i in range(count)
        ]

    def palette(self) -> list[bytes]:
        """List the RGB bytes of each shade, and then of GRID_LINE, OUTSIDE and EDGE."""
        sparse, middle, full = map(_rgb, self.ramp)
        positions = (2 * step / (FULL - 1) for step in range(FULL))
        ramp = [
            _blend(sparse, middle, part) if part < 1 else _blend(middle, full, part - 1)
            for part in positions
        ]
        return [_rgb(self.background), *ramp, *map(_rgb, (self.grid_line, self.outside, self.edge))]


THEMES: dict[str, Theme] = {
    "light": Theme("#ffffff", ("#58a6e0", "#1f56b8", "#111827"), "#e3e7ed", "#d5dae2", "#c2410c"),
    "dark": Theme("#0d1117", ("#2f6fc0", "#4cc2f0", "#f0f6fc"), "#1f2630", "#2a313c", "#f0883e"),
}


def theme_named(name: str) -> Theme:
    if not isinstance(name, str) or name not in THEMES:
        raise ArgumentError(f"there is no theme {quoted(name)}: choose {' or '.join(THEMES)}")
    return THEMES[name]


def _rgb(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#"))


def _blend(start: bytes, end: bytes, part: float) -> bytes:
    return bytes(round(a + (b - a) * part) for a, b in zip(start, end, strict=True))
