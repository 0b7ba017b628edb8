"""Choosing the reader for a text by its content, because extensions lie.

A signature in the registry decides where there is one. This module has the guesses for the rest.
"""

import re

from sparselife.cells import Cells
from sparselife.errors import FormatError, quoted, warn
from sparselife.formats import apgcode, homemade, life105, plaintext, registry, rle
from sparselife.formats.boards import Board
from sparselife.formats.homemade import cell_list, lines, literal
from sparselife.formats.metadata import Metadata
from sparselife.formats.registry import Reader
from sparselife.formats.text import error_at, strip_markup

_REFUSALS = {
    r"<(?:!doctype|html|head|body|\?xml|!--|meta|div|pre|svg|table)": (
        "this is an HTML or XML page, not a pattern: download the raw file"
    ),
    r"#MCell": "this is an MCell file, which is not supported: save it as RLE in Golly",
    r"@RULE\s": "this is one of Golly's rule tables, not a pattern",
    r"(?:x *+= *+-?[0-9]++[ ,;]++y *+= *+-?[0-9]++\s*+){2,}+\Z": (
        "lines such as 'x=1, y=0' are RLE headers: list cells as '1,0' under the heading 'x,y'"
    ),
    r"\{\\rtf": "this is rich text: save it as plain text",
}
_GOLLY_SCRIPT = re.compile(r"^(?:local \w++ = (?:golly\(\)|require)|import golly)", re.MULTILINE)
_XLIFE_INCLUDE = re.compile(
    r"^[ \t]*+#(?:I[ \t]++(?:\S*[:.]\w++|\S++(?:[ \t]++-?[0-9]++){2,}+)[-0-9 \t]*+$"
    r"|E[ \t]*+$)",
    re.MULTILINE,
)
_XLIFE_BLOCK = re.compile(r"^[ \t]*+#B[ \t]", re.MULTILINE)

_FIRST_DATA_LINE = re.compile(r"^[ \t]*+([^#!\s].*+)", re.MULTILINE)
_BLOCK = re.compile(r"^[ \t]*+#P(?:[ \t]|$)", re.MULTILINE)
_PICTURE_ROW = re.compile(r"[.*Oo \t]++")
_GRID_ROW = re.compile(r"[0-9. \t]++|[01.Oo \t]++")
_RLE_START = re.compile(
    r"(?:[0-9bo.BOA \t]*+[$!]|(?=.*[0-9])(?=.*[bo.BOA])[0-9bo.BOA \t]++$|[0-9bo]++$)"
)
_WRAPPED_RLE = re.compile(r"[0-9bo.\s]*+(?:\$|(?<=[bo])!)")
_RLE_ARGUMENT = re.compile(r"\s*+(?=.*[$!])[0-9bo.ABO$\s]++!?\s*+")


def read(text: str, metadata: Metadata) -> Cells:
    text = without_markup(text)
    reader = _reader_for(text)
    if reader == plaintext.read and metadata.alive:
        reader = None
    if reader in (None, life105.read, plaintext.read):
        _refuse_includes(text)
    if reader is None and _GOLLY_SCRIPT.search(text):
        raise FormatError("this is a script: run it in Golly, and save its pattern as RLE")
    return (reader or homemade.read)(text, metadata)


def read_board(text: str, metadata: Metadata) -> Board:
    """Read a text in any notation that gives a size."""
    text = without_markup(text)
    reader = _reader_for(text)
    if reader == plaintext.read and not metadata.alive:
        return plaintext.parse_board(text, metadata)
    if reader in (None, plaintext.read, homemade.read):
        return homemade.as_board(homemade.parse(text, metadata))
    raise FormatError(
        "a board is rows of 0 and 1 or of other marks, but this pattern has no edges: "
        "use `sparselife run`, or convert it to CSV"
    )


def is_pattern_text(argument: str) -> bool:
    """Say whether a command's argument is the text of a pattern, and no misspelt name."""
    return bool(
        "\n" in argument
        or apgcode.matches(argument)
        or rle.HEADER_START.match(argument)
        or _RLE_ARGUMENT.fullmatch(argument)
        or literal.START.match(argument)
    )


def without_markup(text: str) -> str:
    """Return the pattern in a forum post or in Markdown, on the lines where it was."""
    for signature, cause in _REFUSALS.items():
        if re.match(rf"\s*+{signature}", text, re.IGNORECASE):
            raise FormatError(cause)
    paste = strip_markup(text, lambda above: bool(_reader_for(above)), _may_be_pattern)
    if paste.more_blocks or rle.HEADER_START.search(paste.rest):
        warn("there is more than one pattern; only the first was read")
    return paste.pattern


def _may_be_pattern(block: str) -> bool:
    if _reader_for(block) or literal.START.match(block) or cell_list.opens_as_list(block):
        return True
    filled = [line for line in lines.numbered(block) if line.text.strip()]
    separator = lines.find_separator(filled, None)
    if separator is None:
        return False
    # One line such as `---` among others does not make a block of code a grid.
    rows = [text for _, text in filled if lines.is_plain_row(text, separator, None)]
    return len(rows) > 1 or len(filled) == 1 or "1" in rows[0]


def _refuse_includes(text: str) -> None:
    for line in _XLIFE_INCLUDE.finditer(text):
        if "#I" in line[0] or _XLIFE_BLOCK.search(text):
            cause = "Xlife's includes (#I, #B) are not supported: save the pattern as RLE in Xlife"
            raise error_at(text, line.start(), cause)
        return


def _reader_for(text: str) -> Reader | None:
    """Return the reader of one of the Life community's formats, or None for anything else."""
    format = registry.by_signature(text)
    if not format and "=" in text and rle.HEADER_START.search(text):
        return rle.read
    format = format or registry.by_signature(text, below_comments=True)
    first = _FIRST_DATA_LINE.search(text)
    line = first[1].rstrip() if first else ""
    if format:
        lists_cells = format.read == life105.read and re.fullmatch(r"-?\d++\s++-?\d++", line)
        return homemade.read if lists_cells else format.read
    if apgcode.matches(line):
        return _read_apgcode
    if first and _is_bare_rle(text, line, first.start()):
        return rle.read
    if _PICTURE_ROW.fullmatch(line) and _BLOCK.search(text):
        return life105.read
    if plaintext.matches(text):
        return plaintext.read
    return rle.read_after_words if rle.has_header_after_words(text) else None


def _is_bare_rle(text: str, line: str, start: int) -> bool:
    """A body with no header may begin with a line such as `oo`, which a grid could have too."""
    if text.lstrip().startswith("!") and "$" not in line:
        return False
    if _GRID_ROW.fullmatch(line):
        return bool(_RLE_START.match(line) and _WRAPPED_RLE.match(text, start))
    return bool(_RLE_START.match(line))


def _read_apgcode(text: str, metadata: Metadata) -> Cells:
    first, *others = _FIRST_DATA_LINE.findall(text)
    if others:
        warn("there is more than an apgcode; only that was read")
    cells = apgcode.to_cells(first.rstrip())
    if first.startswith("xs") and not first.startswith(f"xs{cells.population}_"):
        warn(f"{quoted(first)} has {cells.population} cells, so a part may be missing or mistyped")
    metadata.box = cells.bounds
    return cells
