"""What the populations of a run suggest: a period, a steady gain, or a power of the generation."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import log
from typing import NamedTuple

_REPEATS = 3
_STEEPEST = 2.2
"""Nothing on the plane outgrows the square of time, so a steeper rise is only a spurt."""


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
        return past[age] + past[age - 2 * period] == 2 * past[age - period]

    # Most periods fail at the latest population, and those are ruled out in one quick pass.
    latest = past[0]
    pairs = enumerate(zip(past[1 : len(past) // _REPEATS + 1], past[2::2], strict=False), 1)
    best_period, best_span = 0, least_span - 1
    for period in [period for period, (one, two) in pairs if latest + two == 2 * one]:
        span = max(best_span + 1, _REPEATS * period)
        if span >= len(past):
            break
        # The oldest is tested first, since multiples of a period already found fail there too.
        if holds(period, span) and all(holds(period, age) for age in range(2 * period, span)):
            while span + 1 < len(past) and holds(period, span + 1):
                span += 1
            best_period, best_span = period, span
    if not best_period:
        return None
    ages = range(best_period - 1, -1, -1)
    gains = [past[age] - past[age + best_period] for age in ages]
    return Trend(best_span, [past[age] for age in ages], gains)


def growth_exponent(readings: Mapping[int, int]) -> float | None:
    """Return the power of the generation that the population follows, if it keeps rising.

    `readings` has the populations at some generations, 0 among them. The population must have
    doubled, and have risen each time in the last third of the generation's doublings, three at
    least, since a sawtooth rises for a while too. The power is that of the last two doublings.
    """
    last, lowest = max(readings), min(readings.values())
    doublings = max(3, last.bit_length() // 3)
    times = [max(at for at in readings if at <= last >> n) for n in range(doublings + 1)]
    gains = [readings[at] - lowest for at in times]
    if gains[0] < lowest or any(later <= earlier for later, earlier in pairwise(gains)):
        return None
    exponent = round(log(gains[0] / gains[2]) / log(last / times[2]), 2)
    return exponent if exponent <= _STEEPEST else None
