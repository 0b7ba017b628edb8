"""Large RLE bodies and lists of cells, between text and arrays of runs, a chunk at a time.

An array holds int64 where that is sure to be enough, and otherwise Python's integers, on which
the same NumPy code is slower but exact.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from sparselife.cells import Cell, Cells
from sparselife.cells.integer_arrays import Integers, integer_type, spread
from sparselife.cells.run_arrays import RunCollector, Runs, runs_of
from sparselife.formats.common.decoding import chunks_of_lines
from sparselife.limits import parse_run_length

CHUNK = 1 << 17  # characters; the arrays for so many stay in the processor's cache

Characters = NDArray[np.uint8]

_NEXT_ROW, _DEAD, _ALIVE, _ZERO, _MINUS = b"$bo0-"
_TAG = re.compile(r"[bo$]")
_INT64_DIGITS = 18


def decode_blocks(blocks: Sequence[tuple[str, Cell]]) -> Cells:
    collector = RunCollector()
    left, top = blocks[0][1]  # counting from here keeps the numbers small
    for body, (x, y) in blocks:
        for runs in _live_runs(body, x - left, y - top):
            collector.add(runs)
    return collector.cells().shift(left, top)


def _live_runs(body: str, left: int, top: int) -> Iterator[Runs]:
    x, y, start = left, top, 0
    while start < len(body):
        tag = _TAG.search(body, start + CHUNK)
        end = tag.end() if tag else len(body)
        counts, tags = _parse_items(body[start:end])
        reach = abs(left) + abs(x) + abs(y) + int(counts.max()) * len(counts)
        counts = counts.astype(integer_type(reach), copy=False)

        breaks, live = np.flatnonzero(tags == _NEXT_ROW), np.flatnonzero(tags == _ALIVE)
        ends = np.cumsum(counts)
        # For each row: its y, and where x = 0 lies among `ends`.
        ys = np.cumsum(np.insert(counts[breaks], 0, y))
        origins = np.insert(ends[breaks] - left, 0, -x)
        runs_in_row = np.diff(np.searchsorted(live, breaks), prepend=0, append=len(live))

        lengths = counts[live]
        xs = ends[live] - lengths - np.repeat(origins, runs_in_row)
        yield Runs(xs, np.repeat(ys, runs_in_row), lengths)
        x, y, start = int(ends[-1] - origins[-1]), int(ys[-1]), end


def _parse_items(text: str) -> tuple[Integers, Characters]:
    characters = np.frombuffer(text.encode(), np.uint8)
    digits = characters - np.uint8(_ZERO)
    places = np.flatnonzero(digits > 9)
    widths = np.diff(places, prepend=-1) - 1
    counts: Integers = np.maximum(digits[places - 1] * (widths > 0), widths == 0).astype(np.int64)

    longer = np.flatnonzero(widths > 1)
    if len(longer) and widths[longer].max() > _INT64_DIGITS:
        counts = counts.astype(object)
        spans = zip(places[longer].tolist(), widths[longer].tolist(), strict=True)
        counts[longer] = [parse_run_length(text[end - width : end]) for end, width in spans]
    else:
        for power in range(1, _INT64_DIGITS):
            counts[longer] += digits[places[longer] - 1 - power].astype(np.int64) * 10**power
            longer = longer[widths[longer] > power + 1]
    return counts, characters[places]


def encode(cells: Cells, corner: Cell, *, spelled_out: bool) -> Iterator[str]:
    x = y = 0
    for xs, ys, lengths in runs_of(cells.shift(-corner[0], -corner[1])):
        ends = xs + lengths
        down = ys - np.insert(ys[:-1], 0, y)
        gaps = xs - np.insert(ends[:-1], 0, x)
        breaks = np.flatnonzero(down)
        gaps[breaks] = xs[breaks]
        x, y = int(ends[-1]), int(ys[-1])

        counts = np.insert(np.column_stack([gaps, lengths]).ravel(), 2 * breaks, down[breaks])
        tags = np.insert(
            np.tile(np.array([_DEAD, _ALIVE], np.uint8), len(xs)), 2 * breaks, _NEXT_ROW
        )
        if spelled_out:
            yield np.repeat(tags, counts.astype(np.int64)).tobytes().decode()
        else:
            needed = counts > 0
            yield _numerals(counts[needed], tags[needed], least=2)


def decode_coordinates(text: str) -> Cells:
    """From lines that are known to be blank or to hold two integers."""
    collector = RunCollector()
    for chunk in chunks_of_lines(text, CHUNK):
        if chunk.isspace():
            continue
        numbers: Integers = np.fromstring(chunk, np.int64, sep=" ")  # too large a one saturates
        if integer_type(max(int(numbers.max()), -int(numbers.min()))) is object:
            numbers = np.array([int(word) for word in chunk.split()], object)
        collector.add(Runs(numbers[0::2], numbers[1::2], np.ones(len(numbers) // 2, np.int64)))
    return collector.cells()


def encode_coordinates(cells: Cells) -> Iterator[str]:
    for xs, ys, lengths in runs_of(cells):
        run, offset = spread(lengths)
        for start in range(0, len(run), CHUNK):
            part = slice(start, start + CHUNK)
            numbers = np.column_stack([xs[run[part]] + offset[part], ys[run[part]]]).ravel()
            yield _numerals(numbers, np.tile(np.frombuffer(b" \n", np.uint8), len(numbers) // 2))


def _numerals(numbers: Integers, tags: Characters, least: int = 0) -> str:
    """Each number in decimal, then its tag. A number whose size is below `least` is left out."""
    if numbers.dtype == object:
        pairs = zip(numbers, tags.tobytes().decode(), strict=True)
        return "".join(f"{number}{tag}" if abs(number) >= least else tag for number, tag in pairs)
    sizes = np.abs(numbers)
    shown = [np.flatnonzero(sizes >= least)]  # for each power of ten, which numbers have it
    while len(shown[-1]):
        shown.append(shown[-1][sizes[shown[-1]] >= 10 ** len(shown)])
    widths = 1 + (numbers < 0)
    for which in shown:
        widths[which] += 1
    places = np.cumsum(widths) - 1
    text = np.full(places[-1] + 1, _MINUS, np.uint8)  # what no digit or tag covers is a sign
    text[places] = tags
    for power, which in enumerate(shown[:-1]):
        rest = sizes[which] // 10**power
        text[places[which] - 1 - power] = rest - rest // 10 * 10 + _ZERO
    return text.tobytes().decode()
