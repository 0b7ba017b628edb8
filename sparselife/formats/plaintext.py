"""Plaintext (.cells): `!` comments, then a picture in which `.` is dead and `O` alive.

In David Bell's dblife variant, a number repeats the mark after it.
"""

import re
from collections.abc import Iterator

from sparselife.cells import Cells
from sparselife.errors import quoted, warn
from sparselife.formats import runlength
from sparselife.formats.common import size_checks
from sparselife.formats.common.decoding import error_at
from sparselife.formats.common.metadata import Metadata, comment_lines, split_tag
from sparselife.pattern_data import PatternData

# A row that is drawn with # is no comment. A line such as `3k6h@!` moves dblife's cursor.
_COMMENT = re.compile(
    r"^[ \t]*+(?:(!.*+|#(?![#. ]*+$).*+|#(?=[ ]*+$))|[0-9hjkl]*+@![ \t]*+)\n", re.MULTILINE
)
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


def read(text: str, metadata: Metadata) -> Cells:
    text = _first_pattern(text)
    for line in filter(None, _COMMENT.findall(text)):
        if name := _NAME.match(line):
            metadata.comment("N", name[1])
        elif line[0] == "#" and split_tag(line)[0] in ("R", "r"):
            metadata.rule_text = split_tag(line)[1]
        else:
            metadata.comments.append(
                split_tag(line)[1] if line[0] == "#" else line[1:].removeprefix(" ")
            )
    _check_rows(_COMMENT.sub("\n", text), counted=text.lstrip().startswith("!"))
    cells = runlength.decode(to_body(_COMMENT.sub("", text.lstrip())))
    size_checks.check_picture(cells)
    return cells


def _first_pattern(text: str) -> str:
    """A name between rows opens another pattern."""
    first_row = _ROW_START.search(text)
    name = first_row and _NAME_LINE.search(text, first_row.start())
    if name and _ROW_START.search(text, name.start()):
        warn("there is more than one pattern; only the first was read")
        return text[: name.start()]
    return text


def to_body(picture: str) -> str:
    return picture.translate(_TO_BODY)


def _check_rows(text: str, counted: bool) -> None:
    """Spaces may indent all rows alike or stand between all marks, but never for dead cells."""
    ends = []
    for row in (_COUNTED_ROW if counted else _ROW, _SPACED_ROW):
        valid = re.match(rf"(?:{row}\n)*+{row}", text)
        ends.append(valid.end() if valid else 0)
        if ends[-1] == len(text):
            return _check_indents(text)
    fault = max(ends) - (text[max(ends)] in _MARKS)
    raise error_at(text, fault, f"a picture is drawn with . and O, not {quoted(text[fault])}")


def _check_indents(text: str) -> None:
    first = None
    for indent in _INDENT.finditer(text) if " " in text or "\t" in text else ():
        first = indent[0] if first is None else first
        if indent[0] != first:
            cause = "this row is not indented like the first; draw dead cells with ."
            raise error_at(text, indent.start(), cause)


def write(data: PatternData) -> Iterator[str]:
    size_checks.check_picture(data.cells)
    yield from comment_lines(data, "!Name:", "!")
    for piece in runlength.encode(data.cells, spelled_out=True):
        # An empty row gets a dot. Replacements can't overlap, so each pass mends every other one.
        yield piece.replace("$$", "$b$").replace("$$", "$b$").translate(_FROM_BODY)
    yield "\n" if data.cells else ".\n"
