"""The census of random soups, and that of a user's own patterns, in batches for any Executor.

Every batch goes through the fast path, and what that hands over goes to `leftovers`.
"""

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import groupby, islice
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sparselife import limits
from sparselife.analysis.analyze import analyze
from sparselife.analysis.ash import sorted_census
from sparselife.analysis.display import census_html
from sparselife.cells import Cells
from sparselife.engines.tiles.field import KERNELS as TILE_KERNELS
from sparselife.errors import ArgumentError, RuleError, quoted
from sparselife.jit import loader
from sparselife.parts.walls import without_marks
from sparselife.pattern import Pattern, from_data, to_data
from sparselife.pattern_data import PatternData
from sparselife.rules import Rule, parse_rule
from sparselife.search import leftovers
from sparselife.search.batches import BatchSizer, run_in_order
from sparselife.search.fast.field import KERNELS, FastField, Starts
from sparselife.search.fast.layout import MAX_START_SIDE
from sparselife.search.soups import SoupSeries, checked_series, random_seed
from sparselife.search.tally import LifespanBounds, Tally, load_checkpoint, saving
from sparselife.support import clock

MOST_SOUPS, MOST_PATTERNS = 8192, 512
"""The sizes of the largest batches."""
_SMALLEST_LAST_BATCH = 16

MAX_START_POPULATION = 5_000
"""A pattern with more cells, or more than MAX_START_SIDE across, is left to `analyze`."""

Census = dict[str, int]


class _ThisThread(threading.local):
    """A thread keeps its fields from batch to batch, with the names that they have learned."""

    def __init__(self) -> None:
        self.field_for = lru_cache(maxsize=2)(FastField)


_this_thread = _ThisThread()


def _load_kernels() -> None:
    """Compile the kernels here if need be, so that the workers don't all do it at once."""
    loader.compile_together([KERNELS, TILE_KERNELS])
    loader.kernels(KERNELS)
    loader.kernels(TILE_KERNELS)


# Soups


class LongLived(NamedTuple):
    lifespan: int
    soup: str


@dataclass(frozen=True, kw_only=True)
class SearchResult:
    """Soups are given as RLE. The name of each is the seed followed by the soup's number."""

    soups: int
    seed: str
    rule: str
    census: dict[str, int]
    """How many there were of each object, by apgcode, the commonest first."""
    longest_lived: list[LongLived]
    samples: dict[str, str]
    """For each object, the first soup that left it."""
    unsettled: list[str]
    """The soups that were not seen to settle. They add nothing to the census."""
    symmetry: str = "C1"
    growing: dict[str, list[str]] = field(default_factory=dict)
    """The unsettled soups that make a gun, puffer or rake, by its yl code in Catagolue."""

    def _repr_html_(self) -> str:
        from sparselife.pictures import notebook  # loads Pillow

        facts = {
            "soups": self.soups,
            "seed": self.seed,
            "rule": self.rule,
            "symmetry": self.symmetry,
            "objects": sum(self.census.values()),
            "longest lifespan": self.longest_lived[0].lifespan if self.longest_lived else None,
            "unsettled": len(self.unsettled),
        }
        growing = {code: len(soups) for code, soups in self.growing.items()}
        return (
            notebook.facts("Soup search", facts)
            + census_html(self.census, self.rule, "Census")
            + census_html(growing, self.rule, "Linear growth")
        )


def search_soups(
    count: int,
    *,
    seed: str | int | None = None,
    rule: str = "B3/S23",
    symmetry: str = "C1",
    checkpoint: str | PathLike[str] | None = None,
    on_progress: Callable[[int], object] | None = None,
    executor: Executor | None = None,
) -> SearchResult:
    """Run `count` random soups until they settle, and count what they leave.

    Soup i is `soup(seed, i, symmetry=symmetry)`; without a seed, a random one is taken. A
    `checkpoint` file is resumed if it exists, and kept up to date. `on_progress` hears the number
    of soups done. Without an `executor`, the work is done in this process; the result is the same.
    """
    count = limits.checked_count(count, "the number of soups")
    if seed is None and checkpoint is not None:
        raise ArgumentError("a checkpoint needs a seed, so that the same call resumes the search")
    soups = checked_series(random_seed() if seed is None else seed, rule, symmetry)
    path = None if checkpoint is None else Path(checkpoint)
    return result_of(soups, run_search(soups, count, path, on_progress, executor))


def run_search(
    soups: SoupSeries,
    count: int,
    path: Path | None,
    on_progress: Callable[[int], object] | None,
    executor: Executor | None,
) -> Tally:
    """Return the tally of the first `count` soups, with exact lifespans, the longest first."""
    tally = load_checkpoint(path, soups) if path else Tally()
    if tally.soups > count:
        raise ArgumentError(
            f"{path} already holds {tally.soups:,} soups: ask for that many or more"
        )
    _load_kernels()
    lifespan, sizer = partial(_lifespan, soups), BatchSizer(MOST_SOUPS)

    def calls(indices: range) -> Iterator[Callable[[], Tally]]:
        while indices:
            size = sizer.next_size()
            if executor:  # Batches shrink towards the end, so that all workers finish together.
                size = min(size, max(_SMALLEST_LAST_BATCH, (count - indices.start) // 16))
            yield partial(tally_soups, soups, indices[:size], tally.min_lifespan)
            indices = indices[size:]

    def lifespans(entries: list[LifespanBounds]) -> list[int]:
        calls = (partial(lifespan, entry) for entry in entries)
        return [exact for exact, _ in run_in_order(executor, calls)]

    batches = run_in_order(executor, calls(range(tally.soups, count)))
    with (
        closing(batches),
        saving(path, soups, tally) as save_if_due,
        clock.paced(on_progress) as report,
    ):
        for batch, seconds in batches:
            sizer.record(batch.soups, seconds)
            tally = tally + batch
            save_if_due(tally)
            # In this process: on the executor, these would wait behind hundreds of queued batches.
            tally.prune(lifespan)
            report(tally.soups)
        tally.refine_highest(lifespans)
        tally.lifespan_bounds = tally.longest_lived(lifespan)
    return tally


def result_of(soups: SoupSeries, tally: Tally) -> SearchResult:
    census = sorted_census(tally.census)
    longest_lived = tally.lifespan_bounds
    codes = sorted_census({code: len(indices) for code, indices in tally.growing.items()})
    return SearchResult(
        soups=tally.soups,
        seed=soups.seed,
        rule=soups.rule,
        census=census,
        longest_lived=[LongLived(entry.at_most, soups.rle(entry.soup)) for entry in longest_lived],
        samples={code: soups.rle(tally.samples[code]) for code in census},
        unsettled=list(map(soups.rle, tally.unsettled)),
        symmetry=soups.symmetry,
        growing={code: list(map(soups.rle, tally.growing[code])) for code in codes},
    )


def tally_soups(soups: SoupSeries, indices: range, min_lifespan: int) -> Tally:
    """Run one batch. The soups that can't have lived for `min_lifespan` may get no bounds."""
    rule, tally = parse_rule(soups.rule), Tally(soups=len(indices))
    fast = _this_thread.field_for(rule)
    ashes = fast.run(Starts.from_soups(soups, indices))
    counts = np.bincount(ashes.pictures)
    firsts = np.full(len(counts), len(indices))
    np.minimum.at(firsts, ashes.pictures, ashes.starts)
    seen = np.flatnonzero(counts)
    for picture, first, count in np.column_stack([seen, firsts[seen], counts[seen]]).tolist():
        tally.add_objects(fast.objects_in(picture), indices[first], count)
    old = np.flatnonzero(ashes.ages >= min_lifespan)
    for start, age in np.column_stack([old, ashes.ages[old]]).tolist():
        tally.lifespan_bounds.append(LifespanBounds(indices[start], 0, age))
    for index in (indices[start] for start in ashes.handed_over):
        outcome = leftovers.settle(soups.cells(index), rule)
        if isinstance(outcome, leftovers.Unsettled):
            tally.unsettled.append(index)
            tally.add_growth(outcome.codes, index)
        else:
            tally.add_objects(Counter(outcome.census).elements(), index)
            tally.lifespan_bounds.append(LifespanBounds(index, 0, outcome.generation))
    return tally


def _lifespan(soups: SoupSeries, bounds: LifespanBounds) -> int:
    return leftovers.lifespan(soups.cells(bounds.soup), parse_rule(soups.rule), bounds.at_most)


# A user's own patterns


def census(
    patterns: Iterable[Pattern], *, executor: Executor | None = None
) -> Iterator[Census | None]:
    """Yield each pattern's final objects by apgcode, or None if it is not seen to settle.

    The patterns are taken in batches as the results are asked for, so there may be no end to them.
    """
    if isinstance(patterns, Pattern):
        raise TypeError("census takes an iterable of patterns: put a single one in a list")
    return _censuses(iter(patterns), executor)


def _censuses(patterns: Iterator[Pattern], executor: Executor | None) -> Iterator[Census | None]:
    sizer = BatchSizer(MOST_PATTERNS)
    failure: Exception | None = None

    def checked() -> Iterator[PatternData]:
        """End at the first bad pattern, so that those before it still get their results."""
        nonlocal failure
        try:
            yield from map(_checked, patterns)
        except Exception as error:
            failure = error

    def calls() -> Iterator[Callable[[], list[Census | None]]]:
        for rule, group in groupby(checked(), attrgetter("rule")):
            while batch := [data.cells for data in islice(group, sizer.next_size())]:
                yield partial(_take_censuses, batch, rule)

    _load_kernels()
    with closing(run_in_order(executor, calls())) as batches:
        for censuses, seconds in batches:
            sizer.record(len(censuses), seconds)
            yield from censuses
    if failure:
        raise failure


def _checked(pattern: Pattern) -> PatternData:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"census takes Patterns, not {quoted(pattern)}")
    data = to_data(pattern)
    data.rule.for_live_cells("census")
    if data.rule.grid:
        raise RuleError(
            f"a census is taken on the infinite plane: leave the grid out of {data.rule}"
        )
    return without_marks(data)


def _take_censuses(patterns: Sequence[Cells], rule: Rule) -> list[Census | None]:
    """Run one batch, and return each pattern's census, or None if it does not settle."""
    if not rule.has_two_states:  # The fast path knows no walls.
        return [analyze(from_data(PatternData(cells, rule))).census for cells in patterns]
    small = [index for index, cells in enumerate(patterns) if _is_small(cells)]
    fast = _this_thread.field_for(rule)
    ashes = fast.run(Starts.from_cells([patterns[index] for index in small]))
    found: dict[int, list[str]] = {index: [] for index in small}
    for start, picture in zip(ashes.starts.tolist(), ashes.pictures.tolist(), strict=True):
        found[small[start]] += fast.objects_in(picture)
    handed_over = {small[start] for start in ashes.handed_over}

    def census_of(index: int, cells: Cells) -> Census | None:
        if index in handed_over:
            outcome = leftovers.settle(cells, rule)
            return outcome.census if isinstance(outcome, leftovers.Settled) else None
        if index in found:
            return sorted_census(Counter(found[index]))
        return analyze(from_data(PatternData(cells, rule))).census

    return [census_of(index, cells) for index, cells in enumerate(patterns)]


def _is_small(cells: Cells) -> bool:
    box = cells.bounds if cells.population <= MAX_START_POPULATION else None
    return box is not None and max(box.width, box.height) <= MAX_START_SIDE
