"""The formats by name and extension, and the one way in and out for all of them."""

from pathlib import Path

from sparselife.errors import ArgumentError, FormatError, quoted
from sparselife.formats import rle
from sparselife.formats.document import Document
from sparselife.formats.files import atomic_write

_WRITERS = {"rle": rle.write}
_EXTENSIONS = {".rle": "rle"}
FORMAT_NAMES = tuple(_WRITERS)


def loads(data: str | bytes, file: str | None = None) -> Document:
    text = data if isinstance(data, str) else data.decode("utf-8-sig", "replace")
    try:
        return rle.read(text.replace("\r\n", "\n").replace("\r", "\n"))
    except FormatError as error:
        error.file = file
        raise


def load(path: Path) -> Document:
    return loads(path.read_bytes(), str(path))


def format_for(path: Path | None, format: str | None) -> str:
    """The format that was asked for, or else the one that the extension stands for."""
    if format is None:
        format = _EXTENSIONS.get(path.suffix.lower()) if path else "rle"
        if format is None:
            raise ArgumentError(f"can't tell a format from {quoted(str(path))}: end it in .rle")
    if format not in FORMAT_NAMES:
        raise ArgumentError(f"there is no format {quoted(format)}: choose {', '.join(_WRITERS)}")
    return format


def dumps(document: Document, format: str) -> str:
    return _WRITERS[format_for(None, format)](document)


def save(document: Document, path: Path, format: str | None = None) -> None:
    text = dumps(document, format_for(path, format))
    with atomic_write(path) as file:
        file.write(text.encode())
