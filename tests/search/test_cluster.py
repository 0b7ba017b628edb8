"""A search on a Dask cluster ends, whatever becomes of the cluster. Each test starts its own."""

import logging
import os
import threading
from functools import partial
from types import SimpleNamespace

import pytest
from distributed import Client, LocalCluster

import sparselife as sl
from sparselife.search import batches

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(batches, "POLL_SECONDS", 0.02)


@pytest.fixture
def empty_cluster():
    """The scheduler and any later workers are threads of this process."""
    with LocalCluster(n_workers=0, processes=False, protocol="tcp", **LOOPBACK) as cluster:
        yield cluster


def search(cli, cluster):
    return cli("search", "--soups", 9, "--seed", "s", "--scheduler", cluster.scheduler_address)


def exit_once(marker, work, *arguments):
    if not marker.exists():
        marker.touch()
        os._exit(1)
    return work(*arguments)


def test_a_cluster_that_loses_a_worker_makes_no_difference(tmp_path):
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster,
        batches.dask_cluster(cluster.scheduler_address) as executor,
    ):
        submit = partial(executor.submit, exit_once, tmp_path / "exited")
        result = sl.search_soups(600, seed="test", executor=SimpleNamespace(submit=submit))
    assert (tmp_path / "exited").exists()
    assert result == sl.search_soups(600, seed="test")


def test_a_worker_with_another_sparselife_or_none_is_an_error(cli):
    changes = {
        "import sparselife.search.batches as b; b.__version__ = '9.9'": "has sparselife 9.9",
        "import sparselife.search.batches as b; del b._open_parcel": "Can't get attribute",
        "import sys; sys.modules['sparselife.search.batches'] = None": "import of sparselife",
    }
    advice = f"install sparselife {sl.__version__} for every worker"
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, **LOOPBACK) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        for change, cause in changes.items():
            client.run(exec, change, {})
            status, out, err = search(cli, cluster)
            assert (status, out, cause in err, advice in err) == (2, "", True, True), err
            with pytest.raises(sl.SparseLifeError, match=cause):
                list(sl.census([sl.named("glider")], executor=client.get_executor(pure=False)))


def test_a_cluster_without_workers_says_so_and_goes_on_when_one_joins(cli, empty_cluster):
    def add_worker(record):
        if "no workers" in record.getMessage():
            empty_cluster.scale(1)
        return True

    logging.getLogger("sparselife").addFilter(add_worker)
    try:
        status, out, err = search(cli, empty_cluster)
    finally:
        logging.getLogger("sparselife").removeFilter(add_worker)
    assert (status, out) == (0, cli("search", "--soups", 9, "--seed", "s").out)
    assert err.count("the cluster has no workers") == 1


def test_a_frozen_scheduler_ends_the_search(cli, empty_cluster, monkeypatch, caplog):
    monkeypatch.setattr(batches, "SILENT_SECONDS", 0.3)
    thaw, submit = threading.Event(), batches._Cluster.submit

    def freeze_and_submit(*arguments):
        empty_cluster.loop.add_callback(thaw.wait)
        return submit(*arguments)

    monkeypatch.setattr(batches._Cluster, "submit", freeze_and_submit)
    try:
        status, out, err = search(cli, empty_cluster)
    finally:
        thaw.set()
    assert (status, out, "lost the scheduler" in err) == (1, "", True), err
    assert not [each for each in caplog.records if each.levelno >= logging.CRITICAL]
