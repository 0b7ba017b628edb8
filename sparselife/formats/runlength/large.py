"""Large RLE bodies and lists of cells, between text and arrays of runs, a chunk at a time."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from sparselife.cells import Cell, Cells
from sparselife.cells.integer_arrays import Integers, integer_type, spread
from sparselife.cells.run_arrays import RunCollector, Runs, runs_of
from sparselife.formats import numerals
from sparselife.formats.text import chunks_of_lines

CHUNK = 1 << 17  # characters; the arrays for so many stay in the processor's cache

_NEXT_ROW, _DEAD, _ALIVE = b"$bo"
_TAG = re.compile(r"[bo$]")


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
        counts, tags = numerals.parse(body[start:end].encode(), missing=1)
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
            yield numerals.write(counts[needed], tags[needed], least=2)


def decode_coordinates(text: str) -> Cells:
    """Return the cells on lines that are known to be blank or to hold two integers."""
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
            tags = np.tile(np.frombuffer(b" \n", np.uint8), len(numbers) // 2)
            yield numerals.write(numbers, tags)
