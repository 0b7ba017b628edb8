import hashlib
import itertools
import json
import statistics
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import sparselife as sl
from sparselife.search.batches import process_pool
from sparselife.search.census import tally_soups
from sparselife.search.soups import SoupSeries, checked_series
from sparselife.search.tally import Tally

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
    ("rule", "count"),
    [("B3/S23", 30), ("B36/S125", 12), ("B3678/S34678", 12), ("B2/S34H", 12), ("B3/S2-i34q", 12)],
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
    batches = [tally_soups(soups, range(n, n + 500), 0).census for n in starts]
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
    monkeypatch.setattr("sparselife.search.census.MOST_SOUPS", 17)
    monkeypatch.setattr("sparselife.search.tally._MOST_BOUNDS", 100)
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


@pytest.mark.parametrize(
    "known", APGSEARCH["censuses"], ids=lambda known: "{seed}-{symmetry}-{rule}".format(**known)
)
def test_the_census_is_that_of_apgsearch(known):
    soups = checked_series(known["seed"], known["rule"], known["symmetry"])
    ends = [-1, *known["unsettled"], known["count"]]
    parts = [range(start + 1, end) for start, end in itertools.pairwise(ends)]
    tally = sum((tally_soups(soups, part, 10**6) for part in parts), Tally())
    assert (tally.census, tally.unsettled) == (known["census"], [])


def test_a_seed_may_be_an_integer_or_left_out():
    assert sl.search_soups(2, seed=7) == sl.search_soups(2, seed="7")
    first, second = sl.search_soups(2), sl.search_soups(2)
    assert first.seed != second.seed
    assert sl.search_soups(2, seed=first.seed) == first


def test_a_notebook_shows_the_census_and_keeps_the_seed_as_text():
    html = sl.search_soups(5, seed="<b>")._repr_html_()
    assert "blinker" in html
    assert "&lt;b&gt;" in html
