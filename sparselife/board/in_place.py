"""Steps a board by one generation with next to no memory: in place, or as a stream of rows.

In place, bit 0 of each cell keeps the old state while bit 1 takes the new.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from sparselife.board.adapter import rule_on_board
from sparselife.board.checks import as_array, check_row, checked_rows, is_array
from sparselife.errors import BoardError, quoted

if TYPE_CHECKING:
    from numpy.typing import NDArray

OLD, NEW = 0b01, 0b10


def game_of_life(
    board: Sequence[MutableSequence[int]] | NDArray[Any], *, rule: str = "B3/S23"
) -> None:
    """Step a board with dead edges by one generation, in place and in O(1) extra space.

    If this raises BoardError, the board is as it was.
    """
    table = _table_of(rule)
    rows = _checked_for_writing(board)
    for y in range(len(rows)):
        above = _as_integers(rows[y - 1]) if y > 0 else None
        below = _as_integers(rows[y + 1]) if y + 1 < len(rows) else None
        row = _as_integers(rows[y])
        for x, neighbourhood in enumerate(_neighbourhoods(above, row, below)):
            if table[neighbourhood]:
                row[x] |= NEW
    for row in map(_as_integers, rows):
        for x in range(len(row)):
            row[x] >>= 1


def next_rows(rows: Iterable[Iterable[int]], *, rule: str = "B3/S23") -> Iterator[list[int]]:
    """Yield the next generation of a board with dead edges, row by row, in O(width) space."""
    table = _table_of(rule)

    def stream() -> Iterator[list[int]]:
        above = row = None
        for below in chain(checked_rows(rows), [None]):
            if row is not None:
                yield [table[n] for n in _neighbourhoods(above, row, below)]
            above, row = row, below

    return stream()


def _neighbourhoods(
    above: Sequence[int] | None, row: Sequence[int], below: Sequence[int] | None
) -> Iterator[int]:
    """Yield the number of each cell's neighbourhood (see `rules.rule`), from the old states."""
    still_in_view = 0b110_110_110
    neighbourhood = 0
    for x in range(len(row) + 1):
        neighbourhood = neighbourhood << 1 & still_in_view
        if x < len(row):
            north = above is not None and int(above[x]) & OLD
            south = below is not None and int(below[x]) & OLD
            neighbourhood |= north << 6 | (int(row[x]) & OLD) << 3 | south
        if x > 0:
            yield neighbourhood


def _table_of(rule: str) -> bytes:
    return rule_on_board(rule, "dead", 1, 1).table  # The table is the same for any size.


def _checked_for_writing(board: Any) -> Any:
    if is_array(board):
        board = as_array(board)
        if board.size and board.dtype.kind not in "biu":
            raise BoardError(f"{board.dtype} has no room for a second state; use next_board")
    elif not isinstance(board, Sequence):
        raise BoardError(f"a board to change in place is a list of rows, not {quoted(board)}")
    for y, row in enumerate(board):
        if is_array(row) and row.ndim != 1:
            raise BoardError(f"a row has one dimension, but this array has {row.ndim}", row=y)
        if not (row.flags.writeable if is_array(row) else isinstance(row, MutableSequence)):
            kind = "a read-only array" if is_array(row) else f"the row {quoted(row)}"
            raise BoardError(f"{kind} can't be changed in place; use next_board", row=y)
        check_row(row, y, width=len(board[0]), types=(int,))
    for row in board:
        if is_array(row) and row.dtype == bool:  # Pillow, for one, stores True as 255.
            _as_integers(row).clip(0, 1, out=_as_integers(row))
    _check_unshared(board)
    return board


def _check_unshared(board: Any) -> None:
    """Refuse cells that share their storage. A mark finds them; a set of ids would not be O(1)."""
    mark, bool_mark = 0b010, 0b100  # A list's True and False must come back as they were.
    try:
        for y, row in enumerate(map(_as_integers, board)):
            for x, value in enumerate(row):
                if value & mark:
                    raise BoardError(
                        "this cell is the same object as an earlier one, as in [[0] * n] * m; "
                        "copy the rows or use next_board",
                        row=y,
                        column=x,
                    )
                row[x] = value | mark | (bool_mark if isinstance(value, bool) else 0)
    finally:
        for row in map(_as_integers, board):
            for x, value in enumerate(row):
                if value & mark:
                    row[x] = bool(value & OLD) if value & bool_mark else value & OLD


def _as_integers(row: Any) -> Any:
    """Return a row as integers, since a bool array has room for two bits only as bytes."""
    return row.view("uint8") if is_array(row) and row.dtype == bool else row
