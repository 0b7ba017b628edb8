"""Bytes to cells and back."""

from sparselife.formats.detect import is_pattern_text
from sparselife.formats.files import (
    BoardFile,
    dumps,
    dumps_board,
    encoded,
    load,
    loads,
    loads_board,
    read,
    read_board,
    save,
    save_board,
    unread,
)
from sparselife.formats.registry import FormatName, format_for, listed_extensions, writable

FORMAT_NAMES = tuple(writable())
"""The names that `format=` and `--format` take."""

__all__ = [
    "FORMAT_NAMES",
    "BoardFile",
    "FormatName",
    "dumps",
    "dumps_board",
    "encoded",
    "format_for",
    "is_pattern_text",
    "listed_extensions",
    "load",
    "loads",
    "loads_board",
    "read",
    "read_board",
    "save",
    "save_board",
    "unread",
]
