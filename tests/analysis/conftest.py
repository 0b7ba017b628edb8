import tarfile
from pathlib import Path

import pytest

import sparselife as sl


@pytest.fixture(scope="session")
def lifewiki(corpus):
    """A function that gives a pattern of LifeWiki's collection by the name of its file."""
    with tarfile.open(corpus / "lifewiki-2019.tar.xz") as archive:
        files = {Path(m.name).stem: archive.extractfile(m).read() for m in archive if m.isfile()}
    return lambda name: sl.loads(files[name.removesuffix(".rle")])


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """Keep a busy machine from turning an answer into "unknown"."""
    monkeypatch.setattr("sparselife.analysis.analyze.PATIENCE", 100)
