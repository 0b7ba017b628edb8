"""`sparselife run`: advance a pattern, and keep the work if the run can't be finished."""

import json
import os
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from sparselife import limits
from sparselife.cli import console, options, summary
from sparselife.cli.console import CommandError
from sparselife.cli.output import PatternOutput, save_beside
from sparselife.errors import LimitError
from sparselife.long_runs import ResumableRun
from sparselife.pattern import Pattern, from_data, to_data
from sparselife.support.signals import SIGNALLED, STOP_SIGNALS, StopRequest, stop_on

_MOST_CELLS_LISTED = 100_000


def run(
    source: options.PatternArgument,
    generations: Annotated[
        int | None,
        options.generations_option("How far to advance: 1000, 1e6 or 2**40. By default, 1."),
    ] = None,
    every: options.EveryOption = None,
    until: Annotated[
        int | None,
        options.count_option(
            "--until", help="Advance to this generation, as when resuming.", panel=options.ADVANCED
        ),
    ] = None,
    output_name: Annotated[
        str | None, options.output_option("Save the result; - prints only the pattern.")
    ] = None,
    format: options.FormatOption = None,
    checkpoint: options.CheckpointOption = None,
    rule: options.RuleOption = None,
    alive: options.AliveOption = None,
    engine: options.EngineOption = "auto",
    max_memory: options.MaxMemoryOption = None,
    threads: options.ThreadsOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Advance a pattern, then show a summary and a picture."""
    options.check_one_use_of_standard_output(output_name, as_json, every)
    if output_name and checkpoint and os.path.realpath(output_name) == os.path.realpath(checkpoint):
        raise CommandError("the result would replace the checkpoint: give -o another file")
    output = PatternOutput(output_name, format)
    start = output.read_input(source, rule, alive)
    target = _target(start.generation, generations, until, usual=every or 1)
    job = ResumableRun(
        to_data(start), target, checkpoint, engine=engine, threads=threads, max_memory=max_memory
    )
    if job.generation > start.generation:
        console.note(f"going on from generation {job.generation:,} in {checkpoint}")

    with stop_on(STOP_SIGNALS) as stop:
        try:
            if every:
                _print_frames(job, _frames(job, stop, start.generation, every), as_json)
            else:
                with console.progress_bar("generation", job.generation, target) as report:
                    job.advance(stop, report)
        except (LimitError, MemoryError) as error:
            # The frames and the error refer to each other, and would keep the engine while we save.
            traceback.clear_frames(error.__traceback__)
            console.note(f"error: {console.describe(error)}")
            _keep_unfinished(job, output, format)
            raise typer.Exit(console.UNFINISHED) from None
        if not job.is_finished:
            console.note(f"stopped at generation {job.generation:,}")
            _keep_unfinished(job, output, format)
            raise typer.Exit(SIGNALLED + stop.signal)
        _save_checkpoint(job)
        result = from_data(job.reached())
        if output.path:
            _save_result(result, output, output.path)
    if stop:
        console.note(f"stopped, after saving {output.path}" if output.path else "stopped")
        raise typer.Exit(SIGNALLED + stop.signal)

    if output.is_standard:
        output.write(result)
    elif as_json and not every:
        console.out(json.dumps(_facts(result, job)))
    elif not every:
        run_rows = {"engine": f"{job.simulation.engine_name}, {job.seconds:.3f} s"}
        console.out(summary.with_picture(summary.rows(result) | run_rows, result))


def _target(start: int, generations: int | None, until: int | None, usual: int) -> int:
    if until is None:
        return limits.checked_integer(
            start + (usual if generations is None else generations), "the generation"
        )
    if generations is not None:
        raise CommandError("give either -g or --until, not both")
    if until < start:
        raise CommandError(f"the pattern is already at generation {start}, past --until {until}")
    return until


def _facts(pattern: Pattern, job: ResumableRun) -> dict[str, Any]:
    run_facts = {"engine": job.simulation.engine_name, "seconds": round(job.seconds, 6)}
    return summary.facts(pattern) | run_facts


def _frames(job: ResumableRun, stop: StopRequest, first: int, every: int) -> Iterator[Pattern]:
    """Yield the present generation, each multiple of `every` after `first`, and the target."""
    while not stop:
        yield from_data(job.snapshot())
        if job.is_finished:
            return
        job.advance(stop, until=job.generation + every - (job.generation - first) % every)


def _print_frames(job: ResumableRun, frames: Iterator[Pattern], as_json: bool) -> None:
    if not as_json:
        for text in summary.film(frames):
            console.out(text)
        return
    for frame in frames:
        cells = list(frame) if frame.population <= _MOST_CELLS_LISTED else None
        console.out(json.dumps(_facts(frame, job) | {"cells": cells}))


def _keep_unfinished(job: ResumableRun, output: PatternOutput, format: str | None) -> None:
    """Save the generation reached, if a file was asked for, and say how to go on from it."""
    if _save_checkpoint(job):
        console.note("saved the checkpoint; the same command goes on from it")
    elif wanted := output.path or (job.checkpoint and job.checkpoint.path):
        with console.writing():
            saved = save_beside(from_data(job.reached()), wanted)
        name = f".{os.sep}{saved}" if str(saved).startswith("-") else str(saved)  # It is no option.
        resume = ["sparselife", "run", name, "--until", str(job.target)]
        resume += ["-o", str(output.path)] if output.path else []
        resume += ["--format", format] if output.path and format else []
        console.note(f"saved {saved}; to resume: {console.command_line(resume)}")


def _save_result(result: Pattern, output: PatternOutput, path: Path) -> None:
    """Write the result. One that is too large for its file, or finds it locked, goes beside it."""
    try:
        output.write(result)
    except CommandError as error:
        if not isinstance(error.__cause__, LimitError | PermissionError | MemoryError):
            raise
        console.note(f"error: {path} was not written: {console.describe(error.__cause__)}")
        console.note(f"saved the result as {save_beside(result, path)} instead")
        raise typer.Exit(console.UNFINISHED) from None


def _save_checkpoint(job: ResumableRun) -> bool:
    """Say whether there is a checkpoint that now holds the generation reached."""
    try:
        if job.checkpoint:
            job.checkpoint.save(job.reached())
    except (OSError, MemoryError, LimitError) as error:
        console.note_warning(f"could not save the checkpoint: {console.describe(error)}")
        return False
    return job.checkpoint is not None
