"""Bytes to cells and back."""

from sparselife.formats.boards import BoardFile
from sparselife.formats.detect import is_pattern_text
from sparselife.formats.files import (
    dumps,
    encoded,
    load,
    loads,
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
    "encoded",
    "format_for",
    "is_pattern_text",
    "listed_extensions",
    "load",
    "loads",
    "read",
    "read_board",
    "save",
    "save_board",
    "unread",
]
