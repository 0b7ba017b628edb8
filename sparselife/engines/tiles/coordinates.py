"""Brings parts that lie further apart than machine integers reach close enough to fit."""

from bisect import bisect_right
from collections.abc import Iterable

from sparselife.engines.tiles.layout import LEAF_SIDE

SPAN = 1 << 55
"""Leaf coordinates below this leave room in 64 bits for cell coordinates and any real run."""


class CompressedAxis:
    """Shortens the wide gaps between the occupied leaf coordinates along one axis."""

    def __init__(self, coordinates: Iterable[int]) -> None:
        occupied = sorted(set(coordinates))
        gap = max(SPAN // len(occupied), 8)
        self.safe_generations = (gap // 2 - 2) * LEAF_SIDE
        """For this many generations, not even light has crossed half of a shortened gap."""

        self._compressed: dict[int, int] = {}
        self._borders: list[int] = []
        self._offsets = [occupied[0]]
        previous = occupied[0]
        for coordinate in occupied:
            if coordinate - previous > gap:
                self._borders.append(self._compressed[previous] + gap // 2)
                self._offsets.append(coordinate - self._compressed[previous] - gap)
            self._compressed[coordinate] = coordinate - self._offsets[-1]
            previous = coordinate

    def compress(self, coordinate: int) -> int:
        return self._compressed[coordinate]

    def expand(self, coordinate: int) -> int:
        return coordinate + self._offsets[bisect_right(self._borders, coordinate)]
