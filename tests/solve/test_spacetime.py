"""A search's progress and its ways of ending, none of which may pass for a proof."""

import os
import signal
import subprocess
import sys

import pytest

import sparselife as sl
from sparselife.solve import spacetime
from tests.systems import needs_posix

QUESTIONS = [
    lambda **options: sl.predecessor(sl.named("glider"), **options),
    lambda **options: sl.is_orphan(sl.named("glider"), **options),
    lambda **options: sl.find_periodic(3, 3, **options),
]


@pytest.mark.parametrize("question", QUESTIONS)
def test_no_time_is_no_proof(question):
    with pytest.raises(sl.LimitError, match="still open"):
        question(timeout=0)


def test_time_runs_out_between_slices(fake_time, monkeypatch):
    from pysat.solvers import Cadical195

    solve = Cadical195.solve_limited

    def solve_for_a_second(solver):
        fake_time.seconds += 1
        return solve(solver)

    monkeypatch.setattr(Cadical195, "solve_limited", solve_for_a_second)
    monkeypatch.setattr(spacetime, "CONFLICTS_PER_SLICE", 20)
    heard = []
    with pytest.raises(sl.LimitError, match=r"timeout of 2\.5 s"):
        sl.find_periodic(6, 6, period=3, timeout=2.5, on_progress=heard.append)
    assert len(heard) == 3
    assert 0 < heard[0] < heard[1] < heard[2] < 200


def test_slices_add_up_to_both_verdicts(monkeypatch):
    monkeypatch.setattr(spacetime, "CONFLICTS_PER_SLICE", 2)
    heard = []
    assert sl.find_periodic(4, 4, period=3, on_progress=heard.append) is None
    assert sl.find_periodic(4, 4, period=4, displacement=(1, 1)).population == 5
    assert heard[-1] > 20


@needs_posix
def test_ctrl_c_ends_a_search_and_works_again(monkeypatch):
    """A thread can't send the signal, since the solver holds the interpreter's lock."""
    from pysat.solvers import Cadical195

    solve = Cadical195.solve_limited
    command = f"read line; sleep 0.02; kill -INT {os.getpid()}"
    with subprocess.Popen(command, shell=True, stdin=subprocess.PIPE) as keyboard:

        def solve_and_press_ctrl_c(solver):
            keyboard.stdin.close()
            return solve(solver)

        monkeypatch.setattr(Cadical195, "solve_limited", solve_and_press_ctrl_c)
        with pytest.raises(KeyboardInterrupt):
            sl.find_periodic(7, 7, period=5, timeout=20)
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_wrong_answer_is_never_returned(question, monkeypatch):
    monkeypatch.setattr(spacetime.Spacetime, "solve", lambda *_: [(0, 0)])
    with pytest.raises(AssertionError, match="run forwards"):
        question()


@pytest.mark.parametrize("question", QUESTIONS)
def test_without_the_solver_the_error_says_what_to_install(question, monkeypatch):
    monkeypatch.setitem(sys.modules, "pysat.solvers", None)
    with pytest.raises(sl.SparseLifeError, match="pip install python-sat"):
        question()


def test_a_small_memory_lowers_the_limit(monkeypatch):
    monkeypatch.setattr(spacetime, "default_memory_budget", lambda: 1 << 20)
    with pytest.raises(sl.LimitError, match="too large"):
        sl.predecessor(sl.named("glider"))


def test_rewind_points_here():
    with pytest.raises(ValueError, match=r"sl\.predecessor"):
        sl.rewind(sl.named("pi-heptomino"), 1)
