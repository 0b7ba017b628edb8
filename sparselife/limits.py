"""The limits on what sparselife takes, and the checks that apply them before work is spent."""

import operator
from typing import SupportsIndex

from sparselife.errors import ArgumentError, LimitError, quoted

MAX_INTEGER_BITS = 512
"""Generations and coordinates are below 2^512 in size."""

MAX_INTEGER_DIGITS = len(str(1 << MAX_INTEGER_BITS))

MAX_FILE_BYTES = 256 << 20
"""The size of a file, after decompression."""

MAX_FLAT_CELLS = 10**8
"""Live cells in any format but macrocell; the area of a plaintext picture or of a board."""

MAX_IMAGE_PIXELS = 1 << 26
MAX_IMAGE_SIDE = 65_535
MAX_FRAMES = 10**6

MAX_SAMPLES = 10**8
"""The counts in a history of the population."""


def checked_integer(value: SupportsIndex, what: str) -> int:
    """Return an exact integer within the limit. A float is refused, since 1e30 is inexact."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{what} must be an integer, not {quoted(value)}") from None
    if number.bit_length() > MAX_INTEGER_BITS:
        raise too_large(what)
    return number


def checked_count(value: SupportsIndex, what: str, *, least: int = 0) -> int:
    """Return an exact integer that is within the limit and at least `least`."""
    number = checked_integer(value, what)
    if number < least:
        raise ArgumentError(f"{what} must be {least} or more, not {number}")
    return number


def parse_integer(text: str, what: str) -> int:
    """Return the value of decimal digits with an optional sign, unless there are too many."""
    digits = text.lstrip("+-").lstrip("0") or "0"
    if len(digits) > MAX_INTEGER_DIGITS:
        raise too_large(what)
    return checked_integer(-int(digits) if text.startswith("-") else int(digits), what)


def parse_run_length(digits: str) -> int:
    """Return a distance between two cells, which may be twice as large as any coordinate."""
    digits = digits.lstrip("0") or "0"
    if len(digits) > MAX_INTEGER_DIGITS:
        raise too_large("a count")
    return int(digits)


def too_large(what: str) -> LimitError:
    return LimitError(f"{what} is too large: the limit is 2^{MAX_INTEGER_BITS}")


def check_bytes(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(f"a file holds at most {MAX_FILE_BYTES >> 20} MiB, uncompressed")


def check_board_size(width: int, height: int) -> None:
    if max(width, 1) * max(height, 1) > MAX_FLAT_CELLS:
        raise LimitError(f"a board holds at most {MAX_FLAT_CELLS:,} cells")


def check_population(population: int) -> None:
    if population > MAX_FLAT_CELLS:
        raise LimitError(f"only macrocell (.mc) holds over {MAX_FLAT_CELLS:,} live cells")
