"""Plaintext (.cells): `!` comments, then a picture in which `.` is dead and `O` alive.

In David Bell's dblife variant, a number repeats the mark after it.
"""

import re
from collections.abc import Iterator

from sparselife.cells import Bounds, Cells
from sparselife.errors import FormatError, quoted, warn
from sparselife.formats import boards, runlength, size_checks
from sparselife.formats.metadata import Metadata, comment_lines, split_tag
from sparselife.formats.text import error_at
from sparselife.pattern_data import PatternData

# A row that is drawn with # is no comment. A line such as `3k6h@!` moves dblife's cursor.
_COMMENT = re.compile(
    r"^[ \t]*+(?:(!.*+|#(?![#. ]*+$).*+|#(?=[ ]*+$))|[0-9hjkl]*+@![ \t]*+)\n", re.MULTILINE
)
_WIDEST_ROW_FOR_GOLLY = 20_000
_NAME = re.compile(r"!name:(.*)", re.IGNORECASE)
_MARKS = "Oo*."
_TO_BODY = str.maketrans(f"{_MARKS}\n", "ooob$", " \t")
_FROM_BODY = str.maketrans("ob$", "O.\n")

_ROW = rf"[ \t]*+[{_MARKS}]*+[ \t]*+"
_SPACED_ROW = rf"[ \t]*+(?:[{_MARKS}] )*+[{_MARKS}]?[ \t]*+"
_COUNTED_ROW = rf"[ \t]*+(?:[{_MARKS}]++|[1-9][0-9]*+[{_MARKS}])*+[ \t]*+"
_ROW_START = re.compile(rf"^[ \t]*+[0-9{_MARKS}]", re.MULTILINE)
_NAME_LINE = re.compile(r"^[ \t]*+!name:", re.MULTILINE | re.IGNORECASE)
_INDENT = re.compile(r"^[ \t]*+(?=[^\n])", re.MULTILINE)
_COUNTED = re.compile(rf"^(?=.*[0-9][{_MARKS}])(?!.*(?<![0-9])0){_COUNTED_ROW}$", re.MULTILINE)
# Where there is one mark only, these may be cells: spaces between marks, a row of spaces, an
# empty field behind a tab, and a # in a row.
_DOUBTFUL = re.compile(
    r"^[ Oo*]*[Oo*] [Oo*]|^ {2,}+$|^[\tOo*]++(?<=\t)$|^[ \t]*+#(?!O$)[#Oo*]++$", re.MULTILINE
)


def matches(text: str) -> bool:
    """Say whether this is plainly such a picture. A doubtful one is left to the reader of grids."""
    has_comment = text.lstrip().startswith("!")
    rows = _COMMENT.sub("\n", text[: _end_of_first_pattern(text)])
    if has_comment and (rows.isspace() or ("." in rows and _COUNTED.search(rows))):
        return True
    marks = [mark for mark in _MARKS if mark in rows]
    if not marks or _first_fault(rows, counted=has_comment):
        return False
    if "." in marks:
        return len(marks) > 1 or not re.search(r"(?m)^[ \t]*+#[ \t]*+$", text)
    return len(marks) == 1 and not _DOUBTFUL.search(text)


def read(text: str, metadata: Metadata) -> Cells:
    text = first_pattern(text)
    read_comments(text, metadata)
    if fault := _first_fault(_COMMENT.sub("\n", text), counted=text.lstrip().startswith("!")):
        raise fault
    body = to_body(_COMMENT.sub("", text.lstrip()))
    cells = runlength.decode(body)
    size_checks.check_picture(cells)
    rows = body.rstrip("$").split("$")
    x, y, width, height = cells.bounds or (0, 0, 0, 0)
    metadata.box = Bounds(0, 0, max(x + width, *map(len, rows)), max(y + height, len(rows)))
    return cells


def parse_board(text: str, metadata: Metadata) -> boards.Board:
    """Read a picture as a board that is as wide as its longest row."""
    cells = read(text, metadata)
    assert metadata.box
    rows = _COMMENT.sub("", text)
    alive = max(_MARKS[:-1], key=rows.count)
    separator = " " if re.search(f"[{_MARKS}] [{_MARKS}]", rows) else ""
    return boards.from_cells(cells, metadata.box, boards.Notation(separator, ".", alive))


def read_comments(text: str, metadata: Metadata) -> None:
    """Take in the name, the rule and the comments from the lines that open with ! or #."""
    for line in filter(None, _COMMENT.findall(text)):
        if name := _NAME.match(line):
            metadata.comment("N", name[1])
        elif line[0] == "#" and split_tag(line)[0] in ("R", "r"):
            metadata.rule_text = split_tag(line)[1]
        else:
            metadata.comments.append(
                split_tag(line)[1] if line[0] == "#" else line[1:].removeprefix(" ")
            )


def first_pattern(text: str) -> str:
    """Cut off a second pattern, with a warning."""
    end = _end_of_first_pattern(text)
    if end < len(text):
        warn("there is more than one pattern; only the first was read")
    return text[:end]


def _end_of_first_pattern(text: str) -> int:
    """A name between rows opens another pattern."""
    first_row = _ROW_START.search(text)
    name = first_row and _NAME_LINE.search(text, first_row.start())
    return name.start() if name and _ROW_START.search(text, name.start()) else len(text)


def to_body(picture: str) -> str:
    return picture.translate(_TO_BODY)


def _first_fault(text: str, counted: bool) -> FormatError | None:
    """Spaces may indent all rows alike or stand between all marks, but never for dead cells."""
    ends = []
    for row in (_COUNTED_ROW if counted else _ROW, _SPACED_ROW):
        valid = re.match(rf"(?:{row}\n)*+{row}", text)
        ends.append(valid.end() if valid else 0)
        if ends[-1] == len(text):
            return _uneven_indent(text)
    fault = max(ends) - (text[max(ends)] in _MARKS)
    return error_at(text, fault, f"a picture is drawn with . and O, not {quoted(text[fault])}")


def _uneven_indent(text: str) -> FormatError | None:
    first = None
    for indent in _INDENT.finditer(text) if " " in text or "\t" in text else ():
        first = indent[0] if first is None else first
        if indent[0] != first:
            cause = "this row is not indented like the first; draw dead cells with ."
            return error_at(text, indent.start(), cause)
    return None


def write(data: PatternData) -> Iterator[str]:
    size_checks.check_picture(data.cells)
    if data.cells.bounds and data.cells.bounds.width > _WIDEST_ROW_FOR_GOLLY:
        warn(
            f"Golly misreads rows of over {_WIDEST_ROW_FOR_GOLLY:,} cells; for it, write rle or mc"
        )
    yield from comment_lines(data, "!Name:", "!")
    for piece in runlength.encode(data.cells, spelled_out=True):
        # An empty row gets a dot. Replacements can't overlap, so each pass mends every other one.
        yield piece.replace("$$", "$b$").replace("$$", "$b$").translate(_FROM_BODY)
    yield "\n" if data.cells else ".\n"
