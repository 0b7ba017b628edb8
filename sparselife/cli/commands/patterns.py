"""`sparselife patterns`: list the bundled patterns."""

from sparselife import catalog
from sparselife.cli import console, summary


def patterns() -> None:
    """List the bundled patterns, which every command takes by name."""
    descriptions = {name: " ".join(catalog.named(name).comments) for name in catalog.names()}
    console.out(summary.table(descriptions))
