"""Arguments and options that several commands share, and how their values are read."""

import errno
import os
import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from sparselife import catalog, formats, limits
from sparselife.cli.console import CommandError
from sparselife.engines import ENGINE_NAMES
from sparselife.errors import LimitError, quoted
from sparselife.formats import apgcode
from sparselife.pattern import Pattern, from_document
from sparselife.rules import parse_rule

_DECIMAL = re.compile(r"\d+(?:_\d+)*|[1-9]\d{0,2}(?:,\d{3})+", re.ASCII)
_SCIENTIFIC = re.compile(r"(\d+)(?:\.(\d+))?e\+?(\d+)", re.ASCII | re.IGNORECASE)
_POWER = re.compile(r"(\d+)(?:\^|\*\*)(\d+)", re.ASCII)
_SIZE = re.compile(r"(\d{1,20})(?:\.(\d{1,20}))? ?([KMGT]?)(?:I?B)?", re.ASCII | re.IGNORECASE)

_LONGEST_NAME = 200
# An apgcode or a board may be too long for a file name, or on Windows have the wrong characters.
_NO_SUCH_FILE = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL)


def parse_count(value: str | int) -> int:
    """1000000, 1_000_000, 1,000,000, 1e6 or 2^40, all exactly."""
    text = str(value).strip()
    try:
        if _DECIMAL.fullmatch(text):
            return limits.parse_integer(re.sub("[_,]", "", text), quoted(text))
        if match := _POWER.fullmatch(text):
            base, exponent = (limits.parse_integer(part, quoted(text)) for part in match.groups())
            return _scaled_power(1, base, exponent, text)
        if match := _SCIENTIFIC.fullmatch(text):
            decimals = (match[2] or "").rstrip("0")
            exponent = limits.parse_integer(match[3], quoted(text)) - len(decimals)
            if exponent >= 0:
                digits = limits.parse_integer(match[1] + decimals, quoted(text))
                return _scaled_power(digits, 10, exponent, text)
    except LimitError as error:
        raise typer.BadParameter(str(error)) from None
    if re.match(r"-\d", text):
        raise typer.BadParameter(f"{quoted(text)} is negative; a count is 0 or more")
    raise typer.BadParameter(f"{quoted(text)} is not a whole number like 1000, 1e6 or 2^40")


def parse_positive_count(value: str | int) -> int:
    if count := parse_count(value):
        return count
    raise typer.BadParameter("it must be 1 or more")


def _scaled_power(factor: int, base: int, exponent: int, text: str) -> int:
    if base > 1 and exponent > limits.MAX_INTEGER_BITS:
        raise limits.too_large(quoted(text))
    return limits.integer(factor * base**exponent, quoted(text))


def parse_size(text: str) -> int:
    """Bytes, with K, M, G or T for powers of 1024."""
    if match := _SIZE.fullmatch(text.strip()):
        whole, decimals, unit = match.groups(default="")
        scale = 1024 ** ["", "K", "M", "G", "T"].index(unit.upper())
        if size := int(whole + decimals) * scale // 10 ** len(decimals):
            return int(size)
    raise typer.BadParameter(f"{quoted(text)} is not a size like 512M or 2G")


def count_option(*names: str, help: str, positive: bool = False) -> Any:
    parser = parse_positive_count if positive else parse_count
    return typer.Option(*names, parser=parser, metavar="N", help=help)


PatternArgument = Annotated[
    str,
    typer.Argument(
        metavar="PATTERN",
        show_default=False,
        help="A file, - for standard input, a bundled name, or an apgcode.",
    ),
]
RuleOption = Annotated[
    str | None,
    typer.Option("--rule", metavar="RULE", help="Use this rule, such as B36/S23, instead."),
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
        parser=parse_size,
        metavar="SIZE",
        help="The engine's memory budget, such as 2G. By default, half of what is there.",
    ),
]
ThreadsOption = Annotated[
    int | None,
    count_option("--threads", positive=True, help="Use at most this many. By default, all cores."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def read_pattern(source: str, rule: str | None = None) -> Pattern:
    """What a PATTERN argument stands for. An existing file wins over a name."""
    override = None if rule is None else parse_rule(rule)
    if given := read_input(source):
        return from_document(formats.loads(*given, rule=override))
    if apgcode.matches(source):
        return from_document(formats.loads(source, rule=override))
    if len(source) <= _LONGEST_NAME and (bundled := catalog.find(source)):
        return bundled if rule is None else bundled.replace(rule=rule)
    if is_folder(source):
        raise CommandError(f"{source} is a folder, not a pattern file")
    hint = catalog.suggestion(Path(source[:_LONGEST_NAME]).stem)
    hint = hint or "; `sparselife patterns` lists the names"
    raise CommandError(f"no such file or bundled pattern: {quoted(source, _LONGEST_NAME)}{hint}")


def read_input(source: str) -> tuple[bytes, str] | None:
    """The content and the name of a file or of standard input; None if there is no such file."""
    if source == "-":
        if sys.stdin is None:
            raise CommandError("standard input is closed")
        return formats.read_bytes(sys.stdin.buffer, "standard input"), "standard input"
    if not source or is_folder(source):
        return None
    try:
        with Path(source).open("rb") as stream:
            return formats.read_bytes(stream, source), source
    except OSError as error:
        if error.errno in _NO_SUCH_FILE:
            return None
        raise


def is_folder(source: str) -> bool:
    return os.path.isdir(source)  # noqa: PTH112 (Path.is_dir raises on a very long name)
