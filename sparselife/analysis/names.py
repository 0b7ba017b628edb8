"""The common names of Life's objects, from the table in names.tsv."""

from functools import cache
from importlib import resources

from sparselife.errors import quoted
from sparselife.rules import LIFE, parse_rule


def object_name(apgcode: str, *, rule: str = "B3/S23") -> str | None:
    """Return the common name of the object with this canonical apgcode, or None if it has none.

    Names belong to Life, so under any other rule but LifeHistory or LifeSuper the result is None.
    """
    if not isinstance(apgcode, str):
        raise TypeError(f"an apgcode must be a string such as 'xs4_33', not {quoted(apgcode)}")
    parsed = parse_rule(rule)
    if not (parsed.has_two_states or parsed.states.are_marks):
        return None
    return life_names().get(apgcode) if parsed.table == LIFE.table else None


@cache
def life_names() -> dict[str, str]:
    """Return every name, by apgcode."""
    lines = resources.files(__package__).joinpath("names.tsv").read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))
