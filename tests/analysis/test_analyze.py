import json
import pickle
from functools import cache
from pathlib import Path

import pytest

import sparselife as sl
from sparselife.analysis import objects
from sparselife.formats import apgcode
from tests.strategies import grid_soup, soup

OBJECTS = json.loads((Path(__file__).parents[1] / "data" / "objects.json").read_text())
BLOCK, BLINKER, GLIDER = "xs4_33", "xp2_7", "xq4_153"
block, blinker, glider = map(sl.named, ("block", "blinker", "glider"))


def orientations(pattern):
    return [p.rotate(turns) for p in (pattern, pattern.flip_horizontal()) for turns in range(4)]


@pytest.mark.parametrize("name", OBJECTS["periodic"])
def test_periodic_objects_in_every_orientation_and_phase(name):
    expected = OBJECTS["periodic"][name]
    start, period = sl.loads(expected["rle"]), expected["period"]
    arrows = orientations(sl.Pattern([expected["displacement"]]))
    kind = {"s": "still life", "p": "oscillator", "q": "spaceship"}[expected["apgcode"][1]]
    for case in range(max(period, 8)):
        found = sl.analyze(orientations(start)[case % 8].advance(case).shift(-7, 60))
        assert (found.kind, found.period, found.apgcode) == (kind, period, expected["apgcode"])
        assert [found.displacement] == list(arrows[case % 8])
        assert (found.census, found.lifespan) == ({expected["apgcode"]: 1}, 0)


@pytest.mark.parametrize("name", OBJECTS["settling"])
def test_methuselahs(name):
    expected = OBJECTS["settling"][name]
    turned = orientations(sl.loads(expected["rle"]))
    for pattern in turned[::5] if expected["lifespan"] > 2000 else turned:
        found = sl.analyze(pattern)
        assert found.kind == ("settles" if expected["census"] else "dies")
        assert found.lifespan == expected["lifespan"] <= found.generations_run
        assert found.final_population == expected["final_population"]
        assert found.census == expected["census"]
        assert (found.apgcode, found.speed, found.growth) == (None, None, None)


@pytest.mark.parametrize(
    ("name", "speed"),
    [
        ("glider", "c/4 diagonal"),
        ("lwss", "c/2 orthogonal"),
        ("weekender", "2c/7 orthogonal"),
        ("sir-robin", "(2,1)c/6"),
        ("pulsar", None),
    ],
)
def test_speed(name, speed):
    assert sl.analyze(sl.named(name)).speed == speed


def test_the_speed_of_light():
    assert sl.analyze(sl.loads("b2o$o2bo!").replace(rule="B2/S")).speed == "c orthogonal"


@pytest.mark.parametrize("orientation", [0, 3, 6])
def test_a_gun_grows(orientation):
    gun = orientations(sl.named("gosper-glider-gun"))[orientation]
    found = sl.analyze(gun, max_generations=5001)
    assert (found.kind, found.period, found.growth) == ("grows", 30, 5)
    assert (found.population_period, found.displacement, found.reason) == (30, (0, 0), None)
    assert (found.generations_run, found.lifespan, found.census) == (5001, None, None)


def test_a_gun_that_is_shot_later_does_not_grow():
    gun = sl.named("gosper-glider-gun")
    doomed = gun | glider.shift(-1000, -1001)
    assert sl.analyze(doomed, max_generations=3000).kind == "unknown"
    found = sl.analyze(doomed)
    assert found.kind == "settles"
    assert found.final_population == doomed.advance(found.lifespan).population


def test_known_patterns_of_the_collection(lifewiki):
    expected = {
        "period44mwssgun": {"kind": "grows", "period": 44, "growth": 15},
        "puffer1": {"kind": "grows", "period": 128},
        "spacerake": {"kind": "grows", "period": 20, "growth": 5},
        "7enginecordership": {"speed": "c/12 diagonal", "period": 96},
        "switchengine": {"lifespan": 3911, "final_population": 842},
        "puffer2": {"period": 140, "speed": "c/2 orthogonal", "population_period": 210},
    }
    for name, facts in expected.items():
        found = sl.analyze(lifewiki(name), max_generations=10_000)
        assert {key: getattr(found, key) for key in facts} == facts
    assert sum(sl.analyze(lifewiki("quadpseudostilllife")).census.values()) == 4


def test_an_empty_pattern_dies_at_once():
    found = sl.analyze(sl.Pattern())
    assert (found.kind, found.lifespan, found.final_population, found.census) == ("dies", 0, 0, {})


def test_generations_count_from_the_pattern_as_given():
    assert sl.analyze(sl.named("diehard").advance(100)).lifespan == 30


@pytest.mark.parametrize(
    ("rle", "kind", "code", "census"),
    [
        ("2ob2o$2ob2o!", "still life", "xs8_rr", {BLOCK: 2}),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "oscillator", "xp2_s01110szw222", {BLINKER: 4}),
        ("bo$obo$bo2$bo$obo$bo!", "still life", "xs8_2520252", {"xs4_252": 2}),
        ("o2bo$4o2$4o$o2bo!", "still life", "xs12_raar", {"xs12_raar": 1}),
    ],
)
def test_objects_are_apart_if_they_can_be(rle, kind, code, census):
    found = sl.analyze(sl.loads(rle))
    assert (found.kind, found.apgcode, found.census) == (kind, code, census)


def test_a_choice_of_groupings_does_not_depend_on_the_orientation():
    """The row of three would give a birth below it, which either island there prevents."""
    pattern = sl.loads("bo2$3o2$obo$3bo!").replace(rule="B3i/S012345678")
    first, *others = (sl.analyze(turned).census for turned in orientations(pattern))
    assert sum(first.values()) == 2
    assert others == [first] * 7


@pytest.mark.parametrize("gap", [5000, 10**12])
@pytest.mark.parametrize("lane", [-3, 0, 2, 3])
def test_a_distant_collision_is_the_near_one_later(gap, lane):
    near = sl.analyze(glider | block.shift(10 + lane, 10))
    far = sl.analyze(glider | block.shift(gap + lane, gap))
    assert near.lifespan > 0
    assert far.lifespan == near.lifespan + 4 * (gap - 10)
    assert (far.kind, far.census) == (near.kind, near.census)


def test_a_collision_beyond_the_limit_is_unknown():
    found = sl.analyze(glider | block.shift(5000, 5000), max_generations=10_000)
    assert (found.kind, found.generations_run, found.census) == ("unknown", 10_000, None)


def test_a_fast_ship_catches_a_slow_one():
    found = sl.analyze(sl.named("loafer") | sl.named("lwss").shift(3000, 2))
    assert found.lifespan > 3000 / (1 / 2 - 1 / 7) - 100


def test_a_glider_that_misses_is_settled_from_the_start():
    found = sl.analyze(glider | block.shift(5020, 5000))
    assert (found.kind, found.lifespan, found.period) == ("settles", 0, None)
    assert found.census == {BLOCK: 1, GLIDER: 1}


@pytest.mark.parametrize(
    ("name", "x", "y"), [("mwss", -24, 0), ("mwss", -21, -1), ("hwss", -23, -2)]
)
def test_ships_that_recover_have_still_interacted(name, x, y):
    """Only their sparks touch, and both come out as if they had never met."""
    one, other = sl.named(name), sl.named(name).rotate(2).shift(x, y)
    frames = zip(range(80), (one | other).evolve(), one.evolve(), other.evolve(), strict=False)
    last_difference = max(t for t, both, first, second in frames if both != first | second)
    assert sl.analyze(one | other).lifespan == last_difference + 1 < 40


def test_parts_that_are_far_apart():
    found = sl.analyze(sl.named("pi-heptomino") | sl.named("thunderbird").shift(10**30, 0))
    assert (found.lifespan, found.final_population, found.period) == (243, 55 + 46, 2)
    still = sl.analyze(block | block.shift(0, 10**30))
    assert (still.kind, still.apgcode, still.census) == ("still life", None, {BLOCK: 2})


def test_a_period_longer_than_the_run_comes_from_the_parts():
    names = "pulsar", "figure-eight", "tumbler"
    row = sl.Pattern(c for i, name in enumerate(names) for c in sl.named(name).shift(40 * i, 0))
    found = sl.analyze(row, max_generations=100)
    assert (found.kind, found.period, len(found.census)) == ("oscillator", 168, 3)


def test_a_shuttle_is_one_object_beside_an_escaping_glider():
    shuttle = sl.named("queen-bee-shuttle")
    for phase in range(0, 30, 7):
        found = sl.analyze(shuttle.advance(phase) | glider.shift(30, 20))
        assert found.census == {sl.analyze(shuttle).apgcode: 1, GLIDER: 1}
        assert found.lifespan == 0


def test_too_large_to_take_apart_is_still_classified(monkeypatch):
    for module in ("objects", "ash", "analyze"):
        monkeypatch.setattr(f"sparselife.analysis.{module}.MAX_LISTED_CELLS", 10)
    objects._known_objects.cache_clear()
    found = sl.analyze(sl.named("pi-heptomino"))
    assert (found.kind, found.lifespan, found.period, found.census) == ("settles", 173, 2, None)


@pytest.mark.parametrize(
    ("name", "limit", "kind"),
    [
        ("r-pentomino", 0, "unknown"),
        ("r-pentomino", 1102, "unknown"),
        ("r-pentomino", 1103, "settles"),
        ("diehard", 129, "unknown"),
        ("diehard", 130, "dies"),
        ("pentadecathlon", 14, "unknown"),
        ("pentadecathlon", 15, "oscillator"),
        ("gosper-glider-gun", 60, "unknown"),
    ],
)
def test_at_the_limit(name, limit, kind):
    found = sl.analyze(sl.named(name), max_generations=limit)
    assert (found.kind, found.generations_run) == (kind, limit)


@pytest.mark.parametrize("rule", ["B2/S", "B1/S012345678"])
def test_an_explosion_is_given_up(rule):
    found = sl.analyze(sl.Pattern(soup(16), rule=rule))
    assert found.kind == "unknown"
    assert 1.9 < found.growth_exponent < 2.1
    assert "square of time" in found.reason
    assert 100 < found.generations_run < 10_000


@pytest.fixture(params=["compared whole", "watched as if large"])
def either_way(request, monkeypatch):
    if request.param != "compared whole":
        monkeypatch.setattr("sparselife.analysis.analyze.SMALL_GRID", 0)


@cache
def cycle_in_a_list(pattern, rule):
    """Return the lifespan, the period and the final population, from a list of all states."""
    seen, frames = {}, pattern.replace(rule=rule).evolve(engine="counter")
    while (frame := next(frames)) not in seen:
        seen[frame] = frame.generation
    return seen[frame], frame.generation - seen[frame], frame.population


def check_cycle(pattern, rule):
    found = sl.analyze(pattern.replace(rule=rule))
    cycle = found.lifespan, 1 if found.kind == "dies" else found.period, found.final_population
    assert cycle == cycle_in_a_list(pattern, rule)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize(
    "rule",
    [
        *(f"B3/S23:{grid}" for grid in ("T9,7", "P8,8", "K8*,6", "S7", "T64+1,4", "T5,130")),
        "B36/S23:C7,7",
        "B0123/S0123:T4,4",
        "23/3/3:K6*,6",
    ],
)
def test_bounded_grids_against_a_list_of_all_states(rule):
    for seed in range(5):
        check_cycle(sl.Pattern(grid_soup(4, 4, seed)), rule)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("name", ["glider", "lwss"])
@pytest.mark.parametrize("grid", ["T25,26", "K30*,20", "T31+5,17", "C24,18"])
def test_long_laps_against_a_list_of_all_states(grid, name):
    check_cycle(sl.named(name), f"B3/S23:{grid}")


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize(("grid", "needed"), [("T20,30", 240), ("P40,40", 71)])
def test_at_the_limit_on_a_grid(grid, needed):
    pattern = glider.replace(rule=f"B3/S23:{grid}")
    assert needed == max(cycle_in_a_list(glider, pattern.rule)[:2])
    short, enough = (sl.analyze(pattern, max_generations=n) for n in (needed - 1, needed))
    assert (short.kind, short.generations_run) == ("unknown", needed - 1)
    assert enough.kind != "unknown"
    assert enough.generations_run <= needed
    assert "timeout" in sl.analyze(pattern, timeout=0).reason


def test_a_glider_on_grids():
    torus, box, tube = (
        sl.analyze(glider.replace(rule=f"B3/S23:{grid}")) for grid in ("T20,30", "P20,20", "T0,8")
    )
    assert (torus.kind, torus.period, torus.displacement) == ("oscillator", 240, (0, 0))
    assert (box.kind, box.period, box.final_population, box.census) == ("settles", 1, 4, None)
    assert (tube.kind, tube.period, tube.displacement) == ("spaceship", 32, (8, 0))


def test_an_apgcode_keeps_to_the_symmetries_of_its_rule():
    """In this rule every cell moves one to the east, so no turn is allowed, only one mirror."""
    east = sl.loads("3o$o!").replace(
        rule="MAP" + "AAAAAP////8AAAAA/////wAAAAD/////" * 2 + "AAAAAP////8AAAAA/////w"
    )
    found = sl.analyze(east)
    assert (found.displacement, found.apgcode) == ((1, 0), "xq1_311")
    assert sl.analyze(east.flip_vertical()).apgcode == "xq1_311"
    assert sl.analyze(east.flip_horizontal()).apgcode == "xq1_113"


def test_hexagonal_objects_are_the_same_after_a_sixth_of_a_turn():
    cells, codes = {(0, 0), (1, 0)}, set()
    for _ in range(6):
        cells = {(x - y, x) for x, y in cells}
        codes.add(sl.analyze(sl.Pattern(cells, rule="B2/S34H")).apgcode)
    (code,) = codes
    assert sl.analyze(sl.Pattern(apgcode.decode(code), rule="B2/S34H")).apgcode == code


def test_bad_arguments():
    with pytest.raises(TypeError, match="expected a Pattern"):
        sl.analyze("glider")
    with pytest.raises(ValueError, match="0 or more"):
        sl.analyze(glider, max_generations=-1)
    with pytest.raises(TypeError, match="integer"):
        sl.analyze(glider, max_generations=1e3)


def test_a_result_can_be_pickled():
    assert pickle.loads(pickle.dumps(sl.analyze(glider))) == sl.analyze(glider)
