"""The player under rules with more than two states, against the library's exact states."""

import random
import re

import pytest

import sparselife as sl
from tests.player.browser import CELL, PlayerPage
from tests.player.test_simulation import FAR, GRIDS
from tests.states import CASES, end_of, start_of, state_soup

STATE_COUNTS = {"LifeHistory": 7, "B2/S34HHistory": 7, "B13/S012VHistory": 7, "345/2/5": 5}
STATE_COUNTS |= {"LifeSuper": 26, "WireWorld": 4}
NEIGHBOURS = {"Moore": 8, "vonNeumann": 4, "hexagonal": 6, "oneDimensional": 2}
ROW = sl.Pattern({(x, 0): x + 3 for x in range(-2, 4)} | {(-3, 0): 2}, rule="LifeHistory")


def states_in(rle):
    """Read the player's RLE without the library."""
    lines = [
        line for line in rle.partition("@RULE")[0].splitlines() if not re.match("#[NC] ", line)
    ]
    assert not any(re.search("[p-y]$", line) for line in lines[2:])
    return start_of({"rle": "\n".join(lines)})


def random_table(neighbourhood, states):
    """It has no symmetry, so a neighbour that is read from the wrong place shows."""
    chance, columns = random.Random(1), 1 + NEIGHBOURS[neighbourhood]
    lines = ["@TABLE", f"n_states:{states}", f"neighborhood:{neighbourhood}", "symmetries:none"]
    lines += [f"var any{i}={{{','.join(map(str, range(states)))}}}" for i in range(columns)]
    for place in 3 * list(range(columns)):
        cells = [f"any{i}" for i in range(columns)]
        cells[chance.randrange(columns)] = chance.randrange(states)
        cells[place] = chance.randrange(1, states)
        lines.append(",".join(map(str, [*cells, chance.randrange(states)])))
    return "\n".join(lines)


def random_tree(neighbours, fills_empty_space=False):
    chance = random.Random(neighbours)
    lines = ["@TREE", "num_states=3", f"num_neighbors={neighbours}"]
    lines.append(f"num_nodes={3 * neighbours + 1}")
    lines += [f"1 {int(fills_empty_space)} 2 1", "1 1 0 2", "1 2 1 0"]
    for level in range(2, neighbours + 2):
        below = range(3 * (level - 2), 3 * (level - 1))
        for first in below if level <= neighbours else below[:1]:
            others = chance.sample([node for node in below if node != first], 2)
            lines.append(" ".join(map(str, [level, first, *others])))
    return "\n".join(lines)


def rule_file(folder, sections):
    (folder / "Mine.rule").write_text(f"@RULE Mine\n{sections}\n", "utf-8")
    return str(folder / "Mine.rule")


FILES = {name: (random_table(name, 4), 4) for name in NEIGHBOURS}
FILES |= {f"tree of {count}": (random_tree(count), 3) for count in (4, 8)}
FILES["two states"] = random_table("Moore", 2), 2


@pytest.fixture(scope="module")
def check(call):
    def agrees(pattern, generations, **options):
        outcome = call("run", pattern, generations=str(generations), **options)
        assert states_in(outcome["first"]) == dict(pattern.states)
        expected = pattern.advance(generations, engine="counter")
        assert states_in(outcome["last"]) == dict(expected.states)
        return outcome

    return agrees


@pytest.mark.parametrize("name", CASES)
def test_gollys_cases(call, name):
    case = CASES[name]
    start = sl.Pattern(start_of(case), rule=case["canonical"])
    outcome = call("run", start, generations=str(case["generations"]))
    assert states_in(outcome["last"]) == end_of(case)


@pytest.mark.parametrize("grid", [*GRIDS, "T0,8", "T9,0"])
def test_states_and_walls_cross_the_edges_of_every_grid(check, grid):
    width = 10 if "10" in grid else 11 if "11" in grid else 9
    for seed, (rule, count) in enumerate(STATE_COUNTS.items()):
        soup = state_soup(width, 8, count, seed, corner=(-(width // 2), -4))
        check(sl.Pattern(soup, rule=f"{rule}:{grid}"), 5)


@pytest.mark.parametrize("name", FILES)
def test_tables_and_trees_on_the_plane_and_on_grids(check, tmp_path, name):
    sections, count = FILES[name]
    rule = rule_file(tmp_path, sections)
    for grid in ["", ":P9,8", ":T9+2,8", ":K9*,8", ":C9,8", ":S9", ":T0,8"]:
        start = sl.Pattern(state_soup(9, 8, count, corner=(-4, -4)), rule=rule + grid)
        outcome = check(start, 4)
        assert sl.loads(outcome["first"]) == start != sl.loads(outcome["last"])


@pytest.mark.parametrize("grid", ["P70,5", "T70,5"])
def test_a_tree_that_fills_empty_space(check, tmp_path, grid):
    rule = rule_file(tmp_path, random_tree(4, fills_empty_space=True))
    check(sl.Pattern({(0, 0): 2}, rule=f"{rule}:{grid}"), 4)


def test_a_page_opens_its_own_table_and_no_other_of_that_name(call, tmp_path):
    ours, other = (
        sl.Pattern(state_soup(6, 6, 3), rule=rule_file(tmp_path, random_tree(count)))
        for count in (4, 8)
    )
    text = sl.dumps(ours).replace("\n", " \r\n")
    assert sl.loads(call("open", ours, text=text, generations=3)[1]) == ours.advance(3)
    assert "own table" in call("open", other, text=text, generations=3)["refusal"]


def test_a_drawing_under_a_table_is_kept_and_saved_with_it(play, tab, tmp_path):
    rule = rule_file(tmp_path, f"{random_tree(4)}\n@NOTES\n</script> 3o! $page")
    drawn = sl.Pattern([(0, 0), (1, 0)], rule=rule)
    player = play(sl.Pattern(rule=rule))
    (tmp_path / "Mine.rule").unlink()
    player.drag((0, 0), (1, 0))
    player.wait_until("kept")
    tab.reload()
    player = PlayerPage(tab)
    player.click("Step")
    assert player.number("population") == drawn.advance(1).population
    assert sl.load(player.saved("Save as RLE", tmp_path)).advance(2) == drawn.advance(3)


def test_256_states_far_out_on_the_plane(check):
    every_state = {(state, -70): state for state in range(1, 256)}
    check(sl.Pattern(every_state | state_soup(9, 9, 256), rule="345/2/256").shift(FAR, -FAR), 9)


def test_patterns_without_live_cells(check):
    check(sl.Pattern(rule="/2/3"), 3)
    check(sl.Pattern({(0, 0): 2}, rule="/2/9"), 6)  # Only the states tell these generations apart.


def test_equal_squares_under_different_states(check):
    tiles = [state_soup(9, 9, 7, n // 3, corner=(64 * n, 0)) for n in range(6)]
    states = {cell: state for tile in tiles for cell, state in tile.items()}
    check(sl.Pattern(states | {(64 + 20, 20): 4}, rule="LifeHistory"), 4)


def test_a_far_generation_comes_from_the_cycle(call):
    glider = sl.named("glider").replace(rule="LifeHistory:T6,6")
    outcome = call("run", glider, generations=str(24 * 10**30 + 5))
    assert states_in(outcome["last"]) == dict(glider.advance(53).states)


@pytest.mark.parametrize("options", [{"maxNodes": 5000}, {"milliseconds": -1}])
def test_garbage_collection_and_interruptions_change_nothing(check, options):
    walls = {(x, y): 6 for x in range(-20, 20, 9) for y in range(-20, 20, 9)}
    soup = state_soup(40, 40, 6, corner=(-20, -20))
    outcome = check(sl.Pattern(soup | walls, rule="B34/S34History:T40,40"), 60, **options)
    assert outcome["nodes"] < 10_000 if "maxNodes" in options else outcome["slices"] > 60


def test_drawing_over_a_wall_removes_it_until_that_is_undone(call):
    # The blinker's end touches the wall, and survives once that is a live cell.
    blinker = {(-15, y): 5 for y in (17, 18, 19)}
    start = sl.Pattern(blinker | {(-15, 20): 6, (0, 0): 6}, rule="LifeHistory")
    edited = sl.Pattern(dict(start.advance(10).states) | {(-15, 20): 1}, rule=start.rule)
    expected = [edited.advance(1), *map(start.advance, [10, 200, 1]), edited.advance(2)]
    found = call("editRunUndo", start, maxNodes=600)
    assert list(map(states_in, found)) == [dict(each.states) for each in expected]


@pytest.mark.parametrize("rule", ["LifeHistory", "/2/7", "a file"])
def test_the_colours_are_those_of_pictures(play, tmp_path, rule):
    grounds = {"light": (255, 255, 255), "dark": (0x0D, 0x11, 0x17)}
    if rule == "a file":
        grounds = dict.fromkeys(grounds, (20, 0, 60))
        colours = "@COLORS\n0 20 0 60\n1 255 255 255\n5 0 200 90"
        rule = rule_file(tmp_path, f"{random_table('oneDimensional', 7)}\n{colours}")
    pattern = sl.Pattern(dict(ROW.states), rule=rule)
    player = play(pattern)
    x, y = player.middle
    for theme, size, keys in [("light", CELL, ""), ("dark", CELL, "t"), ("dark", CELL // 4, "--")]:
        player.press(*keys)
        image = player.screenshot()
        picture = pattern.to_image(window=(-4, 0, 9, 1), cell_size=1, theme=theme)
        shown = [image.getpixel((x + i * size, y)) for i in range(-4, 5)]
        assert shown == [grounds[theme], *(picture.getpixel((i, 0)) for i in range(1, 8)), shown[0]]


def test_zoomed_out_a_dot_has_the_colour_of_its_cells(play):
    halves = {(x, y): 3 if x < 0 else 4 for x in range(-40, 40) for y in range(-20, 20)}
    player = play(sl.Pattern(halves, rule="LifeHistory"))
    player.press(*"----")
    (x, y), image = player.middle, player.screenshot()
    assert "1 dot is" in player.text("view-note")
    tones = [image.getpixel((x + dx, y)) for dx in (-6, 6)]
    assert tones == [(0x0B, 0x3B, 0x24), (0xDC, 0x26, 0x26)]


def test_drawing_in_a_chosen_state(play):
    player = play(ROW)
    assert player.number("population") == 3
    player.click("Draw")
    player.drag((1, 0), (1, 0))
    drawn = dict(ROW.states) | {(1, 0): 1}
    assert player.copied().states == drawn
    player.frame.get_by_label("State to draw").select_option("6")
    player.drag((0, 1), (1, 1))
    player.drag((3, 0), (2, 0))  # This starts on a cell in the chosen state, and so it erases.
    drawn |= {(0, 1): 6, (1, 1): 6}
    del drawn[3, 0], drawn[2, 0]
    player.click("Step")
    assert player.copied() == sl.Pattern(drawn, rule=ROW.rule).advance(1)
