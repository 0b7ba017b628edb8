"""`sparselife board`: step a fixed board."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from sparselife.board import next_board
from sparselife.cli import console, options
from sparselife.errors import FormatError


def board(
    source: Annotated[
        str,
        typer.Argument(
            metavar="BOARD",
            show_default=False,
            help="A matrix of 0 and 1: a JSON literal, a file, or - for standard input.",
        ),
    ],
    generations: Annotated[
        int, options.count_option("-g", "--generations", help="How far to advance.")
    ] = 1,
    edges: Annotated[
        str,
        typer.Option(
            "--edges",
            metavar="dead|wrap|open",
            help="Beyond the edges: dead cells, the opposite edge, or the infinite plane.",
        ),
    ] = "dead",
    rule: options.RuleOption = None,
    engine: options.EngineOption = "auto",
) -> None:
    """Step a fixed board, and answer in the notation that it came in."""
    if source.lstrip().startswith("["):
        text = source
    else:
        text = sys.stdin.read() if source == "-" else Path(source).read_text()
    try:
        rows = json.loads(text)
    except json.JSONDecodeError as error:
        raise FormatError(error.msg, line=error.lineno, column=error.colno) from None
    after = next_board(rows, generations, edges=edges, rule=rule or "B3/S23", engine=engine)
    console.out(json.dumps(after, separators=(",", ":")))
