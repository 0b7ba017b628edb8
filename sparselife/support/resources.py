"""The memory and cores that this process has, and the share of them that a run may use."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from sparselife import limits
from sparselife.errors import BudgetError
from sparselife.support import resources
from sparselife.support.numbers import parse_size

_ASSUMED_MEMORY = 4 << 30  # where the system does not say


class Resources:
    """The threads and memory that a run may use. None leaves the choice to us."""

    def __init__(self, threads: int | None = None, max_memory: int | str | None = None) -> None:
        if isinstance(max_memory, str):
            max_memory = parse_size(max_memory)
        self._threads = (
            None if threads is None else limits.checked_count(threads, "threads", least=1)
        )
        self._memory = (
            None if max_memory is None else limits.checked_count(max_memory, "max_memory", least=1)
        )

    @cached_property
    def threads(self) -> int:
        # Our threads wait for each other by spinning, so more of them than cores would only harm.
        return min(self._threads or resources.usable_cores(), resources.usable_cores())

    @cached_property
    def max_memory(self) -> int:
        return self._memory or resources.default_memory_budget()

    def fits(self, size: int) -> bool:
        # Asking the system for its limits takes longer than a small job does.
        return (self._memory is None and size < 1 << 20) or size <= self.max_memory

    def require(self, size: int, engine: str) -> None:
        if not self.fits(size):
            raise self.exceeded(engine)

    def exceeded(self, engine: str) -> BudgetError:
        mebibytes = self.max_memory / (1 << 20)
        budget = f"{mebibytes:,.0f} MiB" if mebibytes >= 10 else f"{self.max_memory:,} bytes"
        return BudgetError(f"the {engine} engine needs more than the memory budget of {budget}")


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
