"""Everything that sparselife raises or warns of on purpose."""

import sys
import warnings
from pathlib import Path
from types import FrameType


class SparseLifeError(Exception):
    """The base of all sparselife errors."""


class FormatError(SparseLifeError, ValueError):
    """Input that is no valid pattern. `line` and `column` count from 1."""

    def __init__(
        self,
        cause: str,
        *,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.line = line
        self.column = column

    def __str__(self) -> str:
        message = _located(self.cause, line=self.line, column=self.column)
        return f"{self.file}: {message}" if self.file else message


class RuleError(SparseLifeError, ValueError):
    """A rule that is malformed, unsupported, or wrong for the job."""


class BoardError(SparseLifeError, ValueError):
    """A board that is no rectangle of 0 and 1. `row` and `column` are indices, from 0."""

    def __init__(self, cause: str, *, row: int | None = None, column: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.row = row
        self.column = column

    def __str__(self) -> str:
        return _located(self.cause, row=self.row, column=self.column)


class LimitError(SparseLifeError):
    """A job that is larger than a documented limit or the memory budget allows."""


class BudgetError(LimitError):
    """An engine needs more memory than `max_memory`."""


class ArgumentError(SparseLifeError, ValueError):
    """An argument of the right type with an impossible value."""


class SparseLifeWarning(UserWarning):
    """Something was dropped or guessed."""


def warn(message: str) -> None:
    """Issue a SparseLifeWarning that points at the caller's code, however deep in ours it arose."""
    package = Path(__file__).parent
    frame: FrameType | None = sys._getframe()
    depth = 1
    while frame and Path(frame.f_code.co_filename).is_relative_to(package):
        frame, depth = frame.f_back, depth + 1
    warnings.warn(message, SparseLifeWarning, stacklevel=depth)


def quoted(value: object, limit: int = 40) -> str:
    """Return a user's value for a message: quoted, short, and with control characters escaped."""
    if isinstance(value, int) and value.bit_length() > 4 * limit:
        return f"a number of {value.bit_length()} bits"
    if isinstance(value, str):
        return repr(value if len(value) <= limit else value[:limit] + "...")
    text = repr(value)
    return text if len(text) <= limit else text[:limit] + "..."


def _located(cause: str, **place: int | None) -> str:
    where = ", ".join(f"{name} {number}" for name, number in place.items() if number is not None)
    return f"{where}: {cause}" if where else cause
