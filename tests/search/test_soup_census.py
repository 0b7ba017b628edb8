import errno
import hashlib
import itertools
import json
import os
import statistics
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

import sparselife as sl
from sparselife.rules import parse_rule
from sparselife.search import work
from sparselife.search.executors import dask_cluster, process_pool
from sparselife.search.soups import SoupSeries, checked_series
from sparselife.search.tally import Tally
from tests.systems import needs_posix

# The shares of all objects in Catagolue's census of B3/S23 soups (catagolue.hatsya.com).
SHARES = {
    "block": 0.309,
    "blinker": 0.287,
    "beehive": 0.164,
    "glider": 0.0878,
    "loaf": 0.0483,
    "boat": 0.0446,
    "ship": 0.0308,
    "tub": 0.00972,
    "pond": 0.00946,
    "long boat": 0.00313,
}

APGSEARCH = json.loads((Path(__file__).parents[1] / "data/soup-censuses.json").read_text())


@pytest.fixture(scope="module")
def reference():
    return sl.search_soups(600, seed="test")


def soup_of(text, rule="B3/S23"):
    digest = hashlib.sha256(text.encode()).digest()
    cells = [(x, y) for y in range(16) for x in range(16) if digest[2 * y + x // 8] << x % 8 & 128]
    return sl.Pattern(cells, rule=rule)


@pytest.mark.parametrize(
    ("rule", "count"), [("B3/S23", 30), ("B36/S125", 12), ("B2/S34H", 12), ("B3/S2-i34q", 12)]
)
def test_a_search_agrees_with_analyze(rule, count):
    soups = [soup_of(f"é{index}", rule) for index in range(count)]
    fates = [sl.analyze(soup) for soup in soups]
    result = sl.search_soups(count, seed="é", rule=rule)
    assert (result.soups, result.seed, result.rule, result.unsettled) == (count, "é", rule, [])
    assert result.census == sum((Counter(fate.census) for fate in fates), Counter())

    ranked = sorted(zip(fates, soups, strict=True), key=lambda pair: -pair[0].lifespan)[:10]
    reported = [(lifespan, sl.loads(rle)) for lifespan, rle in result.longest_lived]
    assert reported == [(fate.lifespan, soup) for fate, soup in ranked]
    assert result.samples.keys() == result.census.keys()
    for code, rle in result.samples.items():
        assert sl.loads(rle) == next(
            s for s, f in zip(soups, fates, strict=True) if code in f.census
        )


def test_the_shares_of_common_objects_are_those_of_catagolue():
    soups, starts = SoupSeries("shares", "B3/S23"), range(0, 20_000, 500)
    batches = [work.tally_soups(soups, range(n, n + 500), 0, is_fast=True).census for n in starts]
    for name, share in SHARES.items():
        code = next(code for code in batches[0] if sl.object_name(code) == name)
        shares = [census[code] / census.total() for census in batches]
        error = statistics.stdev(shares) / len(shares) ** 0.5
        assert abs(statistics.mean(shares) - share) < 4 * error, name


def test_soups_that_do_not_settle_are_listed():
    result = sl.search_soups(2, seed="s", rule="B2/S")
    assert list(map(sl.loads, result.unsettled)) == [soup_of(f"s{i}", "B2/S") for i in range(2)]
    assert (result.soups, result.census, result.longest_lived) == (2, {}, [])


def test_of_equally_long_lives_the_first_are_reported():
    result = sl.search_soups(150, seed="s", rule="B/S")
    names = [(lifespan, sl.loads(rle).name) for lifespan, rle in result.longest_lived]
    assert names == [(1, f"s{index}") for index in range(10)]


def test_batches_and_threads_make_no_difference(reference, monkeypatch):
    monkeypatch.setattr("sparselife.search.soup_census.LARGEST_BATCH", 17)
    monkeypatch.setattr("sparselife.search.batches.MOST_UNDER_WAY", 3)
    heard = []
    with ThreadPoolExecutor(3) as threads:
        result = sl.search_soups(600, seed="test", executor=threads, on_progress=heard.append)
    assert repr(result) == repr(reference)
    assert heard == sorted(set(heard))
    assert heard[-1] == 600


def test_processes_make_no_difference(reference):
    with process_pool(2) as pool:
        assert sl.search_soups(600, seed="test", executor=pool) == reference


def exit_once(marker, work, *arguments):
    if not marker.exists():
        marker.touch()
        os._exit(1)
    return work(*arguments)


def test_a_cluster_that_loses_a_worker_makes_no_difference(reference, tmp_path):
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        dask_cluster(cluster.scheduler_address) as executor,
    ):
        submit = partial(executor.submit, exit_once, tmp_path / "exited")
        result = sl.search_soups(600, seed="test", executor=SimpleNamespace(submit=submit))
    assert (tmp_path / "exited").exists()
    assert result == reference


def test_an_interrupted_search_resumes(reference, tmp_path):
    path = tmp_path / "search.json"

    def interrupt(done):
        if done > 200:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sl.search_soups(500, seed="test", checkpoint=path, on_progress=interrupt)
    saved, heard = json.loads(path.read_text()), []
    assert saved["version"] == 1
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


def test_bad_arguments():
    with pytest.raises(sl.RuleError, match="infinite plane"):
        sl.search_soups(1, seed="s", rule="B3/S23:T40,40")
    with pytest.raises(TypeError, match="seed must be a string"):
        sl.search_soups(1, seed=b"s")
    with pytest.raises(ValueError, match="checkpoint needs a seed"):
        sl.search_soups(1, checkpoint="unused")
    with pytest.raises(ValueError, match="not valid Unicode"):
        sl.search_soups(1, seed="\udcff")
    with pytest.raises(ValueError, match="0 or more"):
        sl.search_soups(-1, seed="s")


def test_a_stored_checkpoint_of_version_1_resumes(tmp_path):
    stored = Path(__file__).parents[1] / "data/checkpoint-v1.json"
    (copy := tmp_path / "copy.json").write_bytes(stored.read_bytes())
    heard = []
    resumed = sl.search_soups(60, seed="a", checkpoint=copy, on_progress=heard.append)
    assert resumed == sl.search_soups(60, seed="a")
    assert min(heard) > 40


def test_slow_soups_are_saved_and_reported_one_by_one(tmp_path, monkeypatch):
    seconds = itertools.count(step=2)
    fake = SimpleNamespace(now=lambda: next(seconds), monotonic=lambda: next(seconds))
    monkeypatch.setattr("sparselife.search.batches.clock", fake)
    monkeypatch.setattr("sparselife.search.checkpoint.time", fake)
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
    monkeypatch.setattr("sparselife.search.checkpoint.SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr("sparselife.support.files.atomic_write", refuse)
    with pytest.warns(sl.SparseLifeWarning, match=cause) as heard:
        result = sl.search_soups(20, seed="s", checkpoint=path, on_progress=release)
    assert result == sl.search_soups(20, seed="s")
    assert (len(heard), json.loads(path.read_text())["soups"]) == (warnings, saved)


@pytest.mark.parametrize(
    "known", APGSEARCH["censuses"], ids=lambda known: "{seed}-{symmetry}-{rule}".format(**known)
)
def test_the_census_is_that_of_apgsearch(known):
    soups = checked_series(known["seed"], known["rule"], known["symmetry"])
    ends = [-1, *known["unsettled"], known["count"]]
    parts = [range(start + 1, end) for start, end in itertools.pairwise(ends)]
    tally = sum((work.tally_soups(soups, part, 10**6, is_fast=True) for part in parts), Tally())
    assert (tally.census, tally.unsettled) == (known["census"], [])


@pytest.mark.parametrize(("symmetry", "count"), [("C1", 600), ("D4_x1", 200), ("1x256", 200)])
def test_both_paths_give_the_same_result(monkeypatch, symmetry, count):
    with monkeypatch.context() as patch:
        patch.delattr(work._Paths, "fast")
        patch.setattr(work, "REPAYS_LOADING", 10**9)
        general = sl.search_soups(count, seed="a", symmetry=symmetry)
    monkeypatch.setattr("sparselife.search.tally._MOST_BOUNDS", 100)
    assert work.prepare(parse_rule("B3/S23"), count)
    assert repr(sl.search_soups(count, seed="a", symmetry=symmetry)) == repr(general)


@pytest.mark.parametrize(
    ("rule", "count", "is_cached", "is_fast"),
    [
        ("B3/S23", 100, True, False),
        ("B3/S23", 1000, False, False),
        ("B3/S23", 1000, True, True),
        ("B3/S23", 10**5, False, True),
        ("B3/S234", 10**5, True, False),
    ],
)
def test_the_fast_path_is_taken_where_it_is_proved_and_pays(
    monkeypatch, rule, count, is_cached, is_fast
):
    monkeypatch.setattr("sparselife.jit.loader.is_cached", lambda _module: is_cached)
    assert work.prepare(parse_rule(rule), count) == is_fast


def test_growth_is_named_also_from_a_checkpoint_that_has_no_names(tmp_path):
    path, code = tmp_path / "search.json", APGSEARCH["growth"][0]["names"][0]
    result = sl.search_soups(3, seed="k_bars5680", checkpoint=path)
    soup = sl.dumps(sl.soup("k_bars5680", 0))
    assert (result.growing, result.unsettled) == ({code: [soup]}, [soup])
    assert sl.search_soups(3, seed="k_bars5680", checkpoint=path) == result

    saved = json.loads(path.read_text())
    del saved["growing"], saved["unnamed"], saved["symmetry"]
    path.write_text(json.dumps(saved))
    assert sl.search_soups(3, seed="k_bars5680", checkpoint=path) == result
    assert code in result._repr_html_()


def test_a_checkpoint_with_a_symmetry_is_one_that_the_first_release_refuses(tmp_path):
    path = tmp_path / "search.json"
    sl.search_soups(3, seed="s", symmetry="D8_1", checkpoint=path)
    assert json.loads(path.read_text())["version"] == 2
    resumed = sl.search_soups(5, seed="s", symmetry="D8_1", checkpoint=path)
    assert resumed == sl.search_soups(5, seed="s", symmetry="D8_1")
    with pytest.raises(ValueError, match="the symmetry 'D8_1', not 'C1'"):
        sl.search_soups(5, seed="s", checkpoint=path)


def test_a_seed_may_be_an_integer_or_left_out():
    assert sl.search_soups(2, seed=7) == sl.search_soups(2, seed="7")
    first, second = sl.search_soups(2), sl.search_soups(2)
    assert first.seed != second.seed
    assert sl.search_soups(2, seed=first.seed) == first


def test_a_notebook_shows_the_census_and_keeps_the_seed_as_text():
    html = sl.search_soups(5, seed="<b>")._repr_html_()
    assert "blinker" in html
    assert "&lt;b&gt;" in html
