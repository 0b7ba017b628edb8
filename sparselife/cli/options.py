"""Arguments and options that several commands share, and how their values are read."""

import errno
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Annotated, Any, TypeVar

import typer

from sparselife import catalog, formats
from sparselife.cli.console import CommandError
from sparselife.engines import ENGINE_NAMES
from sparselife.errors import quoted
from sparselife.pattern import Pattern, dumps, from_data
from sparselife.rules.states import parse_any_rule
from sparselife.support.text import (
    parse_count,
    parse_size,
)

_T = TypeVar("_T")

_LONGEST_NAME = 200
# An apgcode or a board may be too long for a file name, or on Windows have the wrong characters.
_NO_SUCH_FILE = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL)


def parse_positive_count(value: str | int) -> int:
    if count := parse_count(value):
        return count
    raise ValueError("it must be 1 or more")


def as_parser(parse: Callable[[str], int]) -> Callable[[str], int]:
    """Wrap a parser for Typer, which would replace the message of a ValueError with its own."""

    def parser(text: str) -> int:
        try:
            return parse(text)
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None

    return parser


def count_option(*names: str, help: str, positive: bool = False) -> Any:
    parser = as_parser(parse_positive_count if positive else parse_count)
    return typer.Option(*names, parser=parser, metavar="N", help=help)


PatternArgument = Annotated[
    str,
    typer.Argument(
        metavar="PATTERN",
        show_default=False,
        help="A file, - for standard input, a bundled name, an apgcode, or RLE text.",
    ),
]
RuleOption = Annotated[
    str | None,
    typer.Option("--rule", metavar="RULE", help="Use this rule, such as B36/S23, instead."),
]
AliveOption = Annotated[
    str | None,
    typer.Option("--alive", metavar="MARK", help="The mark of a live cell, if a grid is unclear."),
]
KeepStatesOption = Annotated[
    bool, typer.Option("--keep-states", help="Keep the trails and marks of a History file.")
]
EngineOption = Annotated[
    str, typer.Option("--engine", metavar="NAME", help=f"One of {', '.join(ENGINE_NAMES)}.")
]
FormatOption = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="NAME",
        help=f"One of {', '.join(formats.FORMAT_NAMES)}. By default the extension decides.",
    ),
]
MaxMemoryOption = Annotated[
    int | None,
    typer.Option(
        "--max-memory",
        parser=as_parser(parse_size),
        metavar="SIZE",
        help="The engine's memory budget, such as 2G. By default, half of what is there.",
    ),
]
ThreadsOption = Annotated[
    int | None,
    count_option("--threads", positive=True, help="Use at most this many. By default, all cores."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def read_pattern(
    source: str, rule: str | None = None, alive: str | None = None, keep_states: bool = False
) -> Pattern:
    """Return what a PATTERN argument stands for. An existing file wins over a name or a text."""
    override = None if rule is None else parse_any_rule(rule)
    if data := read_source(
        source, partial(formats.read, rule=override, alive=alive, keep_states=keep_states)
    ):
        return from_data(data)
    if formats.is_pattern_text(source):
        return from_data(formats.loads(source, rule=override, alive=alive, keep_states=keep_states))
    if len(source) <= _LONGEST_NAME and (bundled := catalog.find(source)):
        # Read as a file with no position, it is centred on a grid where it would lose cells.
        return from_data(formats.loads(dumps(bundled), rule=override)) if override else bundled
    if is_folder(source):
        raise CommandError(f"{source} is a folder, not a pattern file")
    hint = catalog.suggestion(Path(source[:_LONGEST_NAME]).stem)
    hint = hint or "; `sparselife patterns` lists the names"
    raise CommandError(f"no such file or bundled pattern: {quoted(source, _LONGEST_NAME)}{hint}")


def read_source(source: str, read: Callable[[IO[bytes], str], _T]) -> _T | None:
    """Call `read` with an open file or standard input, and its name. None means no such file."""
    if source == "-":
        if sys.stdin is None:
            raise CommandError("standard input is closed")
        return read(sys.stdin.buffer, "standard input")
    if not source or is_folder(source):
        return None
    try:
        with Path(source).open("rb") as stream:
            return read(stream, source)
    except OSError as error:
        if error.errno in _NO_SUCH_FILE:
            return None
        raise


def is_folder(source: str) -> bool:
    return os.path.isdir(source)  # noqa: PTH112 (Path.is_dir raises on a very long name)
