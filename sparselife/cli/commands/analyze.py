"""`sparselife analyze`: say what patterns become."""

import json
from dataclasses import asdict, fields, replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

import sparselife
from sparselife.cells import Motion
from sparselife.cli import console, options, summary
from sparselife.cli.console import progress_bar
from sparselife.errors import LimitError, RuleError, SparseLifeError, warn
from sparselife.pattern import Pattern, to_data
from sparselife.rules import parse_rule
from sparselife.support.clock import OutOfTimeError

if TYPE_CHECKING:
    from sparselife.analysis.growth import Mechanism
    from sparselife.analysis.results import Analysis, FinalObject
    from sparselife.analysis.statistics import Statistics


def _checked_timeout(seconds: float | None) -> float | None:
    if seconds is not None and not seconds >= 0:
        raise typer.BadParameter("it must be 0 seconds or more")
    return seconds


def analyze(
    sources: options.PatternsArgument,
    stats: Annotated[
        bool,
        typer.Option("--stats", help="Add a periodic pattern's heat, symmetry, rules and more."),
    ] = False,
    period: Annotated[
        int | None,
        options.count_option(
            "--period", positive=True, help="Only check this period, by one jump, and its divisors."
        ),
    ] = None,
    max_generations: Annotated[
        int | None, options.count_option("--max-generations", help="Give up after this many.")
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(
            "--timeout",
            metavar="SECONDS",
            callback=_checked_timeout,
            help="Give up on a pattern after this long. With no other limit, about 7.",
        ),
    ] = None,
    max_memory: options.MaxMemoryOption = None,
    threads: options.ThreadsOption = None,
    rule: options.RuleOption = None,
    alive: options.AliveOption = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each pattern.")
    ] = False,
) -> None:
    """Say what a pattern is or becomes: period, speed, lifespan, final objects or output."""
    is_batch, status, gap = len(sources) > 1, 0, ""
    if is_batch and rule is not None:
        parse_rule(rule)  # A bad rule is one error, and not one for each file.
    for source in sources:
        label = {"source": source}
        try:
            pattern = options.read_pattern(source, rule, alive)
        except (SparseLifeError, OSError, console.CommandError) as error:
            if not is_batch:
                raise
            status, cause = console.BAD_INPUT, console.describe(error)
            console.note(f"error: {cause}" if source in cause else f"error: {source}: {cause}")
            if as_json:
                console.out(json.dumps(label | {"error": cause}))
            continue
        with progress_bar("generation", 0, period or max_generations) as report:
            analysis = sparselife.analyze(
                pattern,
                period=period,
                max_generations=max_generations,
                max_memory=max_memory,
                threads=threads,
                timeout=timeout,
                on_progress=report,
            )
        if analysis.reason:
            analysis = replace(analysis, reason=_with_flags(analysis.reason))
        figures = _statistics(source, pattern, analysis, timeout, max_memory) if stats else None
        if as_json:
            extra = {"statistics": figures and _statistics_facts(figures)} if stats else {}
            console.out(json.dumps(label | _facts(pattern, analysis) | extra))
        else:
            console.out(gap + _text(label if is_batch else {}, pattern, analysis, figures))
            gap = "\n"
    raise typer.Exit(status)


def _with_flags(reason: str) -> str:
    """Name the library's options as the command line spells them."""
    for option in "max_generations", "max_memory", "timeout":
        reason = reason.replace(option, f"--{option.replace('_', '-')}")
    return reason


def _statistics(
    source: str,
    pattern: Pattern,
    analysis: "Analysis",
    timeout: float | None,
    max_memory: int | None,
) -> "Statistics | None":
    """Measure the pattern, or warn that it can't be done. The analysis is still worth printing."""
    from sparselife.analysis import budget
    from sparselife.analysis.statistics import measure

    reason = "they are for a still life, oscillator or spaceship"
    if analysis.kind != "grows" and analysis.period and analysis.displacement:
        try:
            with budget.limited(timeout, max_memory):
                return measure(to_data(pattern), Motion(analysis.period, *analysis.displacement))
        except OutOfTimeError:
            reason = "they take longer than --timeout"
        except (LimitError, RuleError) as error:
            reason = console.describe(error)
    warn(f"no statistics for {source}: {reason}")
    return None


def _facts(pattern: Pattern, analysis: "Analysis") -> dict[str, Any]:
    mechanism = analysis.mechanism
    codes = [kind.apgcode for kind in mechanism.output] if mechanism else analysis.census or ()
    names = {code: sparselife.object_name(code, rule=analysis.rule) for code in codes}
    name = pattern.name or names.get(analysis.apgcode or "")
    found = {field.name: getattr(analysis, field.name) for field in fields(analysis)}
    facts = {"name": name, **found, "names": names}
    if mechanism:
        output = [kind._asdict() | {"name": names[kind.apgcode]} for kind in mechanism.output]
        facts["mechanism"] = mechanism._asdict() | {"output": output}
    if analysis.objects:
        facts["objects"] = [
            _object_facts(each) | {"name": names[each.apgcode]} for each in analysis.objects
        ]
    return facts


def _object_facts(final: "FinalObject") -> dict[str, Any]:
    return {
        "apgcode": final.apgcode,
        "period": final.period,
        "displacement": final.displacement,
        "bounds": summary.facts(final.pattern)["bounds"],
        "cells": sorted(to_data(final.pattern).cells.to_set()),
    }


def _statistics_facts(figures: "Statistics") -> dict[str, Any]:
    return asdict(figures) | {"bounds": figures.bounds._asdict()}


def _text(
    label: dict[str, str], pattern: Pattern, analysis: "Analysis", figures: "Statistics | None"
) -> str:
    from sparselife.analysis import results, statistics

    known_as = analysis.apgcode and sparselife.object_name(analysis.apgcode, rule=pattern.rule)
    facts = results.describe(analysis)
    heading = {
        "name": pattern.name,
        "rule": analysis.rule,
        "kind": facts["kind"],
        "object": known_as if known_as != pattern.name else None,
    }
    rows = label | {key: value for key, value in heading.items() if value} | facts
    tables = [summary.table(rows | (statistics.describe(figures) if figures else {}))]
    if analysis.census and list(analysis.census) != [analysis.apgcode]:
        tables.append(summary.census_table(analysis.census, pattern.rule))
    if analysis.mechanism:
        tables.append(_output_table(analysis.mechanism, pattern.rule))
    return "\n\n".join(tables)


def _output_table(mechanism: "Mechanism", rule: str) -> str:
    """Return the output as a census for each direction, with what stands still last."""
    from sparselife.analysis.results import direction

    censuses: dict[str, dict[str, int]] = {}
    for code, count, step in sorted(mechanism.output, key=lambda kind: not any(kind.displacement)):
        heading = f"sent {direction(step)}" if any(step) else "left behind"
        census = censuses.setdefault(heading, {})
        census[code] = census.get(code, 0) + count
    return "\n\n".join(
        f"{heading} in each period:\n{summary.census_table(census, rule)}"
        for heading, census in censuses.items()
    )
