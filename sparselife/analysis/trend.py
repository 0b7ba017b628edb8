"""Periods in a series of populations, which hint at what to prove and are evidence of growth."""

from collections.abc import Sequence
from typing import NamedTuple

_REPEATS = 3


class Trend(NamedTuple):
    """Each phase of a period has had the same gain every time, for the last `span` generations.

    The phases need not gain alike: a lightweight spaceship has 9 cells and 12 by turns.
    """

    span: int
    populations: list[int]
    """The populations in the last period, oldest first."""
    gains: list[int]

    @property
    def period(self) -> int:
        return len(self.gains)

    def gain(self, generations: int) -> int:
        """Return the gain of the phase that comes so many generations after the series."""
        return self.gains[(generations - 1) % self.period]

    def forecast(self, generations: int) -> int:
        """Predict the population so many generations after the series."""
        laps, phase = divmod(generations - 1, self.period)
        return self.populations[phase] + (laps + 1) * self.gains[phase]


def find_trend(populations: Sequence[int], least_span: int) -> Trend | None:
    """Find the trend that reaches furthest back, among those seen for at least three periods."""
    past = list(reversed(populations))

    def holds(period: int, age: int) -> bool:
        return past[age] - past[age - period] == past[age - period] - past[age - 2 * period]

    best_period, best_span = 0, least_span - 1
    for period in range(1, len(past)):
        span = max(best_span + 1, _REPEATS * period)
        if span >= len(past):
            break
        # The oldest is tested first, since multiples of a period already found fail there too.
        if all(holds(period, age) for age in range(span, 2 * period - 1, -1)):
            while span + 1 < len(past) and holds(period, span + 1):
                span += 1
            best_period, best_span = period, span
    if not best_period:
        return None
    ages = range(best_period - 1, -1, -1)
    gains = [past[age] - past[age + best_period] for age in ages]
    return Trend(best_span, [past[age] for age in ages], gains)
