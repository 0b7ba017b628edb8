"""`sparselife random`: make a random soup."""

from typing import Annotated

import typer

from sparselife.board import random_soup
from sparselife.cli import options
from sparselife.cli.output import PatternOutput


def random(
    size: Annotated[
        str, typer.Argument(metavar="WxH", show_default=False, help="In cells: 80x60, or 80.")
    ],
    density: Annotated[
        float, typer.Option("--density", metavar="P", help="The share of live cells, from 0 to 1.")
    ] = 0.5,
    seed: options.SeedOption = None,
    rule: options.RuleOption = None,
    output_name: Annotated[str, options.output_option("Save it. By default it is printed.")] = "-",
    format: options.FormatOption = None,
) -> None:
    """Make a rectangle of random cells."""
    output = PatternOutput(output_name, format)
    rule = "B3/S23" if rule is None else rule
    output.write(random_soup(*options.parse_sides(size), density=density, seed=seed, rule=rule))
