"""The circuits, and the kernel cache as users meet it: in new processes."""

import errno
import json
import os
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from hypothesis import given

from sparselife.jit import loader, target
from sparselife.jit.circuit import circuit_for
from sparselife.rules import LIFE, parse_rule
from tests import strategies


@given(strategies.rules(b0=True))
def test_a_circuit_gives_its_table(rule):
    table = parse_rule(f"{rule}:T4,4").table
    circuit = circuit_for(table)
    cells = np.array(list(product((0, 1), repeat=9))).T  # Column n is neighbourhood n.
    rows = [circuit.across(*cells[start : start + 3]) for start in (0, 3, 6)]
    assert (circuit.decide(*rows) & 1).tolist() == list(table)


def test_life_needs_only_three_gates_after_the_adders():
    assert sum(map(repr(circuit_for(LIFE.table).formula).count, "&|^")) == 3


def run_dense(folder):
    """Dense has the least to compile. The glider starts at (-1, -1), and goes round once."""
    arguments = "run glider -g 44 --rule B3/S23:T10,10 --engine dense --json"
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "sparselife", *arguments.split()],
        env=os.environ | {"SPARSELIFE_CACHE_DIR": str(folder)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(done.stdout)["bounds"] == {"x": 0, "y": 0, "width": 3, "height": 3}
    return done.stderr


def test_the_first_use_compiles_and_later_ones_load_without_numba(tmp_path):
    assert "compiling the dense kernels" in run_dense(tmp_path)
    warm = run_dense(tmp_path)
    assert "compiling" not in warm
    assert "numba" not in warm


def test_an_unwritable_cache_costs_only_time(cli, tmp_path, monkeypatch):
    """The tests' own cache stands in for the compiler."""
    code = loader.read_cached(loader.cache_key("sparselife.engines.dense.kernels"))
    monkeypatch.setattr(loader, "compile_kernels", lambda _modules: [code])
    for name in "kernels", "rule_code":
        monkeypatch.setattr(loader, name, getattr(loader, name).__wrapped__)
    (tmp_path / "file").touch()
    monkeypatch.setenv("SPARSELIFE_CACHE_DIR", str(tmp_path / "file" / "folder"))
    run = "run", "glider", "-g", 44, "--rule", "B3/S23:T10,10", "-o", "-", "--engine"
    status, out, err = cli(*run, "dense")
    assert (status, out) == (0, cli(*run, "counter").out)
    assert "can't write the kernel cache" in err


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: b"", bytes.swapcase])
def test_a_damaged_cache_file_is_not_loaded(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("SPARSELIFE_CACHE_DIR", str(tmp_path))
    assert loader.write_cached("key", b"code")
    assert loader.read_cached("key") == b"code"
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert loader.read_cached("key") is None


GENERIC = """
import sparselife as sl
from sparselife.jit import target

assert target.target() == ("generic", "")
for rule in ("B3/S23", "B36/S23", "B3/S2-i34q"):
    for engine, grid in (("tiles", ""), ("hashlife", ""), ("dense", ":K70*,41")):
        start = sl.named("gosper-glider-gun").shift(-20, 0).replace(rule=rule + grid)
        assert start.advance(151, engine=engine) == start.advance(151, engine="counter")
print("agreed")
"""


def test_a_cpu_without_vector_extensions():
    done = subprocess.run(
        [sys.executable, "-c", GENERIC],
        env=os.environ | {"NUMBA_CPU_NAME": "generic"},
        capture_output=True,
        text=True,
    )
    assert done.stdout == "agreed\n", done.stderr


@pytest.mark.parametrize("name", ["native", "host"])
def test_a_word_for_this_cpu_means_this_cpu(monkeypatch, name):
    monkeypatch.delenv("NUMBA_CPU_NAME", raising=False)
    own = target.target.__wrapped__()
    monkeypatch.setenv("NUMBA_CPU_NAME", name)
    assert target.target.__wrapped__() == own


def test_a_ban_on_executable_memory_is_reported(cli, monkeypatch):
    """The system's answer is faked, since most systems can't be made to give it."""
    functions = target.llvm.ffi.lib._fntab
    monkeypatch.setitem(functions, "LLVMPY_TryAllocateExecutableMemory", lambda: errno.EACCES)
    monkeypatch.setattr(loader, "rule_code", loader.rule_code.__wrapped__)
    status, _, message = cli("run", "glider", "-g", 4, "--engine", "tiles")
    assert status != 0
    assert "cannot allocate executable memory" in message


def test_short_processes_together_earn_a_rule_its_code(tmp_path, monkeypatch):
    module, table = "sparselife.engines.tiles.simd", parse_rule("B35/S236").table
    loader._object_file(module, (b"",))
    monkeypatch.setenv("SPARSELIFE_CACHE_DIR", str(tmp_path))
    in_new_process = loader._interpreter.__wrapped__
    earned = [in_new_process(module, table, table, b"").is_outgrown(0.15) for _ in range(3)]
    assert earned == [False, False, True]
