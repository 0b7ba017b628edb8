"""What the commands that search backwards share: the wait for an answer, and its report."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from sparselife.cli import console, options, summary
from sparselife.cli.console import UNFINISHED, CommandError
from sparselife.cli.output import PatternOutput
from sparselife.pattern import Pattern, dumps
from sparselife.solve.spacetime import TimeLimitError

TimeoutOption = Annotated[
    float | None,
    typer.Option("--timeout", metavar="SECONDS", help="Give up after this long, with status 1."),
]
OutputOption = Annotated[
    str | None, options.output_option("Save what is found. With -, only the pattern is printed.")
]


@contextmanager
def searching() -> Iterator[Callable[[int], None]]:
    """Give the function that shows progress. Running out of time is no fault of the input."""
    try:
        with console.progress_bar("dead ends", 0) as report:
            yield report
    except TimeLimitError as error:
        raise CommandError(str(error), UNFINISHED) from None


def report(
    found: Pattern | None, proof: str, asked: dict[str, Any], output: PatternOutput, as_json: bool
) -> None:
    """Write what was found, or else state the `proof`. JSON repeats what was `asked`."""
    if found is not None:
        output.write(found)
    if as_json:
        facts = None if found is None else summary.facts(found) | {"rle": dumps(found)}
        console.out(json.dumps({"found": found is not None, **asked, "pattern": facts}))
    elif found is None:
        say = console.note if output.is_standard else console.out
        say(f"none: {proof}")
    elif not output.is_standard:
        console.out(summary.with_picture(summary.rows(found), found))
