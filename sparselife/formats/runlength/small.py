"""Small bodies, in plain Python, so that reading or writing one imports no NumPy."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from sparselife.cells import Cell, Cells
from sparselife.cells.runs import Run, from_runs
from sparselife.limits import parse_run_length

_ITEM = re.compile(r"([0-9]*+)([bo$])")


def decode_blocks(blocks: Sequence[tuple[str, Cell]]) -> Cells:
    """Return the union of several bodies, each with its top-left corner."""
    return from_runs([run for body, corner in blocks for run in _live_runs(body, corner)])


def _live_runs(body: str, corner: Cell) -> Iterator[Run]:
    x, y = corner
    for digits, tag in _ITEM.findall(body):
        count = parse_run_length(digits) if digits else 1
        if tag == "o":
            yield Run(x, y, count)
        x, y = (corner[0], y + count) if tag == "$" else (x + count, y)


def encode(cells: Cells, corner: Cell, *, spelled_out: bool) -> str:
    """Return the body for cells whose bounding box starts at `corner`."""
    return "".join(
        tag * count if spelled_out or count < 2 else f"{count}{tag}"
        for count, tag in _items(cells, corner)
    )


def _items(cells: Cells, corner: Cell) -> Iterator[tuple[int, str]]:
    x, y = corner
    for run in _runs_of(cells):
        if run.y > y:
            yield run.y - y, "$"
            x, y = corner[0], run.y
        yield run.x - x, "b"
        yield run.length, "o"
        x = run.x + run.length


def _runs_of(cells: Cells) -> Iterator[Run]:
    # Along a run, x grows in step with the place in the order.
    in_order = enumerate(sorted((y, x) for x, y in cells.to_set()))
    for _, group in groupby(in_order, lambda entry: (entry[1][0], entry[1][1] - entry[0])):
        (_, (y, x)), *rest = group
        yield Run(x, y, 1 + len(rest))
