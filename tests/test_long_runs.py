import errno
import signal
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

import sparselife as sl
from sparselife import formats, limits
from sparselife.engines.counter import CounterEngine
from tests.systems import needs_posix

ACORN = sl.named("acorn")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.mc"


@pytest.fixture
def generations_run(monkeypatch, fake_time):
    """Makes each generation of `counter` take a second, and lists the generations that it ran."""
    gains, advance_slice = [], CounterEngine.advance_slice

    def timed(engine, limit):
        fake_time.seconds += 1
        gains.append(advance_slice(engine, limit))
        return gains[-1]

    monkeypatch.setattr(CounterEngine, "advance_slice", timed)
    return gains


@pytest.mark.parametrize("name", ["run.mc", "run.rle.gz", "run.ckpt"])
def test_a_later_target_goes_on_from_the_file(tmp_path, name, generations_run):
    path = tmp_path / name
    for target in (30, 30, 50):
        result = ACORN.advance(target, engine="counter", checkpoint=path)
        assert result == sl.load(path) == ACORN.advance(target, engine="tiles")
        assert (result.generation, sl.load(path).generation) == (target, target)
        assert (result.name, result.comments) == (ACORN.name, ACORN.comments)
    assert sum(generations_run) == 50


def test_saving_starts_early_and_takes_a_twentieth_of_the_time(
    path, monkeypatch, fake_time, generations_run
):
    saved_at, save = [], formats.save

    def slow_save(*arguments):
        saved_at.append(fake_time.seconds)
        fake_time.seconds += 3
        save(*arguments)

    monkeypatch.setattr(formats, "save", slow_save)
    ACORN.advance(200, engine="counter", checkpoint=path)
    assert saved_at[0] <= 3
    assert [later - earlier for earlier, later in pairwise(saved_at[:-1])] == [63] * 3


@pytest.mark.parametrize(
    ("other", "target", "cause"),
    [
        (ACORN.shift(1, 0), 20, "another pattern or rule"),
        (ACORN.flip_horizontal().shift(6, 0), 20, "another pattern or rule"),
        (ACORN.replace(rule="B36/S23"), 20, "another pattern or rule"),
        (ACORN.replace(generation=1), 20, "another pattern or rule"),
        (ACORN, 9, "already at generation 10"),
    ],
)
def test_a_checkpoint_of_another_run_is_refused_and_left_alone(path, other, target, cause):
    ACORN.advance(10, checkpoint=path)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=cause):
        other.advance(target, checkpoint=path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("text", ["my thesis", "3o!"])
def test_any_other_file_is_refused_and_left_alone(path, text):
    path.write_text(text)
    with pytest.raises(ValueError, match="not the checkpoint of a run"):
        ACORN.advance(10, checkpoint=path)
    assert path.read_text() == text


def test_the_comment_that_names_the_start_never_changes(path):
    ACORN.shift(-(10**20), 5).advance(1, checkpoint=path)
    assert sl.load(path).comments[-1] == (
        "sparselife checkpoint of a run from generation 0, rule B3/S23, population 7, "
        "fingerprint 1d60606750e96b97"
    )


def test_a_format_that_would_lose_the_generation_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"end it in \.mc"):
        ACORN.advance(checkpoint=tmp_path / "run.cells")


def test_a_pattern_that_outgrows_rle_is_kept_as_macrocell(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FLAT_CELLS", 20)
    with pytest.warns(sl.SparseLifeWarning, match="holds macrocell from now on"):
        result = ACORN.advance(50, checkpoint=tmp_path / "run.rle")
    assert sl.load(tmp_path / "run.rle") == result


def test_a_failed_save_does_not_end_the_run(path, monkeypatch, generations_run):
    failures, save = [OSError(errno.ENOSPC, "No space left")], formats.save

    def save_unless_full(*arguments):
        if failures:
            raise failures.pop()
        save(*arguments)

    monkeypatch.setattr(formats, "save", save_unless_full)
    with pytest.warns(sl.SparseLifeWarning, match="No space left"):
        ACORN.advance(9, engine="counter", checkpoint=path)
    assert sl.load(path).generation == 9


def test_ctrl_c_in_the_library_saves_and_then_raises(path, generations_run):
    def interrupt(generation):
        if generation == 7:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        ACORN.advance(99, engine="counter", checkpoint=path, on_progress=interrupt)
    assert (sl.load(path), sl.load(path).generation) == (ACORN.advance(7, engine="tiles"), 7)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_running_out_of_memory_saves(path):
    with pytest.raises(sl.LimitError, match="memory budget"):
        ACORN.advance(999, engine="counter", max_memory=50_000, checkpoint=path)
    saved = sl.load(path)
    assert saved == ACORN.advance(saved.generation) != ACORN


def test_a_slice_that_was_cut_short_is_never_saved(path, monkeypatch):
    def step_and_fail(engine, limit, advance_slice=CounterEngine.advance_slice):
        advance_slice(engine, limit)
        raise SystemExit

    ACORN.advance(5, checkpoint=path)
    monkeypatch.setattr("sparselife.long_runs.Checkpoint.save", pytest.fail)
    monkeypatch.setattr(CounterEngine, "advance_slice", step_and_fail)
    with pytest.raises(SystemExit):
        ACORN.advance(9, engine="counter", checkpoint=path)


KILLED_RUN = """
import os, sys
from sparselife.cli import main
from sparselife import long_runs

def save_and_die(self, pattern, save=long_runs.Checkpoint.save):
    save(self, pattern)
    os.kill(os.getpid(), 9)

long_runs.FIRST_SAVE_SECONDS = 0
long_runs.Checkpoint.save = save_and_die
main(sys.argv[1:])
"""


@needs_posix
def test_after_kill_9_the_same_command_goes_on(cli):
    arguments = [
        "run",
        "acorn",
        "-g",
        "1500",
        "--engine",
        "counter",
        "--checkpoint",
        "c.mc",
        "-o",
        "end.rle",
    ]
    assert subprocess.run([sys.executable, "-c", KILLED_RUN, *arguments]).returncode == -9
    reached = sl.load("c.mc").generation
    assert 0 < reached < 1500
    outcome = cli(*arguments)
    assert (outcome.status, outcome.err) == (0, f"going on from generation {reached:,} in c.mc\n")
    assert sl.load("end.rle") == ACORN.advance(1500, engine="tiles")
    assert sl.load("end.rle").comments == ACORN.comments


def test_the_result_may_not_replace_the_checkpoint(cli):
    outcome = cli("run", "acorn", "--checkpoint", "a.mc", "-o", "./a.mc")
    assert (outcome.status, list(Path().iterdir())) == (2, [])
