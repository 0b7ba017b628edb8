"""Cells from arrays of runs, and arrays of runs from cells. A run is equal cells side by side.

Both go by way of words. A word is one row of a patch: 64 cells in a uint64.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from sparselife.cells import Bounds, Cells, ListedCells, assembly, leaves, tree
from sparselife.cells.assembly import PlacedWords
from sparselife.cells.integer_arrays import Integers, batches, changes, integer_type, spread
from sparselife.cells.leaves import PATCH_LEVEL, PATCH_SIDE, Words
from sparselife.cells.scattered import ScatteredCells
from sparselife.cells.tree import Placed, TreeCells
from sparselife.limits import check_population

BATCH = 1 << 12  # patches or words that are handled at once
LONG_RUN = 1 << 12  # A run from this length on is cheaper in a tree than in words.
SCATTERED = 1.5
"""With no more than so many cells to an occupied word, the cells get the scattered form."""

_LAST = PATCH_SIDE - 1
_ONES = np.array([(1 << count) - 1 for count in range(PATCH_SIDE + 1)], np.uint64)


class Runs(NamedTuple):
    xs: Integers
    ys: Integers
    lengths: Integers
    states: Integers


class RunCollector:
    """Collects runs, which may come in any order, and may overlap if their states are equal."""

    def __init__(self) -> None:
        self._words: list[PlacedWords] = []
        self._long_runs: list[tuple[Bounds, int]] = []
        self._population, self._highest_state = 0, 1

    def add(self, runs: Runs) -> None:
        self._population += int(runs.lengths.sum())
        check_population(self._population)
        self._highest_state = int(runs.states.max(initial=self._highest_state))
        if (long := runs.lengths >= LONG_RUN).any():
            listed = zip(*(values[long].tolist() for values in runs), strict=True)
            self._long_runs += [(Bounds(x, y, length, 1), state) for x, y, length, state in listed]
            runs = Runs(*(values[~long] for values in runs))
        if len(runs.xs):
            self._add_words(
                runs.xs, runs.ys, runs.lengths.astype(np.int64, copy=False), runs.states
            )

    def _add_words(self, xs: Integers, ys: Integers, lengths: Integers, states: Integers) -> None:
        columns, starts = xs >> PATCH_LEVEL, (xs & _LAST).astype(np.int64, copy=False)
        ends = starts + lengths
        self._keep(columns, ys, _ONES[np.minimum(ends, PATCH_SIDE)] ^ _ONES[starts], states)
        if len(spilling := np.flatnonzero(ends > PATCH_SIDE)):
            owners, offsets = spread((ends[spilling] - 1) >> PATCH_LEVEL)
            run, further = spilling[owners], offsets + 1
            bits = _ONES[np.minimum(ends[run] - further * PATCH_SIDE, PATCH_SIDE)]
            self._keep(columns[run] + further, ys[run], bits, states[run])

    def _keep(self, columns: Integers, ys: Integers, bits: Words, states: Integers) -> None:
        is_first = changes(columns, ys)
        is_first[1:] |= states[1:] != states[:-1]
        if not is_first.all():
            firsts = np.flatnonzero(is_first)
            bits = np.bitwise_or.reduceat(bits, firsts)
            columns, ys, states = columns[firsts], ys[firsts], states[firsts]
        self._words.append(PlacedWords(columns, ys, bits, states))

    def cells(self) -> Cells:
        cells = self._short_runs() if self._words else ListedCells()
        if not self._long_runs:
            return cells
        x, y, width, height = Bounds.union(*(box for box, _ in self._long_runs))
        level = max((max(width, height) - 1).bit_length(), PATCH_LEVEL)
        return cells.combine(operator.or_, tree.from_boxes(self._long_runs, x, y, level))

    def _short_runs(self) -> Cells:
        places = sum(np.count_nonzero(changes(words.columns, words.ys)) for words in self._words)
        if self._population <= SCATTERED * places:
            return ScatteredCells.from_coordinates(*self._joined(_coordinates))
        words = PlacedWords(*self._joined(tuple))
        return assembly.from_bands([words], self._highest_state.bit_length())

    def _joined(self, convert: Callable[[PlacedWords], tuple[Integers, ...]]) -> list[Any]:
        """Convert each batch of words and let go of it, and then join the results."""
        self._words.reverse()
        parts = [convert(self._words.pop()) for _ in range(len(self._words))]
        return [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]


def _coordinates(words: PlacedWords) -> tuple[Integers, Integers, Integers]:
    """Return the x, y and state of the cells of some words, each word's from left to right."""
    counts = np.bitwise_count(words.bits)
    xs = np.repeat(words.columns, counts) << PATCH_LEVEL
    bits, places = words.bits, np.cumsum(counts, dtype=np.int64) - counts
    while len(bits):
        below = bits - np.uint64(1)
        xs[places] += np.bitwise_count(below & ~bits)  # the zeros below the lowest one
        bits = bits & below
        bits, places = bits[bits != 0], places[bits != 0] + 1
    return xs, np.repeat(words.ys, counts), np.repeat(words.states, counts)


def runs_of(cells: Cells) -> Iterator[Runs]:
    """Yield the runs of some cells in reading order, each as long as it can be."""
    held: Runs | None = None  # The last run may go on in the next batch.
    for pieces in _word_runs(cells) if isinstance(cells, TreeCells) else _lone_runs(cells):
        if held:
            pieces = Runs(*map(np.concatenate, zip(held, pieces, strict=True)))
        xs, ys, lengths, states = pieces
        apart = (xs[1:] != xs[:-1] + lengths[:-1]) | (ys[1:] != ys[:-1])
        firsts = np.flatnonzero(np.concatenate([[True], apart | (states[1:] != states[:-1])]))
        lasts = np.append(firsts[1:], len(xs)) - 1
        starts = xs[firsts]
        whole = starts, ys[firsts], xs[lasts] + lengths[lasts] - starts, states[firsts]
        held = Runs(*(values[-1:] for values in whole))
        if len(firsts) > 1:
            yield Runs(*(values[:-1] for values in whole))
    if held:
        yield held


def _lone_runs(cells: Cells) -> Iterator[Runs]:
    """Yield each cell as a run of its own."""
    listed = ScatteredCells.of(cells)
    # Both axes and all batches get one dtype, because the writers mix their numbers.
    dtype = integer_type(2 * max(map(abs, listed.bounds or [0])))
    for part in batches(listed.population):
        xs, ys = listed.xs[part].astype(dtype) + listed.x, listed.ys[part].astype(dtype) + listed.y
        yield Runs(xs, ys, np.ones(len(xs), np.int64), listed.states[part])


def _word_runs(cells: TreeCells) -> Iterator[Runs]:
    """Yield the runs within each word of a tree."""
    for xs, ys, words in _words_in_order(cells):
        for start in range(0, len(words), BATCH):
            planes = words[start : start + BATCH]
            occupied = leaves.occupied(planes)
            firsts = _set_bits(occupied & leaves.occupied(planes ^ planes << 1))
            lasts = _set_bits(occupied & leaves.occupied(planes ^ planes >> 1))
            states = np.ones(len(firsts), np.uint8)
            if cells.plane_count > 1:
                bits = [_bits(plane)[firsts] << bit for bit, plane in enumerate(planes.T)]
                states = np.bitwise_or.reduce(bits)
            owners = start + (firsts >> PATCH_LEVEL)
            yield Runs(xs[owners] + (firsts & _LAST), ys[owners], lasts - firsts + 1, states)


def _bits(words: Words) -> Integers:
    return np.unpackbits(np.ascontiguousarray(words).view(np.uint8), bitorder="little")


def _set_bits(words: Words) -> Integers:
    return np.flatnonzero(_bits(words).view(bool))


def _words_in_order(cells: TreeCells) -> Iterator[tuple[Integers, Integers, Words]]:
    """Yield the x, the y and the planes of the words that have cells, in reading order."""
    for columns, rows, patches in _bands(cells):
        distinct, which = np.unique(patches, return_inverse=True)
        words = cells.patches(distinct)
        united = leaves.occupied(words)
        occupied, counts = np.flatnonzero(united), np.count_nonzero(united, axis=1)
        owners, offsets = spread(counts[which])
        chosen = occupied[(np.cumsum(counts) - counts)[which][owners] + offsets]
        ys = rows[owners] * PATCH_SIDE + (chosen & _LAST) + cells.y
        order = np.argsort(ys, kind="stable")
        planes = words.swapaxes(1, 2).reshape(-1, cells.plane_count).take(chosen[order], axis=0)
        yield columns[owners[order]] * PATCH_SIDE + cells.x, ys[order], planes


def _bands(cells: TreeCells) -> Iterator[Placed]:
    """Yield the patches in reading order, some whole rows at a time."""
    corner = np.zeros(1, integer_type(max(abs(cells.x), abs(cells.y)) + cells.side))
    pending = [(cells.level, Placed(corner, corner, np.array([cells.root], np.uint32)))]
    while pending:
        level, placed = pending.pop()
        rows = placed.rows
        if len(rows) > BATCH and rows[0] != rows[-1]:
            cut = np.searchsorted(rows, (rows[0] + rows[-1]) // 2, side="right")
            for part in (slice(cut, None), slice(cut)):
                pending.append((level, Placed(*(values[part] for values in placed))))
        elif level > PATCH_LEVEL:
            placed = cells.placed_quadrants(level, placed)
            order = np.argsort(placed.rows, kind="stable")
            pending.append((level - 1, Placed(*(values[order] for values in placed))))
        else:
            yield placed
