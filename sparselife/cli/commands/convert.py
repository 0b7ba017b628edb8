"""`sparselife convert`: write a pattern in another format."""

from pathlib import Path
from typing import Annotated

import typer

from sparselife import formats
from sparselife.cli import console, options
from sparselife.pattern import to_data
from sparselife.support import files


def convert(
    source: options.PatternArgument,
    output: Annotated[
        str,
        typer.Argument(
            metavar="OUT",
            show_default=False,
            help=f"A {formats.listed_extensions()} file, with .gz to compress; "
            "- for standard output.",
        ),
    ],
    format: options.FormatOption = None,
    rule: options.RuleOption = None,
    alive: options.AliveOption = None,
    keep_states: options.KeepStatesOption = False,
) -> None:
    """Write a pattern in another format."""
    path = None if output == "-" else Path(output)
    format = formats.format_for(path, format)
    if path:
        files.check_writable(path)
    pattern = options.read_pattern(source, rule, alive, keep_states)
    with console.writing():
        if path:
            pattern.save(path, format=format)
        else:
            for piece in formats.encoded(to_data(pattern), format):
                console.out_file(piece.decode())
