"""`sparselife search`: take a census of random soups."""

import json
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from sparselife.cli import console, options, summary
from sparselife.cli.console import CommandError, progress_bar
from sparselife.support import files, resources
from sparselife.support.text import printable

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from sparselife.search.census import SearchResult
    from sparselife.search.soups import SoupSeries
    from sparselife.search.tally import Tally

_RARE = 10_000
"""An object is rare if it has no name, or is at most one in this many."""

_SOUPS_PER_JOB = 100
"""Fewer are done before a process has started."""

_MOST_NUMBERS = 10


def search(
    soups: Annotated[int, options.count_option("--soups", help="How many soups to run.")] = 1000,
    seed: options.SeedOption = None,
    rule: options.RuleOption = None,
    symmetry: Annotated[
        str,
        typer.Option(
            "--symmetry", metavar="NAME", help="As in Catagolue: C1, C2_4, D8_1, 8x32 and so on."
        ),
    ] = "C1",
    show: Annotated[
        int | None,
        options.count_option("--show", help="Only print the soup that has this number, as RLE."),
    ] = None,
    jobs: Annotated[
        int | None,
        options.count_option("--jobs", positive=True, help="Processes. By default, all cores."),
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead."),
    ] = None,
    checkpoint: options.CheckpointOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Run random soups until they settle, and count the objects that they leave."""
    from concurrent.futures import BrokenExecutor, CancelledError

    from sparselife.search.soups import checked_series, random_seed

    rule = "B3/S23" if rule is None else rule
    series = checked_series(random_seed() if seed is None else seed, rule, symmetry)
    if show is not None:
        if seed is None:
            raise CommandError("--show needs the --seed of the search that the soup is from")
        if checkpoint or as_json or scheduler is not None:
            raise CommandError(
                "--show runs no search: leave out --checkpoint, --json and --scheduler"
            )
        console.out_file(series.rle(show))
        return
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
            # This loads NumPy, which the workers are doing at the same time.
            from sparselife.search.census import result_of, run_search

            tally = run_search(series, soups, checkpoint, report, executor)
    except (KeyboardInterrupt, SystemExit):
        console.note(f"stopped{resume}")
        raise
    except (BrokenExecutor, CancelledError):
        cause = "lost the scheduler, or workers kept dying" if scheduler else "a worker was killed"
        advice = resume or "; --checkpoint would have kept the work"
        raise CommandError(f"{cause}{advice}", console.UNFINISHED) from None
    except OSError as error:  # A full disk is no fault of the input.
        raise CommandError(console.describe(error), console.UNFINISHED) from None
    console.out(_as_json(result_of(series, tally)) if as_json else _as_text(series, tally))


def _executor(
    soups: int, jobs: int | None, scheduler: str | None
) -> "AbstractContextManager[Executor | None]":
    cores = resources.usable_cores()
    jobs = min(jobs or cores, 4 * cores, soups // _SOUPS_PER_JOB)
    if scheduler is None and jobs <= 1:
        return nullcontext()
    from sparselife.search import batches

    return batches.process_pool(jobs) if scheduler is None else batches.dask_cluster(scheduler)


def _as_json(result: "SearchResult") -> str:
    longest_lived = [entry._asdict() for entry in result.longest_lived]
    return json.dumps(asdict(result) | {"longest_lived": longest_lived})


def _as_text(series: "SoupSeries", tally: "Tally") -> str:
    from sparselife.analysis.ash import sorted_census
    from sparselife.analysis.names import object_name

    census, total = sorted_census(tally.census), tally.census.total()
    facts = {
        "soups": f"{tally.soups:,}",
        "seed": series.seed,
        "rule": series.rule,
        "symmetry": series.symmetry,
        "objects": f"{total:,}",
        "unsettled": f"{len(tally.unsettled):,}",
    }
    rare = [
        ([tally.samples[code]], code)
        for code, count in census.items()
        if count <= max(1, total // _RARE) or not object_name(code, rule=series.rule)
    ]
    longest = [([each.soup], f"{each.at_most:,} generations") for each in tally.lifespan_bounds]
    lists = [
        _soup_list("longest-lived soups", longest),
        _soup_list("a soup for each rare object", rare),
        _soup_list(
            "linear growth", [(soups, code) for code, soups in sorted(tally.growing.items())]
        ),
        f"unsettled soups\n{_numbers(tally.unsettled)}" if tally.unsettled else "",
    ]
    sections = [
        summary.census_table(census, series.rule) if census else "",
        summary.table(facts),
        *lists,
        f"to print soup N: {_show_command(series)} N" if any(lists) else "",
    ]
    return "\n\n".join(filter(None, sections))


def _soup_list(title: str, rows: list[tuple[list[int], str]]) -> str:
    """Return a line for each row, with the numbers of some soups and what is said of them."""
    width = max((len(_numbers(soups)) for soups, _ in rows), default=0)
    lines = [f"{_numbers(soups):<{width}}  {text}" for soups, text in rows]
    return "\n".join([title, *lines]) if rows else ""


def _numbers(soups: list[int]) -> str:
    shown = ", ".join(map(str, soups[:_MOST_NUMBERS]))
    more = f" and {len(soups) - _MOST_NUMBERS:,} more" if len(soups) > _MOST_NUMBERS else ""
    return f"soup {shown}" if len(soups) == 1 else f"soups {shown}{more}"


def _show_command(series: "SoupSeries") -> str:
    seed = series.seed if printable(series.seed) == series.seed else "SEED"
    words = ["sparselife", "search", "--seed", seed]
    words += ["--rule", series.rule] * (series.rule != "B3/S23")
    words += ["--symmetry", series.symmetry] * (series.symmetry != "C1")
    return console.command_line([*words, "--show"])
