"""The interface that every form of cells has.

Every cell has a state from 0 to 255, and those in state 0 are not stored. A *plane* holds one bit
of every cell's state, so Life needs a single plane, which is its set of live cells. Cells know no
rule: which states count as live is for the rule to say.
"""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from sparselife.cells.geometry import Bounds, Cell, Transform

if TYPE_CHECKING:
    from sparselife.cells.tree import TreeCells

Plane = Any
"""Anything that has `&`, `|` and `^` for its cells: a set, an array of bits, or a vector."""
Operation = Callable[[Plane, Plane], Plane]

# A fingerprint is the sum of 2^x * FINGERPRINT_BASE^y * 3^plane over the cells of all planes,
# modulo a safe prime. With 2 as the base for x, a row of bits is its own sum. Run checkpoints store
# fingerprints, so these numbers can't change.
FINGERPRINT_PRIME = (1 << 61) - 2373
FINGERPRINT_BASE = 0x1B873593_CC9E2D51


def weight(x: int, y: int, plane: int = 0) -> int:
    """Return what the cell (x, y) of a plane adds to a fingerprint."""
    prime = FINGERPRINT_PRIME
    return pow(2, x, prime) * pow(FINGERPRINT_BASE, y, prime) * pow(3, plane, prime) % prime


class Cells(ABC):
    """Immutable cells with their states. Equal ones are equal and hash alike, whatever their form.

    Population, bounds, iteration and `in` cover every cell that is not in state 0.
    """

    @property
    @abstractmethod
    def plane_count(self) -> int:
        """The number of planes that are stored, of which any may be empty."""

    @property
    @abstractmethod
    def population(self) -> int: ...

    @property
    @abstractmethod
    def state_counts(self) -> dict[int, int]:
        """How many cells are in each state that occurs, from the lowest state up."""

    @property
    @abstractmethod
    def bounds(self) -> Bounds | None:
        """The smallest rectangle that holds every cell; None if there are none."""

    @property
    def rough_bounds(self) -> Bounds | None:
        """A rectangle that holds every cell, and that a tree knows without any work."""
        return self.bounds

    @property
    @abstractmethod
    def fingerprint(self) -> int: ...

    @property
    @abstractmethod
    def tree(self) -> TreeCells:
        """The same cells as a tree, which the other forms build when they are first asked."""

    @property
    @abstractmethod
    def memory(self) -> int:
        """About the bytes that these cells hold, once an engine has asked for their tree."""

    @abstractmethod
    def to_states(self) -> dict[Cell, int]:
        """List every cell with its state. The caller makes sure that there are few enough."""

    def to_set(self) -> frozenset[Cell]:
        """List every cell. The caller makes sure that there are few enough."""
        return frozenset(self.to_states())

    @abstractmethod
    def state_of(self, cell: Cell) -> int: ...

    @abstractmethod
    def __iter__(self) -> Iterator[Cell]:
        """Yield the cells lazily, row by row from the top and from left to right."""

    @abstractmethod
    def shift(self, dx: int, dy: int) -> Cells: ...

    @abstractmethod
    def crop(self, window: Bounds) -> Cells: ...

    @abstractmethod
    def transformed(self, transform: Transform) -> Cells: ...

    @abstractmethod
    def with_planes(self, change: Callable[[Sequence[Plane], Plane], list[Plane]]) -> Cells:
        """Return the cells whose planes are `change(planes, occupied)`, which may add no cell."""

    @abstractmethod
    def combine(self, operation: Operation, other: Cells) -> Cells:
        """Apply a set operation to each plane of ours and the same plane of the other's."""

    def absorbs(self, other: Cells) -> bool:
        """Say whether `other` should leave it to this form to combine the two."""
        return False

    def where(self, states: Collection[int]) -> Cells:
        """Return the cells that are in any of these states, all in state 1."""
        if self.plane_count == 1 and 1 in states:
            return self
        return self.with_planes(lambda planes, occupied: [among(states, planes, occupied)])

    def painted(self, state: int) -> Cells:
        """Return the same cells, all in one state that is not 0."""
        if self.plane_count == state == 1:
            return self
        bits = [state >> bit & 1 for bit in range(state.bit_length())]
        return self.with_planes(lambda _, cells: [cells if bit else cells ^ cells for bit in bits])

    def __and__(self, other: Cells) -> Cells:
        """Keep, in their states, our cells that the other occupies too."""
        return self.combine(operator.and_, other.painted((1 << self.plane_count) - 1))

    def __sub__(self, other: Cells) -> Cells:
        """Keep, in their states, our cells that the other does not occupy."""
        return self.combine(_difference, other.painted((1 << self.plane_count) - 1))

    def __or__(self, other: Cells) -> Cells:
        """Unite the cells. Where both have one, it gets the other's state."""
        is_plain = self.plane_count == other.plane_count == 1
        return (self if is_plain else self - other).combine(operator.or_, other)

    def __xor__(self, other: Cells) -> Cells:
        """Keep, in their states, the cells that only one of the two occupies."""
        if self.plane_count == other.plane_count == 1:
            return self.combine(operator.xor, other)
        return (self - other).combine(operator.or_, other - self)

    def __contains__(self, cell: Cell) -> bool:
        return self.state_of(cell) > 0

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
        return not self.combine(operator.xor, other)


def among(states: Collection[int], planes: Sequence[Plane], everything: Plane) -> Plane:
    """Return those of `everything` that are in any of these states, given the planes of the state.

    Splitting the states by their highest bit keeps the formula short, even for 256 of them.
    """
    wanted = {state for state in states if state < 1 << len(planes)}
    if len(wanted) in (0, 1 << len(planes)):
        return everything if wanted else everything ^ everything
    *lower, highest = planes
    half = 1 << len(lower)
    low, high = {s for s in wanted if s < half}, {s - half for s in wanted if s >= half}
    if low == high:
        return among(low, lower, everything)
    if not low:
        return highest & among(high, lower, everything)
    if_clear = among(low, lower, everything)
    differences = among(low ^ high, lower, everything) if high else if_clear
    return if_clear ^ (highest & differences)


def swapped(operation: Operation) -> Operation:
    return lambda ours, theirs: operation(theirs, ours)


def _difference(ours: Plane, theirs: Plane) -> Plane:
    return ours ^ (ours & theirs)
