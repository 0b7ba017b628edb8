"""Splitting a grid's text into lines and fields, and finding the separator."""

import re
from itertools import islice
from typing import NamedTuple

from sparselife.formats.homemade.marks import ALIVE, BLANK, DEAD, are_marks, mark_of

SIDE_BY_SIDE = ""
SEPARATORS = ("\t", ";", "|", ",", " ")
"""In order of precedence, because `1,0;0,0` has decimal commas."""

_SAMPLE = 300  # So many lines decide the separator.
_COMMENT = re.compile(r"[ \t]*+(?:!|//)")
_SPREADSHEET_ERROR = re.compile(r"[ \t]*+#(?:N/A|[A-Z/0]++[!?]|##++[\t;|,])")
# These are the top and bottom of a frame, and the line under the headings of a Markdown table.
_BORDER = re.compile(r"[+┌└├╔╚][-+=─═┬┴┼]{1,}[+┐┘┤╗╝]|\|(?: ?:?--++:? ?\|){2,}+")
# A table of one column has no separator, so its cells could pass for marks side by side.
_ONE_VALUE = re.compile(r"""\s*+(?:[01][.,]0++(?:e[-+]?0++)?|true|false|["'].*["'])\s*+""", re.I)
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
    """Return the lines without any frame around them. Those that open with ! or // are left out."""
    lines = [Line(number, line) for number, line in enumerate(text.split("\n")[:-1], 1)]
    lines = [line for line in lines if not _COMMENT.match(line.text)]
    if any(_FRAMED.fullmatch(line.text.strip()) for line in lines[:_SAMPLE]):
        lines = [_unframed(line) for line in lines if not _BORDER.fullmatch(line.text.strip())]
    return lines


def _unframed(line: Line) -> Line:
    text = line.text.strip()
    return line._replace(text=re.sub("[│║]", "|", text[1:-1])) if _FRAMED.fullmatch(text) else line


def without_comments(lines: list[Line], separator: str, alive: str | None) -> list[Line]:
    """Drop the lines that open with #, unless they are rows in which # is one of the two marks."""
    hashed = [line for line in lines if _opens_with_hash(line.text)]
    if not hashed:
        return lines
    others = (line.text for line in lines if not _opens_with_hash(line.text))
    rows = [text for text in others if is_plain_row(text, separator, alive)]
    marks = {mark for row in rows for mark in fields(row, separator)} - {BLANK}
    widths = {len(fields(row.strip(), separator)) for row in rows}

    def is_row(text: str) -> bool:
        if _SPREADSHEET_ERROR.match(text):
            return True
        own = set(fields(text, separator)) - {BLANK, "#"}
        has_width = len(fields(text.strip(), separator)) in widths
        if marks & {"0", "1"} and "#" not in marks and ("1" in marks or not has_width):
            return False
        if "#" in marks or marks <= DEAD:
            # A row with a mistake in it must be reported as one, and not vanish as a comment.
            is_mistyped = "#" in marks and has_width and " " not in text.strip()
            is_drawn = own <= (marks or DEAD | {alive}) or (not marks and len(own & ALIVE) == 1)
            return (is_drawn and are_marks(own, alive)) or (
                is_mistyped and len(own - marks) == 1 and len(text.strip()) > 2
            )
        return len(marks) == 1 and own <= marks and has_width

    comments = {line.number for line in hashed if not is_row(line.text)}
    # In an opening block of comments, lines of # alone may make a box around the words.
    first_other = next((line.number for line in lines if line.text.strip()[:1] not in "#"), None)
    opening = [line for line in hashed if first_other is None or line.number < first_other]
    last_words = max((line.number for line in opening if line.number in comments), default=0)
    box = {line.text.strip() for line in opening if line.number < last_words}
    comments.update(
        line.number
        for line in opening
        if line.number <= last_words + 1 and line.text.strip() in box
    )
    return [line for line in lines if line.number not in comments]


def _opens_with_hash(text: str) -> bool:
    return text.lstrip(" \t").startswith("#")
