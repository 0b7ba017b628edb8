from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from sparselife.search import executors


@pytest.mark.parametrize(("platform", "workers"), [("win32", 61), ("linux", 128)])
def test_a_pool_has_no_more_workers_than_the_system_allows(monkeypatch, platform, workers):
    pool = Mock()
    monkeypatch.setattr(executors, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(executors, "_Pool", pool)
    with executors.process_pool(128):
        assert pool.call_args.args[0] == workers
