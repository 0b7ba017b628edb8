"""`search_soups`: a census of random soups, in batches that any Executor can run."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from sparselife import limits
from sparselife.analysis.ash import sorted_census
from sparselife.analysis.display import census_html
from sparselife.errors import ArgumentError
from sparselife.rules import parse_rule
from sparselife.search import checkpoint as checkpoints
from sparselife.search import work
from sparselife.search.batches import BatchSizer, run_in_order
from sparselife.search.soups import SoupSeries, checked_series, random_seed
from sparselife.search.tally import Tally

LARGEST_BATCH = 8192
_SMALLEST_LAST_BATCH = 16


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
    """The unsettled soups that are proved to grow linearly, by Catagolue's yl code."""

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
    tally = checkpoints.load(path, soups) if path else Tally()
    if tally.soups > count:
        raise ArgumentError(
            f"{path} already holds {tally.soups:,} soups: ask for that many or more"
        )
    is_fast = work.prepare(parse_rule(soups.rule), count - tally.soups)
    lifespan, sizer = partial(work.lifespan, soups), BatchSizer(LARGEST_BATCH)

    def calls(indices: range) -> Iterator[Callable[[], Tally]]:
        while indices:
            size = sizer.next_size()
            if executor:  # Batches shrink towards the end, so that all workers finish together.
                size = min(size, max(_SMALLEST_LAST_BATCH, (count - indices.start) // 16))
            yield partial(work.tally_soups, soups, indices[:size], tally.min_lifespan, is_fast)
            indices = indices[size:]

    def lifespans(indices: list[int]) -> list[int]:
        return [n for n, _ in run_in_order(executor, (partial(lifespan, i) for i in indices))]

    batches = run_in_order(executor, calls(range(tally.soups, count)))
    with closing(batches), checkpoints.saving(path, soups, tally) as save_if_due:
        for batch, seconds in batches:
            sizer.record(batch.soups, seconds)
            tally = tally + batch
            save_if_due(tally)
            # In this process: on the executor, these would wait behind hundreds of queued batches.
            tally.prune(lifespan)
            if on_progress:
                on_progress(tally.soups)
        while tally.unnamed:
            index, *others = tally.unnamed
            tally = replace(tally, growing=dict(tally.growing), unnamed=others)
            tally.add_growth(work.growth_codes(soups, index), index)
            save_if_due(tally)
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
