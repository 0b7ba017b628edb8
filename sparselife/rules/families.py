"""The families that add states to a two-state rule: Generations, History and Super."""

import colorsys
import re
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from sparselife.rules.rule import LIFE, Colour, States
from sparselife.support.forks import cached_property


@dataclass(frozen=True)
class Generations(States):
    """A live cell that does not survive ages by one state in each generation, until it is empty."""

    def spelling(self, beneath: str) -> str:
        if beneath.startswith("MAP"):
            return f"{beneath}/{self.count}"
        return re.sub(r"B(.*)/S(.*?)([HV]?)$", rf"\2/\1/{self.count}\3", beneath)

    def outcome(self, centre: int, lives: bool, noticed: Any) -> int:
        if lives and centre < 2:
            return 1
        return (centre + 1) % self.count if centre else 0

    def colours(self, *, dark: bool) -> list[Colour | None]:
        """These are Golly's hues, from red to yellow, made lighter or darker to suit the ground."""
        live, young, old = _rgb("f5333f ff8a2b ffe14d" if dark else "b91c1c f2711c f7ce46")
        return [None, live, *gradient(young, old, self.count - 1)[1:]]


class _Noticed(NamedTuple):
    wall: bool = False
    trigger: bool = False
    """Whether a neighbour sets off one of `_TRIGGERS`."""
    parents: frozenset[int] = frozenset()


_WALL = 6
_ODD = frozenset(range(1, 26, 2))
_IF_DEAD = {1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12, 14: 0}
"""Any other live state becomes 0, and any other dead one stays."""
_IF_BORN = {4: 3, _WALL: _WALL, 8: 7}
"""A cell in any other dead state takes its new state from its parents."""
_TRIGGERS = {
    16: (_ODD | {14}, 14),
    18: ({22}, 22),
    20: ({18}, 18),
    22: ({20}, 20),
    24: (_ODD | {14, 18}, 18),
}
"""For some dead states, the neighbours that change them, and the state that they change to."""


@dataclass(frozen=True)
class Marks(States):
    """Super has 26 states, of which the odd ones are live. History is its first seven.

    Those are: empty, live, trail, marked and live, marked, start (which is live), and wall.
    """

    are_marks: ClassVar[bool] = True
    wall: ClassVar[int | None] = _WALL

    @cached_property
    def live(self) -> frozenset[int]:
        return _ODD.intersection(self.all)

    @property
    def after(self) -> tuple[tuple[int, int], ...] | None:
        return super().after if self == HISTORY else None

    def spelling(self, beneath: str) -> str:
        name = "Life" if beneath == LIFE.notation else beneath
        return name + ("History" if self == HISTORY else "Super")

    def notice(self, centre: int, noticed: Any, neighbour: int) -> _Noticed:
        wall, trigger, parents = noticed or _Noticed()
        if wall or (neighbour == _WALL and (centre in _ODD or centre == 8 or centre > 12)):
            return _Noticed(wall=True)
        trigger |= centre in _TRIGGERS and neighbour in _TRIGGERS[centre][0]
        if neighbour in _ODD and centre not in _ODD and centre not in _IF_BORN:
            parents = _simplest(parents | {neighbour})
        return _Noticed(wall, trigger, parents)

    def outcome(self, centre: int, lives: bool, noticed: Any) -> int:
        wall, trigger, parents = noticed or _Noticed()
        if wall:
            return 0 if centre in (7, 8) or centre > 12 else _IF_DEAD[centre]
        if lives:
            return centre if centre in _ODD else _IF_BORN.get(centre) or _child_of(parents)
        if trigger:
            return _TRIGGERS[centre][1]
        return _IF_DEAD.get(centre, 0 if centre in _ODD else centre)

    def toggled(self, state: int) -> int:
        """A mark stays. A plain cell leaves no trail, since it has not died in a run."""
        if state in _ODD:
            return _IF_DEAD.get(state, 0) if state > 1 else 0
        return 1 if state == _WALL else _IF_BORN.get(state, 1)

    def colours(self, *, dark: bool) -> list[Colour | None]:
        """History has Golly's hues. Each later live state has its own, and the next a faint one."""
        history = "2ee66b 1f3a8f d8ffd8 ef4444 ffe14d 7b8494"
        history = history if dark else "15803d b9cdf6 0b3b24 dc2626 d9a400 6b7280"
        colours: list[Colour | None] = [None, *_rgb(history)]
        for state in range(len(colours), self.count):
            hue = 0.9 + 0.382 * ((state - 7) // 2)  # The golden angle keeps any number apart.
            lightness = (0.65 if dark else 0.38) if state in _ODD else (0.25 if dark else 0.85)
            red, green, blue = (round(255 * x) for x in colorsys.hls_to_rgb(hue, lightness, 0.8))
            colours.append((red, green, blue))
        return colours


HISTORY, SUPER = Marks(7), Marks(26)


@dataclass(frozen=True)
class Walled(States):
    """Live cells among walls, which leave no trail. A pattern with marks is analysed in these.

    A struck cell is one that can't be live in the next generation, and is empty from then on.
    """

    count: int = 4
    keeps_record: bool = False
    """Whether a cell that a wall keeps from being live stays struck for ever, as evidence."""

    struck: ClassVar[int] = 2
    wall: ClassVar[int] = 3

    @property
    def after(self) -> tuple[tuple[int, int], ...] | None:
        return None if self.keeps_record else super().after

    def spelling(self, beneath: str) -> str:
        return HISTORY.spelling(beneath)

    def notice(self, centre: int, noticed: Any, neighbour: int) -> bool:
        return bool(noticed) or (centre == 1 and neighbour == self.wall)

    def outcome(self, centre: int, lives: bool, noticed: Any) -> int:
        is_barred = noticed or centre > 1
        if self.keeps_record and (centre == self.struck or (lives and is_barred)):
            return self.struck
        return self.wall if centre == self.wall else int(lives and not is_barred)


def _child_of(parents: frozenset[int]) -> int:
    """Return the state of a cell that is born among live neighbours in these states."""
    if len(parents) == 1 and min(parents) >= 9:
        return min(parents)
    if len(parents) == 2 and ((3 in parents and max(parents) > 12) or parents in ({7, 9}, {7, 11})):
        return max(parents)
    return 13 if parents and parents.isdisjoint({1, 3, 5, 9, 11}) else 1


def _simplest(parents: frozenset[int]) -> frozenset[int]:
    """Return one set for all that have the same child whichever parents are added to them."""
    child = _child_of(parents)
    if child == 1 and parents != {3}:
        return frozenset({1})
    return frozenset({13, 15}) if child == 13 and len(parents) > 1 and 3 not in parents else parents


def gradient(first: Colour, last: Colour, count: int) -> list[Colour]:
    """Return that many colours at even steps from the first to the last."""
    parts = (step / max(count - 1, 1) for step in range(count))
    mixed = (
        [round(a + (b - a) * part) for a, b in zip(first, last, strict=True)] for part in parts
    )
    return [(red, green, blue) for red, green, blue in mixed]


def _rgb(hexadecimal: str) -> list[Colour]:
    return [(red, green, blue) for red, green, blue in map(bytes.fromhex, hexadecimal.split())]
