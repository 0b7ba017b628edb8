"""From bytes to text with plain line ends: the one way in for every format."""

import codecs
import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import IO

from sparselife.errors import FormatError
from sparselife.limits import check_bytes

_GZIP = b"\x1f\x8b"
_ARCHIVES = {
    b"PK\x03\x04": "a zip archive",
    b"PK\x05\x06": "a zip archive",
    b"\xfd7zXZ": "an xz archive",
    b"7z\xbc\xaf": "a 7z archive",
    b"\x28\xb5\x2f\xfd": "a zstd archive",
    _GZIP: "gzip data inside gzip data",
}
# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_ENCODINGS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}
_END_OF_DOS_FILE = "\x1a"

# What web pages leave in copied text. Comments keep theirs.
_INVISIBLE = {"\xa0": " ", "\u200b": "", "\ufeff": ""}
_COMMENT_OR_INVISIBLE = re.compile(rf"^[ \t]*+[#!].*+|[{''.join(_INVISIBLE)}]", re.MULTILINE)


def read_limited(stream: IO[bytes]) -> bytes:
    """All of a stream, which may have no end, if that is within the size limit."""
    data = BytesIO()
    while chunk := stream.read(1 << 20):
        data.write(chunk)
        check_bytes(data.tell())
    return data.getvalue()


def to_text(data: str | bytes) -> str:
    """The text of a file, with every line ended by one newline."""
    check_bytes(len(data))
    text = data if isinstance(data, str) else _decoded(_decompressed(data))
    if "\0" in text:
        raise FormatError("this is binary data, or UTF-16 with no byte-order mark: save as UTF-8")
    if "\r" in text:
        # CR CR LF is a Windows line end that was converted twice.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.lstrip("\ufeff").rstrip(_END_OF_DOS_FILE)
    if any(character in text for character in _INVISIBLE):
        text = _COMMENT_OR_INVISIBLE.sub(lambda match: _INVISIBLE.get(match[0], match[0]), text)
    return text if text.endswith("\n") else text + "\n"


def _decompressed(data: bytes) -> bytes:
    if data.startswith(_GZIP):
        import gzip

        try:
            with gzip.open(BytesIO(data)) as stream:
                data = read_limited(stream)  # type: ignore[arg-type]
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise FormatError("the gzip data is damaged or cut short") from None
    for signature, description in _ARCHIVES.items():
        if data.startswith(signature):
            raise FormatError(f"this is {description}: unpack it first")
    return data


def _decoded(data: bytes) -> str:
    for marks, encoding in _ENCODINGS.items():
        if data.startswith(marks):
            try:
                return data.decode(encoding)
            except UnicodeDecodeError:
                raise FormatError(f"the {encoding.upper()} text is damaged or cut short") from None
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, without their indent, each with its number."""
    number = 0
    for chunk in chunks_of_lines(text):
        for line in chunk.removesuffix("\n").split("\n"):
            number += 1
            if line := line.lstrip():
                yield number, line


def chunks_of_lines(text: str, size: int = 1 << 18) -> Iterator[str]:
    """The text in pieces of whole lines, so that a large file is never split all at once."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        yield text[start:end]
        start = end


def error_at(text: str, offset: int, cause: str) -> FormatError:
    line_start = text.rfind("\n", 0, offset) + 1
    return FormatError(cause, line=text.count("\n", 0, offset) + 1, column=offset - line_start + 1)
