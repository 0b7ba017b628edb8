"""Where the viewer looks, how closely, and the characters that show the cells there."""

from dataclasses import dataclass

from sparselife import limits
from sparselife.cells import Bounds, Cell, Cells
from sparselife.pictures import framing, glyphs
from sparselife.pictures.density import Viewport, shades
from sparselife.pictures.glyphs import Glyphs
from sparselife.rules import Grid
from sparselife.support.text import power_of_two

# A character is about twice as high as wide, so one at distance d spans 2^(d+1) × 2^(d+2) cells.
_CLOSEST = -4  # a cell is 8 × 4 characters
_LARGE_CELLS = -2  # a cell is 2 × 1 characters
_HALF_BLOCKS = -1
_FARTHEST = limits.MAX_INTEGER_BITS + 1  # from 0 on, it is Braille with 2^d cells a dot
_SLACK = 3  # dots; a spaceship's centre wobbles, and the camera should not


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
        columns, rows = self._dots(self.columns, self.lines)
        x, y = (coordinate >> self.level for coordinate in self.centre)
        left, top = (x - columns // 2) << self.level, (y - rows // 2) << self.level
        return Viewport(left, top, columns, rows, self.level)

    def _dots(self, columns: int, lines: int) -> tuple[int, int]:
        """Return how many dots begin in so many characters."""
        closeness = max(-self.distance, 0)
        return framing.dots(2 * columns, closeness), framing.dots(4 * lines, closeness)

    def cell_at(self, column: int, line: int) -> Cell:
        """Return the top-left cell under a character."""
        view, closeness = self.view, max(-self.distance, 0)
        x, y = 2 * column >> closeness, 4 * line >> closeness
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
        x, y, width, height = self.view.window
        dot = 1 << self.level
        within = Bounds(x + dot, y + dot, width - 2 * dot, height - 2 * dot)
        return framing.union(within, box) == within

    def following(self, before: Bounds, now: Bounds) -> "Camera":
        """Keep the pattern near the middle and, if all of it was in view, keep it so."""
        # The centre of the bulk jumps when a glider leaves it, and the camera should not.
        slack = max(_SLACK << self.level, min(now.width, now.height) // 4)
        offsets = (to - at for to, at in zip(framing.centre(now), self.centre, strict=True))
        camera = self.moved(*(offset - min(max(offset, -slack), slack) for offset in offsets))
        if self.holds(before) and not camera.holds(now):
            return self.fitted(now, closest=self.distance)
        return camera

    def picture(self, cells: Cells, grid: Grid | None) -> list[str]:
        """Draw the cells in view as lines of text."""
        dots = shades(cells, self.view)
        lines = self._large_cells(dots) if self.has_large_cells else self._glyphs.write(dots)
        return glyphs.outlined(lines, self._characters_of(grid)) if grid else lines

    @property
    def _glyphs(self) -> Glyphs:
        return glyphs.HALF_BLOCKS if self.distance == _HALF_BLOCKS else glyphs.BRAILLE

    def _large_cells(self, dots: list[bytes]) -> list[str]:
        height = 1 << (_LARGE_CELLS - self.distance)
        live, blank, marked = "██" * height, "  " * height, "·".center(2 * height)
        lines = []
        for row in glyphs.LETTERS.write(dots):
            for y in range(height):
                dead = marked if y == (height - 1) // 2 else blank
                lines.append(row.replace(".", dead).replace("O", live)[: self.columns])
        return lines[: self.lines]

    def _characters_of(self, grid: Grid) -> framing.Edges:
        dots = framing.grid_in_view(grid, self.view.window, 1 << self.level)
        left, top, right, bottom = dots.scaled(1 << max(-self.distance, 0))  # in Braille dots
        return framing.Edges(left >> 1, top >> 2, framing.dots(right, 1), framing.dots(bottom, 2))
