"""The phases of a large periodic shape in NumPy arrays, with the same results as `phases`.

Layout: the shape has its corner at (0, 0), and no phase strays further from it than `margin`. The
key of a cell is (x + margin) * stride + (y + margin), so keys sort as cells do. The keys of all
phases stand in one array, each phase in ascending order, and a cell's index is its place in that.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from sparselife.analysis.budget import check_time
from sparselife.analysis.objects.separation import (
    Islands,
    PhaseCell,
    SuppressedBirth,
    could_give_birth,
    weights_that_matter,
)
from sparselife.analysis.objects.shapes import Shape
from sparselife.cells import Cell, Motion
from sparselife.cells.integer_arrays import Integers
from sparselife.formats import apgcode
from sparselife.rules import Rule
from sparselife.rules.symmetry import Transform, symmetries

_STRIP = 5  # the rows that one digit of an apgcode stands for


class ArrayPhases:
    def __init__(self, shape: Shape, motion: Motion, rule: Rule) -> None:
        self._motion, self._rule = motion, rule
        self._lives = np.frombuffer(rule.table, np.bool_)
        xs, ys = np.array(list(shape), np.int64).T
        self._margin = motion.period + 1
        self._stride = int(ys.max()) + 1 + 2 * self._margin
        offsets, weights = zip(*weights_that_matter(rule.table), strict=True)
        self._offsets = np.array([dx * self._stride + dy for dx, dy in offsets], np.int64)
        self._weights = np.array(weights, np.int64)

        phases = [np.sort((xs + self._margin) * self._stride + ys + self._margin)]
        for _ in range(motion.period - 1):
            centres, neighbourhoods, _ = self._neighbourhoods(phases[-1])
            phases.append(centres[self._lives[neighbourhoods]])
        self.populations = list(map(len, phases))
        self._keys = np.concatenate(phases)
        self._starts = np.cumsum([0, *self.populations])
        self._listed = {0: shape}

    def __getitem__(self, phase: int) -> Shape:
        if phase not in self._listed:
            self._listed[phase] = frozenset(self._cells(self._keys[self._span(phase)]))
        return self._listed[phase]

    def __iter__(self) -> Iterator[Shape]:
        return map(self.__getitem__, range(self._motion.period))

    def envelope(self) -> Shape:
        """Return every cell that is ever alive, as seen by an observer who drifts along."""
        drifts = map(self._motion.drift, range(self._motion.period))
        steps = np.repeat([dx * self._stride + dy for dx, dy in drifts], self.populations)
        return frozenset(self._cells(_distinct(self._keys - steps)))

    def apgcode_candidates(self) -> Iterator[Iterable[Cell]]:
        """Yield the turned and reflected phases whose apgcodes are the shortest."""
        turns = symmetries(self._rule)
        lengths = np.array([self._code_lengths(turn) for turn in turns])
        for turn, phase in np.argwhere(lengths == lengths.min()).tolist():
            yield turns[turn].apply(self[phase])

    def _code_lengths(self, turn: Transform) -> Integers:
        """Count the characters in the apgcode of each phase, as turned."""
        check_time()
        old_xs, old_ys = np.divmod(self._keys, self._stride)
        xs = self._from_corner(turn.a * old_xs + turn.b * old_ys)
        strips = self._from_corner(turn.c * old_xs + turn.d * old_ys) // _STRIP
        width, height = int(xs.max()) + 1, int(strips.max()) + 1
        phases = np.repeat(np.arange(self._motion.period), self.populations)
        rows, columns = np.divmod(_distinct((phases * height + strips) * width + xs), width)
        opens_strip = np.diff(rows, prepend=-1) != 0
        gaps = np.where(opens_strip, columns, np.diff(columns, prepend=0) - 1)
        widths = _distinct(gaps)
        costs = np.array([_gap_cost(width) for width in widths.tolist()])
        digits = np.bincount(rows // height, costs[np.searchsorted(widths, gaps)])
        separators = np.maximum.reduceat(strips, self._starts[:-1])
        return np.asarray(digits + separators, np.int64)

    def _from_corner(self, values: Integers) -> Integers:
        """Subtract from each phase its least value."""
        least = np.minimum.reduceat(values, self._starts[:-1])
        return np.asarray(values - np.repeat(least, self.populations))

    def islands(self) -> Islands:
        """Join every cell with those that it was born of or survived among."""
        roots = _least_connected(len(self._keys), *self._descent())
        first = self._cells(self._keys[self._span(0)])
        # Every cell has a parent, so the least cell of an island is one of phase 0.
        names: list[PhaseCell] = [(0, cell) for cell in first]
        of_cells = dict(zip(first, map(names.__getitem__, roots[: len(first)]), strict=True))
        return Islands(of_cells, set(self._suppressed_births(roots, names) if roots.any() else ()))

    def _descent(self) -> tuple[Integers, Integers]:
        """Return the index of the parent and that of the child, for all such pairs of cells."""
        period, dx, dy = self._motion
        parents, children = [], []
        for phase in range(period):
            check_time()
            now, after = self._span(phase), self._span((phase + 1) % period)
            lap = dx * self._stride + dy if phase + 1 == period else 0
            wanted = self._keys[after] + lap + self._offsets[:, None]
            places = np.searchsorted(self._keys[now], wanted).clip(max=now.stop - now.start - 1)
            is_alive = self._keys[now][places] == wanted
            parents.append(now.start + places[is_alive])
            children.append(after.start + np.nonzero(is_alive)[1])
        return np.concatenate(parents), np.concatenate(children)

    def _suppressed_births(
        self, roots: Integers, names: list[PhaseCell]
    ) -> Iterator[SuppressedBirth]:
        is_suppressed = ~self._lives & np.isin(range(512), [*could_give_birth(self._rule.table)])
        for span in map(self._span, range(self._motion.period)):
            centres, neighbourhoods, seen_from = self._neighbourhoods(self._keys[span])
            islands = np.tile(roots[span], len(self._weights))
            any_island = np.empty_like(centres)
            any_island[seen_from] = islands
            is_mixed = np.zeros(len(centres), np.bool_)
            is_mixed[seen_from[any_island[seen_from] != islands]] = True
            chosen = (is_mixed & is_suppressed[neighbourhoods])[seen_from]
            weights = np.repeat(self._weights, span.stop - span.start)
            pairs = seen_from[chosen] * len(names) + islands[chosen]
            pairs, pair_of = np.unique(pairs, return_inverse=True)
            shares = np.bincount(pair_of, weights[chosen]).astype(np.int64)
            births = defaultdict(list)
            for pair, share in zip(pairs.tolist(), shares.tolist(), strict=True):
                centre, island = divmod(pair, len(names))
                births[centre].append((names[island], share))
            yield from map(frozenset, births.values())

    def _neighbourhoods(self, keys: Integers) -> tuple[Integers, Integers, Integers]:
        """Return the cells that see any of these, and their neighbourhoods.

        The third array says, for each offset and then each of the keys, which of them sees it.
        """
        check_time()
        seers = (keys - self._offsets[:, None]).ravel()
        order = np.argsort(seers, kind="stable")  # which merges the sorted runs
        is_first = np.diff(seers[order], prepend=-1) != 0
        seen_from = np.empty_like(seers)
        seen_from[order] = np.cumsum(is_first) - 1
        neighbourhoods = np.bincount(seen_from, np.repeat(self._weights, len(keys)))
        return seers[order[is_first]], neighbourhoods.astype(np.int64), seen_from

    def _span(self, phase: int) -> slice:
        return slice(self._starts[phase], self._starts[phase + 1])

    def _cells(self, keys: Integers) -> list[Cell]:
        xs, ys = np.divmod(keys, self._stride)
        return list(zip((xs - self._margin).tolist(), (ys - self._margin).tolist(), strict=True))


@lru_cache(maxsize=4096)
def _gap_cost(width: int) -> int:
    """Count the characters that a gap of that many columns and the digit after it take."""
    return len(apgcode.encode([(0, 0), (width + 1, 0)])) - 1


def _distinct(values: Integers) -> Integers:
    """Sort values that are not negative, and drop repeats. `np.unique` hashes, which is slower."""
    ordered = np.sort(values)
    return ordered.compress(np.diff(ordered, prepend=-1) != 0)


def _least_connected(count: int, ones: Integers, others: Integers) -> Integers:
    """Return for each of `count` nodes the least node to which the edges lead from it."""
    roots = np.arange(count)
    while len(ones):
        check_time()
        np.minimum.at(roots, np.maximum(ones, others), np.minimum(ones, others))
        while not np.array_equal(further := roots[roots], roots):
            roots = further
        ones, others = roots[ones], roots[others]
        is_apart = ones != others
        ones, others = ones[is_apart], others[is_apart]
    return roots
