import pytest

from sparselife.support import resources


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": "700", "memory.max": "900"}, 700),
        ("3:cpu:/x\n5:memory:/a", {"memory/a/memory.limit_in_bytes": "500"}, 500),
        ("0::/", {}, None),
    ],
)
def test_cgroup_limits_include_the_ancestors(tmp_path, membership, files, expected):
    (tmp_path / "self").write_text(membership)
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    assert min(resources._cgroup_limits(tmp_path / "self", tmp_path), default=None) == expected


def test_the_default_budget_is_half_of_the_least_allowance(monkeypatch):
    monkeypatch.setattr(resources, "_free_address_space", lambda: [1000])
    assert resources.default_memory_budget() == 500
