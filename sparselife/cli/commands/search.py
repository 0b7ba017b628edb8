"""`sparselife search`: take a census of random soups."""

import json
import os
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import sparselife
from sparselife.cli import console, options, summary
from sparselife.cli.console import CommandError
from sparselife.cli.progress import progress_bar
from sparselife.cli.summary import census_table
from sparselife.support import files, resources
from sparselife.support.printable import printable

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from sparselife.search.census import SearchResult

_RARE = 10_000
"""An object is rare if it has no name, or is at most one in this many."""

_SOUPS_PER_JOB = 100  # fewer are done before a process has started


def search(
    soups: Annotated[int, options.count_option("--soups", help="How many soups to run.")] = 1000,
    seed: Annotated[
        str | None,
        typer.Option(
            "--seed", metavar="TEXT", help="The same seed gives the same soups. By default, random."
        ),
    ] = None,
    rule: options.RuleOption = None,
    jobs: Annotated[
        int | None,
        options.count_option("--jobs", positive=True, help="Processes. By default, all cores."),
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead."),
    ] = None,
    checkpoint: Annotated[
        Path | None,
        typer.Option("--checkpoint", metavar="FILE", help="Keep progress here, and resume it."),
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Run random 16×16 soups until they settle, and count the objects that they leave."""
    from concurrent.futures import BrokenExecutor, CancelledError

    if jobs and scheduler is not None:
        raise CommandError("give either --jobs or --scheduler, not both")
    if checkpoint and seed is None:
        raise CommandError("--checkpoint needs --seed, so that the same command resumes the search")
    if checkpoint:
        files.check_writable(checkpoint)
    resume = f"; the same command resumes from {checkpoint}" if checkpoint else ""
    try:
        with (
            _executor(soups, jobs, scheduler) as executor,
            progress_bar("soup", 0, soups) as report,
        ):
            result = sparselife.search_soups(
                soups,
                seed=f"{os.urandom(6).hex()}-" if seed is None else seed,
                rule="B3/S23" if rule is None else rule,
                checkpoint=checkpoint,
                on_progress=report,
                executor=executor,
            )
    except (KeyboardInterrupt, SystemExit):
        console.note(f"stopped{resume}")
        raise
    except (BrokenExecutor, CancelledError):
        cause = "lost the scheduler, or workers kept dying" if scheduler else "a worker was killed"
        advice = resume or "; --checkpoint would have kept the work"
        raise CommandError(f"{cause}{advice}", console.UNFINISHED) from None
    except OSError as error:  # such as a full disk
        raise CommandError(console.describe(error), console.UNFINISHED) from None
    console.out(_as_json(result) if as_json else _as_text(result))


def _executor(
    soups: int, jobs: int | None, scheduler: str | None
) -> "AbstractContextManager[Executor | None]":
    from sparselife.search import executors

    if scheduler is not None:
        return executors.dask_cluster(scheduler)
    cores = resources.usable_cores()
    jobs = min(jobs or cores, 4 * cores, soups // _SOUPS_PER_JOB)
    return executors.process_pool(jobs) if jobs > 1 else nullcontext()


def _as_json(result: "SearchResult") -> str:
    longest_lived = [entry._asdict() for entry in result.longest_lived]
    return json.dumps(asdict(result) | {"longest_lived": longest_lived})


def _as_text(result: "SearchResult") -> str:
    from sparselife.analysis.objects.names import object_name

    total = sum(result.census.values())
    head = {
        "soups": f"{result.soups:,}",
        "seed": result.seed,
        "rule": result.rule,
        "objects": f"{total:,}",
        "unsettled": f"{len(result.unsettled):,}",
    }
    rare = [
        (code, result.samples[code])
        for code, count in result.census.items()
        if count <= max(1, total // _RARE) or not object_name(code, rule=result.rule)
    ]
    longest = [(f"{lifespan:,} generations", soup) for lifespan, soup in result.longest_lived]
    sections = [
        summary.table(head),
        census_table(result.census, result.rule) if result.census else "",
        _soup_list("longest-lived soups", longest),
        _soup_list("a soup for each rare object", rare),
        _soup_list("unsettled soups", [("unsettled", soup) for soup in result.unsettled]),
    ]
    return "\n\n".join(filter(None, sections))


def _soup_list(title: str, soups: list[tuple[str, str]]) -> str:
    lines = [f"{printable(label)}  {_one_line(soup)}" for label, soup in soups]
    return "\n".join([title, *lines]) if lines else ""


def _one_line(rle: str) -> str:
    """The header and the cells, which can be pasted as they are."""
    header, *body = (line for line in rle.splitlines() if not line.startswith("#"))
    return f"{header} {''.join(body)}"
