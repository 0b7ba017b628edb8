"""`sparselife patterns`: list the bundled patterns."""

from sparselife import catalog
from sparselife.cli import console, summary

# To work these out would take seconds, so a test does. A pattern that is not here is a still life.
_NAMES_BY_KIND = {
    "oscillator": "beacon blinker clock figure-eight koks-galaxy pentadecathlon pulsar "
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


def patterns() -> None:
    """List the bundled patterns, which every command takes by name, with the kind of each."""
    width = max(map(len, _NAMES_BY_KIND))
    rows = {
        name: f"{_KINDS.get(name, 'still life'):<{width}}  {' '.join(catalog.named(name).comments)}"
        for name in catalog.names()
    }
    console.out(summary.table(rows))
