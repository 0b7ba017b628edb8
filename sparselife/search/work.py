"""The work of one batch, as a worker does it: by the fast path, and the rest by the general one."""

import threading
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from sparselife.analysis.analyze import analyze
from sparselife.analysis.ash import sorted_census
from sparselife.cells import Cells
from sparselife.jit import loader
from sparselife.pattern import from_data
from sparselife.pattern_data import PatternData
from sparselife.rules import Rule, parse_rule
from sparselife.search.fast import KERNELS
from sparselife.search.fast.field import FastField, Starts
from sparselife.search.fast.layout import MAX_START_SIDE
from sparselife.search.fast.ships import has_speed_limit
from sparselife.search.fast.soup_rows import soup_rows
from sparselife.search.soups import SoupSeries
from sparselife.search.stabilizer import Settled, SoupStabilizer, Unsettled
from sparselife.search.tally import LifespanBounds, Tally
from sparselife.support.forks import cached_property

REPAYS_COMPILING = 10_000
REPAYS_LOADING = 200
"""So many soups or patterns repay compiling the fast path, and loading it from the cache."""

MAX_START_POPULATION = 5_000
"""A pattern with more cells, or more than MAX_START_SIDE across, is left to `analyze`."""

Census = dict[str, int]


class _Paths:
    """Both paths for one rule. Each is made when it is first needed."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule

    @cached_property
    def general(self) -> SoupStabilizer:
        return SoupStabilizer(self._rule)

    @cached_property
    def fast(self) -> FastField:
        return FastField(self._rule)


class _ThisThread(threading.local):
    """A thread keeps its paths from batch to batch, with the names that they have learned."""

    def __init__(self) -> None:
        self.paths = lru_cache(maxsize=2)(_Paths)


_this_thread = _ThisThread()


def prepare(rule: Rule, count: int) -> bool:
    """Return whether to take the fast path for so many soups or patterns.

    The kernels are compiled here if need be, so that the workers don't all do it at once.
    """
    _ = _this_thread.paths(rule).general  # Making it compiles its kernels.
    is_fast = (
        count >= REPAYS_LOADING
        and has_speed_limit(rule)
        and (count >= REPAYS_COMPILING or loader.is_cached(KERNELS))
    )
    if is_fast:
        loader.kernels(KERNELS)
    return is_fast


def tally_soups(soups: SoupSeries, indices: range, min_lifespan: int, is_fast: bool) -> Tally:
    """Run some soups. Those that can't have lived for `min_lifespan` get no bounds."""
    paths, tally = _this_thread.paths(parse_rule(soups.rule)), Tally(soups=len(indices))
    rest = _tally_fast(paths.fast, soups, indices, min_lifespan, tally) if is_fast else indices
    for index in rest:
        outcome = paths.general.settle(soups.cells(index))
        if isinstance(outcome, Unsettled):
            tally.unsettled.append(index)
            tally.add_growth(outcome.codes, index)
        else:
            tally.add_objects(outcome.objects, index)
            tally.lifespan_bounds.append(LifespanBounds(index, outcome.at_least, outcome.at_most))
    return tally


def _tally_fast(
    field: FastField, soups: SoupSeries, indices: range, min_lifespan: int, tally: Tally
) -> list[int]:
    """Add the soups that the fast path settles to the tally, and return the others."""
    ashes = field.run(Starts.from_rows(soup_rows(soups, indices)))
    counts = np.bincount(ashes.pictures)
    firsts = np.full(len(counts), len(indices))
    np.minimum.at(firsts, ashes.pictures, ashes.starts)
    seen = np.flatnonzero(counts)
    for picture, first, count in np.column_stack([seen, firsts[seen], counts[seen]]).tolist():
        tally.add_objects(field.objects_in(picture), indices[first], count)
    old = np.flatnonzero(ashes.ages >= min_lifespan)
    for start, age in np.column_stack([old, ashes.ages[old]]).tolist():
        tally.lifespan_bounds.append(LifespanBounds(indices[start], 0, age))
    return [indices[start] for start in ashes.handed_over]


def lifespan(soups: SoupSeries, index: int) -> int:
    return _this_thread.paths(parse_rule(soups.rule)).general.lifespan(soups.cells(index))


def growth_codes(soups: SoupSeries, index: int) -> tuple[str, ...]:
    outcome = _this_thread.paths(parse_rule(soups.rule)).general.settle(soups.cells(index))
    return outcome.codes if isinstance(outcome, Unsettled) else ()


def take_censuses(patterns: Sequence[Cells], rule: Rule, is_fast: bool) -> list[Census | None]:
    """Return the census of each pattern, or None for one that does not settle."""
    paths = _this_thread.paths(rule)
    small = {index: cells for index, cells in enumerate(patterns) if _is_small(cells)}
    censuses: dict[int, Census | None] = {}
    if is_fast:
        found = _fast_censuses(paths.fast, list(small.values()))
        censuses = {at: each for at, each in zip(small, found, strict=True) if each is not None}
    for index, cells in enumerate(patterns):
        if index not in small:
            censuses[index] = analyze(from_data(PatternData(cells, rule))).census
        elif index not in censuses:
            censuses[index] = _general_census(paths.general, cells)
    return [censuses[index] for index in range(len(patterns))]


def _fast_censuses(field: FastField, patterns: list[Cells]) -> list[Census | None]:
    """Return None for each pattern that is handed over."""
    ashes = field.run(Starts.from_cells(patterns))
    counts: list[Census] = [{} for _ in patterns]
    for start, picture in zip(ashes.starts.tolist(), ashes.pictures.tolist(), strict=True):
        census = counts[start]
        for code in field.objects_in(picture):
            census[code] = census.get(code, 0) + 1
    handed_over = set(ashes.handed_over)
    return [None if at in handed_over else sorted_census(each) for at, each in enumerate(counts)]


def _general_census(stabilizer: SoupStabilizer, cells: Cells) -> Census | None:
    outcome = stabilizer.settle(cells)
    return sorted_census(Counter(outcome.objects)) if isinstance(outcome, Settled) else None


def _is_small(cells: Cells) -> bool:
    box = cells.bounds if cells.population <= MAX_START_POPULATION else None
    return box is not None and max(box.width, box.height) <= MAX_START_SIDE
