import pytest

from sparselife.cells import arrays, integer_arrays, runs
from sparselife.formats import runlength
from sparselife.formats.macrocell import reading as macrocell
from sparselife.formats.runlength import large


def _use_arrays(monkeypatch):
    for name in ("LARGE_TEXT", "LARGE_BLOCK", "MANY_CELLS"):
        monkeypatch.setattr(runlength, name, 1)
    monkeypatch.setattr(arrays, "FEW_CELLS", 0)
    monkeypatch.setattr(large, "CHUNK", 23)
    monkeypatch.setattr(macrocell, "CHUNK", 200)
    monkeypatch.setattr(integer_arrays, "BATCH", 32)
    monkeypatch.setattr(integer_arrays, "FEW_ROWS", 12)
    monkeypatch.setattr(runs, "BATCH", 3)
    monkeypatch.setattr(runs, "LONG_RUN", 150)


@pytest.fixture
def use_arrays():
    """Given a monkeypatch, sends even the smallest pattern through NumPy, in tiny chunks."""
    return _use_arrays


@pytest.fixture(params=["plain", "arrays"])
def either_path(request, monkeypatch):
    if request.param == "arrays":
        _use_arrays(monkeypatch)
