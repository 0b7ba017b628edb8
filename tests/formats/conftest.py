import pytest

from sparselife.formats import leaf_arrays, run_arrays, runs


def _use_arrays(monkeypatch):
    for name in ("LARGE_TEXT", "LARGE_BLOCK", "LARGE_POPULATION"):
        monkeypatch.setattr(runs, name, 1)
    monkeypatch.setattr(run_arrays, "CHUNK", 23)
    monkeypatch.setattr(leaf_arrays, "FEW_CELLS", 1)
    monkeypatch.setattr(leaf_arrays, "BATCH", 3)
    monkeypatch.setattr(leaf_arrays, "LONG_RUN", 150)
    monkeypatch.setattr(leaf_arrays, "_WAITING_WORDS", 10)


@pytest.fixture
def use_arrays():
    """Given a monkeypatch, sends even the smallest pattern through NumPy, in tiny chunks."""
    return _use_arrays


@pytest.fixture(params=["plain", "arrays"])
def either_path(request, monkeypatch):
    if request.param == "arrays":
        _use_arrays(monkeypatch)
