"""Choosing the reader for a text by its content, because extensions lie.

A signature in the registry decides where there is one. This module has the guesses for the rest.
"""

import re

from sparselife.cells import Cells
from sparselife.errors import FormatError, quoted, warn
from sparselife.formats import apgcode, boards, life105, plaintext, registry, rle
from sparselife.formats.common.decoding import error_at
from sparselife.formats.common.metadata import Metadata
from sparselife.formats.common.pastes import strip_markup
from sparselife.formats.registry import Reader

_REFUSALS = {
    r"<(?:!doctype|html|head|body|\?xml|!--|meta|div|pre)": (
        "this is an HTML or XML page, not a pattern: download the raw file"
    ),
    r"#MCell": "this is an MCell file, which is not supported: save it as RLE in Golly",
    r"\{\\rtf": "this is rich text: save it as plain text",
    r"\{": "this is an object in braces; a board in JSON is a list of rows, like [[0,1],[1,1]]",
}

_FIRST_DATA_LINE = re.compile(r"^[ \t]*+([^#!\s].*+)", re.MULTILINE)
_BLOCK = re.compile(r"^[ \t]*+#P(?:[ \t]|$)", re.MULTILINE)
_PICTURE_ROW = re.compile(r"[.*Oo \t]++")
_RLE_START = re.compile(
    r"(?:[0-9bo.BOA \t]*+[$!]|(?=.*[0-9])(?=.*[bo.BOA])[0-9bo.BOA \t]++$|[0-9bo]++$)"
)


def read(text: str, metadata: Metadata) -> Cells:
    text = without_markup(text)
    if reader := _reader_for(text):
        return reader(text, metadata)
    if line := _FIRST_DATA_LINE.search(text):
        cause = f"{quoted(line[1])} starts no known format (RLE, plaintext, Life 1.0x, macrocell)"
        raise error_at(text, line.start(1), cause)
    raise FormatError("the input is empty" if text.isspace() else "there are only comments")


def without_markup(text: str) -> str:
    """Return the pattern in a forum post or in Markdown, on the lines where it was."""
    for signature, cause in _REFUSALS.items():
        if re.match(rf"\s*+{signature}", text, re.IGNORECASE):
            raise FormatError(cause)
    paste = strip_markup(text, _is_pattern, lambda block: bool(_reader_for(block)))
    if paste.more_blocks or rle.HEADER_START.search(paste.rest):
        warn("there is more than one pattern; only the first was read")
    return paste.pattern


def _is_pattern(text: str) -> bool:
    """Prose above a code block may well hold a line that passes for a row of a board."""
    return _reader_for(text) not in (None, boards.read)


def _reader_for(text: str) -> Reader | None:
    if format := registry.by_signature(text):
        return format.read
    if "=" in text and rle.HEADER_START.search(text):
        return rle.read
    if format := registry.by_signature(text, below_comments=True):
        return format.read
    if boards.LITERAL_START.match(text):
        return boards.read
    return _reader_by_first_row(text)


def _reader_by_first_row(text: str) -> Reader | None:
    """With no header to go by. The first row decides, so a later slip is reported as a slip."""
    opens_with_comment = text.lstrip().startswith("!")
    first = _FIRST_DATA_LINE.search(text)
    if not first:
        return plaintext.read if opens_with_comment else None
    line = first[1].rstrip()
    if apgcode.matches(line):
        return _read_apgcode
    if _PICTURE_ROW.fullmatch(line) and not _is_wrapped_rle(text, first.start()):
        return life105.read if _BLOCK.search(text) else plaintext.read
    if boards.is_row(line) and not (opens_with_comment and "." in line):
        return boards.read
    if opens_with_comment and "$" not in line:
        return plaintext.read
    if _RLE_START.match(line):
        return rle.read
    return boards.read if boards.has_row_near_top(text) else None


def _is_wrapped_rle(text: str, start: int) -> bool:
    """A body with no header may begin with a line such as `oo`."""
    return bool(re.compile(r"[0-9bo.\s]*+\$").match(text, start))


def _read_apgcode(text: str, metadata: Metadata) -> Cells:
    first, *others = _FIRST_DATA_LINE.findall(text)
    if others:
        warn("there is more than an apgcode; only that was read")
    cells = apgcode.to_cells(first.rstrip())
    if first.startswith("xs") and not first.startswith(f"xs{cells.population}_"):
        warn(f"{quoted(first)} has {cells.population} cells, so a part may be missing or mistyped")
    return cells
