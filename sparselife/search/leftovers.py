"""The soups that the fast path hands over: those with a far-flung ship, and those that grow.

Each runs in a `Simulation`, and its ash is proved as `analyze` proves it. That looks at every
generation, which takes fifty times as long as reading the population now and then, as is done here.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import md5
from itertools import chain
from math import lcm
from typing import NamedTuple

import numpy as np

from sparselife.analysis.analyze import analyze
from sparselife.analysis.ash import Ash, find_ash
from sparselife.analysis.budget import BudgetedSimulation, advanced
from sparselife.analysis.cycles import find_lifespan
from sparselife.analysis.objects import find_object
from sparselife.analysis.settle import (
    DEFAULT_GENERATIONS,
    Growth,
    Outcome,
    StabilizationDetector,
)
from sparselife.analysis.trends import find_trend
from sparselife.cells import Cell, Cells, ListedCells, Motion
from sparselife.engines import Simulation
from sparselife.parts.clusters import cluster_labels, clusters, coarse_clusters
from sparselife.parts.shapes import Shape, bounds_of, normalized
from sparselife.pattern import Pattern
from sparselife.rules import LIFE, Rule
from sparselife.rules.symmetry import symmetries
from sparselife.search.fast.layout import LOOK_INTERVAL, MAX_POPULATION, REMEMBERED_LOOKS

_STRIDE = 12
"""The population is read at multiples of this, which nearly all natural periods divide."""
_STEADY_READINGS = 2
_RECENT_READINGS = 16
_FEWEST_STRIDES = 32
_MAX_PERIOD = 96
"""An object with a longer period is left to an analysis, so that a proof fails soon."""
_MAX_SETTLED_PERIOD = REMEMBERED_LOOKS * LOOK_INTERVAL
"""The fast path settles no soup with a longer period."""
_MAX_GAP = 2
"""A cluster that does not repeat alone is tried once more, with all that lies about this near."""


class Settled(NamedTuple):
    census: dict[str, int]
    generation: int
    """The soup had settled by then, so its lifespan is no longer."""


class Unsettled(NamedTuple):
    codes: tuple[str, ...] = ()
    """The yl codes of its linear growth, as far as that is proved."""


class Reading(NamedTuple):
    generation: int
    population: int


def settle(soup: Cells, rule: Rule) -> Settled | Unsettled:
    if box := soup.bounds:  # Near the origin, the coordinates fit in arrays.
        soup = soup.shift(-box.x, -box.y)
    simulation, readings = Simulation(soup, rule, engine="tiles", threads=1), list[Reading]()
    next_proof = 0
    while simulation.generation < DEFAULT_GENERATIONS:
        strides = max(_FEWEST_STRIDES, simulation.generation // (16 * _STRIDE))
        population = _population_after(simulation, strides * _STRIDE)
        readings.append(Reading(simulation.generation, population))
        if population > MAX_POPULATION:
            return _too_large(soup, rule, simulation) if _looks_linear(readings) else Unsettled()
        if _has_row_of_replicators(simulation, rule):
            return Unsettled()
        if _looks_periodic(simulation, readings) and simulation.generation >= next_proof:
            ash = find_ash(simulation.cells(), rule, _MAX_PERIOD, max_scale=_MAX_GAP)
            if ash and ash.collision is None:
                return Settled(ash.census(), simulation.generation)
            # A proof that fails is dear, so the next waits for the collision, or as long again.
            next_proof = simulation.generation + ((ash and ash.collision) or simulation.generation)
    if _looks_linear(readings) and (codes := _mechanism_codes(simulation.cells(), rule)):
        return Unsettled(codes)
    return _analyzed(soup, rule)


def lifespan(soup: Cells, rule: Rule, settled_by: int) -> int:
    """Return the exact lifespan of a soup, given a generation at which it has settled."""
    late = advanced(soup, rule, settled_by, engine="tiles")
    ash = find_ash(late, rule, _MAX_SETTLED_PERIOD)
    if ash and ash.collision is None:
        return find_lifespan(soup, rule, ash, settled_by, engine="tiles")[0]
    exact = analyze(Pattern(soup, rule=str(rule))).lifespan
    assert exact is not None, "the search gives up no later than an analysis does"
    return exact


def _looks_periodic(simulation: Simulation, readings: list[Reading]) -> bool:
    """Say whether the population holds for some more strides, or keeps coming back."""
    population = readings[-1].population
    later = (_population_after(simulation, _STRIDE) for _ in range(_STEADY_READINGS))
    recent = [reading.population for reading in readings[-_RECENT_READINGS:]]
    return all(each == population for each in later) or recent.count(population) > _STEADY_READINGS


def _population_after(simulation: Simulation, generations: int) -> int:
    simulation.advance(generations)
    return simulation.population()


def _analyzed(soup: Cells, rule: Rule) -> Settled | Unsettled:
    detector = StabilizationDetector(soup, rule, threads=1)
    outcome = detector.run()
    if isinstance(outcome, Ash):
        return Settled(outcome.census(), detector.generation)
    if isinstance(outcome, Motion):
        analysis = analyze(Pattern(soup, rule=str(rule)))
        if analysis.census is not None and analysis.lifespan is not None:
            return Settled(analysis.census, analysis.lifespan)
    return Unsettled(_codes_of(outcome, rule))


# Replicators

_MIN_REPLICATORS = 12
_MIN_ROW_LENGTH = 1024
"""So many equal, unsettled clusters on one line of this length are a row of replicators."""
_FIRST_ROW_CHECK = 3000  # generations
_MAX_ROW_POPULATION = 5000
"""A larger soup is not searched for replicators, since finding its clusters takes too long."""
_MAX_REPLICATOR_SIDE = 32


def _has_row_of_replicators(simulation: Simulation, rule: Rule) -> bool:
    # No soup in Life is known to make a replicator, and looking for one takes time.
    if rule == LIFE or simulation.generation < _FIRST_ROW_CHECK:
        return False
    if not _MIN_REPLICATORS <= simulation.population() <= _MAX_ROW_POPULATION:
        return False
    for shape, places in _common_clusters(simulation.cells()):
        if is_long_row(places):
            placed = find_object(shape, rule, _STRIDE)
            if not placed or _STRIDE % placed.periodic.motion.period:
                return True
    return False


def _common_clusters(cells: Cells) -> Iterator[tuple[Shape, list[Cell]]]:
    """Yield each small cluster of which there are enough for a row, with the copies' corners."""
    points = np.fromiter(chain.from_iterable(cells.to_set()), np.int64).reshape(-1, 2)
    if max(map(np.ptp, points.T)) < _MIN_ROW_LENGTH:
        return
    side = _MAX_REPLICATOR_SIDE
    members, cluster = np.unique(cluster_labels(points[:, 0], points[:, 1]), return_inverse=True)
    corners = points[members]
    np.minimum.at(corners, cluster, points)
    # A cluster that is too large leaves a mark in the last row or column of its picture.
    xs, ys = np.minimum(points - corners[cluster], side).T
    pictures = np.zeros((len(members), side + 1), np.int64)
    np.bitwise_or.at(pictures, (cluster, ys), 1 << xs)
    copies: defaultdict[bytes, list[int]] = defaultdict(list)
    for index, picture in enumerate(pictures):
        copies[picture.tobytes()].append(index)
    for indices in copies.values():
        if len(indices) >= _MIN_REPLICATORS:
            inside = cluster == indices[0]
            shape = frozenset(zip(xs[inside].tolist(), ys[inside].tolist(), strict=True))
            if max(map(max, shape)) < side:
                yield shape, corners[indices].tolist()


def is_long_row(places: Iterable[Cell]) -> bool:
    """Say whether many of the places lie on one long row, column or diagonal."""
    lines: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
    for x, y in places:
        lines["row", y].append(x)
        lines["column", x].append(y)
        lines["falling", x - y].append(x)
        lines["rising", x + y].append(x)
    return any(
        len(line) >= _MIN_REPLICATORS and max(line) - min(line) >= _MIN_ROW_LENGTH
        for line in lines.values()
    )


# Linear growth

_RATE_TOLERANCE = 0.15
_MAX_CODE_PERIOD = 4800
_MECHANISM_SCALE = 32
_MAX_MECHANISM_SIDE = 256
_MECHANISM_MARGIN = 96
_MECHANISM_GENERATIONS = 30_000
_MAX_MECHANISMS = 16


def _looks_linear(readings: list[Reading]) -> bool:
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


def _too_large(soup: Cells, rule: Rule, simulation: Simulation) -> Unsettled:
    """Name the linear growth of a soup that has too many cells."""
    if codes := _mechanism_codes(simulation.cells(), rule):
        return Unsettled(codes)
    detector = StabilizationDetector(soup, rule, simulation.generation, threads=1)
    return Unsettled(_codes_of(detector.run(), rule))


def _mechanism_codes(late: Cells, rule: Rule) -> tuple[str, ...]:
    """Return the yl codes of the guns, puffers and rakes in a late generation of a soup.

    Each is cut out and run alone, because a symmetric soup has several that go different ways.
    """
    codes: set[str] = set()
    for mechanism in map(ListedCells, _mechanisms(late, rule)):
        detector = StabilizationDetector(mechanism, rule, _MECHANISM_GENERATIONS, threads=1)
        codes.update(_codes_of(detector.run(), rule))
    return tuple(sorted(codes))


def _codes_of(outcome: Outcome | None, rule: Rule) -> tuple[str, ...]:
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
    return [len(cells), *BudgetedSimulation(ListedCells(cells), rule).populations(generations)]


def _mechanisms(late: Cells, rule: Rule) -> Iterator[Shape]:
    """Yield each small active region with the objects around it, leaving out mirror images."""
    cells = late.to_set()
    changing = clusters(cells, seeds=cells - advanced(late, rule, _STRIDE).to_set())
    active = (cluster for cluster in changing if not find_object(cluster, rule, _STRIDE))
    regions = coarse_clusters(frozenset().union(*active), _MECHANISM_SCALE)
    seen: set[Shape] = set()
    for box in map(bounds_of, regions if len(regions) <= _MAX_MECHANISMS else ()):
        if max(box.width, box.height) <= _MAX_MECHANISM_SIDE:
            near = filter(box.grown(_MECHANISM_MARGIN).holds, cells)
            mechanism = frozenset().union(*clusters(cells, seeds=near))
            if normalized(mechanism) not in seen:
                seen |= {normalized(set(each.apply(mechanism))) for each in symmetries(rule)}
                yield mechanism
