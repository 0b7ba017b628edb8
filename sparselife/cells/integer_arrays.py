"""Sorting, grouping and interning for NumPy arrays of coordinates and of nodes.

Coordinates are int64 where that is sure to be enough. Otherwise they are Python's integers, on
which the same NumPy code is slower but exact.
"""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparselife.support.resources import trim_heap

Integers = NDArray[Any]
"""An array of int64, or of Python's integers where that would overflow."""
Indices = NDArray[np.uint32]
Rows = NDArray[Any]
"""A contiguous array whose first axis numbers the rows. A row is one uint32, or whole words."""

BATCH = 1 << 14
"""The temporary arrays for this many rows stay in the processor's cache."""

FEW_ROWS = 200
"""Up to this many rows, a dict interns them sooner than a few dozen calls of NumPy do."""

_WORTH_TRIMMING = 1 << 24  # bytes in freed parts
_MOST_SLOTS_PER_ROW = 16  # numbers that lie this close together are their own slots, with no hash
_GOLDEN_RATIO = 0x9E3779B9_7F4A7C15  # the usual multiplier for hashing 64 bits


def integer_type(reach: int) -> type[Any]:
    """Return the dtype that holds the sum of any two integers up to that size."""
    return np.int64 if reach < 1 << 61 else object


def integers(values: Sequence[int] | Integers) -> Integers:
    """Return the values as an array of the dtype that `integer_type` chooses for them."""
    array = values if isinstance(values, np.ndarray) else np.array(values, object)
    reach = max(int(array.max(initial=0)), -int(array.min(initial=0)))
    return array.astype(integer_type(reach), copy=False)


def shifted(values: Integers, offset: int) -> Integers:
    """Add an offset of any size to the values, without overflow."""
    return integers(values.astype(object) + offset if abs(offset) >> 61 else values + offset)


def from_least(values: Integers) -> tuple[Integers, int]:
    """Return how far each value lies above the least one, and that least value."""
    least = int(values.min()) if len(values) else 0
    return shifted(values, -least) if least else integers(values), least


def batches(length: int, items_per_row: int = 1) -> Iterator[slice]:
    """Cut `length` rows into slices of about BATCH items."""
    size = max(BATCH // items_per_row, 1)
    return (slice(start, start + size) for start in range(0, length, size))


def spread(counts: Integers) -> tuple[Integers, Integers]:
    """For the counts [2, 3], return the owners [0, 0, 1, 1, 1] and the offsets [0, 1, 0, 1, 2]."""
    counts = counts.astype(np.int64, copy=False)
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def reading_order(xs: Integers, ys: Integers) -> Integers:
    """Return the permutation that sorts places by y and then by x. None may be negative."""
    width, height = int(xs.max(initial=0)) + 1, int(ys.max(initial=0)) + 1
    if integer_type(width * height) is object:
        return np.lexsort([xs, ys])
    # The stable sort merges stretches that are in order already, and ours are long.
    return np.argsort(ys * width + xs, kind="stable")


def changes(xs: Integers, ys: Integers) -> NDArray[np.bool_]:
    """Mark the first place, and each one that differs from the place before it."""
    marks = np.ones(len(xs), bool)
    marks[1:] = (xs[1:] != xs[:-1]) | (ys[1:] != ys[:-1])
    return marks


def intern(rows: Rows) -> tuple[Rows, Indices]:
    """Return the distinct rows, and the index of each of `rows` among them.

    A row of zeros always comes first. The others follow in the order of their first appearance.
    """
    if len(rows) <= FEW_ROWS:
        return _intern_few(rows)
    words = rows.reshape(len(rows), -1)
    words = words.view(np.uint64) if words[0].nbytes >= 8 else words
    occupied = np.flatnonzero(_any_in_row(words != 0))
    if words.shape[1] == 1 and (size := int(words.max()) + 1) <= _MOST_SLOTS_PER_ROW * len(rows):
        originals = _first_in_slot(occupied, words[occupied, 0].astype(np.intp), size)
    else:
        originals = _first_equals(words, occupied)
    firsts = occupied[originals == occupied]
    distinct = np.zeros((len(firsts) + 1, *rows.shape[1:]), rows.dtype)
    rows.take(firsts, axis=0, out=distinct[1:], mode="clip")  # this mode needs no buffer
    indices = np.zeros(len(rows), np.uint32)
    indices[firsts] = np.arange(1, len(distinct), dtype=np.uint32)
    indices[occupied] = indices[originals]
    return distinct, indices


def intern_parts(parts: list[Rows]) -> tuple[Rows, list[Indices]]:
    """Intern several tables as one, and return the indices for each. This empties `parts`."""
    ends = np.cumsum([len(part) for part in parts])
    rows = np.concatenate(parts)
    parts.clear()
    if rows.nbytes >= _WORTH_TRIMMING:
        trim_heap()
    distinct, indices = intern(rows)
    return distinct, np.split(indices, ends[:-1])


def _intern_few(rows: Rows) -> tuple[Rows, Indices]:
    numbers = {bytes(rows.itemsize * prod(rows.shape[1:])): 0}
    indices = [numbers.setdefault(row, len(numbers)) for row in _as_bytes(rows)]
    distinct = np.frombuffer(b"".join(numbers), rows.dtype).reshape(-1, *rows.shape[1:])
    return distinct, np.array(indices, np.uint32)


def _as_bytes(rows: Rows) -> list[bytes]:
    listed: list[bytes] = rows.ravel().view(f"V{rows.itemsize * prod(rows.shape[1:])}").tolist()
    return listed


def _first_equals(words: Rows, chosen: Integers, seed: int = 0) -> Indices:
    """For each of the `chosen` rows, find the first of them that equals it.

    Every row is compared with the first one that hashes to its slot of a table. The few that
    differ from it try again among themselves, under another hash. So the work is linear, and a
    collision costs time but never makes two rows one.
    """
    if len(chosen) <= FEW_ROWS:
        firsts: dict[bytes, int] = {}
        pairs = zip(_as_bytes(words.take(chosen, axis=0)), chosen.tolist(), strict=True)
        return np.array([firsts.setdefault(*pair) for pair in pairs], np.uint32)
    bits = len(chosen).bit_length() + 1
    slots = np.empty(len(chosen), np.intp)
    for part in batches(len(chosen)):
        slots[part] = _hashes(words.take(chosen[part], axis=0), seed) >> np.uint64(64 - bits)
    found = _first_in_slot(chosen, slots, 1 << bits)
    del slots
    differs = found != chosen
    for part in batches(len(chosen)):
        later = part.start + np.flatnonzero(differs[part])
        differs[later] = _any_in_row(words.take(chosen[later], 0) != words.take(found[later], 0))
    if differs.any():
        found[differs] = _first_equals(words, chosen[differs], seed + 1)
    return found


def _first_in_slot(items: Integers, slots: Integers, size: int) -> Indices:
    """For each item, find the first one that has the same slot in a table of that size."""
    table = np.empty(size, np.uint32)
    table[slots[::-1]] = items[::-1]  # of several assignments to a slot, the last one stays
    return table.take(slots)


def _hashes(words: Rows, seed: int) -> NDArray[np.uint64]:
    hashes = np.full(len(words), seed, np.uint64)
    for column in words.T:
        hashes ^= column
        hashes *= np.uint64(_GOLDEN_RATIO)
        hashes ^= hashes >> np.uint64(32)
    return hashes * np.uint64(_GOLDEN_RATIO)


def _any_in_row(marks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Do what `any(axis=1)` does, which is slow on rows as short as most of ours."""
    if marks.shape[1] not in (1, 2, 4, 8):
        return np.asarray(marks.any(axis=1))
    return marks.view(f"u{marks.shape[1]}").ravel().astype(bool)
