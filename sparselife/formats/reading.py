"""The one way in for every format: from text, bytes, a file or a stream."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import IO

from sparselife import limits
from sparselife.errors import FormatError, LimitError, RuleError, quoted
from sparselife.formats import detect, homemade, registry
from sparselife.formats.boards import Board
from sparselife.formats.homemade import binary
from sparselife.formats.homemade.marks import checked_mark
from sparselife.formats.metadata import Metadata
from sparselife.formats.text import BLOCK, joined, read_blocks, text_chunks, to_text
from sparselife.pattern_data import PatternData
from sparselife.rules import Rule


def load(path: Path, *, alive: str | None = None, keep_states: bool = False) -> PatternData:
    with path.open("rb") as stream:
        return read(stream, str(path), alive=alive, keep_states=keep_states)


def loads(
    data: str | bytes,
    *,
    rule: Rule | None = None,
    alive: str | None = None,
    keep_states: bool = False,
) -> PatternData:
    """Read the pattern in a text or in a file's bytes, with the options of `read`."""
    if isinstance(data, bytes | bytearray | memoryview):
        return read(BytesIO(data), None, rule=rule, alive=alive, keep_states=keep_states)
    if not isinstance(data, str):
        raise TypeError(f"loads takes text or bytes, not {quoted(data)}; for a path, use load")
    if not _chunk_reader(data[:BLOCK]):
        limits.check_bytes(len(data))
    metadata = Metadata(override=rule, alive=checked_mark(alive), keep_states=keep_states)
    return metadata.pattern_data(detect.read(to_text(data), metadata))


def read(
    stream: IO[bytes],
    file: str | None,
    *,
    rule: Rule | None = None,
    alive: str | None = None,
    keep_states: bool = False,
) -> PatternData:
    """Read the pattern in a stream, which error messages call `file`.

    `rule` takes the place of the file's own, and `alive` names the live mark of a grid.
    A History file keeps its states only with `keep_states`, or if `rule` is a History rule too.
    """
    metadata = Metadata(override=rule, alive=checked_mark(alive), keep_states=keep_states)
    with _naming(file):
        blocks = read_blocks(stream)
        first = next(blocks, b"")
        blocks = chain([first], blocks)
        if read_chunks := _chunk_reader(first.decode("utf-8", "replace")):
            return metadata.pattern_data(read_chunks(text_chunks(blocks), metadata))
        data = joined(blocks)
        if content := binary.parse(data, metadata.alive):
            return metadata.pattern_data(content.cells(metadata))
        return metadata.pattern_data(detect.read(to_text(data), metadata))


def read_board(
    stream: IO[bytes], file: str, *, alive: str | None = None, has_rule: bool = False
) -> Board:
    """Read the board in a stream, with the notation that it is in.

    `has_rule` says that the user has chosen a rule, so that the file's needs no warning.
    """
    with _naming(file):
        data = joined(read_blocks(stream))
        if content := binary.parse(data, checked_mark(alive)):
            return homemade.as_board(content)
        return loads_board(data, alive=alive, has_rule=has_rule)


def loads_board(text: str | bytes, *, alive: str | None = None, has_rule: bool = False) -> Board:
    metadata = Metadata(alive=checked_mark(alive))
    board = detect.read_board(to_text(text), metadata)
    if not has_rule:
        metadata.warn_of_named_rule()
    return board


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
