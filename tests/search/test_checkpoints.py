import errno
import itertools
import json
import os
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

import sparselife as sl
from tests.systems import needs_posix

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture(autouse=True)
def report_every_batch(monkeypatch):
    monkeypatch.setattr("sparselife.support.clock.paced", lambda hear: nullcontext(hear or id))


def test_an_interrupted_search_resumes(tmp_path):
    path, reference = tmp_path / "search.json", sl.search_soups(600, seed="test")

    def interrupt(done):
        if done > 200:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sl.search_soups(500, seed="test", checkpoint=path, on_progress=interrupt)
    saved, heard = json.loads(path.read_text()), []
    assert saved["version"] == 2
    assert sl.search_soups(600, seed="test", checkpoint=path, on_progress=heard.append) == reference
    assert 200 < saved["soups"] < heard[0]
    assert sl.search_soups(600, seed="test", checkpoint=path, on_progress=pytest.fail) == reference


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"seed": "other"}, "the seed 'other', not 's'"),
        ({"rule": "B36/S23"}, "the rule 'B36/S23', not 'B3/S23'"),
        ({"symmetry": "D8_1"}, "the symmetry 'D8_1', not 'C1'"),
        ({"version": 3}, "version 3"),
        ({"format": None}, "not a search checkpoint"),
        ({"soups": 9}, "already holds 9 soups"),
        ({"soups": "3"}, "damaged"),
        ({"census": []}, "damaged"),
        ({"samples": {}}, "damaged"),
        ({"unsettled": [3]}, "damaged"),
        ({"growing": {"yl": [3]}}, "damaged"),
        ({"growing": []}, "damaged"),
        ({"unnamed": ["0"]}, "damaged"),
        ({"contenders": [[1]]}, "damaged"),
    ],
)
def test_a_wrong_checkpoint_is_refused_and_kept(tmp_path, change, complaint):
    path = tmp_path / "search.json"
    sl.search_soups(3, seed="s", checkpoint=path)
    text = json.dumps(json.loads(path.read_text()) | change)
    path.write_text(text)
    with pytest.raises(sl.SparseLifeError, match=complaint):
        sl.search_soups(5, seed="s", checkpoint=path)
    assert path.read_text() == text


def test_slow_soups_are_saved_and_reported_one_by_one(tmp_path, monkeypatch):
    seconds = itertools.count(step=2)
    fake = SimpleNamespace(now=lambda: next(seconds), monotonic=lambda: next(seconds))
    monkeypatch.setattr("sparselife.search.batches.clock", fake)
    monkeypatch.setattr("sparselife.search.tally.time", fake)
    path, heard = tmp_path / "search.json", []

    def note(done):
        heard.append((done, json.loads(path.read_text())["soups"]))
        if len(heard) == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sl.search_soups(1000, seed="s", checkpoint=path, on_progress=note)
    assert heard == [(1, 1), (2, 2), (3, 3), (4, 4)]


@needs_posix
def test_a_pipe_is_no_checkpoint(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(sl.SparseLifeError, match="read back"):
        sl.search_soups(2, seed="s", checkpoint=tmp_path / "pipe")


@pytest.mark.parametrize(("released_at", "warnings", "saved"), [(4, 1, 20), (None, 2, 2)])
@pytest.mark.parametrize(
    ("number", "cause"), [(errno.EACCES, "another program"), (errno.ENOSPC, "No space")]
)
def test_a_checkpoint_that_cannot_be_written_does_not_end_the_search(
    tmp_path, monkeypatch, released_at, warnings, saved, number, cause
):
    def refuse(path):
        raise OSError(number, os.strerror(number), str(path))

    def release(done):
        if done == released_at:
            monkeypatch.undo()

    path = tmp_path / "search.json"
    sl.search_soups(2, seed="s", checkpoint=path)
    monkeypatch.setattr("sparselife.search.tally.SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr("sparselife.support.files.atomic_write", refuse)
    with pytest.warns(sl.SparseLifeWarning, match=cause) as heard:
        result = sl.search_soups(20, seed="s", checkpoint=path, on_progress=release)
    assert result == sl.search_soups(20, seed="s")
    assert (len(heard), json.loads(path.read_text())["soups"]) == (warnings, saved)


def test_growth_is_named_also_from_a_checkpoint_that_has_no_names(tmp_path):
    path = tmp_path / "search.json"
    code = json.loads((DATA / "soup-censuses.json").read_text())["growth"][0]["names"][0]
    result = sl.search_soups(3, seed="k_bars5680", checkpoint=path)
    soup = sl.dumps(sl.soup("k_bars5680", 0))
    assert (result.growing, result.unsettled) == ({code: [soup]}, [soup])
    assert sl.search_soups(3, seed="k_bars5680", checkpoint=path) == result

    saved = json.loads(path.read_text())
    first = {key: saved[key] for key in saved.keys() - {"growing", "unnamed", "symmetry"}}
    for older in first | {"version": 1}, saved | {"growing": {}, "unnamed": [0]}:
        path.write_text(json.dumps(older))
        assert sl.search_soups(3, seed="k_bars5680", checkpoint=path) == result
        assert json.loads(path.read_text())["growing"] == {code: [0]}
    assert code in result._repr_html_()


def test_a_checkpoint_keeps_its_symmetry(tmp_path):
    path = tmp_path / "search.json"
    sl.search_soups(3, seed="s", symmetry="D8_1", checkpoint=path)
    resumed = sl.search_soups(5, seed="s", symmetry="D8_1", checkpoint=path)
    assert resumed == sl.search_soups(5, seed="s", symmetry="D8_1")
    with pytest.raises(ValueError, match="the symmetry 'D8_1', not 'C1'"):
        sl.search_soups(5, seed="s", checkpoint=path)


@pytest.mark.parametrize(("seed", "count"), [("other", 1), ("s", 30)])
def test_what_another_search_saves_meanwhile_is_kept(tmp_path, recwarn, seed, count):
    path, other = tmp_path / "search.json", tmp_path / "other.json"
    sl.search_soups(count, seed=seed, checkpoint=other)

    def save_other(done):
        if done == 2:
            path.write_bytes(other.read_bytes())

    result = sl.search_soups(20, seed="s", checkpoint=path, on_progress=save_other)
    assert (result, path.read_bytes()) == (sl.search_soups(20, seed="s"), other.read_bytes())
    assert any("something else" in str(each.message) for each in recwarn) == (seed == "other")


def test_a_search_and_a_run_refuse_each_others_checkpoints(cli):
    search, run = ("search", "--soups", 2, "--seed", "s"), ("run", "glider", "-g", 4)
    assert cli(*search, "--checkpoint", "s.rle").status == 0
    assert cli(*run, "--checkpoint", "r.rle").status == 0
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "not a search checkpoint" in cli(*search, "--checkpoint", "r.rle").err
    assert "not the checkpoint of a run" in cli(*run, "--checkpoint", "s.rle").err
    assert "is a checkpoint" in cli(*run, "-o", "s.rle").err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
