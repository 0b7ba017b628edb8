import psutil
import pytest

import sparselife as sl
from sparselife.support import resources


@pytest.fixture
def control_groups(tmp_path, monkeypatch):
    """Gives a function that lays out a membership file and the files of the groups."""

    def lay_out(membership, files):
        for name, content in {"self": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content + "\n")

    monkeypatch.setattr(resources, "_CGROUP_MEMBERSHIP", tmp_path / "self")
    monkeypatch.setattr(resources, "_CGROUP_MOUNT", tmp_path)
    monkeypatch.setattr(resources.os, "sched_getaffinity", lambda _: range(64), raising=False)
    for name in ("_fixed_memory_limits", "_cpu_quotas"):
        monkeypatch.setattr(resources, name, getattr(resources, name).__wrapped__)
    return lay_out


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": "700", "memory.max": "900"}, 700),
        ("3:cpu:/x\n5:memory:/a", {"memory/a/memory.limit_in_bytes": "500"}, 500),
        ("0::/", {}, None),
    ],
)
def test_the_default_budget_is_half_of_the_least_limit(control_groups, membership, files, expected):
    control_groups(membership, files)
    assert resources.default_memory_budget() == (expected or psutil.virtual_memory().total) // 2


def test_the_address_space_limits_the_budget(monkeypatch):
    monkeypatch.setattr(resources, "_free_address_space", lambda: [1000])
    assert resources.default_memory_budget() == 500


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/a", {"a/cpu.max": "max 100000", "cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "20000 100000"}, 1),
        ("2:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "400", "cpu/cpu.cfs_period_us": "100"}, 4),
        ("2:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, 64),
    ],
)
def test_a_cpu_quota_limits_the_cores(control_groups, membership, files, cores):
    control_groups(membership, files)
    assert resources.usable_cores() == cores


def test_a_budget_may_be_written_as_on_the_command_line():
    assert resources.Resources(max_memory="1.5G").max_memory == 3 << 29
    with pytest.raises(sl.LimitError, match="2,048 bytes"):
        sl.named("acorn").advance(engine="counter", max_memory="2K")
    with pytest.raises(ValueError, match="not a size"):
        sl.named("acorn").advance(max_memory="lots")


def test_a_large_start_pattern_counts_against_the_budget_up_to_a_third():
    budgets = [resources.Resources(1, "90M", size << 20) for size in (1, 11, 500)]
    assert [budget.max_memory >> 20 for budget in budgets] == [90, 80, 60]
    assert "budget of 90 MiB" in str(budgets[-1].exceeded("tiles"))
