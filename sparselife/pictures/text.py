"""A pattern as characters."""

from sparselife.cells import Bounds, Cells


def picture(cells: Cells, columns: int = 80, rows: int = 40) -> str:
    """`O` and `.` for the top-left `columns` × `rows` cells."""
    if not cells.bounds:
        return "(empty)"
    x, y, width, height = cells.bounds
    window = Bounds(x, y, min(width, columns), min(height, rows))
    live = cells.crop(window).to_set()
    return "\n".join(
        "".join("O" if (x + i, y + j) in live else "." for i in range(window.width))
        for j in range(window.height)
    )
