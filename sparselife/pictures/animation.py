"""Animation, the GIF that `Pattern.animate` returns."""

import io
from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path

from PIL import Image

from sparselife import limits
from sparselife.cells import Bounds, Cells
from sparselife.errors import ArgumentError, LimitError, quoted
from sparselife.pattern_data import PatternData
from sparselife.pictures import gif, notebook, raster
from sparselife.pictures.animation_plan import AnimationOptions, plan
from sparselife.pictures.bulk import bounds_to_show
from sparselife.pictures.sizing import INLINE_SIDE, Style, choose_sizing
from sparselife.rules import Grid
from sparselife.support.files import atomic_write

_SLOWEST, _FASTEST = 0.01, 50  # frames a second; browsers slow down a GIF that asks for more


def checked_options(
    frames: int | None, step: int, fps: float, follow: bool, window: Bounds | None
) -> AnimationOptions:
    if not hasattr(fps, "__float__"):
        raise TypeError(f"fps must be a number, not {quoted(fps)}")
    if not _SLOWEST <= fps <= _FASTEST:
        raise ArgumentError(f"fps must be from {_SLOWEST} to {_FASTEST}, not {quoted(fps)}")
    if follow and window:
        raise ArgumentError("a window stays where it is, so it can't follow: give only one")
    frames = None if frames is None else limits.checked_count(frames, "frames", least=1)
    if frames and frames > limits.MAX_FRAMES:
        raise LimitError(
            f"an animation has at most {limits.MAX_FRAMES:,} frames: choose a larger step"
        )
    return AnimationOptions(
        frames, limits.checked_count(step, "the step", least=1), float(fps), follow
    )


class Animation:
    """A looping GIF of a pattern, as `Pattern.animate` returns it.

    Write it to a file with `save`, or make it the last value of a notebook cell. The frames are
    computed each time that it is saved or shown, so errors of the run are raised then.
    """

    def __init__(
        self,
        frames: Callable[[], Iterator[PatternData]],
        grid: Grid | None,
        style: Style,
        options: AnimationOptions,
    ) -> None:
        self._frames = frames
        self._grid = grid
        self._style = style
        self._options = options

    def save(self, path: str | PathLike[str]) -> None:
        """Write the GIF to a path that ends in .gif. If that fails, an older file is kept."""
        path = Path(path)
        if path.suffix.lower() != ".gif":
            raise ArgumentError(f"an animation is a GIF: end {quoted(path.name)} in .gif")
        with atomic_write(path) as file:
            gif.write(file, self._images(), self._options.fps)

    def _cells(self) -> Iterator[Cells]:
        return (frame.cells for frame in self._frames())

    def _images(self) -> Iterator[Image.Image]:
        animation_plan = plan(self._cells, self._grid, self._options, self._style.fit)
        sizing = choose_sizing(animation_plan.extent, self._style, INLINE_SIDE)
        for number, frame in zip(range(animation_plan.frames), self._frames(), strict=False):
            dx, dy = animation_plan.camera(number, bounds_to_show(frame.cells, self._style.fit))
            yield raster.picture(frame, sizing.moved(dx, dy))

    def _repr_html_(self) -> str:
        file = io.BytesIO()
        gif.write(file, self._images(), self._options.fps)
        return notebook.image(file.getvalue(), "gif", "An animation of a Life pattern")

    def __repr__(self) -> str:
        return "<Animation: save it as a GIF, or show it in a notebook>"
