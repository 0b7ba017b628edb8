"""Telling a grid's rows from what surrounds them: titles, sizes, headings, labels and notes."""

import re
from itertools import takewhile
from typing import NamedTuple

from sparselife.formats.homemade.lines import SIDE_BY_SIDE, Line, fields, is_plain_row
from sparselife.formats.homemade.marks import BLANK, DEAD, KNOWN

_NUMBERS = re.compile(r"""(?:[-+0-9.,;|"' \t]++|(?<=[0-9])e)++""", re.IGNORECASE)
_SIZES = re.compile(r"[1-9][0-9]{0,8}+(?:[ \t,;x×]++[1-9][0-9]{0,8}+){0,2}+")
_WORD = re.compile(r"[^\W\d_]{3}")
_END_OF_STRING = re.compile(r"\s*+(?:\"{3}|'{3}|`)")
_DIGITS = {"0", "1"}
_SAMPLE = 300  # So many rows show which marks the grid uses.


class Parts(NamedTuple):
    above: list[Line]
    rows: list[Line]
    """The lines from the first row to the last, with any blank ones among them."""
    below: list[Line]


class Splitter:
    """Judges each line by the marks and the width of the lines that are plainly rows."""

    def __init__(self, lines: list[Line], separator: str, alive: str | None) -> None:
        self._lines, self._separator, self._alive = lines, separator, alive
        self._is_table = separator not in (SIDE_BY_SIDE, " ")
        plain = [line.text for line in lines if is_plain_row(line.text, separator, alive)]
        self._height = len(plain)
        sample = [self._fields(text) for text in plain[:_SAMPLE]]
        widths = sorted(map(len, sample))
        self._width = widths[len(widths) // 2] if widths else None
        self._marks = _usual_marks(sample, alive)

    def split(self) -> Parts:
        lines = self._lines
        top = next((i for i in range(len(lines)) if not self._is_title(i)), len(lines))
        end = next((i for i in range(top + 1, len(lines)) if self._is_note(i)), len(lines))
        # Rows of blank cells belong to the grid, so the blank lines around it stay for now.
        while top and self._is_blank(lines[top - 1].text):
            top -= 1
        above = [line for line in lines[:top] if not self._is_blank(line.text)]
        return Parts(above, lines[top:end], lines[end:])

    def _fields(self, text: str) -> list[str]:
        return fields(text if self._is_table else text.strip(), self._separator, self._alive)

    def _is_blank(self, text: str) -> bool:
        return not text.strip(f' \t"{self._separator}')

    def _is_title(self, index: int) -> bool:
        text = self._lines[index].text
        if self._is_blank(text) or self._gives_sizes(text) or self._numbers_columns(index):
            return True
        marks = self._fields(text)
        filled = [mark for mark in marks if mark != BLANK]
        if self._marks.issuperset(filled):
            return False
        has_width = self._width in (len(marks), None)
        if has_width and _NUMBERS.fullmatch(text) and re.search("[01]", text):
            return False
        if self._is_table:
            return not (
                self._marks.intersection(filled) and (has_width or filled[0] in self._marks)
            )
        return self._is_mostly_text(filled)

    def _is_note(self, index: int) -> bool:
        """Say whether a line ends the grid. A row with a mistake in it does not."""
        text = self._lines[index].text
        filled = [mark for mark in self._fields(text) if mark != BLANK]
        if self._marks.issuperset(filled):
            return False
        # Alone in its row, a word may be the label of a row of blank cells, but a sentence is not.
        is_alone = self._is_table and len(filled) == 1 and _WORD.search(text)
        if _END_OF_STRING.match(text) or (is_alone and (self._marks & DEAD or " " in filled[0])):
            return True
        if is_plain_row(text, self._separator, self._alive):
            return False
        width = len(filled) if self._is_table else len(self._fields(text))
        if width == self._width and not self._is_blank(self._lines[index - 1].text):
            return False
        if not self._marks.intersection(filled):
            return not _NUMBERS.fullmatch(text)
        return not self._is_table and self._is_mostly_text(filled) and bool(_WORD.search(text))

    def _is_mostly_text(self, marks: list[str]) -> bool:
        strangers = sum(mark not in self._marks for mark in marks)
        return 2 * strangers >= len(marks) + (marks[0] in self._marks) * len(marks) / 2

    def _gives_sizes(self, text: str) -> bool:
        """Say whether this is a line such as `4 6` or `10`, and no row that is too short."""
        text = text.strip(" \t,;")
        if not _SIZES.fullmatch(text) or self._width is None:
            return False
        sizes = set(map(int, re.findall("[0-9]+", text)))
        marks = self._fields(text)
        if sizes == {1} or (len(marks) == self._width and self._marks.intersection(marks)):
            return False
        fits = sizes & {self._width, self._height, self._height - 1, self._height - 2}
        return bool(fits) or not self._marks.issuperset(marks)

    def _numbers_columns(self, index: int) -> bool:
        """Say whether a line is 0, 1, 2... or 1, 2, 3..., as pandas and R put above a table."""
        text = self._lines[index].text
        labels = [mark for mark in self._fields(text) if mark != BLANK]
        if not counts_up(labels) or len(labels) > 2 or labels == ["1", "2"]:
            return counts_up(labels)
        # The headings 0 and 1 look like a row, but stand over the last two of three columns.
        below = self._fields(self._lines[index + 1].text) if index + 1 < len(self._lines) else []
        is_indented = self._separator in (text[0], text.lstrip()[0])
        return labels == ["0", "1"] and is_indented and len(below) == 3 and below[0] == "0"


def _usual_marks(rows: list[list[str]], alive: str | None) -> set[str]:
    """Return the marks of the rows. The first may be a title in other marks, as `------` is."""
    first, later = (
        {mark for row in part for mark in row} - {BLANK} for part in (rows[:1], rows[1:])
    )
    if alive:
        return {alive} | (later if later - {alive} else first)
    first, later = first & KNOWN, later & KNOWN
    is_another_shape = len(rows) > 1 and len(rows[0]) != len(rows[1])
    if later <= _DIGITS and ("1" in later or is_another_shape or first <= _DIGITS):
        return _DIGITS | (first if "0" not in later and not is_another_shape else set())
    return later if later & DEAD and later - DEAD and len(rows) > 2 else first | later


def counts_up(labels: list[str]) -> bool:
    """Say whether these are 0, 1, 2... or 1, 2, 3..."""
    first = int(labels[:1] == ["1"])
    return all(label == str(number) for number, label in enumerate(labels, first))


def has_labels(rows: list[list[str]], headings: list[str] | None, alive: str | None) -> bool:
    """Say whether the first column names the rows, as the index of a table does."""
    column = [row[0] for row in rows]
    if BLANK in column or min(map(len, rows)) < 2:
        return False
    if counts_up(column) and (len(column) > 2 or column == ["1", "2"]):
        return True
    if len(set(column)) == len(column) > 1 + bool(alive) and not KNOWN.intersection(column[:2]):
        return True
    if not headings:
        return False
    if len(headings) + 1 == len(rows[0]):  # `print` leaves out the heading of the index
        return len(headings) > 1 and counts_up(headings) and counts_up(column)
    named = len(list(takewhile(bool, headings[1:])))
    names_every_column = named > 0 and not any(mark for row in rows for mark in row[named + 1 :])
    return headings[0] == BLANK and names_every_column and len(set(column)) == len(column)
