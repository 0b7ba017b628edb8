"""A census as a notebook shows it: a thumbnail, a name and a count for each object."""

from collections.abc import Mapping
from itertools import islice

from sparselife.analysis.objects.names import object_name
from sparselife.cells import Cells
from sparselife.errors import FormatError
from sparselife.formats import apgcode

_MOST_ROWS = 20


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
