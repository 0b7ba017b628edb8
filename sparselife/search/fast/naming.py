"""Names the objects in a piece of ash. Most new pieces are old objects side by side."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sparselife.analysis.objects import REMEMBERED_SHAPES, PeriodicObject
from sparselife.cells import Motion
from sparselife.engines.counter import next_on_plane
from sparselife.parts.shapes import Shape, normalized
from sparselife.rules import Rule
from sparselife.rules.symmetry import symmetries

Objects = tuple[str, ...]
"""The apgcodes of some objects."""

_STRIDE = 64
_ROW = (1 << _STRIDE) - 1
_MAX_SHARED_CELLS = 200
"""Only an object with at most so many cells in all its phases is remembered in each of them."""


class Piece(NamedTuple):
    """Two bitmaps with the cell (x, y) at bit x + 64 * y. Their last column is empty."""

    cells: int
    envelope: int


class Namer:
    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._by_shape: dict[Shape, Objects] = {}
        self._objects_if_alone = lru_cache(REMEMBERED_SHAPES)(self._run_alone)

    def objects_in(self, piece: Piece) -> Objects:
        """Name a piece that is known to be periodic.

        If each connected part of its envelope is one object by itself, those are the answer.
        """
        found: list[str] = []
        for part in _connected_parts(piece):
            objects = self._objects_if_alone(part)
            if len(objects) != 1:
                return self._run_alone(piece)
            found += objects
        return tuple(found)

    def objects_of(self, periodic: PeriodicObject) -> Objects:
        """Separate and name an object, unless it was seen in another phase or orientation."""
        if known := self._by_shape.get(normalized(periodic.phases[0])):
            return known
        if len(self._by_shape) > REMEMBERED_SHAPES:
            self._by_shape.clear()
        if sum(map(len, periodic.phases)) <= _MAX_SHARED_CELLS:
            for transform in symmetries(self._rule):
                for phase in periodic.phases:
                    self._by_shape[normalized(set(transform.apply(phase)))] = periodic.objects
        return periodic.objects

    def _run_alone(self, part: Piece) -> Objects:
        """Return the objects in a part of a piece, or none if it leaves its envelope when alone.

        While it stays inside, it does just what it did in the whole piece, so it will come back.
        """
        start, envelope = _shape(part.cells), _shape(part.envelope)
        cells, period = next_on_plane(start, self._rule), 1
        while cells != start:
            if not cells <= envelope:
                return ()
            cells, period = next_on_plane(cells, self._rule), period + 1
        return self.objects_of(PeriodicObject(start, Motion(period, 0, 0), self._rule))


def _connected_parts(piece: Piece) -> Iterator[Piece]:
    """Yield the parts whose envelopes don't touch, each moved up and left as far as it may go."""
    rest = piece.envelope
    while rest:
        part, before = rest & -rest, 0
        while part != before:
            before, wide = part, part | part << 1 | part >> 1
            part = rest & (wide | wide << _STRIDE | wide >> _STRIDE)
        rest ^= part
        columns, rows = 0, part
        while rows:
            columns, rows = columns | rows & _ROW, rows >> _STRIDE
        shift = _lowest_bit(part) // _STRIDE * _STRIDE + _lowest_bit(columns)
        yield Piece((piece.cells & part) >> shift, part >> shift)


def _lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def _shape(bitmap: int) -> Shape:
    cells = []
    while bitmap:
        y, x = divmod(_lowest_bit(bitmap), _STRIDE)
        cells.append((x, y))
        bitmap &= bitmap - 1
    return frozenset(cells)
