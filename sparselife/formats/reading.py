"""The one way in for every format: from text, bytes, a file or a stream."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

from sparselife import limits
from sparselife.cells import Bounds, Cells
from sparselife.errors import FormatError, LimitError, RuleError, SparseLifeWarning, quoted, warn
from sparselife.formats import boards, detect, registry
from sparselife.formats.boards import Board
from sparselife.formats.metadata import OPEN_EDGES, Metadata
from sparselife.formats.text import BLOCK, joined, read_blocks, text_chunks, to_text
from sparselife.pattern_data import PatternData, two_state_cells
from sparselife.rules import LIFE, Rule

Source = str | IO[bytes]

# A file that opens like this is no image or archive, and needs none of the home-made readers.
_OPENINGS_OF_TEXT = (b"#", b"!", b"x =", b"x=")


class BoardFile(NamedTuple):
    """A board, and what its file says of it."""

    board: Board
    rule: Rule | None
    """The rule that the file names. Its grid, if any, gives the edges."""
    generation: int
    name: str | None
    comments: tuple[str, ...]


def load(path: Path, *, rule: Rule | None = None, alive: str | None = None) -> PatternData:
    with path.open("rb") as stream:
        return read(stream, str(path), rule=rule, alive=alive)


def loads(
    data: str | bytes,
    *,
    rule: Rule | None = None,
    alive: str | None = None,
) -> PatternData:
    """Read the pattern in a text or in a file's bytes, with the options of `read`."""
    return read(_source(data), None, rule=rule, alive=alive)


def read(
    source: Source,
    file: str | None,
    *,
    rule: Rule | None = None,
    alive: str | None = None,
) -> PatternData:
    """Read the pattern in a stream, which error messages call `file`.

    `rule` takes the place of the file's own, and `alive` names the live mark of a grid.
    """
    metadata = Metadata(override=rule, alive=_checked_mark(alive), folder=_folder_of(file))
    with _naming(file):
        pattern = _pattern(_content(source, metadata), metadata)
    _warn_of_skipped(metadata)
    return pattern


def loads_board(data: str | bytes, **options: Any) -> BoardFile:
    """Read the board in a text or in a file's bytes, with the options of `read_board`."""
    return read_board(_source(data), None, **options)


def read_board(
    source: Source,
    file: str | None,
    *,
    alive: str | None = None,
    has_rule: bool = False,
    has_edges: bool = False,
) -> BoardFile:
    """Read a board in the notation that it came in. A pattern on a finite grid is one too.

    If the user `has_rule`, the file's own need not be one that we know. If the user `has_edges`,
    a pattern on the plane is a board too: the rectangle of its header, or else its bounds.
    """
    metadata = Metadata(
        override=LIFE if has_rule else None, alive=_checked_mark(alive), folder=_folder_of(file)
    )
    with _naming(file):
        content = _content(source, metadata)
        metadata.find_rule_in_text()
        rule = metadata.stated_rule() if metadata.rule_text.strip() else None
        if has_rule and rule:
            metadata.override = LIFE.on(rule.grid)
        board = _board(content, metadata, rule, has_edges or OPEN_EDGES in metadata.comments)
    _warn_of_skipped(metadata)
    return BoardFile(board, rule, metadata.generation, metadata.name, tuple(metadata.comments))


def unread(path: Path, *, alive: str | None = None, rule: Rule | None = None) -> list[str]:
    """List what a file holds besides its cells, rule, generation, name and comments."""
    metadata = Metadata(override=rule, alive=_checked_mark(alive), folder=path.parent)
    silence = warnings.catch_warnings(action="ignore", category=SparseLifeWarning)
    with path.open("rb") as stream, _naming(str(path)), silence:
        content = _content(stream, metadata)
        metadata.find_rule_in_text()
        if metadata.stated_rule().grid and not rule:  # Cells may lie outside it.
            _pattern(content, metadata)
    return list(dict.fromkeys(metadata.unread))


def _warn_of_skipped(metadata: Metadata) -> None:
    if metadata.skipped:
        warn(f"skipped {' and '.join(metadata.skipped)}")


def _source(data: str | bytes) -> Source:
    if isinstance(data, bytes | bytearray | memoryview):
        return BytesIO(data)
    if not isinstance(data, str):
        raise TypeError(f"loads takes text or bytes, not {quoted(data)}; for a path, use load")
    return data


def _folder_of(file: str | None) -> Path | None:
    return Path(file).parent if file else None


def _checked_mark(alive: str | None) -> str | None:
    if alive is None:
        return None
    from sparselife.formats.homemade.fields import checked_mark

    return checked_mark(alive)


def _content(source: Source, metadata: Metadata) -> Cells | Board:
    """Run the reader that the source needs, which notes all else in `metadata`."""
    if isinstance(source, str):
        if not _chunk_reader(source[:BLOCK]):
            limits.check_bytes(len(source))
        return detect.read(to_text(source), metadata)
    blocks = read_blocks(source)
    first = next(blocks, b"")
    blocks = chain([first], blocks)
    if read_chunks := _chunk_reader(first.decode("utf-8", "replace")):
        return read_chunks(text_chunks(blocks), metadata)
    data = joined(blocks)
    if not data.startswith(_OPENINGS_OF_TEXT):
        from sparselife.formats.homemade import binary

        if (content := binary.read(data, metadata)) is not None:
            return content
    return detect.read(to_text(data), metadata)


def _pattern(content: Cells | Board, metadata: Metadata) -> PatternData:
    return metadata.pattern_data(content.cells(metadata) if isinstance(content, Board) else content)


def _board(
    content: Cells | Board, metadata: Metadata, stated: Rule | None, has_edges: bool
) -> Board:
    """Return the whole of the file's grid if that is finite, or else the rows as they stand."""
    notation = boards.Notation(*metadata.marks) if metadata.marks else boards.PLAINTEXT
    if isinstance(content, Board):
        notation = content.notation
    if stated and stated.grid and stated.grid.is_finite:
        cells = two_state_cells(_pattern(content, metadata), "a board")
        return boards.from_cells(cells, Bounds(*stated.grid.overlap((0, 0, 0, 0))), notation)
    if metadata.doubt_of_size:
        raise FormatError(metadata.doubt_of_size)
    if isinstance(content, Board):
        return content.padded()
    if metadata.marks and metadata.box:
        return boards.from_cells(content, metadata.box, notation)
    data = _pattern(content, metadata)
    if has_edges and (box := boards.own_board(data) or data.cells.bounds):
        return boards.from_cells(two_state_cells(data, "a board"), box, notation)
    raise FormatError(
        "a board is rows of 0 and 1 or of other marks, but this pattern has no edges: "
        "use `sparselife run`, or give --edges to make a board of its rectangle"
    )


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
