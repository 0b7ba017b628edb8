import pytest

from sparselife.cells import integer_arrays, run_arrays, runs, thresholds
from sparselife.formats import macrocell, runlength
from sparselife.formats.runlength import large


def _use_arrays(monkeypatch):
    for name in ("LARGE_TEXT", "LARGE_BLOCK", "LARGE_POPULATION"):
        monkeypatch.setattr(runlength, name, 1)
    for name in ("IMPORT_STEPS", "SETUP_STEPS", "LEVEL_STEPS"):
        monkeypatch.setattr(thresholds, name, 0)
    monkeypatch.setattr(runs, "LARGE_POPULATION", 1)
    monkeypatch.setattr(large, "CHUNK", 23)
    monkeypatch.setattr(macrocell, "CHUNK", 200)
    monkeypatch.setattr(integer_arrays, "BATCH", 32)
    monkeypatch.setattr(integer_arrays, "FEW_ROWS", 12)
    monkeypatch.setattr(run_arrays, "BATCH", 3)
    monkeypatch.setattr(run_arrays, "LONG_RUN", 150)


@pytest.fixture
def use_arrays():
    """Given a monkeypatch, sends even the smallest pattern through NumPy, in tiny chunks."""
    return _use_arrays


@pytest.fixture(params=["plain", "arrays"])
def either_path(request, monkeypatch):
    if request.param == "arrays":
        _use_arrays(monkeypatch)
