"""`sparselife info`: describe a pattern."""

import json

from sparselife.cli import console, options, summary
from sparselife.support.text import printable


def info(
    source: options.PatternArgument,
    rule: options.RuleOption = None,
    alive: options.AliveOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Show a pattern's rule, generation, population, bounds and comments."""
    pattern = options.read_pattern(source, rule, alive)
    if as_json:
        console.out(json.dumps(summary.facts(pattern)))
        return
    console.out(summary.table(summary.rows(pattern)))
    if pattern.comments:
        console.out("\n".join(["", *map(printable, pattern.comments)]))
