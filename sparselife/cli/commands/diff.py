"""`sparselife diff`: compare two boards or patterns."""

import json
from typing import Annotated

import typer

import sparselife
from sparselife.cli import console, options

_DIFFERENT = 1


def diff(
    first: Annotated[str, options.source_argument("A", "A board or a pattern, in any notation.")],
    second: Annotated[str, options.source_argument("B", "The one to compare it with.")],
    limit: Annotated[int, options.count_option("--limit", help="List at most so many cells.")] = 10,
    ignore_position: Annotated[
        bool,
        typer.Option("--ignore-position", help="Compare shapes, without their place and margins."),
    ] = False,
    ignore_rule: Annotated[
        bool, typer.Option("--ignore-rule", help="Don't compare rules. A table counts as Life.")
    ] = False,
    rule: options.RuleOption = None,
    alive: options.AliveOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Compare two boards or patterns. The exit status is 0 if they are the same, and 1 if not."""
    options.check_one_use_of_standard_input(first, second)
    one, other = (options.read_pattern(each, rule, alive) for each in (first, second))
    found = sparselife.diff(
        one, other, limit=limit, ignore_position=ignore_position, ignore_rule=ignore_rule
    )
    if as_json:
        cells = [{"x": x, "y": y, "states": states} for (x, y), states in found.cells.items()]
        console.out(json.dumps({"same": not found} | vars(found) | {"cells": cells}))
    else:
        console.out(str(found))
    raise typer.Exit(_DIFFERENT if found else 0)
