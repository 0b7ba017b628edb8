"""The limits on what sparselife takes, and the checks that apply them before work is spent."""

import operator
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import SupportsIndex

from sparselife.errors import ArgumentError, LimitError, quoted

MAX_INTEGER_BITS = 512
"""Generations and coordinates are below 2^512 in size."""

MAX_INTEGER_DIGITS = len(str(1 << MAX_INTEGER_BITS))

MAX_FILE_BYTES = 256 << 20
"""The size of a file, after decompression."""

MAX_FLAT_CELLS = 10**8
"""Live cells in any format but macrocell; the area of a plaintext picture or of a board."""

MAX_TREE_NODES = 1 << 23
"""The distinct squares that one operation on a packed pattern may visit."""

MAX_IMAGE_PIXELS = 1 << 26
MAX_IMAGE_SIDE = 65_535

_ASSUMED_MEMORY = 4 << 30  # where the system does not say


def integer(value: SupportsIndex, what: str) -> int:
    """`value` as an exact Python integer within the limit. A float is refused: 1e30 is inexact."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{what} must be an integer, not {quoted(value)}") from None
    if number.bit_length() > MAX_INTEGER_BITS:
        raise too_large(what)
    return number


def count(value: SupportsIndex, what: str, *, least: int = 0) -> int:
    """Like `integer`, for a number that can't be below `least`."""
    number = integer(value, what)
    if number < least:
        raise ArgumentError(f"{what} must be {least} or more, not {number}")
    return number


def parse_integer(text: str, what: str) -> int:
    """The value of decimal digits with an optional sign. Too many digits are never converted."""
    digits = text.lstrip("+-").lstrip("0") or "0"
    if len(digits) > MAX_INTEGER_DIGITS:
        raise too_large(what)
    return integer(-int(digits) if text.startswith("-") else int(digits), what)


def too_large(what: str) -> LimitError:
    return LimitError(f"{what} is too large: the limit is 2^{MAX_INTEGER_BITS}")


def default_memory_budget() -> int:
    """Half of what this process may use, in bytes."""
    allowances = [*_physical_memory(), *_free_address_space(), *_cgroup_limits()]
    return min(allowances, default=_ASSUMED_MEMORY) // 2


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _physical_memory() -> Iterator[int]:
    with suppress(AttributeError, ValueError, OSError):
        yield os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def _free_address_space() -> Iterator[int]:
    with suppress(ImportError, OSError):
        import resource

        limit, _ = resource.getrlimit(resource.RLIMIT_AS)
        if limit != resource.RLIM_INFINITY:
            used_pages = int(Path("/proc/self/statm").read_text().split()[0])
            yield max(0, limit - used_pages * resource.getpagesize())


def _cgroup_limits(
    membership: Path = Path("/proc/self/cgroup"), mount: Path = Path("/sys/fs/cgroup")
) -> Iterator[int]:
    """The memory limits of our control group and its ancestors, in either version of cgroups."""
    with suppress(OSError):
        for line in membership.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers:
                root, name = mount, "memory.max"
            elif "memory" in controllers.split(","):
                root, name = mount / "memory", "memory.limit_in_bytes"
            else:
                continue
            group = Path(path.lstrip("/"))
            for ancestor in (group, *group.parents):
                with suppress(OSError, ValueError):  # no such file, or "max"
                    yield int((root / ancestor / name).read_text())
