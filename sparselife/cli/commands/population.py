"""`sparselife population`: population over time, as a chart or as CSV."""

from collections.abc import Iterator
from importlib.util import find_spec
from itertools import chain, islice
from typing import Annotated

from sparselife import limits
from sparselife.analysis import population_history
from sparselife.cli import console, options, summary
from sparselife.cli.console import CommandError, progress_bar
from sparselife.cli.output import Output
from sparselife.errors import LimitError
from sparselife.pattern import Pattern, simulate
from sparselife.pictures import chart, terminal
from sparselife.pictures.chart import Sample
from sparselife.pictures.colours import theme_named
from sparselife.support.text import brief, printable

_CSV_HEADER = "generation,population"
_CHART_LINES = 18


def population(
    source: options.PatternArgument,
    generations: Annotated[int, options.generations_option("How far to advance.")] = 100,
    step: Annotated[
        int | None,
        options.count_option(
            "--step",
            positive=True,
            help="Generations between counts. By default 1, or more if -g is over 10,000.",
        ),
    ] = None,
    output_name: Annotated[
        str | None, options.output_option("A .csv, .png or .svg file; - prints CSV.")
    ] = None,
    theme: Annotated[
        str, options.advanced_option("--theme", metavar="NAME", help="Of a figure: light or dark.")
    ] = "light",
    rule: options.RuleOption = None,
    alive: options.AliveOption = None,
    engine: options.EngineOption = "auto",
    max_memory: options.MaxMemoryOption = None,
    threads: options.ThreadsOption = None,
) -> None:
    """Chart a pattern's population over time."""
    output = Output(output_name, inputs=[source])
    kind, colours = _checked_kind(output), theme_named(theme)
    start = options.read_pattern(source, rule, alive)
    first = start.generation
    last = limits.checked_integer(first + generations, "the generation")
    simulation = simulate(start, engine=engine, threads=threads, max_memory=max_memory)
    if step is None:
        step = population_history.default_step(generations)
        if step > 1:
            console.note(f"counting every {brief(step)} generations; --step changes that")

    if output.is_standard:  # A progress bar would be drawn among the rows.
        samples = population_history.samples(simulation, last, step, None)
        console.out(_CSV_HEADER)
        for sample in samples:
            console.out(_csv_row(sample))
        return
    with progress_bar("generation", first, last) as report:
        samples = population_history.samples(simulation, last, step, report)
        if kind == "csv":
            _write_csv(output, samples)
            return
        kept = chart.thinned(samples, first, last)
    if output:
        title = f"{printable(start.name)[:60]}, {start.rule}" if start.name else start.rule
        figure = chart.figure(kept, title, colours, kind)
        with output.opened() as file:
            file.write(figure)
    else:
        console.out(_summary_and_chart(start, kept, is_sampled=step > 1 and generations > 1))


def _checked_kind(output: Output) -> str:
    """Return "text", "csv", "png" or "svg", once it is clear that this output can be made."""
    kind = output.kind("csv", "png", "svg", standard="csv" if output else "text")
    if kind in ("png", "svg") and not find_spec("matplotlib"):
        raise CommandError(
            "a figure needs matplotlib: run `pip install matplotlib`, "
            "or with pipx `pipx inject sparselife matplotlib`"
        )
    return kind


def _csv_row(sample: Sample) -> str:
    return f"{sample.generation},{sample.population}"


def _write_csv(output: Output, samples: Iterator[Sample]) -> None:
    """Write the rows as they come. A run that is cut short keeps those that it has finished."""
    # The file is opened only once the run has got somewhere, so that an older one is not
    # replaced by one with no news in it.
    first_rows = list(islice(samples, 2))
    last, failure = first_rows[0], None
    with output.opened() as file:
        file.write(f"{_CSV_HEADER}\n".encode())
        try:
            for last in chain(first_rows, samples):
                file.write(f"{_csv_row(last)}\n".encode())
        except (KeyboardInterrupt, SystemExit, LimitError, MemoryError) as error:
            failure = error
    if failure:
        console.note(
            f"stopped early: {output.path} has the counts up to generation {last.generation:,}"
        )
        raise failure


def _summary_and_chart(start: Pattern, samples: list[Sample], is_sampled: bool) -> str:
    moments = {"first": samples[0]}
    if not is_sampled:  # Otherwise the extremes may lie between the samples.
        moments["lowest"] = min(samples, key=lambda sample: sample.population)
        moments["highest"] = max(samples, key=lambda sample: sample.population)
    moments["last"] = samples[-1]
    rows = {"name": start.name} if start.name else {}
    rows["rule"] = start.rule
    rows |= {label: f"{count:,} at generation {at:,}" for label, (at, count) in moments.items()}
    columns, lines = terminal.terminal_size(reserved_lines=len(rows) + 3)
    return f"{summary.table(rows)}\n\n{chart.in_text(samples, columns, min(lines, _CHART_LINES))}"
