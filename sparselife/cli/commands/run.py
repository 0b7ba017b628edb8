"""`sparselife run`: advance a pattern, and keep the work if the run can't be finished."""

import json
import shlex
import signal
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from sparselife import formats, limits
from sparselife.cli import console, options, summary
from sparselife.cli.console import CommandError
from sparselife.cli.progress import progress_bar
from sparselife.engines import Simulation
from sparselife.errors import LimitError
from sparselife.pattern import Pattern, dumps, simulate, snapshot
from sparselife.support import clock, files


def run(
    source: options.PatternArgument,
    generations: Annotated[
        int | None,
        options.count_option(
            "-g", "--generations", help="How far to advance: 1000, 1e6 or 2^40. By default, 1."
        ),
    ] = None,
    until: Annotated[
        int | None,
        options.count_option("--until", help="Advance to this generation, as when resuming."),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "-o", "--output", metavar="FILE", help="Save the result; - prints only the pattern."
        ),
    ] = None,
    format: options.FormatOption = None,
    rule: options.RuleOption = None,
    engine: options.EngineOption = "auto",
    max_memory: options.MaxMemoryOption = None,
    threads: options.ThreadsOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Advance a pattern, then show a summary and a picture."""
    if output == "-" and as_json:
        raise CommandError("-o - and --json both want standard output: give -o a file")
    if format and output is None:
        raise CommandError("--format needs -o FILE, or -o - for standard output")
    path = None if output in (None, "-") else Path(str(output))
    written_as = formats.format_for(path, format)
    if path:
        files.check_writable(path)
    start = options.read_pattern(source, rule)
    job = _ResumableRun(start, _target(start.generation, generations, until), path, format)

    began = clock.now()
    simulation = simulate(start, engine=engine, threads=threads, max_memory=max_memory)
    with console.handling(job.stop, signal.SIGINT, signal.SIGTERM):
        result = job.advance(simulation)
        engine, seconds = simulation.engine_name, clock.now() - began
        job.save(result)
    if output == "-":
        with console.writing():
            console.out(dumps(result, format=written_as), end="")
    elif as_json:
        run_facts = {"engine": engine, "seconds": round(seconds, 6)}
        console.out(json.dumps(summary.facts(result) | run_facts))
    else:
        run_rows = {"engine": f"{engine}, {seconds:.3f} s"}
        console.out(summary.with_picture(summary.rows(result) | run_rows, result))


def _target(start: int, generations: int | None, until: int | None) -> int:
    if until is None:
        return limits.checked_integer(
            start + (1 if generations is None else generations), "the generation"
        )
    if generations is not None:
        raise CommandError("give either -g or --until, not both")
    if until < start:
        raise CommandError(f"the pattern is already at generation {start}, past --until {until}")
    return until


@dataclass
class _ResumableRun:
    start: Pattern
    target: int
    path: Path | None
    format: str | None
    _simulation: Simulation | None = None
    _signal: int = 0

    def stop(self, number: int) -> None:
        """The first signal ends the run, but lets its file be written. The second ends all."""
        if self._signal:
            raise SystemExit(console.SIGNALLED + number)
        self._signal = number
        if self._simulation:
            self._simulation.stop()

    def advance(self, simulation: Simulation) -> Pattern:
        self._simulation, failure = simulation, None
        try:
            with progress_bar("generation", self.start.generation, self.target) as report:
                simulation.advance(self.target - self.start.generation, report)
        except (LimitError, MemoryError) as error:
            failure = f"error: {console.describe(error)}"  # the error itself would hold memory
        if failure:
            self._give_up(simulation, failure, console.UNFINISHED)
        if simulation.generation < self.target:
            reason = f"stopped at generation {simulation.generation:,}"
            self._give_up(simulation, reason, console.SIGNALLED + self._signal)
        return self._result(simulation)

    def _result(self, simulation: Simulation) -> Pattern:
        simulation.release()  # writing may need the engine's memory
        return snapshot(self.start, simulation)

    def save(self, result: Pattern) -> None:
        if self.path:
            with console.writing():
                try:
                    result.save(self.path, format=self.format)
                except LimitError as error:
                    console.note(f"error: {self.path} was not written: {error}")
                    console.note(
                        f"saved the result as {_save_as_macrocell(result, self.path)} instead"
                    )
                    raise typer.Exit(console.UNFINISHED) from None
        if self._signal:
            console.note(f"stopped, after saving {self.path}" if self.path else "stopped")
            raise typer.Exit(console.SIGNALLED + self._signal)

    def _give_up(self, simulation: Simulation, reason: str, status: int) -> NoReturn:
        console.note(reason)
        if self.path:
            with console.writing():
                saved = _save_as_macrocell(self._result(simulation), self.path)
            resume = ["sparselife", "run", str(saved), "--until", str(self.target)]
            resume += ["-o", str(self.path), *(["--format", self.format] if self.format else [])]
            console.note(f"saved {saved}; to resume: {shlex.join(resume)}")
        raise typer.Exit(status)


def _save_as_macrocell(pattern: Pattern, wanted: Path) -> Path:
    """Save as NAME.genN.mc beside the file that was wanted, overwriting nothing."""
    stem = Path(wanted.name.removesuffix(".gz")).stem
    copies = (f"-{number}" if number > 1 else "" for number in count(1))
    names = (wanted.with_name(f"{stem}.gen{pattern.generation}{copy}.mc") for copy in copies)
    path = next(name for name in names if not (name.exists() or name.is_symlink()))
    pattern.save(path)
    return path
