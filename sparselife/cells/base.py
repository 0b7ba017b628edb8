"""The interface that every form of a set of cells has."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from sparselife.cells.geometry import Bounds, Cell
from sparselife.cells.quadtree import Operation, PlacedTree

# A set's fingerprint is the sum of 2^x * FINGERPRINT_BASE^y over its cells, modulo a safe prime.
# With 2 as the base for x, a row of bits is its own sum.
FINGERPRINT_PRIME = (1 << 61) - 2373
FINGERPRINT_BASE = 0x1B873593_CC9E2D51


def weight(x: int, y: int) -> int:
    """Return what the cell (x, y) adds to a fingerprint."""
    prime = FINGERPRINT_PRIME
    return pow(2, x, prime) * pow(FINGERPRINT_BASE, y, prime) % prime


class Cells(ABC):
    """An immutable set of (x, y). Equal sets are equal and hash alike, whatever their form."""

    @property
    @abstractmethod
    def population(self) -> int: ...

    @property
    @abstractmethod
    def bounds(self) -> Bounds | None:
        """The smallest rectangle that holds every cell; None if there are none."""

    @property
    @abstractmethod
    def fingerprint(self) -> int: ...

    @property
    @abstractmethod
    def placed_tree(self) -> PlacedTree:
        """The cells as a quadtree, which the other forms build when they are first asked."""

    @property
    @abstractmethod
    def memory(self) -> int:
        """About the bytes that this set holds, once an engine has asked for its tree."""

    @abstractmethod
    def to_set(self) -> frozenset[Cell]:
        """List every cell. The caller makes sure that there are few enough."""

    @abstractmethod
    def __contains__(self, cell: Cell) -> bool: ...

    @abstractmethod
    def __iter__(self) -> Iterator[Cell]:
        """Yield the cells lazily, row by row from the top and from left to right."""

    @abstractmethod
    def shift(self, dx: int, dy: int) -> Cells: ...

    @abstractmethod
    def crop(self, window: Bounds) -> Cells: ...

    @abstractmethod
    def flip_x(self) -> Cells:
        """Send each cell (x, y) to (-x, y)."""

    @abstractmethod
    def flip_y(self) -> Cells:
        """Send each cell (x, y) to (x, -y)."""

    @abstractmethod
    def transpose(self) -> Cells:
        """Send each cell (x, y) to (y, x)."""

    @abstractmethod
    def combine(self, operation: Operation, other: Cells) -> Cells: ...

    def absorbs(self, other: Cells) -> bool:
        """Say whether `other` should leave it to this set's form to combine the two."""
        return False

    def rotate(self, quarter_turns: int) -> Cells:
        """Turn clockwise as drawn: one turn sends (x, y) to (-y, x)."""
        match quarter_turns % 4:
            case 1:
                return self.transpose().flip_x()
            case 2:
                return self.flip_x().flip_y()
            case 3:
                return self.transpose().flip_y()
        return self

    def __bool__(self) -> bool:
        return self.population > 0

    def __hash__(self) -> int:
        return self.fingerprint

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Cells):
            return NotImplemented
        if self is other:
            return True
        if self.population != other.population or self.bounds != other.bounds:
            return False
        return not self.combine(lambda ours, theirs: ours ^ theirs, other)


def swapped(operation: Operation) -> Operation:
    return lambda ours, theirs: operation(theirs, ours)


def difference(ours: Any, theirs: Any) -> Any:
    """Subtract with the operators that sets and bit masks share, as an Operation must."""
    return ours ^ (ours & theirs)
