"""What the results of analyses and searches have in common when a notebook shows them."""

from collections.abc import Mapping
from typing import Self

from sparselife.analysis.names import object_name
from sparselife.cells import Cells
from sparselife.errors import FormatError
from sparselife.formats import apgcode
from sparselife.pattern_data import PatternData

OBJECT_HEADINGS = ("", "count", "name", "apgcode")


class Pictured:
    """A result that pictures its pattern. That is no field, so `asdict` gives the facts alone."""

    _subject: PatternData | None = None

    def _about(self, subject: PatternData) -> Self:
        vars(self)["_subject"] = subject
        return self

    def _figure(self) -> str:
        from sparselife.pictures import notebook  # loads Pillow

        return notebook.figure(self._subject) if self._subject else ""


def census_html(census: Mapping[str, int] | None, rule: str, title: str) -> str:
    """Return a table of every kind of object, or "" if there are none."""
    from sparselife.pictures import notebook

    if not census:
        return ""
    rows = [object_row(code, count, rule) for code, count in census.items()]
    return notebook.table(title, OBJECT_HEADINGS, rows)


def object_row(code: str, count: int, rule: str) -> tuple[object, ...]:
    cells: Cells | None
    try:
        cells = apgcode.to_cells(code)
    except FormatError:  # The code of a growing pattern holds no cells.
        cells = None
    return cells, count, object_name(code, rule=rule), code
