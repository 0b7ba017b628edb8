"""Makes a set of cells from arrays of runs, and arrays of runs from a set of cells.

Both go by way of words. A word is one row of a leaf: 64 cells in a uint64.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparselife.cells import Cells, PackedCells, PlainCells, assembly, leaf
from sparselife.cells.array_tree import ArrayQuadtree
from sparselife.cells.assembly import PlacedWords
from sparselife.cells.integer_arrays import (
    Integers,
    batches,
    changes,
    integer_type,
    spread,
)
from sparselife.cells.patches import Words
from sparselife.cells.quadtree import PlacedTree
from sparselife.cells.runs import Run, from_runs
from sparselife.cells.scattered import ScatteredCells
from sparselife.limits import check_population

BATCH = 1 << 12  # leaves or words that are handled at once
LONG_RUN = 1 << 12  # a run from this length on is cheaper in a tree than in words
SCATTERED = 1.5
"""With no more than so many cells to an occupied word, a set gets the scattered form."""

_LAST = leaf.SIDE - 1
_ONES = np.array([(1 << count) - 1 for count in range(leaf.SIDE + 1)], np.uint64)


class Runs(NamedTuple):
    xs: Integers
    ys: Integers
    lengths: Integers


class RunCollector:
    """Collects runs, which may come in any order and may overlap, and makes their set once."""

    def __init__(self) -> None:
        self._words: list[PlacedWords] = []
        self._long_runs: list[Run] = []
        self._population = 0

    def add(self, runs: Runs) -> None:
        self._population += int(runs.lengths.sum())
        check_population(self._population)
        if (long := runs.lengths >= LONG_RUN).any():
            self._long_runs += map(Run, *(values[long].tolist() for values in runs))
            runs = Runs(*(values[~long] for values in runs))
        if len(runs.xs):
            self._add_words(runs.xs, runs.ys, runs.lengths.astype(np.int64, copy=False))

    def _add_words(self, xs: Integers, ys: Integers, lengths: Integers) -> None:
        columns, starts = xs >> leaf.LEVEL, (xs & _LAST).astype(np.int64, copy=False)
        ends = starts + lengths
        self._keep(columns, ys, _ONES[np.minimum(ends, leaf.SIDE)] ^ _ONES[starts])
        if len(spilling := np.flatnonzero(ends > leaf.SIDE)):
            owners, offsets = spread((ends[spilling] - 1) >> leaf.LEVEL)
            run, further = spilling[owners], offsets + 1
            remaining = ends[run] - further * leaf.SIDE
            self._keep(columns[run] + further, ys[run], _ONES[np.minimum(remaining, leaf.SIDE)])

    def _keep(self, columns: Integers, ys: Integers, bits: Words) -> None:
        if not (is_first := changes(columns, ys)).all():
            firsts = np.flatnonzero(is_first)
            columns, ys, bits = columns[firsts], ys[firsts], np.bitwise_or.reduceat(bits, firsts)
        self._words.append(PlacedWords(columns, ys, bits))

    def cells(self) -> Cells:
        if not self._words:
            return from_runs(self._long_runs) if self._long_runs else PlainCells()
        if self._population <= SCATTERED * sum(len(words.bits) for words in self._words):
            cells: Cells = ScatteredCells.from_coordinates(*self._joined(_coordinates))
        else:
            cells = PackedCells(*assembly.from_bands([PlacedWords(*self._joined(tuple))]))
        return cells.combine(operator.or_, from_runs(self._long_runs)) if self._long_runs else cells

    def _joined(self, convert: Callable[[PlacedWords], tuple[Integers, ...]]) -> list[Any]:
        """Convert each batch of words and let go of it, and then join the results."""
        self._words.reverse()
        parts = [convert(self._words.pop()) for _ in range(len(self._words))]
        return [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]


def _coordinates(words: PlacedWords) -> tuple[Integers, Integers]:
    """Return the x and the y of the cells of some words, each word's from left to right."""
    counts = np.bitwise_count(words.bits)
    xs = np.repeat(words.columns, counts) << leaf.LEVEL
    bits, places = words.bits, np.cumsum(counts, dtype=np.int64) - counts
    while len(bits):
        below = bits - np.uint64(1)
        xs[places] += np.bitwise_count(below & ~bits)  # the zeros below the lowest one
        bits = bits & below
        bits, places = bits[bits != 0], places[bits != 0] + 1
    return xs, np.repeat(words.ys, counts)


def runs_of(cells: Cells) -> Iterator[Runs]:
    """Yield the runs of some cells in reading order, each as long as it can be."""
    held: Runs | None = None  # the last run may go on in the next batch
    source = _word_runs(cells.placed_tree) if isinstance(cells, PackedCells) else _lone_runs(cells)
    for pieces in source:
        xs, ys, lengths = map(np.concatenate, zip(held, pieces, strict=True)) if held else pieces
        apart = (xs[1:] != xs[:-1] + lengths[:-1]) | (ys[1:] != ys[:-1])
        firsts = np.flatnonzero(np.concatenate([[True], apart]))
        lasts = np.append(firsts[1:], len(xs)) - 1
        starts = xs[firsts]
        whole = starts, ys[firsts], xs[lasts] + lengths[lasts] - starts
        held = Runs(*(values[-1:] for values in whole))
        if len(firsts) > 1:
            yield Runs(*(values[:-1] for values in whole))
    if held:
        yield held


def _lone_runs(cells: Cells) -> Iterator[Runs]:
    """Yield each cell of a set that is listed as a run of its own."""
    listed = ScatteredCells.of(cells)
    # Both axes and all batches get one dtype, because the writers mix their numbers.
    dtype = integer_type(2 * max(map(abs, listed.bounds or [0])))
    for part in batches(listed.population):
        xs, ys = listed.xs[part].astype(dtype) + listed.x, listed.ys[part].astype(dtype) + listed.y
        yield Runs(xs, ys, np.ones(len(xs), np.int64))


def _word_runs(cells: PlacedTree) -> Iterator[Runs]:
    """Yield the runs within each word of a tree."""
    for xs, ys, words in _words_in_order(cells):
        for start in range(0, len(words), BATCH):
            bits = words[start : start + BATCH]
            firsts, lasts = _set_bits(bits & ~(bits << 1)), _set_bits(bits & ~(bits >> 1))
            owners = start + (firsts >> leaf.LEVEL)
            yield Runs(xs[owners] + (firsts & _LAST), ys[owners], lasts - firsts + 1)


def _set_bits(words: NDArray[Any]) -> Integers:
    return np.flatnonzero(np.unpackbits(words.view(np.uint8), bitorder="little").view(bool))


def _words_in_order(cells: PlacedTree) -> Iterator[tuple[Integers, Integers, Words]]:
    """Yield the x, y and bits of the words that have cells, in reading order."""
    tree = ArrayQuadtree.of(cells.tree)
    dtype = integer_type(max(abs(cells.x), abs(cells.y)) + tree.side)
    for columns, rows, leaves in _bands(tree, dtype):
        distinct, which = np.unique(leaves, return_inverse=True)
        words = tree.leaves.words(distinct)
        occupied = np.flatnonzero(words)
        counts = np.count_nonzero(words, axis=1)
        owners, offsets = spread(counts[which])
        chosen = occupied[(np.cumsum(counts) - counts)[which][owners] + offsets]
        ys = rows[owners] * leaf.SIDE + (chosen & _LAST) + cells.y
        order = np.argsort(ys, kind="stable")
        yield columns[owners[order]] * leaf.SIDE + cells.x, ys[order], words.ravel()[chosen[order]]


def _bands(tree: ArrayQuadtree, dtype: type) -> Iterator[tuple[Integers, Integers, Integers]]:
    """Yield the column, row and index of the leaves in reading order, some whole rows at a time."""
    pending: list[tuple[int, Integers, Integers, Integers]] = [
        (tree.height, np.zeros(1, dtype), np.zeros(1, dtype), np.array([tree.root]))
    ]
    while pending:
        height, columns, rows, nodes = pending.pop()
        if len(nodes) > BATCH and rows[0] != rows[-1]:
            cut = np.searchsorted(rows, (rows[0] + rows[-1]) // 2, side="right")
            for part in (slice(cut, None), slice(cut)):
                pending.append((height, columns[part], rows[part], nodes[part]))
        elif height:
            columns, rows, nodes = tree.placed_children(height, columns, rows, nodes)
            order = np.argsort(rows, kind="stable")
            pending.append((height - 1, columns[order], rows[order], nodes[order]))
        else:
            yield columns, rows, nodes
