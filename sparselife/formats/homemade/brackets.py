"""Finding the lists of rows in JSON, Python, C, Java and what NumPy prints, with one scan.

Brackets, parentheses and braces all nest alike. The name of a type before one, as in `array(` or
`vec![`, says nothing about the shape and is passed over.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from sparselife.errors import FormatError
from sparselife.formats.text import error_at

_DEEPEST = 100
_NAME = r"(?:new[ ]\w++(?:\[,?\])*+\s*+|[A-Za-z_][\w.!]*+)"
_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?"""
_OUTSIDE = re.compile(r"^[ \t]*+(?:#(?!\{)|!|//).*+|(?P<open>[\[({])|(?P<close>\])", re.MULTILINE)
_TOKEN = re.compile(
    rf"""(?://.*+|/\*(?s:.*?)(?:\*/|\Z)|\#(?=\s*+[^\W\d_]{{2}}|\ \d).*+|\#(?=\{{))
    |(?P<name>{_NAME})?(?P<open>[\[({{])
    |(?P<close>[\])}}])
    |(?P<end_of_row>;)
    |(?P<gap>,\s*+(?=,))
    |(?P<word>{_STRING}|[^\s\[\](){{}},;:="]++)(?P<key>[ \t]*+[:=])?""",
    re.VERBOSE,
)
# Most rows hold plain numbers alone, and are split at once.
_PLAIN_ROW = re.compile(r"(?:[-+0-9. \t\n]|,(?!\s*+,))*+(?=[\])}])")
_END_OF_LINE = re.compile(r"[,; \t]*+(?:\n|#|//)")
_BETWEEN_ROWS = re.compile(r"[-,;\s]++")


class Row(NamedTuple):
    values: list[str]
    keys: list[str]
    """The key of each value in an object; empty for a list."""
    bracket: str

    @property
    def is_list_of_strings(self) -> bool:
        are_strings = all(value.startswith(('"', "'")) for value in self.values)
        return bool(self.values) and are_strings and not self.keys


class _PlacedRow(NamedTuple):
    row: Row
    start: int
    end: int


class Matrix(NamedTuple):
    items: list[Row | str]
    """The rows, and any stray values among them."""
    bracket: str


@dataclass
class _Group:
    """A bracket that is still open."""

    bracket: str
    is_call: bool
    key: str | None
    items: list[Row | str] = field(default_factory=list)
    named: dict[str, str] = field(default_factory=dict)
    ended_rows: list[Row] = field(default_factory=list)
    """The rows that a semicolon has ended, as in MATLAB."""
    holds_matrix: bool = False

    def end_row(self) -> None:
        values = []
        while self.items and isinstance(value := self.items[-1], str):
            values.append(value)
            self.items.pop()
        if values:
            self.ended_rows.append(Row(values[::-1], [], self.bracket))

    def closed(self) -> Matrix | Row | str:
        if self.ended_rows:
            self.end_row()
            if self.items or any(len(row.values) > 1 for row in self.ended_rows):
                return Matrix([*self.ended_rows, *self.items], self.bracket)
            # In F# and OCaml, a semicolon separates the values of one row.
            return Row([row.values[0] for row in self.ended_rows], [], self.bracket)
        if self.is_call and len(self.items) == 1:  # as in `np.int64(1)` or `array([0, 1])`
            return self.items[0]
        values = [item for item in self.items if isinstance(item, str)]
        if len(values) < len(self.items):
            return Matrix(self.items, self.bracket)
        if self.named and not values:
            return Row(list(self.named.values()), list(self.named), self.bracket)
        return Row(values, [], self.bracket)


class Scanner:
    """Collects the matrices of a text, in the order in which they close, and its rows."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.matrices: list[Matrix] = []
        self.lists_of_strings: list[Row] = []
        self._outer_rows: list[_PlacedRow] = []
        position = 0
        while token := _OUTSIDE.search(text, position):
            position = token.end()
            if token["close"] and (self.matrices or len(self._outer_rows) > 1):
                raise error_at(text, token.start(), "this bracket closes nothing")
            if token["open"]:
                found, position = self._scan(token.start())
                if isinstance(found, Row) and not text.startswith(",", token.end()):
                    self._add_outer_row(_PlacedRow(found, token.start(), position))
        self._end_outer_rows()

    def _add_outer_row(self, row: _PlacedRow) -> None:
        """Rows with no bracket around them make a matrix too, as with one list a line."""
        rows, text = self._outer_rows, self._text
        if rows:
            # A blank line starts another matrix, unless there is one after every row.
            after_first = rows[0].end, (rows[1] if len(rows) > 1 else row).start
            is_apart = text.count("\n", rows[-1].end, row.start) > 1
            is_apart = is_apart and text.count("\n", *after_first) < 2
            if is_apart or not _BETWEEN_ROWS.fullmatch(text, rows[-1].end, row.start):
                self._end_outer_rows()
        self._outer_rows.append(row)

    def _end_outer_rows(self) -> None:
        """Keep the rows so far as a matrix, unless they stand in the middle of a sentence."""
        rows, self._outer_rows = self._outer_rows, []
        if len(rows) > 1 and _END_OF_LINE.match(self._text, rows[-1].end):
            self.matrices.append(Matrix([placed.row for placed in rows], ""))

    def _scan(self, position: int) -> tuple[Matrix | Row | str | None, int]:
        """Read the bracket that opens here, and return its content and its end."""
        text, key = self._text, None
        stack: list[_Group] = []
        while token := _TOKEN.search(text, position):
            position = token.end()
            if token["open"]:
                if len(stack) == _DEEPEST:
                    raise FormatError("a board is a list of rows, but these lists nest far deeper")
                is_call = token["open"] == "(" and bool(token["name"])
                stack.append(_Group(token["open"], is_call, key))
                key = None
                if plain := _PLAIN_ROW.match(text, position):
                    stack[-1].items += plain[0].replace(",", " ").split()
                    position = plain.end()
            elif token["close"]:
                found, key = self._close(stack), None
                if not stack:
                    return found, position
            elif token["key"]:
                key = token["word"].strip("\"'")
            elif token["end_of_row"] and stack[-1].bracket == "[":
                stack[-1].end_row()
            elif token["word"] and key is not None:
                stack[-1].named[key], key = token["word"], None
            elif token["word"] or token["gap"]:
                stack[-1].items.append(token["word"] or "")
        # Prose may leave a bracket open, but not one that starts with a row.
        if any(group.items and isinstance(group.items[0], Row) for group in stack):
            raise error_at(text, len(text.rstrip()), "a bracket is still open: this was cut short")
        return None, len(text)

    def _close(self, stack: list[_Group]) -> Matrix | Row | str | None:
        group = stack.pop()
        found = None if group.holds_matrix else group.closed()
        if isinstance(found, Matrix):
            self.matrices.append(found)
        elif isinstance(found, Row) and found.is_list_of_strings:
            self.lists_of_strings.append(found)
        if stack and group.key is None:
            if isinstance(found, Row | str):
                stack[-1].items.append(found)
            else:
                stack[-1].holds_matrix = True
        return found
