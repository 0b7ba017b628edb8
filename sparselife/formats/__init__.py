"""Bytes to cells and back."""

from sparselife.formats.document import Document, clipped
from sparselife.formats.files import atomic_write, check_writable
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
