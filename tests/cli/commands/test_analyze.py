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
        "objects": [
            {
                "apgcode": "xq4_153",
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
        (["gosper-glider-gun"], "kind gun"),
        (
            ["xs4_33", "--rule", "B1/S012345678:T0,8", "--max-generations", "500"],
            "kind grows, as observed up to generation 500",
        ),
        (["gosper-glider-gun", "--max-generations", "300"], "growth 5 cells in that period"),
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
