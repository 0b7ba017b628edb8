"""`sparselife run`: advance a pattern, and keep the work if the run can't be finished."""

import json
import os
import traceback
from pathlib import Path
from typing import Annotated

import typer

from sparselife import formats, limits
from sparselife.cli import console, options, summary
from sparselife.cli.console import CommandError
from sparselife.cli.progress import progress_bar
from sparselife.errors import LimitError
from sparselife.long_runs import ResumableRun, save_beside
from sparselife.pattern import dumps, from_data, to_data
from sparselife.pattern_data import PatternData
from sparselife.rules.states import is_history
from sparselife.support import files
from sparselife.support.signals import SIGNALLED, STOP_SIGNALS, StopRequest, stop_on


def run(
    source: options.PatternArgument,
    generations: Annotated[
        int | None,
        options.count_option(
            "-g", "--generations", help="How far to advance: 1000, 1e6 or 2**40. By default, 1."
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
    checkpoint: Annotated[
        Path | None,
        typer.Option("--checkpoint", metavar="FILE", help="Keep progress here, and resume it."),
    ] = None,
    rule: options.RuleOption = None,
    alive: options.AliveOption = None,
    keep_states: options.KeepStatesOption = False,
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
    if path and checkpoint and os.path.realpath(path) == os.path.realpath(checkpoint):
        raise CommandError("the result would replace the checkpoint: give -o another file")
    start = to_data(options.read_pattern(source, rule, alive, keep_states))
    target = _target(start.generation, generations, until)
    job = ResumableRun(
        start, target, checkpoint, engine=engine, threads=threads, max_memory=max_memory
    )
    if job.simulation.generation > start.generation:
        console.note(f"going on from generation {job.simulation.generation:,} in {checkpoint}")

    with stop_on(STOP_SIGNALS) as stop:
        if status := _advance(job, stop):
            _keep_unfinished(job, path, format)
            raise typer.Exit(status)
        result = from_data(_save(job, path, format))
    if stop:
        console.note(f"stopped, after saving {path}" if path else "stopped")
        raise typer.Exit(SIGNALLED + stop.signal)

    engine_name = job.simulation.engine_name
    if output == "-":
        with console.writing():
            console.out_file(dumps(result, format=written_as))
    elif as_json:
        run_facts = {"engine": engine_name, "seconds": round(job.seconds, 6)}
        console.out(json.dumps(summary.facts(result) | run_facts))
    else:
        run_rows = {"engine": f"{engine_name}, {job.seconds:.3f} s"}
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


def _advance(job: ResumableRun, stop: StopRequest) -> int:
    """Return 0 if the run reached its target. Otherwise say why not, and return the exit status."""
    try:
        with progress_bar("generation", job.simulation.generation, job.target) as report:
            job.advance(stop, report)
    except (LimitError, MemoryError) as error:
        # The frames and the error refer to each other, and would keep the engine while we save.
        traceback.clear_frames(error.__traceback__)
        console.note(f"error: {console.describe(error)}")
        return console.UNFINISHED
    if job.is_finished:
        return 0
    console.note(f"stopped at generation {job.simulation.generation:,}")
    return SIGNALLED + stop.signal


def _keep_unfinished(job: ResumableRun, path: Path | None, format: str | None) -> None:
    """Save the generation reached, if a file was asked for, and say how to go on from it."""
    with console.writing():
        if _save_checkpoint(job):
            console.note("saved the checkpoint; the same command goes on from it")
        elif wanted := path or (job.checkpoint and job.checkpoint.path):
            reached = job.reached()
            saved = save_beside(reached, wanted)
            resume = ["sparselife", "run", console.as_argument(saved), "--until", str(job.target)]
            resume += ["--keep-states"] if is_history(reached.rule) else []
            resume += ["-o", str(path)] if path else []
            resume += ["--format", format] if path and format else []
            console.note(f"saved {saved}; to resume: {console.command_line(resume)}")


def _save(job: ResumableRun, path: Path | None, format: str | None) -> PatternData:
    """Write the checkpoint and the result. A result that can't be written is kept as macrocell."""
    result = job.reached()
    _save_checkpoint(job)
    with console.writing():
        try:
            if path:
                formats.save(result, path, format)
        except (LimitError, PermissionError, MemoryError) as error:
            assert path
            console.note(f"error: {path} was not written: {console.describe(error)}")
            console.note(f"saved the result as {save_beside(result, path)} instead")
            raise typer.Exit(console.UNFINISHED) from None
    return result


def _save_checkpoint(job: ResumableRun) -> bool:
    """Say whether there is a checkpoint that now holds the generation reached."""
    try:
        if job.checkpoint:
            job.checkpoint.save(job.reached())
    except (OSError, MemoryError, LimitError) as error:
        console.note_warning(f"could not save the checkpoint: {console.describe(error)}")
        return False
    return job.checkpoint is not None
