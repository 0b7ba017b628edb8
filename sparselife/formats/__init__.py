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

__all__ = [
    "FORMAT_NAMES",
    "dumps",
    "format_for",
    "load",
    "loads",
    "loads_board",
    "read_bytes",
    "save",
]
