"""Shows the tables of a tree in arrays as the sequences of Python's values that a Quadtree has."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from sparselife.cells import leaf, patches
from sparselife.cells.integer_arrays import Indices, Integers, batches
from sparselife.cells.patches import Patches, Words
from sparselife.cells.quadtree import Quad

Item = TypeVar("Item")

_CACHED_LEAVES = 1 << 12  # listing cells row by row asks for each leaf up to 64 times


class _View(Sequence[Item]):
    """The rows of a table as Python's values, which `convert` makes from a slice of it."""

    def __init__(self, table: Indices, convert: Callable[[Indices], list[Item]]) -> None:
        self._table, self._convert = table, convert

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self) -> Iterator[Item]:
        for part in batches(len(self), patches.PER_LEAF):
            yield from self._convert(self._table[part])


class LayerView(_View[Quad]):
    def __init__(self, quads: Indices) -> None:
        super().__init__(quads, lambda rows: list(zip(*rows.T.tolist(), strict=True)))

    def __getitem__(self, index: Any) -> Any:
        rows = self._table[index]
        return self._convert(rows) if isinstance(index, slice) else tuple(rows.tolist())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Indices:
        return np.array(self._table, dtype, copy=copy)


class LeafView(_View[int]):
    def __init__(self, bottom: Patches, quadrants: Indices, leaves: Indices) -> None:
        # These functions don't refer to self, so that a tree is freed without the collector.
        def to_words(rows: Indices) -> Words:
            return patches.to_words(bottom.take(quadrants.take(rows, axis=0), axis=0))

        def convert(rows: Indices) -> list[int]:
            return patches.words_to_integers(to_words(rows))

        super().__init__(leaves, convert)
        self._to_words = to_words
        self._one = lru_cache(_CACHED_LEAVES)(lambda index: convert(leaves[index])[0])

    def __getitem__(self, index: Any) -> Any:
        return self._convert(self._table[index]) if isinstance(index, slice) else self._one(index)

    def words(self, which: Integers | slice = slice(None)) -> Words:
        """Return the chosen leaves in the shape (leaves, 64), with one word a row."""
        rows = self._table[which]
        words = np.empty((len(rows), leaf.SIDE), np.uint64)
        for part in batches(len(rows), patches.PER_LEAF):
            words[part] = self._to_words(rows[part])
        return words
