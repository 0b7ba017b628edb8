"""The soups of a search, and what is found out about one."""

from hashlib import sha256
from typing import NamedTuple

from sparselife.analysis.objects.ash import Ash
from sparselife.cells import PlainCells
from sparselife.pattern import Pattern, dumps

SIDE = 16


class Settled(NamedTuple):
    """A soup's final objects. Its lifespan is from `at_least` to `proved_at`."""

    ash: Ash
    at_least: int
    proved_at: int


class SoupSeries(NamedTuple):
    """An endless series of soups, numbered from 0."""

    seed: str
    rule: str

    def bits(self, index: int) -> bytes:
        """Row by row; the top bit of each byte is leftmost."""
        return sha256(f"{self.seed}{index}".encode()).digest()

    def cells(self, index: int) -> PlainCells:
        digits = f"{int.from_bytes(self.bits(index)):0{SIDE * SIDE}b}"
        return PlainCells((i % SIDE, i // SIDE) for i, digit in enumerate(digits) if digit == "1")

    def rle(self, index: int) -> str:
        return dumps(Pattern(self.cells(index), rule=self.rule, name=f"{self.seed}{index}"))
