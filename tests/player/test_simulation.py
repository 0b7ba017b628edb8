"""The player's modules without its page, against the library's exact cells."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.support.text import parse_count
from tests.strategies import clusters, finite_grids, grid_soup, rules, soup

FAR = 10**40
RULES = ["B3/S23", "B36/S125", "B2-a/S12", "B2/S34H", "B13/S012V", "B1/S1", "B0123/S018", "B02/S3"]
GRIDS = ["P11,8", "T11,8", "T11+3,8", "T11,8-2", "K11*,8", "K11,8*", "K10*+1,8", "C11,8", "S9"]


@pytest.fixture(scope="module")
def check(call):
    def agrees(pattern, generations, engine="counter", **options):
        outcome = call("run", pattern, generations=str(generations), **options)
        last, expected = sl.loads(outcome["last"]), pattern.advance(generations, engine=engine)
        assert (last.generation, set(last)) == (expected.generation, set(expected))
        assert sl.loads(outcome["first"]) == pattern
        return outcome

    return agrees


@settings(max_examples=30)
@given(clusters(far=[FAR, -FAR]), rules(), st.integers(0, 13))
def test_any_rule_on_the_plane(check, cells, rule, generations):
    check(sl.Pattern(cells, rule=rule), generations)


@pytest.mark.parametrize("grid", GRIDS)
def test_every_kind_of_finite_grid(check, grid):
    for seed, rule in enumerate(RULES):
        check(sl.Pattern(grid_soup(9, 8, seed), rule=f"{rule}:{grid}"), 7)


@settings(max_examples=50)
@given(finite_grids(), rules(b0=True), st.integers(0, 99), st.integers(1, 9))
def test_any_rule_on_any_finite_grid(check, grid, rule, seed, generations):
    suffix, width, height = grid
    check(sl.Pattern(grid_soup(width, height, seed), rule=f"{rule}:{suffix}"), generations)


@pytest.mark.parametrize("grid", ["T0,7", "T7,0", "P0,7", "P7,0"])
def test_tubes_and_strips(check, grid):
    far = (FAR, 0) if grid[1] == "0" else (0, -FAR)
    for seed, rule in enumerate(RULES[:6]):
        check(sl.Pattern(grid_soup(7, 7, seed), rule=f"{rule}:{grid}").shift(*far), 12)


@pytest.mark.parametrize("grid", ["T41,37", "K41*,37", "P41,37"])
@pytest.mark.parametrize("turns", range(4))
def test_long_steps_end_at_each_edge(check, grid, turns):
    at_light_speed = sl.Pattern([(0, 0), (0, 1), (1, -1), (1, 2)], rule=f"B2/S:{grid}")
    for distance in (0, 5):
        check(at_light_speed.shift(distance, 0).rotate(turns), 27)


def test_b0_fills_a_grid_far_from_the_cells(check):
    check(sl.Pattern([(1, 1)], rule="B0/S8:T150,3"), 3)
    check(sl.Pattern(rule="B0/S:P40,40"), 3)


def test_a_glider_crosses_the_edge_of_a_vast_torus(call):
    side = 10**20
    glider = sl.named("glider").replace(rule=f"B3/S23:T{side},{side}")
    outcome = call("run", glider, generations=str(4 * side + 4))
    assert sl.loads(outcome["last"]) == glider.shift(1, 1)


@pytest.mark.parametrize("options", [{}, {"maxNodes": 150}], ids=["roomy", "collecting"])
def test_a_far_generation_on_a_torus_comes_from_its_cycle(call, options):
    glider, generations = sl.named("glider").replace(rule="B3/S23:T9,7"), 10**30 + 5
    last = sl.loads(call("run", glider, generations=str(generations), **options)["last"])
    assert (last.generation, last) == (generations, glider.advance(generations % (4 * 9 * 7)))


def test_a_far_generation_on_the_plane(check):
    check(sl.named("r-pentomino").replace(generation=7), 10**30 + 1, engine="hashlife")


def test_an_interrupted_step_goes_on_where_it_stopped(check):
    outcome = check(sl.Pattern(soup(64)), 200, engine="auto", milliseconds=-1)
    assert outcome["slices"] > 50


def test_the_store_of_nodes_grows(check):
    assert check(sl.Pattern(soup(128)), 200, engine="auto")["nodes"] > 1 << 16


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T64,64"])
def test_garbage_collection_changes_nothing(check, rule):
    pattern = sl.Pattern(grid_soup(64, 64, 1), rule=rule)
    assert check(pattern, 300, engine="auto", maxNodes=8000)["nodes"] < 16000


def test_the_history_survives_garbage_collection(call):
    start = sl.Pattern(soup(48))
    edited = start.advance(10) | sl.Pattern([(-15, 20)])
    found = map(sl.loads, call("editRunUndo", start, maxNodes=6000))
    assert list(found) == [edited.advance(1), *map(start.advance, [10, 200, 1]), edited.advance(2)]


@pytest.mark.parametrize("start", [127, 150])
def test_a_step_back_replays_only_a_few_generations(call, start):
    pattern = sl.Pattern(soup(12), rule="B36/S23")
    for back, step in enumerate(call("stepBack", pattern, start=start, steps=40), 1):
        assert step["replayed"] <= back // 10
        assert sl.loads(step["rle"]) == pattern.advance(start - back)


def test_snapshots_survive_garbage_collection(call):
    pattern = sl.Pattern(soup(48))
    steps = call("stepBack", pattern, start=150, steps=20, maxNodes=14000)
    for back, step in enumerate(steps, 1):
        assert (step["replayed"], sl.loads(step["rle"])) == (0, pattern.advance(150 - back))


def test_snapshots_make_way_when_memory_is_short(call):
    pattern = sl.Pattern(soup(48))
    [step] = call("stepBack", pattern, start=100, steps=1, maxNodes=9000)
    assert sl.loads(step["rle"]) == pattern.advance(99)


def test_an_edge_that_grows_too_full_says_so(call):
    line = sl.loads("x = 70000, y = 1\n70000o!").replace(rule="B3/S23:T0,3")
    with pytest.raises(Exception, match="Too many cells lie on the edge"):
        call("run", line, generations="2")


def test_a_long_comment_is_copied_in_lines_that_golly_can_read(check):
    pattern = sl.named("glider").replace(name="n" * 2001, comments=["", "o" * 4001])
    copied = sl.loads(check(pattern, 1)["first"])
    assert (copied.name, copied.comments) == ("n" * 2000, ("n", "", *["o" * 2000] * 2, "o"))


def test_a_pattern_that_outgrows_the_memory_says_so(call):
    with pytest.raises(Exception, match="outgrown the player's memory"):
        call("run", sl.Pattern(soup(128)), generations="10", maxNodes=500)


@settings(max_examples=25)
@given(clusters(far=[FAR]), st.sampled_from([0, 1, 2, 3, 5, 130]), st.integers(-60, 60))
def test_dots_count_their_cells(call, cells, level, start):
    box = [start << level, -start << level, (start + 70) << level, (50 - start) << level]
    found = call("dots", sl.Pattern(cells), box=list(map(str, box)), level=level)
    (left, top), columns = map(int, found["corner"]), found["columns"]
    rows = len(found["populations"]) // columns
    expected = Counter(((x - left) >> level, (y - top) >> level) for x, y in cells)
    assert found["populations"] == [expected[x, y] for y in range(rows) for x in range(columns)]
    assert left <= box[0] < box[2] <= left + (columns << level)
    assert top <= box[1] < box[3] <= top + (rows << level)
    assert found["cropped"] == sum(box[0] <= x < box[2] and box[1] <= y < box[3] for x, y in cells)


def test_generations_are_typed_as_on_the_command_line(call):
    def in_library(text):
        try:
            return str(parse_count(text))
        except ValueError:
            return "RangeError"

    texts = ["0", " 007 ", "1,000", "1_000", "1e30", "1.50E+1", "2^40", "3**4", "2^511", "1^999"]
    texts += ["", "x", "1.5", "1,00", "1.25e1", "0x10", "2^512", "1e999999999999", "9" * 200]
    assert call("generations", sl.Pattern(), texts=texts) == list(map(in_library, texts))
