"""A board as a file holds it: rows of cells with a size, and the notation that they came in."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sparselife import limits
from sparselife.cells import Bounds, Cells, ListedCells
from sparselife.formats import runlength
from sparselife.formats.metadata import OPEN_EDGES, comment_lines, stated_lines
from sparselife.pattern_data import PatternData, corner_on_grid
from sparselife.rules import LIFE, Rule

_TO_BODY = str.maketrans("01", "bo")
_FROM_BODY = str.maketrans("bo", "01")


class Notation(NamedTuple):
    separator: str = ","
    """What stands between the cells of a row."""
    dead: str = "0"
    alive: str = "1"
    is_literal: bool = False
    """Whether the rows are in brackets. With no separator, each row is then one string."""


CSV = Notation()
JSON = Notation(is_literal=True)
PLAINTEXT = Notation("", ".", "O")


class Board(NamedTuple):
    rows: list[str]
    """Strings of 0 and 1. A row may stop early, and is dead from there on."""
    notation: Notation

    @property
    def box(self) -> Bounds:
        return Bounds(0, 0, max(map(len, self.rows), default=0), len(self.rows))

    @property
    def population(self) -> int:
        return sum(row.count("1") for row in self.rows)

    def padded(self) -> "Board":
        """Return the same board with rows of equal length."""
        _, _, width, height = self.box
        limits.check_board_size(width, height)
        return self._replace(rows=[row.ljust(width, "0") for row in self.rows])

    def cells(self) -> Cells:
        """Return the live cells, with the board's top-left corner at (0, 0)."""
        limits.check_board_size(sum(map(len, self.rows)), 1)  # Short rows count as they stand.
        return runlength.decode("$".join(row.rstrip("0") for row in self.rows).translate(_TO_BODY))


class BoardFile(NamedTuple):
    """A board, and what its file says of it."""

    board: Board
    rule: Rule | None
    """The rule that the file names. Its grid, if any, gives the edges."""
    generation: int
    name: str | None
    comments: tuple[str, ...]

    @property
    def facts(self) -> PatternData:
        """All but the cells, for a file that can't carry a rule table."""
        rule = (self.rule or LIFE).without_file
        return PatternData(ListedCells(), rule, self.generation, self.name, self.comments)

    def as_pattern(self) -> PatternData:
        box, rule = self.board.box, self.rule or LIFE
        corner = corner_on_grid(box.width, box.height, rule.grid) if rule.grid else (0, 0)
        cells = self.board.cells().shift(*corner)
        return replace(self.facts, cells=cells, rule=rule, board=box.shifted(*corner))

    def text(self, *, with_facts: bool = False) -> str:
        return "".join(
            write_with_facts(self.board, self.facts) if with_facts else write(self.board)
        )


def own_board(data: PatternData) -> Bounds | None:
    """Return the board that a pattern came from, as long as that holds all its cells."""
    board = data.board
    has_area = board and board.width and board.height
    return board if board and has_area and board.union(data.cells.bounds) == board else None


def window_of(data: PatternData) -> Bounds | None:
    """Return a pattern's rectangle as a board: its finite grid, or else its own board."""
    grid = data.rule.grid
    if grid and grid.is_finite:
        return Bounds(grid.x.start, grid.y.start, grid.x.size, grid.y.size)
    return own_board(data)


def from_cells(cells: Cells, box: Bounds, notation: Notation) -> Board:
    """Return the board of a box that holds all the cells."""
    limits.check_board_size(box.width, box.height)
    left, top, _, _ = cells.bounds or box
    drawn = "".join(runlength.encode(cells, spelled_out=True)).translate(_FROM_BODY).split("$")
    rows = [""] * (top - box.y) + ["0" * (left - box.x) + row for row in drawn]
    rows += [""] * (box.height - len(rows))
    return Board([row.ljust(box.width, "0") for row in rows[: box.height]], notation)


def write(board: Board) -> Iterator[str]:
    """Yield the text of a board with rows of equal length. A literal is written as JSON."""
    separator, dead, alive, is_literal = board.notation
    if not is_literal:
        marks = str.maketrans({"0": dead, "1": alive})
        yield from (separator.join(row).translate(marks) + "\n" for row in board.rows)
    elif (separator, dead, alive) == (",", "0", "1"):
        yield "[" + ",".join(f"[{','.join(row)}]" for row in board.rows) + "]\n"
    else:
        fields = [[alive if state == "1" else dead for state in row] for row in board.rows]
        rows = fields if separator else list(map("".join, fields))
        yield json.dumps(rows, ensure_ascii=False, separators=(",", ":")) + "\n"


def write_with_facts(board: Board, data: PatternData) -> Iterator[str]:
    """Yield the text of a board, with what its notation can say of the pattern that it shows."""
    if not board.notation.is_literal:
        tags = ("#N", "#") if board.notation.dead == "0" else ("!Name:", "!")
        yield from comment_lines(data, *tags)
        yield from stated_lines(data, tags[1].replace("#", "# "), position=False)
        yield from write(board)
        return
    facts = {"rule": str(data.rule), "generation": data.generation}
    facts |= {"edges": "open"} if OPEN_EDGES in data.comments else {}
    yield f'{json.dumps(facts)[:-1]}, "board": {"".join(write(board)).rstrip()}}}\n'


def write_csv(data: PatternData) -> Iterator[str]:
    """Yield a table of 0 and 1 for the pattern's rectangle as a board, or else for its bounds.

    Under Life on the plane the table is bare, as other programs expect. Any other rule is stated
    above it, since the file would else run as Life. No table covers a grid that is infinite one
    way, so there the position is stated too.
    """
    needs_position = bool(data.rule.grid and not data.rule.grid.is_finite)
    window = None if needs_position else window_of(data)
    box = window or data.cells.bounds or Bounds(0, 0, 1, 1)
    if data.rule != LIFE:
        yield from stated_lines(data, "# ", position=needs_position)
    yield from write(from_cells(data.cells, box, CSV))
