"""A list of cells: pairs of integers.

Headings or keys say which of a pair is x. Pairs that have none are a list only if a value goes
beyond 0 and 1, since otherwise they are a board of two columns. Then x comes first, with a warning.
"""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from sparselife import limits
from sparselife.cells import Cell, Cells, PlainCells
from sparselife.errors import FormatError, quoted, warn
from sparselife.formats import plaintext
from sparselife.formats.homemade.lines import SEPARATORS, SPREADSHEET_ERROR
from sparselife.formats.homemade.marks import ALIVE, BLANK, DEAD, mark_of
from sparselife.formats.metadata import Metadata, parse_position

_AXES = (("x", "y"), ("col", "row"), ("column", "row"), ("c", "r"))
_PADDING = re.compile(r"cell|pos(?:ition)?|coord\w*|index|idx|number|(?<=^[xy]) ?\(.*\)|[\W_]")
_END_COMMENT = re.compile(r"(?<=[0-9])[ \t]++(?:# |//) *+[^\W\d].*")
_STATE_NAMES = {"alive", "isalive", "live", "state", "status", "value"}
_STATES = dict.fromkeys([*ALIVE, "alive", "live", "yes"], True) | dict.fromkeys(
    [*DEAD, BLANK, "dead", "no"], False
)
_INTEGER = re.compile(r"[-+]?[0-9]++")
_DECIMAL = re.compile(r"[-+]?[0-9]{1,200}+(?:[.,][0-9]{0,200}+)?(?:e[-+]?[0-9]{1,2}+)?", re.I)
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,]000")
_XLIFE_TAG = re.compile(r"#R(?:\s++(-?[0-9]++\s++-?[0-9]++))?\s*+|(#Life\s*+1\.05.*)", re.I)
_MOST_TITLE_LINES = 6
_SAMPLE = 40  # So many lines decide whether a text is a list.


class CellList(NamedTuple):
    pairs: list[Cell]
    is_guess: bool = False
    """Whether nothing but a value beyond 0 and 1 says that these are coordinates."""

    def cells(self, _metadata: Metadata) -> Cells:
        limits.check_population(len(self.pairs))
        if self.is_guess:
            warn("read pairs of numbers as live cells, x first; head them row,column if y is first")
        return PlainCells(self.pairs)

    @property
    def bad_cell(self) -> str:
        """The opening of a message for someone who meant these pairs as a board."""
        places = ((y, x, n) for y, pair in enumerate(self.pairs) for x, n in enumerate(pair))
        faults = (
            f"row {y}, column {x} (from 0): a cell is 0 or 1, not {quoted(value)}, so "
            for y, x, value in places
            if value not in (0, 1)
        )
        return next(faults, "") if self.is_guess else ""


class Columns(NamedTuple):
    """Which fields of a record hold x, y and perhaps the cell's state."""

    x: int = 0
    y: int = 1
    state: int | None = None
    width: int = 2
    ignored: tuple[str, ...] = ()

    def cell(self, record: Sequence[str]) -> Cell | None:
        """Return the cell of a record, or None if it is dead."""
        if any(record[self.width :]) or len(record) <= max(self.x, self.y):
            found = quoted(", ".join(record))
            expected = "two integers" if self.width == 2 else f"{self.width} fields"
            raise FormatError(f"a cell is {expected}, not {found}")
        if self.state is not None:
            state = mark_of("".join(record[self.state : self.state + 1])).lower()
            if state not in _STATES:
                raise FormatError(f"a cell's state is 0 or 1, not {quoted(state)}")
            if not _STATES[state]:
                return None
        return _coordinate(record[self.x]), _coordinate(record[self.y])

    def warn_of_ignored(self) -> None:
        if self.ignored:
            warn(f"ignored {', '.join(map(quoted, self.ignored[:5]))} in the list of cells")


def find_columns(headings: Sequence[str]) -> Columns | None:
    """Return the columns if the headings name both axes, as in `x,y`, `Row;Col` or `pos_x`."""
    names = [_PADDING.sub("", name.lower()) for name in headings]
    axes = next((pair for pair in _AXES if all(name in names for name in pair)), None)
    # The lettered columns of a wide sheet have an X and a Y too.
    if not axes or {"w", "v"} <= {*names} or {"p", "q"} <= {*names}:
        return None
    x, y = map(names.index, axes)
    state = next((i for i, name in enumerate(names) if name in _STATE_NAMES), None)
    ignored = tuple(name for i, name in enumerate(headings) if name and i not in (x, y, state))
    return Columns(x, y, state, len(headings), ignored)


def is_pair(record: Sequence[str]) -> bool:
    return len(record) == 2 and all(map(_DECIMAL.fullmatch, record))


def go_beyond_a_board(pairs: Iterable[Sequence[str]]) -> bool:
    """Say whether a pair holds an integer other than 0 and 1."""
    values = (Decimal(field.replace(",", ".")) for pair in pairs for field in pair)
    return any(value not in (0, 1) and value == int(value) for value in values)


def _coordinate(field: str) -> int:
    if _INTEGER.fullmatch(field):
        return limits.parse_integer(field, "a coordinate")
    if _THOUSANDS.fullmatch(field):
        raise FormatError(f"{quoted(field)} could be thousands or a decimal: write plain digits")
    if _DECIMAL.fullmatch(field) and (value := Decimal(field.replace(",", "."))) == int(value):
        return limits.checked_integer(int(value), "a coordinate")
    raise FormatError(f"a coordinate is an integer, not {quoted(field) if field else 'empty'}")


def _record(line: str) -> list[str]:
    line = line.replace("\N{MINUS SIGN}", "-").strip(" |")
    separator = next((mark for mark in SEPARATORS[:-1] if mark in line.strip()), None)
    if separator == "," and '"' in line:  # A quoted number may hold a comma.
        parts = re.findall(r'(?:^|,)\s*+("[^",]*+,[0-9]++"(?=,|$)|[^,]*+)', line)
    else:
        parts = line.split(separator)
    return [part.strip().strip("\"' ") for part in parts]


def _filled(record: list[str]) -> list[str]:
    return [field for field in record if field]


def opens_as_list(text: str) -> bool:
    """Say whether the first two lines are pairs of numbers, or the first names both axes."""
    records = [_record(line) for line in text.strip().split("\n", 2)[:2]]
    return bool(find_columns(records[0])) or all(map(is_pair, records))


def parse(text: str, metadata: Metadata) -> CellList | None:
    """Return the cells of a text with one in each line, or None if it is no such list."""
    comments: list[str] = []
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith(("#", "!", "//")) and not SPREADSHEET_ERROR.match(line):
            comments.append(line.lstrip())
        elif re.search(r"[^-\s,;|:\"']", line):
            lines.append((number, line))
    sample = [_record(line) for _, line in lines[:_SAMPLE]]
    tag = next(filter(None, map(_XLIFE_TAG.fullmatch, comments)), None)

    top, columns = _find_headings(sample, comments)
    is_headed = columns is not None
    if not is_headed:
        lines = [(number, _END_COMMENT.sub("", line)) for number, line in lines]
        pairs = [is_pair(_filled(_record(line))) for _, line in lines[:_SAMPLE]]
        top = pairs.index(True) if True in pairs[: _MOST_TITLE_LINES + 1] else len(sample)
        if 2 * sum(pairs[top:]) <= len(sample) - top:
            return None
    records = [(number, _record(line)) for number, line in lines[top:]]
    if not is_headed:
        records = [(number, _filled(record)) for number, record in records]
        if not (tag or _are_coordinates([record for _, record in records], sample[:top])):
            return None

    columns = columns or Columns()
    cells = _cells(records, columns)
    columns.warn_of_ignored()
    if titles := [line for _, line in lines[: max(top - is_headed, 0)]]:
        warn(f"skipped the title row {quoted(titles[0])}")
        metadata.skipped += titles
    notes = (line for line in comments if not _XLIFE_TAG.fullmatch(line))
    plaintext.read_comments("".join(f"{line}\n" for line in notes), metadata)
    if tag and tag[1] and (corner := parse_position(tag[1])):
        cells = [(x + corner[0], y + corner[1]) for x, y in cells]
    return CellList(cells, is_guess=not (is_headed or tag))


def _find_headings(sample: list[list[str]], comments: list[str]) -> tuple[int, Columns | None]:
    """Return the number of lines above the first cell, and the columns if headings name them."""
    for index, record in enumerate(sample[: _MOST_TITLE_LINES + 1]):
        if columns := find_columns(record):
            below = sample[index + 1] if index + 1 < len(sample) else []
            if len(below) == len(record) + 1 and below[-1]:  # `print` gives the index no heading.
                columns = find_columns([BLANK, *record])
            return index + 1, columns
    # NumPy's savetxt writes the headings as a comment.
    headings = _record(comments[-1][1:]) if comments else []
    if len(headings) == 2 and sample and is_pair(sample[0]):
        return 0, find_columns(headings)
    return 0, None


def _are_coordinates(records: list[list[str]], titles: list[list[str]]) -> bool:
    """Say whether bare pairs are cells, and no narrow board with sizes or labels."""
    if titles and titles[-1][0] == BLANK:
        return False
    first, *rest = [record for record in records if is_pair(record)]
    if sorted(first) == sorted(["2", str(len(records) - 1)]) and not go_beyond_a_board(rest):
        return False
    return go_beyond_a_board([first, *rest])


def _cells(records: list[tuple[int, list[str]]], columns: Columns) -> list[Cell]:
    cells = []
    for number, record in records:
        try:
            if cell := columns.cell(record):
                cells.append(cell)
        except FormatError as error:
            error.line = number
            raise
    return cells
