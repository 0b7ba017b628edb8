"""`sparselife analyze`: say what a pattern becomes."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from sparselife.cli import console, options, summary
from sparselife.cli.progress import progress_bar
from sparselife.cli.summary import census_table
from sparselife.pattern import Pattern

if TYPE_CHECKING:
    from sparselife.analysis.classify import Analysis


def analyze(
    source: options.PatternArgument,
    max_generations: Annotated[
        int | None,
        options.count_option(
            "--max-generations", help="Give up after this many. By default, about 100,000."
        ),
    ] = None,
    rule: options.RuleOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Say what a pattern is or becomes: period, speed, lifespan and final objects."""
    from sparselife.analysis.classify import analyze_with_progress
    from sparselife.analysis.stabilization import DEFAULT_GENERATIONS

    pattern = options.read_pattern(source, rule)
    with progress_bar("generation", 0, max_generations or DEFAULT_GENERATIONS) as report:
        analysis = analyze_with_progress(pattern, max_generations, report)
    if as_json:
        console.out(json.dumps(asdict(analysis)))
        return
    console.out(summary.table(_rows(pattern, analysis)))
    if analysis.census and list(analysis.census) != [analysis.apgcode]:
        console.out("\n" + census_table(analysis.census, pattern.rule))


def _rows(pattern: Pattern, analysis: "Analysis") -> dict[str, str]:
    from sparselife.analysis.objects.names import object_name

    known_as = analysis.apgcode and object_name(analysis.apgcode, rule=pattern.rule)
    ends = analysis.kind in ("dies", "settles")
    rows = {
        "name": pattern.name,
        "rule": pattern.rule,
        "kind": _verdict(analysis),
        "object": known_as if known_as != pattern.name else None,
        "lifespan": ends and f"{analysis.lifespan:,} generation{'s' * (analysis.lifespan != 1)}",
        "final population": ends and f"{analysis.final_population:,}",
        "period": analysis.period and f"{analysis.period:,}",
        "growth": analysis.growth
        and f"{analysis.growth:,} cell{'s' * (analysis.growth != 1)} a period",
        "speed": analysis.speed,
        "displacement": analysis.speed and str(analysis.displacement),
        "apgcode": analysis.apgcode,
    }
    return {label: value for label, value in rows.items() if value}


def _verdict(analysis: "Analysis") -> str:
    if analysis.kind == "unknown":
        return f"unknown after {analysis.generations_run:,} generations"
    if analysis.kind == "grows":
        return f"grows, as observed up to generation {analysis.generations_run:,}"
    return analysis.kind
