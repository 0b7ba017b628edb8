"""What counts as a board, and errors that say where one goes wrong."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import TYPE_CHECKING, Any, TypeGuard

from sparselife.errors import BoardError, quoted
from sparselife.pattern import Pattern

if TYPE_CHECKING:
    from numpy.typing import NDArray

_ARRAY_PROTOCOLS = ("__array__", "__array_interface__")


def checked_rows(board: Any) -> Iterator[bytes]:
    """Yield a copy of each row, which stays right if the source reuses one buffer."""
    if is_array_like(board) and not has_rows(board):
        board = as_array(board)
    if not _is_series(board):
        raise BoardError(f"a board is a list of rows, not {quoted(board)}")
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
        plain = value.tolist() if hasattr(value, "dtype") else value
        if not (isinstance(plain, types) and plain in (0, 1)):
            wanted = "0 or 1" if float in types else "the integer 0 or 1"
            raise BoardError(f"a cell is {wanted}, not {quoted(plain)}", row=y, column=x)


def as_array(board: Any) -> NDArray[Any]:
    """Return a board as a two-dimensional array of numbers, without a copy where none is needed."""
    import numpy as np

    array = np.asarray(board)
    if array.shape == (0,):
        return array.reshape(0, 0)
    if array.ndim != 2:
        raise BoardError(f"a board has two dimensions, but this array has {array.ndim}")
    if array.size and array.dtype.kind not in "biufO":
        raise BoardError(f"a board holds numbers or bools, not {array.dtype}: use astype(int)")
    return array


def checked_cells_of(array: NDArray[Any]) -> NDArray[Any]:
    """Return an array of bools that says which cells are alive, if all are 0 or 1."""
    import numpy as np

    if array.dtype == object:  # A table with columns of several types gives such an array.
        return np.array([list(row) for row in checked_rows(array)], bool).reshape(array.shape)
    alive: NDArray[Any] = array.view(np.uint8) != 0 if array.dtype == bool else array == 1
    if array.dtype != bool and np.count_nonzero(alive) != np.count_nonzero(array != 0):
        y, x = np.argwhere((array != 0) & ~alive)[0].tolist()
        raise BoardError(f"a cell is 0 or 1, not {array[y, x]}", row=y, column=x)
    return alive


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
