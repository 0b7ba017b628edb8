"""Writes rows of dots as text, with several dots to a character."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from sparselife.pictures.framing import Edges

_LIT = bytes([0] + [1] * 255)


class Glyphs(NamedTuple):
    """Characters that each show `across` × `down` dots."""

    across: int
    down: int
    alphabet: str
    """The character for each set of lit dots, where bit `across * y + x` is the dot (x, y)."""

    def write(self, dots: Sequence[bytes]) -> list[str]:
        """Turn rows of dots, which fill whole characters, into lines. Any byte but 0 is lit."""
        return [self._line(dots[y : y + self.down]) for y in range(0, len(dots), self.down)]

    def _line(self, rows: Sequence[bytes]) -> str:
        # One long integer holds a byte for each character, so a whole line is summed at once.
        planes = [row[x :: self.across].translate(_LIT) for row in rows for x in range(self.across)]
        codes = sum(int.from_bytes(plane) << bit for bit, plane in enumerate(planes))
        return codes.to_bytes(len(planes[0])).decode("latin-1").translate(self.alphabet)


def _braille(lit: int) -> str:
    unicode_bits = (0, 3, 1, 4, 2, 5, 6, 7)
    code = sum(1 << place for bit, place in enumerate(unicode_bits) if lit >> bit & 1)
    return chr(0x2800 + code) if code else " "


LETTERS = Glyphs(1, 1, ".O")
PUNCTUATION = Glyphs(1, 2, " '.:")
HALF_BLOCKS = Glyphs(1, 2, " ▀▄█")
BRAILLE = Glyphs(2, 4, "".join(map(_braille, range(256))))

BOX = "┌─┐│└┘"
ASCII_BOX = "+-+|++"


def can_print(characters: str) -> bool:
    """Say whether the encoding of standard output has all of these characters."""
    try:
        characters.encode(getattr(sys.stdout, "encoding", None) or "utf-8")
    except (UnicodeError, LookupError):
        return False
    return True


def printable_glyphs() -> list[Glyphs]:
    """List the glyphs with square dots that standard output can take, from coarse to fine."""
    fine = [glyphs for glyphs in (HALF_BLOCKS, BRAILLE) if can_print(glyphs.alphabet)]
    return fine or [PUNCTUATION]


def shaded_beneath(lines: list[str], others: list[str], style: Glyphs) -> list[str]:
    """Put a shade wherever `lines` is blank and `others` is not, which makes a second tone."""
    blank = style.alphabet[0]
    shade = "░" if style is not LETTERS and can_print("░") else "+"
    return [
        "".join(shade if a == blank != b else a for a, b in zip(line, other, strict=True))
        for line, other in zip(lines, others, strict=True)
    ]


def outlined(lines: list[str], inside: Edges, box: str = BOX) -> list[str]:
    """Draw a line around the characters `inside`, and blank all that lies beyond it."""
    left, top, right, bottom = inside
    nw, level, ne, upright, sw, se = tuple(box)

    def redrawn(y: int, line: str) -> str:
        if not top - 1 <= y <= bottom:
            return " " * len(line)
        west, east = {top - 1: (nw, ne), bottom: (sw, se)}.get(y, (upright, upright))
        middle = line if top <= y < bottom else level * len(line)
        before = west.rjust(left) if left > 0 else ""
        after = east if right >= 0 else ""
        return (before + middle[max(left, 0) : max(right, 0)] + after).ljust(len(line))[: len(line)]

    return [redrawn(y, line) for y, line in enumerate(lines)]
