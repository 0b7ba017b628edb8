"""What analysis makes of Generations and History patterns."""

import pytest

import sparselife as sl
from tests.states import state_soup

SHIP = sl.Pattern({(0, 0): 1, (1, 0): 1, (0, 1): 2, (1, 1): 2}, rule="/2/3")
GLIDER = sl.named("glider")
WITH_TRAIL = GLIDER.replace(rule="LifeHistory").advance(8)


def first_repeat(pattern):
    """Return the lifespan and the period of a pattern on a grid, by keeping every generation."""
    seen = {}
    for later in pattern.evolve(engine="counter"):
        if (first := seen.setdefault(later, later.generation)) < later.generation:
            return first, later.generation - first
    return None


def test_a_generations_spaceship_has_no_apgcode_or_census():
    found = sl.analyze(SHIP)
    assert (found.kind, found.period, found.displacement) == ("spaceship", 1, (0, -1))
    assert (found.apgcode, found.census, found.objects) == (None, None, None)


@pytest.mark.parametrize(("state", "lifespan"), [(0, 0), (1, 199), (2, 198), (199, 1)])
def test_it_has_died_only_when_every_state_is_0(state, lifespan):
    found = sl.analyze(sl.Pattern({(0, 0): state}, rule="/2/200"))
    assert (found.kind, found.lifespan) == ("dies", lifespan)


def test_a_fading_cell_delays_the_end_of_a_still_life():
    found = sl.analyze(
        sl.Pattern(dict.fromkeys(sl.named("block"), 1) | {(9, 9): 2}, rule="23/3/99")
    )
    assert (found.kind, found.lifespan, found.period) == ("settles", 97, 1)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("rule", ["/2/4:T8,8", "345/2/4:P8,8"])
def test_lifespans_and_periods_on_a_grid(rule, seed):
    soup = sl.Pattern(state_soup(8, 8, 4, seed, corner=(-4, -4)), rule=rule)
    found = sl.analyze(soup)
    assert (found.lifespan, found.period or 1) == first_repeat(soup)


def test_a_clock_in_wireworld_repeats_although_its_population_never_changes():
    ring = {(1, 0): 1, (2, 0): 2, (3, 0): 3, (4, 1): 3, (3, 2): 3, (2, 2): 3, (1, 2): 3, (0, 1): 3}
    for rule in "WireWorld", "WireWorld:T12,12":
        clock = sl.Pattern(ring, rule=rule)
        found = sl.analyze(clock)
        assert (found.kind, found.period, found.final_population) == ("oscillator", 8, 8)
    wire = sl.analyze(
        sl.Pattern({(x, 0): 3 for x in range(50)} | {(0, 0): 1, (-1, 0): 2}, rule="WireWorld")
    )
    assert (wire.kind, wire.lifespan, wire.period) == ("settles", 51, 1)


def test_ships_that_part_never_repeat_as_a_whole():
    pair = SHIP | SHIP.flip_vertical().shift(0, 9)
    assert sl.analyze(pair, max_generations=200).kind == "unknown"


def test_history_is_analysed_by_its_live_cells():
    flat = GLIDER.advance(8)
    assert sl.analyze(WITH_TRAIL) == sl.analyze(flat)
    assert sl.population_history(WITH_TRAIL, 2) == [(8, 5), (9, 5), (10, 5)]


def test_names_belong_to_life_with_or_without_marks():
    names = [sl.object_name("xs4_33", rule=rule) for rule in ("LifeHistory", "23/3/3")]
    assert names == ["block", None]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sl.statistics(SHIP), "statistics works only with two states"),
        (lambda: list(sl.census([SHIP])), "census works only with two states"),
        (lambda: sl.rewind(SHIP, 1), "rewind works only with two states"),
        (lambda: sl.soup("a", 0, rule="Star Wars"), "search works only with two states"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(sl.RuleError, match=cause):
        call()
