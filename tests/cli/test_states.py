"""Each command handles more than two states, or refuses them by name."""

import json
from pathlib import Path

import pytest

import sparselife as sl
from sparselife.errors import LimitError
from sparselife.long_runs import ResumableRun

MARKED = "x = 3, y = 3, rule = LifeHistory\nDA$2.C$3A!"
BRAIN = "x = 2, y = 2, rule = /2/3\n2A$2B!"


def facts(cli, *arguments):
    return json.loads(cli(*arguments, "--json").out)


def test_the_summary_counts_the_states(cli):
    assert facts(cli, "info", MARKED)["states"] == {"1": 4, "3": 1, "4": 1}
    assert "states" not in facts(cli, "info", MARKED, "--rule", "Life")
    assert cli("info", MARKED).err == ""
    assert "2 in state 1; 2 in state 2\n" in cli("run", BRAIN).out
    many = cli("info", "x = 9, y = 1, rule = /2/9\nABCDEFG2H!").out
    assert "1 in state 6; 3 in higher states\n" in many


def test_another_history_rule_keeps_the_marks(cli):
    assert facts(cli, "info", MARKED, "--rule", "B36/S23History")["states"]["4"] == 1
    trail = facts(cli, "run", "glider", "--rule", "LifeHistory", "-g", "4")
    assert len(sl.named("glider").envelope(4).cells) == sum(trail["states"].values())


def test_another_rule_keeps_the_states_that_it_has(cli):
    assert facts(cli, "info", BRAIN, "--rule", "Star Wars")["states"] == {"1": 2, "2": 2}
    assert facts(cli, "info", "2A$2B!", "--rule", "/2/3:T2,2")["states"] == {"1": 2, "2": 2}
    assert sl.loads(cli("convert", BRAIN, "-", "--rule", "Life").out) == sl.loads("2o!")
    lacking = cli("info", "x = 1, y = 1, rule = /2/9\nH!", "--rule", "/2/3")
    assert (lacking.status, "/2/3 has no state 8" in lacking.err) == (2, True)


def test_commands_that_handle_states(cli):
    start = sl.loads(MARKED)
    cli("convert", MARKED, "out.mc")
    assert sl.load("out.mc") == start
    rows = cli("population", MARKED, "-g", "1", "-o", "-").out
    assert rows.split()[1:] == ["0,5", "1,5"]
    soup = sl.loads(cli("random", "9", "--seed", "a", "--rule", "/2/3").out)
    assert soup == sl.random_soup(9, 9, seed="a").replace(rule="/2/3")
    cli("render", MARKED, "-o", "marked.svg")
    cli("render", MARKED, "--rule", "Life", "-o", "flat.svg")
    assert Path("marked.svg").read_text() != Path("flat.svg").read_text()


def test_analyze(cli):
    glider = cli("analyze", MARKED, "--stats").out
    assert all(word in glider for word in ("glider", "c/4 diagonal", "heat"))
    ship = cli("analyze", BRAIN, "--stats")
    assert "c orthogonal" in ship.out
    assert "only with two states" in ship.err
    walled = cli("analyze", MARKED.replace("D", "F"))
    assert (walled.status, "glider" in walled.out) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["board", "[[1]]", "--rule", "Brian's Brain"], "a board works only with two states"),
        (["search", "--rule", "/2/3"], "soup search works only with two states"),
        (["find", BRAIN, "block"], "find works only with two states"),
        (["find", "block", BRAIN], "find works only with two states"),
        (["find", "block", "block", "--replace", BRAIN], "works only with two states"),
        (["split", BRAIN], "works only with two states"),
    ],
)
def test_commands_that_refuse_states(cli, arguments, cause):
    result = cli(*arguments)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.parametrize("name", ["run.mc", "run.rle"])
@pytest.mark.parametrize("text", [MARKED, BRAIN])
def test_a_checkpoint_keeps_the_states(cli, text, name):
    cli("run", text, "-g", "5", "--checkpoint", name)
    result = cli("run", text, "-g", "9", "--checkpoint", name, "-o", "-")
    assert "going on from generation 5" in result.err
    assert sl.loads(result.out) == sl.loads(text).advance(9)


def test_the_resume_hint_keeps_the_states(cli, monkeypatch):
    def stop_early(job, *_):
        job.simulation.advance(5)
        raise LimitError("no room")

    with monkeypatch.context() as patch:
        patch.setattr(ResumableRun, "advance", stop_early)
        hint = cli("run", MARKED, "-g", "9", "-o", "end.rle").err
    cli(*hint.partition("to resume: sparselife")[2].split())
    assert sl.load("end.rle") == sl.loads(MARKED).advance(9)
