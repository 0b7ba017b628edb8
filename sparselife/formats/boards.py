"""Boards of 0 and 1 as people have them: JSON, a Python literal, CSV, or rows of digits."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

from sparselife import limits
from sparselife.cells import Cells
from sparselife.errors import FormatError, LimitError, quoted, warn
from sparselife.formats import runlength
from sparselife.formats.common.decoding import error_at
from sparselife.formats.common.metadata import Metadata

# A literal may come with its name, as in LeetCode's `Input: board = [[0, 1]]`.
LITERAL_START = re.compile(r"\s*+(?:[\w: ]{1,40}=\s*+)?(?=[\[(]\s*+(?:[\[\]()0-9]|\Z))")

_PYTHON_TO_JSON = {"(": "[", ")": "]", "True": "true", "False": "false", "'": '"'}
_GAP = re.compile(r"(?<=[0-9e\]]) (?= *+[0-9tf\[])|(?<=\n) (?=\[)")
_TRAILING_COMMA = re.compile(r",(?=\s*+\])")

_SEPARATORS = "\t;|, "  # in order of precedence: `1,0;0,0` has decimal commas
_CELL = re.compile(r"""(["']?)(?:([01])(?:[.,]0++)?(?:e[-+]?0++)?|(true)|false)\1""", re.I)
_NUMBERS = re.compile(r"""(?:[-+0-9.,;|"' \t]++|(?<=[0-9])e|true|false)++""", re.I)
# Neither empty nor a comment. A spreadsheet's error, such as #N/A or #DIV/0!, is a bad cell.
_COMMENT = r"[ \t]*+(?:!|#(?!N/A|[A-Z/0]++[!?]|##++[\t;|,]))"
_DATA_LINE = re.compile(rf"^(?!{_COMMENT}|[\t;|, \"]*+$).++", re.MULTILINE)
_MOST_TITLE_ROWS = 6
_NO_CELL = "?"


class Board(NamedTuple):
    rows: list[str]
    """Of the characters 0 and 1."""
    separator: str | None = None
    """What stood between the cells of a row; None for JSON or a Python literal."""


def read(text: str, metadata: Metadata) -> Cells:
    return runlength.decode("$".join(parse(text).rows).translate(str.maketrans("01", "bo")))


def is_row(line: str) -> bool:
    """Whether a line is meant as a row of a board, though it may have a wrong number."""
    return bool(_NUMBERS.fullmatch(line) and re.search(r"(?i)[01]|true|false", line))


def has_row_near_top(text: str) -> bool:
    return any(is_row(line[0]) for line in islice(_DATA_LINE.finditer(text), _MOST_TITLE_ROWS + 1))


def parse(text: str) -> Board:
    start = LITERAL_START.match(text)
    board = Board(_parse_literal(text, start.end())) if start else _parse_table(text)
    if sum(map(len, board.rows)) > limits.MAX_FLAT_CELLS:
        raise LimitError(f"a board holds at most {limits.MAX_FLAT_CELLS:,} cells")
    return board


def write(board: Board) -> str:
    if board.separator is None:
        return "[" + ",".join(f"[{','.join(row)}]" for row in board.rows) + "]\n"
    return "".join(board.separator.join(row) + "\n" for row in board.rows)


@lru_cache(maxsize=256)
def _state(field: str) -> str:
    match = _CELL.fullmatch(field.strip())
    return (match[2] or ("1" if match[3] else "0")) if match else _NO_CELL


def _states(fields: Iterable[str]) -> str:
    return "".join(map(_state, fields))


def _no_cell(value: object) -> str:
    return f"a cell is 0 or 1, not {'empty' if value == '' else quoted(value)}"


def _ragged(row: str, first: str) -> str:
    return f"this row has {len(row)} cell{'s' * (len(row) != 1)}, but the first has {len(first)}"


# JSON and Python literals


def _parse_literal(text: str, start: int) -> list[str]:
    rows: list[str] = []
    for y, values in enumerate(_load_json(text, start)):
        if not isinstance(values, list):
            raise FormatError(f"row {y}: a row is a list of 0 and 1, not {quoted(values)}")
        rows.append(row := _states(map(str, values)))
        if (x := row.find(_NO_CELL)) >= 0:
            raise FormatError(f"row {y}, column {x} (from 0): {_no_cell(values[x])}")
        if len(row) != len(rows[0]):
            raise FormatError(f"row {y} (from 0): {_ragged(row, rows[0])}")
    return rows


def _load_json(text: str, start: int) -> Any:
    # Each replacement keeps the length, so an error is reported in its place.
    literal = text[start:].rstrip().removesuffix(";")
    for python, plain in _PYTHON_TO_JSON.items():
        literal = literal.replace(python, plain)
    if "," not in literal:  # as NumPy prints an array
        literal = _GAP.sub(",", literal)
    try:
        return json.loads(_TRAILING_COMMA.sub(" ", literal))
    except json.JSONDecodeError as error:
        raise error_at(
            text, start + error.pos, f"the board is no valid JSON: {error.msg}"
        ) from None
    except RecursionError:
        raise FormatError("a board is a list of rows, but these lists nest far deeper") from None
    except ValueError:
        raise FormatError("a cell is 0 or 1, not a number of thousands of digits") from None


# Tables


class _Line(NamedTuple):
    number: int
    text: str


def _parse_table(text: str) -> Board:
    numbered = enumerate(text.split("\n"), 1)
    lines = [_Line(number, line) for number, line in numbered if _DATA_LINE.match(line)]
    if not lines:
        raise FormatError("the input has no board: it is empty")
    top = _count_titles(lines)
    titles, lines = lines[:top], lines[top:]

    first = lines[0].text
    separator = _separator(first)
    # Columns to the left that are empty in every row, as in a sheet that starts at B2.
    skipped = min(len(line.text) - len(line.text.lstrip(separator.strip(" "))) for line in lines)
    labelled = bool(titles and not skipped) and _has_row_labels(titles[-1].text, first, separator)

    rows: list[str] = []
    for line in lines:
        rows.append(row := _parse_row(line, separator, skipped + labelled))
        if len(row) != len(rows[0]):
            raise FormatError(_ragged(row, rows[0]), line=line.number)
    if titles:
        also = " and the labels in the first column" if labelled else ""
        warn(f"skipped the title row {quoted(titles[0].text)}{also}")
    if gap := next((a.number + 1 for a, b in pairwise(lines) if b.number > a.number + 1), None):
        warn(f"skipped lines with no cells inside the board, from line {gap} on")
    return Board(rows, separator)


def _separator(line: str) -> str:
    return next((mark for mark in _SEPARATORS if mark in line.strip()), "")


def _count_titles(lines: list[_Line]) -> int:
    if lines[0].text.strip() == ",0,1" and all(line.text[0] != "," for line in lines[1:2]):
        return min(1, len(lines) - 1)  # pandas's headings for two columns look like a row
    for count, line in enumerate(lines[: _MOST_TITLE_ROWS + 1]):
        if not (_is_title(line.text) or _numbers_columns(line.text)):
            return count
    raise FormatError("a board is rows of 0 and 1, as JSON, CSV or digits; this is none of those")


def _is_title(line: str) -> bool:
    """A row with a slip in it is no title, but `Board 1` and `run10` are."""
    if is_row(line):
        return False
    separator = _separator(line)
    states = _states(_fields(line, separator))
    slips = states.count(_NO_CELL)
    if separator.strip(" "):
        return slips == len(states)
    return states.startswith(_NO_CELL) and 2 * slips >= len(states)


def _numbers_columns(line: str) -> bool:
    """Whether this is 0, 1, 2... or 1, 2, 3..., as pandas and R put above a table."""
    labels = re.findall(r"[^\t;|, \"]++", line)
    first = int(labels[0] == "1")
    return "2" in labels[:3] and labels == [str(first + x) for x in range(len(labels))]


def _has_row_labels(title: str, row: str, separator: str) -> bool:
    """The column of a table's index has no heading."""
    headings, fields = _fields(title, separator), _fields(row, separator)
    if len(headings) + 1 == len(fields):  # R leaves the heading out, and quotes only the label
        return fields[0] == '"1"' and '"' not in fields[1]
    return len(headings) == len(fields) > 1 and not headings[0].strip(' "')


def _fields(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    if separator:
        return line.rstrip(f" {separator}").split(separator)
    line = line.strip()
    return [line] if _state(line) != _NO_CELL else list(line)


def _parse_row(line: _Line, separator: str, skipped: int) -> str:
    fields = _fields(line.text, separator)
    row = _states(fields[skipped:])
    if (x := row.find(_NO_CELL)) >= 0:
        cause = _no_cell(fields[skipped + x].strip())
        raise FormatError(cause, line=line.number, column=skipped + x + 1)
    return row
