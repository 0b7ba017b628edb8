"""`sparselife board`: step a fixed board."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from sparselife import formats, limits
from sparselife.board import from_board, to_board
from sparselife.board.adapter import check_engine, rule_on_board
from sparselife.cli import console, options
from sparselife.cli.console import CommandError
from sparselife.cli.output import Output
from sparselife.errors import quoted
from sparselife.formats import BoardFile
from sparselife.formats.metadata import OPEN_EDGES
from sparselife.long_runs import without_mark
from sparselife.pattern import Pattern, to_data
from sparselife.pattern_data import PatternData
from sparselife.rules import LIFE

_TO_STATES = bytes.maketrans(b"01", b"\0\1")


def board(
    source: Annotated[
        str,
        options.source_argument(
            "BOARD",
            "A literal such as [[0,1],[1,1]], a file with a grid, a sheet, an array or an image, "
            "or - for standard input.",
        ),
    ],
    generations: Annotated[
        int | None,
        options.count_option("-g", "--generations", help="How far to advance. By default, 1."),
    ] = None,
    every: options.EveryOption = None,
    edges: Annotated[
        str | None,
        typer.Option(
            "--edges",
            metavar="dead|wrap|open",
            help="Beyond the edges: dead cells, the opposite edge, or the infinite plane. "
            "By default, what the file says, or else dead.",
        ),
    ] = None,
    rule: options.RuleOption = None,
    engine: options.EngineOption = "auto",
    alive: options.AliveOption = None,
    output_name: Annotated[
        str | None,
        options.output_option("Save the answer. An extension such as .csv chooses the notation."),
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Step a fixed board, and answer in the notation that it came in."""
    options.check_one_use_of_standard_output(output_name, every, as_json)
    output = Output(output_name)
    reading = {"alive": alive, "has_rule": rule is not None, "has_edges": edges is not None}
    file = _read(source, reading)
    start = _as_pattern(file, rule, edges)
    check_engine(engine, "open" if OPEN_EDGES in start.comments else "dead")
    if (
        output.path
        and output.is_file_of(source)
        and (lost := _lost(file, start, output.path, reading))
    ):
        output.refuse_to_lose(lost)

    count = (every or 1) if generations is None else generations
    last = limits.checked_integer(start.generation + count, "the generation")
    if every:
        for answer in _frames(start, last, every, engine):
            console.out_file(_as_json(answer) if as_json else _as_frame(answer, file))
    else:
        with console.progress_bar("generation", start.generation, last) as report:
            answer = start.advance(count, engine=engine, on_progress=report)
        if as_json:
            console.out_file(_as_json(answer))
    if output.path:
        with console.writing():
            _save(answer, file, output.path)
    elif not (every or as_json):
        notation, with_facts = file.board.notation, _states_facts(file)
        console.out_file(formats.dumps_board(_in_view(answer), notation, with_facts=with_facts))


def _read(source: str, reading: dict[str, Any]) -> BoardFile:
    if source == "-":
        return formats.read_board(options.standard_input(), options.STANDARD_INPUT, **reading)
    if options.is_file(source):
        with Path(source).open("rb") as stream:
            return formats.read_board(stream, source, **reading)
    if options.is_folder(source):
        raise CommandError(f"{source} is a folder, not a board")
    if formats.is_pattern_text(source):
        return formats.loads_board(source, **reading)
    raise CommandError(f"no such file: {quoted(source, 200)}; a literal looks like [[0,1],[1,1]]")


def _as_pattern(file: BoardFile, rule: str | None, edges: str | None) -> Pattern:
    """Put the board on the grid that its edges make. The options go before what the file says."""
    _, _, width, height = file.board.box
    stated = file.rule or LIFE
    rule = stated.name if rule is None else rule
    if edges is None and stated.grid:
        if not stated.grid.is_finite:
            raise CommandError(f"a board can't fill the endless grid of {stated}: give --edges")
        on_board = rule_on_board(rule, "dead", width, height).on(stated.grid)
    else:
        usual = "open" if OPEN_EDGES in file.comments else "dead"
        on_board = rule_on_board(rule, usual if edges is None else edges, width, height)
    comments = _own_comments(file) + [OPEN_EDGES] * (not on_board.grid)
    rows = [row.encode().translate(_TO_STATES) for row in file.board.rows]
    start = from_board(rows, rule=str(on_board))
    return start.replace(generation=file.generation, name=file.name, comments=comments)


def _frames(start: Pattern, last: int, every: int, engine: str) -> Iterator[Pattern]:
    """Yield the start, every so many generations, and the last one."""
    for frame in start.evolve(every, engine=engine):
        yield frame
        if (rest := last - frame.generation) < every:
            yield from [frame.advance(rest, engine=engine)] if rest else []
            return


def _in_view(pattern: Pattern) -> PatternData:
    """Leave out the cells that live on beyond open edges."""
    data = to_data(pattern)
    assert data.board
    return replace(data, cells=data.cells.crop(data.board))


def _as_frame(pattern: Pattern, file: BoardFile) -> str:
    shown = _in_view(pattern)
    heading = f"generation {shown.generation:,}, population {shown.cells.population:,}"
    return f"{heading}\n{formats.dumps_board(shown, file.board.notation)}\n"


def _as_json(pattern: Pattern) -> str:
    shown = _in_view(pattern)
    assert shown.board
    facts = {"generation": shown.generation, "population": shown.cells.population}
    edges = {} if shown.rule.grid else {"edges": "open"}
    rows = to_board(pattern, shown.board.height, shown.board.width)
    return json.dumps(facts | {"rule": pattern.rule, **edges, "board": rows}) + "\n"


def _states_facts(file: BoardFile) -> bool:
    """Say whether the answer must name its rule and generation, as the question did."""
    return bool(file.rule or file.generation or OPEN_EDGES in file.comments)


def _own_comments(file: BoardFile) -> list[str]:
    return [comment for comment in without_mark(file.comments) if comment != OPEN_EDGES]


def _save(answer: Pattern, file: BoardFile, path: Path) -> None:
    with_facts = bool(_states_facts(file) or file.name or file.comments)
    formats.save_board(_in_view(answer), path, file.board.notation, with_facts=with_facts)


def _lost(file: BoardFile, start: Pattern, path: Path, reading: dict[str, Any]) -> list[str]:
    """Name what the board's own file would lose to the answer, by trying it on a copy."""
    with TemporaryDirectory() as folder:
        _save(start, file, trial := Path(folder, path.name))
        copy = _read(str(trial), reading)
    is_kept = {
        "its rule": copy.rule or not file.rule,
        "its generation": copy.generation == file.generation,
        "its name": copy.name == file.name,
        "its comments": _own_comments(copy) == _own_comments(file),
    }
    skipped = formats.unread(
        path, alive=reading["alive"], rule=str(LIFE) if reading["has_rule"] else None
    )
    return skipped + [part for part, kept in is_kept.items() if not kept]
