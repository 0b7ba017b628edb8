"""The one way in for every format: from text, bytes, a file or a stream."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import IO

from sparselife import limits
from sparselife.errors import FormatError, LimitError, RuleError, quoted
from sparselife.formats import boards, detect, registry
from sparselife.formats.common import decoding
from sparselife.formats.common.metadata import Metadata
from sparselife.pattern_data import PatternData
from sparselife.rules import Rule


def load(path: Path) -> PatternData:
    with path.open("rb") as stream:
        return read(stream, str(path))


def loads(data: str | bytes, file: str | None = None, *, rule: Rule | None = None) -> PatternData:
    """Read the pattern in a text or in a file's bytes. `rule` takes the place of the one in it."""
    if isinstance(data, bytes | bytearray | memoryview):
        return read(BytesIO(data), file, rule=rule)
    if not isinstance(data, str):
        raise TypeError(f"loads takes text or bytes, not {quoted(data)}; for a path, use load")
    with _naming(file):
        if not _chunk_reader(data[: decoding.BLOCK]):
            limits.check_bytes(len(data))
        metadata = Metadata(override=rule)
        return metadata.pattern_data(detect.read(decoding.to_text(data), metadata))


def read(stream: IO[bytes], file: str | None, *, rule: Rule | None = None) -> PatternData:
    """Read the pattern in a stream. Error messages call the stream `file`."""
    with _naming(file):
        metadata = Metadata(override=rule)
        blocks = decoding.blocks(stream)
        first = next(blocks, b"")
        blocks = chain([first], blocks)
        if read_chunks := _chunk_reader(first.decode("utf-8", "replace")):
            cells = read_chunks(decoding.text_chunks(blocks), metadata)
        else:
            cells = detect.read(decoding.to_text(decoding.joined(blocks)), metadata)
        return metadata.pattern_data(cells)


def loads_board(data: str | bytes, file: str | None = None) -> boards.Board:
    with _naming(file):
        if isinstance(data, bytes):
            data = decoding.joined(decoding.blocks(BytesIO(data)))
        return boards.parse(detect.without_markup(decoding.to_text(data)))


def read_bytes(stream: IO[bytes], file: str) -> bytes:
    with _naming(file):
        return decoding.joined(decoding.blocks(stream))


def _chunk_reader(opening: str) -> registry.ChunkReader | None:
    """Return the reader of a streamed format, if a file that opens like this is in one."""
    format = registry.by_signature(opening.lstrip("\ufeff"))
    return format.read_chunks if format else None


@contextmanager
def _naming(file: str | None) -> Iterator[None]:
    """Make an error say which file it is about."""
    try:
        yield
    except FormatError as error:
        error.file = file
        raise
    except (LimitError, RuleError) as error:
        if file:
            error.args = (f"{file}: {error}",)
        raise
