"""The one way in and out for every format: from and to text, bytes, a file or a stream."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import IO

from sparselife import limits
from sparselife.cells import Bounds, Cells
from sparselife.errors import FormatError, LimitError, RuleError, SparseLifeWarning, quoted, warn
from sparselife.formats import boards, detect, registry
from sparselife.formats.boards import Board, BoardFile, Notation
from sparselife.formats.metadata import OPEN_EDGES, Metadata
from sparselife.formats.text import BLOCK, joined, read_blocks, text_chunks, to_text
from sparselife.pattern_data import PatternData
from sparselife.rules import LIFE, Rule
from sparselife.rules.notation import UnknownRuleError, parse_rule
from sparselife.support.files import atomic_write

Source = str | IO[bytes]

# A file that opens like this is no image or archive, and needs none of the home-made readers.
_OPENINGS_OF_TEXT = (b"#", b"!", b"x =", b"x=")


def load(path: Path, *, rule: str | None = None, alive: str | None = None) -> PatternData:
    with path.open("rb") as stream:
        return read(stream, str(path), rule=rule, alive=alive)


def loads(data: str | bytes, *, rule: str | None = None, alive: str | None = None) -> PatternData:
    """Read the pattern in a text or in a file's bytes, with the options of `read`."""
    if not isinstance(data, str | bytes | bytearray | memoryview):
        raise TypeError(f"loads takes text or bytes, not {quoted(data)}; for a path, use load")
    if isinstance(data, str) and re.fullmatch(
        r"[^\n$!]*\w\.(rle|mc|cells|lif|csv)(\.gz)?", data[:999]
    ):
        raise FormatError(f"{quoted(data)} is a file's name, and loads takes its text: use load")
    return read(data if isinstance(data, str) else BytesIO(data), None, rule=rule, alive=alive)


def read(
    source: Source, file: str | None, *, rule: str | None = None, alive: str | None = None
) -> PatternData:
    """Read the pattern in a text or in a stream, which error messages call `file`.

    `rule` takes the place of the file's own, and `alive` names the live mark of a grid.
    """
    metadata = _metadata(file, rule, alive)
    with _naming(file):
        pattern = _pattern(_content(source, metadata), metadata)
    _warn_of_skipped(metadata)
    return pattern


def read_board(
    source: Source,
    file: str | None = None,
    *,
    alive: str | None = None,
    has_rule: bool = False,
    has_edges: bool = False,
) -> BoardFile:
    """Read a board in the notation that it came in. A pattern on a finite grid is one too.

    If the user `has_rule`, the file's own need not be one that we know. If the user `has_edges`,
    a pattern on the plane is a board too: the rectangle of its header, or else its bounds.
    """
    metadata = _metadata(file, str(LIFE) if has_rule else None, alive)
    with _naming(file):
        content = _content(source, metadata)
        metadata.find_rule_in_text()
        rule = metadata.stated_rule() if metadata.rule_text.strip() else None
        if has_rule and rule:
            metadata.new_rule = str(LIFE.on(rule.grid))
        board = _board(content, metadata, rule, has_edges or OPEN_EDGES in metadata.comments)
    _warn_of_skipped(metadata)
    return BoardFile(board, rule, metadata.generation, metadata.name, tuple(metadata.comments))


def unread(path: Path, *, alive: str | None = None, rule: str | None = None) -> list[str]:
    """List what a file holds besides its cells, rule, generation, name and comments."""
    metadata = _metadata(str(path), rule, alive)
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


def _metadata(file: str | None, rule: str | None, alive: str | None) -> Metadata:
    if alive is not None:
        from sparselife.formats.homemade.fields import checked_mark

        alive = checked_mark(alive)
    if rule is not None:  # A fault in this rule is none of the file's.
        with suppress(UnknownRuleError):  # The file may yet bring a table of that name.
            parse_rule(rule)
    return Metadata(new_rule=rule, alive=alive, folder=Path(file).parent if file else None)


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
    if isinstance(content, Board):
        metadata.box = content.box
        metadata.board = content.box.shifted(*metadata.position or (0, 0))
        content = content.cells()
    return metadata.pattern_data(content)


def _board(
    content: Cells | Board, metadata: Metadata, stated: Rule | None, has_edges: bool
) -> Board:
    """Return the whole of the file's grid if that is finite, or else the rows as they stand."""
    notation = Notation(*metadata.marks) if metadata.marks else boards.PLAINTEXT
    if isinstance(content, Board):
        notation = content.notation
    if stated and stated.grid and stated.grid.is_finite:
        cells = _two_state_cells(_pattern(content, metadata))
        return boards.from_cells(cells, Bounds(*stated.grid.overlap((0, 0, 0, 0))), notation)
    if metadata.doubt_of_size:
        raise FormatError(metadata.doubt_of_size)
    if isinstance(content, Board):
        return content.padded()
    if metadata.marks and metadata.box:
        return boards.from_cells(content, metadata.box, notation)
    data = _pattern(content, metadata)
    if has_edges and (box := boards.own_board(data) or data.cells.bounds):
        return boards.from_cells(_two_state_cells(data), box, notation)
    raise FormatError(
        "a board is rows of 0 and 1 or of other marks, but this pattern has no edges: "
        "use `sparselife run`, or give --edges to make a board of its rectangle"
    )


def _two_state_cells(data: PatternData) -> Cells:
    """Refuse marks too: a board is often written back to its file, which would lose them."""
    data.rule.for_two_states("a board")
    return data.cells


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


def dumps(pattern: PatternData, format: str) -> str:
    return b"".join(encoded(pattern, registry.format_for(None, format))).decode()


def save(pattern: PatternData, path: Path, format: str | None = None) -> None:
    """Write a file in the format that is named, or else in that of its extension."""
    _write_file(path, encoded(pattern, registry.format_for(path, format)))


def save_board(file: BoardFile, path: Path, *, with_facts: bool) -> None:
    """Write a board in its own notation, unless the extension asks for another.

    Pattern files and images always state the rule and the generation. Other text does so only
    `with_facts`, and not if it is CSV or JSON by request, as other programs want the cells alone.
    """
    from sparselife.formats.homemade import binary

    extension, (rows, notation) = registry.extension_of(path), file.board
    if extension in binary.EXTENSIONS:
        _write_file(path, [binary.write(file, extension)])
    elif extension == ".json" and not notation.is_literal:
        _write_file(path, map(str.encode, boards.write(Board(rows, boards.JSON))))
    elif extension == ".csv" and (notation.is_literal or notation.separator in " |"):
        _write_file(path, map(str.encode, boards.write(Board(rows, boards.CSV))))
    elif extension == ".csv" or not registry.by_extension(path):
        _write_file(path, [file.text(with_facts=with_facts).encode()])
    elif any(rows):
        save(file.as_pattern(), path)
    else:  # The least grid has one cell.
        raise LimitError(f"no {extension} file can hold a board without rows or columns")


def _write_file(path: Path, pieces: Iterable[bytes]) -> None:
    """Write a file, compressed if its name ends in .gz."""
    with atomic_write(path) as file:
        if path.suffix.lower() == ".gz":
            import gzip

            # With no name and no time in it, the same pattern gives the same bytes.
            with gzip.GzipFile("", "wb", 6, file, mtime=0) as compressed:
                compressed.writelines(pieces)
        else:
            file.writelines(pieces)


def encoded(pattern: PatternData, name: str) -> Iterator[bytes]:
    """Yield a file in pieces, and raise before it grows too large to be read back."""
    formats = registry.writable()
    format, size = formats[name], 0
    assert format.write
    if not pattern.rule.has_two_states and not format.holds_states:
        keepers = " or ".join(other.name for other in formats.values() if other.holds_states)
        raise RuleError(
            f"the {name} format can't hold the states of {pattern.rule}: write {keepers}, "
            "or keep just the live cells with --rule Life (replace(rule=...) in Python)"
        )
    if pattern.rule != LIFE and not format.holds_rule:
        raise RuleError(f"the {name} format holds no rule, so {pattern.rule} would be lost")
    if not format.holds_states:  # Such a format carries no rule table.
        pattern = replace(pattern, rule=pattern.rule.without_file)
    for piece in map(str.encode, format.write(pattern)):
        size += len(piece)
        if not format.read_chunks:
            limits.check_bytes(size)
        yield piece
