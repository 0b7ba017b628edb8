"""What a range of soups has left. Tallies add up to the same result however the range is cut."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from sparselife.search.soups import Settled

LONGEST_LIVED = 10
"""How many of the longest-lived soups are reported."""

_MOST_BOUNDS = 100

Lifespans = Callable[[list[int]], Iterable[int]]
"""Works out the exact lifespans of some soups."""


class LifespanBounds(NamedTuple):
    """A soup that may be among the longest-lived, with bounds on its lifespan."""

    soup: int
    at_least: int
    at_most: int


@dataclass
class Tally:
    """Soups are known by their index."""

    soups: int = 0
    census: Counter[str] = field(default_factory=Counter)
    samples: dict[str, int] = field(default_factory=dict)
    """The first soup that left each object."""
    unsettled: list[int] = field(default_factory=list)
    lifespan_bounds: list[LifespanBounds] = field(default_factory=list)

    def add(self, soup: int, settled: Settled | None) -> None:
        self.soups += 1
        if not settled:
            self.unsettled.append(soup)
            return
        codes = [code for periodic, _, _ in settled.ash.objects for code in periodic.objects]
        self.census.update(codes)
        if len(self.samples) < len(self.census):
            self.samples = dict.fromkeys(codes, soup) | self.samples
        self.lifespan_bounds.append(LifespanBounds(soup, settled.at_least, settled.proved_at))

    def __add__(self, later: "Tally") -> "Tally":
        """A new tally, so that Ctrl-C can't leave a batch half counted."""
        return Tally(
            self.soups + later.soups,
            self.census + later.census,
            later.samples | self.samples,
            self.unsettled + later.unsettled,
            self.lifespan_bounds + later.lifespan_bounds,
        )

    def prune(self, lifespans: Lifespans) -> None:
        """Keep the contenders few. An exact lifespan is dear, so bounds decide where they can."""
        self._drop_short_lived()
        if len(self.lifespan_bounds) > _MOST_BOUNDS:
            self.lifespan_bounds = self.longest_lived(lifespans)

    def longest_lived(self, lifespans: Lifespans) -> list[LifespanBounds]:
        """With exact lifespans, the longest first. Of equals, the earlier soup wins."""
        self._drop_short_lived()
        exact = [entry for entry in self.lifespan_bounds if entry.at_least == entry.at_most]
        vague = [entry.soup for entry in self.lifespan_bounds if entry.at_least < entry.at_most]
        exact += [
            LifespanBounds(soup, n, n) for soup, n in zip(vague, lifespans(vague), strict=True)
        ]
        return sorted(exact, key=lambda entry: (-entry.at_most, entry.soup))[:LONGEST_LIVED]

    def _drop_short_lived(self) -> None:
        assured = sorted((entry.at_least for entry in self.lifespan_bounds), reverse=True)
        if len(assured) > LONGEST_LIVED:
            bar = assured[LONGEST_LIVED - 1]
            self.lifespan_bounds = [entry for entry in self.lifespan_bounds if entry.at_most >= bar]
