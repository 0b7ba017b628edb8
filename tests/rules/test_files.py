"""Where a rule file is found, how a saved pattern carries it, and what is wrong with one."""

import json
import pickle
import random
import re
from pathlib import Path

import pytest

import sparselife as sl
from sparselife.rules import files, parse_rule
from tests.rules.tables import SIGNAL, random_table

WIRE = "x = 6, y = 1, rule = Signal\nAC4A!\n"
MOVED = {(x, 0): 3 if x == 3 else 1 for x in range(6)}
TREE = "@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n"
TREE += "1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n"
LIFE_TABLE = "@RULE BlinkV\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n"
LIFE_TABLE += "0111000001\n1110000001\n1111000001\n"
LIFE_TABLE += "".join(f"var {name}={{0,1}}\n" for name in "abcdefgh") + "1,a,b,c,d,e,f,g,h,0\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Run in an empty folder, and keep rules in another."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SPARSELIFE_RULES", raising=False)
    Path("rules").mkdir()


def written(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def wire(table=SIGNAL):
    return sl.loads(WIRE + table)


def test_the_places_are_sought_in_order(monkeypatch):
    for home in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(home, str(Path("home").resolve()))
    monkeypatch.setenv("SPARSELIFE_RULES", "rules")
    path = written("patterns/wire.rle", WIRE)
    with pytest.raises(sl.RuleError, match=r"wire.rle: .*'Signal' is unknown.* in patterns, rules"):
        sl.load(path)
    for place in ("home/.golly/Rules", "rules", "patterns"):
        written(f"{place}/Signal.rule", f"{SIGNAL}# {place}")
        assert sl.load(path) == wire(f"{SIGNAL}# {place}")
    assert sl.load(written(path, WIRE + SIGNAL)) == wire()
    assert wire().advance(2).states == MOVED


def test_a_rule_may_be_a_path(cli):
    path = written("rules/other name.RULE", SIGNAL)
    assert sl.loads(WIRE, rule=path) == sl.loads(WIRE, rule=Path(path)) == wire()
    assert sl.loads(cli("run", WIRE, "--rule", path, "-g", 2, "-o", "-").out).states == MOVED
    assert sl.loads(WIRE, rule=f"{path}:T9,9").rule == "Signal:T9,9"
    with pytest.raises(sl.RuleError, match=r"can't read the rule file missing\.rule: No such"):
        sl.loads(WIRE, rule="missing.rule")


@pytest.mark.parametrize("name", ["rules/Signal", "rules/Signal.rule", "../rules/Signal"])
def test_a_pattern_file_opens_no_path(name):
    written("rules/Signal.rule", SIGNAL)
    with pytest.raises(sl.RuleError, match="is unknown"):
        sl.load(written("patterns/wire.rle", WIRE.replace("Signal", name)))


def test_a_table_in_the_older_format():
    body = SIGNAL.partition("@TABLE\n")[2]
    written("Signal.table", body)
    assert sl.load(written("wire.rle", WIRE)).advance(2).states == MOVED
    assert parse_rule(written("T.tree", TREE.partition("@TREE")[2])).name == "T"
    with pytest.raises(sl.RuleError, match=r"Signal\.table: line 1: "):
        parse_rule(written("Signal.table", body.replace(":4", ":400")))


@pytest.mark.parametrize("name", ["JvN29", "Nobili32", "Hutton32"])
def test_gollys_own_rules_need_a_table(name):
    path = written("wire.rle", WIRE.replace("Signal", name))
    with pytest.raises(sl.RuleError, match=f"'{name}' is built into Golly, which has no file"):
        sl.load(path)
    written(f"{name}.rule", SIGNAL.replace("Signal", name))
    assert sl.load(path).rule == name


def test_a_new_rule_may_name_the_patterns_table():
    start, rule = wire(), "Signal:T20,20"
    written("rules/Signal.rule", SIGNAL)
    for moved in (
        start.replace(rule=rule),
        sl.Pattern(start, rule=rule),
        sl.loads(WIRE + SIGNAL, rule=rule).shift(3, 0),
        sl.load(written("rules/wire.rle", WIRE), rule=rule).shift(3, 0),
    ):
        assert (moved.rule, moved.advance(2).states) == (rule, MOVED)


def test_a_pattern_keeps_its_table():
    start = wire()
    assert sl.Pattern(start) == pickle.loads(pickle.dumps(start)) == start
    assert sl.Pattern(start.states, rule=pickle.loads(pickle.dumps(start.rule))) == start
    assert start != wire(SIGNAL.replace("s,0,1,0,1,1", "s,0,1,0,1,0"))


ODD_TEXT = "\x0c\x85\u2028 1,0,1,0,1,0 \x00\x1b[2J \xa0\u200b ☃ ``` [code] x = 1, y = 1\t!"


@pytest.mark.parametrize("name", ["wire.rle", "wire.mc", "wire.mc.gz"])
@pytest.mark.parametrize("note", ["", ODD_TEXT, "1 1 1 1 1 " * 3000], ids=["plain", "odd", "long"])
def test_a_saved_pattern_carries_its_table(name, note, golly):
    table = SIGNAL.replace("Each", f"{note}\n\n#R Life\n#T\nEach") + f"# {note[:99]}\n"
    start = sl.loads(WIRE, rule=written("rules/Signal.rule", table)).replace(comments=["@RULE X"])
    start.save(name)
    assert (sl.load(name), sl.load(name).comments) == (start, ("@RULE X",))
    assert "\x1b" not in sl.dumps(start)
    written(golly.folder / "Signal.rule", SIGNAL)
    result = golly.folder / "result.mc"
    golly.run("-a", "RuleLoader", "-s", f"{golly.folder}/", "-m", 2, "-o", result, name)
    assert sl.load(result).states == MOVED


@pytest.mark.parametrize("name", ["run.rle", "run.mc"])
def test_a_checkpoint_carries_its_table(cli, name):
    cli("run", WIRE + SIGNAL, "-g", 1, "--checkpoint", name)
    resumed = cli("run", WIRE + SIGNAL, "-g", 2, "--checkpoint", name)
    assert "going on from generation 1" in resumed.err
    assert sl.load(name).states == MOVED
    edited = cli("run", WIRE + SIGNAL + "1,0,0,0,1,0", "-g", 3, "--checkpoint", name)
    assert "another pattern or rule" in edited.err


@pytest.mark.parametrize(
    "data",
    [
        SIGNAL.replace("\n", "\r\n").encode("utf-8-sig"),
        SIGNAL.replace("\n", "\r").encode(),
        SIGNAL.replace("\n", " \t\r\r\n").encode(),
        SIGNAL.encode("utf-16"),
        f"\n# A title about @RULE\n  {SIGNAL}\n\n\x1a".encode(),
        SIGNAL.replace(" ", "\xa0").encode("cp1252"),
    ],
)
def test_a_file_as_people_save_it(data):
    assert sl.loads(WIRE, rule=written("Signal.rule", data)) == wire()


@pytest.mark.parametrize(
    "table",
    [
        SIGNAL.replace(",", ", ").replace(":", " : ").replace("=", " = "),
        SIGNAL.replace("n_states", "N_States").replace("vonNeumann", "VonNeumann"),
        SIGNAL.replace("\n", " # a remark, or two\n"),
        SIGNAL.replace("s,s\n", "s,s,\n").replace("RULE Signal", "RULE SIGNAL"),
        SIGNAL + "@ICONS\nXPM\n@TABLE\nThe first one counts.",
    ],
)
def test_a_table_as_people_type_it(table):
    assert wire(table).advance(2).states == MOVED


def test_a_table_in_a_forum_post():
    assert sl.loads(f"Look:\n```\n{WIRE}{SIGNAL}```\nNice, isn't it?") == wire()


def test_the_authors_words_are_kept():
    data = SIGNAL.replace("Each", "By René “each”").encode("cp1252")
    assert "By René “each”" in sl.dumps(sl.loads(WIRE, rule=written("Signal.rule", data)))


def test_colours():
    table = SIGNAL + "@COLORS\n0 0 255 255 0 0 blue to red\n0 1 2 3\n3 9,8,7 # last\n4 5 5 5\n"
    colours = parse_rule(written("Signal.rule", table)).states.colours(dark=False)
    assert colours == [(1, 2, 3), (0, 0, 255), (128, 0, 128), (9, 8, 7)]


@pytest.mark.parametrize(
    ("text", "old", "new", "cause"),
    [
        (SIGNAL, "@RULE Signal", "", "starts with a line such as"),
        (SIGNAL, "Signal", "Two words", "in one word"),
        (SIGNAL, "Signal", "a!b", "in one word"),
        (SIGNAL, "@TABLE", "", "no @TABLE and no @TREE"),
        (SIGNAL, "n_states:4", "", "no line gives n_states"),
        (SIGNAL, ":4", ":257", "line 4: '257' is no number of states from 2 to 256"),
        (SIGNAL, "vonNeumann", "Margolus", "line 5: 'Margolus' is none of Moore"),
        (SIGNAL, "none", "rotate8", "line 6: 'rotate8' is none of none, rotate4"),
        (SIGNAL, "{2,3}", "{}", "line 7: a variable reads like"),
        (SIGNAL, "{2,3}", "{2,4}", "line 7: '4' is no variable and no state from 0 to 3"),
        (SIGNAL, "0,s,s", "0,t,s", "line 8: 't' is no variable"),
        (SIGNAL, "0,s,s", "0,2,s", "line 8: the next state is 's', which no input settles"),
        (SIGNAL, "0,s,s", "s,s", "line 8: a transition is 6 states"),
        (SIGNAL, "0,s,s", "0,0,s,s", "line 8: a transition is 6 states"),
        (TREE, "neighbors=4", "neighbors=6", "line 4: '6' is none of 4, 8"),
        (TREE, "1 0 1", "1 0 2", "line 6: '2' is no state"),
        (TREE, "2 0 0", "2 0", "line 7: a node has 2 children, not 1"),
        (TREE, "2 0 0", "2 0 1", "line 7: '1' is no node"),
        (TREE, "3 1 1", "3 1 0", "line 8: the children of this node must have the level 2"),
        (TREE, "5 3 3", "", "line 5: there are 4 nodes"),
    ],
)
def test_a_fault_is_named_with_its_place(text, old, new, cause):
    with pytest.raises(sl.RuleError, match=rf"^bad\.rule: .*{re.escape(cause)}"):
        parse_rule(written("bad.rule", text.replace(old, new)))


@pytest.mark.parametrize("name", ["wire.rle", "wire.mc"])
def test_a_fault_in_a_carried_table_has_the_line_of_the_pattern_file(name):
    wire().save(name)
    text = Path(name).read_text().replace("n_states:4", "n_states:x")
    line = text.count("\n", 0, text.index("n_states")) + 1
    with pytest.raises(sl.RuleError, match=f"{name}: the pattern's own rule table: line {line}: "):
        sl.load(written(name, text))


def test_a_table_that_is_too_large(monkeypatch):
    head = random_table("Moore", "rotate8", 256, lines=0)
    monkeypatch.setattr("sparselife.rules.transitions.MOST_TRANSITIONS", 9999)
    with pytest.raises(sl.LimitError, match=r"big\.rule: .* over 9,999 transitions"):
        parse_rule(written("big.rule", head + "any0,any0,any1,any1,any2,any2,any3,any3,0,1"))
    monkeypatch.setattr("sparselife.rules.diagram.MOST_READS", 3000)
    with pytest.raises(sl.LimitError, match=r"big\.rule: .*too many different cases"):
        parse_rule(written("big.rule", random_table("Moore", "permute", 12, lines=20)))
    monkeypatch.setattr(files, "MOST_BYTES", 99)
    with pytest.raises(sl.LimitError, match=r"big\.rule: a rule file holds at most"):
        parse_rule(written("big.rule", SIGNAL))


def test_a_mutated_file_is_a_rule_or_one_of_our_errors():
    chance, rules = random.Random(0), 0
    samples = [SIGNAL + "@COLORS\n1 2 3 4\n", TREE, random_table("hexagonal", "permute", 3, 2)]
    scraps = [*",:={}#@ \n\r\t\0-²٣", "", "0", "1", "9", "9" * 5000, "var ", "@TREE\n", "s", "any0"]
    for _ in range(1500):
        parts = re.findall(r"\w+|\W", chance.choice(samples))
        for _ in range(chance.randint(1, 2)):
            parts[chance.randrange(len(parts))] = chance.choice([*scraps, *parts[::9]])
        try:
            rule = files.rule_in("".join(parts), "mutated", None)
        except sl.SparseLifeError:
            continue
        rules += 1
        assert len(rule.states.colours(dark=True)) == rule.states.count
        assert sl.loads(sl.dumps(sl.Pattern(rule=str(rule)))) == sl.Pattern(rule=str(rule))
    assert 150 < rules < 1350


def test_a_table_of_two_states_is_a_rule_like_any_other(cli):
    rule = written("rules/BlinkV.rule", LIFE_TABLE)
    life = sl.named("glider")
    glider = life.replace(rule=rule)
    for engine in ("counter", "tiles", "hashlife"):
        assert glider.advance(9, engine=engine).cells == life.advance(9).cells
    assert sl.analyze(glider).speed == "c/4 diagonal"
    assert sl.rule_range(glider, 4, isotropic=False) == sl.rule_range(life, 4, isotropic=False)
    assert sl.predecessor(glider).advance(1) == glider
    assert len(list(glider.find(glider.advance(1)))) == 1
    found = sl.search_soups(3, seed="a", rule=glider.rule)
    assert found.census == sl.search_soups(3, seed="a").census
    assert "@RULE BlinkV" in glider.play()._repr_html_()
    board = written("rules/board.txt", "# Rule: BlinkV\n000\n111\n000\n")
    assert json.loads(cli("board", board, "--json").out)["board"] == [[0, 1, 0]] * 3


@pytest.mark.parametrize("name", ["out.cells", "out.lif", "out.png", "out.txt"])
def test_a_format_that_carries_no_table_spells_it_as_a_map(cli, name):
    rule = written("rules/Random.rule", random_table("Moore", "none", 2, lines=9))
    board = written("rules/board.txt", "# Rule: Random\n010\n110\n011\n")
    assert cli("board", board, "-o", name).status == 0
    assert parse_rule(sl.load(name).rule).table == parse_rule(rule).table


def test_a_board_follows_an_edited_table():
    board, path = [[0, 0, 0], [1, 1, 1], [0, 0, 0]], "BlinkV.rule"
    assert sl.next_board(board, rule=written(path, LIFE_TABLE)) == [[0, 1, 0]] * 3
    barren = LIFE_TABLE.replace("0111000001", "")
    assert sl.next_board(board, rule=written(path, barren)) == [[0, 0, 0], [0, 1, 0], [0, 0, 0]]


def test_a_mistyped_table_is_offered(tmp_path, monkeypatch):
    (tmp_path / "Signal-Fires.rule").touch()
    monkeypatch.setenv("SPARSELIFE_RULES", str(tmp_path))
    with pytest.raises(sl.RuleError, match="did you mean Signal-Fires"):
        sl.Pattern(rule="signalfire")
