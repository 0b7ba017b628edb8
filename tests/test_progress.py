"""Every function that takes `on_progress` calls it by the clock, and not for each step."""

import inspect
from itertools import count, islice, pairwise

import pytest

import sparselife as sl
from sparselife.support import clock

PI = sl.named("pi-heptomino")
SOUP = sl.random_soup(7, 7, seed=1)
JOBS = {
    "analyze": lambda hear: sl.analyze(PI, on_progress=hear),
    "find_periodic": lambda hear: sl.find_periodic(4, 4, period=3, on_progress=hear),
    "is_orphan": lambda hear: sl.is_orphan(SOUP, on_progress=hear),
    "predecessor": lambda hear: sl.predecessor(SOUP, on_progress=hear),
    "population_history": lambda hear: sl.population_history(PI, 150, on_progress=hear),
    "search_soups": lambda hear: sl.search_soups(40, seed="a", on_progress=hear),
    "Pattern.advance": lambda hear: PI.advance(150, engine="counter", on_progress=hear),
    "Pattern.animate": lambda hear: PI.animate(30, size=32, on_progress=hear)._repr_html_(),
    "Pattern.envelope": lambda hear: PI.envelope(150, on_progress=hear),
    "Pattern.evolve": lambda hear: list(islice(PI.evolve(on_progress=hear), 150)),
}
TOTALS = {"population_history": 150, "Pattern.advance": 150, "Pattern.envelope": 150}


@pytest.fixture(autouse=True)
def short_slices(monkeypatch):
    monkeypatch.setattr("sparselife.solve.spacetime.CONFLICTS_PER_SLICE", 2)


def test_every_such_function_is_tested():
    public = {name: getattr(sl, name) for name in sl.__all__}
    for name, cls in list(public.items()):
        if inspect.isclass(cls):
            public |= {f"{name}.{member}": value for member, value in vars(cls).items()}
    functions = {name: value for name, value in public.items() if inspect.isfunction(value)}
    assert JOBS.keys() == {
        name
        for name, value in functions.items()
        if "on_progress" in inspect.signature(value).parameters
    }


@pytest.mark.usefixtures("fake_time")
@pytest.mark.parametrize("name", JOBS)
def test_while_the_clock_stands_still_only_the_end_is_reported(name):
    heard = []
    JOBS[name](heard.append)
    assert len(heard) <= 1
    assert name not in TOTALS or heard == [TOTALS[name]]


@pytest.mark.parametrize("name", JOBS)
def test_as_the_clock_runs_the_reports_keep_its_pace(name, monkeypatch):
    """The clock gains a hundredth of a second each time that it is read."""
    ticks, times = count(), []
    monkeypatch.setattr(clock, "CLOCK", clock.WorkClock(lambda: next(ticks) / 100))
    JOBS[name](lambda done: times.append(clock.now()))
    assert len(times) > 1
    gaps = [later - earlier for earlier, later in pairwise(times[:-1])]
    assert all(gap >= clock.SECONDS_BETWEEN_REPORTS for gap in gaps)


def test_a_slow_callback_does_not_use_up_the_timeout(monkeypatch):
    ticks, heard = count(), []
    slow = clock.WorkClock(lambda: next(ticks) / 100 + 10**6 * len(heard))
    monkeypatch.setattr(clock, "CLOCK", slow)
    assert sl.analyze(PI, timeout=10**5, on_progress=heard.append).lifespan == 173
    assert len(heard) > 3
