"""Life 1.06: one live cell a line, as `x y`."""

import re
from collections.abc import Iterator

from sparselife import limits
from sparselife.cells import Cells, PlainCells
from sparselife.errors import FormatError, quoted
from sparselife.formats import runlength, size_checks
from sparselife.formats.metadata import COMMENT_LINE, Metadata, split_tag
from sparselife.pattern_data import PatternData

_INTEGER = rf"[-+]?[0-9]{{1,{limits.MAX_INTEGER_DIGITS}}}+"
_VALID_LINES = re.compile(rf"(?:[ \t]*+(?:{_INTEGER}[ \t]++{_INTEGER}[ \t]*+)?\n)*+")


def read(text: str, metadata: Metadata) -> Cells:
    end_of_comments = text.find("\n", text.rfind("#"))
    for line in COMMENT_LINE.findall(text, 0, end_of_comments):
        if line.lower().startswith("#life"):
            continue
        tag, rest = split_tag(line)
        if tag == "R":
            metadata.rule_text = rest
        elif tag == "P":
            raise FormatError("#P belongs to Life 1.05, but this file says that it is Life 1.06")
        else:
            metadata.comment(tag, rest)
    text = COMMENT_LINE.sub("", text[:end_of_comments]) + text[end_of_comments:]
    _check_lines(text)
    if len(text) >= 4 * runlength.LARGE_TEXT:
        from sparselife.formats.runlength import large

        return large.decode_coordinates(text)
    numbers = map(int, text.split())
    return PlainCells(zip(numbers, numbers, strict=True))


def _check_lines(text: str) -> None:
    valid = _VALID_LINES.match(text)
    if valid and (start := valid.end()) < len(text):
        line = text[start : text.find("\n", start)].strip()
        if re.fullmatch(r"[-+]?[0-9]++[ \t]++[-+]?[0-9]++", line):
            raise limits.too_large("a coordinate")
        cause = f"a cell is two integers, x and y, not {quoted(line)}"
        raise FormatError(cause, line=text.count("\n", 0, start) + 1)


def write(data: PatternData) -> Iterator[str]:
    cells = data.cells
    size_checks.check_coordinates(cells)
    yield "#Life 1.06\n"
    if runlength.is_large(cells):
        from sparselife.formats.runlength import large

        yield from large.encode_coordinates(cells)
    else:
        yield from (f"{x} {y}\n" for x, y in cells)
