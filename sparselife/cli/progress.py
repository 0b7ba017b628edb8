"""A progress bar on standard error, only on a terminal and only for work that takes a while."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from sparselife.support.text import brief

_DELAY = 0.3
"""A job that takes fewer seconds than this is done before Rich would be imported."""


@contextmanager
def progress_bar(unit: str, start: int, end: int) -> Iterator[Callable[[int], None]]:
    """Give the function to call with the count reached, from `start` to `end`."""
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
    console = Console(stderr=True)
    progress = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    try:
        with suppress(OSError):  # A closed terminal must not keep a run from being saved.
            progress.start()
        task = progress.add_task("", total=1)
        progress.tasks[0].start_time = began

        def show(reached: int) -> None:
            text = f"{unit} {brief(reached)} of {brief(end)}"
            progress.update(task, completed=(reached - start) / (end - start), description=text)

        yield show
    finally:
        with suppress(OSError):
            progress.stop()
