"""What people outside the Life community hold: a grid, a literal or a list of cells.

Each kind has one reader, whose module states its rule. `binary` adds images and NumPy's files.
"""

from sparselife.cells import Cells
from sparselife.errors import FormatError
from sparselife.formats import plaintext
from sparselife.formats.boards import Board
from sparselife.formats.homemade import binary, cell_list, grid, literal
from sparselife.formats.metadata import Metadata

Content = Board | cell_list.CellList


def parse(text: str, metadata: Metadata) -> Content:
    if binary.PLAIN_PBM.match(text):
        return binary.parse_image(text.lstrip().encode(errors="replace"), metadata.alive)
    found = literal.parse(text, metadata) or cell_list.parse(text, metadata)
    found = found or grid.parse(plaintext.first_pattern(text), metadata)
    metadata.forget_invalid_rule()
    return found


def read(text: str, metadata: Metadata) -> Cells:
    return parse(text, metadata).cells(metadata)


def as_board(content: Content) -> Board:
    if isinstance(content, Board):
        return content.padded()
    raise FormatError(
        f"{content.bad_cell}this is a list of cells, which has no size: "
        "use `sparselife run`, or convert it to CSV"
    )
