from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

import sparselife as sl

GLIDER = sl.Pattern(sl.named("glider"))


def collisions():
    return (GLIDER | GLIDER.flip_horizontal().shift(12 + n % 4, n // 4 % 9 - 4) for n in count())


def test_each_census_is_that_of_analyze():
    block = sl.loads("xs4_33")
    patterns = [
        *islice(collisions(), 12),
        sl.Pattern(),
        sl.Pattern([(0, 0)]),
        GLIDER.shift(10**30, -(10**30)),
        GLIDER | block.shift(10**6, 10**6),
        sl.loads("xp15_4r4z4r4"),
        sl.Pattern(GLIDER, rule="B3/S234").crop((0, 0, 2, 2)),
        sl.soup("a", 1, rule="B36/S23"),
        sl.Pattern((x + 3 * n, y) for n in range(15) for x, y in block),
    ]
    expected = [sl.analyze(pattern).census for pattern in patterns]
    assert repr(list(sl.census(patterns))) == repr(expected)


def test_growth_has_no_census():
    assert list(sl.census([sl.soup("s", 0, rule="B2/S"), GLIDER])) == [None, {"xq4_153": 1}]


def test_an_endless_series_is_taken_lazily_and_threads_make_no_difference():
    first = list(islice(sl.census(collisions()), 36))
    with ThreadPoolExecutor(2) as threads:
        assert list(islice(sl.census(collisions(), executor=threads), 720)) == first * 20


@pytest.mark.parametrize(
    ("bad", "error", "complaint"),
    [
        ("glider", TypeError, "takes Patterns, not 'glider'"),
        (sl.Pattern(GLIDER, rule="B3/S23:T9,9"), sl.RuleError, "infinite plane"),
    ],
)
def test_the_results_before_a_bad_pattern_are_kept(bad, error, complaint):
    results = sl.census([GLIDER] * 5 + [bad])
    assert list(islice(results, 5)) == [{"xq4_153": 1}] * 5
    with pytest.raises(error, match=complaint):
        next(results)


def test_a_single_pattern_is_refused_at_once():
    with pytest.raises(TypeError, match="put a single one in a list"):
        sl.census(GLIDER)


def test_a_pattern_that_is_too_large_to_list_has_no_census():
    levels = "".join(f"{3 + n} {n} {n} {n} {n}\n" for n in range(1, 31))
    blocks = sl.loads(f"[M2]\n**$**$\n{levels}")
    assert (blocks.population, list(sl.census([blocks]))) == (4**31, [None])
