"""Which format a text is in. Its content decides, because extensions lie."""

import re
from collections.abc import Callable

from sparselife.cells import Cells
from sparselife.errors import FormatError, quoted, warn
from sparselife.formats import apgcode, boards, life105, life106, macrocell, plaintext, rle
from sparselife.formats.common.decoding import error_at
from sparselife.formats.common.metadata import Metadata

Reader = Callable[[str, Metadata], Cells]

_SIGNATURES: dict[str, Reader] = {
    r"\[M2\]": macrocell.read,
    r"#Life[ \t]*+1\.06": life106.read,
    r"#Life[ \t]*+1\.05": life105.read,
}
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

# A fence may name a language, but in a chat the pattern may also start right behind it.
_LANGUAGE = r"(?![bo0-9]++\s|x[spq][0-9])[a-z][\w+-]*+[ \t]*+$"
_FENCED = re.compile(
    rf"^(?![ \t]*+[#!])[^\n]*?(?:(?:```++|~~~++)(?:[ ]?{_LANGUAGE})?|\[code\])"
    r"(.*?)(?:```++|~~~++|\[/code\]|\Z)"
    r"|\A\s*+`([^`]++)`",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
_QUOTE_MARKS = re.compile(r"^[ \t]*+>[> ]*+", re.MULTILINE)


def read(text: str, metadata: Metadata) -> Cells:
    text = strip_markup(text)
    if reader := _reader_for(text):
        return reader(text, metadata)
    if line := _FIRST_DATA_LINE.search(text):
        cause = f"{quoted(line[1])} starts no known format (RLE, plaintext, Life 1.0x, macrocell)"
        raise error_at(text, line.start(1), cause)
    raise FormatError("the input is empty" if text.isspace() else "there are only comments")


def strip_markup(text: str) -> str:
    """The pattern in a forum post or in Markdown, on the lines where it was."""
    _refuse_other_files(text)
    if text.lstrip().startswith(">"):
        text = _QUOTE_MARKS.sub("", text)
    if not ("`" in text or "~~~" in text or re.search(r"\[(?i:code)\]", text)):
        return text
    blocks = list(_FENCED.finditer(text))
    if not blocks or _is_pattern(text[: blocks[0].start()]):
        return text
    spans = [block.span(block.lastindex or 0) for block in blocks]
    found = [(start, end) for start, end in spans if _reader_for(text[start:end] + "\n")]
    if not found:
        return text
    start, end = found[0]
    if len(found) > 1 or rle.HEADER_START.search(text, end):
        warn("there is more than one pattern; only the first was read")
    return "\n" * text.count("\n", 0, start) + text[start:end] + "\n"


def _refuse_other_files(text: str) -> None:
    for signature, cause in _REFUSALS.items():
        if _opens_with(signature, text):
            raise FormatError(cause)


def _opens_with(signature: str, text: str) -> bool:
    return bool(re.match(rf"\s*+{signature}", text, re.IGNORECASE))


def _is_pattern(text: str) -> bool:
    """Prose above a code block may well hold a line that passes for a row of a board."""
    return _reader_for(text) not in (None, boards.read)


def _reader_for(text: str) -> Reader | None:
    for signature, reader in _SIGNATURES.items():
        if _opens_with(signature, text):
            return reader
    if "=" in text and rle.HEADER_START.search(text):
        return rle.read
    for signature, reader in _SIGNATURES.items():
        if _opens_with(rf"(?:(?!{signature})#.*+\s*+)*+{signature}", text):  # below comments
            return reader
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
