"""From a text to rows of fields, and from a field to the mark that it holds."""

import csv
import re
from functools import lru_cache
from typing import NamedTuple

from sparselife.errors import ArgumentError, FormatError, quoted

SIDE_BY_SIDE = ""
SEPARATORS = ("\t", ";", "|", ",", " ")
"""In order of precedence, because `1,0;0,0` has decimal commas."""

DEAD = frozenset(".0-_·□░○◻⬜")
ALIVE = frozenset("Oo*#Xx1@█■▓●•◼⬛")
KNOWN = DEAD | ALIVE
BLANK = ""
"""An empty field or a space, which is dead where no other mark is."""

SAMPLE = 300
"""So many lines decide what kind of text this is."""
TIME = ("t", "time")
"""As headings, these too name a column of generations."""
BOXED_CELLS = re.compile(r"^[ \t]*+(?:\[.\] ?){2,}+$", re.MULTILINE)
"""A row such as `[ ][X][ ]` belongs to a grid, and is no literal."""

# A line that opens with #N/A, #DIV/0! or the like has a bad cell, and is no comment.
_COMMENT = re.compile(r"[ \t]*+(?:!|//|#(?!N/A|[A-Z/0]++[!?]|##++[\t;|,]))")
_FRAMED = re.compile(r"[|│║].*[|│║]")
# These are the top and bottom of a frame, and the line under the headings of a Markdown table.
_BORDER = re.compile(r"[+┌└├╔╚][-+=─═┬┴┼]+[+┐┘┤╗╝]|\|(?: ?:?--++:? ?\|){2,}+")
_QUOTED_ROW = re.compile(r"""\s*+(["'])([^"']{2,}+)\1,?\s*+""")
_ZERO_OR_ONE = re.compile(r"([01])(?:[.,]0*+)?(?:e[-+]?0++)?|(true)|false", re.IGNORECASE)
# A table of one column has no separator, so its cells could pass for marks side by side.
_ONE_VALUE = re.compile(r"""\s*+(?:[01][.,]0++(?:e[-+]?0++)?|true|false|["'].*["'])\s*+""", re.I)
_EMOJI_SELECTOR = "\ufe0f"


class Line(NamedTuple):
    number: int
    text: str


class Row(NamedTuple):
    """The fields of a line, or the values in one of a literal's brackets."""

    number: int
    """The number of the line, or in a literal the index of the row."""
    fields: list[str]
    text: str = ""
    in_literal: bool = False

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.fields))

    def error(self, cause: str, index: int | None = None) -> FormatError:
        """Return an error that points at this row, or at one of its fields."""
        if not self.in_literal:
            return FormatError(cause, line=self.number, column=None if index is None else index + 1)
        column = "" if index is None else f", column {index}"
        return FormatError(f"row {self.number}{column} (from 0): {cause}")


def lines_of(text: str) -> list[Line]:
    """Return the lines without any frame or quotes around them."""
    # A word processor turns three dots into one character.
    texts = text.replace(_EMOJI_SELECTOR, "").replace("…", "...").split("\n")[:-1]
    is_framed = any(_FRAMED.fullmatch(line.strip()) for line in texts[:SAMPLE])
    return [
        Line(number, _unwrapped(line))
        for number, line in enumerate(texts, 1)
        if not (is_framed and _BORDER.fullmatch(line.strip()))
    ]


def _unwrapped(line: str) -> str:
    if _FRAMED.fullmatch(line.strip()):
        return re.sub("[│║]", "|", line.strip()[1:-1])
    if BOXED_CELLS.match(line):
        return "|".join(re.findall(r"\[(.)\]", line))
    in_quotes = _QUOTED_ROW.fullmatch(line)
    return in_quotes[2] if in_quotes else line


def opens_as_comment(line: str) -> bool:
    return bool(_COMMENT.match(line))


def split(line: str, separator: str) -> list[str]:
    """Return the fields between the separators, with any spaces around them."""
    if separator == " ":
        return line.split()
    if '"' not in line or len(line) > csv.field_size_limit():
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def unquoted(field: str) -> str:
    return field.strip().strip("\"' ")


def marks_in(line: str, separator: str, alive: str | None = None) -> list[str]:
    """Return the marks of a line. Side by side, each character is one, and a space is blank."""
    if separator != SIDE_BY_SIDE:
        return list(map(mark_of, split(line, separator)))
    if alive in (None, "1") and _ONE_VALUE.fullmatch(line):
        return [mark_of(line)]
    return [BLANK if mark in " \t" else mark for mark in line]


@lru_cache(maxsize=1024)
def mark_of(field: str) -> str:
    """Return the mark in a field, without quotes. `1.0`, `TRUE` and the like are 0 or 1."""
    number = _ZERO_OR_ONE.fullmatch(field := unquoted(field))
    return (number[1] or ("1" if number[2] else "0")) if number else field


def checked_mark(alive: str) -> str:
    """Return the mark that the user named as the live one."""
    if not isinstance(alive, str):
        raise TypeError(f"the live mark is a string such as '#', not {quoted(alive)}")
    if mark := mark_of(alive.replace(_EMOJI_SELECTOR, "")):
        return mark
    raise ArgumentError(f"the live mark must be visible, such as '#', not {quoted(alive)}")


def are_marks(fields: set[str], alive: str | None) -> bool:
    """Say whether these could be the marks of a row. With `alive`, any one other mark is dead."""
    if alive is None:
        return fields - {BLANK} <= KNOWN
    return len(fields - {alive, BLANK}) <= 1
