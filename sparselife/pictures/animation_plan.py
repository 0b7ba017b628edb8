"""Planning an animation: how many frames make a loop, and where the camera stands for each.

Frames are never kept, so that memory does not grow with their number. They are computed once to
plan and again to draw.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import islice
from typing import NamedTuple

from sparselife.cells import Bounds, Cell, Cells
from sparselife.pictures import framing
from sparselife.pictures.bulk import Fit, bounds_to_show
from sparselife.rules import Grid

FrameSource = Callable[[], Iterator[Cells]]
"""Each call starts again from the first frame, and gives frames without end."""

Camera = Callable[[int, Bounds | None], Cell]
"""Takes the number of a frame and its bounds, and returns how far the viewport has moved."""

USUAL_FRAMES = 100
_LONGEST_LOOP = 1000  # frames
_SMALL_POPULATION = 2000


class AnimationOptions(NamedTuple):
    frames: int | None
    step: int
    fps: float
    follow: bool


class AnimationPlan(NamedTuple):
    frames: int
    extent: Bounds
    """This rectangle holds every frame, once the camera's movement is taken off."""
    camera: Camera


class _Survey(NamedTuple):
    extent: Bounds | None
    """This rectangle holds all frames."""
    largest: Bounds | None
    """This rectangle would hold all frames if each were centred on (0, 0)."""
    period: int | None = None
    """After so many frames the first one is back, moved by `travel`."""
    travel: Cell = (0, 0)


def plan(
    frame_source: FrameSource, grid: Grid | None, options: AnimationOptions, fit: Fit
) -> AnimationPlan:
    """Choose the length and the view. A periodic pattern gets a whole number of periods."""
    frames, step, _, follow = options
    wanted = frames or USUAL_FRAMES
    max_period = _LONGEST_LOOP if frames is None and step == 1 else 0
    # On a bounded grid a ship does not fly for ever, so coming back elsewhere proves no period.
    survey = _survey(frame_source(), wanted, max_period, fit, may_travel=follow and not grid)
    if survey.period:
        wanted = frames - frames % survey.period if frames else survey.period

    if not follow:
        return AnimationPlan(wanted, framing.subject(survey.extent, grid), lambda *_: (0, 0))
    if not survey.period or grid:
        return AnimationPlan(wanted, framing.subject(survey.largest, None), _on_centre)
    camera = _at_steady_speed(survey.travel, survey.period)
    one_period = (bounds_to_show(cells, fit) for cells in islice(frame_source(), survey.period))
    seen = (_seen_from(camera(number, box), box) for number, box in enumerate(one_period))
    return AnimationPlan(wanted, framing.subject(reduce(framing.union, seen), None), camera)


def _survey(
    source: Iterator[Cells], frames: int, max_period: int, fit: Fit, may_travel: bool
) -> _Survey:
    """Measure so many frames. While the pattern is small, seek its period up to `max_period`."""
    first = cells = next(source)
    so_far = of_frames = _Survey(None, None)
    number = 0
    while number < frames or (number < max_period and cells.population <= _SMALL_POPULATION):
        box = bounds_to_show(cells, fit)
        centred = _seen_from(_on_centre(number, box), box)
        so_far = _Survey(framing.union(so_far.extent, box), framing.union(so_far.largest, centred))
        number += 1
        if number <= frames:
            of_frames = so_far
        cells = next(source)
        travel = _travel(first, cells) if may_travel else (0, 0)
        if cells.population == first.population and cells == first.shift(*travel):
            return so_far._replace(period=number, travel=travel)
    return of_frames


def _travel(first: Cells, later: Cells) -> Cell:
    if not (first.bounds and later.bounds):
        return 0, 0
    return later.bounds.x - first.bounds.x, later.bounds.y - first.bounds.y


def _on_centre(_number: int, box: Bounds | None) -> Cell:
    return framing.centre(box) if box else (0, 0)


def _at_steady_speed(travel: Cell, period: int) -> Camera:
    """Return a camera that moves evenly, because a spaceship's centre also steps back."""
    return lambda number, _box: (number * travel[0] // period, number * travel[1] // period)


def _seen_from(camera: Cell, box: Bounds | None) -> Bounds | None:
    return box._replace(x=box.x - camera[0], y=box.y - camera[1]) if box else None
