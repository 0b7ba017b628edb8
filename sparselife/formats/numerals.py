"""Reads and writes many decimal numbers at once, each followed by one character: its tag.

This module imports NumPy.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from sparselife.cells.integer_arrays import Integers
from sparselife.limits import parse_run_length

Characters = NDArray[np.uint8]

_ZERO, _MINUS = b"0-"
_INT64_DIGITS = 18
_GROUP_DIGITS = 4  # Numbers are written in groups of digits that fill a uint32.
_GROUP = 10**_GROUP_DIGITS


def parse(text: bytes, missing: int) -> tuple[Integers, Characters]:
    """Return the numbers and their tags. A tag that follows no digit has the number `missing`."""
    characters = np.frombuffer(text, np.uint8)
    digits = characters - np.uint8(_ZERO)
    places = np.flatnonzero(digits > 9)
    widths = np.diff(places, prepend=-1) - 1
    numbers: Integers = np.where(widths > 0, digits[places - 1], np.int64(missing))

    longer = np.flatnonzero(widths > 1)
    if len(longer) and widths.max() > _INT64_DIGITS:
        numbers = numbers.astype(object)
        spans = zip(places[longer].tolist(), widths[longer].tolist(), strict=True)
        numbers[longer] = [parse_run_length(text[end - size : end].decode()) for end, size in spans]
        return numbers, characters[places]
    ends, widths = places[longer] - 1, widths[longer].astype(np.uint8)
    higher = np.zeros(len(longer), np.int64)
    for power in range(1, int(widths.max(initial=0))):
        digit = digits.take(ends - power, mode="clip") * (widths > power)
        higher += digit * np.int64(10**power)
    numbers[longer] += higher
    return numbers, characters[places]


def write(numbers: Integers, tags: Characters, least: int = 0) -> str:
    """Write each number and then its tag. A number whose size is below `least` is left out."""
    if numbers.dtype == object:
        pairs = zip(numbers, tags.tobytes().decode(), strict=True)
        return "".join(f"{number}{tag}" if abs(number) >= least else tag for number, tag in pairs)
    # Each number gets a row of the same width. Zero bytes fill it, and are dropped at the end.
    sizes = np.abs(numbers)
    groups = -(-len(str(sizes.max())) // _GROUP_DIGITS)
    text = np.zeros(len(sizes), [("sign", "u1"), ("digits", "u4", (groups,)), ("tag", "u1")])
    text["sign"], text["tag"] = (numbers < 0) * np.uint8(_MINUS), tags
    for place in range(groups):
        higher = sizes // _GROUP
        # Each group but the leading one is written with all of its digits.
        which = np.where(higher > 0, sizes - higher * _GROUP + _GROUP, sizes)
        text["digits"][:, -1 - place] = _group_digits(1 if place else least).take(which)
        sizes = higher
    return text.tobytes().translate(None, b"\0").decode()


@cache
def _group_digits(least: int) -> NDArray[np.uint32]:
    """Return the text of each leading group, blank below `least`, and then of each other group."""
    values, powers = np.arange(_GROUP)[:, np.newaxis], 10 ** np.arange(_GROUP_DIGITS)[::-1]
    whole = (values // powers % 10 + _ZERO).astype(np.uint8)
    leading = whole * ((values >= least) & (np.maximum(values, 1) >= powers))
    return np.concatenate([leading, whole]).view(np.uint32).ravel()
