"""What a range of soups has left. Tallies add up to the same result however the range is cut."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from sparselife.search.soups import Settled

LONGEST_LIVED = 10
"""How many of the longest-lived soups are reported."""

_MOST_CONTENDERS = 100

Lifespans = Callable[[list[int]], Iterable[int]]
"""Works out the exact lifespans of some soups."""


class Contender(NamedTuple):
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
    contenders: list[Contender] = field(default_factory=list)

    def add(self, soup: int, settled: Settled | None) -> None:
        self.soups += 1
        if not settled:
            self.unsettled.append(soup)
            return
        codes = [code for orbit, _, _ in settled.ash.objects for code in orbit.objects]
        self.census.update(codes)
        if len(self.samples) < len(self.census):
            self.samples = dict.fromkeys(codes, soup) | self.samples
        self.contenders.append(Contender(soup, settled.at_least, settled.proved_at))

    def __add__(self, later: "Tally") -> "Tally":
        """A new tally, so that Ctrl-C can't leave a batch half counted."""
        return Tally(
            self.soups + later.soups,
            self.census + later.census,
            later.samples | self.samples,
            self.unsettled + later.unsettled,
            self.contenders + later.contenders,
        )

    def thin_out(self, lifespans: Lifespans) -> None:
        """Keep the contenders few. An exact lifespan is dear, so bounds decide where they can."""
        self._drop_the_beaten()
        if len(self.contenders) > _MOST_CONTENDERS:
            self.contenders = self.longest_lived(lifespans)

    def longest_lived(self, lifespans: Lifespans) -> list[Contender]:
        """With exact lifespans, the longest first. Of equals, the earlier soup wins."""
        self._drop_the_beaten()
        exact = [entry for entry in self.contenders if entry.at_least == entry.at_most]
        vague = [entry.soup for entry in self.contenders if entry.at_least < entry.at_most]
        exact += [Contender(soup, n, n) for soup, n in zip(vague, lifespans(vague), strict=True)]
        return sorted(exact, key=lambda entry: (-entry.at_most, entry.soup))[:LONGEST_LIVED]

    def _drop_the_beaten(self) -> None:
        assured = sorted((contender.at_least for contender in self.contenders), reverse=True)
        if len(assured) > LONGEST_LIVED:
            bar = assured[LONGEST_LIVED - 1]
            self.contenders = [entry for entry in self.contenders if entry.at_most >= bar]
