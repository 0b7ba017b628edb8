"""The names of objects, which are those of the bundled patterns."""

from functools import cache

from sparselife import catalog
from sparselife.analysis.objects.periodic import find_object
from sparselife.errors import quoted
from sparselife.pattern import to_data
from sparselife.rules import parse_rule

_LONGEST_PERIOD = 30  # of any bundled pattern


def object_name(apgcode: str, *, rule: str = "B3/S23") -> str | None:
    """The name of the object with this canonical apgcode, or None if it has none in this rule."""
    if not isinstance(apgcode, str):
        raise TypeError(f"an apgcode must be a string such as 'xs4_33', not {quoted(apgcode)}")
    return _names().get((parse_rule(rule).table, apgcode))


@cache
def _names() -> dict[tuple[bytes, str], str | None]:
    names = {}
    for data in (to_data(catalog.named(name)) for name in catalog.names()):
        if placed := find_object(data.cells.to_set(), data.rule, _LONGEST_PERIOD):
            names[data.rule.table, placed[0].apgcode] = data.name
    return names
