"""`census`: what each of a user's own patterns leaves, at the speed of the soup search."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from itertools import groupby, islice
from operator import attrgetter, length_hint

from sparselife.errors import RuleError, quoted
from sparselife.pattern import Pattern, to_data
from sparselife.pattern_data import PatternData, two_state_cells
from sparselife.search import work
from sparselife.search.batches import BatchSizer, run_in_order
from sparselife.search.work import Census

LARGEST_BATCH = 512
_FIRST_FEW = 32


def census(
    patterns: Iterable[Pattern], *, executor: Executor | None = None
) -> Iterator[Census | None]:
    """Yield each pattern's final objects by apgcode, or None if it does not settle.

    The patterns are taken in batches as the results are asked for, so there may be no end to them.
    """
    if isinstance(patterns, Pattern):
        raise TypeError("census takes an iterable of patterns: put a single one in a list")
    return _censuses(iter(patterns), length_hint(patterns), executor)


def _censuses(
    patterns: Iterator[Pattern], expected: int, executor: Executor | None
) -> Iterator[Census | None]:
    sizer = BatchSizer(LARGEST_BATCH)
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
            taken, is_fast = 0, False
            while batch := [data.cells for data in islice(group, sizer.next_size())]:
                taken += len(batch)
                if not is_fast:
                    # The rule may change again soon, so the expected number counts only later.
                    is_fast = work.prepare(rule, max(taken, expected * (taken >= _FIRST_FEW)))
                yield partial(work.take_censuses, batch, rule, is_fast)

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
    two_state_cells(data, "census")
    if data.rule.grid:
        raise RuleError(
            f"a census is taken on the infinite plane: leave the grid out of {data.rule}"
        )
    return data
