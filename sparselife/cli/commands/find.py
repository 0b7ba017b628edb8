"""`sparselife find`: list where one pattern occurs in another, or replace it there."""

import json
from itertools import islice
from typing import Annotated, Any

import typer

from sparselife.cli import console, options, summary
from sparselife.cli.output import PatternOutput
from sparselife.parts.find import Matches, Occurrence, Options
from sparselife.pattern import from_data, to_data
from sparselife.rules import Rule
from sparselife.support.text import counted

_DEFAULT_LIMIT = 100_000


def find(
    source: options.PatternArgument,
    sub: Annotated[
        str, options.source_argument("SUB", "The pattern to find, given in the same ways.")
    ],
    replace: Annotated[
        str | None,
        typer.Option(
            "--replace", metavar="NEW", help="Put this in its place, turned and run as SUB was."
        ),
    ] = None,
    output_name: Annotated[
        str | None, options.output_option("Save what --replace gives, or else print it.")
    ] = None,
    orientations: Annotated[bool, typer.Option(help="Find SUB turned and reflected too.")] = True,
    phases: Annotated[bool, typer.Option(help="Find SUB in all its phases too.")] = True,
    isolated: Annotated[bool, typer.Option(help="The cells around SUB must be dead.")] = True,
    limit: Annotated[
        int, options.count_option("--limit", help="List at most this many. All are counted.")
    ] = _DEFAULT_LIMIT,
    rule: options.RuleOption = None,
    alive: options.AliveOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """List where one pattern occurs in another, or replace it there."""
    if output_name is not None and replace is None:
        raise console.CommandError("--output saves the result of --replace, which is missing")
    output = PatternOutput(output_name or "-", inputs=[sub, replace])
    if as_json and replace is not None and output.is_standard:
        raise console.CommandError("--json and the new pattern can't both be printed: add -o FILE")
    options.check_one_use_of_standard_input(source, sub, replace)
    whole = to_data(output.read_input(source, rule, alive))
    sought = to_data(options.read_pattern(sub))
    matches = Matches(whole, sought, Options(orientations, phases, isolated))

    if replace is not None:
        output.write(from_data(matches.replaced_by(to_data(options.read_pattern(replace)))))
        if output.is_standard:
            return
    shown = islice(matches, min(limit, matches.count))
    if as_json:
        listing = [_facts(occurrence, whole.rule) for occurrence in shown]
        console.out(json.dumps({"count": matches.count, "matches": listing}))
    else:
        heading = f"{'found' if replace is None else 'replaced'} {matches.count:,}"
        if 0 < limit < matches.count:
            heading += f", of which --limit lists the first {limit:,}"
        console.out("\n".join([heading, *(_line(occurrence, whole.rule) for occurrence in shown)]))


def _facts(occurrence: Occurrence, rule: Rule) -> dict[str, Any]:
    orientation = occurrence.orientation(rule)._asdict()
    return occurrence.bounds._asdict() | {"orientation": orientation, "phase": occurrence.phase}


def _line(occurrence: Occurrence, rule: Rule) -> str:
    """Describe a match, and what was done to SUB to get it, in that order."""
    words, orientation = [summary.in_words(occurrence.bounds)], occurrence.orientation(rule)
    if occurrence.phase:
        words.append(f"phase {occurrence.phase}")
    if orientation.flipped:
        words.append("flipped")
    if orientation.turns:
        words.append(counted(orientation.turns, "turn"))
    return ", ".join(words)
