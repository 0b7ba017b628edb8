"""`sparselife random`: make a random soup."""

import re
from pathlib import Path
from typing import Annotated

import typer

from sparselife import formats
from sparselife.board import random_soup
from sparselife.cli import console, options
from sparselife.cli.console import CommandError
from sparselife.errors import quoted
from sparselife.pattern import dumps
from sparselife.support import files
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
    output: Annotated[
        str, typer.Option("-o", "--output", metavar="FILE", help="Save it; - prints it as RLE.")
    ] = "-",
) -> None:
    """Make a rectangle of random cells."""
    path = None if output == "-" else Path(output)
    formats.format_for(path, None)
    if path:
        files.check_writable(path)
    rule = "B3/S23" if rule is None else rule
    soup = random_soup(*_parse_size(size), density=density, seed=seed, rule=rule)
    with console.writing():
        if path:
            soup.save(path)
        else:
            console.out_file(dumps(soup))


def _parse_size(text: str) -> tuple[int, int]:
    sides = re.split("[xX×]", text)
    if len(sides) > 2 or not all(side.strip()[:1].isdecimal() for side in sides):
        raise CommandError(f"a size is cells across and down, like 80x60 or 80, not {quoted(text)}")
    return parse_count(sides[0]), parse_count(sides[-1])
