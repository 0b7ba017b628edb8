"""Animation, which `Pattern.animate` returns: how many frames it has, and what each one shows.

Frames are never kept, so that memory does not grow with their number. They are computed once to
plan the view, and again to draw.
"""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from PIL import GifImagePlugin, Image, ImageChops

from sparselife import limits
from sparselife.cells import Bounds, Cell, Cells, Motion
from sparselife.errors import ArgumentError, LimitError, quoted
from sparselife.pattern_data import PatternData
from sparselife.pictures import framing, images, notebook
from sparselife.pictures.framing import INLINE_SIDE, STRIP_SIDE, Sizing, Style
from sparselife.support.files import atomic_write
from sparselife.support.repeats import Repeats

_SLOWEST, _FASTEST = 0.01, 50  # frames a second; browsers slow down a GIF that asks for more
_SMALL_POPULATION = 2000
_LONGEST_STRIP = 1000  # frames
_KEEP_PREVIOUS = 1  # the disposal method with which a GIF's frame need hold only what has changed


class _Medium(NamedTuple):
    usual_frames: int
    longest_period: int
    longest_side: int
    loops: bool


_LOOP = _Medium(framing.USUAL_FRAMES, 1000, INLINE_SIDE, loops=True)
_STRIP = _Medium(8, 32, STRIP_SIDE, loops=False)


class _Plan(NamedTuple):
    length: int
    sizing: Sizing
    frames: Iterator[tuple[PatternData, Sizing]]


class Animation:
    """Generations of a pattern, as `Pattern.animate` returns them.

    `save` writes a GIF or a strip, iterating gives the GIF's frames, and a notebook shows it. The
    frames are computed each time, so errors of the run are raised then.
    """

    def __init__(
        self,
        source: Callable[[], Iterator[PatternData]],
        style: Style,
        frames: int | None,
        step: int,
        fps: float,
        follow: bool,
    ) -> None:
        """Each call of `source` starts again from the first frame, and gives them without end."""
        if not hasattr(fps, "__float__"):
            raise TypeError(f"fps must be a number, not {quoted(fps)}")
        if not _SLOWEST <= fps <= _FASTEST:
            raise ArgumentError(f"fps must be from {_SLOWEST} to {_FASTEST}, not {quoted(fps)}")
        if follow and style.window:
            raise ArgumentError("a window stays where it is, so it can't follow: give only one")
        self._count = None if frames is None else limits.checked_count(frames, "frames", least=1)
        if self._count and self._count > limits.MAX_FRAMES:
            raise LimitError(
                f"an animation has at most {limits.MAX_FRAMES:,} frames: choose a larger step"
            )
        self._step = limits.checked_count(step, "the step", least=1)
        self._source, self._style, self._fps, self._follows = source, style, float(fps), follow

    def save(self, path: str | PathLike[str]) -> None:
        """Write a looping .gif, or the frames side by side as .png or .svg.

        If that fails, an older file is kept.
        """
        path = Path(path)
        if (kind := path.suffix.lower()) not in (".gif", ".png", ".svg"):
            raise ArgumentError(f"end {quoted(path.name)} in .gif, or for a strip in .png or .svg")
        if kind != ".gif" and (self._count or 0) > _LONGEST_STRIP:
            raise LimitError(f"a strip has at most {_LONGEST_STRIP:,} frames: choose a larger step")
        with atomic_write(path) as file:
            if kind == ".gif":
                _write_gif(file, self._images(), self._fps)
            else:
                count, sizing, frames = self._plan(_STRIP)
                sheet = images.strip(frames, count, sizing)
                file.write(sheet.svg() if kind == ".svg" else sheet.png())

    def __iter__(self) -> Iterator[Image.Image]:
        """Yield RGB images. Video encoders need even sides, so an odd one gains a pixel."""
        for frame, sizing in self._plan(_LOOP).frames:
            sheet = images.picture(frame, sizing)
            width, height = sheet.size
            image = Image.new("RGB", (width + width % 2, height + height % 2), sheet.ground)
            image.paste(sheet.image())
            yield image

    def _repr_html_(self) -> str:
        file = io.BytesIO()
        _write_gif(file, self._images(), self._fps)
        return notebook.image(file.getvalue(), "gif", "An animation of a Life pattern")

    def __repr__(self) -> str:
        return "<Animation: save it as a GIF or a strip, or show it in a notebook>"

    def _images(self) -> Iterator[Image.Image]:
        return (images.picture(*frame).image() for frame in self._plan(_LOOP).frames)

    def _plan(self, medium: _Medium) -> _Plan:
        """Choose the length and the view. The loop of a periodic pattern has whole periods."""
        count = self._count or medium.usual_frames
        longest_period = medium.longest_period if not self._count and self._step == 1 else 0
        first, extent, motion = self._survey(count, longest_period)
        if motion and not self._count:
            count = motion.period
        elif motion and medium.loops:
            count -= count % motion.period

        def camera(number: int, frame: PatternData) -> Cell:
            if not self._follows:
                return 0, 0
            if motion and not frame.rule.grid:  # A ship's centre also steps back; this does not.
                return motion.drift(number)
            return framing.centre(box) if (box := self._shown(frame.cells)) else (0, 0)

        if self._follows and motion and not first.rule.grid:
            extent = None
            for number, frame in enumerate(islice(self._source(), motion.period)):
                extent = _widened(extent, self._shown(frame.cells), camera(number, frame))
        elif not self._follows and first.board and not first.rule.grid:
            extent = framing.subject_of(first, self._style.fit).union(extent)
        subject = framing.subject(extent, None if self._follows else first.rule.grid)
        sizing = framing.choose_sizing(subject, self._style, medium.longest_side)

        def frames() -> Iterator[tuple[PatternData, Sizing]]:
            for number, frame in enumerate(islice(self._source(), count)):
                yield frame, sizing.moved(*camera(number, frame))

        return _Plan(count, sizing, frames())

    def _survey(
        self, count: int, longest_period: int
    ) -> tuple[PatternData, Bounds | None, Motion | None]:
        """Return the first frame, what holds so many, and how the first comes back if it does.

        While the pattern is small, that is sought further, unless it falls into another cycle.
        Frames that are followed are measured from their centres.
        """
        source = self._source()
        first = frame = next(source)
        start = _without_trail(first)
        # On a bounded grid a ship does not fly for ever, so coming back elsewhere proves no period.
        may_travel = self._follows and not first.rule.grid
        repeats, so_far, extent = Repeats(start), None, None
        for number in range(1, max(count, longest_period) + 1):
            box = self._shown(frame.cells)
            so_far = _widened(so_far, box, framing.centre(box) if box and self._follows else (0, 0))
            extent = so_far if number <= count else extent
            frame = next(source)
            cells, dx, dy = _without_trail(frame), 0, 0
            if may_travel and start.bounds and cells.bounds:
                dx, dy = cells.bounds.x - start.bounds.x, cells.bounds.y - start.bounds.y
            if cells.population == start.population and cells == start.shift(dx, dy):
                return first, so_far, Motion(number, dx, dy)
            if number >= count and (
                cells.population > _SMALL_POPULATION or repeats.period(number, cells)
            ):
                break
        return first, extent, None

    def _shown(self, cells: Cells) -> Bounds | None:
        return framing.bounds_to_show(cells, self._style.fit)


def _without_trail(frame: PatternData) -> Cells:
    """Return the cells that must come back for a period. A trail would keep them from it."""
    return frame.live | frame.walls.painted(2) if frame.rule.states.are_marks else frame.cells


def _widened(extent: Bounds | None, box: Bounds | None, camera: Cell) -> Bounds | None:
    """Make room for a box as it is seen from a camera."""
    return box.shifted(-camera[0], -camera[1]).union(extent) if box else extent


def _write_gif(file: BinaryIO, frames: Iterable[Image.Image], fps: float) -> None:
    """Write an endless loop a frame at a time. Pillow's own `save` would hold every frame."""
    timing = {"duration": 10 * round(100 / fps), "disposal": _KEEP_PREVIOUS}  # in steps of 10 ms
    previous = None
    for image in frames:
        if previous is None:
            header, _ = GifImagePlugin.getheader(Image.new("1", image.size), info={"loop": 0})
            file.writelines(header)
            changed = (0, 0, *image.size)
        else:
            changed = ImageChops.difference(image, previous).getbbox() or (0, 0, 1, 1)
        part = _with_palette(image.crop(changed))
        chunks = GifImagePlugin.getdata(part, changed[:2], include_color_table=True, **timing)
        file.writelines(chunks)
        # Pillow keeps this list on a class of its own, which only the cycle collector frees.
        chunks.clear()
        previous = image
    file.write(b";")


def _with_palette(image: Image.Image) -> Image.Image:
    """Keep the colours exactly if there are at most 256."""
    if image.palette:
        return image
    if not (counted := image.getcolors()):
        return image.quantize(method=Image.Quantize.FASTOCTREE)
    # If no two colours are the same grey, the greys can be their indices, which is much faster.
    colours = [bytes(cast(Sequence[int], colour)) for _, colour in counted]
    greys = Image.frombytes("RGB", (len(colours), 1), b"".join(colours)).convert("L")
    by_grey = dict(zip(greys.tobytes(), colours, strict=True))
    if len(by_grey) < len(counted):
        return image.quantize(method=Image.Quantize.MEDIANCUT)
    image = image.convert("L")
    image.putpalette(b"".join(by_grey.get(grey, bytes(3)) for grey in range(256)))
    return image
