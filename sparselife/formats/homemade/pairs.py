"""A list of cells from rows that hold pairs of integers.

Headings, keys or a title say which of a pair is x, and otherwise it is the first, as everywhere
in sparselife. Bare pairs of 0 and 1 are no list, but a board of two columns.
"""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from sparselife import limits
from sparselife.cells import Cell, Cells, ListedCells
from sparselife.errors import FormatError, quoted
from sparselife.formats.homemade import fields, margins
from sparselife.formats.homemade.fields import ALIVE, BLANK, DEAD, TIME, Line, Row, mark_of
from sparselife.formats.metadata import GENERATION, Metadata, parse_position
from sparselife.formats.text import second_pattern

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
_ROW_FIRST = re.compile(r"\b(?:(?:row|r|y), *|row +)(?:col|column|c|x)\b", re.IGNORECASE)
_SAMPLE = 40  # So many lines decide whether a text is a list.


class Columns(NamedTuple):
    """Which fields of a row hold x, y and perhaps the cell's state."""

    x: int = 0
    y: int = 1
    state: int | None = None
    headings: Sequence[str] = ()


def read(lines: list[Line], metadata: Metadata) -> Cells | None:
    """Return the cells of a text with one in each line, or None if it is no such list."""
    comments = [line for line in lines if fields.opens_as_comment(line.text)]
    lines = [
        line
        for line in lines
        if re.search(r"[^-\s,;|:\"']", line.text) and not fields.opens_as_comment(line.text)
    ]
    top, columns = _find_headings([_row(line).fields for line in lines[:_SAMPLE]], comments)
    if columns:
        titles, rows = list(map(_row, lines[: max(top - 1, 0)])), list(map(_row, lines[top:]))
    elif found := _bare_pairs(lines):
        titles, rows = found
    else:
        return None
    notes: list[Row] = []
    while rows and re.search(r"[^\W\d_]{3}", rows[-1].text) and not _has_number(rows[-1]):
        notes.insert(0, rows.pop())

    tag = next(filter(None, (_XLIFE_TAG.fullmatch(text.strip()) for _, text in comments)), None)
    if not (columns or tag):
        if not _are_coordinates(rows, titles, comments):
            return None
        _refuse_headings(titles)
        if len(rows) > 2 and rows[1].fields == [str(len(rows) - 2)]:  # A count follows a size.
            titles, rows = titles + rows[:2], rows[2:]
        else:
            _refuse_size(rows)
    remarks = [row.text for row in titles + notes] + [text for _, text in comments]
    order = columns or order_in("\n".join(remarks))
    cells = to_cells(rows, order, metadata, is_bare=not (columns or tag))
    _refuse_second_list(rows, order, comments)
    if not columns and any(_END_COMMENT.search(row.text) for row in rows):
        metadata.unread.append("the comments beside the cells")
    margins.skip_margins(titles, notes, metadata)
    for _, text in comments:
        if not _XLIFE_TAG.fullmatch(text.strip()):
            metadata.plain_comment(text.lstrip())
    corner = tag and tag[1] and parse_position(tag[1])
    return cells.shift(*corner) if corner else cells


def opens_as_list(lines: list[Line]) -> bool:
    """Say whether the first two lines are pairs of numbers, or the first names both axes."""
    rows = [_row(line).fields for line in lines[:2]]
    return bool(rows) and (bool(find_columns(rows[0])) or all(map(is_pair, rows)))


def to_cells(rows: list[Row], columns: Columns, metadata: Metadata, *, is_bare: bool) -> Cells:
    """Return the live cells. Rows that are `is_bare` may have been meant as a board."""
    limits.check_population(len(rows))
    cells = [_cell(row, columns) for row in rows]
    for index, heading in enumerate(columns.headings):
        if index not in (columns.x, columns.y, columns.state):
            values = ["".join(row.fields[index : index + 1]) for row in rows]
            _skip_column(heading, values, cells, metadata)
    cause = "this is a list of cells, which has no size: use `sparselife run`, or convert it to CSV"
    metadata.doubt_of_size = cause
    places = ((row, x, mark) for row in rows for x, mark in enumerate(map(mark_of, row.fields)))
    if is_bare and (fault := next((place for place in places if place[2] not in "01"), None)):
        row, x, mark = fault
        metadata.doubt_of_size = str(row.error(f"a cell is 0 or 1, not {mark[:40]}, so {cause}", x))
    return ListedCells(filter(None, cells))


def find_columns(headings: Sequence[str]) -> Columns | None:
    """Return the columns if the headings name both axes, as in `x,y`, `Row;Col` or `pos_x`."""
    names = [_PADDING.sub("", name.lower()) for name in headings]
    axes = next((pair for pair in _AXES if all(name in names for name in pair)), None)
    # The lettered columns of a wide sheet have an X and a Y too.
    if not axes or {"w", "v"} <= {*names} or {"p", "q"} <= {*names}:
        return None
    x, y = map(names.index, axes)
    state = next((i for i, name in enumerate(names) if name in _STATE_NAMES), None)
    return Columns(x, y, state, headings)


def order_in(text: str) -> Columns:
    """Return the order of bare pairs, which is x first unless the text says `(row, col)`."""
    return Columns(1, 0) if _ROW_FIRST.search(text) else Columns()


def is_pair(values: Sequence[str]) -> bool:
    return len(values) == 2 and all(map(_DECIMAL.fullmatch, values))


def go_beyond_a_board(pairs: Iterable[Sequence[str]]) -> bool:
    """Say whether a pair holds an integer other than 0 and 1."""
    values = (_number(field) for pair in pairs for field in pair)
    return any(value not in (0, 1) and value == int(value) for value in values)


def _number(field: str) -> Decimal:
    return Decimal(field.replace(",", "."))


def _has_number(row: Row) -> bool:
    return any(map(_DECIMAL.fullmatch, row.fields[:2]))


def _row(line: Line) -> Row:
    """Split a line at its own separator, since a typed list may mix them."""
    text = line.text.replace("\N{MINUS SIGN}", "-").strip(" |")
    separator = next((mark for mark in fields.SEPARATORS if mark in text.strip()), " ")
    return Row(line.number, list(map(fields.unquoted, fields.split(text, separator))), line.text)


def _find_headings(sample: list[list[str]], comments: list[Line]) -> tuple[int, Columns | None]:
    """Return the number of lines above the first cell, and the columns if headings name them."""
    for index, headings in enumerate(sample[: margins.FEW_TITLE_LINES + 1]):
        if columns := find_columns(headings):
            below = sample[index + 1] if index + 1 < len(sample) else []
            if len(below) == len(headings) + 1 and below[-1]:  # `print` gives the index no heading.
                columns = find_columns([BLANK, *headings])
            return index + 1, columns
    # NumPy's savetxt writes the headings as a comment.
    for number, text in reversed(comments):
        headings = _row(Line(number, text.lstrip(" #!/"))).fields
        is_above_numbers = sample and len(headings) == len(sample[0]) and is_pair(sample[0][:2])
        if is_above_numbers and (columns := find_columns(headings)):
            return 0, columns
    return 0, None


def _bare_pairs(lines: list[Line]) -> tuple[list[Row], list[Row]] | None:
    """Return the titles and the rows, if most lines below the titles are pairs."""

    def bare(line: Line) -> Row:
        row = _row(line._replace(text=_END_COMMENT.sub("", line.text)))
        return row._replace(fields=row.filled, text=line.text)

    are_pairs = [is_pair(bare(line).fields) for line in lines[:_SAMPLE]]
    if True not in are_pairs[: margins.FEW_TITLE_LINES + 1]:
        return None
    top = are_pairs.index(True)
    if 2 * sum(are_pairs) <= len(are_pairs) - top:
        return None
    return list(map(_row, lines[:top])), list(map(bare, lines[top:]))


def _are_coordinates(rows: list[Row], titles: list[Row], comments: list[Line]) -> bool:
    """Say whether bare pairs are cells, and no narrow board, nor the size of a picture in #."""
    drawn = [n for n, text in comments if n > rows[-1].number and re.fullmatch(r"[-#._ ]+", text)]
    if len(drawn) >= len(rows) or (titles and titles[-1].fields[0] == BLANK):
        return False
    first, *rest = [row.fields for row in rows if is_pair(row.fields)]
    if sorted(first) == sorted(["2", str(len(rows) - 1)]) and not go_beyond_a_board(rest):
        return False
    return go_beyond_a_board([first, *rest])


def _refuse_headings(titles: list[Row]) -> None:
    """Refuse two headings that we don't know, since the pairs may be y first, or no cells."""
    names = titles[-1].filled if titles else []
    if len(names) != 2 or not all(re.fullmatch(r"[^\W\d]\w*", name) for name in names):
        return
    is_a_title = titles[-1].text.split() == names and max(map(len, names)) > 1
    if names[0].lower() != "rule" and (not is_a_title or GENERATION.fullmatch(names[0])):
        raise titles[-1].error(
            f"the headings {quoted(names[0])} and {quoted(names[1])} don't say where cells are: "
            "head a list of cells x,y or row,column"
        )


def _refuse_size(rows: list[Row]) -> None:
    """Refuse a first pair that could be the size of a board on which all the others lie."""
    first, *rest = [_cell(row, Columns()) or (0, 0) for row in rows]
    if not rest or min(map(min, rest)) < 0:
        return
    right, bottom = map(max, zip(*rest, strict=True))
    if any(width > right and height > bottom for width, height in (first, first[::-1])):
        raise rows[0].error(
            f"{quoted(rows[0].text.strip())} could be a cell or the size of the board: "
            "delete it if it is the size, or else put the heading x,y above it"
        )


def _refuse_second_list(rows: list[Row], columns: Columns, comments: list[Line]) -> None:
    """Refuse a break in the list if a comment there names a generation, or if cells come again."""
    for number, text in comments:
        if rows and rows[0].number < number < rows[-1].number and GENERATION.search(text):
            raise second_pattern(number)
    places = [(row.fields[columns.x], row.fields[columns.y]) for row in rows]
    earlier: set[tuple[str, str]] = set()
    start = 0
    for index, (above, row) in enumerate(pairwise(rows), 1):
        if row.number > above.number + 1:
            earlier.update(places[start:index])
            start = index
        if places[index] in earlier:
            raise second_pattern(rows[start].number)


def _skip_column(
    heading: str, values: list[str], cells: list[Cell | None], metadata: Metadata
) -> None:
    """Skip a column, unless it could say which rows are the pattern's live cells."""
    kinds = set(values)
    if GENERATION.search(heading) or heading.lower() in TIME:
        if len(kinds) > 1:
            raise FormatError(
                f"the column {quoted(heading)} holds several generations: keep the rows of one"
            )
        if values and metadata.take_fact(f"generation: {values[0]}"):
            return
    live = [(cell, value) for cell, value in zip(cells, values, strict=True) if cell]
    is_index = len(kinds) == len(values) and all(map(str.isdigit, values))
    if not is_index and len(set(live)) > len(dict(live)):
        raise FormatError(
            f"a cell comes twice with different values in the column {quoted(heading)}, "
            "so this may be several patterns: keep the rows of one"
        )
    states = {_STATES.get(mark_of(value).lower()) for value in values}
    if states == {True, False} and not is_index:
        raise FormatError(
            f"the column {quoted(heading)} could say which cells are live: "
            "head it 'alive' if it does, or else delete it"
        )
    if heading:
        metadata.skip(f"the column {quoted(heading)}")


def _cell(row: Row, columns: Columns) -> Cell | None:
    """Return the cell of a row, or None if it is dead."""
    values, width = row.fields, len(columns.headings) or 2
    if any(values[width:]) or len(values) <= max(columns.x, columns.y):
        expected = "two integers" if width == 2 else f"{width} fields"
        raise row.error(f"a cell is {expected}, not {quoted(', '.join(values))}")
    if columns.state is not None:
        state = mark_of("".join(values[columns.state : columns.state + 1])).lower()
        if state not in _STATES:
            raise row.error(f"a cell's state is 0 or 1, not {quoted(state)}")
        if not _STATES[state]:
            return None
    return _coordinate(values[columns.x], row), _coordinate(values[columns.y], row)


def _coordinate(field: str, row: Row) -> int:
    if _INTEGER.fullmatch(field):
        return limits.parse_integer(field, "a coordinate")
    if _THOUSANDS.fullmatch(field):
        raise row.error(f"{quoted(field)} could be thousands or a decimal: write plain digits")
    if _DECIMAL.fullmatch(field) and (value := _number(field)) == int(value):
        return limits.checked_integer(int(value), "a coordinate")
    raise row.error(f"a coordinate is an integer, not {quoted(field) if field else 'empty'}")
