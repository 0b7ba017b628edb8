"""What a range of soups has left. Tallies add up to the same result however the range is cut."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from heapq import nlargest
from typing import NamedTuple

LONGEST_LIVED = 10
"""How many of the longest-lived soups are reported."""

_MOST_BOUNDS = 2000


class LifespanBounds(NamedTuple):
    """A soup that may be among the longest-lived, with bounds on its lifespan."""

    soup: int
    at_least: int
    at_most: int


@dataclass
class Tally:
    """The totals of a range of soups, each of which is known by its number."""

    soups: int = 0
    census: Counter[str] = field(default_factory=Counter)
    samples: dict[str, int] = field(default_factory=dict)
    """The first soup that left each object."""
    unsettled: list[int] = field(default_factory=list)
    lifespan_bounds: list[LifespanBounds] = field(default_factory=list)
    growing: dict[str, list[int]] = field(default_factory=dict)
    """The unsettled soups that have each yl code."""
    unnamed: list[int] = field(default_factory=list)
    """The unsettled soups from a checkpoint that was written without their yl codes."""

    @property
    def min_lifespan(self) -> int:
        """A lifespan that each of the longest-lived soups is known to reach."""
        assured = nlargest(LONGEST_LIVED, (entry.at_least for entry in self.lifespan_bounds))
        return assured[-1] if len(assured) == LONGEST_LIVED else 0

    def add_objects(self, codes: Iterable[str], first_soup: int, times: int = 1) -> None:
        for code in codes:
            self.census[code] += times
            if first_soup < self.samples.setdefault(code, first_soup):
                self.samples[code] = first_soup

    def add_growth(self, codes: Iterable[str], soup: int) -> None:
        for code in codes:
            self.growing[code] = sorted([*self.growing.get(code, ()), soup])

    def __add__(self, later: "Tally") -> "Tally":
        """Return a new tally, so that Ctrl-C can't leave a batch half counted."""
        growing = {code: self.growing.get(code, []) + new for code, new in later.growing.items()}
        return Tally(
            self.soups + later.soups,
            self.census + later.census,
            later.samples | self.samples,
            self.unsettled + later.unsettled,
            self.lifespan_bounds + later.lifespan_bounds,
            self.growing | growing,
            self.unnamed,
        )

    def prune(self, lifespan: Callable[[int], int]) -> None:
        """Drop the soups that can't be among the longest-lived, by their bounds where possible."""
        least = self.min_lifespan
        self.lifespan_bounds = [entry for entry in self.lifespan_bounds if entry.at_most >= least]
        if len(self.lifespan_bounds) > _MOST_BOUNDS:
            self.lifespan_bounds = self.longest_lived(lifespan)

    def refine_highest(self, lifespans: Callable[[list[int]], Iterable[int]]) -> None:
        """Make the highest bounds exact in one call, which may work on several at once."""
        ranked = sorted(self.lifespan_bounds, key=_rank)
        vague = [entry.soup for entry in ranked[:LONGEST_LIVED] if entry.at_least < entry.at_most]
        pairs = zip(vague, lifespans(vague), strict=True)
        exact = {soup: LifespanBounds(soup, lifespan, lifespan) for soup, lifespan in pairs}
        self.lifespan_bounds = [exact.get(entry.soup, entry) for entry in ranked]

    def longest_lived(self, lifespan: Callable[[int], int]) -> list[LifespanBounds]:
        """Return the longest-lived soups in order, with exact lifespans. The earlier wins a tie.

        Lifespans are worked out from the highest bound down, until no bound can beat the last.
        """
        best: list[LifespanBounds] = []
        for entry in sorted(self.lifespan_bounds, key=_rank):
            if len(best) == LONGEST_LIVED and _rank(entry) > _rank(best[-1]):
                break
            exact = entry.at_most if entry.at_least == entry.at_most else lifespan(entry.soup)
            best.append(LifespanBounds(entry.soup, exact, exact))
            best = sorted(best, key=_rank)[:LONGEST_LIVED]
        return best


def _rank(entry: LifespanBounds) -> tuple[int, int]:
    return -entry.at_most, entry.soup
