"""Between arrays of runs and the packed form, by way of words: rows of a leaf, 64 cells each."""

import operator
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparselife.cells import Cell, Cells, PackedCells, PlainCells, leaf
from sparselife.cells.arrays import Words, leaves_to_words, words_to_leaves
from sparselife.cells.quadtree import PlacedTree, Quadtree
from sparselife.cells.runs import FEW_CELLS, Run, from_runs
from sparselife.limits import check_population

Integers = NDArray[Any]
"""int64, or Python's integers where that would overflow."""

BATCH = 1 << 12  # leaves or words that are handled at once
LONG_RUN = 1 << 12  # a run from this length on is cheaper in a tree than in words

_WAITING_WORDS = 1 << 20
_LAST = leaf.SIDE - 1
_ONES = np.array([(1 << count) - 1 for count in range(leaf.SIDE + 1)], np.uint64)


class Runs(NamedTuple):
    xs: Integers
    ys: Integers
    lengths: Integers


def integer_type(reach: int) -> type:
    """What holds the sum of two integers of that size."""
    return np.int64 if reach < 1 << 61 else object


def spread(counts: Integers) -> tuple[Integers, Integers]:
    """For counts [2, 3]: the owners [0, 0, 1, 1, 1], and the offsets [0, 1, 0, 1, 2]."""
    counts = counts.astype(np.int64, copy=False)
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def _changes(columns: Integers, rows: Integers) -> NDArray[np.bool_]:
    """Where a place differs from the one before it."""
    return np.concatenate([[True], (columns[1:] != columns[:-1]) | (rows[1:] != rows[:-1])])


class RunCollector:
    """Collects runs in any order. They may overlap."""

    def __init__(self) -> None:
        self._blocks: defaultdict[Cell, int] = defaultdict(int)
        self._words: list[tuple[Integers, Integers, Words]] = []  # column of leaves, y, bits
        self._waiting = 0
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
        if self._waiting >= _WAITING_WORDS:
            self._make_leaves()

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
        firsts = np.flatnonzero(_changes(columns, ys))
        self._words.append((columns[firsts], ys[firsts], np.bitwise_or.reduceat(bits, firsts)))
        self._waiting += len(firsts)

    def _make_leaves(self) -> None:
        columns, ys, bits = (np.concatenate(parts) for parts in zip(*self._words, strict=True))
        self._words, self._waiting = [], 0
        order = np.lexsort([columns, ys >> leaf.LEVEL])
        columns, ys, bits = columns[order], ys[order], bits[order]
        rows, lines = ys >> leaf.LEVEL, (ys & _LAST).astype(np.int64)
        changes = _changes(columns, rows)
        firsts, owners = np.flatnonzero(changes), np.cumsum(changes) - 1
        for start in range(0, len(firsts), BATCH):
            batch = firsts[start : start + BATCH]
            part = slice(*np.searchsorted(owners, [start, start + BATCH]))
            words = np.zeros((len(batch), leaf.SIDE), np.uint64)
            np.bitwise_or.at(words, (owners[part] - start, lines[part]), bits[part])
            places = zip(columns[batch].tolist(), rows[batch].tolist(), strict=True)
            for place, block in zip(places, words_to_leaves(words), strict=True):
                self._blocks[place] |= block

    def cells(self) -> Cells:
        if self._words:
            self._make_leaves()
        if self._population <= FEW_CELLS * len(self._blocks) and not self._long_runs:
            return PlainCells(
                (column * leaf.SIDE + place % leaf.SIDE, row * leaf.SIDE + place // leaf.SIDE)
                for (column, row), bits in self._blocks.items()
                for place in leaf.set_bits(bits)
            )
        cells = PackedCells.from_leaves(self._blocks)
        return cells.combine(operator.or_, from_runs(self._long_runs)) if self._long_runs else cells


def runs_of(cells: Cells) -> Iterator[Runs]:
    """The runs of some cells in reading order, each as long as it can be."""
    held: Runs | None = None  # the last run may go on in the next batch
    for pieces in _pieces(cells.placed_tree):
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


def _pieces(cells: PlacedTree) -> Iterator[Runs]:
    """The runs within each word."""
    for xs, ys, words in _words_in_order(cells):
        for start in range(0, len(words), BATCH):
            bits = words[start : start + BATCH]
            firsts, lasts = _set_bits(bits & ~(bits << 1)), _set_bits(bits & ~(bits >> 1))
            owners = start + (firsts >> leaf.LEVEL)
            yield Runs(xs[owners] + (firsts & _LAST), ys[owners], lasts - firsts + 1)


def _set_bits(words: NDArray[Any]) -> Integers:
    return np.flatnonzero(np.unpackbits(words.view(np.uint8), bitorder="little").view(bool))


def _words_in_order(cells: PlacedTree) -> Iterator[tuple[Integers, Integers, Words]]:
    """The x, y and bits of the words that have cells, in reading order."""
    tree = cells.tree
    dtype = integer_type(max(abs(cells.x), abs(cells.y)) + tree.side)
    for columns, rows, leaves in _bands(tree, dtype):
        distinct, which = np.unique(leaves, return_inverse=True)
        words = leaves_to_words(tree.leaves[index] for index in distinct.tolist())
        occupied = np.flatnonzero(words)
        counts = np.count_nonzero(words, axis=1)
        blocks, offsets = spread(counts[which])
        chosen = occupied[(np.cumsum(counts) - counts)[which][blocks] + offsets]
        ys = rows[blocks] * leaf.SIDE + (chosen & _LAST) + cells.y
        order = np.argsort(ys, kind="stable")
        yield columns[blocks[order]] * leaf.SIDE + cells.x, ys[order], words.ravel()[chosen[order]]


def _bands(tree: Quadtree, dtype: type) -> Iterator[tuple[Integers, Integers, Integers]]:
    """The column, row and index of the leaves in reading order, some whole rows at a time."""
    layers = [np.array(layer, np.int64) for layer in tree.layers]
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
            children = layers[height - 1][nodes]
            parents, quadrants = np.nonzero(children)
            columns, rows = 2 * columns[parents] + quadrants % 2, 2 * rows[parents] + quadrants // 2
            order = np.argsort(rows, kind="stable")
            pending.append(
                (height - 1, columns[order], rows[order], children[children != 0][order])
            )
        else:
            yield columns, rows, nodes
