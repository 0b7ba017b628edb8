"""From a stream of bytes to a pattern's text: gzip, encodings, line ends and pasted markup."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from typing import IO, NamedTuple

from sparselife.errors import FormatError, quoted
from sparselife.limits import check_bytes
from sparselife.support.text import INVISIBLE, decoded

BLOCK = 1 << 20
"""So many bytes are read at a time."""

_GZIP = b"\x1f\x8b"
_END_OF_DOS_FILE = "\x1a"

# Comments keep their invisible characters.
_COMMENT_OR_INVISIBLE = rf"(?m)^[ \t]*+[#!].*+|[{''.join(INVISIBLE)}]"

# A fence may name a language, but in a chat the pattern may also start right behind it.
_LANGUAGE = r"(?![bo0-9]++\s|x[spq][0-9])[a-z][\w+-]*+[ \t]*+$"
_FENCED = (
    rf"(?ims)^(?![ \t]*+[#!])[^\n]*?(?:(?:```++|~~~++)(?:[ ]?{_LANGUAGE})?|\[code\])"
    r"(.*?)(?:```++|~~~++|\[/code\]|\Z)"
    r"|\A\s*+`([^`]++)`"
)
_QUOTE_MARKS = r"(?m)^[ \t]*+>[> ]*+"


def read_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """Yield the content of a stream, decompressed if it is gzip. The stream may have no end."""
    block = stream.read(BLOCK)
    if block.startswith(_GZIP):
        yield from _decompressed(_Rewound(block, stream))
        return
    while block:
        yield block
        block = stream.read(BLOCK)


class _Rewound:
    """A stream with its first bytes put back, since a pipe can't seek."""

    def __init__(self, first: bytes, rest: IO[bytes]) -> None:
        self._first, self._rest = BytesIO(first), rest

    def read(self, size: int) -> bytes:
        data = self._first.read(size)
        return data + self._rest.read(size - len(data))


def _decompressed(stream: _Rewound) -> Iterator[bytes]:
    import gzip

    try:
        with gzip.GzipFile(fileobj=stream, mode="rb") as content:  # type: ignore[call-overload]
            while block := content.read(BLOCK):
                yield block
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise FormatError("the gzip data is damaged or cut short") from None


def joined(blocks: Iterable[bytes]) -> bytes:
    """Return all the blocks as one, and raise as soon as they pass the size limit."""
    data = BytesIO()
    for block in blocks:
        data.write(block)
        check_bytes(data.tell())
    return data.getvalue()


def text_chunks(blocks: Iterable[bytes]) -> Iterator[str]:
    """Yield the text in chunks of whole lines. The size limit holds for one line only."""
    unfinished = bytearray()
    for block in blocks:
        # A CR at the end of a block may be the first half of a CRLF.
        end = max(map(block.rstrip(b"\r").rfind, b"\r\n")) + 1
        if end:
            yield to_text(bytes(unfinished) + block[:end])
            unfinished.clear()
        unfinished += block[end:]
        check_bytes(len(unfinished))
    if unfinished:
        yield to_text(bytes(unfinished))


def to_text(data: str | bytes) -> str:
    """Return the text of a file, with every line ended by one newline."""
    text = data if isinstance(data, str) else decoded(data)
    if "\0" in text:
        raise FormatError(
            "this is binary data, or UTF-16 that is cut short or has no byte-order mark: "
            "save it as UTF-8"
        )
    if "\r" in text:
        # CR CR LF is a Windows line end that was converted twice.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.lstrip("\ufeff").rstrip(_END_OF_DOS_FILE)
    if any(character in text for character in INVISIBLE):
        text = re.sub(_COMMENT_OR_INVISIBLE, lambda found: INVISIBLE.get(found[0], found[0]), text)
    return text if text.endswith("\n") else text + "\n"


class Paste(NamedTuple):
    pattern: str
    """The pattern's text, on the lines where it was, so that errors can point at them."""
    above: str = ""
    below: str = ""
    """The text before and after its code block."""


def strip_markup(
    text: str, is_pattern: Callable[[str], bool], may_be_pattern: Callable[[str], bool]
) -> Paste:
    """Pick the code block that may be a pattern, unless the text above it surely is one."""
    if text.lstrip().startswith(">"):
        text = re.sub(_QUOTE_MARKS, "", text)
    if not ("`" in text or "~~~" in text or re.search(r"\[(?i:code)\]", text)):
        return Paste(text)
    blocks = list(re.finditer(_FENCED, text))
    if not blocks or is_pattern(text[: blocks[0].start()]):
        return Paste(text)
    spans = [block.span(block.lastindex or 0) for block in blocks]
    found = [(start, end) for start, end in spans if may_be_pattern(text[start:end] + "\n")]
    if not found:
        return Paste(text)
    if len(found) > 1:
        raise second_pattern(line_at(text, found[1][0]))
    start, end = found[0]
    pattern = "\n" * text.count("\n", 0, start) + text[start:end] + "\n"
    return Paste(pattern, text[:start], text[end:])


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the lines that are not blank, without their indent, each with its number."""
    number = 0
    for chunk in chunks_of_lines(text):
        for line in chunk.removesuffix("\n").split("\n"):
            number += 1
            if line := line.lstrip():
                yield number, line


def chunks_of_lines(text: str, size: int = 1 << 18) -> Iterator[str]:
    """Yield the text in pieces of whole lines, so that a large file is never split all at once."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        yield text[start:end]
        start = end


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def error_at(text: str, offset: int, cause: str) -> FormatError:
    """Return an error that points at the line and column of text[offset]."""
    line_start = text.rfind("\n", 0, offset) + 1
    return FormatError(cause, line=line_at(text, offset), column=offset - line_start + 1)


def second_pattern(line: int) -> FormatError:
    return FormatError("a second pattern starts here: give each a file of its own", line=line)


def text_between_rows(text: str, line: int) -> FormatError:
    return FormatError(
        f"{quoted(text.strip())} stands between rows, so this may be more than one pattern: "
        "give each a file of its own, or move the text to the top",
        line=line,
    )
