"""The apgcode that is canonical under the turns and reflections that a rule allows."""

from collections.abc import Iterable

from sparselife.analysis.budget import check_time
from sparselife.cells import Cell, Motion
from sparselife.formats import apgcode


def canonical_apgcode(candidates: Iterable[Iterable[Cell]], motion: Motion, population: int) -> str:
    """Return the shortest code of the phases and orientations; of those, the first in ASCII."""
    codes = []
    for cells in candidates:
        check_time()
        codes.append(apgcode.encode(cells))
    best = min(codes, key=lambda code: (len(code), code))
    if motion.moves:
        return f"xq{motion.period}_{best}"
    if motion.period > 1:
        return f"xp{motion.period}_{best}"
    return f"xs{population}_{best}"
