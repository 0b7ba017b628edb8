"""Choosing the reader for a text by its content, because extensions lie.

A signature in the registry decides where there is one. This module has the guesses for the rest.
Its regular expressions are left for `re` to compile on first use, so that a plain RLE doesn't pay.
"""

import re

from sparselife.cells import Cells
from sparselife.errors import FormatError
from sparselife.formats import apgcode, plaintext, registry, rle
from sparselife.formats.boards import Board
from sparselife.formats.metadata import Metadata
from sparselife.formats.registry import Reader, read_homemade
from sparselife.formats.text import error_at, line_at, second_pattern, strip_markup

_SUMMARY = "this is sparselife's summary of a pattern: for the pattern itself, use -o -"
_REFUSALS = {
    r"<(?:!doctype|html|head|body|\?xml|!--|meta|div|pre|svg|table)": (
        "this is an HTML or XML page, not a pattern: download the raw file"
    ),
    r"(?:x *+= *+-?[0-9]++[ ,;]++y *+= *+-?[0-9]++\s*+){2,}+\Z": (
        "lines such as 'x=1, y=0' are RLE headers: list cells as '1,0' under the heading 'x,y'"
    ),
    r"\{\\rtf": "this is rich text: save it as plain text",
    r"(?:name  .*+\n)?rule  ++\S++\n[a-z]++  ++\S": _SUMMARY,
    r'\{(?=.*"population": [0-9])(?=.*"bounds": (?:null|\{))(?!.*\[\s*+\[)': _SUMMARY,
}
_GOLLY_SCRIPT = r"(?m)^(?:local \w++ = (?:golly\(\)|require)|import golly)"
_XLIFE_INCLUDE = (
    r"(?m)^[ \t]*+#(?:I[ \t]++(?:\S*[:.]\w++|\S++(?:[ \t]++-?[0-9]++){2,}+)[-0-9 \t]*+$"
    r"|E[ \t]*+$)"
)

_FIRST_DATA_LINE = r"(?m)^[ \t]*+([^#!\s].*+)"
_GRID_ROW = r"[0-9. \t]++|[01.Oo \t]++"
_RLE_START = r"(?:[0-9bo.BOA \t]*+[$!]|(?=.*[0-9])(?=.*[bo.BOA])[0-9bo.BOA \t]++$|[0-9bo]++$)"
_WRAPPED_RLE = r"[0-9bo.\s]*+(?:\$|(?<=[bo])!)"
_RLE_ARGUMENT = r"\s*+(?=.*[$!])[0-9bo.ABO$\s]++!?\s*+"
_RLE_IN_SENTENCE = r"(?<![\w$])[0-9]*+[bo][0-9bo]*+\$[0-9bo$]++!"


def read(text: str, metadata: Metadata) -> Cells | Board:
    if "@RULE" in text:
        text = _without_table(text, metadata)
    if _is_plain_rle(text):
        return rle.read(text, metadata)
    text = rle.with_line_breaks(_without_markup(text, metadata))
    reader = _reader_for(text)
    if reader == plaintext.read and metadata.alive:
        reader = None
    if reader in (None, plaintext.read_life105, plaintext.read):
        _refuse_includes(text)
    if reader:
        return reader(text, metadata)
    if re.search(_GOLLY_SCRIPT, text):
        raise FormatError("this is a script: run it in Golly, and save its pattern as RLE")
    try:
        return read_homemade(text, metadata)
    except FormatError:
        if body := re.search(_RLE_IN_SENTENCE, text):
            cause = "this looks like RLE with no header, after other text: remove that text"
            raise error_at(text, body.start(), cause) from None
        raise


def is_pattern_text(argument: str) -> bool:
    """Say whether a command's argument is the text of a pattern, and no misspelt name."""
    if "\n" in argument or apgcode.matches(argument):
        return True
    if not any(mark in argument for mark in "$!=[({"):
        return False
    from sparselife.formats.homemade import literal

    return bool(
        rle.HEADER_START.match(rle.with_line_breaks(argument).rpartition("\n")[2])
        or re.fullmatch(_RLE_ARGUMENT, argument)
        or literal.START.match(argument)
    )


def _without_table(text: str, metadata: Metadata) -> str:
    """Split off the rule file that may follow an RLE, up to the end of a code block around both."""
    if not (table := re.search(r"(?m)^[ \t]*+@RULE[ \t]", text)):
        return text
    pattern, rest = text[: table.start()], text[table.start() :]
    if "!" not in pattern:
        raise FormatError(
            "this is a rule, not a pattern: name it with --rule (rule= in Python), "
            "or put it after the ! of an RLE"
        )
    if not _is_plain_rle(pattern):
        rest = re.split(r"(?i)```|~~~|\[/code\]", rest, maxsplit=1)[0]
    metadata.carried = "\n" * pattern.count("\n") + rest
    return pattern


def _is_plain_rle(text: str) -> bool:
    """Say whether only comments stand above a header, as in most files."""
    return "!" in text and bool(re.match(r"(?:#(?![Ll]ife|MCell).*+\n)*+x ?= ?[0-9]", text))


def _without_markup(text: str, metadata: Metadata) -> str:
    """Return the pattern in a forum post or in Markdown, on the lines where it was."""
    for signature, cause in _REFUSALS.items():
        if re.match(rf"\s*+{signature}", text, re.IGNORECASE):
            raise FormatError(cause)
    pattern, above, below = strip_markup(text, lambda top: bool(_reader_for(top)), _may_be_pattern)
    if second := rle.HEADER_START.search(below):
        raise second_pattern(line_at(text, len(text) - len(below) + second.start()))
    if above or below:
        metadata.prose += (above + "\n" + below).split("\n")
        metadata.unread.append("the text around the code block")
    return pattern


def _may_be_pattern(block: str) -> bool:
    from sparselife.formats import homemade

    return bool(_reader_for(rle.with_line_breaks(block))) or homemade.may_be_pattern(block)


def _refuse_includes(text: str) -> None:
    line = "#" in text and re.search(_XLIFE_INCLUDE, text)
    if line and ("#I" in line[0] or re.search(r"(?m)^[ \t]*+#B[ \t]", text)):
        cause = "Xlife's includes (#I, #B) are not supported: save the pattern as RLE in Xlife"
        raise error_at(text, line.start(), cause)


def _reader_for(text: str) -> Reader | None:
    """Return the reader of one of the Life community's formats, or None for anything else."""
    format = registry.by_signature(text)
    if not format and "=" in text and rle.HEADER_START.search(text):
        return rle.read
    format = format or registry.by_signature(text, below_comments=True)
    first = re.search(_FIRST_DATA_LINE, text)
    line = first[1].rstrip() if first else ""
    if format:
        lists_cells = format.name == "life105" and re.fullmatch(r"-?\d++\s++-?\d++", line)
        return read_homemade if lists_cells else format.read
    if apgcode.matches(line):
        return apgcode.read
    if first and _is_bare_rle(text, line, first.start()):
        return rle.read
    if re.fullmatch(r"[.*Oo \t]++", line) and re.search(r"(?m)^[ \t]*+#P(?:[ \t]|$)", text):
        return plaintext.read_life105
    if plaintext.matches(text):
        return plaintext.read
    return rle.read_after_words if rle.has_header_after_words(text) else None


def _is_bare_rle(text: str, line: str, start: int) -> bool:
    """A body with no header may begin with a line such as `oo`, which a grid could have too."""
    if text.lstrip().startswith("!") and "$" not in line:
        return False
    if not re.match(_RLE_START, line):
        return False
    return not re.fullmatch(_GRID_ROW, line) or bool(re.compile(_WRAPPED_RLE).match(text, start))
