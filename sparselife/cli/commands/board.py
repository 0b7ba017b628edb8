"""`sparselife board`: step a fixed board."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from sparselife import catalog, formats, limits
from sparselife.board import adapter, from_board, to_board
from sparselife.cli import console, options
from sparselife.cli.console import CommandError
from sparselife.cli.output import Output
from sparselife.errors import FormatError, quoted
from sparselife.formats import BoardFile
from sparselife.formats.metadata import OPEN_EDGES
from sparselife.long_runs import without_mark
from sparselife.rules import LIFE, Rule

_TO_STATES = bytes.maketrans(b"01", b"\0\1")
_TO_DIGITS = bytes.maketrans(b"\0\1", b"01")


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
        int | None, options.generations_option("How far to advance. By default, 1.")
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
    options.check_one_use_of_standard_output(output_name, as_json, every)
    output = Output(output_name)
    read = partial(_read, alive=alive, has_rule=rule is not None, has_edges=edges is not None)
    question = read(source)
    on_board = _rule_of(question, rule, edges)
    adapter.check_engine(engine, on_board)
    comments = _own_comments(question) + [OPEN_EDGES] * (not on_board.grid)
    start = question._replace(rule=on_board, comments=tuple(comments))
    # The answer names its rule and generation if the question did. A file keeps comments too.
    prints_facts = bool(question.rule or question.generation or OPEN_EDGES in question.comments)
    saves_facts = prints_facts or bool(question.name or question.comments)
    if output.path and output.is_file_of(source):
        with TemporaryDirectory() as folder:
            trial = Path(folder, output.path.name)
            formats.save_board(start, trial, with_facts=saves_facts)
            try:
                lost = _lost_in(read(str(trial)), question)
            except FormatError:  # The same command could not read the answer.
                lost = ["its notation"]
        skipped = formats.unread(output.path, alive=alive, rule=rule and str(LIFE))
        output.refuse_to_lose(skipped + lost)

    count = (every or 1) if generations is None else generations
    limits.checked_integer(start.generation + count, "the generation")
    if every:
        for answer in _frames(start, on_board, count, every, engine):
            console.out_file(_as_json(answer) if as_json else _as_frame(answer))
    else:
        answer = _advanced(start, on_board, count, engine)
        if as_json:
            console.out_file(_as_json(answer))
    if output.path:
        with console.writing():
            formats.save_board(answer, output.path, with_facts=saves_facts)
    elif not (every or as_json):
        console.out_file(answer.text(with_facts=prints_facts))


def _read(source: str, *, alive: str | None, has_rule: bool, has_edges: bool) -> BoardFile:
    read = partial(formats.read_board, alive=alive, has_rule=has_rule, has_edges=has_edges)
    if file := options.read_source(source, read):
        return file
    if options.is_folder(source):
        raise CommandError(f"{source} is a folder, not a board")
    if catalog.find(source):
        raise CommandError(
            f"{quoted(source)} is a bundled pattern, not a board: use `sparselife run`"
        )
    hint = options.similar_file(source) or "; a literal looks like [[0,1],[1,1]]"
    raise CommandError(f"no such file: {quoted(source, 200)}{hint}")


def _rule_of(file: BoardFile, rule: str | None, edges: str | None) -> Rule:
    """Return the rule on the grid that the edges make. The options go before what the file says."""
    _, _, width, height = file.board.box
    stated = file.rule or LIFE
    rule = stated.name if rule is None else rule
    if edges is None and stated.grid:
        if not stated.grid.is_finite:
            raise CommandError(f"a board can't fill the endless grid of {stated}: give --edges")
        return adapter.rule_on_board(rule, "dead", width, height).on(stated.grid)
    usual = "open" if OPEN_EDGES in file.comments else "dead"
    return adapter.rule_on_board(rule, usual if edges is None else edges, width, height)


def _own_comments(file: BoardFile) -> list[str]:
    return [comment for comment in without_mark(file.comments) if comment != OPEN_EDGES]


def _lost_in(copy: BoardFile, file: BoardFile) -> list[str]:
    """Name the parts of a file that have not come back from a copy of it."""
    is_kept = {
        "its rule": copy.rule or not file.rule,
        "its generation": copy.generation == file.generation,
        "its name": copy.name == file.name,
        "its comments": _own_comments(copy) == _own_comments(file),
    }
    return [part for part, kept in is_kept.items() if not kept]


def _advanced(start: BoardFile, rule: Rule, count: int, engine: str) -> BoardFile:
    first, rows = start.generation, adapter.checked_board(_states(start))
    with console.progress_bar("generation", first, first + count) as report:
        after = adapter.advance_rows(rows, count, rule, engine, lambda done: report(first + done))
    return _later(start, count, after)


def _frames(
    start: BoardFile, rule: Rule, count: int, every: int, engine: str
) -> Iterator[BoardFile]:
    """Yield the start, every so many generations, and the last one.

    They are views of one pattern, since cells live on beyond open edges.
    """
    _, _, width, height = start.board.box
    for frame in from_board(_states(start), rule=str(rule)).evolve(every, engine=engine):
        yield _later(start, frame.generation, to_board(frame, height, width))
        if (rest := count - frame.generation) < every:
            break
    if rest:
        yield _later(start, count, to_board(frame.advance(rest, engine=engine), height, width))


def _states(file: BoardFile) -> list[bytes]:
    return [row.encode().translate(_TO_STATES) for row in file.board.rows]


def _later(start: BoardFile, count: int, states: Iterable[Iterable[int]]) -> BoardFile:
    rows = [bytes(row).translate(_TO_DIGITS).decode() for row in states]
    board = start.board._replace(rows=rows)
    return start._replace(board=board, generation=start.generation + count)


def _as_frame(file: BoardFile) -> str:
    return f"generation {file.generation:,}, population {file.board.population:,}\n{file.text()}\n"


def _as_json(file: BoardFile) -> str:
    facts = {"generation": file.generation, "population": file.board.population}
    edges = {"edges": "open"} if OPEN_EDGES in file.comments else {}
    rows = list(map(list, _states(file)))
    return json.dumps(facts | {"rule": str(file.rule), **edges, "board": rows}) + "\n"
