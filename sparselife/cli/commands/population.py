"""`sparselife population`: population over time, as a chart or as CSV."""

from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from sparselife import limits
from sparselife.cli import console, options, summary
from sparselife.cli.console import CommandError
from sparselife.cli.progress import progress_bar
from sparselife.engines import Simulation
from sparselife.errors import quoted
from sparselife.pattern import Pattern, simulate
from sparselife.pictures import chart, terminal
from sparselife.pictures.chart import Sample
from sparselife.pictures.themes import theme_named
from sparselife.support import files
from sparselife.support.numbers import brief
from sparselife.support.printable import printable

_EVERY_GENERATION_UP_TO = 10_000
_SAMPLES = 512  # at most, in a longer run
_CHART_LINES = 18


def population(
    source: options.PatternArgument,
    generations: Annotated[
        int, options.count_option("-g", "--generations", help="How far to advance.")
    ] = 100,
    step: Annotated[
        int | None,
        options.count_option(
            "--step",
            positive=True,
            help="Generations between counts. By default 1, or more if -g is over 10,000.",
        ),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "-o", "--output", metavar="FILE", help="A .csv, .png or .svg file; - prints CSV."
        ),
    ] = None,
    theme: Annotated[
        str, typer.Option("--theme", metavar="NAME", help="Of a figure: light or dark.")
    ] = "light",
    rule: options.RuleOption = None,
    engine: options.EngineOption = "auto",
    max_memory: options.MaxMemoryOption = None,
    threads: options.ThreadsOption = None,
) -> None:
    """Chart a pattern's population over time."""
    kind, colours = _checked_kind(output), theme_named(theme)
    start = options.read_pattern(source, rule)
    first, last = (
        start.generation,
        limits.checked_integer(start.generation + generations, "the generation"),
    )
    simulation = simulate(start, engine=engine, threads=threads, max_memory=max_memory)
    if step is None:
        step = _default_step(generations)
        if step > 1:
            console.note(f"counting every {brief(step)} generations; --step changes that")

    if output == "-":  # no progress bar, which would be drawn among the rows
        for line in _csv(_samples(simulation, last, step, None)):
            console.out(line)
        return
    with progress_bar("generation", first, last) as report:
        samples = _samples(simulation, last, step, report)
        if kind == "csv":
            _write(Path(str(output)), (f"{line}\n".encode() for line in _csv(samples)))
            return
        kept = chart.thinned(samples, first, last)
    if output:
        title = f"{printable(start.name)[:60]}, {start.rule}" if start.name else start.rule
        _write(Path(output), [chart.figure(kept, title, colours, kind)])
    else:
        console.out(_summary_and_chart(start, kept))


def _checked_kind(output: str | None) -> str:
    """Return "text", "csv", "png" or "svg", once it is clear that this output can be made."""
    if output is None or output == "-":
        return "csv" if output else "text"
    kind = Path(output).suffix.lower().removeprefix(".")
    if kind not in ("csv", "png", "svg"):
        raise CommandError(f"can't tell a format from {quoted(output)}: use .csv, .png or .svg")
    if kind != "csv" and not find_spec("matplotlib"):
        raise CommandError("a figure needs matplotlib: pip install 'sparselife[plot]'")
    files.check_writable(Path(output))
    return kind


def _default_step(generations: int) -> int:
    """Choose a power of two, because HashLife takes that in one jump."""
    if generations <= _EVERY_GENERATION_UP_TO:
        return 1
    return 1 << ((generations - 1) // _SAMPLES).bit_length()


def _samples(
    simulation: Simulation, last: int, step: int, report: Callable[[int], None] | None
) -> Iterator[Sample]:
    """Count the cells now, every `step` generations, and at the last one."""
    yield Sample(simulation.generation, simulation.population())
    while simulation.generation < last:
        simulation.advance(min(step, last - simulation.generation), report)
        yield Sample(simulation.generation, simulation.population())


def _csv(samples: Iterable[Sample]) -> Iterator[str]:
    yield "generation,population"
    yield from (f"{generation},{count}" for generation, count in samples)


def _write(path: Path, chunks: Iterable[bytes]) -> None:
    with console.writing(), files.atomic_write(path) as file:
        file.writelines(chunks)


def _summary_and_chart(start: Pattern, samples: list[Sample]) -> str:
    moments = {
        "lowest": min(samples, key=lambda sample: sample.population),
        "highest": max(samples, key=lambda sample: sample.population),
        "last": samples[-1],
    }
    rows = {"name": start.name} if start.name else {}
    rows["rule"] = start.rule
    rows |= {label: f"{count:,} at generation {at:,}" for label, (at, count) in moments.items()}
    columns, lines = terminal.terminal_size(reserved_lines=len(rows) + 3)
    return f"{summary.table(rows)}\n\n{chart.in_text(samples, columns, min(lines, _CHART_LINES))}"
