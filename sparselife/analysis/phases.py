"""The phases of a periodic shape, and the work that has to visit every cell of every phase.

Layout: the shape has its corner at (0, 0), and no phase strays further from it than `margin`. The
key of a cell is (x + margin) * stride + (y + margin), so keys sort as cells do. The keys of all
phases stand in one array, each phase in ascending order, and a cell's index is its place in that.
Keys are Python's integers if the shape is too wide for 64 bits.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sparselife.analysis.separation import Islands, SuppressedBirth
from sparselife.cells import Cell, Motion, Transform
from sparselife.cells.integer_arrays import Integers, integer_type
from sparselife.formats import apgcode
from sparselife.parts.clusters import least_connected
from sparselife.parts.shapes import Shape
from sparselife.rules import WEIGHTS, Rule
from sparselife.rules.rule import NEIGHBOURHOODS
from sparselife.rules.symmetry import symmetries
from sparselife.support.clock import check_time

_STRIP = 5  # the rows that one digit of an apgcode stands for


class Phases:
    def __init__(self, shape: Shape, motion: Motion, rule: Rule) -> None:
        self._motion, self._rule = motion, rule
        self._lives = np.frombuffer(rule.table, np.bool_)
        self._margin = motion.period + 1
        side = max(map(max, shape)) + 1 + 2 * self._margin
        self._key_type = integer_type(motion.period * side**2)
        xs, ys = np.array(list(shape), self._key_type).T
        self._stride = int(ys.max()) + 1 + 2 * self._margin
        offsets, weights = zip(*_weights_that_matter(rule.table), strict=True)
        self._offsets = self._steps(offsets)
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
        steps = np.repeat(self._steps(drifts), self.populations)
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
        old_xs, old_ys = _divmod(self._keys, self._stride)
        xs = self._from_corner(turn.a * old_xs + turn.b * old_ys)
        strips = self._from_corner(turn.c * old_xs + turn.d * old_ys) // _STRIP
        width, height = int(xs.max()) + 1, int(strips.max()) + 1
        phases = np.repeat(np.arange(self._motion.period, dtype=self._key_type), self.populations)
        rows, columns = _divmod(_distinct((phases * height + strips) * width + xs), width)
        opens_strip = np.diff(rows, prepend=-1) != 0
        gaps = np.where(opens_strip, columns, np.diff(columns, prepend=0) - 1)
        widths = _distinct(gaps)
        costs = np.array([_gap_cost(width) for width in widths.tolist()])
        digits = np.bincount((rows // height).astype(int), costs[np.searchsorted(widths, gaps)])
        separators = np.maximum.reduceat(strips, self._starts[:-1])
        return np.asarray(digits + separators, np.int64)

    def _from_corner(self, values: Integers) -> Integers:
        """Subtract from each phase its least value."""
        least = np.minimum.reduceat(values, self._starts[:-1])
        return np.asarray(values - np.repeat(least, self.populations))

    def islands(self) -> Islands:
        """Join every cell with those that it was born of or survived among."""
        roots = least_connected(len(self._keys), *self._descent())
        first = self._cells(self._keys[self._span(0)])
        # Every cell has a parent, so the least cell of an island is one of phase 0.
        of_cells = dict(zip(first, roots[: len(first)].tolist(), strict=True))
        return Islands(of_cells, set(self._suppressed_births(roots) if roots.any() else ()))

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

    def _suppressed_births(self, roots: Integers) -> Iterator[SuppressedBirth]:
        count = self.populations[0]
        is_suppressed = _suppressing(self._rule.table)
        for span in map(self._span, range(self._motion.period)):
            centres, neighbourhoods, seen_from = self._neighbourhoods(self._keys[span])
            islands = np.tile(roots[span], len(self._weights))
            any_island = np.empty_like(neighbourhoods)
            any_island[seen_from] = islands
            is_mixed = np.zeros(len(centres), np.bool_)
            is_mixed[seen_from[any_island[seen_from] != islands]] = True
            chosen = (is_mixed & is_suppressed[neighbourhoods])[seen_from]
            weights = np.repeat(self._weights, span.stop - span.start)
            pairs = seen_from[chosen] * count + islands[chosen]
            pairs, pair_of = np.unique(pairs, return_inverse=True)
            shares = np.bincount(pair_of, weights[chosen]).astype(np.int64)
            births = defaultdict(list)
            for pair, share in zip(pairs.tolist(), shares.tolist(), strict=True):
                centre, island = divmod(pair, count)
                births[centre].append((island, share))
            yield from map(frozenset, births.values())

    def _neighbourhoods(self, keys: Integers) -> tuple[Integers, Integers, Integers]:
        """Return the cells that see any of these, and their neighbourhoods.

        The third array says, for each offset and then each of the keys, which of them sees it.
        """
        check_time()
        seers = (keys - self._offsets[:, None]).ravel()
        order = np.argsort(seers, kind="stable")  # which merges the sorted runs
        is_first = np.diff(seers[order], prepend=-1) != 0
        seen_from = np.empty_like(order)
        seen_from[order] = np.cumsum(is_first) - 1
        neighbourhoods = np.bincount(seen_from, np.repeat(self._weights, len(keys)))
        return seers[order[is_first]], neighbourhoods.astype(np.int64), seen_from

    def _steps(self, shifts: Iterable[Cell]) -> Integers:
        """Return what each shift adds to a key."""
        return np.array([dx * self._stride + dy for dx, dy in shifts], self._key_type)

    def _span(self, phase: int) -> slice:
        return slice(self._starts[phase], self._starts[phase + 1])

    def _cells(self, keys: Integers) -> list[Cell]:
        xs, ys = _divmod(keys, self._stride)
        return list(zip((xs - self._margin).tolist(), (ys - self._margin).tolist(), strict=True))


@lru_cache(maxsize=64)
def _suppressing(table: bytes) -> NDArray[np.bool_]:
    """Mark the neighbourhoods that give no live cell, although some of their cells alone would."""
    has_birth = np.zeros(len(table), np.bool_)
    for n in NEIGHBOURHOODS:
        has_birth[n] = table[n] or any(has_birth[n & ~weight] for weight in WEIGHTS.values())
    return has_birth & ~np.frombuffer(table, np.bool_)


@lru_cache(maxsize=64)
def _weights_that_matter(table: bytes) -> list[tuple[Cell, int]]:
    """List the neighbours that the rule reads. A hexagonal rule, for one, ignores two corners."""
    return [
        (offset, weight)
        for offset, weight in WEIGHTS.items()
        if any(table[n] != table[n ^ weight] for n in NEIGHBOURHOODS)
    ]


@lru_cache(maxsize=4096)
def _gap_cost(width: int) -> int:
    """Count the characters that a gap of that many columns and the digit after it take."""
    return len(apgcode.encode([(0, 0), (width + 1, 0)])) - 1


def _divmod(values: Integers, divisor: int) -> tuple[Integers, Integers]:
    """Do what `np.divmod` does, which takes no Python integers."""
    quotients = values // divisor
    return quotients, values - quotients * divisor


def _distinct(values: Integers) -> Integers:
    """Sort values that are not negative, and drop repeats. `np.unique` hashes, which is slower."""
    ordered = np.sort(values)
    return ordered.compress(np.diff(ordered, prepend=-1) != 0)
