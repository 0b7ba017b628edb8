"""Pattern, the value that users hold."""

from __future__ import annotations

import dataclasses
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, cast

from sparselife import formats, limits
from sparselife.cells import Bounds, Cell, Cells
from sparselife.cells.geometry import FLIP_X, FLIP_Y, QUARTER_TURNS
from sparselife.cells.views import CellSet, StateMap
from sparselife.engines import EngineName, Simulation
from sparselife.engines.auto.engine import advance_at_once
from sparselife.errors import ArgumentError, quoted
from sparselife.formats import FormatName
from sparselife.long_runs import ResumableRun
from sparselife.parts import orientations, periods, walls
from sparselife.parts.find import Matches, Occurrence, Options
from sparselife.parts.orientations import Orientation
from sparselife.pattern_data import (
    PatternData,
    array_window,
    checked_cells,
    checked_comments,
    checked_name,
    checked_states,
    checked_window,
    combined,
    placed_on_grid,
    subsets,
    under_new_rule,
)
from sparselife.pictures import terminal
from sparselife.pictures.colours import ThemeName
from sparselife.pictures.framing import Fit, checked_style
from sparselife.rules import LIFE, parse_rule
from sparselife.support import clock
from sparselife.support.resources import Resources

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray
    from PIL.Image import Image

    from sparselife.pictures.animation import Animation
    from sparselife.player.page import Player

_KEEP: Any = object()


class Pattern:
    """Live cells `(x, y)` under a rule, with x to the right and y down.

    A pattern is immutable. Two are equal if their cells, position included, and rules are.
    """

    __slots__ = ("_data",)
    _data: PatternData

    def __init__(
        self,
        cells: Iterable[tuple[SupportsIndex, SupportsIndex]] = (),
        *,
        rule: str | None = None,
        generation: int = 0,
        name: str | None = None,
        comments: Iterable[str] = (),
    ) -> None:
        """Take `(x, y)` pairs, a mapping of them to states, or the cells of another Pattern.

        The rule is by default that Pattern's, and otherwise Life.
        """
        usual = cells._data.rule if isinstance(cells, Pattern) else LIFE
        parsed = usual if rule is None else parse_rule(rule, carried=usual.states.file_text)
        if isinstance(cells, Pattern):
            checked = under_new_rule(cells._data.cells, cells._data.rule, parsed)
        else:
            checked = checked_cells(cells, parsed)
        self._data = PatternData(
            placed_on_grid(checked, parsed),
            parsed,
            limits.checked_count(generation, "the generation"),
            checked_name(name),
            checked_comments(comments),
        )

    @classmethod
    def _of(cls, data: PatternData) -> Self:
        """Wrap data that has been checked already."""
        pattern = object.__new__(cls)
        pattern._data = data
        return pattern

    # What it is

    @property
    def cells(self) -> Set[Cell]:
        """The live cells, as a read-only set that lists nothing until it is iterated."""
        return CellSet(self._data.live)

    @property
    def states(self) -> Mapping[Cell, int]:
        """The state of every cell that is not in state 0, as a read-only and lazy mapping."""
        return StateMap(self._data.cells)

    @property
    def state_counts(self) -> dict[int, int]:
        """How many cells are in each state that occurs, except 0."""
        return dict(self._data.cells.state_counts)

    @property
    def population(self) -> int:
        """The number of live cells. Cells in other states don't count."""
        return self._data.live.population

    @property
    def bounds(self) -> Bounds | None:
        """The smallest rectangle that holds every cell not in state 0, or None if none is."""
        return self._data.cells.bounds

    @property
    def rule(self) -> str:
        """The rule in canonical form, such as "B3/S23" or "B3/S23:T20,9"."""
        return str(self._data.rule)

    @property
    def generation(self) -> int:
        return self._data.generation

    @property
    def name(self) -> str | None:
        return self._data.name

    @property
    def comments(self) -> tuple[str, ...]:
        return self._data.comments

    def __contains__(self, cell: object) -> bool:
        return cell in self.cells

    def __iter__(self) -> Iterator[Cell]:
        """Yield the live cells lazily, row by row."""
        return iter(self._data.live)

    def __bool__(self) -> bool:
        return bool(self._data.cells)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._data.rule == other._data.rule and self._data.cells == other._data.cells

    def __hash__(self) -> int:
        return hash((self._data.cells, self.rule))

    def __reduce__(self) -> tuple[Any, ...]:
        return from_data, (dataclasses.replace(self._data),)  # The copy has nothing cached.

    # What it becomes

    def advance(
        self,
        generations: int = 1,
        *,
        engine: EngineName | str = "auto",
        threads: int | None = None,
        max_memory: int | str | None = None,
        on_progress: Callable[[int], object] | None = None,
        checkpoint: str | PathLike[str] | None = None,
    ) -> Pattern:
        """Return the pattern that many generations later.

        `max_memory` is in bytes, or a text such as "1G". `on_progress` is called now and then with
        the generation reached. A `checkpoint` file is kept up to date, and resumed if it exists.
        """
        data, count = self._data, limits.checked_count(generations, "the number of generations")
        target = data.generation + count
        if checkpoint is not None:
            run = ResumableRun(
                data,
                target,
                Path(checkpoint),
                engine=engine,
                threads=threads,
                max_memory=max_memory,
            )
            return from_data(run.finish(on_progress))
        if engine == "auto" and on_progress is None:
            cells = advance_at_once(data.cells, data.rule, count, Resources(threads, max_memory))
            if cells is not None:
                later = PatternData(cells, data.rule, target, data.name, data.comments, data.board)
                return from_data(later)
        simulation = simulate(self, engine=engine, threads=threads, max_memory=max_memory)
        simulation.advance(generations, on_progress)
        return snapshot(self, simulation)

    def evolve(
        self,
        step: int = 1,
        *,
        engine: EngineName | str = "auto",
        threads: int | None = None,
        max_memory: int | str | None = None,
        on_progress: Callable[[int], object] | None = None,
    ) -> Iterator[Pattern]:
        """Yield this pattern, then every `step`-th generation, without end."""
        step = limits.checked_count(step, "the step", least=1)
        simulation = simulate(self, engine=engine, threads=threads, max_memory=max_memory)

        def frames() -> Iterator[Pattern]:
            yield self
            with clock.paced(on_progress) as report:
                while True:
                    simulation.advance(step, report)
                    yield snapshot(self, simulation)

        return frames()

    # Transforms

    def shift(self, dx: int, dy: int) -> Pattern:
        cells = self._data.cells.shift(
            limits.checked_integer(dx, "dx"), limits.checked_integer(dy, "dy")
        )
        return self._with_cells(cells)

    def crop(self, window: tuple[int, int, int, int]) -> Pattern:
        """Keep only the cells in the rectangle (x, y, width, height)."""
        return self._with_cells(self._data.cells.crop(checked_window(window)))

    def rotate(self, quarter_turns: int = 1) -> Pattern:
        """Turn clockwise as drawn, about the cell (0, 0): one turn is (x, y) -> (-y, x)."""
        turns = limits.checked_integer(quarter_turns, "the number of turns")
        if turns and (turns % 30 == 0 or turns % 45 == 0):
            meant = f"use rotate({turns // 90})" if turns % 90 == 0 else "a square grid has no turn"
            raise ArgumentError(f"rotate counts quarter turns: for {turns} degrees, {meant}")
        return self._with_cells(self._data.cells.transformed(QUARTER_TURNS[turns % 4]))

    def flip_horizontal(self) -> Pattern:
        """Send each cell (x, y) to (-x, y)."""
        return self._with_cells(self._data.cells.transformed(FLIP_X))

    def flip_vertical(self) -> Pattern:
        """Send each cell (x, y) to (x, -y)."""
        return self._with_cells(self._data.cells.transformed(FLIP_Y))

    def normalized(self) -> Pattern:
        """Return the pattern shifted so that its bounds start at (0, 0)."""
        return self._with_cells(orientations.normalized(self._data.cells))

    def orientations(self) -> list[Pattern]:
        """Return its distinct normalized images under the rule's turns and reflections."""
        images = orientations.orientations(self._data.cells, self._data.rule)
        return list(map(self._with_cells, images))

    def canonical(self) -> Pattern:
        """Return one of its `orientations`, which is the same for all of them."""
        return self._with_cells(orientations.canonical(self._data.cells, self._data.rule))

    def replace(
        self,
        *,
        rule: str = _KEEP,
        generation: int = _KEEP,
        name: str | None = _KEEP,
        comments: Iterable[str] = _KEEP,
    ) -> Pattern:
        """Change some details. A new rule's grid must hold the cells where they lie."""
        old = self._data
        new_rule = (
            old.rule if rule is _KEEP else parse_rule(rule, carried=old.rule.states.file_text)
        )
        return from_data(
            PatternData(
                placed_on_grid(under_new_rule(old.cells, old.rule, new_rule), new_rule),
                new_rule,
                old.generation
                if generation is _KEEP
                else limits.checked_count(generation, "the generation"),
                old.name if name is _KEEP else checked_name(name),
                old.comments if comments is _KEEP else checked_comments(comments),
                old.board,
            )
        )

    def _with_cells(self, cells: Cells) -> Pattern:
        old = self._data
        cells = placed_on_grid(cells, old.rule)
        return from_data(PatternData(cells, old.rule, old.generation, old.name, old.comments))

    # Taking it apart

    def select(self, *states: int) -> Pattern:
        """Return the cells in these states as live ones, under the rule beneath or else Life."""
        data = self._data
        cells = data.cells.where(checked_states(states, data.rule))
        return from_data(dataclasses.replace(data, cells=cells, rule=data.rule.beneath))

    def components(self, *, distance: int = 1) -> list[Pattern]:
        """Return, in place, the groups of cells joined by steps of at most `distance`."""
        from sparselife.parts import clusters  # loads NumPy

        distance = limits.checked_count(distance, "the distance", least=1)
        data = self._data.for_live_cells("components")
        groups = clusters.components(data.cells, data.rule, distance)
        return list(map(from_data, subsets(data, groups)))

    def envelope(
        self,
        generations: int,
        *,
        threads: int | None = None,
        max_memory: int | str | None = None,
        on_progress: Callable[[int], object] | None = None,
    ) -> Pattern:
        """Return every cell that is alive in any generation from now to so many later."""
        generations = limits.checked_count(generations, "the number of generations")
        beneath = self._data.rule.for_live_cells("envelope")
        budgeted = partial(Simulation, threads=threads, max_memory=max_memory)
        with clock.paced(on_progress) as report:
            start = walls.for_run(self._data, generations, budgeted)
            simulation = budgeted(start.cells, start.rule, start.generation)
            cells = periods.envelope(simulation, start.rule, generations, report)
        return from_data(PatternData(cells, beneath, self.generation))

    def find(
        self, sub: Pattern, *, orientations: bool = True, phases: bool = True, isolated: bool = True
    ) -> Iterator[Match]:
        """Yield each occurrence of `sub` once, in place, from the top down.

        It may be turned and reflected, and in any of its phases under this pattern's rule if it is
        periodic, a gun or a puffer. `isolated` asks that the cells around it be dead.
        """
        matches = Matches(self._data, to_data(sub), Options(orientations, phases, isolated))
        return map(Match._of, subsets(self._data.for_live_cells("find"), matches))

    def substitute(
        self,
        old: Pattern,
        new: Pattern,
        *,
        orientations: bool = True,
        phases: bool = True,
        isolated: bool = True,
    ) -> Pattern:
        """Replace all that `find` gives for `old` by `new`, run, turned and shifted as it was."""
        options = Options(orientations, phases, isolated)
        matches = Matches(self._data, to_data(old), options, "substitute")
        return from_data(matches.replaced_by(to_data(new)))

    # Set algebra

    def __le__(self, other: Pattern) -> bool:
        return self.cells <= other.cells if isinstance(other, Pattern) else NotImplemented

    def __or__(self, other: Pattern) -> Pattern:
        return self._combine(operator.or_, other)

    def __and__(self, other: Pattern) -> Pattern:
        return self._combine(operator.and_, other)

    def __sub__(self, other: Pattern) -> Pattern:
        return self._combine(operator.sub, other)

    def __xor__(self, other: Pattern) -> Pattern:
        return self._combine(operator.xor, other)

    def _combine(self, operation: Callable[[Cells, Cells], Cells], other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return from_data(combined(operation, self._data, other._data))

    # Output

    def save(self, path: str | PathLike[str], *, format: FormatName | str | None = None) -> None:
        """Write a file, in the format of its extension unless `format` names one."""
        formats.save(self._data, Path(path), format)

    def to_array(
        self, window: tuple[int, int, int, int] | None = None, *, dtype: DTypeLike = "uint8"
    ) -> NDArray[Any]:
        """Return the cells in (x, y, width, height) as their states, indexed by [row, column].

        By default the window is the whole of a finite grid, and otherwise the pattern's bounds.
        """
        from sparselife.cells.arrays import to_matrix

        box = array_window(self._data) if window is None else checked_window(window)
        limits.check_board_size(box.width, box.height)
        return to_matrix(self._data.cells, box, dtype)

    def to_image(
        self,
        *,
        window: tuple[int, int, int, int] | None = None,
        size: int | tuple[int, int] | None = None,
        cell_size: int | None = None,
        theme: ThemeName | str = "light",
        grid_lines: bool = True,
        fit: Fit = "all",
        caption: bool = False,
        counts: bool = False,
        changes: bool = False,
    ) -> Image:
        """Draw an RGB Pillow image of the whole pattern, or of the cells in (x, y, width, height).

        `size` is the image and `cell_size` a cell, in pixels. `theme` is "light" or "dark".
        `fit="bulk"` leaves out far strays, such as escaped gliders. `caption` adds the name, rule,
        generation and population below, and the number of cells outside the picture. `counts`
        writes each cell's live neighbours. `changes` rings the cells that are about to be born,
        and crosses those that are about to die.
        """
        from sparselife.pictures import images

        box = None if window is None else checked_window(window)
        style = checked_style(
            box, size, cell_size, theme, grid_lines, fit, caption, counts, changes
        )
        return images.still(self._data, style).image().convert("RGB")

    def animate(
        self,
        frames: int | None = None,
        *,
        step: int = 1,
        fps: float = 10,
        follow: bool = False,
        window: tuple[int, int, int, int] | None = None,
        size: int | tuple[int, int] | None = None,
        cell_size: int | None = None,
        theme: ThemeName | str = "light",
        grid_lines: bool = True,
        fit: Fit = "all",
        caption: bool = False,
        counts: bool = False,
        changes: bool = False,
        engine: EngineName | str = "auto",
        threads: int | None = None,
        max_memory: int | str | None = None,
        on_progress: Callable[[int], object] | None = None,
    ) -> Animation:
        """Picture every `step`-th generation, to `save` as a GIF or a strip, show or iterate.

        A GIF's `frames` are cut to whole periods; by default it has one period, or else 100.
        `follow` moves the view with the pattern. The rest is as in `to_image` and `advance`.
        """
        from sparselife.pictures.animation import Animation

        def frame_source() -> Iterator[PatternData]:
            later = self.evolve(
                step, engine=engine, threads=threads, max_memory=max_memory, on_progress=on_progress
            )
            return (frame._data for frame in later)

        box = None if window is None else checked_window(window)
        style = checked_style(
            box, size, cell_size, theme, grid_lines, fit, caption, counts, changes
        )
        return Animation(frame_source, style, frames, step, fps, follow)

    def play(self, *, theme: ThemeName | str = "auto") -> Player:
        """Make a web page that plays the pattern, to `save` or to show in a notebook.

        `theme` is "light" or "dark", or "auto" to follow the reader's system.
        """
        from sparselife.player.page import Player

        return Player(self._data, theme)

    def _repr_html_(self) -> str:
        """Show the bulk of the pattern in a notebook, with a caption."""
        from sparselife.pictures import notebook

        return notebook.figure(self._data)

    def _repr_png_(self) -> bytes:
        """Show the same where HTML can't be shown."""
        from sparselife.pictures import notebook

        return notebook.captioned_png(self._data)

    def __str__(self) -> str:
        """Draw a picture that fits the terminal."""
        room = terminal.terminal_size(reserved_lines=1)
        return terminal.picture(self._data, *room)

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return (
            f"<Pattern{name}: population {self.population}, "
            f"generation {self.generation}, rule {self.rule}>"
        )


class Match(Pattern):
    """An occurrence that `find` gives: the pattern sought, run, then turned, then shifted."""

    __slots__ = ()

    @property
    def phase(self) -> int:
        """The fewest generations after which the pattern sought looks like this."""
        return cast(Occurrence, self._data.cells).phase

    @property
    def orientation(self) -> Orientation:
        return cast(Occurrence, self._data.cells).orientation(self._data.rule)


def load(
    path: str | PathLike[str],
    *,
    alive: str | None = None,
    rule: str | None = None,
) -> Pattern:
    """Read the pattern in a file. Its content decides the format, not its name.

    `alive` is the mark of a live cell, for a grid that does not make it plain. `rule` takes the
    place of the file's own. With the rule "Life", a file that has states gives its live cells.
    """
    with Path(path).open("rb") as stream:
        data = formats.read(stream, str(path), rule=rule, alive=alive)
    return from_data(data)


def loads(
    data: str | bytes,
    *,
    alive: str | None = None,
    rule: str | None = None,
) -> Pattern:
    """Read the pattern in a text, or in the bytes of a file. The options are those of `load`."""
    return from_data(formats.loads(data, rule=rule, alive=alive))


def dumps(pattern: Pattern, *, format: FormatName | str = "rle") -> str:
    """Return the text of a pattern file: "rle", "cells", "life106", "mc" or "csv"."""
    return formats.dumps(to_data(pattern), format)


# For the layers above, which work with a pattern's parts. None of these is exported.


from_data = Pattern._of


def to_data(pattern: Pattern) -> PatternData:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"expected a Pattern, not {quoted(pattern)}")
    return pattern._data


def simulate(
    pattern: Pattern,
    *,
    engine: EngineName | str = "auto",
    threads: int | None = None,
    max_memory: int | str | None = None,
) -> Simulation:
    start = to_data(pattern)
    return Simulation(
        start.cells,
        start.rule,
        start.generation,
        engine=engine,
        threads=threads,
        max_memory=max_memory,
    )


def snapshot(start: Pattern, simulation: Simulation) -> Pattern:
    """Return the pattern that the simulation of `start` has reached."""
    cells, generation = simulation.cells(), simulation.generation
    return from_data(dataclasses.replace(start._data, cells=cells, generation=generation))
