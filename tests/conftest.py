import compileall
import gc
import io
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import sparselife as sl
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

# As in the command line, no process starts threads for linear algebra, which nothing here uses.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)

PACKAGE = Path(sl.__file__).parent
COMPILE = "import sys; from sparselife.jit import loader; loader.kernels(sys.argv[1])"


def pytest_configure():
    """Let the tests send signals, although `nohup` or a script's `&` has had them ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    """Fill a cache of the tests' own first, so that no test meets a "compiling" line."""
    os.environ.setdefault("SPARSELIFE_CACHE_DIR", str(session.config.cache.mkdir("kernels")))
    modules = [
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        for path in PACKAGE.rglob("*.py")
        if "\n@export\n" in path.read_text("utf-8")
    ]
    commands = [[sys.executable, "-c", COMPILE, module] for module in modules]
    if not hasattr(session.config, "workerinput"):  # The workers of xdist start afterwards.
        # pip leaves an editable install uncompiled, and new processes may not write bytecode.
        compileall.compile_dir(PACKAGE, quiet=2)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(subprocess.check_call, commands))


def pytest_collection_finish():
    """Spare the garbage collector its passes over the modules and the thousands of tests."""
    gc.freeze()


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
