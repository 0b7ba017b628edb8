"""`sparselife board`: step a fixed board."""

from pathlib import Path
from typing import Annotated

import typer

from sparselife import formats
from sparselife.board import next_board
from sparselife.cli import console, options
from sparselife.cli.console import CommandError
from sparselife.errors import quoted
from sparselife.formats import boards
from sparselife.support import files

_TO_STATES = bytes.maketrans(b"01", b"\0\1")
_TO_DIGITS = bytes.maketrans(b"\0\1", b"01")


def board(
    source: Annotated[
        str,
        typer.Argument(
            metavar="BOARD",
            show_default=False,
            help="A literal such as [[0,1],[1,1]], a file with a grid, a sheet, an array or an "
            "image, or - for standard input.",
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
    alive: options.AliveOption = None,
    output: Annotated[
        str,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            show_default=False,
            help="Write the answer here. An extension such as .csv or .rle chooses the notation.",
        ),
    ] = "-",
) -> None:
    """Step a fixed board, and answer in the notation that it came in."""
    path = None if output == "-" else Path(output)
    if path:
        files.check_writable(path)
    start, own_rule, *_ = _read_board(source, alive)
    rows = [row.encode().translate(_TO_STATES) for row in start.rows]
    after = next_board(
        rows,
        generations,
        edges=edges,
        rule=str(own_rule or "B3/S23") if rule is None else rule,
        engine=engine,
    )
    digits = [bytes(row).translate(_TO_DIGITS).decode() for row in after]
    answer = start._replace(rows=digits)
    with console.writing():
        if path:
            formats.save_board(answer, path)
        else:
            console.out_file("".join(boards.write(answer)))


def _read_board(source: str, alive: str | None) -> formats.BoardFile:
    if source == "-":
        stream = options.standard_input()
        return formats.read_board(stream, options.STANDARD_INPUT, alive=alive)
    if options.is_file(source):
        with Path(source).open("rb") as stream:
            return formats.read_board(stream, source, alive=alive)
    if options.is_folder(source):
        raise CommandError(f"{source} is a folder, not a board")
    if formats.is_pattern_text(source):
        return formats.loads_board(source, alive=alive)
    raise CommandError(f"no such file: {quoted(source, 200)}; a literal looks like [[0,1],[1,1]]")
