import json

import pytest


def lines(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_acorn(cli):
    status, out, _ = cli("analyze", "acorn")
    assert status == 0
    assert lines(out)[2:10] == [
        "kind settles",
        "lifespan 5,206 generations",
        "final population 633",
        "",
        "41 blinker xp2_7",
        "34 block xs4_33",
        "30 beehive xs6_696",
        "13 glider xq4_153",
    ]


def test_json(cli):
    assert json.loads(cli("analyze", "-", "--json", stdin="3o$o$bo!").out) == {
        "source": "-",
        "name": "glider",
        "names": {"xq4_153": "glider"},
        "population_period": None,
        "growth_exponent": None,
        "reason": None,
        "kind": "spaceship",
        "period": 4,
        "displacement": [-1, -1],
        "speed": "c/4 diagonal",
        "apgcode": "xq4_153",
        "lifespan": 0,
        "final_population": 5,
        "census": {"xq4_153": 1},
        "growth": None,
        "generations_run": 4,
        "mechanism": None,
        "rule": "B3/S23",
        "objects": [
            {
                "apgcode": "xq4_153",
                "name": "glider",
                "period": 4,
                "displacement": [-1, -1],
                "bounds": {"x": 0, "y": 0, "width": 3, "height": 3},
                "cells": [[0, 0], [0, 1], [1, 0], [1, 2], [2, 0]],
            }
        ],
    }


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        (["acorn", "--max-generations", "1e3"], "kind unknown after 1,000 generations"),
        (
            ["xs4_33", "--rule", "B1/S012345678:T0,8", "--max-generations", "500"],
            "kind unknown after 500 generations",
        ),
        (["gosper-glider-gun"], "growth 5 cells in that period"),
        (
            ["gosper-glider-gun", "--max-generations", "300"],
            "growth 5 cells in that period, so far",
        ),
        (
            ["acorn", "--timeout", "0"],
            "reason the time ran out: a longer --timeout would go further",
        ),
        (["diehard"], "final population 0"),
        (["xq4_153"], "object glider"),
        (["xs8_rr"], "2 block xs4_33"),
        (["xs8_rr", "--rule", "B36/S23"], "2 xs4_33"),
        (["sir-robin"], "speed (2,1)c/6"),
    ],
)
def test_wording(cli, arguments, line):
    assert line in lines(cli("analyze", *arguments).out)


def test_a_bad_limit(cli):
    status, out, err = cli("analyze", "acorn", "--max-generations", "soon")
    assert (status, out) == (2, "")
    assert "not a whole number" in err


def test_a_mechanism_leads(cli):
    arguments = "analyze", "gosper-glider-gun", "--max-generations", "1000"
    assert lines(cli(*arguments).out)[2:] == [
        "kind gun",
        "period 30",
        "population's period 30",
        "growth 5 cells in that period",
        "",
        "sent south-east in each period:",
        "1 glider xq4_153",
    ]
    facts = json.loads(cli(*arguments, "--json").out)
    assert (facts["kind"], facts["period"], facts["growth"]) == ("grows", 30, 5)
    assert facts["mechanism"] == {
        "kind": "gun",
        "period": 30,
        "displacement": [0, 0],
        "speed": None,
        "output": [{"apgcode": "xq4_153", "name": "glider", "count": 1, "displacement": [1, 1]}],
    }


def test_many_patterns_go_on_past_a_bad_one(cli):
    status, out, err = cli("analyze", "block", "nothing.rle", "blinker", "--json")
    first, bad, last = map(json.loads, out.splitlines())
    assert (first["source"], first["kind"], last["source"]) == ("block", "still life", "blinker")
    assert (status, bad["source"]) == (2, "nothing.rle")
    assert bad["error"] in err
    text = lines(cli("analyze", "block", "blinker").out)
    assert [line for line in text if "source" in line] == ["source block", "source blinker"]


def test_statistics(cli):
    assert "heat 42.67" in lines(cli("analyze", "pulsar", "--stats").out)
    figures = json.loads(cli("analyze", "blinker", "--stats", "--json").out)["statistics"]
    assert (figures["rotor"], figures["bounds"]["width"], figures["symmetry"]) == (4, 3, "D4_+1")
    status, out, err = cli("analyze", "diehard", "--stats", "--json")
    assert (status, json.loads(out)["statistics"]) == (0, None)
    assert "no statistics for diehard" in err
    assert "heat" not in cli("analyze", "gosper-glider-gun", "--stats").out


def test_limits(cli):
    for limit in ("--timeout", "0"), ("--max-memory", "1K"):
        status, out, _ = cli("analyze", "acorn", *limit, "--threads", "1", "--json")
        assert (status, json.loads(out)["kind"]) == (0, "unknown")
    assert cli("analyze", "acorn", "--timeout", "-1").status == 2


def test_a_claimed_period(cli):
    assert "period 4" in lines(cli("analyze", "glider", "--period", "1e30").out)
    assert "kind unknown after 5 generations" in lines(cli("analyze", "glider", "--period", 5).out)
    assert cli("analyze", "glider", "--period", "0").status == 2
