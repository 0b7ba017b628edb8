"""Rhythm in a series of populations: a hint of what to prove, and the evidence for growth."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

_REPEATS = 3


class Trend(NamedTuple):
    """For the last `span` generations, the population changed by `gain` every `period`."""

    period: int
    gain: int
    span: int


def find_trend(populations: Sequence[int], least_span: int) -> Trend | None:
    """The trend that reaches furthest back, among those seen at least three times over."""
    changes = [later - earlier for later, earlier in pairwise(reversed(populations))]
    found = None
    for span, period in enumerate(_periods_of_prefixes(changes), 1):
        if span >= least_span and span >= _REPEATS * period:
            found = period, span
    return Trend(found[0], sum(changes[: found[0]]), found[1]) if found else None


def _periods_of_prefixes(values: list[int]) -> Iterator[int]:
    """The shortest period of each prefix, from the failure function of Knuth, Morris and Pratt."""
    borders = [-1]
    for length, value in enumerate(values, 1):
        border = borders[-1]
        while border >= 0 and values[border] != value:
            border = borders[border]
        borders.append(border + 1)
        yield length - borders[-1]
