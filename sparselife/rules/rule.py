"""A two-state rule on the 3×3 neighbourhood.

A neighbourhood is numbered by adding the weights of its live cells:

    256 128  64
     32  16   8
      4   2   1
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sparselife.errors import RuleError
from sparselife.rules.grid import Grid
from sparselife.support.forks import cached_property

WEIGHTS = {(dx, dy): 256 >> (3 * (dy + 1) + dx + 1) for dy in (-1, 0, 1) for dx in (-1, 0, 1)}
CENTRE = WEIGHTS[0, 0]
NEIGHBOURHOODS = range(512)


class Counts(NamedTuple):
    """The numbers of live neighbours with which a dead cell is born and a live one survives."""

    birth: frozenset[int]
    survival: frozenset[int]


@dataclass(frozen=True)
class Rule:
    notation: str
    """The canonical spelling, without the grid."""
    table: bytes = field(repr=False)
    """The next state, 0 or 1, of the centre of each neighbourhood."""
    grid: Grid | None = None
    """The bounded grid, or None on the infinite plane."""

    def __post_init__(self) -> None:
        if self.fills_empty_space and not (self.grid and self.grid.is_finite):
            raise RuleError(
                f"rule {self} has B0, which would fill an infinite board at once; "
                "give it a finite grid, such as :T100,100"
            )

    def __str__(self) -> str:
        return f"{self.notation}:{self.grid}" if self.grid else self.notation

    def on(self, grid: Grid | None) -> "Rule":
        return replace(self, grid=grid)

    @property
    def fills_empty_space(self) -> bool:
        return bool(self.table[0])

    @cached_property
    def counts(self) -> Counts | None:
        """The counts for birth and survival, or None if more than the count matters."""
        outcomes = {(n & CENTRE, (n & ~CENTRE).bit_count(), self.table[n]) for n in NEIGHBOURHOODS}
        if len(outcomes) != len({(centre, count) for centre, count, _ in outcomes}):
            return None
        return Counts(
            birth=frozenset(count for centre, count, lives in outcomes if lives and not centre),
            survival=frozenset(count for centre, count, lives in outcomes if lives and centre),
        )
