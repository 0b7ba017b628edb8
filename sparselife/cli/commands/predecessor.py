"""`sparselife predecessor`: find what came before a pattern, or prove that nothing did."""

import json
from typing import Annotated

import typer

from sparselife.cli import console, options, questions, summary
from sparselife.cli.console import CommandError
from sparselife.cli.output import PatternOutput
from sparselife.pattern import Pattern
from sparselife.solve import predecessors
from sparselife.support.text import counted


def predecessor(
    source: options.PatternArgument,
    generations: Annotated[int, options.generations_option("How far to go back.")] = 1,
    margin: Annotated[
        int | None,
        options.count_option(
            "--margin",
            help="How far beyond the pattern's bounds to look; by default 2. "
            "A finite grid is searched whole.",
        ),
    ] = None,
    orphan: Annotated[
        bool,
        typer.Option(
            "--orphan", help="Ask only whether it has no predecessor whatever lies around it."
        ),
    ] = False,
    timeout: questions.TimeoutOption = None,
    rule: options.RuleOption = None,
    alive: options.AliveOption = None,
    output_name: questions.OutputOption = None,
    format: options.FormatOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Find what came before a pattern, or prove that nothing did."""
    options.check_one_use_of_standard_output(output_name, as_json)
    output = PatternOutput(output_name, format, inputs=[source])
    if orphan and (output or generations != 1 or margin is not None):
        raise CommandError("--orphan answers yes or no: it takes no -o, -g or --margin")
    target = options.read_pattern(source, rule, alive)
    if orphan:
        _report_orphan(target, timeout, as_json)
        return

    margin = predecessors.DEFAULT_MARGIN if margin is None else margin
    with questions.searching() as progress:
        found = predecessors.predecessor(
            target, generations, margin=margin, timeout=timeout, on_progress=progress
        )
    box = predecessors.search_box(target, margin)
    proof = (
        f"under {target.rule}, nothing within {summary.in_words(box)} becomes "
        f"exactly this pattern in {counted(generations, 'generation')}"
    )
    asked = {"rule": target.rule, "generations": generations, "box": box and box._asdict()}
    questions.report(found, proof, asked, output, as_json)


def _report_orphan(target: Pattern, timeout: float | None, as_json: bool) -> None:
    with questions.searching() as progress:
        is_orphan = predecessors.is_orphan(target, timeout=timeout, on_progress=progress)
    box = target.bounds
    if as_json:
        facts = {"orphan": is_orphan, "rule": target.rule, "box": box and box._asdict()}
        console.out(json.dumps(facts))
        return
    cells = f"the cells within {summary.in_words(box)}" if box else "empty bounds"
    if is_orphan:
        console.out(f"orphan: under {target.rule}, nothing leads to {cells}, whatever is around")
    else:
        console.out(f"no orphan: under {target.rule}, something leads to {cells}")
