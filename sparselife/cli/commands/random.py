"""`sparselife random`: make a random soup."""

import re
from typing import Annotated

import typer

from sparselife.board import random_soup
from sparselife.cli import options
from sparselife.cli.console import CommandError
from sparselife.cli.output import PatternOutput
from sparselife.errors import quoted
from sparselife.support.text import parse_count


def random(
    size: Annotated[
        str, typer.Argument(metavar="WxH", show_default=False, help="In cells: 80x60, or 80.")
    ],
    density: Annotated[
        float, typer.Option("--density", metavar="P", help="The share of live cells, from 0 to 1.")
    ] = 0.5,
    seed: Annotated[
        str | None,
        typer.Option(
            "--seed", metavar="TEXT", help="The same seed gives the same cells. By default, random."
        ),
    ] = None,
    rule: options.RuleOption = None,
    output_name: Annotated[str, options.output_option("Save it. By default it is printed.")] = "-",
    format: options.FormatOption = None,
) -> None:
    """Make a rectangle of random cells."""
    output = PatternOutput(output_name, format)
    rule = "B3/S23" if rule is None else rule
    output.write(random_soup(*_parse_size(size), density=density, seed=seed, rule=rule))


def _parse_size(text: str) -> tuple[int, int]:
    sides = re.split("[xX×]", text)
    if len(sides) > 2 or not all(side.strip()[:1].isdecimal() for side in sides):
        raise CommandError(f"a size is cells across and down, like 80x60 or 80, not {quoted(text)}")
    return parse_count(sides[0]), parse_count(sides[-1])
