"""Runs a small job on the plane in one native call, since starting an engine would cost far more.

Cells go in and come out as coordinates, so no quadtree is built. A job that proves too large is
given up, and the caller starts afresh with an engine.
"""

import math
import struct
from collections import deque
from functools import lru_cache
from itertools import chain

import numpy as np

from sparselife.cells import Bounds, Cells, ListedCells
from sparselife.cells.arrays import FARTHEST
from sparselife.engines.tiles.field import TileField
from sparselife.engines.tiles.layout import SmallJob
from sparselife.jit.structs import pointer
from sparselife.rules import Rule
from sparselife.support import clock
from sparselife.support.resources import Resources

MOST_CELLS = 2000
MOST_VISITS = 30_000
"""These take a few tenths of a millisecond, which is all that is lost if the job is given up."""

_POINT = struct.Struct("qq")


def advance(cells: Cells, rule: Rule, generations: int) -> ListedCells | None:
    """Return the cells that many generations later, or None if this is no small job."""
    if rule.grid or generations > FARTHEST or cells.population > MOST_CELLS:
        return None
    if 2 * max(map(abs, cells.bounds or [0])) > FARTHEST:
        return None
    idle = _idle_runners(rule)
    try:
        runner = idle.pop()
    except IndexError:
        runner = _Runner(rule)
    began = clock.now()
    result = runner.advance(cells, generations)
    if not runner.field.code.is_outgrown(clock.now() - began):
        idle.append(runner)
    return result


class _Runner:
    """A field and a buffer of cells that serve one job after another."""

    def __init__(self, rule: Rule) -> None:
        self.field = TileField(rule, Resources(threads=1))
        points = np.zeros(MOST_CELLS * _POINT.size, np.uint8)
        self._points = points.data
        is_compiled = math.isinf(self.field.code.seconds_to_earn)
        visits = MOST_VISITS if is_compiled else MOST_VISITS // 4
        self._job = SmallJob(pointer(points), capacity=MOST_CELLS, most_visits=visits)

    def advance(self, cells: Cells, generations: int) -> ListedCells | None:
        job, points = self._job, self._points
        job.count = count = cells.population
        struct.pack_into(f"{2 * count}q", points, 0, *chain.from_iterable(cells.to_set()))
        return self._result() if self.field.run_small_job(job, generations) else None

    def _result(self) -> ListedCells:
        job = self._job
        cells = ListedCells(_POINT.iter_unpack(self._points[: job.count * _POINT.size]))
        if job.count:
            least, greatest = job.least, job.greatest
            width, height = greatest.x - least.x + 1, greatest.y - least.y + 1
            cells.bounds = Bounds(least.x, least.y, width, height)
        return cells


@lru_cache(maxsize=8)
def _idle_runners(_rule: Rule) -> deque[_Runner]:
    """Return the runners that no job is using. A job takes one out, so threads never share one."""
    return deque()
