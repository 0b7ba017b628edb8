"""The compiler's child process, the cache key, and the checks on calls. A toy kernel is quick."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import sparselife as sl
from sparselife.jit import loader, target
from sparselife.jit.structs import Struct, pointer, struct
from tests.systems import needs_posix

PACKAGE = Path(sl.__file__).parent
TOY = "sparselife.toy.kernels"
TOY_FILES = {
    "__init__.py": "",
    "kernels.py": """
from sparselife.jit.compiler import export
from sparselife.jit.structs import Array
from sparselife.jit.workers import Atomic
from sparselife.toy import (
    constants,
)

@export
def add(total: Atomic, words: Array[int], index: int) -> int:
    return total.value + words[index] + constants.OFFSET
""",
    "constants.py": "from sparselife.far_away import OFFSET",
    "../far_away.py": "OFFSET = 100",
}
CALL_TOY = f"""
import sys, numpy
from sparselife.jit import loader, structs, workers
add, words = loader.kernels("{TOY}").add, numpy.arange(5)
print(add(workers.Atomic(value=20), structs.pointer(words), 3), "numba" in sys.modules)
"""


@pytest.fixture
def project(tmp_path):
    """A copy of the package with a toy kernel in it, and an empty cache."""
    shutil.copytree(PACKAGE, tmp_path / "sparselife")
    (tmp_path / "sparselife/toy").mkdir()
    for name, text in TOY_FILES.items():
        (tmp_path / "sparselife/toy" / name).write_text(text)
    return tmp_path


def run_in(project, script, **settings):
    environment = os.environ | {"SPARSELIFE_CACHE_DIR": str(project / "cache"), **settings}
    command = [sys.executable, "-B", "-c", script]
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)


def test_debugging_settings_are_ignored_and_an_edit_far_away_recompiles(project):
    (project / ".numba_config.yaml").write_text("disable_jit: 1")
    first = run_in(project, CALL_TOY, NUMBA_DISABLE_JIT="1", NUMBA_DEBUGINFO="1", NUMBA_DUMP_IR="1")
    assert (first.stdout, first.stderr) == ("123 False\n", "")
    (project / "sparselife/far_away.py").write_text("OFFSET = 7000")
    assert run_in(project, CALL_TOY).stdout == "7023 False\n"


def test_a_kernel_that_does_not_compile_is_an_error_with_the_cause(project):
    (project / "sparselife/far_away.py").write_text("")
    assert f"could not compile {TOY}: ImportError" in run_in(project, CALL_TOY).stderr


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("assert total.value; return 1", "a kernel may raise or allocate"),
        ("return checked(total.value)", "No implementation of function"),
    ],
    ids=["raising", "a wrong argument"],
)
def test_a_kernel_that_is_unsafe_is_refused(project, body, cause):
    with (project / "sparselife/toy/kernels.py").open("a") as kernels:
        print("from sparselife.jit.compiler import kernel", file=kernels)
        print(f"@kernel\ndef checked(total: Atomic) -> int: {body}", file=kernels)
        print("@export\ndef check(total: Atomic) -> int: return checked(total)", file=kernels)
    assert cause in run_in(project, CALL_TOY).stderr


def test_auto_compiles_both_engines_of_the_plane_at_once(tmp_path):
    script = """
import sparselife as sl
from sparselife.jit import loader
loader.usable_cores = lambda: 2
def stop(modules):
    raise SystemExit(" ".join(modules))
loader.compile_kernels = stop
sl.named("acorn").advance(10**9)
"""
    both = [f"sparselife.engines.{name}.kernels" for name in ("hashlife", "tiles")]
    assert run_in(tmp_path, script).stderr.split() == both


def test_modules_that_compile_together_each_get_their_own_code(project):
    other = TOY_FILES["kernels.py"].replace("+ constants", "- constants")
    (project / "sparselife/toy/other.py").write_text(other)
    script = f"""
from sparselife.jit import loader
loader.usable_cores = lambda: 2
loader.compile_together(["{TOY}", "sparselife.toy.other"])
del loader.compile_kernels
{CALL_TOY}{CALL_TOY.replace(TOY, "sparselife.toy.other")}"""
    assert run_in(project, script).stdout == "123 False\n-77 False\n"


def test_the_key_depends_on_both_compilers_versions(monkeypatch):
    monkeypatch.setattr(target, "identity", target.identity.__wrapped__)
    keys = {loader.cache_key("sparselife.engines.dense.kernels")}
    monkeypatch.setattr(target.llvmlite, "__version__", "99")
    keys.add(loader.cache_key("sparselife.engines.dense.kernels"))
    monkeypatch.setattr(target, "numba_version", lambda: "99")
    keys.add(loader.cache_key("sparselife.engines.dense.kernels"))
    assert len(keys) == 3


def test_numbas_version_is_read_without_importing_it():
    from importlib.metadata import version

    assert f'"{version("numba")}"' in target.numba_version()


def test_a_missing_source_is_an_error():
    with pytest.raises(RuntimeError, match=r"source of sparselife\.gone\.kernels is missing"):
        loader.cache_key("sparselife.gone.kernels")


def test_every_import_in_the_package_is_followed():
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        if path.stem != "__init__":
            named = re.findall(r"^ *from (sparselife\.[\w.]+)", path.read_text("utf-8"), re.M)
            assert {module, *named} <= loader.sources_of(module).keys()


@struct
class Stranger(Struct):
    value: int


def test_wrong_arguments_are_type_errors(project, monkeypatch):
    from sparselife.jit.workers import Atomic

    assert run_in(project, CALL_TOY).stdout == "123 False\n"
    (cached,) = (project / "cache").iterdir()
    monkeypatch.setenv("SPARSELIFE_CACHE_DIR", str(project / "cache"))
    add, words = target.Kernels(loader.read_cached(cached.stem)).add, np.arange(5)
    total, address = Atomic(value=20), pointer(words)
    assert add(total, address, np.int8(4)) == 124
    for arguments in [
        (total, address),
        (total, address, 1, 1),
        (total, 3, address),
        (total, words, 1),
        (total, address, address),
        (total, address, 1.0),
        (total, address, 2**64),
        (Stranger(), address, 1),
        (address, address, 1),
    ]:
        with pytest.raises(TypeError, match="add takes"):
            add(*arguments)
    with pytest.raises(TypeError, match="contiguous"):
        pointer(words[::2])


# The child here never ends, so these tests pass only if nothing waits for it.
ENDLESS_COMPILER = """
import os, sys
from sparselife.jit import loader
loader._SCRIPT = "import os, time; os.kill(os.getppid(), {signal}); time.sleep(600)"
"""


@needs_posix
@pytest.mark.parametrize("engine", ["auto", "tiles"])
def test_ctrl_c_does_not_wait_for_the_compiler(tmp_path, engine):
    script = ENDLESS_COMPILER.format(signal=signal.SIGINT.value) + (
        "from sparselife.cli import main\n"
        f"main('run acorn -g 1e6 --engine {engine} -o a.rle'.split())"
    )
    done = run_in(tmp_path, script)
    assert (done.returncode, "Traceback" in done.stderr) == (130, False)


FORK_WHILE_COMPILING = """
import json, signal, threading
import sparselife as sl
from sparselife.jit import loader

signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
threading.Thread(target=loader.kernels, args=["sparselife.limits"], daemon=True).start()
signal.sigwait([signal.SIGUSR1])
if not os.fork():
    signal.alarm(100)
    print(sl.named("acorn").advance(5206, engine="tiles").population, flush=True)
    os._exit(0)
os.wait()
os.kill(int(open("compiler.pid").read()), signal.SIGKILL)
os._exit(0)
"""


@needs_posix
def test_a_child_forked_during_a_compile_can_use_kernels(tmp_path):
    script = ENDLESS_COMPILER.format(signal=signal.SIGUSR1.value) + (
        f"loader._SCRIPT = 'import os; open(%r, \"w\").write(str(os.getpid()));' % "
        f"{str(tmp_path / 'compiler.pid')!r} + loader._SCRIPT\n{FORK_WHILE_COMPILING}"
    )
    cache = os.environ["SPARSELIFE_CACHE_DIR"]
    assert json.loads(run_in(tmp_path, script, SPARSELIFE_CACHE_DIR=cache).stdout) == 633
