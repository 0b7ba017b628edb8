"""The colours of pictures: the two themes, and what becomes of them under a rule's states."""

from functools import lru_cache
from typing import Literal, NamedTuple

from sparselife.errors import ArgumentError, quoted
from sparselife.rules.rule import States

ThemeName = Literal["light", "dark"]


class Theme(NamedTuple):
    """Every colour is written as "#rrggbb", which Pillow, SVG and the terminal all take."""

    background: str
    ramp: tuple[str, str, str]
    """These colour a dot with a lone cell, a dot that a line of cells crosses, and a live cell."""
    grid_line: str
    outside: str
    edge: str
    born: str
    dying: str
    own_colours: tuple[str, ...] = ()
    """A rule may have a colour for each state from 1 on. These then take the place of the ramp."""

    @property
    def ink(self) -> str:
        return self.ramp[-1]

    @property
    def states(self) -> tuple[str, ...]:
        """The colour of each state, from 0 on."""
        return self.background, *(self.own_colours or [self.ink])


THEMES: dict[str, Theme] = {
    "light": Theme(
        background="#ffffff",
        ramp=("#58a6e0", "#1f56b8", "#111827"),
        grid_line="#e3e7ed",
        outside="#d5dae2",
        edge="#c2410c",
        born="#15703a",
        dying="#b91c1c",
    ),
    "dark": Theme(
        background="#0d1117",
        ramp=("#2f6fc0", "#4cc2f0", "#f0f6fc"),
        grid_line="#1f2630",
        outside="#2a313c",
        edge="#f0883e",
        born="#6ee7a0",
        dying="#ffa8a0",
    ),
}


def theme_named(name: str) -> Theme:
    if not isinstance(name, str) or name not in THEMES:
        raise ArgumentError(f"there is no theme {quoted(name)}: choose {' or '.join(THEMES)}")
    return THEMES[name]


@lru_cache(maxsize=1024)
def theme_on(ground: str) -> Theme:
    """Return the theme whose inks can be read on that colour."""
    red, green, blue = rgb(ground)
    return THEMES["dark" if 0.3 * red + 0.59 * green + 0.11 * blue < 128 else "light"]


@lru_cache(maxsize=16)
def with_states(theme: Theme, states: States) -> Theme:
    """Add a rule's colours. If it has one for state 0, the whole picture lies on that ground."""
    listed = states.colours(dark=theme == THEMES["dark"])
    ground, *own = (colour and f"#{bytes(colour).hex()}" for colour in listed)
    if ground:
        theme = theme_on(ground)
        line, outside = (blend(ground, theme.ink, part) for part in (0.1, 0.18))
        theme = theme._replace(background=ground, grid_line=line, outside=outside)
    return theme._replace(own_colours=tuple(c or theme.ink for c in own) if any(own) else ())


def rgb(*colours: str) -> bytes:
    """Return three bytes for each colour."""
    return bytes.fromhex("".join(colours).replace("#", ""))


def blend(start: str, end: str, part: float) -> str:
    mixed = (round(a + (b - a) * part) for a, b in zip(rgb(start), rgb(end), strict=True))
    return f"#{bytes(mixed).hex()}"
