"""A literal: rows in nested brackets, parentheses or braces, with any text before or after.

The first such matrix is read. Its rows are a board's, or else the pairs of a list of cells.
"""

import re

from sparselife.errors import FormatError, warn
from sparselife.formats.boards import JSON, Board, Notation
from sparselife.formats.homemade import cell_list, grid, marks
from sparselife.formats.homemade.brackets import Matrix, Row, Scanner
from sparselife.formats.homemade.cell_list import CellList
from sparselife.formats.homemade.lines import BOXED_CELLS
from sparselife.formats.homemade.marks import ALIVE, KNOWN, mark_of
from sparselife.formats.metadata import Metadata

START = re.compile(r"\s*+(?:[\w: ]{1,40}=\s*+)?(?:[\w.]++\()?[\[({]\s*+[\[\](){0-9\"']")
"""How a literal opens, perhaps with its name, as in LeetCode's `Input: board = [[0, 1]]`."""

_EMPTY = re.compile(r"\s*+(?:[\w: ]{1,40}=\s*+)?[\[(]\s*+[\])];?\s*+")
_DECORATION = re.compile(r"np\.(True|False)_|([01](?:\.0*+)?)(?:[fFLu]|[iu][0-9]++)")
_RULE = re.compile(r"""["']rule["']\s*+:\s*+["']([^"'\n]++)""", re.IGNORECASE)


def parse(text: str, metadata: Metadata) -> Board | CellList | None:
    """Return what the first literal in a text holds, or None if there is no literal."""
    if not any(bracket in text for bracket in "[({") or BOXED_CELLS.search(text):
        return None
    if _EMPTY.fullmatch(text):
        return Board([], JSON)
    scanner, alive = Scanner(text), metadata.alive
    found: list[Matrix | Row] = [m for m in scanner.matrices if _holds_cells(m, alive)]
    found = found or [row for row in scanner.lists_of_strings if _is_picture(row, alive)]
    # One row in brackets is common in code and prose, as in `zeros((5, 5))`.
    if larger := [literal for literal in found if len(literal[0]) > 1]:
        found = larger
    elif not (found and (START.match(text) or text.strip().count("\n") < 2)):
        return None
    if len(found) > 1:
        warn("there is more than one board; only the first was read")
    metadata.skipped += [f"rule = {rule}" for rule in _RULE.findall(text)]

    if isinstance(found[0], Matrix):
        rows = _checked_rows(found[0])
        return _cell_list(rows, found[0].bracket, alive) or _board(rows, alive)
    board = grid.parse("".join(f"{value[1:-1]}\n" for value in found[0].values), metadata)
    return board._replace(notation=board.notation._replace(is_literal=True))


def _mark(value: str) -> str:
    decorated = _DECORATION.fullmatch(value) if len(value) > 1 else None
    return mark_of(decorated[1] or decorated[2] if decorated else value)


def _holds_cells(matrix: Matrix, alive: str | None) -> bool:
    """Say whether this is meant as cells, unlike a list of authors or of tags."""
    rows = [item for item in matrix.items if isinstance(item, Row)]
    if rows[0].keys:
        return cell_list.find_columns(rows[0].keys) is not None
    seen = {_mark(value) for row in rows[:10] for value in row.values}
    if not seen:
        return len(rows) == len(matrix.items) and matrix.bracket == "["
    cells = {mark for mark in seen if mark in KNOWN | {alive, ""} or mark.lstrip("-")[:1].isdigit()}
    is_mostly_cells = 2 * len(cells) >= len(seen) + (matrix.bracket in "(")
    return is_mostly_cells or (len(rows) > 1 and len(seen) < 4 and alive is not None)


def _is_picture(row: Row, alive: str | None) -> bool:
    """Say whether a list of strings draws one row in each."""
    drawn = {mark for value in row.values for mark in value[1:-1]}
    has_life = bool(drawn & (ALIVE | {alive}))
    return has_life and max(map(len, row.values)) > 3 and marks.are_marks(drawn - {" "}, alive)


def _checked_rows(matrix: Matrix) -> list[Row]:
    rows = []
    for y, item in enumerate(matrix.items):
        if "..." in ([item] if isinstance(item, str) else item.values):
            raise FormatError(
                "cells are missing where it says '...': NumPy prints only the corners of a large "
                "array, so write it with numpy.save or numpy.savetxt"
            )
        if isinstance(item, str):
            raise FormatError(f"row {y} (from 0): a row is a list of cells, not {item[:40]!r}")
        rows.append(item)
    return rows


def _cell_list(rows: list[Row], bracket: str, alive: str | None) -> CellList | None:
    records = [[value.strip("\"'") for value in row.values] for row in rows]
    if not rows[0].keys:
        if alive is not None or not all(map(cell_list.is_pair, records)):
            return None
        is_set = bracket == "{" and rows[0].bracket != "{"  # A board's rows have an order.
        if not (is_set or cell_list.go_beyond_a_board(records)):
            return None
    cells, columns, keys = [], cell_list.Columns(), rows[0].keys[:0]
    for index, (row, record) in enumerate(zip(rows, records, strict=True)):
        try:
            if row.keys != keys:
                keys, named = row.keys, cell_list.find_columns(row.keys)
                if not named:
                    raise FormatError("this cell lacks its x or its y")
                columns = named
            if cell := columns.cell(record):
                cells.append(cell)
        except FormatError as error:
            raise FormatError(f"cell {index} (from 0): {error.cause}") from None
    columns.warn_of_ignored()
    return CellList(cells, is_guess=not keys)


def _board(rows: list[Row], alive: str | None) -> Board:
    marked = [list(map(_mark, row.values)) for row in rows]
    chosen = marks.choose(marked, alive)
    states: list[str] = []
    for y, row in enumerate(marked):
        if not chosen.states.keys() >= set(row):
            x = next(x for x, mark in enumerate(row) if mark not in chosen.states)
            cause = chosen.complaint(row[x], quote=rows[y].values[x][:1] in ('"', "'"))
            raise FormatError(f"row {y}, column {x} (from 0): {cause}")
        states.append("".join(map(chosen.states.__getitem__, row)))
        if len(row) != len(states[0]):
            raise FormatError(f"row {y} (from 0): {grid.ragged(states[-1], states[0])}")
    return Board(states, Notation(",", chosen.dead or " ", chosen.alive, is_literal=True))
