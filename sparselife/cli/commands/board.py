"""`sparselife board`: step a fixed board."""

from typing import Annotated

import typer

from sparselife import formats
from sparselife.board import next_board
from sparselife.cli import console, options
from sparselife.cli.console import CommandError
from sparselife.errors import quoted
from sparselife.formats import boards

_TO_STATES = bytes.maketrans(b"01", b"\0\1")
_TO_DIGITS = bytes.maketrans(b"\0\1", b"01")


def board(
    source: Annotated[
        str,
        typer.Argument(
            metavar="BOARD",
            show_default=False,
            help="Rows of 0 and 1: a JSON literal, a JSON or CSV file, or - for standard input.",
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
    start = _read_board(source)
    rows = [row.encode().translate(_TO_STATES) for row in start.rows]
    after = next_board(
        rows, generations, edges=edges, rule="B3/S23" if rule is None else rule, engine=engine
    )
    digits = [bytes(row).translate(_TO_DIGITS).decode() for row in after]
    console.out(boards.write(start._replace(rows=digits)), end="")


def _read_board(source: str) -> boards.Board:
    if given := options.read_input(source):
        return formats.loads_board(*given)
    if options.is_folder(source):
        raise CommandError(f"{source} is a folder, not a board")
    if boards.LITERAL_START.match(source) or "\n" in source:
        return formats.loads_board(source)
    raise CommandError(f"no such file: {quoted(source, 200)}; a literal looks like [[0,1],[1,1]]")
