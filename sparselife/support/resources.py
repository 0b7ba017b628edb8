"""The memory and cores that this process has, and the share of them that a run may use."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from sparselife import limits
from sparselife.errors import BudgetError
from sparselife.support import clock, forks
from sparselife.support.forks import cached_property
from sparselife.support.text import parse_size

_ALWAYS_FITS = 1 << 20
"""A job of this many bytes is done sooner than the system has been asked for its limits."""

_SMALL_PATTERN = 1 << 20
"""This many bytes of a pattern count as part of the program, and not against the budget."""

_CGROUP_MEMBERSHIP, _CGROUP_MOUNT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


class Resources:
    """The threads and memory that a run may use. None leaves the choice to us.

    The caller keeps the start pattern during the run. Its `pattern_memory`, in bytes, counts
    against a budget that the user has set, but takes no more than a third of it.
    """

    def __init__(
        self,
        threads: int | None = None,
        max_memory: int | str | None = None,
        pattern_memory: int = 0,
    ) -> None:
        self._pattern_memory = max(pattern_memory - _SMALL_PATTERN, 0)
        if isinstance(max_memory, str):
            max_memory = parse_size(max_memory)
        self._threads, self._memory = (
            None if value is None else limits.checked_count(value, name, least=1)
            for value, name in ((threads, "threads"), (max_memory, "max_memory"))
        )

    @cached_property
    def threads(self) -> int:
        # Our threads wait for each other by spinning, so more of them than cores would only harm.
        return min(self._threads or usable_cores(), usable_cores())

    @cached_property
    def max_memory(self) -> int:
        """The bytes that an engine may use."""
        if self._memory is None:
            return default_memory_budget()
        return self._memory - min(self._pattern_memory, self._memory // 3)

    def fits(self, size: int) -> bool:
        """Say whether that many bytes are within the budget."""
        return (self._memory is None and size < _ALWAYS_FITS) or size <= self.max_memory

    def require(self, size: int, engine: str) -> None:
        if not self.fits(size):
            raise self.exceeded(engine)

    def exceeded(self, engine: str) -> BudgetError:
        size = self._memory or self.max_memory
        mebibytes = size / (1 << 20)
        budget = f"{mebibytes:,.0f} MiB" if mebibytes >= 10 else f"{size:,} bytes"
        return BudgetError(f"the {engine} engine needs more than the memory budget of {budget}")


def default_memory_budget() -> int:
    """Return half of what this process may use, in bytes."""
    return min(*_fixed_memory_limits(), *_free_address_space(), 1 << 62) // 2


def trim_heap() -> None:
    """Give the free pages of the heap back to the system.

    glibc keeps freed arrays of up to 32 MB for reuse. Larger arrays, such as an engine's tables,
    can't reuse them, so they would add to the peak. Other C libraries have no such call.
    """
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)


def usable_cores() -> int:
    """Return how many cores this process may run on at once, which a container may limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *_cpu_quotas()])


@cache
def _fixed_memory_limits() -> list[int]:
    # The import takes as long as a small run, and is no engine's work.
    with clock.paused(), forks.postponed:
        import psutil

    settings = _cgroup_settings("memory", ["memory.max"], ["memory.limit_in_bytes"])
    return [psutil.virtual_memory().total, *(limit for (limit,) in settings)]


def _free_address_space() -> Iterator[int]:
    with suppress(ImportError):  # Windows has no such limit.
        import resource

        import psutil

        limit, _ = resource.getrlimit(resource.RLIMIT_AS)
        if limit != resource.RLIM_INFINITY:
            yield max(0, limit - psutil.Process().memory_info().vms)


@cache
def _cpu_quotas() -> list[int]:
    settings = _cgroup_settings("cpu", ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"])
    return [math.ceil(quota / period) for quota, period in settings if quota > 0]


def _cgroup_settings(controller: str, v2: list[str], v1: list[str]) -> Iterator[list[int]]:
    """Yield the numbers in these files, for our control group and each ancestor that sets them.

    The two versions of Linux's control groups name their files differently. psutil reads neither.
    """
    with suppress(OSError):
        for line in _CGROUP_MEMBERSHIP.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controllers and controller not in controllers.split(","):
                continue
            root, names = (_CGROUP_MOUNT / controller, v1) if controllers else (_CGROUP_MOUNT, v2)
            group = Path(path.lstrip("/"))
            for ancestor in (group, *group.parents):
                with suppress(OSError, ValueError):  # There is no such file, or it says "max".
                    texts = [(root / ancestor / name).read_text() for name in names]
                    yield [int(word) for word in " ".join(texts).split()]
