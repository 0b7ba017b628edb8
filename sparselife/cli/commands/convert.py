"""`sparselife convert`: write a pattern in another format."""

from typing import Annotated

import typer

from sparselife import formats
from sparselife.cli import options
from sparselife.cli.console import CommandError
from sparselife.cli.output import PatternOutput


def convert(
    source: options.PatternArgument,
    target: Annotated[
        str | None,
        typer.Argument(metavar="[OUT]", show_default=False, help="The same as -o OUT."),
    ] = None,
    output_name: Annotated[
        str | None,
        options.output_option(
            f"A {formats.listed_extensions()} file, with .gz to compress; - for standard output."
        ),
    ] = None,
    format: options.FormatOption = None,
    rule: options.RuleOption = None,
    alive: options.AliveOption = None,
) -> None:
    """Write a pattern in another format."""
    if (target is None) == (output_name is None):
        raise CommandError("convert takes one output: -o FILE, or -o - for standard output")
    output = PatternOutput(output_name if target is None else target, format)
    output.write(output.read_input(source, rule, alive))
