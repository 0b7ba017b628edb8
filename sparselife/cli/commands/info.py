"""`sparselife info`: describe a pattern."""

import json

from sparselife.cli import console, options, summary
from sparselife.support.text import printable


def info(
    source: options.PatternArgument,
    rule: options.RuleOption = None,
    alive: options.AliveOption = None,
    keep_states: options.KeepStatesOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Show a pattern's rule, generation, population, bounds and comments."""
    pattern = options.read_pattern(source, rule, alive, keep_states)
    if as_json:
        console.out(json.dumps(summary.facts(pattern)))
        return
    console.out(summary.table(summary.rows(pattern)))
    if pattern.comments:
        console.out("\n".join(["", *map(printable, pattern.comments)]))
