"""Run-length encoding: `3o$bo!` is three live cells, a new row, a dead cell and a live one."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from sparselife import limits
from sparselife.cells import Cell, PlainCells
from sparselife.errors import FormatError, LimitError, quoted, warn
from sparselife.formats.document import Document, clipped
from sparselife.rules import LIFE, parse_rule

LINE_LENGTH = 70

_HEADER = re.compile(r"\s*x\s*=\s*\d+\s*,\s*y\s*=\s*\d+\s*(?:,\s*rule\s*=(?P<rule>.*))?", re.I)
_POSITION = re.compile(r"Pos\s*=\s*(-?\d+)\s*,\s*(-?\d+)")
_GENERATION = re.compile(r"Gen\s*=\s*(\d+)")


def read(text: str) -> Document:
    rule, corner, generation, name = LIFE, (0, 0), 0, None
    comments: list[str] = []
    body: list[tuple[int, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith("#CXRLE"):
            if match := _POSITION.search(line):
                x, y = (limits.parse_integer(part, "Pos") for part in match.groups())
                corner = x, y
            if match := _GENERATION.search(line):
                generation = limits.parse_integer(match[1], "Gen")
        elif line.startswith("#N"):
            name = line[2:].strip()
        elif line.startswith("#"):
            comments.append(line[3:])
        elif not body and (match := _HEADER.fullmatch(line)):
            rule = parse_rule(match["rule"]) if match["rule"] else rule
        elif line.strip():
            body.append((number, line))
    if not body:
        raise FormatError("the input is empty")
    cells = PlainCells(_decode(body)).shift(*corner)
    return Document(clipped(cells, rule), rule, generation, name, tuple(comments))


def _decode(body: Iterable[tuple[int, str]]) -> Iterator[Cell]:
    x = y = population = 0
    digits = ""
    for number, line in body:
        for column, tag in enumerate(line, 1):
            if tag in "0123456789":
                digits += tag
            elif not tag.isspace():
                run, digits = limits.parse_integer(digits or "1", "a count"), ""
                if tag == "!":
                    return
                if tag == "$":
                    x, y = 0, y + run
                elif tag in "b.":
                    x += run
                elif tag in "oAxy":
                    population += run
                    _check_population(population)
                    yield from ((x + i, y) for i in range(run))
                    x += run
                else:
                    raise FormatError(f"unknown letter {quoted(tag)}", line=number, column=column)
    if digits:
        raise FormatError("the data ends in a count, so it was cut short")
    warn("the pattern has no closing !, so it may have been cut short")


def write(document: Document) -> str:
    _check_population(document.cells.population)
    x, y, width, height = document.cells.bounds or (0, 0, 0, 0)
    lines = []
    if x or y or document.generation or document.rule.grid:
        generation = f" Gen={document.generation}" if document.generation else ""
        lines.append(f"#CXRLE Pos={x},{y}{generation}")
    if document.name:
        lines.append(f"#N {' '.join(document.name.split())}")
    lines += [f"#C {line}" for comment in document.comments for line in comment.splitlines()]
    lines += [f"x = {width}, y = {height}, rule = {document.rule}", ""]
    for run, tag in _runs(document.cells, x, y):
        item = f"{run if run > 1 else ''}{tag}" if run else ""
        if len(lines[-1]) + len(item) > LINE_LENGTH:
            lines.append("")
        lines[-1] += item
    return "\n".join(lines) + "\n"


def _runs(cells: Iterable[Cell], left: int, top: int) -> Iterator[tuple[int, str]]:
    x, y = left, top
    # Cells of one run share their row, and their distance from their place in the order.
    for (row, _), group in groupby(enumerate(cells), lambda e: (e[1][1], e[1][0] - e[0])):
        run = [cell for _, cell in group]
        if row != y:
            yield row - y, "$"
            x, y = left, row
        yield run[0][0] - x, "b"
        yield len(run), "o"
        x = run[-1][0] + 1
    yield 1, "!"


def _check_population(population: int) -> None:
    if population > limits.MAX_FLAT_CELLS:
        raise LimitError(f"RLE holds at most {limits.MAX_FLAT_CELLS:,} live cells")
