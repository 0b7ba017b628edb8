"""What counts as a board, and errors that say where one goes wrong."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import TYPE_CHECKING, Any, TypeGuard

from sparselife.errors import BoardError, quoted
from sparselife.pattern import Pattern

if TYPE_CHECKING:
    from numpy.typing import NDArray


def checked_rows(board: Any) -> Iterator[bytes]:
    """Copies of the rows, which stay right if the source reuses one buffer."""
    if not _is_series(board):
        raise BoardError(f"a board is a list of rows, not {quoted(board)}")
    width = None
    for y, row in enumerate(board):
        if not _is_series(row):
            raise BoardError(f"a row is a list of 0 and 1, not {quoted(row)}", row=y)
        values = row.tolist() if is_array(row) else list(row)
        width = len(values) if width is None else width
        try:
            states = bytes(values)  # much faster than a loop, and nearly always enough
        except (TypeError, ValueError):
            states = None
        if states is None or len(states) != width or states.strip(b"\0\1"):
            check_row(values, y, width)
            states = bytes(map(int, values))
        yield states


def check_row(row: Any, y: int, width: int) -> None:
    if len(row) != width:
        cause = f"this row has {len(row)} cells, but the first has {width}"
        raise BoardError(cause, row=y, column=min(len(row), width))
    for x, value in enumerate(row):
        plain = value.tolist() if hasattr(value, "dtype") else value
        if not (isinstance(plain, int) and plain in (0, 1)):
            raise BoardError(f"a cell is the integer 0 or 1, not {quoted(plain)}", row=y, column=x)


def checked_shape(array: NDArray[Any]) -> NDArray[Any]:
    import numpy as np

    if array.shape == (0,):
        return array.reshape(0, 0)
    if array.ndim != 2:
        raise BoardError(f"a board has two dimensions, but this array has {array.ndim}")
    if array.size and array.dtype.kind not in "biu":
        raise BoardError(f"a board holds integers or bools, not {array.dtype}: use astype(int)")
    return np.asarray(array)


def checked_array(array: NDArray[Any]) -> NDArray[Any]:
    array = checked_shape(array)
    if array.size and (array.min() < 0 or array.max() > 1):
        y = int(((array < 0) | (array > 1)).any(axis=1).argmax())
        check_row(array[y], y, array.shape[1])
    return array


def _is_series(value: object) -> bool:
    if is_array(value):
        return value.ndim > 0
    return isinstance(value, Iterable) and not isinstance(value, str | Set | Mapping | Pattern)


def is_array(value: object) -> TypeGuard[NDArray[Any]]:
    # Whoever has an array has imported NumPy, so lists never pay for that import.
    return "numpy" in sys.modules and isinstance(value, sys.modules["numpy"].ndarray)
