"""What counts as a board, and errors that say where one goes wrong."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import TYPE_CHECKING, Any, TypeGuard

from sparselife import limits
from sparselife.errors import ArgumentError, BoardError, quoted
from sparselife.pattern import Pattern

if TYPE_CHECKING:
    from numpy.typing import NDArray

_ARRAY_PROTOCOLS = ("__array__", "__array_interface__")


def checked_rows(board: Any) -> Iterator[bytes]:
    """Yield a copy of each row, which stays right if the source reuses one buffer."""
    if is_array_like(board) and not has_rows(board):
        board = as_array(board)
    if not _is_series(board):
        hint = "; to_board gives a pattern's rows" if isinstance(board, Pattern) else ""
        raise BoardError(f"a board is a list of rows, not {quoted(board)}{hint}")
    width = None
    for y, row in enumerate(board):
        if not _is_series(row):
            raise BoardError(f"a row is a list of 0 and 1, not {quoted(row)}", row=y)
        values = row.tolist() if is_array(row) else list(row)
        width = len(values) if width is None else width
        try:
            states = bytes(values)  # This is much faster than a loop, and nearly always enough.
        except (TypeError, ValueError):
            states = None
        if states is None or len(states) != width or states.strip(b"\0\1"):
            check_row(values, y, width)
            states = bytes(map(int, values))
        yield states


def check_row(row: Any, y: int, width: int, types: tuple[type, ...] = (int, float)) -> None:
    if len(row) != width:
        cause = f"this row has {len(row)} cells, but the first has {width}"
        raise BoardError(cause, row=y, column=min(len(row), width))
    for x, value in enumerate(row):
        if not _is_cell(value, types):
            wanted = "0 or 1" if float in types else "the integer 0 or 1"
            raise BoardError(f"a cell is {wanted}, not {quoted(_plain(value))}", row=y, column=x)


def _is_cell(value: Any, types: tuple[type, ...] = (int, float)) -> bool:
    return isinstance(plain := _plain(value), types) and plain in (0, 1)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "dtype") else value


def as_array(board: Any, *, may_be_stack: bool = False) -> NDArray[Any]:
    """Return a board or a stack as an array of numbers, without a copy where none is needed."""
    import numpy as np

    array = np.asarray(board)
    if array.shape == (0,):
        return array.reshape(0, 0)
    if array.ndim != 2 and not (may_be_stack and array.ndim == 3):
        stack = " and a stack of boards three" if may_be_stack else ""
        raise BoardError(f"a board has two dimensions{stack}, but this array has {array.ndim}")
    if array.size and array.dtype.kind not in "biufO":
        raise BoardError(f"a board holds numbers or bools, not {array.dtype}: use astype(int)")
    return array


def checked_cells_of(array: NDArray[Any], indices: NDArray[Any] | None = None) -> NDArray[Any]:
    """Return bools that say which cells are alive, if all are 0 or 1. They may be a view.

    For a part of a stack, `indices` are the numbers by which an error names its boards.
    """
    import numpy as np

    if array.dtype.kind in "biu" and array.itemsize == 1:
        if array.view(np.uint8).max(initial=0) <= 1:
            return array.view(bool)
        if array.dtype == bool:  # Pillow, for one, stores True as 255.
            return array.view(np.uint8).astype(bool)
    if array.dtype == object:  # A table with columns of several types gives such an array.
        is_bad = ~np.vectorize(_is_cell, [bool])(array)
        alive: NDArray[Any] = np.where(is_bad, 0, array) == 1
    else:
        alive = array == 1
        is_bad = (array != 0) ^ alive
    if is_bad.any():
        *board, y, x = place = np.argwhere(is_bad)[0].tolist()
        cause = f"a cell is 0 or 1, not {quoted(array.item(*place))}"
        if board:
            cause += f", in board {board[0] if indices is None else indices[board[0]]} of the stack"
        raise BoardError(cause, row=y, column=x)
    return alive


def checked_counts(generations: Any, boards: int) -> NDArray[Any]:
    """Return a count of generations for each board, from one count or from as many as that."""
    import numpy as np

    what = "the number of generations"
    if not _is_series(generations):
        return np.full(boards, limits.checked_count(generations, what))
    counts = generations if is_array(generations) else np.array(list(generations), object)
    if counts.shape != (boards,):
        raise ArgumentError(
            f"a stack of {boards:,} boards takes one count of generations, or one for each board, "
            f"not the shape {counts.shape}"
        )
    # Integers of NumPy's own can be wrong only by being negative.
    for count in counts[counts < 0] if counts.dtype.kind in "iu" else counts:
        limits.checked_count(count, what)
    return counts


def is_array(value: object) -> TypeGuard[NDArray[Any]]:
    # Whoever has an array has imported NumPy, so lists never pay for that import.
    return "numpy" in sys.modules and isinstance(value, sys.modules["numpy"].ndarray)


def is_array_like(value: object) -> bool:
    """Say whether NumPy can read this as a whole, as it can a DataFrame, a tensor or an image."""
    return isinstance(value, memoryview) or any(hasattr(value, name) for name in _ARRAY_PROTOCOLS)


def has_rows(board: Any) -> bool:
    """Say whether iterating gives rows, as a tensor does. A DataFrame gives labels or columns."""
    is_iterable = isinstance(board, Iterable) and not isinstance(board, memoryview)
    return is_iterable and not hasattr(board, "columns")


def _is_series(value: object) -> bool:
    if is_array(value):
        return value.ndim > 0
    return isinstance(value, Iterable) and not isinstance(value, str | Set | Mapping | Pattern)
