"""The common names of Life's objects, from the table in names.tsv."""

from collections.abc import Mapping
from functools import cache
from importlib import resources
from itertools import islice

from sparselife.cells import Cells
from sparselife.errors import FormatError, quoted
from sparselife.formats import apgcode
from sparselife.rules import LIFE
from sparselife.rules.states import MultiStateRule, is_history, parse_any_rule

_MOST_ROWS = 20


def object_name(apgcode: str, *, rule: str = "B3/S23") -> str | None:
    """Return the common name of the object with this canonical apgcode, or None if it has none.

    Names belong to Life, so under any other rule but LifeHistory the result is None.
    """
    if not isinstance(apgcode, str):
        raise TypeError(f"an apgcode must be a string such as 'xs4_33', not {quoted(apgcode)}")
    parsed = parse_any_rule(rule)
    if isinstance(parsed, MultiStateRule) and not is_history(parsed):
        return None
    return life_names().get(apgcode) if parsed.table == LIFE.table else None


@cache
def life_names() -> dict[str, str]:
    """Return every name, by apgcode."""
    lines = resources.files(__package__).joinpath("names.tsv").read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))


def census_html(census: Mapping[str, int] | None, rule: str, title: str = "Census") -> str:
    """Return a table of the first objects in a census, or "" if there are none."""
    from sparselife.pictures import notebook  # loads Pillow

    if not census:
        return ""
    rows = [
        (_cells(code), object_name(code, rule=rule), count, code)
        for code, count in islice(census.items(), _MOST_ROWS)
    ]
    if len(census) > len(rows):
        title += f": the first {len(rows)} of {len(census):,} kinds"
    return notebook.table(title, ("", "name", "count", "apgcode"), rows)


def _cells(code: str) -> Cells | None:
    try:
        return apgcode.to_cells(code)
    except FormatError:  # the code of a growing pattern holds no cells
        return None
