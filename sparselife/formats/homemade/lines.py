"""Splitting a grid's text into lines and fields, and finding the separator."""

import re
from itertools import islice, takewhile
from typing import NamedTuple

from sparselife.formats.homemade.marks import ALIVE, BLANK, DEAD, are_marks, mark_of

SIDE_BY_SIDE = ""
SEPARATORS = ("\t", ";", "|", ",", " ")
"""In order of precedence, because `1,0;0,0` has decimal commas."""

_SAMPLE = 300  # So many lines decide the separator.
_COMMENT = re.compile(r"[ \t]*+(?:!|//)")
SPREADSHEET_ERROR = re.compile(r"[ \t]*+#(?:N/A|[A-Z/0]++[!?]|##++[\t;|,])")
"""A line that opens with #N/A, #DIV/0! or the like has a bad cell, and is no comment."""
# These are the top and bottom of a frame, and the line under the headings of a Markdown table.
_BORDER = re.compile(r"[+┌└├╔╚][-+=─═┬┴┼]+[+┐┘┤╗╝]|\|(?: ?:?--++:? ?\|){2,}+")
# A table of one column has no separator, so its cells could pass for marks side by side.
_ONE_VALUE = re.compile(r"""\s*+(?:[01][.,]0++(?:e[-+]?0++)?|true|false|["'].*["'])\s*+""", re.I)
_QUOTED_ROW = re.compile(r"""\s*+(["'])([^"']{2,}+)\1,?\s*+""")
BOXED_CELLS = re.compile(r"^[ \t]*+(?:\[.\] ?){2,}+$", re.MULTILINE)
"""A row such as `[ ][X][ ]` belongs to a grid, and is no literal."""
_FRAMED = re.compile(r"[|│║].*[|│║]")


class Line(NamedTuple):
    number: int
    text: str


def fields(line: str, separator: str, alive: str | None = None) -> list[str]:
    """Return the marks of a line. Side by side, each character is one, and a space is blank."""
    if separator != SIDE_BY_SIDE:
        return list(map(mark_of, line.split(None if separator == " " else separator)))
    if alive in (None, "1") and _ONE_VALUE.fullmatch(line):
        return [mark_of(line)]
    return [BLANK if mark in " \t" else mark for mark in line]


def is_plain_row(line: str, separator: str, alive: str | None) -> bool:
    """Say whether a line holds only marks, apart from a label in its first field."""
    if separator == SIDE_BY_SIDE:
        marks = set(fields(line.strip(), separator, alive))
        if BLANK in marks:
            return len(marks) == 2 and marks - {BLANK} <= ({alive} if alive else ALIVE)
        return bool(marks) and are_marks(marks, alive)
    marks_in_order = fields(line, separator)
    labels = len(marks_in_order) > 2
    return bool(line.strip(" ")) and are_marks(set(marks_in_order[labels:]), alive)


def find_separator(lines: list[Line], alive: str | None) -> str | None:
    """Return the separator under which most lines are rows, or None if no line is one."""
    sample = list(islice((line.text for line in lines if line.text.strip()), _SAMPLE))
    # A line that starts with # may yet turn out to be a comment, so the others come first.
    for texts in ([text for text in sample if not _opens_with_hash(text)], sample):
        scores = {mark: _score(texts, mark, alive) for mark in (*SEPARATORS, SIDE_BY_SIDE)}
        best = max(scores, key=scores.__getitem__)
        if scores[best]:
            return best
    return None


def _score(texts: list[str], separator: str, alive: str | None) -> int:
    rows = [text.strip(" ") for text in texts if is_plain_row(text, separator, alive)]
    if separator == " ":
        rows = [row.strip() for row in rows]
    if not any(separator in row for row in rows):
        return 0
    # With `alive`, any single field would pass for the dead mark.
    return sum(separator in row or mark_of(row) in DEAD | ALIVE | {alive} for row in rows)


def numbered(text: str) -> list[Line]:
    """Return the lines without frames or quotes around them, and leave out ! and // comments."""
    lines = [Line(number, line) for number, line in enumerate(text.split("\n")[:-1], 1)]
    is_framed = any(_FRAMED.fullmatch(line.text.strip()) for line in lines[:_SAMPLE])
    return [
        Line(number, _unwrapped(line))
        for number, line in lines
        if not (_COMMENT.match(line) or (is_framed and _BORDER.fullmatch(line.strip())))
    ]


def _unwrapped(line: str) -> str:
    if _FRAMED.fullmatch(line.strip()):
        return re.sub("[│║]", "|", line.strip()[1:-1])
    if BOXED_CELLS.match(line):
        return "|".join(re.findall(r"\[(.)\]", line))
    in_quotes = _QUOTED_ROW.fullmatch(line)
    return in_quotes[2] if in_quotes else line


def without_comments(lines: list[Line], separator: str, alive: str | None) -> list[Line]:
    """Drop the lines that open with #, unless they are rows in which # is one of the two marks."""
    hashed = [line for line in lines if _opens_with_hash(line.text)]
    if not hashed:
        return lines
    marks: set[str] = set()
    widths = set()
    for _, text in lines:
        if not _opens_with_hash(text) and is_plain_row(text, separator, alive):
            marks.update(row := fields(text.strip(), separator))
            widths.add(len(row))
    marks.discard(BLANK)
    comments = {
        number for number, text in hashed if not _is_row(text, separator, alive, marks, widths)
    }
    comments |= _box_around(comments, lines)
    return [line for line in lines if line.number not in comments]


def _is_row(
    text: str, separator: str, alive: str | None, marks: set[str], widths: set[int]
) -> bool:
    """Judge a line that opens with #, given the marks and the widths of the other rows."""
    if SPREADSHEET_ERROR.match(text):
        return True
    row = fields(text.strip(), separator)
    own, has_width = set(row) - {BLANK, "#"}, len(row) in widths
    if "#" in marks:
        # A row with one mistake in it must be reported, and not vanish as a comment.
        is_mistyped = has_width and len(row) > 2 and BLANK not in row and len(own - marks) == 1
        return own <= marks or is_mistyped
    if not marks:
        return len(own) < 2 and are_marks(own, alive)
    if "1" in marks or len(marks) > 1:
        return False
    # The other rows have one mark, so # may be the second. Only a picture may have short rows.
    return own <= marks and (has_width or marks <= DEAD - {"0"})


def _box_around(comments: set[int], lines: list[Line]) -> set[int]:
    """Find the lines of # alone that stand above and below the comments that open a file."""
    opening = list(takewhile(lambda line: line.text.strip()[:1] in "#", lines))
    last = max((number for number, _ in opening if number in comments), default=0)
    box = {text.strip() for number, text in opening if number < last} - {""}
    return {number for number, text in opening if number <= last + 1 and text.strip() in box}


def _opens_with_hash(text: str) -> bool:
    return text.lstrip(" \t").startswith("#")
