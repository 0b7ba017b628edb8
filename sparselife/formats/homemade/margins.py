"""Telling a grid's rows from what surrounds them: comments, titles, sizes, labels and notes.

The grid runs from the first line that looks like a row to the last. A line that is nearly a row
counts as one, so that its mistake is reported and the line is not lost as a title or a note.
"""

import re
from collections import Counter
from itertools import pairwise, takewhile
from typing import NamedTuple

from sparselife.errors import quoted
from sparselife.formats.homemade.fields import (
    ALIVE,
    BLANK,
    DEAD,
    KNOWN,
    SAMPLE,
    SEPARATORS,
    SIDE_BY_SIDE,
    TIME,
    Line,
    Row,
    are_marks,
    marks_in,
    opens_as_comment,
)
from sparselife.formats.metadata import GENERATION, Metadata
from sparselife.formats.text import second_pattern, text_between_rows

FEW_TITLE_LINES = 6
MOST_TITLE_LINES = 40

_NUMBERS = re.compile(r"""(?:[-+0-9.,;|"' \t]++|(?<=[0-9])e)++""", re.IGNORECASE)
_SIZES = re.compile(r"[1-9][0-9]{0,8}+(?:[ \t,;x×]++[1-9][0-9]{0,8}+){0,2}+")
_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[^\W\d_]{3}")
_DIGITS = {"0", "1"}


class Body(NamedTuple):
    rows: list[Row]
    """The lines from the first row to the last, and the blank lines next to them."""
    has_labels: bool
    sizes: list[int]
    """The numbers in any lines of sizes above the rows."""


def is_plain_row(line: str, separator: str, alive: str | None) -> bool:
    """Say whether a line holds only marks, apart from a label in its first field."""
    if separator == SIDE_BY_SIDE:
        marks = set(marks_in(line.strip(), separator, alive))
        if BLANK in marks:
            return len(marks) == 2 and marks - {BLANK} <= ({alive} if alive else ALIVE)
        return bool(marks) and are_marks(marks, alive)
    in_order = marks_in(line, separator)
    return bool(line.strip(" ")) and are_marks(set(in_order[len(in_order) > 2 :]), alive)


def find_body(lines: list[Line], separator: str, metadata: Metadata) -> Body | None:
    """Return the grid, and hand all else to `metadata`. None means that there is no grid."""
    alive = metadata.alive
    numbers = _comment_numbers(lines, separator, alive)
    comments, rows = list[Row](), list[Row]()
    for number, text in lines:
        marks = marks_in(text if separator else text.strip(), separator, alive)
        (comments if number in numbers else rows).append(Row(number, marks, text))

    if separator.strip(" ") and not alive:
        rows = _without_column_of_notes(rows, separator, metadata)
    judge = _Judge(rows, separator, alive)
    found = [index for index, row in enumerate(rows) if judge.is_row(row)]
    first_row = rows[found[0]].number if found else 0
    for row in sorted(rows + comments):
        if row.number not in numbers or ("#" in judge.marks and row.text.lstrip()[0] == "#"):
            judge.refuse_remark(row, is_comment=row.number in numbers, first_row=first_row)
    if not found:
        return None
    top, end = found[0], found[-1] + 1
    while end < len(rows) and judge.may_be_last_row(rows[end]):
        end += 1
    if between := [row for row in comments if first_row < row.number < rows[end - 1].number]:
        raise text_between_rows(between[0].text, between[0].number)
    top, end, has_labels = _with_labels(rows, top, end, separator, alive)
    for row in rows[top:end]:
        if _WORD.search("".join(row.fields[has_labels:] or row.fields)) and not judge.is_row(row):
            raise text_between_rows(row.text, row.number)

    above, below = ([row for row in part if row.filled] for part in (rows[:top], rows[end:]))
    if not _is_credible(above, [row for row in rows[top:end] if row.filled], below):
        return None
    for row in below:
        drawn = set(row.text) - set(SEPARATORS)
        if drawn <= KNOWN and drawn & DEAD and drawn & ALIVE and len(row.text.strip()) > 2:
            raise second_pattern(row.number)
    if above and len(above[-1].filled) > 1 and separator.strip(" "):
        _refuse_generations(above[-1], judge.width)
    for row in comments:
        metadata.plain_comment(row.text.lstrip())
    if has_labels:
        metadata.skip("the labels in the first column")
    skip_margins(above, below, metadata)

    # Rows of blank cells may belong to the grid, so the blank lines around it stay for now.
    while top and not rows[top - 1].filled:
        top -= 1
    while end < len(rows) and not rows[end].filled:
        end += 1
    sizes = " ".join(row.text for row in above if judge.gives_sizes(row))
    return Body(rows[top:end], has_labels, list(map(int, re.findall("[0-9]+", sizes))))


def skip_margins(above: list[Row], below: list[Row], metadata: Metadata) -> None:
    """Skip the titles and the notes, but for those that state the rule or the generation."""
    for what, rows in (("the title row", above), ("the note", below)):
        # In a sheet, "Rule" and its value may stand in two fields.
        texts = [
            re.sub(r"(?i)^(rule|generation):?[,;\t]", r"\1: ", row.text.strip(" ,;\t"))
            for row in rows
        ]
        if others := [text for text in texts if not metadata.take_fact(text)]:
            metadata.skip(f"{what} {quoted(others[0])}", others)


class _Judge:
    """Judges each line by the marks and the width of the lines that are plainly rows."""

    def __init__(self, rows: list[Row], separator: str, alive: str | None) -> None:
        self._separator, self._is_table = separator, separator not in (SIDE_BY_SIDE, " ")
        plain = [row for row in rows if row.filled and is_plain_row(row.text, separator, alive)]
        self._height = len(plain)
        has_dead_mark = any(DEAD.intersection(row.fields[1:]) for row in plain[:SAMPLE])
        self._counts_blanks = self._is_table and not (has_dead_mark or alive)
        widths = sorted(map(self._width_of, plain[:SAMPLE]))
        self.width = widths[len(widths) // 2] if widths else None
        self._has_digits = any(_DIGITS.intersection(row.fields) for row in plain[-1:])
        self._false_rows = self._find_false_rows(rows, plain)

        plain = [row for row in plain[:SAMPLE] if row.number not in self._false_rows]
        counts = Counter(mark for row in plain for mark in dict.fromkeys(reversed(row.filled)))
        if alive:
            self.marks = {alive, *[mark for mark, _ in counts.most_common() if mark != alive][:1]}
        else:
            self.marks = counts.keys() & KNOWN or set(KNOWN)
            self.marks |= _DIGITS if self.marks <= _DIGITS else set()

    def _width_of(self, row: Row) -> int:
        return len(row.filled if self._is_table and not self._counts_blanks else row.fields)

    def _find_false_rows(self, rows: list[Row], plain: list[Row]) -> set[int]:
        """Find the lines that could pass for rows: sizes, column numbers and underlinings."""
        drawn = {mark for row in plain if len(set(row.filled)) > 1 for mark in row.filled}
        numbers = {
            row.number
            for row in rows
            if re.fullmatch(r"\s*+([-_=*])\1{2,}+\s*+", row.text)
            and row.text.strip()[0] not in drawn
            and (drawn or len(row.fields) != self.width)
            and (row.text.strip()[0] != "*" or (len(drawn) > 1 and drawn.isdisjoint("Oo")))
        }
        plain_numbers = {row.number for row in plain} - numbers
        for row, below in pairwise(rows):
            if self.gives_sizes(row) or self._numbers_columns(row, below):
                numbers.add(row.number)
            elif row.number in plain_numbers and len(row.filled) > self._is_table:
                break
        return numbers

    def gives_sizes(self, row: Row) -> bool:
        """Say whether this is a line such as `4 6` or `10`, and no row that is too short."""
        if not (self.width and _SIZES.fullmatch(row.text.strip(" \t,;"))):
            return False
        if not (self._has_digits and _DIGITS.intersection(row.fields)):
            return True
        sizes = set(map(int, re.findall("[0-9]+", row.text)))
        if sizes == {1} or self._width_of(row) == self.width:
            return False
        # Up to two lines of sizes may have been counted as rows.
        fits = sizes & {self.width, *range(self._height - 2, self._height + 1)}
        return bool(fits) or not _DIGITS.issuperset(row.filled)

    def _numbers_columns(self, row: Row, below: Row) -> bool:
        """Say whether a line is 0, 1, 2... or 1, 2, 3..., as pandas and R put above a table."""
        if row.filled != ["0", "1"]:
            return len(row.filled) > 1 and _counts_up(row.filled)
        # The headings 0 and 1 look like a row, but stand over the last two of three columns.
        is_indented = self._separator in (row.text[0], row.text.lstrip()[0])
        return is_indented and len(below.fields) == 3 and below.fields[0] == "0"

    def is_row(self, row: Row) -> bool:
        """Say whether a line is a row, or so like one that it must be one with a mistake."""
        filled = row.filled
        if not filled or row.number in self._false_rows:
            return False
        share = sum(map(self.marks.__contains__, filled)) / len(filled)
        has_width = self._counts_blanks or self.width in (self._width_of(row), None)
        if has_width and self.width and _NUMBERS.fullmatch(row.text):
            return True
        if has_width and share and not re.search(r"\w", row.text):
            return True
        is_prose = not self._separator and BLANK in row.fields and _WORD.search(row.text)
        return share == 1 or (share >= (1 / 2 if has_width else 3 / 4) and not is_prose)

    def may_be_last_row(self, row: Row) -> bool:
        """Say whether the line right below the rows is one more, and no note in words."""
        if row.number in self._false_rows or _WORD.search(row.text) or '"""' in row.text:
            return False
        has_width = self._width_of(row) == self.width and "'" not in row.text
        return bool(row.filled) and (has_width or not self.marks.isdisjoint(row.fields))

    def refuse_remark(self, row: Row, *, is_comment: bool, first_row: int) -> None:
        """Refuse a row with words beside it, since they could also be cells that were mistyped."""
        allowed = self.marks | {BLANK} if self._is_table else self.marks
        cells = list(takewhile(allowed.__contains__, row.fields))
        if len(cells) == len(row.fields) or row.number in self._false_rows:
            return
        rest = (self._separator or "").join(mark or " " for mark in row.fields[len(cells) :])
        if is_comment and len(row.fields) == self.width and not re.search(r"\w", rest):
            raise row.error(f"{quoted(rest)} is no cell: if this is a comment, open it with !")
        if len(cells) < 2 or not any(cells) or not _LETTER.search(rest):
            return
        # A row of a picture may be short. A title may open with a number such as 100.
        is_drawn = not self._is_table and len(set(cells)) == 2 and "1" not in cells
        is_short_row = (is_drawn and len(cells) > 2) or (is_comment and row.number > first_row)
        if len(cells) >= (self.width or 0) or is_short_row:
            rest = quoted(rest.strip(f" {self._separator}"))
            cause = f"{rest} is no cell: remove remarks, or name an unusual live mark with --alive"
            raise row.error(cause, len(cells))


def _without_column_of_notes(rows: list[Row], separator: str, metadata: Metadata) -> list[Row]:
    """Skip a table's last column if it has a heading, and below that words but no mark."""
    table = [row for row in rows if len(row.filled) > 2]
    if not table or KNOWN.intersection(table[0].fields):
        return rows
    last = len(table[0].fields) - 1
    column = [field for row in rows for field in row.fields[last:] if field]
    if len(column) < 2 or not all(map(_WORD.search, column)):
        return rows
    metadata.skip(f"the column {quoted(table[0].fields[last])}")
    cut = ((row.number, row.fields[:last]) for row in rows)
    return [Row(number, marks, separator.join(marks)) for number, marks in cut]


def _is_credible(above: list[Row], rows: list[Row], below: list[Row]) -> bool:
    """Any prose or program may hold a line such as `...` or `*`, which alone is no grid."""
    if not (above or below):
        return True
    if len(above) > MOST_TITLE_LINES:
        return False
    seen = {mark for row in rows for mark in row.filled}
    if seen & _DIGITS and len(above) <= FEW_TITLE_LINES and not below:
        return True
    return bool(seen - DEAD) and (len(rows) > 1 or (len(rows[0].fields) > 1 and not below))


def _refuse_generations(headings: Row, width: int | None) -> None:
    for index, heading in enumerate(headings.fields):
        is_time = GENERATION.fullmatch(heading) or (index == 0 and heading.lower() in TIME)
        if is_time and len(headings.filled) == width:
            cause = f"the column {quoted(heading)} holds no cells: keep one generation, without it"
            raise headings.error(cause, index)


def _with_labels(
    rows: list[Row], top: int, end: int, separator: str, alive: str | None
) -> tuple[int, int, bool]:
    """Say whether the first column names the rows, and if so take in those with a label alone."""
    if not separator:
        return top, end, False

    def is_label(row: Row) -> bool:
        return len(row.fields) > 2 and row.filled == row.fields[:1] and " " not in row.fields[0]

    start, stop = top, end
    if not any(DEAD.intersection(row.fields[1:]) for row in rows[top:end]):
        start -= len(list(takewhile(is_label, reversed(rows[:top]))))
        stop += len(list(takewhile(is_label, rows[end:])))
    # With no headings above it, a word alone in its row is a title.
    has_headings = start > 0 and len(rows[start - 1].filled) > 1
    while start < top and not (has_headings or rows[start].fields[0].isdigit()):
        start += 1
    headings = next((row.fields for row in reversed(rows[:start]) if row.filled), None)
    if _has_labels([row.fields for row in rows[start:stop] if row.filled], headings, alive):
        return start, stop, True
    return top, end, False


def _has_labels(rows: list[list[str]], headings: list[str] | None, alive: str | None) -> bool:
    column = [row[0] for row in rows]
    if BLANK in column or min(map(len, rows)) < 2 or len(set(column)) < len(column):
        return False
    if _counts_up(column) and (len(column) > 2 or column == ["1", "2"]):
        return True
    if len(column) > 1 + bool(alive) and not KNOWN.intersection(column[:2]):
        return True
    if not headings:
        return False
    if len(headings) + 1 == len(rows[0]):  # `print` leaves out the heading of the index.
        return len(headings) > 1 and _counts_up(headings) and _counts_up(column)
    named = len(list(takewhile(bool, headings[1:])))
    names_every_column = named > 0 and not any(mark for row in rows for mark in row[named + 1 :])
    return headings[0].lower() in (BLANK, "row", "index", "id") and names_every_column


def _counts_up(labels: list[str]) -> bool:
    """Say whether these are 0, 1, 2... or 1, 2, 3..."""
    first = int(labels[:1] == ["1"])
    return all(label == str(number) for number, label in enumerate(labels, first))


def _comment_numbers(lines: list[Line], separator: str, alive: str | None) -> set[int]:
    """Find the comments. A line that opens with # is none if # is one of the grid's two marks."""
    doubtful = {number: text for number, text in lines if opens_as_comment(text)}
    if not doubtful:
        return set()
    others = [
        marks_in(text.strip(), separator)
        for number, text in lines
        if number not in doubtful and is_plain_row(text, separator, alive)
    ]
    marks, widths = {mark for row in others for mark in row} - {BLANK}, set(map(len, others))

    def is_row(text: str) -> bool:
        row = marks_in(text.strip(), separator)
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

    comments = {n for n, text in doubtful.items() if text.lstrip()[0] != "#" or not is_row(text)}
    # Lines of # alone may stand above and below the comments that open a file.
    opening = list(takewhile(lambda line: line.text.strip()[:1] in "#", lines))
    last = max((number for number, _ in opening if number in comments), default=0)
    box = {text.strip() for number, text in opening if number < last} - {""}
    return comments | {n for n, text in opening if n <= last + 1 and text.strip() in box}
