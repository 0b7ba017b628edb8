"""A progress bar on standard error, only on a terminal and only for work that takes a while."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from sparselife.support.numbers import brief

_DELAY = 0.3  # seconds; a shorter job is done before Rich would be imported


@contextmanager
def progress_bar(unit: str, start: int, end: int) -> Iterator[Callable[[int], None]]:
    """Gives the function to call with the count reached, from `start` to `end`."""
    began = time.monotonic()
    show: Callable[[int], None] | None = None

    with ExitStack() as stack:

        def report(reached: int) -> None:
            nonlocal show
            if not show and reached < end and time.monotonic() - began > _DELAY:
                show = stack.enter_context(_rich_bar(unit, start, end, began))
            if show:
                show(reached)

        yield report if sys.stderr and sys.stderr.isatty() else lambda _reached: None


@contextmanager
def _rich_bar(unit: str, start: int, end: int, began: float) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = "{task.description}", BarColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as progress:
        task = progress.add_task("", total=1)
        progress.tasks[0].start_time = began

        def show(reached: int) -> None:
            text = f"{unit} {brief(reached)} of {brief(end)}"
            progress.update(task, completed=(reached - start) / (end - start), description=text)

        yield show
