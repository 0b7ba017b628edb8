"""Soups that grow: seeing a row of replicators, and Catagolue's names for linear growth."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import md5
from math import lcm
from typing import NamedTuple

from sparselife.analysis.budget import BudgetedSimulation, advanced
from sparselife.analysis.objects import find_object
from sparselife.analysis.settle import Growth, Outcome, StabilizationDetector, find_trend
from sparselife.cells import Cell, Cells, PlainCells
from sparselife.parts.clusters import clusters, coarse_clusters
from sparselife.parts.shapes import Shape, bounds_of, normalized
from sparselife.rules import Rule
from sparselife.rules.symmetry import symmetries

MIN_REPLICATORS = 12
MIN_ROW_LENGTH = 1024
"""So many equal, unsettled clusters on one line of this length are a row of replicators."""

_RATE_TOLERANCE = 0.15
_MAX_CODE_PERIOD = 4800
_COMMON_PERIOD = 12
_MECHANISM_SCALE = 32
_MAX_MECHANISM_SIDE = 256
_MECHANISM_MARGIN = 96
_MECHANISM_GENERATIONS = 30_000
_MAX_MECHANISMS = 16


class Reading(NamedTuple):
    generation: int
    population: int


def looks_linear(readings: list[Reading]) -> bool:
    """Say whether each of the last two quarters of the run has had about the same rate of growth.

    This only spares other soups the time that a proof of linear growth would take to fail.
    """
    last = readings[-1]
    half, three_quarters = (
        min(readings, key=lambda each: abs(4 * each.generation - quarters * last.generation))
        for quarters in (2, 3)
    )
    if not half.generation < three_quarters.generation < last.generation:
        return False
    earlier, later = (
        (end.population - start.population) / (end.generation - start.generation)
        for start, end in ((half, three_quarters), (three_quarters, last))
    )
    return abs(later - earlier) < _RATE_TOLERANCE * later


def is_long_row(places: Iterable[Cell]) -> bool:
    """Say whether many of the places lie on one long row, column or diagonal."""
    lines: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
    for x, y in places:
        lines["row", y].append(x)
        lines["column", x].append(y)
        lines["falling", x - y].append(x)
        lines["rising", x + y].append(x)
    return any(
        len(line) >= MIN_REPLICATORS and max(line) - min(line) >= MIN_ROW_LENGTH
        for line in lines.values()
    )


def mechanism_codes(late: Cells, rule: Rule) -> tuple[str, ...]:
    """Return the yl codes of the guns, puffers and rakes in a late generation of a soup.

    Each is cut out and run alone, because a symmetric soup has several that go different ways.
    """
    codes: set[str] = set()
    for mechanism in map(PlainCells, _mechanisms(late, rule)):
        detector = StabilizationDetector(mechanism, rule, _MECHANISM_GENERATIONS, threads=1)
        codes.update(codes_of(detector.run(), rule))
    return tuple(sorted(codes))


def codes_of(outcome: Outcome | None, rule: Rule) -> tuple[str, ...]:
    """Return the yl code of an outcome's mechanism, if one is proved."""
    if not (isinstance(outcome, Growth) and outcome.part):
        return ()
    period = lcm(outcome.period, outcome.part.mechanism.period)
    code = linear_growth_code(_populations(outcome.part.cells, rule, 4 * period))
    return (code,) if code else ()


def linear_growth_code(populations: list[int]) -> str | None:
    """Return Catagolue's code for at least four periods of populations, if there is one."""
    trend = find_trend(populations, len(populations) - 1)
    if not trend or trend.period >= _MAX_CODE_PERIOD:
        return None
    gains, period = trend.gains, trend.period
    lag = next(lag for lag in range(1, period + 1) if gains[lag:] + gains[:lag] == gains)
    steps = [populations[time + lag] - populations[time] for time in range(period)]
    total, squares, cubes = (sum(step**power for step in steps) for power in (1, 2, 3))
    digest = md5(f"{squares}#{cubes}".encode(), usedforsecurity=False).hexdigest()
    return f"yl{period}_{lag}_{total}_{digest}"


def _populations(cells: Shape, rule: Rule, generations: int) -> list[int]:
    simulation, populations = BudgetedSimulation(PlainCells(cells), rule), [len(cells)]
    for _ in range(generations):
        simulation.advance(1)
        populations.append(simulation.population())
    return populations


def _mechanisms(late: Cells, rule: Rule) -> Iterator[Shape]:
    """Yield each small active region with the objects around it, leaving out mirror images."""
    cells = late.to_set()
    changing = clusters(cells, seeds=cells - advanced(late, rule, _COMMON_PERIOD).to_set())
    active = (cluster for cluster in changing if not find_object(cluster, rule, _COMMON_PERIOD))
    regions = coarse_clusters(frozenset().union(*active), _MECHANISM_SCALE)
    seen: set[Shape] = set()
    for box in map(bounds_of, regions if len(regions) <= _MAX_MECHANISMS else ()):
        if max(box.width, box.height) <= _MAX_MECHANISM_SIDE:
            near = filter(box.grown(_MECHANISM_MARGIN).holds, cells)
            mechanism = frozenset().union(*clusters(cells, seeds=near))
            if normalized(mechanism) not in seen:
                seen |= {normalized(set(each.apply(mechanism))) for each in symmetries(rule)}
                yield mechanism
