"""What people outside the Life community hold: a grid, a literal or a list of cells.

All take one way: text, then rows of fields, then without their margins a board or pairs. `fields`
splits lines and `literal` splits brackets; `margins` finds a grid's rows, `table` makes a board of
them, and `pairs` makes a list of cells. `binary` adds images and NumPy's files.
"""

from sparselife.cells import Cells
from sparselife.formats.boards import Board
from sparselife.formats.homemade import binary, fields, literal, margins, pairs, table
from sparselife.formats.metadata import Metadata


def read(text: str, metadata: Metadata) -> Cells | Board:
    if binary.PLAIN_IMAGE.match(text):
        return binary.read_image(text.lstrip().encode(errors="replace"), metadata)
    if (found := literal.read(text, metadata)) is not None:
        return found
    lines = fields.lines_of(text)
    cells = pairs.read(lines, metadata)
    return table.read(lines, metadata) if cells is None else cells


def may_be_pattern(block: str) -> bool:
    """Say whether a code block looks like something that `read` takes."""
    lines = [line for line in fields.lines_of(block) if line.text.strip()]
    if literal.START.match(block) or pairs.opens_as_list(lines):
        return True
    separator = table.find_separator(lines, None)
    if separator is None:
        return False
    # One line such as `---` among others does not make a block of code a grid.
    rows = [text for _, text in lines if margins.is_plain_row(text, separator, None)]
    return len(rows) > 1 or len(lines) == 1 or "1" in rows[0]
