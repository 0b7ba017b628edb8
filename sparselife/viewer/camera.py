"""Where the viewer looks, and how closely."""

from dataclasses import dataclass
from itertools import islice

from sparselife import limits
from sparselife.cells import Bounds, Cell
from sparselife.pattern import Pattern
from sparselife.pictures import framing
from sparselife.pictures.framing import Viewport
from sparselife.rules import Grid
from sparselife.support.text import power_of_two

# A character is about twice as high as wide, so one at distance d spans 2^(d+1) × 2^(d+2) cells.
_CLOSEST = -4  # a cell is 8 × 4 characters
_LARGE_CELLS = -2  # a cell is 2 × 1 characters
_FARTHEST = limits.MAX_INTEGER_BITS + 1  # from 0 on, it is Braille with 2^d cells a dot
_SLACK = 3  # dots; a spaceship's centre wobbles, and the camera should not
_LEAST_POPULATION = 20  # fewer cells may come back by chance; no known gun in Life is smaller
_MOST_PROBES = 200


@dataclass(frozen=True)
class Camera:
    """Each method that moves or zooms returns a new camera."""

    centre: Cell = (0, 0)
    distance: int = _LARGE_CELLS
    columns: int = 1
    lines: int = 1

    @property
    def level(self) -> int:
        return max(self.distance, 0)

    @property
    def closeness(self) -> int:
        """A cell is 2^closeness Braille dots a side, and a character is 2 × 4 of those."""
        return max(-self.distance, 0)

    @property
    def has_large_cells(self) -> bool:
        """Say whether each character belongs to a single cell, so that cells can be edited."""
        return self.distance <= _LARGE_CELLS

    @property
    def zoom(self) -> str:
        """Give the ratio of Braille dots to cells, like the scale of a map."""
        if self.distance < 0:
            return f"{1 << -self.distance}:1"
        return f"1:{power_of_two(self.distance)}"

    @property
    def view(self) -> Viewport:
        """Give the dots in view, aligned to multiples of a dot so that moving keeps them whole."""
        columns, rows = (
            framing.dots(n, self.closeness) for n in (2 * self.columns, 4 * self.lines)
        )
        x, y = (coordinate >> self.level for coordinate in self.centre)
        left, top = (x - columns // 2) << self.level, (y - rows // 2) << self.level
        return Viewport(left, top, columns, rows, self.level)

    def cell_at(self, column: int, line: int) -> Cell:
        """Return the top-left cell under a character."""
        view, x, y = self.view, 2 * column >> self.closeness, 4 * line >> self.closeness
        return view.x + (x << self.level), view.y + (y << self.level)

    def moved(self, dx: int, dy: int) -> "Camera":
        centre = self.centre[0] + dx, self.centre[1] + dy
        return Camera(centre, self.distance, self.columns, self.lines)

    def panned(self, across: int, down: int) -> "Camera":
        """Move by so many eighths of the screen."""
        view = self.view
        dx, dy = (max(dots // 8, 1) << self.level for dots in (view.columns, view.rows))
        return self.moved(across * dx, down * dy)

    def pinned(self, cell: Cell, column: int, line: int) -> "Camera":
        """Move so that the cell lies under the character at that column and line."""
        x, y = self.cell_at(column, line)
        return self.moved(cell[0] - x, cell[1] - y)

    def at_origin(self) -> "Camera":
        """Move to the cell (0, 0), close enough to show single cells."""
        return Camera((0, 0), min(self.distance, 0), self.columns, self.lines)

    def for_drawing(self) -> "Camera":
        return Camera(self.centre, min(self.distance, _LARGE_CELLS), self.columns, self.lines)

    def zoomed(self, closer: int) -> "Camera":
        distance = min(max(self.distance - closer, _CLOSEST), _FARTHEST)
        return Camera(self.centre, distance, self.columns, self.lines)

    def fitted(self, box: Bounds, closest: int = _LARGE_CELLS) -> "Camera":
        camera = Camera(framing.centre(box), closest, self.columns, self.lines)
        while not camera.holds(box) and camera.distance < _FARTHEST:
            camera = camera.zoomed(-1)
        return camera

    def holds(self, box: Bounds) -> bool:
        """Say whether the box is in view, with a dot to spare all round for a grid's edge."""
        within = self.view.window.grown(-1 << self.level)
        return within.union(box) == within

    def following(self, before: Bounds, now: Bounds) -> "Camera":
        """Keep the pattern near the middle and, if all of it was in view, keep it so."""
        # The centre of the bulk jumps when a glider leaves it, and the camera should not.
        slack = max(_SLACK << self.level, min(now.width, now.height) // 4)
        offsets = (to - at for to, at in zip(framing.centre(now), self.centre, strict=True))
        camera = self.moved(*(offset - min(max(offset, -slack), slack) for offset in offsets))
        if self.holds(before) and not camera.holds(now):
            return self.fitted(now, closest=self.distance)
        return camera

    def characters_of(self, grid: Grid) -> Bounds:
        """Return the characters that a bounded grid covers."""
        box = framing.grid_in_view(grid, self.view.window, 1 << self.level, 1 << self.closeness)
        right, bottom = framing.dots(box.right, 1), framing.dots(box.bottom, 2)
        return Bounds.from_edges(box.x >> 1, box.y >> 2, right, bottom)


class GunDetector:
    """Tells a gun from a pattern that spreads, so that the camera can stay with the gun.

    It takes a pattern for one once its first cells have gone, come back, and gained others.
    """

    def __init__(self, start: Pattern) -> None:
        self._population = start.population
        self._probes = list(islice(start, _MOST_PROBES))
        self._has_changed = False
        self._is_watching = start.population >= _LEAST_POPULATION

    def finds_gun_in(self, frame: Pattern) -> bool:
        """Say whether this frame shows that the pattern is a gun. It says so at most once."""
        if not self._is_watching:
            return False
        if not all(cell in frame for cell in self._probes):
            self._has_changed = True
        elif self._has_changed and frame.population > self._population:
            self._is_watching = False
        return not self._is_watching
