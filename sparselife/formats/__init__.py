"""Bytes to cells and back."""

from sparselife.formats.registry import (
    FORMAT_NAMES,
    dumps,
    format_for,
    load,
    loads,
    loads_board,
    read_bytes,
    save,
)
from sparselife.pattern_data import Document, clipped
from sparselife.support.files import atomic_write, check_writable

__all__ = [
    "FORMAT_NAMES",
    "Document",
    "atomic_write",
    "check_writable",
    "clipped",
    "dumps",
    "format_for",
    "load",
    "loads",
    "loads_board",
    "read_bytes",
    "save",
]
