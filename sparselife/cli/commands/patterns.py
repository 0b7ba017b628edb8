"""`sparselife patterns`: list the bundled patterns."""

import json
from typing import Any

from sparselife import catalog
from sparselife.cli import console, options, summary

# To work these out would take seconds, so a test does. A pattern that is not here is a still life.
_NAMES_BY_KIND = {
    "oscillator": "beacon blinker buckaroo clock figure-eight koks-galaxy pentadecathlon pulsar "
    "queen-bee-shuttle toad tumbler",
    "spaceship": "canada-goose copperhead glider hwss loafer lwss mwss sir-robin weekender",
    "methuselah": "acorn b-heptomino diehard herschel pi-heptomino r-pentomino rabbits "
    "switch-engine thunderbird",
    "gun": "gosper-glider-gun simkin-glider-gun",
    "puffer": "block-laying-switch-engine puffer-1",
    "rake": "backrake-1",
    "spacefiller": "spacefiller",
    "replicator": "replicator",
}
_KINDS = {name: kind for kind, names in _NAMES_BY_KIND.items() for name in names.split()}


def patterns(as_json: options.JsonOption = False) -> None:
    """List the bundled patterns, which every command takes by name, with the kind of each."""
    listing = [_facts(name) for name in catalog.names()]
    if as_json:
        console.out(json.dumps({"count": len(listing), "patterns": listing}))
        return
    width = max(map(len, _NAMES_BY_KIND))
    rows = {facts["name"]: f"{facts['kind']:<{width}}  {facts['comment']}" for facts in listing}
    console.out(summary.table(rows))


def _facts(name: str) -> dict[str, Any]:
    pattern = catalog.named(name)
    kind, comment = _KINDS.get(name, "still life"), " ".join(pattern.comments)
    return {"name": name, "kind": kind, "comment": comment} | summary.facts(pattern)
