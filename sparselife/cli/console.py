"""Writes to standard output and standard error, and turns every failure into an exit status."""

import errno
import io
import logging
import os
import re
import shlex
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

import typer

from sparselife.errors import BudgetError, SparseLifeError, SparseLifeWarning
from sparselife.support.signals import SIGNALLED, STOP_SIGNALS, handling
from sparselife.support.text import brief, printable

UNFINISHED = 1
BAD_INPUT = 2

_SECONDS_BEFORE_BAR = 0.3
"""A shorter job is done before Rich would be imported."""


class CommandError(Exception):
    """Ends the command with a message and an exit status."""

    def __init__(self, message: str, status: int = BAD_INPUT) -> None:
        super().__init__(message)
        self.status = status


def out(text: str, end: str = "\n") -> None:
    """Write a result. It is flushed here, so that a closed pipe fails inside the command."""
    if sys.stdout is None:
        raise CommandError("could not write: standard output is closed", UNFINISHED)
    with writing():
        try:
            print(text, end=end, flush=True)
        except OSError as error:
            if os.name == "nt" and error.errno == errno.EINVAL:  # That is Windows's closed pipe.
                raise BrokenPipeError from error
            raise


def out_file(text: str) -> None:
    """Write a file's content. Unless a terminal shows it, that is UTF-8 whatever the code page."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    out(text, end="")


@contextmanager
def out_bytes() -> Iterator[BinaryIO]:
    """Give standard output for the content of a file that is no text, such as an image."""
    out("", end="")  # This fails if it is closed.
    yield sys.stdout.buffer
    out("", end="")


def note(text: str) -> None:
    """Write one line to standard error. It may quote a user's text."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(printable(text), file=sys.stderr, flush=True)


def note_warning(text: str) -> None:
    note(f"warning: {text}")


def command_line(words: list[str]) -> str:
    """Return a command with its words quoted for this system's shell."""
    if os.name == "nt":  # Both cmd.exe and PowerShell take double quotes.
        return " ".join(
            word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"' for word in words
        )
    return shlex.join(words)


def describe(error: BaseException) -> str:
    """Return the cause of an error in the words of the command line."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "the machine ran out of memory"
    if isinstance(error, BudgetError):
        return f"{error}; raise it with --max-memory"
    return str(error)


@contextmanager
def progress_bar(unit: str, start: int, end: int | None = None) -> Iterator[Callable[[int], None]]:
    """Give the function to call with the count reached, from `start` to `end` if that is known.

    The bar shows only on a terminal, and only for work that takes a while.
    """
    began = time.monotonic()
    show: Callable[[int], None] | None = None

    with ExitStack() as stack:

        def report(reached: int) -> None:
            nonlocal show
            is_over = end is not None and reached >= end
            if not show and not is_over and time.monotonic() - began > _SECONDS_BEFORE_BAR:
                show = stack.enter_context(_rich_bar(unit, start, end, began))
            if show:
                show(reached)

        yield report if sys.stderr and sys.stderr.isatty() else lambda _reached: None


@contextmanager
def _rich_bar(
    unit: str, start: int, end: int | None, began: float
) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = "{task.description}", BarColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    progress = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    try:
        with suppress(OSError):  # A closed terminal must not keep a run from being saved.
            progress.start()
        task = progress.add_task("", total=None if end is None else 1)
        progress.tasks[0].start_time = began

        def show(reached: int) -> None:
            if end is None:
                progress.update(task, description=f"{unit} {brief(reached)}")
            else:
                text = f"{unit} {brief(reached)} of {brief(end)}"
                share = (reached - start) / (end - start)
                progress.update(task, completed=share, description=text)

        yield show
    finally:
        with suppress(OSError):
            progress.stop()


@contextmanager
def writing() -> Iterator[None]:
    """Report a failure in this block as work that could not be finished, not as bad input."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, MemoryError, SparseLifeError) as error:
        raise CommandError(f"could not write: {describe(error)}", UNFINISHED) from error


def guarded(command: Callable[[], int | None]) -> int:
    """Run a command and return its exit status. What goes wrong is a line, not a traceback."""
    try:
        with (
            _standard_output(),
            reporting(note, note_warning),
            handling(_terminate, *set(STOP_SIGNALS) - {signal.SIGINT}),
        ):
            status = command() or 0
    except KeyboardInterrupt:
        status = SIGNALLED + signal.SIGINT
    except BrokenPipeError:
        status = UNFINISHED
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        path = context.command_path if context else "sparselife"
        status = _fail(f"{error.format_message()} (see {path} --help)", BAD_INPUT)
    except CommandError as error:
        status = _fail(str(error), error.status)
    except (BudgetError, MemoryError) as error:
        status = _fail(describe(error), UNFINISHED)
    except (SparseLifeError, OSError) as error:
        is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG)
        status = _fail(describe(error), UNFINISHED if is_full else BAD_INPUT)
    return status


def _terminate(number: int) -> None:
    # Unlike the default action, this unwinds the stack, so that temporary files are removed.
    raise SystemExit(SIGNALLED + number)


def _fail(message: str, status: int) -> int:
    note(f"error: {message}")
    return status


@contextmanager
def reporting(on_log: Callable[[str], None], on_warning: Callable[[str], None]) -> Iterator[None]:
    """Send the library's log and its warnings here, in place of where they went before."""

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            on_log(record.getMessage())

    logger = logging.getLogger("sparselife")
    logger.setLevel(logging.INFO)
    usual_handlers, logger.handlers = logger.handlers, [Handler()]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", SparseLifeWarning)
            warnings.showwarning = lambda message, *_, **__: on_warning(str(message))
            yield
    finally:
        logger.handlers = usual_handlers


@contextmanager
def _standard_output() -> Iterator[None]:
    stream = sys.stdout
    if not isinstance(stream, io.TextIOWrapper):
        yield
        return
    if isinstance(stream.buffer, io.FileIO):
        # Under PYTHONUNBUFFERED, the rest of a write that is cut short would be lost in silence.
        stream = io.TextIOWrapper(os.fdopen(stream.fileno(), "wb", closefd=False), stream.encoding)
        sys.stdout = stream
    stream.reconfigure(errors="backslashreplace")
    try:
        yield
    finally:
        try:
            stream.flush()
        except OSError:  # Python flushes once more at exit, and would print a second error.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
