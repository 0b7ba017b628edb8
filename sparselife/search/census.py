"""`search_soups`: a census of random soups, in batches that any Executor can run."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from sparselife import limits
from sparselife.analysis.objects.ash import sorted_census
from sparselife.errors import ArgumentError, RuleError, quoted
from sparselife.rules import parse_rule
from sparselife.search import checkpoint as checkpoints
from sparselife.search.batches import BatchSizer, run_in_order
from sparselife.search.soups import SoupSeries
from sparselife.search.stabilizer import SoupStabilizer
from sparselife.search.tally import Tally

LARGEST_BATCH = 250


class LongLived(NamedTuple):
    lifespan: int
    soup: str


@dataclass(frozen=True, kw_only=True)
class SearchResult:
    """Soups are given as RLE, named after the text that they are made from."""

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


def search_soups(
    count: int,
    *,
    seed: str,
    rule: str = "B3/S23",
    checkpoint: str | PathLike[str] | None = None,
    on_progress: Callable[[int], object] | None = None,
    executor: Executor | None = None,
) -> SearchResult:
    """Run `count` random 16×16 soups until they settle, and count what they leave.

    Soup i is made from the text f"{seed}{i}". A `checkpoint` file is resumed if it exists, and
    kept up to date. `on_progress` hears the number of soups done. Without an `executor`, the work
    is done in this process; the result is the same.
    """
    count = limits.checked_count(count, "the number of soups")
    soups = checked_soups(seed, rule)
    path = None if checkpoint is None else Path(checkpoint)
    tally = checkpoints.load(path, soups) if path else Tally()
    if tally.soups > count:
        raise ArgumentError(
            f"{path} already holds {tally.soups:,} soups: ask for that many or more"
        )
    SoupStabilizer(soups)  # compiles the kernels, if need be, before any worker wants them
    lifespan = partial(_lifespan, soups)

    sizer = BatchSizer(LARGEST_BATCH)
    calls = (partial(_search_batch, soups, each) for each in _batches(tally.soups, count, sizer))
    batches = run_in_order(executor, calls)
    with closing(batches), checkpoints.saving(path, soups, tally) as save_if_due:
        for batch, seconds in batches:
            sizer.record(batch.soups, seconds)
            tally = tally + batch
            tally.prune(partial(map, lifespan))  # here: the executor's queue is full
            save_if_due(tally)
            if on_progress:
                on_progress(tally.soups)

    census = sorted_census(tally.census)
    longest_lived = tally.longest_lived(partial(map, lifespan))
    return SearchResult(
        soups=tally.soups,
        seed=soups.seed,
        rule=soups.rule,
        census=census,
        longest_lived=[LongLived(entry.at_most, soups.rle(entry.soup)) for entry in longest_lived],
        samples={code: soups.rle(tally.samples[code]) for code in census},
        unsettled=list(map(soups.rle, tally.unsettled)),
    )


def checked_soups(seed: str, rule: str) -> SoupSeries:
    if not isinstance(seed, str):
        raise TypeError(f"a seed must be a string, not {quoted(seed)}")
    if seed.encode(errors="replace").decode() != seed:
        raise ArgumentError(f"the seed {quoted(seed)} is not valid Unicode text")
    parsed = parse_rule(rule)
    if parsed.grid:
        raise RuleError(f"soups run on the infinite plane: leave the grid out of {parsed}")
    return SoupSeries(seed, str(parsed))


def _batches(start: int, end: int, sizer: BatchSizer) -> Iterator[range]:
    """They shrink towards the end, so that all workers finish together."""
    while start < end:
        size = min(sizer.next_size(), max(10, (end - start) // 16), end - start)
        yield range(start, start + size)
        start += size


def _search_batch(soups: SoupSeries, indices: range) -> Tally:
    stabilizer, tally = SoupStabilizer(soups), Tally()
    for index in indices:
        tally.add(index, stabilizer.settle(index))
    tally.prune(partial(map, stabilizer.lifespan))
    return tally


def _lifespan(soups: SoupSeries, index: int) -> int:
    return SoupStabilizer(soups).lifespan(index)
