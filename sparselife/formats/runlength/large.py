"""Large RLE bodies and lists of cells, between text and arrays of runs, a chunk at a time."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from sparselife.cells import Cell, Cells
from sparselife.cells.integer_arrays import Integers, integer_type, integers, spread
from sparselife.cells.runs import RunCollector, Runs, runs_of
from sparselife.formats import numerals
from sparselife.formats.runlength import LETTERS, PREFIXES, STATE_BY_NAME, Run
from sparselife.formats.text import chunks_of_lines

CHUNK = 1 << 17
"""The arrays for so many characters stay in the processor's cache."""

_NEXT_ROW = ord("$")
_END_OF_ITEM = re.compile(r"[^0-9p-y]")
_STATES = np.array([STATE_BY_NAME.get(chr(tag), 0) for tag in range(256)], np.uint8)


def from_runs(runs: Sequence[Run]) -> Cells:
    xs, ys, lengths, states = zip(*runs, strict=True)
    collector = RunCollector()
    collector.add(Runs(integers(xs), integers(ys), integers(lengths), np.array(states, np.uint8)))
    return collector.cells()


def decode_blocks(blocks: Sequence[tuple[str, Cell]]) -> Cells:
    collector = RunCollector()
    left, top = blocks[0][1]  # Counting from here keeps the numbers small.
    for body, (x, y) in blocks:
        for runs in _runs_in(body, x - left, y - top):
            collector.add(runs)
    return collector.cells().shift(left, top)


def _runs_in(body: str, left: int, top: int) -> Iterator[Runs]:
    x, y, start = left, top, 0
    while start < len(body):
        tag = _END_OF_ITEM.search(body, start + CHUNK)
        end = tag.end() if tag else len(body)
        counts, tags, states = _items(body[start:end])
        reach = abs(left) + abs(x) + abs(y) + int(counts.max()) * len(counts)
        counts = counts.astype(integer_type(reach), copy=False)

        breaks, live = np.flatnonzero(tags == _NEXT_ROW), np.flatnonzero(states != 0)
        ends = np.cumsum(counts)
        # For each row: its y, and where x = 0 lies among `ends`.
        ys = np.cumsum(np.insert(counts[breaks], 0, y))
        origins = np.insert(ends[breaks] - left, 0, -x)
        runs_in_row = np.diff(np.searchsorted(live, breaks), prepend=0, append=len(live))

        lengths = counts[live]
        xs = ends[live] - lengths - np.repeat(origins, runs_in_row)
        yield Runs(xs, np.repeat(ys, runs_in_row), lengths, states[live])
        x, y, start = int(ends[-1] - origins[-1]), int(ys[-1]), end


def _items(text: str) -> tuple[Integers, Integers, Integers]:
    """Return the count, the first character and the state of each item."""
    if not any(prefix in text for prefix in PREFIXES):
        counts, tags = numerals.parse(text.encode(), missing=1)
        return counts, tags, _STATES.take(tags)
    counts, tags = numerals.parse(text.encode(), missing=0)
    states, prefixes = _STATES.take(tags), tags - np.uint8(ord(PREFIXES[0]))
    are_bare_letters = (tags - np.uint8(ord(LETTERS[0])) < len(LETTERS)) & (counts == 0)
    firsts = np.flatnonzero((prefixes[:-1] < len(PREFIXES)) & are_bare_letters[1:])
    states[firsts] = len(LETTERS) * (prefixes[firsts] + 1) + states[firsts + 1]
    counts, tags, states = (np.delete(values, firsts + 1) for values in (counts, tags, states))
    return np.maximum(counts, 1), tags, states


def encode(cells: Cells, names: Sequence[str], *, spelled_out: bool) -> Iterator[str]:
    """Yield the body for cells whose bounding box starts at (0, 0)."""
    # A name has one or two characters. A zero byte stands for no second one.
    first, second = np.array(list(names), "S2").view(np.uint8).reshape(-1, 2).T
    x = y = 0
    for xs, ys, lengths, states in runs_of(cells):
        ends = xs + lengths
        down = ys - np.insert(ys[:-1], 0, y)
        gaps = xs - np.insert(ends[:-1], 0, x)
        breaks = np.flatnonzero(down)
        gaps[breaks] = xs[breaks]
        x, y = int(ends[-1]), int(ys[-1])

        items = [(gaps, np.full(len(xs), first[0])), (lengths, first.take(states))]
        if states.max() > len(LETTERS):
            items.append((second[states] > 0, second[states]))
        counts, tags = (np.column_stack(columns).ravel() for columns in zip(*items, strict=True))
        counts = np.insert(counts, len(items) * breaks, down[breaks])
        tags = np.insert(tags, len(items) * breaks, _NEXT_ROW)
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
        numbers: Integers = np.fromstring(chunk, np.int64, sep=" ")  # Too large a one saturates.
        if integer_type(max(int(numbers.max()), -int(numbers.min()))) is object:
            numbers = np.array([int(word) for word in chunk.split()], object)
        ones = np.ones(len(numbers) // 2, np.uint8)
        collector.add(Runs(numbers[0::2], numbers[1::2], ones.astype(np.int64), ones))
    return collector.cells()


def encode_coordinates(cells: Cells) -> Iterator[str]:
    for xs, ys, lengths, _ in runs_of(cells):
        run, offset = spread(lengths)
        for start in range(0, len(run), CHUNK):
            part = slice(start, start + CHUNK)
            numbers = np.column_stack([xs[run[part]] + offset[part], ys[run[part]]]).ravel()
            tags = np.tile(np.frombuffer(b" \n", np.uint8), len(numbers) // 2)
            yield numerals.write(numbers, tags)
