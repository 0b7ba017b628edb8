"""`sparselife split`: take a pattern apart into groups of cells, without running it."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from sparselife.cli import console, options, summary
from sparselife.pattern import Pattern
from sparselife.support.text import counted, printable


def split(
    source: options.PatternArgument,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FOLDER", help="Save each part there, as a numbered RLE file."
        ),
    ] = None,
    distance: Annotated[
        int,
        options.count_option(
            "--distance",
            positive=True,
            help="Join cells this far apart. For a sheet of many objects, try 3.",
        ),
    ] = 1,
    rule: options.RuleOption = None,
    alive: options.AliveOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Take a pattern apart into groups of cells, without running it."""
    parts = options.read_pattern(source, rule, alive).components(distance=distance)
    paths = _save(parts, output) if output else [None] * len(parts)
    if as_json:
        listing = list(map(_facts, parts, paths))
        console.out(json.dumps({"count": len(parts), "components": listing}))
    else:
        console.out("\n".join([counted(len(parts), "component"), *map(_line, parts, paths)]))


def _save(parts: list[Pattern], folder: Path) -> list[Path]:
    """Write a file for each part. The user did not choose their names, so none is overwritten."""
    digits = len(str(len(parts)))
    paths = [folder / f"{number:0{digits}}.rle" for number in range(1, len(parts) + 1)]
    if taken := next((path for path in paths if path.exists()), None):
        raise console.CommandError(f"{taken} exists already: choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    with console.writing():
        for part, path in zip(parts, paths, strict=True):
            part.save(path)
    return paths


def _facts(part: Pattern, path: Path | None) -> dict[str, Any]:
    bounds = summary.facts(part)["bounds"]
    return {"population": part.population, "bounds": bounds, "file": path and str(path)}


def _line(part: Pattern, path: Path | None) -> str:
    line = f"{counted(part.population, 'cell')}, {summary.in_words(part.bounds)}"
    return f"{printable(str(path))}  {line}" if path else line
