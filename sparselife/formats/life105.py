"""Life 1.05: pictures in `.` and `*`, each under a line `#P x y` that gives its corner."""

import re

from sparselife.cells import Cell, Cells
from sparselife.errors import FormatError, quoted
from sparselife.formats import runlength
from sparselife.formats.metadata import Metadata, parse_position, split_tag
from sparselife.formats.plaintext import to_body
from sparselife.formats.text import numbered_lines

_NO_MARK = re.compile(r"[^.*Oo]")


def read(text: str, metadata: Metadata) -> Cells:
    blocks: list[tuple[Cell, list[str]]] = [((0, 0), [])]
    for number, line in numbered_lines(text):
        if line[0] != "#":
            if fault := _NO_MARK.search(row := line.rstrip()):
                cause = f"a picture is drawn with . and *, not {quoted(fault[0])}"
                raise FormatError(cause, line=number)
            blocks[-1][1].append(row)
        elif not line.lower().startswith("#life"):
            tag, rest = split_tag(line)
            if tag == "P":
                blocks.append((_corner(rest, number), []))
            elif tag == "R":
                metadata.rule_text = rest
            elif tag == "N" and not rest.strip():  # "normal rules"
                metadata.rule_text = ""
            else:
                metadata.comment(tag, rest)
    return runlength.decode_blocks([(to_body("\n".join(rows)), corner) for corner, rows in blocks])


def _corner(text: str, number: int) -> Cell:
    if corner := parse_position(text) if text.strip() else (0, 0):
        return corner
    raise FormatError(f"#P takes two integers, not {quoted(text.strip())}", line=number)
