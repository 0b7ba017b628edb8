import io
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from sparselife.cli import main
from sparselife.support import clock
from tests.golly import PATTERNS, Golly

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=2000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

COMPILE_ALL = """
from sparselife.jit.loader import kernels
for package in ("engines.tiles", "engines.hashlife", "engines.dense", "search"):
    kernels(f"sparselife.{package}.kernels")
"""


@pytest.fixture(scope="session", autouse=True)
def _kernel_cache(request):
    """A cache of the tests' own. It is filled first, so that no test meets a "compiling" line."""
    os.environ.setdefault("SPARSELIFE_CACHE_DIR", str(request.config.cache.mkdir("kernels")))
    subprocess.run([sys.executable, "-c", COMPILE_ALL], check=True)


@pytest.fixture(scope="session")
def golly(tmp_path_factory):
    if not (shutil.which("bgolly") and PATTERNS.is_dir()):
        verdict = pytest.fail if os.environ.get("SPARSELIFE_REQUIRE_GOLLY") else pytest.skip
        verdict("needs Debian's golly package")
    return Golly(tmp_path_factory.mktemp("golly"))


@pytest.fixture(scope="session")
def corpus():
    """The folder with LifeWiki's pattern collection and its expected.tsv."""
    if "SPARSELIFE_CORPUS" not in os.environ:
        pytest.skip("needs SPARSELIFE_CORPUS")
    return Path(os.environ["SPARSELIFE_CORPUS"])


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command line in this process, with an empty folder as the current one."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return Outcome(ending.value.code, *capsys.readouterr())

    return run


class FakeTime:
    """A source of time that moves only when a test says so."""

    seconds = 0.0

    def __call__(self):
        return self.seconds


@pytest.fixture
def fake_time(monkeypatch):
    source = FakeTime()
    monkeypatch.setattr(clock, "CLOCK", clock.WorkClock(source))
    return source
