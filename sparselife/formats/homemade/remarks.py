"""Finding rows with a remark beside them, which would otherwise pass for a title or a comment.

Such a row is refused, since the words could also be cells that were mistyped.
"""

import re
from collections.abc import Iterable, Set
from itertools import takewhile

from sparselife.errors import FormatError, quoted, warn
from sparselife.formats.boards import Board
from sparselife.formats.homemade.lines import SEPARATORS, SIDE_BY_SIDE, Line, fields
from sparselife.formats.homemade.marks import BLANK, KNOWN

_LETTER = re.compile(r"[^\W\d_]")
_PLAIN_COMMENT = re.compile(r"[#\s]*+(?:\w.*)?")


def refuse_any(lines: Iterable[Line]) -> None:
    """Point at the first remark in a text that has too few plain rows to show its marks."""
    for line in lines:
        for separator in SEPARATORS[:-1]:
            cells, rest = _split(line, separator, KNOWN | {BLANK})
            if len(cells) > 1 and _LETTER.search(rest):
                raise _refusal(line, cells, rest)
        cells, rest = _split(line, SIDE_BY_SIDE, KNOWN)
        is_row = len(cells) > 2 and f"{''.join(cells)} " in line.text
        if is_row and _is_drawn(cells, SIDE_BY_SIDE) and _LETTER.search(rest):
            raise _refusal(line, cells, rest)


def check_skipped(skipped: Iterable[Line], board: Board, first_row: int) -> None:
    """Make sure that no row is lost among the titles, the notes and the comments."""
    separator, dead, alive, _ = board.notation
    width = max(map(len, board.rows), default=0)
    doubtful = []
    for line in skipped:
        is_comment = line.text.lstrip().startswith("#")
        if is_comment and "#" not in (dead, alive):
            continue
        cells, rest = _split(line, separator, {dead.strip(), alive})
        # A title may open with a number such as 100, so digits must fill a row.
        is_long = len(cells) == width or (len(cells) > 2 and alive != "1")
        if is_long and _is_drawn(cells, separator) and _LETTER.search(rest):
            raise _refusal(line, cells, rest)
        is_plain = line.number < first_row and _PLAIN_COMMENT.fullmatch(line.text)
        if is_comment and (not is_plain or (rest and len(cells) == width > 1)):
            doubtful.append(line)
    for number, text in doubtful[:1]:
        warn(f"line {number}: took {quoted(text.strip())} for a comment, though # is also a cell")


def _is_drawn(cells: list[str], separator: str) -> bool:
    """Say whether both marks occur, unlike in `### Title`, where a space is no dead cell."""
    return len(set(cells if separator else "".join(mark or " " for mark in cells).strip())) == 2


def _split(line: Line, separator: str, marks: Set[str]) -> tuple[list[str], str]:
    """Return the marks that open a line, and the text that follows them."""
    text = line.text.strip(" ")
    cells = list(takewhile(marks.__contains__, found := fields(text, separator)))
    rest = separator.join(found[len(cells) :]) if separator else text[len(cells) :]
    return cells, rest.strip(f" {separator}")


def _refusal(line: Line, cells: list[str], rest: str) -> FormatError:
    cause = f"{quoted(rest)} is no cell: remove remarks, or name an unusual live mark with --alive"
    return FormatError(cause, line=line.number, column=len(cells) + 1)
