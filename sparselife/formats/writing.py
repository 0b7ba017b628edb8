"""The one way out for every format: to text, or to a file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from sparselife import limits
from sparselife.errors import LimitError, RuleError, warn
from sparselife.formats import boards, registry
from sparselife.formats.boards import Board, Notation
from sparselife.formats.metadata import OPEN_EDGES
from sparselife.pattern_data import PatternData
from sparselife.rules import LIFE
from sparselife.support.files import atomic_write


def dumps(pattern: PatternData, format: str) -> str:
    return b"".join(encoded(pattern, registry.format_for(None, format))).decode()


def save(pattern: PatternData, path: Path, format: str | None = None) -> None:
    """Write a file in the format that is named, or else in that of its extension."""
    _write_file(path, encoded(pattern, registry.format_for(path, format)))


def save_board(data: PatternData, path: Path, notation: Notation, *, with_facts: bool) -> None:
    """Write a pattern's own board in a notation, unless the extension asks for another.

    Pattern files and images always state the rule and the generation. Other text does so only
    `with_facts`, and not if it is CSV or JSON by request, as other programs want the cells alone.
    """
    from sparselife.formats.homemade import binary

    extension, usual = registry.extension_of(path), notation
    if extension in binary.EXTENSIONS:
        facts = [f"Rule: {data.rule}", f"Generation: {data.generation}"]
        facts += [OPEN_EDGES] * (OPEN_EDGES in data.comments)
        _write_file(path, [binary.write(_board_of(data, notation), extension, facts)])
        return
    if extension == ".json":
        notation = notation if notation.is_literal else boards.JSON
    elif extension == ".csv":
        notation = boards.CSV if notation.is_literal or notation.separator in " |" else notation
    elif registry.by_extension(path):
        if not boards.own_board(data):  # The least grid has one cell.
            raise LimitError(f"no {extension} file can hold a board without rows or columns")
        save(data, path)
        return
    text = dumps_board(data, notation, with_facts=with_facts and notation == usual)
    _write_file(path, [text.encode()])


def dumps_board(data: PatternData, notation: Notation, *, with_facts: bool = False) -> str:
    """Return the text of a pattern's own board."""
    board = _board_of(data, notation)
    return "".join(boards.write_with_facts(board, data) if with_facts else boards.write(board))


def _board_of(data: PatternData, notation: Notation) -> Board:
    assert data.board
    return boards.from_cells(data.cells, data.board, notation)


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
    for piece in map(str.encode, format.write(pattern)):
        size += len(piece)
        if not format.read_chunks:
            limits.check_bytes(size)
        yield piece
    if pattern.rule != LIFE and not format.holds_rule:
        warn(f"the {name} format holds the cells alone: to run them, give the rule {pattern.rule}")
