"""Arguments and options that several commands share, and how their values are read."""

import errno
import os
import re
import stat
import sys
from collections.abc import Callable
from functools import partial
from glob import glob
from pathlib import Path
from typing import IO, Annotated, Any, TypeVar

import typer

from sparselife import catalog, formats
from sparselife.cli.console import CommandError
from sparselife.engines import ENGINE_NAMES
from sparselife.errors import quoted
from sparselife.pattern import Pattern, dumps, from_data, loads
from sparselife.support.text import nearest_spelling, parse_count, parse_size

Content = TypeVar("Content")

ADVANCED = "Advanced options"
"""The help panel for the options that few need."""

_LONGEST_NAME = 200
# An apgcode or a board may be too long for a file name, or on Windows have the wrong characters.
_NO_SUCH_FILE = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL)


def parse_sides(
    text: str, form: str = "cells across and down, like 80x60 or 80"
) -> tuple[int, int]:
    sides = re.split("[xX×]", text)
    if len(sides) > 2 or not all(side.strip()[:1].isdecimal() for side in sides):
        raise CommandError(f"a size is {form}, not {quoted(text)}")
    return parse_count(sides[0]), parse_count(sides[-1])


def parse_integers(text: str, count: int, option: str, form: str) -> list[int]:
    """Read so many counts that may have signs, with commas between them."""
    parts = [part.strip() for part in text.strip("() ").split(",")]
    if len(parts) != count:
        raise CommandError(f"{option} takes {form}, not {quoted(text)}")
    try:
        return [
            -parse_count(part[1:]) if part[:1] == "-" else parse_count(part.removeprefix("+"))
            for part in parts
        ]
    except ValueError as error:
        raise CommandError(f"{option}: {error}") from None


def _as_parser(parse: Callable[[str], int], *, positive: bool = False) -> Callable[[str], int]:
    """Wrap a parser for Typer, which would replace the message of a ValueError with its own."""

    def parser(text: str) -> int:
        try:
            number = parse(text)
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None
        if positive and not number:
            raise typer.BadParameter("it must be 1 or more")
        return number

    return parser


def count_option(*names: str, help: str, positive: bool = False, panel: str | None = None) -> Any:
    parser = _as_parser(parse_count, positive=positive)
    return typer.Option(*names, parser=parser, metavar="N", help=help, rich_help_panel=panel)


def generations_option(help: str) -> Any:
    return count_option("-g", "--generations", help=help)


def advanced_option(name: str, **settings: Any) -> Any:
    return typer.Option(name, rich_help_panel=ADVANCED, **settings)


def output_option(help: str) -> Any:
    return typer.Option("-o", "--output", metavar="FILE", show_default=False, help=help)


def source_argument(metavar: str, help: str) -> Any:
    """Declare an argument that may name a file. A wildcard in it must stand for just one."""
    return typer.Argument(metavar=metavar, show_default=False, callback=_one_source, help=help)


def _one_source(source: str | None) -> str | None:
    if source is None:
        return None
    first, *others = _expanded([source])
    if others:
        raise typer.BadParameter(f"{source} stands for {1 + len(others):,} files: name one")
    return first


def _expanded(sources: list[str]) -> list[str]:
    """Put the files that a wildcard matches in its place, since Windows's shells don't.

    Typer would expand every argument, although counts and rules hold stars too.
    """
    names = []
    for source in sources:
        has_wildcard = ("*" in source or "?" in source) and not os.path.lexists(source)
        # Brackets belong to a literal, and are no wildcards on Windows.
        matches = glob(source.replace("[", "[[]")) if has_wildcard else []  # noqa: PTH207
        names += sorted(matches) or [source]
    return names


PatternArgument = Annotated[
    str,
    source_argument(
        "PATTERN", "A file, - for standard input, a bundled name, an apgcode, or RLE text."
    ),
]
PatternsArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="PATTERN...",
        show_default=False,
        callback=_expanded,
        help="Files, - for standard input, bundled names, apgcodes, or RLE text.",
    ),
]
RuleOption = Annotated[
    str | None,
    typer.Option("--rule", metavar="RULE", help="Another rule, such as B36/S23 or a .rule file."),
]
AliveOption = Annotated[
    str | None,
    advanced_option(
        "--alive", metavar="MARK", help="The mark of a live cell, if a grid is unclear."
    ),
]
EngineOption = Annotated[
    str, advanced_option("--engine", metavar="NAME", help=f"One of {', '.join(ENGINE_NAMES)}.")
]
FormatOption = Annotated[
    str | None,
    advanced_option(
        "--format",
        metavar="NAME",
        help=f"One of {', '.join(formats.FORMAT_NAMES)}. By default the extension decides.",
    ),
]
MaxMemoryOption = Annotated[
    int | None,
    advanced_option(
        "--max-memory",
        parser=_as_parser(parse_size),
        metavar="SIZE",
        help="The engine's memory budget, such as 2G. By default, half of what is there.",
    ),
]
ThreadsOption = Annotated[
    int | None,
    count_option(
        "--threads",
        positive=True,
        help="Use at most this many. By default, all cores.",
        panel=ADVANCED,
    ),
]
CheckpointOption = Annotated[
    Path | None,
    advanced_option("--checkpoint", metavar="FILE", help="Keep progress here, and resume it."),
]
EveryOption = Annotated[
    int | None,
    count_option("--every", positive=True, help="Print the start and every Nth generation."),
]
SeedOption = Annotated[
    str | None,
    typer.Option(
        "--seed", metavar="TEXT", help="The same seed gives the same cells. By default, random."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the facts as JSON.")]


def check_one_use_of_standard_output(
    output: str | None, as_json: bool, every: int | None = None
) -> None:
    if output == "-" and (as_json or every):
        rival = "--json" if as_json else "--every"
        raise CommandError(f"-o - and {rival} both want standard output: give -o a file")


def check_one_use_of_standard_input(*sources: str | None) -> None:
    if sources.count("-") > 1:
        raise CommandError("only one pattern can come from standard input")


def read_pattern(source: str, rule: str | None = None, alive: str | None = None) -> Pattern:
    """Return what a PATTERN argument stands for. An existing file wins over a name or a text."""
    if data := read_source(source, partial(formats.read, rule=rule, alive=alive)):
        return from_data(data)
    if len(source) <= _LONGEST_NAME and (bundled := catalog.find(source)):
        # Read as a file with no position, it is centred on the rule's grid.
        return bundled if rule is None else loads(dumps(bundled), rule=rule)
    if is_folder(source):
        raise CommandError(f"{source} is a folder, not a pattern file")
    hint = similar_file(source) or catalog.suggestion(Path(source[:_LONGEST_NAME]).stem)
    hint = hint or "; `sparselife patterns` lists the names"
    raise CommandError(f"no such file or bundled pattern: {quoted(source, _LONGEST_NAME)}{hint}")


def similar_file(source: str) -> str:
    """Return the end of a sentence that offers a file whose name is nearly this one, if any is."""
    path = Path(source[:_LONGEST_NAME])
    try:
        return nearest_spelling(path.name, (file.name for file in path.parent.iterdir()))
    except (OSError, ValueError):  # There is no such folder, or the text is no path.
        return ""


def read_source(
    source: str, read: Callable[[str | IO[bytes], str | None], Content]
) -> Content | None:
    """Read standard input, a file or the argument's own text. Return None if it is none of them."""
    if source == "-":
        if sys.stdin is None:
            raise CommandError("standard input is closed")
        return read(sys.stdin.buffer, "standard input")
    if _is_file(source):
        with Path(source).open("rb") as stream:
            return read(stream, source)
    return read(source, None) if formats.is_pattern_text(source) else None


def _is_file(source: str) -> bool:
    """Say whether an argument names something to read, which may be a pipe or a device."""
    try:
        return bool(source) and not stat.S_ISDIR(Path(source).stat().st_mode)
    except OSError as error:
        if error.errno in _NO_SUCH_FILE:
            return False
        raise


def is_folder(source: str) -> bool:
    return os.path.isdir(source)  # noqa: PTH112 (Path.is_dir raises on a very long name)
